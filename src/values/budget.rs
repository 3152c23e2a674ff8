//! A limit on work that is the same on every machine, so that results are too.

/// Counted in steps of about one instruction, term or clause.
#[derive(Clone, Debug)]
pub(crate) struct Budget(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exhausted;

impl Budget {
    pub fn of(steps: usize) -> Self {
        Self(steps as u64)
    }

    pub fn left(&self) -> u64 {
        self.0
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Exhausted> {
        self.0 = self.0.saturating_sub(steps as u64);
        if self.0 == 0 { Err(Exhausted) } else { Ok(()) }
    }
}
