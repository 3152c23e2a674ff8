//! The operations in flight throughout a function.

use super::InFlight;
use super::modes::Modes;
use crate::flow::solver::{Reach, Solution};
use crate::flow::{BlockId, Draft, solver};

/// The hardware's state throughout one draft.
#[derive(Clone, Debug)]
pub(crate) struct Hardware {
    states: Solution<InFlight>,
    pub(super) modes: Modes,
    /// By block: whether any of its instructions may come too early.
    pub(super) has_unmet: Vec<bool>,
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
