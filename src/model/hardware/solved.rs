//! The operations in flight throughout a function.

use super::modes::Modes;
use super::{Dependency, InFlight};
use crate::flow::solver::{Reach, Solution};
use crate::flow::{BlockId, Draft, InstrId, Ruling, solver};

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
        Self::solve_with(draft, &mut |_, _| None)
    }

    /// `rule_on` sees what each instruction runs into, and may rule as a draft's own rulings do.
    pub(super) fn solve_with(
        draft: &Draft<'_>,
        rule_on: &mut dyn FnMut(&Modes, &[Dependency]) -> Option<Ruling>,
    ) -> Self {
        let function = draft.function;
        let modes = Modes::solve(draft);
        let (initial, mut has_unmet) =
            (InFlight::at_entry(function), vec![false; function.blocks.len()]);
        let states = solver::solve(&function.cfg, Reach::Everywhere, initial, |block, _, state| {
            for id in draft.block(block) {
                let mut unmet = state.arrive(draft, id);
                if !unmet.is_empty() {
                    has_unmet[block.index()] = true;
                    if let Some(ruling) = rule_on(&modes, &unmet) {
                        unmet.iter_mut().for_each(|each| each.obey(ruling));
                    }
                }
                state.leave(draft, &modes, id, &unmet);
            }
        });
        Self { states, modes, has_unmet }
    }

    /// Carries a state over one instruction, and returns what that runs into.
    pub fn step(&self, draft: &Draft<'_>, state: &mut InFlight, id: InstrId) -> Vec<Dependency> {
        state.step(draft, &self.modes, id)
    }

    pub fn at_entry(&self, block: BlockId) -> InFlight {
        self.states.at_entry(block)
    }
}
