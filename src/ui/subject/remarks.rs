//! The explanations and findings, by the rows that they are about.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Subject;
use crate::engine::{Severity, Verdict, Weakness};
use crate::explain::{Diagnosis, Explainer, Explanation, Kind};
use crate::flow::BlockId;
use crate::isa::Register;
use crate::timeline::{RowId, Timeline};
use crate::ui::theme::Ink;

/// A dependency that a wait or a NOP is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub producer: Option<RowId>,
    pub wait: RowId,
    pub consumer: Option<RowId>,
    pub register: Option<Register>,
}

impl Link {
    pub fn rows(self) -> SmallVec<[RowId; 3]> {
        [self.producer, Some(self.wait), self.consumer].into_iter().flatten().collect()
    }
}

/// A row's verdict or its gravest finding, in a word and a glyph.
pub(crate) struct Badge {
    pub word: &'static str,
    pub glyph: &'static str,
    pub ink: Ink,
    /// Lower for what deserves a look sooner.
    pub rank: u8,
}

#[derive(Default)]
pub(super) struct Remarks {
    explanations: FxHashMap<RowId, Explanation>,
    /// The gravest first.
    findings: FxHashMap<RowId, Vec<Diagnosis>>,
    /// A wait's own come first.
    links: FxHashMap<RowId, Vec<Link>>,
    /// By the loop's header.
    flushes: FxHashMap<BlockId, String>,
    /// The row that a lesson asks about.
    concealed: Option<RowId>,
}

impl Remarks {
    pub fn new(timeline: &Timeline) -> Self {
        let (rows, explainer) = (&timeline.rows, Explainer::new(timeline.analysis()));
        let mut remarks = Self::default();
        for row in rows.ids() {
            let explanation = rows[row].instruction().and_then(|id| explainer.explanation(id));
            let Some(explanation) = explanation else { continue };
            for reason in &explanation.reasons {
                let [producer, consumer] =
                    [reason.producer, reason.consumer].map(|id| Some(rows.of(id?)));
                let link = Link { producer, wait: row, consumer, register: reason.register };
                link.rows()
                    .into_iter()
                    .for_each(|each| remarks.links.entry(each).or_default().push(link));
            }
            remarks.explanations.insert(row, explanation);
        }
        for mut finding in explainer.findings() {
            if timeline.function().allows(finding.at, finding.reason.rule) {
                finding.severity = Severity::Note;
                finding.details.insert(0, "A comment on its line allows that.".into());
            }
            remarks.findings.entry(rows.of(finding.at)).or_default().push(finding);
        }
        remarks.findings.values_mut().for_each(|all| all.sort_by_key(|each| each.severity));
        remarks
            .flushes
            .extend(explainer.loops().into_iter().map(|note| (note.header, note.message)));
        remarks
    }
}

impl Badge {
    pub fn of_finding(severity: Severity) -> Self {
        let (glyph, ink, rank) = match severity {
            Severity::Error => ("✗", Ink::Error, 0),
            Severity::Warning => ("!", Ink::Warning, 1),
            Severity::Note => ("?", Ink::Accent, 3),
        };
        Self { word: severity.name(), glyph, ink, rank }
    }

    pub fn of_verdict(verdict: Verdict) -> Self {
        let (ink, rank) = match verdict {
            Verdict::TooWeak => (Ink::Error, 0),
            Verdict::Strict => (Ink::Warning, 4),
            Verdict::Idle => (Ink::Warning, 5),
            Verdict::Cautious | Verdict::Padding => (Ink::Faint, 6),
            Verdict::Ordering => (Ink::Faint, 7),
            Verdict::Required => (Ink::Faint, 8),
        };
        Self { word: verdict.name(), glyph: " ", ink, rank }
    }
}

impl Subject {
    /// Shows `text` in place of the instruction on this line, and says nothing that would tell what
    /// belongs there.
    pub fn conceal(&mut self, line: u32, text: &str) {
        let Some(row) = self.row_at_line(line) else { return };
        self.texts[row.0] = text.into();
        self.remarks = Remarks { concealed: Some(row), ..Remarks::default() };
    }

    pub fn is_concealed(&self, row: RowId) -> bool {
        self.remarks.concealed == Some(row)
    }

    pub fn explanation(&self, row: RowId) -> Option<&Explanation> {
        self.remarks.explanations.get(&row)
    }

    /// `None` too while a lesson's question is open.
    pub fn weakness(&self, row: RowId) -> Option<&Weakness> {
        self.timeline.analysis().weaknesses.get(&self.explanation(row)?.id)
    }

    pub fn findings_at(&self, row: RowId) -> &[Diagnosis] {
        self.remarks.findings.get(&row).map_or(&[], Vec::as_slice)
    }

    pub fn links_at(&self, row: RowId) -> &[Link] {
        self.remarks.links.get(&row).map_or(&[], Vec::as_slice)
    }

    /// Why the loop with this header is flushed before, or is not.
    pub fn flush(&self, header: BlockId) -> Option<&str> {
        self.remarks.flushes.get(&header).map(String::as_str)
    }

    pub fn badge(&self, row: RowId) -> Option<Badge> {
        let severity = self.findings_at(row).first().map(|each| each.severity);
        let finding = severity.map(Badge::of_finding);
        let verdict = self.explanation(row).map(|each| Badge::of_verdict(each.verdict));
        let finding = finding.map(|badge| match self.findings_at(row)[0].kind {
            Kind::NotFollowed => Badge { word: "not followed", ..badge },
            Kind::UnknownInstruction => Badge { word: "unknown", ..badge },
            _ => badge,
        });
        if let Some(weakness) = self.weakness(row) {
            let word = Verdict::TooWeak.name();
            return Some(Badge { word, ..Badge::of_finding(weakness.severity) });
        }
        match (finding, verdict) {
            _ if self.is_inserted(row) => {
                Some(Badge { word: "inserted", glyph: "+", ink: Ink::Good, rank: 2 })
            }
            _ if self.is_removed(row) => {
                Some(Badge { word: "removed", glyph: "−", ink: Ink::Faint, rank: 5 })
            }
            (None, _) if self.is_changed(row) => {
                Some(Badge { word: "changed", glyph: "~", ink: Ink::Good, rank: 2 })
            }
            (Some(finding), _) if severity < Some(Severity::Note) => Some(finding),
            (Some(finding), Some(verdict)) => Some(Badge { glyph: finding.glyph, ..verdict }),
            (finding, verdict) => finding.or(verdict),
        }
    }

    /// The name of the rule behind a row's finding or its binding reason; empty if there is none.
    pub fn rule(&self, row: RowId) -> &str {
        let of_reason = || Some(self.explanation(row)?.reasons.first()?.rule);
        self.findings_at(row)
            .first()
            .map(|each| each.reason.rule)
            .or_else(of_reason)
            .unwrap_or_default()
    }
}
