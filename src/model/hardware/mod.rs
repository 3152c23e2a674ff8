//! What the hardware needs of the memory counters, apart from any compiler's habits.
//!
//! The state is the set of operations in flight. Each knows its producer, what it holds, and how
//! many operations are sure to finish after it. A wait for a count of n retires those with at least
//! n; an instruction that touches what a remaining one holds is too early. Where paths join the
//! sets are united, and an operation keeps its smallest count.

mod conflict;
mod dependents;
mod effect;
mod example;
mod faults;
mod in_flight;
mod load_class;
mod modes;
mod observers;
mod operation;
mod queue;
mod review;
mod route;
mod solved;
#[cfg(test)]
mod tests;
mod uses;

pub(crate) use self::conflict::{Dependency, is_fault, wait_for};
pub(crate) use self::effect::{Dependent, Observer, WaitEffect};
pub(crate) use self::faults::{Unmet, repair};
pub(crate) use self::in_flight::InFlight;
pub(crate) use self::load_class::LoadClass;
pub(crate) use self::operation::{Certainty, Hold, Operation};
pub(crate) use self::queue::{
    Queue, awaits_translations, is_counted_invalidation, is_counted_twice, slots_of,
};
pub(crate) use self::review::Review;
pub(crate) use self::route::Route;
pub(crate) use self::solved::Hardware;
