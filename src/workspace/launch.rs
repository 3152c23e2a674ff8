//! From the user's wishes to a document, and the place in it to start at.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::document::Document;
use super::host::Host;
use super::job::Token;
use super::snapshot::{Snapshot, compiled_from};
use super::version::Version;
use crate::engine::Settings;
use crate::flow::Function;
use crate::input::Input;
use crate::load::{self, Options};
use crate::timeline::RowId;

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
    pub path: PathBuf,
    /// For what is in no file, or cannot be read twice. `path` is then only its name.
    pub content: Option<Vec<u8>>,
    pub options: Options,
    pub settings: Settings,
    pub start: Start,
}

pub(crate) struct Opened {
    pub document: Document,
    /// Where the launch asks to start, unless at the entry.
    pub row: Option<RowId>,
    /// Whether other functions would have suited it as well.
    pub is_one_of_several: bool,
    /// The first thing that the user should know about how the file was read.
    pub notice: Option<String>,
}

impl Launch {
    /// All functions are read, so that the user can go to another.
    fn opening_options(&self) -> Options {
        Options { function: None, ..self.options.clone() }
    }

    pub fn read(&self, host: &Arc<dyn Host>) -> Result<Input, load::Error> {
        let options = self.opening_options();
        match &self.content {
            Some(bytes) => Input::from_bytes(&self.path.to_string_lossy(), bytes.clone(), &options),
            None => host.open(&self.path, &options),
        }
    }

    /// Analyses the function that is asked for, of what [`Self::read`] gave.
    pub fn open(mut self, host: &Arc<dyn Host>, input: Input, token: &Token) -> Result<Opened> {
        let path = self.content.take().is_none().then(|| self.path.clone());
        let entries = input.entries().iter().enumerate();
        let wanted: Vec<_> =
            entries.filter(|(_, each)| self.options.wants(&each.name)).map(|(at, _)| at).collect();
        let name = || self.options.function.clone().unwrap_or_default();
        ensure!(!wanted.is_empty(), load::Error::NoSuchFunction(name()));
        let entry = self.entry_among(&input, &wanted)?;
        let notice = input.notices.first().cloned();
        let options = input.options(&self.opening_options());
        let snapshot =
            Snapshot::new(host, Version::new(input, entry, options, self.settings), token)?;
        let row = match &self.start {
            Start::Entry => None,
            Start::Line(line) => Some(snapshot.row_at_line(*line)),
            Start::Source(file, line) => Some(snapshot.compiled_from(file, *line)),
        };
        Ok(Opened {
            row: row.map(|row| row.with_context(|| self.nowhere())).transpose()?,
            is_one_of_several: wanted.len() > 1,
            notice: snapshot.notices.first().cloned().or(notice),
            document: Document::new(host, Arc::new(snapshot), path),
        })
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
