//! What the hardware needs of the memory counters, apart from any compiler's habits.
//!
//! The state is the set of operations in flight. Each knows its producer, what it holds, and how
//! many operations are sure to finish after it. A wait for a count of n retires those with at least
//! n; an instruction that touches what a remaining one holds is too early. Where paths join the
//! sets are united, and an operation keeps its smallest count.

mod conflict;
mod faults;
mod in_flight;
mod modes;
mod observers;
mod operation;
mod queue;
mod route;
mod service;
#[cfg(test)]
mod tests;
mod uses;

pub(crate) use self::conflict::Dependency;
use self::conflict::deallocates;
pub(crate) use self::faults::Unmet;
pub(crate) use self::in_flight::InFlight;
use self::modes::Modes;
pub(crate) use self::observers::Observer;
pub(crate) use self::operation::{Certainty, Hold, Operation};
pub(crate) use self::queue::{Queue, slots_of};
pub(crate) use self::route::Route;
pub(crate) use self::service::{Credit, Duty};
use crate::flow::solver::{Reach, Solution};
use crate::flow::{BlockId, Draft, solver};
use crate::ir::Compiler;
use crate::isa::{Trait, Wait};

/// The hardware's state throughout one draft.
#[derive(Clone, Debug)]
pub(crate) struct Hardware {
    states: Solution<InFlight>,
    modes: Modes,
    /// By block: whether any of its instructions may come too early.
    has_unmet: Vec<bool>,
}

/// The wait that satisfies all of these, whichever way their doubts turn out.
pub(crate) fn wait_for(dependencies: &[Dependency]) -> Wait {
    dependencies
        .iter()
        .map(|each| (each.operation.counter, each.operation.younger.into()))
        .collect()
}

/// Whether an instruction with these unmet dependencies calls for a wait. ACO follows each lane,
/// so its code may touch the other lanes of a pending result; LLVM's never does.
pub(crate) fn is_fault(unmet: &[Dependency], draft: &Draft<'_>) -> bool {
    let doubted = match draft.function.listing.compiler {
        Compiler::Llvm => Certainty::Unshown,
        Compiler::Aco => Certainty::OtherLanes,
    };
    unmet.iter().any(|each| each.operation.certainty < doubted)
}

impl Hardware {
    /// After a fault the state goes on as if the wait had been there, so that it shows only once.
    pub fn solve(draft: &Draft<'_>) -> Self {
        let function = draft.function;
        let modes = Modes::solve(draft);
        let (initial, mut has_unmet) =
            (InFlight::at_entry(function), vec![false; function.blocks.len()]);
        let states = solver::solve(&function.cfg, Reach::Everywhere, initial, |block, _, state| {
            for id in draft.block(block) {
                has_unmet[block.index()] |= !state.step(draft, &modes, id).is_empty();
            }
        });
        Self { states, modes, has_unmet }
    }

    pub fn at_entry(&self, block: BlockId) -> InFlight {
        self.states.at_entry(block)
    }
}

/// Adds the least that cures every fault. Returns whether there was any.
pub(crate) fn repair(draft: &mut Draft<'_>) -> bool {
    let mut faults = Hardware::solve(draft).unmet(draft);
    faults.retain(|unmet| is_fault(&unmet.dependencies, draft));
    for Unmet { dependencies, .. } in &faults {
        let consumer = dependencies[0].consumer;
        // The message that frees the VGPRs keeps its NOP directly before it.
        let is_freeing = deallocates(&draft[consumer], draft.target());
        let nop = draft.previous(consumer).filter(|id| is_freeing && draft[*id].is(Trait::Nop));
        draft.require_wait(nop.unwrap_or(consumer), wait_for(dependencies));
    }
    !faults.is_empty()
}
