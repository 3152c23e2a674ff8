//! What registers hold.
//!
//! A [`Term`](term::Term) is known, known for each lane, or a formula over unknowns. The `machine`
//! runs an instruction on terms, by a table; one that the table lacks gives unknowns, and so is never
//! wrong. On that stand [`Runs`], for all runs at once, [`Run`] and [`Recording`] for one path,
//! [`Group`] for the waves of a workgroup, and [`Tracker`] for the goals of jumps. Nothing here
//! knows of waits or hazards.

mod affine;
mod algebra;
mod budget;
mod circuit;
mod digest;
mod effects;
mod fixed;
mod formula;
mod group;
mod guard;
mod guess;
mod lanes;
mod launch;
mod machine;
mod places;
mod recording;
mod relevance;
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
mod typical;
mod unfold;
mod unread;
mod ways;
mod widen;

pub(crate) use self::affine::{Address, PERIOD, Stride};
pub(crate) use self::budget::{Budget, Exhausted};
pub(crate) use self::digest::Tracing;
pub(crate) use self::fixed::{resolve_operands, trip_counts};
pub(crate) use self::group::{Group, Registers, Revisit, Station};
pub(crate) use self::guard::Guard;
pub(crate) use self::lanes::Mask;
pub(crate) use self::places::{Needed, Place, Places, Surroundings, Tracker};
pub(crate) use self::recording::{Content, Moment, Recording};
pub(crate) use self::relevance::{Use, Uses};
pub(crate) use self::run::{Given, Run};
pub(crate) use self::runs::{Answer, Overlap, Runs};
pub(crate) use self::slice::Slice;
pub(crate) use self::term::{Input, Lanes, Term};
pub(crate) use self::typical::typical_addresses;
pub(crate) use self::unread::{Fate, Fates};
pub(crate) use self::ways::{Order, Ways};
pub(crate) use self::widen::Freedoms;
