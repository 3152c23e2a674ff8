//! Registers and counters that stop a run.

use anyhow::{Context, Result};

use super::session::Session;
use super::syntax;
use crate::isa::{Counter, Register, Target};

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
        (counter.map(Self::Counter).or(syntax::register(&name).map(Self::Register)))
            .with_context(|| format!("{target} has no register or counter called `{name}`"))
    }

    pub fn name(self, target: &Target) -> String {
        match self {
            Self::Register(register) => register.to_string(),
            Self::Counter(counter) => counter.name(target).into(),
        }
    }

    pub fn fires(self, session: &Session, step: usize) -> bool {
        match self {
            Self::Counter(counter) => session.walk.history(session.timeline()).moves(counter, step),
            Self::Register(register) => (session.subject.instruction(session.walk.row(step)))
                .is_some_and(|each| each.reads(register) || each.writes(register)),
        }
    }
}
