//! An estimate of where an average wave spends its cycles.
//!
//! A few possible paths stand for all (`tours`), and on each a few trips stand for a loop's many. One
//! `wave` runs along them with a clock. The other waves of its SIMD are not run: they slow each unit down
//! by as much as this one keeps it busy.

mod estimate;
mod odds;
mod routine;
#[cfg(test)]
mod tests;
mod timing;
mod tours;
mod wave;
mod work;

pub(crate) use self::estimate::{Estimate, LoopCost, Time, cycles, worst_first};
pub(crate) use self::wave::Tick;
pub(crate) use self::work::only_waits;
pub(crate) use crate::flow::TripSource;
