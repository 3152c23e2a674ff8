//! One path through a function, with every step numbered.

use std::collections::VecDeque;
use std::ops::Range;

use enum_map::EnumMap;

use super::{CHECKPOINT_SPACING, RowId, State, Timeline};
use crate::isa::Counter;
use crate::program::BlockId;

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

/// One operation on a counter, from its issue to the wait that proves it finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Life {
    pub counter: Counter,
    pub issued: usize,
    pub retired: Option<usize>,
}

/// One pass through a block.
#[derive(Clone, Copy, Debug)]
struct Leg {
    block: BlockId,
    label: RowId,
    first_step: usize,
}

/// What happens to one counter along the walk.
#[derive(Clone, Debug, Default)]
struct Traffic {
    issues: Vec<usize>,
    /// The step of each wait, and how many operations it leaves pending.
    waits: Vec<(usize, usize)>,
}

/// Steps count from 0, and each is one row: being at a step means that its row is about to run.
#[derive(Clone, Debug)]
pub(crate) struct Walk {
    legs: Vec<Leg>,
    len: usize,
    /// By block.
    passes: Vec<bool>,
    checkpoints: Vec<State>,
    traffic: EnumMap<Counter, Traffic>,
    /// In the order of issue.
    pub lives: Vec<Life>,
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

        let (legs, checkpoints, traffic, lives) = Default::default();
        let mut walk =
            Self { legs, len: 0, passes: vec![false; cfg.len()], checkpoints, traffic, lives };
        let mut state = timeline.merged_before(timeline.rows.label(route[0]));
        let mut alive = EnumMap::default();
        for block in route {
            walk.passes[block.index()] = true;
            walk.legs.push(Leg { block, label: timeline.rows.label(block), first_step: walk.len });
            for row in timeline.rows.span(block).map(RowId) {
                walk.take_step(timeline, row, &mut state, &mut alive);
            }
        }
        walk
    }

    /// `alive` has the score and the index of each life that has not ended.
    fn take_step(
        &mut self,
        timeline: &Timeline,
        row: RowId,
        state: &mut State,
        alive: &mut EnumMap<Counter, VecDeque<(u32, usize)>>,
    ) {
        let step = self.len;
        self.len += 1;
        if step.is_multiple_of(CHECKPOINT_SPACING) {
            self.checkpoints.push(state.clone());
        }
        let newest = EnumMap::<Counter, _>::from_fn(|counter| state.newest_score(counter));
        timeline.advance(state, row);
        let (draft, target) = (timeline.draft(), &timeline.function().target);
        let present = timeline.rows[row].instruction().filter(|id| !draft.is_removed(*id));
        let wait =
            present.map(|id| draft[id].built_in_wait(target).effective(target)).unwrap_or_default();
        for (counter, alive) in alive {
            let (bracket, traffic) = (&state.board.brackets[counter], &mut self.traffic[counter]);
            let waited = wait.get(counter).filter(|count| bracket.pending() <= *count);
            let mut retires = false;
            while let Some((_, life)) = alive.pop_front_if(|(score, _)| *score <= bracket.lower) {
                self.lives[life].retired = Some(step);
                retires = true;
            }
            if let Some(left) = waited.or(retires.then(|| bracket.pending())) {
                traffic.waits.push((step, left as usize));
            }
            if let Some(score) =
                state.newest_score(counter).filter(|new| Some(*new) > newest[counter])
            {
                alive.push_back((score, self.lives.len()));
                traffic.issues.push(step);
                self.lives.push(Life { counter, issued: step, retired: None });
            }
        }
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
        let mut state = self.checkpoints[step / CHECKPOINT_SPACING].clone();
        let since = step - step % CHECKPOINT_SPACING..step;
        since.for_each(|earlier| timeline.advance(&mut state, self.row(earlier)));
        state
    }

    /// The first step, from `step` on, that retires an operation which has `younger` ones behind it.
    pub fn retirement(&self, counter: Counter, step: usize, younger: u32) -> Option<usize> {
        let Traffic { issues, waits } = &self.traffic[counter];
        let issued_before = |step| issues.partition_point(|issue| *issue < step);
        let behind = |wait| younger as usize + issued_before(wait) - issued_before(step);
        let later = &waits[waits.partition_point(|(wait, _)| *wait < step)..];
        later.iter().find(|(wait, left)| behind(*wait) >= *left).map(|(wait, _)| *wait)
    }

    /// Whether this step issues or retires something on `counter`.
    pub fn moves(&self, counter: Counter, step: usize) -> bool {
        let Traffic { issues, waits } = &self.traffic[counter];
        issues.binary_search(&step).is_ok()
            || waits.binary_search_by_key(&step, |(wait, _)| *wait).is_ok()
    }
}
