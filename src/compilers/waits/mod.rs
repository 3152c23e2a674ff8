//! The wait insertion pass, deciding as LLVM's `si-insert-waitcnts` does.
//!
//! For each instruction, `demands` asks the [`Scoreboard`] what must have finished, `merge` meets
//! those needs with waits, and `issue` scores the instruction's own events. Waits placed in one
//! round of the fixed point stay for the later ones.

mod boundaries;
mod demands;
mod event;
mod flush;
mod guard;
mod issue;
mod loop_code;
mod marks;
mod merge;
mod need;
mod pass;
mod rules;
mod scoreboard;
mod vccz;
mod visit;

pub(crate) use self::event::Event;
pub(crate) use self::flush::{FlushDecision, LoadedRead, Refusal};
pub(crate) use self::guard::{ENTRY_GUARD, entry_guard, lacks_entry_guard};
pub(crate) use self::need::{Basis, Need, wait_for};
pub(crate) use self::pass::{Addition, Task, WaitRecord};
pub(crate) use self::rules::{Rules, Switches, expands_waits};
pub(crate) use self::scoreboard::{Score, Scoreboard};
pub(crate) use self::visit::{Visit, run, visits};
