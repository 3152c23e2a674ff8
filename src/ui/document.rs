//! The file that is open, and its versions. A version is text and options, loaded and analysed
//! afresh, so that an edit shows exactly what the command line would say of the edited file.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use super::subject::{RowMap, Subject};
use crate::engine::Settings;
use crate::flow::Function;
use crate::input::Input;
use crate::load;
use crate::load::Options;
use crate::timeline::Walk;

/// All that it takes to make a [`Subject`].
#[derive(Clone)]
pub(crate) struct Recipe {
    pub input: Arc<Input>,
    /// Which of the input's entries.
    pub entry: usize,
    /// What to load in place of the input.
    pub text: Option<Text>,
    pub options: Options,
    pub settings: Settings,
}

#[derive(Clone)]
pub(crate) struct Text {
    pub name: String,
    pub content: Arc<[u8]>,
    /// False if this is the input's own text, to be read with other options.
    pub is_edited: bool,
}

impl Recipe {
    /// The function, and what the user should know about how it was read.
    pub fn load(&self) -> Result<(Function, Vec<String>)> {
        let entries = self.input.entries();
        let name = &entries[self.entry].name;
        let (loaded, namesakes) = match &self.text {
            None => (self.input.load(self.entry)?, 0),
            Some(text) => {
                let earlier = entries[..self.entry].iter().filter(|entry| entry.name == *name);
                let options = Options { function: Some(name.clone()), ..self.options.clone() };
                (load::from_bytes(&text.name, &text.content, &options)?, earlier.count())
            }
        };
        let problems = loaded.problems.iter().map(ToString::to_string);
        let notices = problems.chain(loaded.notices).collect();
        let named = loaded.program.functions.into_iter().filter(|each| each.name == *name);
        let function = named.take(namesakes + 1).last();
        Ok((function.with_context(|| format!("{name} is no longer there"))?, notices))
    }

    fn edits(&self) -> Option<&Arc<[u8]>> {
        self.text.as_ref().filter(|text| text.is_edited).map(|text| &text.content)
    }
}

/// How a version came about, which says what becomes of the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Change,
    Undo,
    Redo,
    OtherFunction,
}

/// A version that has been analysed and can take the current one's place.
pub(crate) struct Revision {
    pub subject: Arc<Subject>,
    pub walk: Walk,
    /// From the rows of the version before; `None` for another function.
    pub rows: Option<RowMap>,
    pub cause: Cause,
    /// What was done, in the past tense.
    pub deed: String,
}

#[derive(Default)]
pub(crate) struct Document {
    /// `None` for what did not come from a file that can be read again.
    pub path: Option<PathBuf>,
    modified: Option<SystemTime>,
    pub undo: Vec<Recipe>,
    pub redo: Vec<Recipe>,
    /// The edited text that was last written to a file.
    pub written: Option<Arc<[u8]>>,
}

impl Document {
    pub fn at(path: &Path) -> Self {
        let mut document = Self { path: path.is_file().then(|| path.into()), ..Self::default() };
        document.has_changed_on_disk();
        document
    }

    /// Whether leaving this version would lose edits.
    pub fn has_unwritten(&self, recipe: &Recipe) -> bool {
        let is_written = |edits| self.written.as_ref().is_some_and(|text| Arc::ptr_eq(text, edits));
        recipe.edits().is_some_and(|edits| !is_written(edits))
    }

    /// Since the last time of asking. A file that is missing is being replaced, and has not yet.
    pub fn has_changed_on_disk(&mut self) -> bool {
        let now = self.path.as_ref().and_then(|path| path.metadata().ok()?.modified().ok());
        now.is_some() && std::mem::replace(&mut self.modified, now) != now
    }

    /// Files the version that is being left.
    pub fn leave(&mut self, recipe: Recipe, cause: Cause) {
        match cause {
            Cause::Change | Cause::OtherFunction => {
                self.redo.clear();
                self.undo.push(recipe);
            }
            Cause::Undo => {
                self.undo.pop();
                self.redo.push(recipe);
            }
            Cause::Redo => {
                self.redo.pop();
                self.undo.push(recipe);
            }
        }
    }
}

/// A pipe or a terminal may never end, and reading the debugger's own would take its keys.
pub(super) fn refuse_stream(name: &str) -> Result<()> {
    let is_stream = Path::new(name).metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
    ensure!(name != "-" && !is_stream, "{name} is not a file");
    Ok(())
}
