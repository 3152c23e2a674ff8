//! The two waves of a race, each walked to the moment at which they clash.

use super::{RowId, Timeline, Walk};
use crate::flow::{BlockId, InstrId};
use crate::isa::Trait;
use crate::model::lds::{Race, Side};
use crate::values::Given;

/// One wave at the moment of a race.
#[derive(Debug)]
pub(crate) struct Stand {
    pub given: Given,
    pub route: Vec<BlockId>,
    /// That of its access.
    pub step: usize,
    /// Its waits, its barriers and the race's two accesses so far, each with its step. Every list but
    /// the last ends in a barrier.
    pub intervals: Vec<Vec<(usize, RowId)>>,
}

impl Stand {
    pub fn both(timeline: &Timeline, race: &Race) -> [Self; 2] {
        [(race.sides[0], race.passed.last()), (race.sides[1], None)].map(|(side, passed)| {
            Self::of(timeline, race, side, passed.map(|last| (*last, race.passed.len())))
        })
    }

    /// `passed` is the last barrier that the access is in flight at, and how many those are.
    fn of(timeline: &Timeline, race: &Race, side: Side, passed: Option<(InstrId, usize)>) -> Self {
        let (rows, draft) = (&timeline.rows, timeline.draft());
        let given = Given {
            inputs: race.inputs.iter().copied().collect(),
            wave: side.wave,
            ..Given::default()
        };
        let (mut walk, own) = (Walk::with(timeline, Vec::new(), given.clone()), rows.of(side.at));
        if !walk.passes(rows.block_of(own)) {
            walk = walk.diverted(timeline, 0, rows.block_of(own));
        }
        let is_barrier =
            |id: InstrId| draft[id].is(Trait::Barrier | Trait::BarrierSignal | Trait::BarrierWait);
        let trips = side.trip.map_or(usize::MAX, |trip| trip as usize);
        let (mut intervals, mut step, mut visits) = (vec![Vec::new()], None, 0);
        let mut barriers_left = passed.map_or(0, |(_, count)| count);
        for at in 0..walk.len() {
            let (row, count) = (walk.row(at), intervals.len() as u32 - 1);
            let Some(id) = rows[row].instruction().filter(|id| !draft.is_inserted(*id)) else {
                continue;
            };
            let is_wait = draft[id].may_wait() && draft[id].depctr().is_none();
            if is_wait || is_barrier(id) || race.sides.iter().any(|it| it.at == id) {
                intervals.last_mut().into_iter().for_each(|last| last.push((at, row)));
            }
            if is_barrier(id) {
                intervals.push(Vec::new());
                barriers_left -= usize::from(step.is_some() && !draft[id].is(Trait::BarrierWait));
            } else if row == own && step.is_none() {
                visits += 1;
                step = (count >= side.barriers && (visits >= trips || side.trip.is_none()))
                    .then_some(at);
            }
            if step.is_some() && barriers_left == 0 {
                break;
            }
        }
        let step = step.or_else(|| walk.visits(timeline, own).last()).unwrap_or(0);
        Self { given, route: walk.route().collect(), step, intervals }
    }
}
