//! The fixed point, visit by visit: what each one found new, and what it did about that.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{RowId, State, Timeline};
use crate::compilers::waits::Visit;
use crate::flow::{BlockId, Draft, InstrId, Place};
use crate::isa::{Counter, Register, Wait};

pub(crate) struct Rounds {
    /// In the solver's order.
    pub visits: Vec<Visit>,
    /// The numbers of the visits to each block.
    by_block: Vec<Vec<usize>>,
    /// Each block's waits as the file has them.
    in_file: Vec<Vec<(Place, Wait)>>,
}

/// A register that a visit finds pending, or more urgent, where the one before did not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Arrival {
    pub counter: Counter,
    pub register: Register,
    /// The count that a use would wait for, and would have.
    pub count: u32,
    pub before: Option<u32>,
    /// The predecessor that brought it.
    pub from: Option<BlockId>,
}

/// A wait that a visit added, tightened, weakened or dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Amendment {
    /// The row that it precedes, or the last of its block.
    pub row: RowId,
    pub before: Wait,
    pub after: Wait,
}

impl Rounds {
    /// Runs the pass again, and this time keeps every visit.
    pub fn new(timeline: &Timeline) -> Self {
        let unedited = Draft::new(timeline.function());
        let in_file = timeline.function().block_ids().map(|block| unedited.waits_in(block));
        let visits = timeline.analysis().visits();
        let mut by_block = vec![Vec::new(); timeline.function().blocks.len()];
        (0..visits.len()).for_each(|index| by_block[visits[index].block.index()].push(index));
        Self { visits, by_block, in_file: in_file.collect() }
    }

    /// The latest visit to `block` before visit number `index`.
    pub fn latest(&self, block: BlockId, index: usize) -> Option<&Visit> {
        self.by_block[block.index()].iter().rfind(|at| **at < index).map(|at| &self.visits[*at])
    }

    /// What the run of waits that this row is in asks for after a visit, unless that is what it comes to
    /// in the end. `None` too for any other row.
    pub fn provisional(&self, timeline: &Timeline, index: usize, row: RowId) -> Option<Wait> {
        let (draft, id) = (timeline.draft(), timeline.runs(row)?);
        let counts =
            |id: InstrId| draft[id].wait(draft.target()).map(|it| it.effective(draft.target()));
        counts(id)?;
        let earlier = draft.preceding(Place::Before(id)).map_while(counts);
        let last = earlier
            .chain(draft.following(Place::Before(id)).map_while(counts))
            .fold(Wait::default(), Wait::and);
        let block = draft.block_of(id);
        let next = draft
            .following(Place::Before(id))
            .find(|it| counts(*it).is_none() && !draft.is_inserted(*it));
        let place = next.map_or(Place::End(block), Place::Before);
        let waits =
            self.latest(block, index + 1).map_or(&self.in_file[block.index()], |it| &it.waits);
        let so_far =
            waits.iter().find(|(own, _)| *own == place).map_or(Wait::default(), |(_, wait)| *wait);
        (so_far != last).then_some(so_far)
    }

    pub fn arrivals(&self, timeline: &Timeline, index: usize) -> Vec<Arrival> {
        let visit = &self.visits[index];
        let entry = State::new(visit.entry.clone());
        let earlier = self.latest(visit.block, index).map(|it| State::new(it.entry.clone()));
        let brought: Vec<_> = (timeline.function().cfg.predecessors(visit.block))
            .filter_map(|from| Some((from, State::new(self.latest(from, index)?.exit.clone()))))
            .collect();
        let arrival = |counter, register| {
            let count_in = |state: &State| state.count_for(counter, register);
            let (count, before) = (count_in(&entry)?, earlier.as_ref().and_then(count_in));
            let strictest =
                brought.iter().filter_map(|(from, state)| Some((count_in(state)?, *from)));
            let from = strictest.min().map(|(_, from)| from);
            (before != Some(count)).then_some(Arrival { counter, register, count, before, from })
        };
        let held = |counter| {
            let registers = entry.queue(counter).into_iter().flat_map(|pending| pending.registers);
            registers.filter_map(move |register| arrival(counter, register))
        };
        Counter::all().flat_map(held).collect()
    }

    /// Against the visit before or, for the first, against the file.
    pub fn amendments(&self, timeline: &Timeline, index: usize) -> Vec<Amendment> {
        let visit = &self.visits[index];
        let before = self
            .latest(visit.block, index)
            .map_or(&self.in_file[visit.block.index()], |it| &it.waits);
        let mut both = FxHashMap::<Place, (Wait, Wait)>::default();
        before.iter().for_each(|(place, wait)| both.entry(*place).or_default().0 = *wait);
        visit.waits.iter().for_each(|(place, wait)| both.entry(*place).or_default().1 = *wait);
        let changed = both.into_iter().filter(|(_, (before, after))| before != after);
        let row = |place| match place {
            Place::Before(id) => timeline.rows.of(id),
            Place::End(block) => timeline.rows.last(block),
        };
        let all =
            changed.map(|(place, (before, after))| Amendment { row: row(place), before, after });
        all.sorted_by_key(|amendment| amendment.row).collect()
    }
}
