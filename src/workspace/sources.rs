//! The source files that a function's line table names, read when they are first shown.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::host::Host;
use crate::flow::Function;
use crate::ir::{Listing, SourceLine, file_name};
use crate::timeline::{RowId, Timeline};
use crate::trace::Source;

/// A line table can name any path, so only plain files of a plausible size are read.
const LARGEST: u64 = 16 << 20;

/// No trace has a line beyond this.
const LAST_LINE: u32 = 1 << 20;

pub(crate) struct Sources {
    host: Arc<dyn Host>,
    listing: Arc<Listing>,
    files: Vec<OnceLock<Option<Vec<String>>>>,
    /// What a trace has of them, which is what they were when it was recorded.
    recorded: Arc<[Source]>,
    first_rows: FxHashMap<(u32, u32), RowId>,
}

impl Sources {
    pub(super) fn new(host: &Arc<dyn Host>, timeline: &Timeline, recorded: Arc<[Source]>) -> Self {
        let placed = timeline.rows.ids().rev().filter_map(|row| {
            let place = timeline.draft()[timeline.rows[row].instruction()?].origin.source?;
            Some(((place.file, place.line), row))
        });
        Self {
            first_rows: placed.collect(),
            ..Self::of(host, &timeline.function().listing, recorded)
        }
    }

    pub fn of(host: &Arc<dyn Host>, listing: &Arc<Listing>, recorded: Arc<[Source]>) -> Self {
        let files = listing.source_files.iter().map(|_| OnceLock::new()).collect();
        Self {
            host: host.clone(),
            listing: listing.clone(),
            files,
            recorded,
            first_rows: <_>::default(),
        }
    }

    pub fn file(&self, index: u32) -> Option<&[String]> {
        let named = self.listing.source_files.get(index as usize)?;
        // As named, and else beside the listing, since builds move between machines.
        let candidates: [PathBuf; 2] =
            [named.into(), Path::new(&self.listing.name).with_file_name(file_name(named))];
        let find = || {
            self.as_recorded(named)
                .or_else(|| candidates.iter().find_map(|path| read(&self.host, path)))
        };
        self.files[index as usize].get_or_init(find).as_deref()
    }

    fn as_recorded(&self, named: &str) -> Option<Vec<String>> {
        let own = self
            .recorded
            .iter()
            .filter(|it| it.file == named && (1..=LAST_LINE).contains(&it.line));
        let mut lines = vec![String::new(); own.clone().map(|it| it.line).max()? as usize];
        own.for_each(|it| lines[it.line as usize - 1].clone_from(&it.text));
        Some(lines)
    }

    pub fn line(&self, place: SourceLine) -> Option<&str> {
        self.file(place.file)?.get(place.line.checked_sub(1)? as usize).map(String::as_str)
    }

    /// For a trace: the lines that these functions were compiled from, and no others.
    pub fn used_by<'f>(&self, functions: impl IntoIterator<Item = &'f Function>) -> Vec<Source> {
        let places =
            functions.into_iter().flat_map(|it| &it.instructions).filter_map(|it| it.origin.source);
        let source = |place: SourceLine| {
            let text = self.line(place)?.into();
            Some(Source {
                file: self.listing.source_files[place.file as usize].clone(),
                line: place.line,
                text,
            })
        };
        places.sorted_by_key(|it| (it.file, it.line)).dedup().filter_map(source).collect()
    }

    /// The first instruction that was compiled from this line.
    pub fn first_row(&self, place: SourceLine) -> Option<RowId> {
        self.first_rows.get(&(place.file, place.line)).copied()
    }
}

fn read(host: &Arc<dyn Host>, path: &Path) -> Option<Vec<String>> {
    host.file(path).filter(|file| file.len <= LARGEST)?;
    let bytes = host.read(path).ok()?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Some(text.lines().map(|line| line.replace('\t', "    ")).collect())
}
