//! From the command line's wishes to a debugger that stands at the right place.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::app::App;
use super::document::{Document, Recipe};
use super::modes::lists;
use super::session::Session;
use super::subject::Subject;
use super::theme::{Ink, Look};
use crate::engine::Settings;
use crate::flow::{Function, InstrId};
use crate::input::Input;
use crate::load;
use crate::load::Options;
use crate::timeline::Walk;

/// Where to open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Start {
    #[default]
    Entry,
    Line(u32),
    /// A line of a source file, which the end of its path names.
    Source(String, u32),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Launch {
    /// `-` is standard input.
    pub path: PathBuf,
    pub options: Options,
    pub settings: Settings,
    pub start: Start,
    pub look: Look,
}

impl Launch {
    /// The options to open the input with: all functions are read, so that `o` can offer them.
    pub fn opening_options(&self) -> Options {
        Options { function: None, ..self.options.clone() }
    }

    pub fn app(&self, input: Input) -> Result<App> {
        let entries = input.entries().iter().enumerate();
        let wanted: Vec<_> =
            entries.filter(|(_, each)| self.options.wants(&each.name)).map(|(at, _)| at).collect();
        let name = || self.options.function.clone().unwrap_or_default();
        ensure!(!wanted.is_empty(), load::Error::NoSuchFunction(name()));
        let entry = self.entry_among(&input, &wanted)?;
        let notice = input.notices.first().cloned();
        let options = input.options(&self.opening_options());
        let recipe =
            Recipe { input: Arc::new(input), entry, text: None, options, settings: self.settings };
        let subject = Arc::new(Subject::new(recipe)?);
        let row = match &self.start {
            Start::Entry => None,
            Start::Line(line) => Some(subject.row_at_line(*line).with_context(|| self.nowhere())?),
            Start::Source(file, line) => {
                let id = compiled_from(subject.function(), file, *line);
                Some(subject.timeline.rows.of(id.with_context(|| self.nowhere())?))
            }
        };
        let message = subject.notices.first().cloned().or(notice).map(|text| (text, Ink::Warning));
        let walk = Walk::new(&subject.timeline, Vec::new());
        let mut app = App::new(Document::at(&self.path), Session::new(subject, walk), self.look);
        app.message = message;
        match row {
            Some(row) => app.session.go_to_row(row, None),
            None if wanted.len() > 1 => lists::functions(&mut app)?,
            None => {}
        }
        Ok(app)
    }

    /// The first of these entries that has the place to start at. A binary's lines count from the
    /// start of each function, and searching all of those would mean disassembling them.
    fn entry_among(&self, input: &Input, wanted: &[usize]) -> Result<usize> {
        if self.start == Start::Entry || input.is_binary() {
            return Ok(wanted[0]);
        }
        let has_start = |function: &Function| match &self.start {
            Start::Source(file, line) => compiled_from(function, file, *line).is_some(),
            Start::Line(line) => {
                function.instructions.last().is_some_and(|it| it.origin.line >= *line)
            }
            Start::Entry => true,
        };
        let first = |loaded: &load::Loaded| {
            wanted.iter().copied().find(|at| has_start(&loaded.program.functions[*at]))
        };
        input.map(first, |_, _| {})?.into_iter().flatten().next().with_context(|| self.nowhere())
    }

    fn nowhere(&self) -> String {
        match &self.start {
            Start::Source(file, line) => format!("no instruction was compiled from {file}:{line}"),
            Start::Line(line) => format!("there is no instruction on or after line {line}"),
            Start::Entry => load::Error::NoCode.to_string(),
        }
    }
}

/// The first instruction from this line of the source file whose path ends in `file`.
pub(super) fn compiled_from(function: &Function, file: &str, line: u32) -> Option<InstrId> {
    let files = &function.listing.source_files;
    let position = function.instructions.iter().position(|instruction| {
        instruction.origin.source.is_some_and(|place| {
            place.line == line && std::path::Path::new(&files[place.file as usize]).ends_with(file)
        })
    });
    position.map(|index| InstrId(index as u32))
}
