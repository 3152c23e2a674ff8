//! Which waits and NOPs differ between two versions of some code, and why. Both come as a trace's
//! functions, so that a file, a binary and a trace from any version compare alike.

mod align;
mod cause;
mod pair;
mod pause;
mod place;
mod report;
mod rerun;
mod sides;
#[cfg(test)]
mod tests;

pub(crate) use self::pair::{Change, Pair};
pub(crate) use self::place::NAMES;
pub(crate) use self::rerun::Rerun;
pub(crate) use self::sides::{Diff, Side};
