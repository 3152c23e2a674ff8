//! The fixed point over a control-flow graph, for any kind of state.

use super::edges::Edges;
use super::schedule::Worklist;
pub(crate) use super::schedule::{Reach, Schedule};
use super::{BlockId, Cfg};

/// What is known at a point in the code.
///
/// The solver ends because every loop has a `join`, which only ever adds to a state, and
/// reports a change only for additions of which there can be finitely many.
pub(crate) trait State: Clone + Default {
    const SCHEDULE: Schedule = Schedule::Rounds;

    /// Makes this state cover `other` too; true if the blocks that follow must be visited again.
    fn join(&mut self, other: &Self) -> bool;

    /// The same for a block with one way in. A state that can shrink takes the other's place.
    fn inherit(&mut self, other: &Self) -> bool {
        !other.is_empty() && self.join(other)
    }

    /// Whether there is nothing to pass on to a successor.
    fn is_empty(&self) -> bool;
}

/// The state on entry to each block.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solution<S>(Vec<Option<Box<S>>>);

impl<S: State> Solution<S> {
    pub fn at_entry(&self, block: BlockId) -> S {
        self.0.get(block.index()).and_then(|state| state.as_deref().cloned()).unwrap_or_default()
    }
}

/// Visits blocks until no state changes. `transfer` gets a block, the round (from 1) and the state
/// to carry through the block. A subroutine has a state for each call, and in the end one more visit
/// with all of those joined.
pub(crate) fn solve<S: State>(
    cfg: &Cfg,
    reach: Reach,
    initial: S,
    mut transfer: impl FnMut(BlockId, u32, &mut S),
) -> Solution<S> {
    let (contexts, mut last_round) = (cfg.contexts(), 0);
    let mut of_copies = solve_edges(contexts.edges, reach, initial, |copy, round, state| {
        last_round = last_round.max(round);
        transfer(contexts.block(copy), round, state);
    });
    if contexts.edges.len() == cfg.len() {
        return of_copies;
    }
    let joined = |block| {
        let states = contexts.of(block).filter_map(|copy| of_copies.0[copy.index()].take());
        let all = states.reduce(|mut all, other| {
            all.join(&other);
            all
        });
        if contexts.of(block).nth(1).is_some() {
            transfer(block, last_round + 1, &mut all.as_deref().cloned().unwrap_or_default());
        }
        all
    };
    Solution((0..cfg.len() as u32).map(BlockId).map(joined).collect())
}

fn solve_edges<S: State>(
    cfg: &Edges,
    reach: Reach,
    initial: S,
    mut transfer: impl FnMut(BlockId, u32, &mut S),
) -> Solution<S> {
    let mut solution = Solution(vec![None; cfg.len()]);
    solution.0[BlockId::ENTRY.index()] = (!initial.is_empty()).then(|| Box::new(initial));
    // A loop that nothing enters would have no join, so its way back counts as one.
    let is_only_way = |from: BlockId, to: BlockId| {
        to != BlockId::ENTRY
            && cfg.predecessors(to).nth(1).is_none()
            && (from < to || cfg.rank(to).is_some())
    };
    let mut worklist = Worklist::new(cfg, reach, S::SCHEDULE);
    while let Some((block, round)) = worklist.next() {
        let mut state = solution.at_entry(block);
        transfer(block, round, &mut state);
        for successor in cfg.successors(block) {
            let changed = match &mut solution.0[successor.index()] {
                Some(present) if is_only_way(block, successor) => present.inherit(&state),
                _ if state.is_empty() => false,
                Some(present) => present.join(&state),
                vacant => {
                    *vacant = Some(Box::new(state.clone()));
                    true
                }
            };
            if changed {
                worklist.revisit(successor);
            }
        }
    }
    solution
}
