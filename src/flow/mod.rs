//! How control passes through code: functions, their blocks and loops, a function seen through
//! edits, and the solver that carries any state along the edges.

mod block;
mod cfg;
mod contexts;
mod dominators;
mod draft;
mod edges;
mod function;
mod loops;
mod profile;
mod program;
mod routine;
mod schedule;
pub(crate) mod solver;
mod trips;

pub(crate) use self::block::{Block, BlockId, InstrId};
pub(crate) use self::cfg::Cfg;
pub(crate) use self::draft::{Change, Draft, Place, Ruling};
pub(crate) use self::function::{Attributes, Convention, Function, Unfollowed, Way, demangled};
pub(crate) use self::loops::Loop;
pub(crate) use self::profile::Measured;
pub(crate) use self::program::Program;
pub(crate) use self::routine::{Passing, Routine, TripSource};
pub(crate) use self::trips::{TripCount, TripCounts};
pub(crate) use crate::ir::Patch;
