//! How many waits, NOPs and findings a block or a function has.

use itertools::Itertools;

use super::Subject;
use crate::engine::Severity;
use crate::explain::words::counted;
use crate::flow::BlockId;
use crate::timeline::RowId;
use crate::ui::theme::Ink;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    /// How many of the findings say that some code could not be judged.
    pub blind_spots: usize,
    pub waits: usize,
    /// And the other fixes for hazards.
    pub nops: usize,
    /// How many of the waits and NOPs are not in the file.
    pub inserted: usize,
    pub too_weak: usize,
    /// How many waits of finished code the passes have tightened.
    pub cured: usize,
}

impl Tally {
    pub(super) fn of(subject: &Subject, block: BlockId) -> Self {
        let mut tally = Self::default();
        for row in subject.timeline.rows.span(block).map(RowId) {
            for finding in subject.findings_at(row) {
                *match finding.severity {
                    Severity::Error => &mut tally.errors,
                    Severity::Warning => &mut tally.warnings,
                    Severity::Note => &mut tally.notes,
                } += 1;
                tally.blind_spots += usize::from(finding.kind.is_blind_spot());
            }
            if let Some(fix) =
                subject.instruction(row).filter(|_| subject.is_fix(row) && !subject.is_removed(row))
            {
                let is_wait = fix.wait_form().is_some() && fix.depctr().is_none();
                *if is_wait { &mut tally.waits } else { &mut tally.nops } += 1;
                tally.inserted += usize::from(subject.is_inserted(row));
                let is_weak = subject.weakness(row).is_some();
                let is_faulty = is_weak || subject.function().is_assembly();
                tally.too_weak += usize::from(is_weak);
                tally.cured += usize::from(is_faulty && fix.may_wait() && subject.is_changed(row));
            }
        }
        tally
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            errors: self.errors + other.errors,
            warnings: self.warnings + other.warnings,
            notes: self.notes + other.notes,
            blind_spots: self.blind_spots + other.blind_spots,
            waits: self.waits + other.waits,
            nops: self.nops + other.nops,
            inserted: self.inserted + other.inserted,
            too_weak: self.too_weak + other.too_weak,
            cured: self.cured + other.cured,
        }
    }

    pub fn findings(self) -> [(usize, &'static str); 3] {
        [(self.errors, "error"), (self.warnings, "warning"), (self.notes, "note")]
    }

    /// What has broken or improved, and an ink that says which.
    pub fn compared_with(self, old: Self) -> (String, Ink) {
        let counts = |tally: Self| {
            tally.findings().into_iter().chain([(tally.waits, "wait"), (tally.nops, "NOP")])
        };
        let changes = counts(self).zip(counts(old)).filter(|(now, then)| now != then);
        let too_weak = (self.too_weak != old.too_weak)
            .then(|| format!("{} too weak (was {})", self.too_weak, old.too_weak));
        let text = changes
            .map(|((now, noun), (then, _))| format!("{} (was {then})", counted(now, noun)))
            .chain(too_weak)
            .join(", ");
        let ink = match (self.errors, self.warnings).cmp(&(old.errors, old.warnings)) {
            std::cmp::Ordering::Greater if self.errors > old.errors => Ink::Error,
            std::cmp::Ordering::Greater => Ink::Warning,
            std::cmp::Ordering::Less => Ink::Good,
            std::cmp::Ordering::Equal => Ink::Plain,
        };
        (
            if text.is_empty() {
                "as many findings, waits and NOPs as before".into()
            } else {
                text
            },
            ink,
        )
    }
}
