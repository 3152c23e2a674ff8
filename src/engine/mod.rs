//! The engine. It reads a function and returns edits, each with its reason, and never changes its
//! input. It knows nothing of files or the terminal. `stages.rs` shows the whole way.

pub(crate) mod advice;
pub(crate) mod compare;
mod finding;
mod passes;
mod relax;
mod settings;
mod sharing;
mod stages;
mod tight;
mod verdict;
#[cfg(test)]
mod verify;
mod weakness;

pub use self::finding::Severity;
pub(crate) use self::finding::{Cause, Finding, Shared};
pub(crate) use self::relax::Doubt;
pub(crate) use self::settings::{Pass, Settings};
pub(crate) use self::sharing::RACE;
pub(crate) use self::stages::{Analysis, analyse, insert};
pub use self::verdict::Verdict;
pub(crate) use self::verdict::{CounterVerdict, Judgement};
pub(crate) use self::weakness::{Lapse, Weakness};
pub(crate) use crate::compilers::Policy;
