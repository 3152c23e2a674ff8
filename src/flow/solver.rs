//! The fixed point over a control-flow graph, for any kind of state.

use std::collections::BTreeSet;

use super::{BlockId, Cfg};
use crate::cancel;

/// What is known at a point in the code.
///
/// The solver ends because `join` only ever adds to a state, and reports a change only for
/// additions of which there can be finitely many.
pub(crate) trait State: Clone + Default {
    /// Whether every second round goes through the blocks backwards. Otherwise news travels along a
    /// chain of back edges by one block a round, but the rounds are those of a compiler.
    const ALTERNATES: bool = false;

    /// Makes this state cover `other` too; true if the blocks that follow must be visited again.
    fn join(&mut self, other: &Self) -> bool;

    /// Whether there is nothing to pass on to a successor.
    fn is_empty(&self) -> bool;
}

/// Which blocks a solver visits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// As a compiler does.
    FromEntry,
    /// Also those that no edge leads to: in assembly, a computed jump may.
    Everywhere,
}

/// The state on entry to each block.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solution<S>(Vec<Option<Box<S>>>);

impl<S: State> Solution<S> {
    pub fn at_entry(&self, block: BlockId) -> S {
        self.0.get(block.index()).and_then(|state| state.as_deref().cloned()).unwrap_or_default()
    }
}

/// Visits blocks in reverse post-order, round after round, until no state changes. `transfer`
/// gets a block, the round (from 1) and the state to carry through the block.
pub(crate) fn solve<S: State>(
    cfg: &Cfg,
    reach: Reach,
    initial: S,
    mut transfer: impl FnMut(BlockId, u32, &mut S),
) -> Solution<S> {
    let blocks = (0..cfg.len() as u32).map(BlockId);
    let orphans = blocks.filter(|block| reach == Reach::Everywhere && cfg.rank(*block).is_none());
    let order: Vec<BlockId> = cfg.order().iter().copied().chain(orphans).collect();
    let mut position = vec![0; cfg.len()];
    for (index, block) in order.iter().enumerate() {
        position[block.index()] = index;
    }

    let mut solution = Solution(vec![None; cfg.len()]);
    solution.0[BlockId::ENTRY.index()] = (!initial.is_empty()).then(|| Box::new(initial));
    let (mut first_round, mut due) = ((0..order.len()).map(|index| (1, index)), BTreeSet::new());
    // A block's turn in a round from its index, and its index from its turn.
    let turn = |round: u32, index: usize| {
        if S::ALTERNATES && round.is_multiple_of(2) { order.len() - 1 - index } else { index }
    };
    while let Some((round, now)) = first_round.next().or_else(|| due.pop_first()) {
        cancel::checkpoint();
        let index = turn(round, now);
        let mut state = solution.at_entry(order[index]);
        transfer(order[index], round, &mut state);
        if state.is_empty() {
            continue;
        }
        for successor in cfg.successors(order[index]) {
            let changed = match &mut solution.0[successor.index()] {
                Some(present) => present.join(&state),
                vacant => {
                    *vacant = Some(Box::new(state.clone()));
                    true
                }
            };
            let next = position[successor.index()];
            let round = round + u32::from(turn(round, next) <= now);
            if changed && round > 1 {
                due.insert((round, turn(round, next)));
            }
        }
    }
    solution
}
