//! What registers hold.
//!
//! A [`Term`](term::Term) is known, known for each lane, or a formula over unknowns. The `machine`
//! runs an instruction on terms, by a table; one that the table lacks gives unknowns, and so is never
//! wrong. On that stand [`Runs`], for all runs at once, [`Run`] and [`Recording`] for one path, and
//! [`Tracker`] for the goals of jumps. Nothing here knows of waits or hazards.

mod algebra;
mod budget;
mod circuit;
mod effects;
mod fixed;
mod formula;
mod lanes;
mod launch;
mod machine;
mod places;
mod recording;
mod run;
mod runs;
mod semantics;
mod slice;
mod state;
mod substitute;
mod term;
#[cfg(test)]
mod tests;
mod trip;
mod unfold;
mod ways;

pub(crate) use self::budget::{Budget, Exhausted};
pub(crate) use self::fixed::{resolve_operands, trip_counts};
pub(crate) use self::places::{Needed, Place, Places, Surroundings, Tracker};
pub(crate) use self::recording::{Content, Moment, Recording};
pub(crate) use self::run::{Given, Run};
pub(crate) use self::runs::{Answer, Overlap, Runs};
pub(crate) use self::slice::Slice;
pub(crate) use self::term::Input;
pub(crate) use self::ways::Ways;
