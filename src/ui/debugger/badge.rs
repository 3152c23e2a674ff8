//! A row's verdict or its gravest finding, in a word and a glyph.

use crate::engine::{Severity, Verdict};
use crate::explain::Kind;
use crate::timeline::RowId;
use crate::ui::theme::Ink;
use crate::workspace::Snapshot;

pub(crate) struct Badge {
    pub word: &'static str,
    pub glyph: &'static str,
    pub ink: Ink,
    /// Lower for what deserves a look sooner.
    pub rank: u8,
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

    pub fn of(snapshot: &Snapshot, row: RowId) -> Option<Self> {
        let severity = snapshot.findings_at(row).first().map(|each| each.severity);
        let finding = severity.map(Self::of_finding);
        let verdict = snapshot.explanation(row).map(|each| Self::of_verdict(each.verdict));
        let finding = finding.map(|badge| match snapshot.findings_at(row)[0].kind {
            Kind::NotFollowed => Self { word: "not followed", ..badge },
            Kind::UnknownInstruction => Self { word: "unknown", ..badge },
            _ => badge,
        });
        if let Some(weakness) = snapshot.weakness(row) {
            let word = Verdict::TooWeak.name();
            return Some(Self { word, ..Self::of_finding(weakness.severity) });
        }
        match (finding, verdict) {
            _ if snapshot.is_inserted(row) => {
                Some(Self { word: "inserted", glyph: "+", ink: Ink::Good, rank: 2 })
            }
            _ if snapshot.is_removed(row) => {
                Some(Self { word: "removed", glyph: "−", ink: Ink::Faint, rank: 5 })
            }
            (None, _) if snapshot.is_changed(row) => {
                Some(Self { word: "changed", glyph: "~", ink: Ink::Good, rank: 2 })
            }
            (Some(finding), _) if severity < Some(Severity::Note) => Some(finding),
            (Some(finding), Some(verdict)) => Some(Self { glyph: finding.glyph, ..verdict }),
            (finding, verdict) => finding.or(verdict),
        }
    }
}
