//! The set of operations that may be in flight at a point, over all paths that lead there.

use enum_map::EnumMap;
use itertools::Itertools;

use super::conflict::Dependency;
use super::modes::{Issue, Modes};
use super::operation::{Certainty, Hold, Operation};
use super::queue::{Queue, Slot};
use crate::flow::solver::{Schedule, State};
use crate::flow::{Draft, Function, InstrId};
use crate::ir::Instruction;
use crate::isa::{Counter, Feature, Trait, Wait};

/// Where paths join, this many producers are remembered for each register, the most urgent first.
/// The rest are retired by any wait that retires those.
const MOST_RIVALS: usize = 4;

/// After this many joins have raised a counter's depth, it is taken to grow without end.
const MOST_GROWTH: u8 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Gauge {
    /// The most operations that can be outstanding, whether or not they are listed.
    pub depth: u32,
    /// Whether the caller's operations may be among them.
    pub has_callers: bool,
    /// An instruction that we do not know, and that may have added to them.
    pub unknown: Option<InstrId>,
    /// Whether any of them is more than a plain load, or was out at a barrier, an atomic or the like.
    pub(super) may_need_order: bool,
    growth: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct InFlight {
    /// Oldest first, as far as that is the same on all paths.
    pub operations: Vec<Operation>,
    pub gauges: EnumMap<Counter, Gauge>,
}

impl InFlight {
    pub fn at_entry(function: &Function) -> Self {
        let mut state = Self::default();
        if !function.attributes.is_entry {
            for (counter, gauge) in &mut state.gauges {
                (gauge.depth, gauge.has_callers) = (counter.limit(&function.target), true);
            }
        }
        state
    }

    /// Carries the state over one instruction, and returns what it ran into.
    pub(super) fn step(
        &mut self,
        draft: &Draft<'_>,
        modes: &Modes,
        id: InstrId,
    ) -> Vec<Dependency> {
        let unmet = self.arrive(draft, id);
        self.leave(draft, modes, id, &unmet);
        unmet
    }

    /// The first half of a step: the instruction's own wait, and what it runs into all the same.
    #[inline]
    pub(super) fn arrive(&mut self, draft: &Draft<'_>, id: InstrId) -> Vec<Dependency> {
        let instruction = &draft[id];
        if instruction.may_wait() {
            self.apply(draft, instruction.built_in_wait(draft.target()));
        }
        let conflicts =
            self.operations.iter().filter_map(|each| each.conflict(draft, id, instruction));
        let mut unmet: Vec<Dependency> = conflicts.collect();
        for each in &mut unmet {
            if draft.function.allows(id, &each.named_rule().text().name) {
                each.operation.certainty = Certainty::Allowed;
            } else if let Some(ruling) = draft.rulings.get(&id) {
                each.obey(*ruling);
            }
        }
        unmet
    }

    /// Carries one operation alone over an instruction, with this state as room to work in. Gives
    /// whether the instruction runs into it, and whether it is still in flight.
    pub(super) fn carry(
        &mut self,
        draft: &Draft<'_>,
        modes: &Modes,
        operation: &mut Operation,
        id: InstrId,
    ) -> (Option<Dependency>, bool) {
        self.operations.clear();
        self.operations.push(*operation);
        let hit = self.arrive(draft, id).pop();
        self.leave(draft, modes, id, &[]);
        // The producer may run again, but its new operation is followed from its own start.
        let is_older = |it: &&Operation| {
            it.is_instance_of(*operation)
                && (id != it.producer || it.younger + it.perhaps_younger > 0)
        };
        let later = self.operations.iter().find(is_older).copied();
        (hit, later.map(|later| *operation = later).is_some())
    }

    /// The second half. After a fault the state goes on as if the instruction had waited.
    #[inline]
    pub(super) fn leave(
        &mut self,
        draft: &Draft<'_>,
        modes: &Modes,
        id: InstrId,
        unmet: &[Dependency],
    ) {
        if super::is_fault(unmet, draft) {
            self.apply(draft, super::wait_for(unmet));
        }
        if let Some(issue) = modes.issue(draft, id) {
            self.issue(draft, &issue);
        }
    }

    fn apply(&mut self, draft: &Draft<'_>, wait: Wait) {
        let is_text = draft.function.is_assembly();
        for (counter, count) in wait.iter() {
            let gauge = &mut self.gauges[counter];
            *gauge = if count == 0 {
                Gauge::default()
            } else {
                Gauge { depth: gauge.depth.min(count), ..*gauge }
            };
        }
        let is_drained = |counter| wait.satisfies(counter, 0);
        let doubts_flat =
            is_text && is_drained(Counter::Ds) && draft.target().has(Feature::FlatGlobalInsts);
        self.operations.retain_mut(|operation| {
            let producer = |operation: &Operation| &draft[operation.producer];
            if operation.is_retired_by(wait) {
                return false;
            }
            if doubts_flat && operation.queue != Queue::Unread && producer(operation).is_flat() {
                // If its address was in LDS, it has finished.
                operation.certainty = Certainty::Unshown;
            }
            // An access that has finished has read its sources.
            operation.queue != Queue::Sources
                || !is_drained(if producer(operation).is(Trait::Vmem) {
                    Counter::Load
                } else {
                    Counter::Ds
                })
        });
    }

    fn issue(&mut self, draft: &Draft<'_>, issue: &Issue<'_>) {
        let (instruction, target) = (issue.instruction, draft.target());
        if instruction.is(Trait::Call) {
            // The callee waits for all but stores, and may add some of its own.
            self.apply(
                draft,
                Counter::all()
                    .filter(|each| *each != Counter::Store)
                    .map(|each| (each, 0))
                    .collect(),
            );
            self.gauges[Counter::Store].depth = Counter::Store.limit(target);
            let stores = Slot { counter: Counter::Store, queue: Queue::Vector };
            let mut own = Operation::issued(draft, issue, stores);
            if let Some(scratch) = own.find(|operation| operation.hold == Hold::Scratch) {
                self.operations.retain(|older| rivalry(older) != rivalry(&scratch));
                self.operations.push(scratch);
            }
        } else if instruction.is(Trait::BarrierWait) {
            self.operations.retain(|operation| operation.queue != Queue::Barrier);
        } else if instruction.is(Trait::Unknown) {
            for (counter, gauge) in &mut self.gauges {
                (gauge.depth, gauge.unknown) = (counter.limit(target), Some(issue.id));
            }
        }
        let overwrites = |held| {
            let mut results =
                instruction.operands.iter().filter(|it| it.is_write() && it.is_explicit());
            instruction.may_touch(held)
                && results.any(|new| instruction.part_used(new, target).contains(held))
        };
        if target.has(Feature::WaitXcnt) && instruction.is(Trait::Vmem) {
            // A load's result cannot arrive before the earlier addresses are translated.
            let is_replaced = |it: &&Operation| {
                it.counter == Counter::X
                    && matches!(it.hold, Hold::Source(held) if instruction.writes(held))
            };
            let count = self.operations.iter().filter(is_replaced).map(|it| it.younger).min();
            self.apply(draft, count.map(|count| (Counter::X, count.into())).into_iter().collect());
        }
        self.operations.retain_mut(|operation| {
            // Whoever needs the register now has to wait for the newer load, and so for this one.
            let is_superseded = matches!(operation.hold, Hold::Result(held) if overwrites(held))
                && operation.certainty == Certainty::Certain
                && (operation.shares_vskip || !issue.may_be_skipped)
                && operation.lands_before(&draft[operation.producer], instruction, target);
            !is_superseded && !operation.is_outrun_by(draft, issue)
        });
        if issue.sets_vskip {
            // What may be skipped fills no counter, so nothing else would keep the list short.
            self.operations = oldest_first(summarised(self.operations.iter().copied().sorted()));
        }
        let is_marked = instruction
            .is(Trait::Coherent | Trait::AtomicReturn | Trait::AtomicNoReturn)
            || instruction.is(Trait::Barrier | Trait::BarrierSignal | Trait::CacheControl);
        for gauge in self.gauges.values_mut().filter(|_| is_marked) {
            gauge.may_need_order |= gauge.depth > 0;
        }
        for &slot in &issue.slots {
            let gauge = &mut self.gauges[slot.counter];
            gauge.depth = slot.counter.limit(target).min(gauge.depth + 1);
            gauge.may_need_order |= !is_plain_load(instruction);
            for operation in Operation::issued(draft, issue, slot) {
                if matches!(
                    slot.queue,
                    Queue::Scalar | Queue::ScalarAddress | Queue::Flat | Queue::Cache
                ) {
                    // Nothing but a wait retires these, so only the newest is kept of any alike.
                    self.operations.retain(|older| rivalry(older) != rivalry(&operation));
                }
                self.operations.push(operation);
            }
        }
    }
}

/// Operations that agree in this stand in the way of the same instructions.
fn rivalry(operation: &Operation) -> impl Ord + use<> {
    (operation.counter, operation.hold, operation.queue, operation.certainty)
}

/// Of operations in their own order: the worst case for each producer, and of those the most urgent
/// few.
fn summarised(sorted: impl Iterator<Item = Operation>) -> Vec<Operation> {
    let mut kept: Vec<Operation> = Vec::with_capacity(sorted.size_hint().0);
    let mut first = 0;
    for operation in sorted {
        if kept.last().is_some_and(|last| rivalry(last) != rivalry(&operation)) {
            first = kept.len();
        }
        let rivals = &kept[first..];
        if rivals.len() < MOST_RIVALS && rivals.iter().all(|it| it.producer != operation.producer) {
            kept.push(operation);
        }
    }
    kept
}

fn oldest_first(mut operations: Vec<Operation>) -> Vec<Operation> {
    operations.sort_by_key(|operation| std::cmp::Reverse(operation.younger));
    operations
}

impl State for InFlight {
    const SCHEDULE: Schedule = Schedule::RoundsBothWays;

    fn join(&mut self, other: &Self) -> bool {
        let mut changed = false;
        for (counter, gauge) in &mut self.gauges {
            let (before, theirs) = (*gauge, other.gauges[counter]);
            if theirs.depth > gauge.depth {
                gauge.growth += 1;
                gauge.depth = if gauge.growth < MOST_GROWTH { theirs.depth } else { u32::MAX / 2 };
            }
            gauge.has_callers |= theirs.has_callers;
            gauge.may_need_order |= theirs.may_need_order;
            gauge.unknown = gauge.unknown.or(theirs.unknown);
            changed |= *gauge != before;
        }
        if !other.operations.is_empty() && self.operations != other.operations {
            self.operations.sort_unstable();
            let (own, theirs) = (self.operations.iter().copied(), other.operations.iter().copied());
            let merged = summarised(own.clone().merge(theirs.sorted_unstable()));
            // Another name for an operation that is just as urgent is not worth another round.
            let nameless = |&(mut operation): &Operation| {
                operation.producer = InstrId(0);
                operation
            };
            changed |= !merged.iter().map(nameless).eq(summarised(own).iter().map(nameless));
            self.operations = oldest_first(merged);
        }
        changed
    }

    fn is_empty(&self) -> bool {
        self.operations.is_empty() && self.gauges.values().all(|gauge| gauge.depth == 0)
    }
}

/// Whether it only loads registers from vector memory, with no word on caches or coherence.
pub(super) fn is_plain_load(instruction: &Instruction) -> bool {
    instruction.is(Trait::Vmem)
        && instruction.is(Trait::Load)
        && !instruction.is(Trait::Store | Trait::LdsDma | Trait::Coherent | Trait::CacheControl)
        && !instruction.is_flat()
}
