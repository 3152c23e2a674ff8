//! One path through a function, with every step numbered.

use std::ops::Range;
use std::sync::OnceLock;

use super::route::{Departure, Stage};
use super::{History, RowId, State, Timeline};
use crate::flow::BlockId;
use crate::isa::Trait;
use crate::values::{Given, Moment, Recording};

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
    departure: Option<Departure>,
}

/// Steps count from 0, and each is one row: being at a step means that its row is about to run.
#[derive(Debug)]
pub(crate) struct Walk {
    legs: Vec<Leg>,
    len: usize,
    /// By block.
    passes: Vec<bool>,
    given: Given,
    history: OnceLock<History>,
    values: OnceLock<Recording>,
}

impl Walk {
    /// Follows `route` for as long as it is a path, and goes on from there to an exit.
    pub fn new(timeline: &Timeline, route: Vec<BlockId>) -> Self {
        Self::with(timeline, route, Given::default())
    }

    /// The same, with what this walk takes for granted.
    pub fn rerouted(&self, timeline: &Timeline, route: Vec<BlockId>) -> Self {
        Self::with(timeline, route, self.given.clone())
    }

    pub fn with(timeline: &Timeline, mut route: Vec<BlockId>, given: Given) -> Self {
        let cfg = &timeline.function().cfg;
        let follows = |at: usize| {
            let is_next = |next| next == route[at];
            route[at].index() < cfg.len() && (at == 0 || cfg.successors(route[at - 1]).any(is_next))
        };
        route.truncate((0..route.len()).take_while(|at| follows(*at)).count());
        if route.is_empty() {
            route.push(BlockId::ENTRY);
        }
        let (mut legs, mut len, mut passes) = (Vec::new(), 0, vec![false; cfg.len()]);
        for Stage { block, departure } in
            timeline.planner.complete(timeline.function(), &given, &route)
        {
            passes[block.index()] = true;
            legs.push(Leg { block, label: timeline.rows.label(block), first_step: len, departure });
            len += timeline.rows.span(block).len();
        }
        Self { legs, len, passes, given, history: OnceLock::new(), values: OnceLock::new() }
    }

    pub fn given(&self) -> &Given {
        &self.given
    }

    /// Runs every instruction, the first time that it is asked for.
    pub fn values(&self, timeline: &Timeline) -> &Recording {
        let (function, loops) = (timeline.function(), timeline.function().cfg.loops());
        let stage = |(at, leg): (usize, &Leg)| {
            let left = (leg.departure == Some(Departure::LastTrips))
                .then(|| loops.innermost(self.legs[at - 1].block));
            (
                leg.block,
                left.flatten().map(|it| loops.blocks(it, &function.cfg)).unwrap_or_default(),
            )
        };
        self.values.get_or_init(|| {
            Recording::of(function, &self.given, self.legs.iter().enumerate().map(stage))
        })
    }

    /// `None` until [`Self::values`] have been worked out.
    pub fn known_values(&self) -> Option<&Recording> {
        self.values.get()
    }

    /// Where a step lies among the file's own instructions.
    pub fn moment(&self, timeline: &Timeline, step: usize) -> Moment {
        (self.leg_at(step), timeline.next_written(self.row(step)))
    }

    /// The legs that no run with this walk's values would come to, and how it does.
    pub fn departures(&self) -> impl Iterator<Item = (usize, Departure)> {
        self.legs.iter().enumerate().filter_map(|(at, leg)| Some((at, leg.departure?)))
    }

    /// The leg at which the call that ends this one returns. `None` if it ends in no call that is
    /// followed.
    pub fn return_from(&self, timeline: &Timeline, call: usize) -> Option<usize> {
        let (function, site) = (timeline.function(), self.legs[call].block);
        let last = &function.instructions[function[site].instructions.clone().last()? as usize];
        last.results().next().filter(|_| last.is(Trait::Branch))?;
        let mut depth = 0;
        (call..self.legs.len()).find(|leg| {
            let block = self.legs[*leg].block;
            depth += i32::from(block == site) - i32::from(block.0 == site.0 + 1);
            depth == 0
        })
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
        let route = self.route().take(self.leg_at(step) + 1).collect();
        self.rerouted(
            timeline,
            timeline.planner.divert(timeline.function(), &self.given, route, goal),
        )
    }

    /// The state that this path alone gives.
    pub fn state_before(&self, timeline: &Timeline, step: usize) -> State {
        let (kept, mut state) = self.history(timeline).checkpoint(step);
        (kept..step).for_each(|earlier| timeline.advance(&mut state, self.row(earlier)));
        state
    }
}
