//! How control passes through code: functions, their blocks and loops, a function seen through
//! edits, and the solver that carries any state along the edges.

mod cfg;
mod dominators;
mod draft;
mod function;
mod loops;
mod profile;
mod program;
mod schedule;
pub(crate) mod solver;

pub(crate) use self::cfg::Cfg;
pub(crate) use self::draft::{Change, Draft, Patch, Place};
pub(crate) use self::function::{
    Attributes, Block, BlockId, Convention, Function, InstrId, Unfollowed, Way, demangled,
};
pub(crate) use self::loops::Loop;
pub(crate) use self::profile::{Measured, TripCount, TripCounts};
pub(crate) use self::program::Program;
