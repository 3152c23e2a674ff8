//! What `check` found, in any number of files.

use std::cell::LazyCell;

use itertools::Itertools;
use serde::Serialize;

use super::Report;
use crate::analysis::{Analysis, Severity};
use crate::explain::words::{counted, listed};
use crate::explain::{Diagnosis, Explainer, Kind};
use crate::isa::Trait;
use crate::program::{Function, InstrId, demangled};

/// A comment with these words, and then the names of rules or none for all, silences a finding
/// on its line.
const ALLOW_MARKER: &str = "waitscope: allow";

#[derive(Debug, Serialize)]
pub(crate) struct FindingReport {
    pub file: String,
    pub function: String,
    pub target: String,
    pub line: u32,
    pub kind: Kind,
    pub severity: Severity,
    pub rule: &'static str,
    pub producer_line: Option<u32>,
    /// The source line that the instruction was compiled from.
    pub source: Option<String>,
    pub message: String,
    pub details: Vec<String>,
    /// One instruction a line; empty where the cure is to delete this one.
    pub fix: Option<String>,
    pub distance: Option<u32>,
    pub path: Vec<String>,
    /// The finding as a compiler would print it, if that was asked for.
    #[serde(skip)]
    pub rendered: String,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct CheckReport {
    pub instructions: u64,
    pub unknown_instructions: u64,
    pub findings: Vec<FindingReport>,
    /// The files and functions that could not be checked, each as a message.
    pub failures: Vec<String>,
}

impl CheckReport {
    /// The report on one function. With `render`, the text is made.
    pub fn of(analysis: &Analysis<'_>, render: bool) -> Self {
        let function = analysis.draft.function;
        let count = |wanted: &dyn Fn(&&crate::program::Instruction) -> bool| {
            function.instructions.iter().filter(wanted).count() as u64
        };
        let name = LazyCell::new(|| demangled(&function.name));
        let findings = Explainer::new(analysis).findings().into_iter().filter_map(|diagnosis| {
            let mut finding = FindingReport::new(function, &name, &diagnosis);
            if render {
                finding.rendered = super::snippet::render(&finding, &diagnosis, function);
            }
            (!is_allowed_in_place(&finding, function)).then_some(finding)
        });
        Self {
            instructions: count(&|each| !each.is(Trait::Meta | Trait::Bundle)),
            unknown_instructions: count(&|each| each.is(Trait::Unknown)),
            // A repeat has the same to say of each of its instructions.
            findings: findings
                .dedup_by(|a, b| (a.line, &a.message) == (b.line, &b.message))
                .collect(),
            failures: Vec::new(),
        }
    }

    /// The gravest first, and of those the nearest miss: a use on the next line is more urgent than
    /// one that a load has had two hundred instructions to beat.
    pub fn rank(&mut self) {
        self.findings
            .sort_by_key(|finding| (finding.severity, finding.distance.unwrap_or(u32::MAX)));
    }

    pub fn count(&self, severity: Severity) -> u64 {
        self.findings.iter().filter(|finding| finding.severity == severity).count() as u64
    }

    pub fn summary(&self) -> String {
        let counts = [Severity::Error, Severity::Warning, Severity::Note]
            .map(|it| (self.count(it), it.name()));
        let found =
            listed(counts.iter().filter(|it| it.0 > 0).map(|(count, noun)| counted(count, noun)));
        format!(
            "{} in {}",
            if found.is_empty() { "no findings" } else { &found },
            counted(self.instructions, "instruction")
        )
    }
}

impl Report for CheckReport {
    fn merged(mut self, other: Self) -> Self {
        self.instructions += other.instructions;
        self.unknown_instructions += other.unknown_instructions;
        self.findings.extend(other.findings);
        self.failures.extend(other.failures);
        self
    }
}

impl FindingReport {
    fn new(function: &Function, name: &str, diagnosis: &Diagnosis) -> Self {
        let origin = |id: InstrId| function.instructions.get(id.index()).map(|each| each.origin);
        let place = origin(diagnosis.at).unwrap_or_default();
        let has_fix = diagnosis.kind != Kind::UnknownInstruction;
        Self {
            file: function.listing.name.clone(),
            function: name.into(),
            target: function.target.to_string(),
            line: place.line,
            kind: diagnosis.kind,
            severity: diagnosis.severity,
            rule: diagnosis.reason.rule,
            producer_line: diagnosis.reason.producer.and_then(origin).map(|origin| origin.line),
            source: place.source.map(|source| function.listing.describe(source)),
            message: diagnosis.reason.message.clone(),
            details: diagnosis.details.clone(),
            fix: has_fix.then(|| diagnosis.fix.join("\n")),
            distance: diagnosis.distance,
            path: diagnosis.path.iter().map(|block| function.block_name(*block)).collect(),
            rendered: String::new(),
        }
    }
}

fn is_allowed_in_place(finding: &FindingReport, function: &Function) -> bool {
    function.listing.line(finding.line).split_once(ALLOW_MARKER).is_some_and(|(_, rest)| {
        // Every rule's name has a dot inside it, so any other word is the author's remark.
        let words =
            rest.split([' ', '\t', ',', '(', ')']).map(|word| word.trim_end_matches(['.', ':']));
        let mut named = words.filter(|word| word.contains('.')).peekable();
        named.peek().is_none() || named.any(|rule| rule == finding.rule)
    })
}
