//! Registers and counters that stop a run.

use anyhow::{Context, Result};

use crate::isa::{Counter, Register, Target};
use crate::workspace::spelling;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Watch {
    /// Stops where it is read or written.
    Register(Register),
    /// Stops where something is issued on it or waited for.
    Counter(Counter),
}

impl Watch {
    pub fn parse(name: &str, target: &Target) -> Result<Self> {
        let name = name.to_ascii_lowercase();
        let counter =
            Counter::all().find(|each| each.exists_on(target) && each.name(target) == name);
        (counter.map(Self::Counter).or(spelling::register(&name).map(Self::Register)))
            .with_context(|| format!("{target} has no register or counter called `{name}`"))
    }

    pub fn name(self, target: &Target) -> String {
        match self {
            Self::Register(register) => register.to_string(),
            Self::Counter(counter) => counter.name(target).into(),
        }
    }
}
