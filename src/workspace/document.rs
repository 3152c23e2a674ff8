//! A file that is open, with its earlier and its undone versions.
//!
//! A change takes three steps, since the slow one belongs in a job: the document gives a
//! [`Proposal`], analysing that gives a [`Revision`], and the document adopts it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::edit::{Edit, Edited};
use super::host::Host;
use super::job::Token;
use super::row_map::RowMap;
use super::snapshot::Snapshot;
use super::version::Version;
use crate::input::Input;
use crate::timeline::RowId;

/// The way to another version, which also says what becomes of the one that is left.
enum Change {
    Edit(Edit, RowId),
    Reload(PathBuf),
    Undo(Version),
    Redo(Version),
}

pub(crate) struct Proposal {
    old: Arc<Snapshot>,
    change: Change,
}

pub(crate) struct Revision {
    pub snapshot: Arc<Snapshot>,
    /// From the rows of the version before; `None` for another function.
    pub rows: Option<RowMap>,
    /// Where an instruction that was moved has come to be.
    pub moved: Option<RowId>,
    /// What was done, and what that broke or mended.
    pub summary: String,
    change: Change,
}

pub(crate) struct Document {
    host: Arc<dyn Host>,
    current: Arc<Snapshot>,
    /// `None` for what did not come from a file that can be read again.
    path: Option<PathBuf>,
    modified: Option<Duration>,
    undo: Vec<Version>,
    redo: Vec<Version>,
    /// The edited text that was last written to a file.
    written: Option<Arc<[u8]>>,
}

impl Document {
    pub fn new(host: &Arc<dyn Host>, current: Arc<Snapshot>, path: Option<PathBuf>) -> Self {
        let modified = path.as_ref().and_then(|path| Some(host.file(path)?.modified));
        let (path, (undo, redo, written)) = (modified.and(path), Default::default());
        Self { host: host.clone(), current, path, modified, undo, redo, written }
    }

    pub fn snapshot(&self) -> &Arc<Snapshot> {
        &self.current
    }

    /// The current function before any change, if there has been one.
    pub fn original(&self) -> Option<&Version> {
        self.undo.iter().find(|each| each.entry == self.current.version.entry)
    }

    pub fn has_unwritten_edits(&self) -> bool {
        let is_written = |edits| self.written.as_ref().is_some_and(|text| Arc::ptr_eq(text, edits));
        self.current.version.edits().is_some_and(|edits| !is_written(edits))
    }

    /// Since the last time of asking. A file that is missing is being replaced, and has not yet.
    pub fn has_changed_on_disk(&mut self) -> bool {
        let now = self.path.as_ref().and_then(|path| Some(self.host.metadata(path)?.modified));
        now.is_some() && std::mem::replace(&mut self.modified, now) != now
    }

    pub fn edit(&self, edit: Edit, row: RowId) -> Proposal {
        self.propose(Change::Edit(edit, row))
    }

    pub fn undo(&self) -> Result<Proposal> {
        Ok(self
            .propose(Change::Undo(self.undo.last().context("there is nothing to undo")?.clone())))
    }

    pub fn redo(&self) -> Result<Proposal> {
        Ok(self
            .propose(Change::Redo(self.redo.last().context("there is nothing to redo")?.clone())))
    }

    pub fn reload(&self) -> Result<Proposal> {
        let path = self.path.clone().context("this code did not come from a file")?;
        Ok(self.propose(Change::Reload(path)))
    }

    fn propose(&self, change: Change) -> Proposal {
        Proposal { old: self.current.clone(), change }
    }

    pub fn adopt(&mut self, revision: &Revision) {
        let left = std::mem::replace(&mut self.current, revision.snapshot.clone()).version.clone();
        match revision.change {
            Change::Edit(..) | Change::Reload(_) => {
                self.redo.clear();
                self.undo.push(left);
            }
            Change::Undo(_) => {
                self.undo.pop();
                self.redo.push(left);
            }
            Change::Redo(_) => {
                self.redo.pop();
                self.undo.push(left);
            }
        }
    }

    /// The file that the text may be written back to.
    pub fn own_path(&self) -> Option<&Path> {
        self.path.as_deref().filter(|_| !self.current.version.input.is_derived())
    }

    /// Writes the text as edited, without what the passes would insert.
    pub fn write(&mut self, path: &Path) -> Result<()> {
        let listing = &self.current.function().listing;
        self.save(path, &listing.encoding.encode(&listing.text))?;
        self.written = self.current.version.text.as_ref().map(|text| text.content.clone());
        Ok(())
    }

    /// Writes any file. Should it be the document's own, that is no reason to reload.
    pub fn save(&mut self, path: &Path, content: &[u8]) -> Result<()> {
        self.host
            .save(path, content)
            .with_context(|| format!("cannot write {}", path.display()))?;
        self.has_changed_on_disk();
        Ok(())
    }
}

impl Proposal {
    pub fn analyse(self, host: &Arc<dyn Host>, token: &Token) -> Result<Revision> {
        const FAILED: &str = "nothing was changed";
        let Self { old, change } = self;
        let plain = |version, text: &str| Edited { version, description: text.into(), moved: None };
        let Edited { version, description, moved } = match &change {
            Change::Edit(edit, row) => edit.clone().make(&old, *row)?,
            Change::Reload(path) => {
                plain(reread(host, path, &old.version).context(FAILED)?, "reloaded")
            }
            Change::Undo(version) => plain(version.clone(), "undone"),
            Change::Redo(version) => plain(version.clone(), "redone"),
        };
        token.check()?;
        let snapshot = Arc::new(Snapshot::new(host, version, token).context(FAILED)?);
        let is_same = snapshot.function().name == old.function().name
            && !matches!(change, Change::Edit(Edit::Function(_), _));
        let summary = match is_same {
            true => format!("{description}: {}", snapshot.tally.compared_with(old.tally)),
            false => description,
        };
        let moved = moved.filter(|id| id.index() < snapshot.function().instructions.len());
        Ok(Revision {
            rows: is_same.then(|| RowMap::between(&old.texts, &snapshot.texts)),
            moved: moved.map(|id| snapshot.timeline.rows.of(id)),
            snapshot,
            summary,
            change,
        })
    }
}

fn reread(host: &Arc<dyn Host>, path: &Path, old: &Version) -> Result<Version> {
    let input = host.open(path, &old.options)?;
    let was = &old.input.entries()[old.entry];
    let entry = likest(&input, &was.name, &was.target);
    Ok(Version::new(input, entry, old.options.clone(), old.settings))
}

/// The entry with this name and target, or with as much of that as any has.
pub(super) fn likest(input: &Input, name: &str, target: &str) -> usize {
    let entries = input.entries().iter();
    entries.position_min_by_key(|each| (each.name != name, each.target != target)).unwrap_or(0)
}
