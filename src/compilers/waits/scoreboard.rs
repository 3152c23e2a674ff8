//! The compiler's picture of what is outstanding.
//!
//! Each event on a counter gets the next score. Those with a score above the lower bound are
//! pending, and the upper bound is the newest. A register has the score of the event that it
//! waits for, so while the counter is in order, `upper - score` is the count to wait for:
//!
//! ```text
//! load v0      upper 1   v0: 1
//! load v1      upper 2   v1: 2
//! load v2      upper 3   v2: 3
//! use v1       3 - 2, so wait for a count of 1; the lower bound becomes 2
//! ```

use enum_map::EnumMap;
use enumset::EnumSet;

use super::event::Event;
use super::marks::Marks;
use crate::flow::InstrId;
use crate::flow::solver::State;
use crate::isa::{Counter, Footprint, Register, Target, Wait};
use crate::model::hardware::LoadClass;
use crate::model::register_map::RegisterMap;

/// An event's place on its counter, and the instruction that caused it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Score {
    pub value: u32,
    pub producer: InstrId,
}

impl Score {
    fn newer(self, other: Self) -> Self {
        if other.value > self.value { other } else { self }
    }
}

/// One counter. Only pending scores are kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bracket {
    pub lower: u32,
    pub upper: u32,
    pub events: EnumSet<Event>,
    pub scores: RegisterMap<Score>,
    /// The newest flat access that is counted on both vmcnt and lgkmcnt.
    pub flat: Option<Score>,
    /// The newest GDS access.
    pub gds: Option<Score>,
    /// The newest event of all, to name in a reason.
    pub newest: Option<InstrId>,
}

impl Bracket {
    pub fn pending(&self) -> u32 {
        self.upper - self.lower
    }

    /// Whether only a count of zero proves anything.
    pub fn is_out_of_order(&self) -> bool {
        // Cache operations keep their place among the loads.
        let kinds = self.events - Event::Invalidate - Event::Writeback;
        kinds.len() > 1 || !kinds.is_disjoint(Event::ScalarMemory | Event::ScalarAddress)
    }

    /// The newest pending event on any part of `register`, and the registers that it holds.
    pub fn score_of(&self, register: Register) -> Option<(Register, Score)> {
        self.scores.overlapping(register).max_by_key(|(_, score)| score.value)
    }

    pub(super) fn raise_lower_bound(&mut self, lower: u32) {
        if lower > self.lower {
            self.lower = lower;
            self.scores.retain(|score| score.value > lower);
            self.flat.take_if(|score| score.value <= lower);
            self.gds.take_if(|score| score.value <= lower);
        }
    }

