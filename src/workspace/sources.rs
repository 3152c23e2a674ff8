//! The source files that a function's line table names, read when they are first shown.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::host::Host;
use crate::ir::{SourceLine, file_name};
use crate::timeline::{RowId, Timeline};

/// A line table can name any path, so only plain files of a plausible size are read.
const LARGEST: u64 = 16 << 20;

pub(crate) struct Sources {
    host: Arc<dyn Host>,
    files: Vec<SourceFile>,
    first_rows: FxHashMap<(u32, u32), RowId>,
}

struct SourceFile {
    /// As named, and else beside the listing, since builds move between machines.
    candidates: [PathBuf; 2],
    lines: OnceLock<Option<Vec<String>>>,
}

impl Sources {
    pub(super) fn new(host: &Arc<dyn Host>, timeline: &Timeline) -> Self {
        let listing = &timeline.function().listing;
        let file = |named: &String| {
            let name = file_name(named);
            let candidates = [named.into(), Path::new(&listing.name).with_file_name(name)];
            SourceFile { candidates, lines: OnceLock::new() }
        };
        let placed = timeline.rows.ids().rev().filter_map(|row| {
            let place = timeline.draft()[timeline.rows[row].instruction()?].origin.source?;
            Some(((place.file, place.line), row))
        });
        Self {
            host: host.clone(),
            files: listing.source_files.iter().map(file).collect(),
            first_rows: placed.collect(),
        }
    }

    pub fn file(&self, index: u32) -> Option<&[String]> {
        let SourceFile { candidates, lines } = self.files.get(index as usize)?;
        lines.get_or_init(|| candidates.iter().find_map(|path| read(&self.host, path))).as_deref()
    }

    pub fn line(&self, place: SourceLine) -> Option<&str> {
        self.file(place.file)?.get(place.line.checked_sub(1)? as usize).map(String::as_str)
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
