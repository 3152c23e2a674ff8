//! The order in which the solver visits blocks.

use std::collections::BTreeSet;

use super::BlockId;
use super::edges::Edges;

/// Where a state can shrink as well as grow, the order shows in the result, and so a state that
/// stands for a compiler's has to name that compiler's order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Schedule {
    /// Round after round in reverse post-order.
    Rounds,
    /// The same, with every second round backwards, so that news travels along a chain of back
    /// edges in one round and not by one block a round.
    RoundsBothWays,
    /// In layout order, but a block whose state changes after its visit goes before all others.
    NewsFirst,
}

/// Which blocks a solver visits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// As a compiler does.
    FromEntry,
    /// Also those that no edge leads to: in assembly, a computed jump may.
    Everywhere,
}

/// The blocks that are due for a visit. At first all are.
pub(super) struct Worklist {
    schedule: Schedule,
    order: Vec<BlockId>,
    /// By block, its index in `order`.
    indexes: Vec<usize>,
    /// How many blocks have had their first visit.
    begun: usize,
    /// The round of the latest visit, and its turn in that round.
    now: (u32, usize),
    later_turns: BTreeSet<(u32, usize)>,
    urgent: Vec<usize>,
    is_urgent: Vec<bool>,
}

impl Worklist {
    pub fn new(cfg: &Edges, reach: Reach, schedule: Schedule) -> Self {
        let is_reached = |block: &BlockId| cfg.rank(*block).is_some();
        let layout = (0..cfg.len() as u32).map(BlockId);
        let layout = layout.filter(|block| reach == Reach::Everywhere || is_reached(block));
        let order: Vec<_> = match schedule {
            Schedule::NewsFirst => layout.collect(),
            _ => cfg.order().iter().copied().chain(layout.filter(|it| !is_reached(it))).collect(),
        };
        let mut indexes = vec![0; cfg.len()];
        order.iter().enumerate().for_each(|(index, block)| indexes[block.index()] = index);
        let (later_turns, urgent, is_urgent) =
            (BTreeSet::new(), Vec::new(), vec![false; cfg.len()]);
        Self { schedule, order, indexes, begun: 0, now: (1, 0), later_turns, urgent, is_urgent }
    }

    /// The next block, and the round (from 1) that its visit belongs to.
    pub fn next(&mut self) -> Option<(BlockId, u32)> {
        if let Some(index) = self.urgent.pop() {
            self.is_urgent[index] = false;
            return Some((self.order[index], 1));
        }
        let first_round = (self.begun < self.order.len()).then_some((1, self.begun));
        self.begun += usize::from(first_round.is_some());
        self.now = first_round.or_else(|| self.later_turns.pop_first())?;
        Some((self.order[self.turn(self.now.0, self.now.1)], self.now.0))
    }

    /// Takes note that the state on entry to `block` has changed.
    pub fn revisit(&mut self, block: BlockId) {
        let (index, (round, turn)) = (self.indexes[block.index()], self.now);
        if index >= self.begun {
            return;
        }
        if self.schedule != Schedule::NewsFirst {
            let round = round + u32::from(self.turn(round, index) <= turn);
            self.later_turns.insert((round, self.turn(round, index)));
        } else if !std::mem::replace(&mut self.is_urgent[index], true) {
            self.urgent.push(index);
        }
    }

    /// A block's turn in a round from its index, and its index from its turn.
    fn turn(&self, round: u32, index: usize) -> usize {
        let is_backwards = self.schedule == Schedule::RoundsBothWays && round.is_multiple_of(2);
        if is_backwards { self.order.len() - 1 - index } else { index }
    }
}
