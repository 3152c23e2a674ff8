//! How many waits, NOPs and findings a block or a function has.

use itertools::Itertools;

use crate::explain::words::counted;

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

    /// What has broken or improved.
    pub fn compared_with(self, old: Self) -> String {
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
        if text.is_empty() { "as many findings, waits and NOPs as before".into() } else { text }
    }
}
