//! Races between the waves of a workgroup through LDS.
//!
//! Each wave runs on its own ids as far as its next barrier (`leg`), and then the barriers decide who
//! goes on (`barriers`). An access lasts until the wait that retires it. Two that share a byte, and
//! that no barrier puts in order, clash (`clash`).
//!
//! The `search` is made twice. The first merges states and sums loops up, and so covers every run: if
//! it finds no clash, that is a proof. The second merges nothing, so that a clash which it finds is one
//! that a run has. What only the first finds is undecided.

mod access;
mod banks;
mod barriers;
mod bytes;
mod chart;
mod clash;
mod course;
mod effort;
mod leg;
mod outcome;
mod script;
mod search;
mod shape;
mod snapshot;
#[cfg(test)]
mod tests;
mod verdict;
mod visits;
mod workgroup;

pub(crate) use self::banks::Banks;
pub(crate) use self::chart::{Chart, Interval, Mark, Separation};
pub(crate) use self::clash::MOST_RACES;
pub(crate) use self::outcome::{Cure, Doubt, Early, Race, Sharing, Side, Uneven, Unsure};
pub(crate) use self::shape::{Effect, Tally};
pub(crate) use self::verdict::Lds;
pub(crate) use self::workgroup::{Sized, Workgroup};
