//! The state before any instruction: merged over all paths, along one walk, or in one round of
//! the fixed point. Nothing here draws.
//!
//! States are kept at checkpoints and replayed from there, so that a step back costs what a step
//! forward does, in a block of any size.

mod duel;
mod flight;
mod history;
mod merged;
mod rounds;
mod route;
mod rows;
mod state;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use self::duel::Stand;
pub(crate) use self::history::{History, Life, Retirement};
pub(crate) use self::merged::Timeline;
pub(crate) use self::rounds::{Amendment, Arrival, Rounds};
pub(crate) use self::route::Departure;
pub(crate) use self::rows::{Row, RowId};
pub(crate) use self::state::{Pending, State};
pub(crate) use self::walk::{Direction, LONGEST_WALK, Walk};
