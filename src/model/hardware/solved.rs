//! The operations in flight throughout a function.

use std::rc::Rc;

use super::InFlight;
use super::modes::Modes;
use super::review::{Review, is_doubted};
use crate::flow::solver::{Reach, Solution};
use crate::flow::{BlockId, Draft, solver};
use crate::values::Runs;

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
        Self::reviewed(draft, None).0
    }

    /// The same, but only after a fault that one of `runs` can make. It is the state of the draft with
    /// the review's rulings. There is no review where there is no fault.
    pub fn reviewed<'f>(
        draft: &Draft<'f>,
        runs: Option<&Rc<Runs<'f>>>,
    ) -> (Self, Option<Review<'f>>) {
        let function = draft.function;
        let (modes, mut review) = (Modes::solve(draft), None);
        let (initial, mut has_unmet) =
            (InFlight::at_entry(function), vec![false; function.blocks.len()]);
        let states = solver::solve(&function.cfg, Reach::Everywhere, initial, |block, _, state| {
            for id in draft.block(block) {
                let mut unmet = state.arrive(draft, id);
                if let Some(runs) = runs.filter(|_| unmet.iter().any(is_doubted)) {
                    let review =
                        review.get_or_insert_with(|| Review::new(runs.clone(), draft, &modes));
                    let ruling = review.rule_on(&unmet);
                    ruling
                        .into_iter()
                        .for_each(|it| unmet.iter_mut().for_each(|each| each.obey(it)));
                }
                state.leave(draft, &modes, id, &unmet);
                has_unmet[block.index()] |= !unmet.is_empty();
            }
        });
        (Self { states, modes, has_unmet }, review)
    }

    pub fn at_entry(&self, block: BlockId) -> InFlight {
        self.states.at_entry(block)
    }
}
