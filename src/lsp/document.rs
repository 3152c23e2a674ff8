//! An editor's text with its analysis.

use std::path::Path;

use itertools::Itertools;

use super::protocol::{Location, Range, path_of, uri_of};
use crate::engine::{Settings, Severity};
use crate::explain::{Diagnosis, Kind, Reported};
use crate::flow::{Function, InstrId};
use crate::ir::Listing;
use crate::load::{self, Options, Problem};
use crate::parallel;
use crate::project::{self, Project};
use crate::timeline::Timeline;

/// Each costs another reading of the text, and so many faults are no half-typed line.
const MOST_ROUNDS: usize = 8;

pub(super) struct Unit {
    pub timeline: Timeline,
    pub findings: Vec<(Diagnosis, Severity)>,
}

pub(super) struct Document {
    pub uri: String,
    /// The editor's text, as a listing for the sake of its lines.
    pub typed: Listing,
    pub units: Vec<Unit>,
    /// The lines that were left out because they could not be read.
    pub problems: Vec<Problem>,
    /// Why none of it could be judged.
    pub failure: Option<String>,
}

impl Document {
    pub fn new(uri: &str, text: String) -> Self {
        let path = path_of(uri);
        let typed = Listing::new(&path.to_string_lossy(), text);
        let mut document =
            Self { uri: uri.into(), typed, units: Vec::new(), problems: Vec::new(), failure: None };
        match Project::of(&path) {
            Ok(project) => document.analyse(&project),
            Err(error) => document.failure = Some(format!("{error:#}")),
        }
        document
    }

    fn analyse(&mut self, project: &Project) {
        let functions = self.functions(&project.under(Options::default()));
        let analysed = parallel::map(functions, |function| {
            let timeline = Timeline::new(function, Settings::default());
            (Reported::of(timeline.analysis(), &project.levels), timeline)
        });
        let excused = analysed.iter().flat_map(|(it, _)| &it.excused).cloned().collect_vec();
        for (Reported { mut findings, .. }, timeline) in analysed {
            let is_excused = |id| {
                timeline
                    .function()
                    .place(id)
                    .is_some_and(|(file, line)| excused.contains(&(file.name.clone(), line)))
            };
            findings.retain(|(it, _)| it.kind != Kind::StaleAllow || !is_excused(it.at));
            self.units.push(Unit { timeline, findings });
        }
    }

    /// A line that cannot be read is blanked, so that the rest of its function is still judged.
    fn functions(&mut self, options: &Options) -> Vec<Function> {
        let (mut text, mut functions) = (self.typed.text.clone(), Vec::new());
        for _ in 0..MOST_ROUNDS {
            let problems;
            (functions, problems) =
                match load::from_bytes(&self.typed.name, text.as_bytes(), options) {
                    Ok(loaded) => (loaded.program.functions, loaded.problems),
                    Err(load::Error::Syntax(problem)) => (Vec::new(), vec![problem]),
                    // Editors give one language to the assembly of every processor.
                    Err(
                        load::Error::Unrecognised
                        | load::Error::Unsupported(_)
                        | load::Error::NoCode,
                    ) => return Vec::new(),
                    Err(error) => {
                        let is_for_target = matches!(error, load::Error::NoTarget(_));
                        let advice = format!(". Here that is `target` in {}.", project::FILE_NAME);
                        self.failure =
                            Some(format!("{error}{}", if is_for_target { &advice } else { "" }));
                        return Vec::new();
                    }
                };
            let new = problems
                .into_iter()
                .filter(|it| self.problems.iter().all(|old| old.line != it.line))
                .collect_vec();
            if new.is_empty() {
                break;
            }
            let lines = text.split_inclusive('\n').zip(1..);
            text = lines
                .map(|(line, number)| match new.iter().any(|it| it.line == number) {
                    true => &line[line.trim_end_matches(['\r', '\n']).len()..],
                    false => line,
                })
                .collect();
            self.problems.extend(new);
        }
        functions
    }

    /// Where the user wrote an instruction, which may be in an included file.
    pub fn location(&self, function: &Function, id: InstrId) -> Location {
        let origin = function.instructions[id.index()].origin;
        match function.listing.place_of(origin) {
            (file, _) if std::ptr::eq(file, &*function.listing) => {
                Location { uri: self.uri.clone(), range: self.range(function, id) }
            }
            (file, number) => {
                let range = Range::within(
                    number,
                    file.line(number),
                    file.span_in(number, function.listing.text_of(origin)),
                );
                Location { uri: uri_of(Path::new(&file.name)), range }
            }
        }
    }

    /// What stands for an instruction in this text: itself, its macro's call, or an `.include`.
    pub fn range(&self, function: &Function, id: InstrId) -> Range {
        let number = line_of(function, id) + 1;
        let text = function.listing.text_of(function.instructions[id.index()].origin);
        Range::within(number, self.typed.line(number), self.typed.span_in(number, text))
    }

    /// The instructions that the lines of a range stand for.
    pub fn instructions(&self, range: Range) -> impl Iterator<Item = (&Unit, InstrId)> {
        self.units.iter().flat_map(move |unit| {
            let function = unit.timeline.function();
            let ids = (0..function.instructions.len() as u32).map(InstrId);
            ids.filter(move |id| range.has_line(line_of(function, *id))).map(move |id| (unit, id))
        })
    }
}

/// In the document itself, and from 0.
pub(super) fn line_of(function: &Function, id: InstrId) -> u32 {
    let origin = function.instructions[id.index()].origin;
    let (file, line) = function.listing.place_of(origin);
    (if std::ptr::eq(file, &*function.listing) { line } else { origin.line }).saturating_sub(1)
}
