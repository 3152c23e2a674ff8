//! The records of `check`'s report, which are its JSON.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::baseline::{Baseline, Known};
use super::fingerprint::fingerprints;
use super::snippet;
use crate::engine::{Analysis, Severity};
use crate::explain::{Diagnosis, Explainer, Kind, Levels, Line, Reported};
use crate::flow::{Function, InstrId, demangled};
use crate::isa::Trait;
use crate::model::evidence::Witness;
use crate::model::lds::{Sharing, Sized};
use crate::report::Report;

/// What the user wants reported.
#[derive(Default)]
pub(crate) struct Criteria<'a> {
    pub levels: Levels,
    pub baseline: Option<&'a Baseline>,
    /// How many findings of each rule and severity are needed as text.
    pub shown_in_full: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct FindingReport {
    pub file: String,
    pub function: String,
    pub target: String,
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    pub kind: Kind,
    pub severity: Severity,
    pub rule: &'static str,
    pub evidence: Option<Witness>,
    pub producer_file: Option<String>,
    pub producer_line: Option<u32>,
    /// The source line that the instruction was compiled from.
    pub source: Option<String>,
    pub message: String,
    pub details: Vec<String>,
    /// One instruction a line; empty where the cure is to delete this one.
    pub fix: Option<String>,
    pub distance: Option<u32>,
    pub path: Vec<String>,
    pub fingerprint: String,
    /// The line that `fix` goes before, if that is not `line`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix_line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<WitnessReport>,
    /// The finding as a compiler would print it, if that was asked for.
    #[serde(skip)]
    pub rendered: String,
}

/// Two waves, that of `producer_line` first, and a byte of LDS that they race on.
#[derive(Debug, Serialize)]
pub(crate) struct WitnessReport {
    waves: [u32; 2],
    address: u32,
}

#[derive(Debug, Serialize)]
pub(crate) struct FunctionReport {
    file: String,
    function: String,
    target: String,
    pub lds: Sharing,
    /// The size that `lds` holds for.
    workgroup: Option<[u32; 3]>,
    message: String,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct CheckReport {
    pub instructions: u64,
    pub unknown_instructions: u64,
    pub findings: Vec<FindingReport>,
    pub functions: Vec<FunctionReport>,
    /// The files and functions that could not be checked, each as a message.
    pub failures: Vec<String>,
    /// The files in a folder that are hidden or are not GPU code.
    pub passed_over: Vec<String>,
    /// The targets of a binary that could not be read while its others were, each as a message.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<BaselineReport>,
    /// How many findings are left out for not being grave enough.
    #[serde(skip)]
    pub hidden: usize,
    #[serde(skip)]
    pub excused: FxHashSet<Line>,
}

#[derive(Debug, Serialize)]
pub(crate) struct BaselineReport {
    /// How many findings are left out because it has them.
    pub accepted: usize,
    pub gone: Vec<Known>,
}

impl CheckReport {
    /// The report on one function.
    pub fn of(analysis: &Analysis<'_>, criteria: &Criteria<'_>) -> Self {
        let function = analysis.draft.function;
        let all = || function.instructions.iter();
        let (name, explainer) = (demangled(&function.name), Explainer::new(analysis));
        let Reported { findings, excused } = Reported::of(analysis, &criteria.levels);
        let fingerprints = fingerprints(function, findings.iter().map(|(it, _)| it));
        let mut seen = FxHashMap::default();
        let findings =
            findings.into_iter().zip(fingerprints).map(|((diagnosis, severity), fingerprint)| {
                let diagnosis = Diagnosis { severity, ..diagnosis };
                let mut finding = FindingReport::new(function, &name, &diagnosis, fingerprint);
                let earlier = seen.entry((severity, finding.rule)).or_insert(0);
                if *earlier < criteria.shown_in_full
                    && !criteria.baseline.is_some_and(|it| it.may_accept(&finding.fingerprint))
                {
                    finding.rendered = snippet::render(&diagnosis, function, &name);
                    *earlier += 1;
                }
                finding
            });
        Self {
            instructions: all().filter(|it| !it.is(Trait::Meta | Trait::Bundle)).count() as u64,
            unknown_instructions: all().filter(|it| it.is(Trait::Unknown)).count() as u64,
            findings: findings.collect(),
            excused,
            functions: vec![FunctionReport {
                file: function.listing.name.clone(),
                function: name.to_string(),
                target: function.target.to_string(),
                lds: analysis.lds.sharing,
                workgroup: analysis
                    .lds
                    .workgroup
                    .filter(|it| it.sized != Sized::Unknown)
                    .map(|it| it.size),
                message: explainer.lds_summary(),
            }],
            ..Self::default()
        }
    }