    /// Lines the two up at their newest events, and keeps the newer score for each register.
    fn join(&mut self, other: &Self) -> bool {
        if other.pending() == 0 && other.events.is_empty() {
            self.newest = self.newest.or(other.newest);
            return false;
        }
        let growth = other.pending().saturating_sub(self.pending());
        if growth > 0 {
            self.upper += growth;
            self.scores.retain(|score| {
                score.value += growth;
                true
            });
            [&mut self.flat, &mut self.gds]
                .into_iter()
                .flatten()
                .for_each(|score| score.value += growth);
        }
        let upper = self.upper;
        let aligned = |score: Score| Score { value: upper - (other.upper - score.value), ..score };

        // More events alone change no decision, so a loop of stores still reaches a fixed point.
        let mut changed = !self.events.is_superset(other.events);
        self.events |= other.events;
        self.newest = self.newest.or(other.newest);
        for (register, score) in other.scores.iter() {
            changed |= self.scores.merge(register, aligned(score), Score::newer);
        }
        for (mine, theirs) in [(&mut self.flat, other.flat), (&mut self.gds, other.gds)] {
            let newer = mine.iter().copied().chain(theirs.map(aligned)).reduce(Score::newer);
            changed |= newer != std::mem::replace(mine, newer);
        }
        changed
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scoreboard {
    pub brackets: EnumMap<Counter, Bracket>,
    /// The classes of load that have written each register since it was last waited for.
    pub(super) load_classes: RegisterMap<EnumSet<LoadClass>>,
    /// An LDS write that stands for each [`Register::lds_region`].
    pub lds_regions: Vec<InstrId>,
    /// The barrier instruction whose SCC is pending, if it is the same on every path.
    pub(super) scc_writer: Option<InstrId>,
    pub(super) marks: Marks,
}

impl Scoreboard {
    pub fn has(&self, event: Event) -> bool {
        self.brackets.values().any(|bracket| bracket.events.contains(event))
    }

    /// Covers every register that it knows anything of.
    pub(super) fn footprint(&self) -> Footprint {
        let scored = self.brackets.values().map(|bracket| bracket.scores.footprint());
        scored.collect::<Footprint>() | self.load_classes.footprint()
    }

    /// Counts a new event and returns its score.
    pub(super) fn count(&mut self, event: Event, producer: InstrId, target: &Target) -> Score {
        let counter = event.counter(target);
        let bracket = &mut self.brackets[counter];
        if counter == Counter::X && !bracket.events.is_subset(event.into()) {
            // The hardware finishes translating for one kind of memory before it starts the other.
            bracket.raise_lower_bound(bracket.upper);
            bracket.events.clear();
        }
        bracket.upper += 1;
        bracket.events |= event;
        bracket.newest = Some(producer);
        if counter == Counter::Export {
            bracket.raise_lower_bound(bracket.upper.saturating_sub(counter.limit(target)));
        }
        Score { value: bracket.upper, producer }
    }

    /// After a call or on entry to a callee, any number of stores may be on their way.
    pub(super) fn assume_stores(&mut self, target: &Target) {
        let stores = &mut self.brackets[Counter::Store];
        stores.upper += Counter::Store.limit(target);
        stores.events = Event::Store | Event::ScratchStore;
    }

    pub(super) fn apply(&mut self, wait: Wait) {
        wait.iter().for_each(|(counter, count)| self.retire(counter, count));
    }

    /// Takes in that at most `count` events on `counter` are left.
    pub(super) fn retire(&mut self, counter: Counter, count: u32) {
        let bracket = &mut self.brackets[counter];
        if count >= bracket.upper || (count > 0 && bracket.is_out_of_order()) {
            return;
        }
        bracket.raise_lower_bound(bracket.upper - count);
        if counter == Counter::Load {
            self.marks.retire(None, count);
        }
        if count == 0 {
            bracket.events.clear();
            bracket.newest = None;
        }
        if let Some(translated) = self.translation_implied_by(counter, count) {
            let translations = &mut self.brackets[Counter::X];
            if translations.events == translated {
                self.retire(Counter::X, count);
            } else if count == 0 {
                translations.events -= translated;
            }
        }
    }

    /// A store that has finished has read its data. LLVM does not conclude this, but in assembly
    /// it is as good a cure as a wait on expcnt.
    pub(super) fn release_sources_of_finished_stores(&mut self) {
        let only_stores = self.brackets[Counter::Export].events == Event::StoreSources;
        if only_stores && self.brackets[Counter::Load].events.is_empty() {
            self.retire(Counter::Export, 0);
        }
    }

    /// An access that has finished has had its address translated.
    fn translation_implied_by(&self, counter: Counter, count: u32) -> Option<Event> {
        let translated = match counter {
            Counter::Km if count == 0 => Event::ScalarAddress,
            Counter::Load if self.brackets[Counter::Store].events.is_empty() => {
                Event::VectorAddress
            }
            _ => return None,
        };
        self.brackets[Counter::X].events.contains(translated).then_some(translated)
    }

    /// `wait` without the counts that already hold.
    fn outstanding(&self, wait: Wait) -> Wait {
        wait.iter().filter(|(counter, count)| *count < self.brackets[*counter].pending()).collect()
    }

    /// `wait` without the counts that already hold, or that the remaining ones imply.
    pub(super) fn simplify(&self, wait: Wait) -> Wait {
        self.simplify_beside(self.outstanding(wait), Wait::default())
    }

    /// `wait` without the counts that already hold, or that any of its own or of `alongside` imply.
    pub(super) fn simplify_beside(&self, wait: Wait, alongside: Wait) -> Wait {
        use Counter::{Bvh, Ds, Load, Sample, Store};
        let all = wait.and(alongside);
        let implied = |counter| match (counter, all.get(counter)) {
            (Counter::X, Some(count)) => all.iter().any(|(other, other_count)| {
                other_count <= count && self.translation_implied_by(other, other_count).is_some()
            }),
            // A memory instruction that has finished has read its sources.
            (Counter::VmVsrc, Some(count)) => {
                [Load, Store, Sample, Bvh, Ds].iter().any(|other| all.satisfies(*other, count))
            }
            _ => false,
        };
        self.outstanding(wait).iter().filter(|(counter, _)| !implied(*counter)).collect()
    }
}

impl State for Scoreboard {
    fn join(&mut self, other: &Self) -> bool {
        if other.has(Event::BarrierScc) {
            let agree = !self.has(Event::BarrierScc) || self.scc_writer == other.scc_writer;
            self.scc_writer = other.scc_writer.filter(|_| agree);
        }
        let mut changed = self.marks.join(&other.marks);
        for (counter, bracket) in &mut self.brackets {
            changed |= bracket.join(&other.brackets[counter]);
        }
        for (register, classes) in other.load_classes.iter() {
            changed |= self.load_classes.merge(register, classes, |a, b| a | b);
        }
        changed
    }

    fn is_empty(&self) -> bool {
        self.brackets.values().all(|bracket| bracket.events.is_empty())
            && self.marks == Marks::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_loads(registers: &[u32]) -> Scoreboard {
        let target = Target::parse("gfx900").unwrap();
        let mut board = Scoreboard::default();
        for &number in registers {
            let score = board.count(Event::VectorMemory, InstrId(number), &target);
            board.brackets[Counter::Load].scores.insert(vgpr(number), score);
        }
        board
    }

    fn vgpr(number: u32) -> Register {
        Register::numbered("v", number, 1).unwrap()
    }

    fn count_for(board: &Scoreboard, number: u32) -> Option<u32> {
        let loads = &board.brackets[Counter::Load];
        loads.score_of(vgpr(number)).map(|(_, score)| loads.upper - score.value)
    }

    #[test]
    fn a_wait_retires_all_but_the_newest() {
        let mut board = after_loads(&[0, 1, 2]);
        board.retire(Counter::Load, 1);
        assert_eq!([0, 1, 2].map(|number| count_for(&board, number)), [None, None, Some(0)]);
    }

    #[test]
    fn a_join_keeps_the_stricter_count_of_each_register() {
        let mut merged = after_loads(&[1, 0]);
        assert!(merged.join(&after_loads(&[0, 2, 1])));
        assert_eq!([0, 1, 2].map(|number| count_for(&merged, number)), [Some(0), Some(0), Some(1)]);
        assert!(!merged.clone().join(&merged));
    }
}
