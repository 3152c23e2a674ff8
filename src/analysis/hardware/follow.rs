//! Follows paths forwards from a place, the shortest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use rustc_hash::FxHashSet;

use crate::analysis::{Draft, Place};
use crate::program::{BlockId, InstrId};

/// No search looks at more instructions than this, which keeps the analysis linear.
const BUDGET: u32 = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Continue,
    /// Nothing further on this path matters.
    EndPath,
    /// Nothing on any path does.
    Done,
}

/// How an instruction was reached.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Route {
    /// How many instructions lie in between.
    pub distance: u32,
    /// From the block that the search began in to the instruction's own.
    pub blocks: Vec<BlockId>,
}

pub(super) enum Outcome {
    /// Every path has ended.
    Exhausted,
    /// The visitor said [`Step::Done`] at the end of this route.
    Found(Route),
    /// The budget ran out first.
    Abandoned,
}

/// Shows `visit` each instruction from `from` on, with a state that is copied where paths part.
pub(super) fn follow<S: Copy + Eq + Hash>(
    draft: &Draft<'_>,
    from: Place,
    state: S,
    mut visit: impl FnMut(InstrId, &mut S) -> Step,
) -> Outcome {
    crate::cancel::checkpoint();
    // Each place entered, with its state and the entry that led to it.
    let mut entries = smallvec::SmallVec::<[(Place, S, usize); 16]>::from_iter([(from, state, 0)]);
    let (mut due, mut seen) = (BinaryHeap::new(), FxHashSet::default());
    let (mut budget, mut next) = (BUDGET, Some(Reverse((0, 0))));
    while let Some(Reverse((mut distance, index))) = next {
        let (place, mut state, _) = entries[index];
        let mut step = Step::Continue;
        for id in draft.following(place) {
            step = visit(id, &mut state);
            budget = budget.saturating_sub(1);
            if step != Step::Continue || budget == 0 {
                break;
            }
            distance += u32::from(draft[id].wait_states() > 0);
        }
        match step {
            Step::Done => {
                let trail = std::iter::successors(Some(index), |index| {
                    (*index > 0).then(|| entries[*index].2)
                });
                let mut blocks: Vec<_> =
                    trail.map(|index| draft.block_at(entries[index].0)).collect();
                blocks.reverse();
                return Outcome::Found(Route { distance, blocks });
            }
            _ if budget == 0 => return Outcome::Abandoned,
            Step::EndPath => {}
            Step::Continue => {
                let cfg = &draft.function.cfg;
                // Paths meet at joins, and where a loop comes back to the start.
                let is_start = draft.block_at(place) == draft.block_at(from);
                let is_new = |block: &BlockId| {
                    !(is_start || cfg.is_join(*block)) || seen.insert((*block, state))
                };
                for block in cfg.successors(draft.block_at(place)).filter(is_new) {
                    due.push(Reverse((distance, entries.len())));
                    entries.push((draft.start(block), state, index));
                }
            }
        }
        next = due.pop();
    }
    Outcome::Exhausted
}
