//! One path through a function, with every step numbered.

use std::ops::Range;
use std::sync::OnceLock;

use super::{History, RowId, State, Timeline};
use crate::flow::BlockId;

/// The most steps of a walk that a file may ask for.
pub(crate) const LONGEST_WALK: usize = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Back,
}

impl Direction {
    pub fn sign(self) -> isize {
        if self == Self::Forward { 1 } else { -1 }
    }

    /// The numbers below `end` that lie this way from `start`, nearest first.
    pub fn from(self, start: usize, end: usize) -> impl Iterator<Item = usize> {
        let next = move |at: &usize| at.checked_add_signed(self.sign()).filter(|next| *next < end);
        std::iter::successors(next(&start), next)
    }
}

/// One pass through a block.
#[derive(Clone, Copy, Debug)]
struct Leg {
    block: BlockId,
    label: RowId,
    first_step: usize,
}

/// Steps count from 0, and each is one row: being at a step means that its row is about to run.
#[derive(Debug)]
pub(crate) struct Walk {
    legs: Vec<Leg>,
    len: usize,
    /// By block.
    passes: Vec<bool>,
    history: OnceLock<History>,
}

impl Walk {
    /// Follows `route` for as long as it is a path, and goes on from there to an exit.
    pub fn new(timeline: &Timeline, mut route: Vec<BlockId>) -> Self {
        let cfg = &timeline.function().cfg;
        let follows = |at: usize| {
            let is_next = |next| next == route[at];
            route[at].index() < cfg.len() && (at == 0 || cfg.successors(route[at - 1]).any(is_next))
        };
        route.truncate((0..route.len()).take_while(|at| follows(*at)).count());
        if route.is_empty() {
            route.push(BlockId::ENTRY);
        }
        timeline.planner.complete(cfg, &mut route);

        let (mut legs, mut len, mut passes) = (Vec::new(), 0, vec![false; cfg.len()]);
        for block in route {
            passes[block.index()] = true;
            legs.push(Leg { block, label: timeline.rows.label(block), first_step: len });
            len += timeline.rows.span(block).len();
        }
        Self { legs, len, passes, history: OnceLock::new() }
    }

    /// Replays every step, the first time that it is asked for.
    pub fn history(&self, timeline: &Timeline) -> &History {
        let rows = self.route().flat_map(|block| timeline.rows.span(block)).map(RowId);
        self.history.get_or_init(|| History::new(timeline, self.row(0), rows))
    }

    /// `None` until [`Self::history`] has been worked out.
    pub fn known_history(&self) -> Option<&History> {
        self.history.get()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn route(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator {
        self.legs.iter().map(|leg| leg.block)
    }

    /// The position in [`Self::route`] of the block that `step` is in.
    pub fn leg_at(&self, step: usize) -> usize {
        self.legs.partition_point(|leg| leg.first_step <= step) - 1
    }

    pub fn passes(&self, block: BlockId) -> bool {
        self.passes[block.index()]
    }

    pub fn block(&self, leg: usize) -> Option<BlockId> {
        self.legs.get(leg).map(|leg| leg.block)
    }

    pub fn steps(&self, leg: usize) -> Range<usize> {
        self.legs[leg].first_step..self.legs.get(leg + 1).map_or(self.len, |next| next.first_step)
    }

    pub fn row(&self, step: usize) -> RowId {
        let leg = self.legs[self.leg_at(step)];
        RowId(leg.label.0 + step - leg.first_step)
    }

    /// Every step at which the walk stands on `row`.
    pub fn visits(&self, timeline: &Timeline, row: RowId) -> impl Iterator<Item = usize> {
        let block = timeline.rows.block_of(row);
        let legs = self.legs.iter().filter(move |leg| leg.block == block);
        legs.map(move |leg| leg.first_step + row.0 - leg.label.0)
    }

    /// A walk that is this one up to `step`, or as near to it as can be, and then enters `goal`.
    pub fn diverted(&self, timeline: &Timeline, step: usize, goal: BlockId) -> Self {
        let mut route: Vec<_> = self.route().take(self.leg_at(step) + 1).collect();
        timeline.planner.divert(&timeline.function().cfg, &mut route, goal);
        Self::new(timeline, route)
    }

    /// The state that this path alone gives.
    pub fn state_before(&self, timeline: &Timeline, step: usize) -> State {
        let (kept, mut state) = self.history(timeline).checkpoint(step);
        (kept..step).for_each(|earlier| timeline.advance(&mut state, self.row(earlier)));
        state
    }
}