    /// What can be done only when all functions are in.
    pub fn settle(&mut self, baseline: Option<&Baseline>) {
        let mut settled = std::mem::take(&mut self.excused);
        self.findings
            .retain(|it| it.kind != Kind::StaleAllow || settled.insert((it.file.clone(), it.line)));
        if let Some(baseline) = baseline {
            let files = self
                .functions
                .iter()
                .map(|it| &*it.file)
                .chain(self.findings.iter().map(|it| &*it.file));
            let comparison = baseline
                .compare(files, &self.findings.iter().map(FindingReport::known).collect_vec());
            let (count, mut is_accepted) =
                (self.findings.len(), comparison.is_accepted.into_iter());
            self.findings.retain(|_| is_accepted.next() != Some(true));
            self.baseline = Some(BaselineReport {
                accepted: count - self.findings.len(),
                gone: comparison.gone,
            });
        }
        self.rank();
    }

    /// Code that could not be judged is never passed over in silence.
    pub fn hide_below(&mut self, least: Severity) {
        self.hidden = self
            .findings
            .extract_if(.., |it| it.severity > least && !it.kind.is_blind_spot())
            .count();
    }

    /// The gravest first, and of those the nearest miss: a use on the next line is more urgent than
    /// one that a load has had two hundred instructions to beat.
    fn rank(&mut self) {
        self.findings
            .sort_by_key(|finding| (finding.severity, finding.distance.unwrap_or(u32::MAX)));
    }

    pub fn count(&self, severity: Severity) -> u64 {
        self.findings.iter().filter(|finding| finding.severity == severity).count() as u64
    }

    /// Whether some of the code could not be judged.
    pub fn has_blind_spots(&self) -> bool {
        self.findings.iter().any(|finding| finding.kind.is_blind_spot()) || !self.unread.is_empty()
    }
}

impl Report for CheckReport {
    fn merged(mut self, other: Self) -> Self {
        self.instructions += other.instructions;
        self.unknown_instructions += other.unknown_instructions;
        self.findings.extend(other.findings);
        self.functions.extend(other.functions);
        self.failures.extend(other.failures);
        self.passed_over.extend(other.passed_over);
        self.unread.extend(other.unread);
        self.excused.extend(other.excused);
        self
    }
}

impl FindingReport {
    fn known(&self) -> Known {
        let [file, function, target, severity, rule] =
            [&self.file, &self.function, &self.target, self.severity.name(), self.rule]
                .map(String::from);
        Known {
            file,
            function,
            target,
            line: self.line,
            severity,
            rule,
            message: String::new(),
            fingerprint: Some(self.fingerprint.clone()),
        }
    }

    fn new(function: &Function, name: &str, diagnosis: &Diagnosis, fingerprint: String) -> Self {
        let origin = |id: InstrId| function.instructions.get(id.index()).map(|each| each.origin);
        let place = origin(diagnosis.at).unwrap_or_default();
        let (file, line) = function.listing.place_of(place);
        let before = &file.line(line)[..file.span_in(line, function.listing.text_of(place)).start];
        let producer = diagnosis.reason.producer.and_then(origin);
        let producer = producer.map(|origin| function.listing.place_of(origin));
        Self {
            file: file.name.clone(),
            function: name.into(),
            target: function.target.to_string(),
            line,
            column: before.chars().count() as u32 + 1,
            fingerprint,
            kind: diagnosis.kind,
            severity: diagnosis.severity,
            rule: diagnosis.reason.rule,
            evidence: diagnosis.known_by,
            producer_file: producer.map(|(file, _)| file.name.clone()),
            producer_line: producer.map(|(_, line)| line),
            source: place.source.map(|source| function.listing.describe(source)),
            message: diagnosis.reason.message.clone(),
            details: diagnosis.details.clone(),
            fix: diagnosis.has_fix().then(|| diagnosis.fix.join("\n")),
            distance: diagnosis.distance,
            path: diagnosis.path.iter().map(|block| function.block_name(*block)).collect(),
            fix_line: diagnosis.fix_at.and_then(origin).map(|it| function.listing.place_of(it).1),
            witness: diagnosis.witness.map(|(waves, address)| WitnessReport { waves, address }),
            rendered: String::new(),
        }
    }
}
