//! What the counters do along one walk.

use std::collections::VecDeque;

use enum_map::EnumMap;

use super::merged::{CHECKPOINT_SPACING, Timeline};
use super::{RowId, State};
use crate::isa::Counter;
use crate::model::stalls::Tick;

/// One operation on a counter, from its issue to the wait that proves it finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Life {
    pub counter: Counter,
    pub issued: usize,
    pub retired: Option<Retirement>,
}

/// The step that proves an operation finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Retirement {
    pub step: usize,
    /// Whether the file has a wait there that would not, and which the passes have tightened.
    pub is_by_cure: bool,
}

#[derive(Clone, Copy, Debug)]
struct Wait {
    step: usize,
    /// How many operations it leaves pending, and how many it does as the file has it.
    left: usize,
    left_as_written: usize,
}

impl Wait {
    /// Of an operation that has this many behind it.
    fn retirement(self, younger: usize) -> Retirement {
        Retirement { step: self.step, is_by_cure: younger < self.left_as_written }
    }
}

/// What happens to one counter.
#[derive(Debug, Default)]
struct Traffic {
    issues: Vec<usize>,
    waits: Vec<Wait>,
    /// The score and the index of each life that has not ended.
    alive: VecDeque<(u32, usize)>,
}

#[derive(Debug, Default)]
pub(crate) struct History {
    checkpoints: Vec<State>,
    traffic: EnumMap<Counter, Traffic>,
    /// In the order of issue.
    pub lives: Vec<Life>,
    /// The estimate's clock at each step.
    pub ticks: Vec<Tick>,
}

impl History {
    /// Runs these rows, from the merged state before the `first`.
    pub(super) fn new(
        timeline: &Timeline,
        first: RowId,
        rows: impl Iterator<Item = RowId>,
    ) -> Self {
        let (mut history, mut state) = (Self::default(), timeline.merged_before(first));
        let mut clock = timeline.estimate().clock(timeline.draft());
        for (step, row) in rows.enumerate() {
            let now = history.ticks.last().map_or(0.0, |last| last.end);
            history.ticks.push(
                timeline
                    .runs(row)
                    .map_or(Tick { start: now, end: now, ..Tick::default() }, &mut clock),
            );
            if step.is_multiple_of(CHECKPOINT_SPACING) {
                history.checkpoints.push(state.clone());
            }
            history.take_step(timeline, step, row, &mut state);
        }
        history
    }

    fn take_step(&mut self, timeline: &Timeline, step: usize, row: RowId, state: &mut State) {
        let newest = EnumMap::<Counter, _>::from_fn(|counter| state.newest_score(counter));
        let is_unordered =
            EnumMap::<Counter, _>::from_fn(|each| state.board.brackets[each].is_out_of_order());
        timeline.advance(state, row);
        let (draft, target) = (timeline.draft(), &timeline.function().target);
        let present = timeline.runs(row);
        let wait =
            present.map(|id| draft[id].built_in_wait(target).effective(target)).unwrap_or_default();
        let changed = present.filter(|id| !draft.is_inserted(*id) && draft.change(*id).is_some());
        let written =
            changed.map(|id| timeline.function().instructions[id.index()].built_in_wait(target));
        for (counter, Traffic { issues, waits, alive }) in &mut self.traffic {
            let bracket = &state.board.brackets[counter];
            let waited = wait.get(counter).filter(|count| bracket.pending() <= *count);
            let left_as_written = written.map_or(0, |written| {
                let count = written.effective(target).get(counter);
                let count = count.filter(|count| *count == 0 || !is_unordered[counter]);
                count.map_or(usize::MAX, |count| count as usize)
            });
            let left = waited.unwrap_or(bracket.pending()) as usize;
            let (this, mut retires) = (Wait { step, left, left_as_written }, false);
            while let Some((score, life)) = alive.pop_front_if(|(score, _)| *score <= bracket.lower)
            {
                self.lives[life].retired = Some(this.retirement((bracket.upper - score) as usize));
                retires = true;
            }
            waits.extend((retires || waited.is_some()).then_some(this));
            if let Some(score) = state.newest_score(counter)
                && Some(score) > newest[counter]
            {
                alive.push_back((score, self.lives.len()));
                issues.push(step);
                self.lives.push(Life { counter, issued: step, retired: None });
            }
        }
    }

    /// The last step up to `step` whose state was kept, and that state.
    pub(super) fn checkpoint(&self, step: usize) -> (usize, State) {
        (step - step % CHECKPOINT_SPACING, self.checkpoints[step / CHECKPOINT_SPACING].clone())
    }

    /// The first step, from `step` on, that retires an operation which has `younger` ones behind it.
    pub fn retirement(&self, counter: Counter, step: usize, younger: u32) -> Option<Retirement> {
        let Traffic { issues, waits, .. } = &self.traffic[counter];
        let issued_before = |step| issues.partition_point(|issue| *issue < step);
        let behind = |wait| younger as usize + issued_before(wait) - issued_before(step);
        let later = &waits[waits.partition_point(|wait| wait.step < step)..];
        let wait = later.iter().find(|wait| behind(wait.step) >= wait.left)?;
        Some(wait.retirement(behind(wait.step)))
    }

    /// Whether this step issues or retires something on `counter`.
    pub fn moves(&self, counter: Counter, step: usize) -> bool {
        let Traffic { issues, waits, .. } = &self.traffic[counter];
        issues.binary_search(&step).is_ok()
            || waits.binary_search_by_key(&step, |wait| wait.step).is_ok()
    }
}
