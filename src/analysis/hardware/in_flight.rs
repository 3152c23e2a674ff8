//! The set of operations that may be in flight at a point, over all paths that lead there.

use enum_map::EnumMap;
use itertools::Itertools;

use super::operation::{Certainty, Hold, Operation, Queue, may_disturb, slots_of};
use crate::analysis::solver::State;
use crate::analysis::{Draft, WaitRule};
use crate::isa::{Counter, Feature, Register, Trait, Wait};
use crate::program::{Function, InstrId};

/// Where paths join, this many producers are remembered for each register, the most urgent first.
/// The rest are retired by any wait that retires those.
const MOST_RIVALS: usize = 4;

/// After this many joins have raised a counter's depth, it is taken to grow without end.
const MOST_GROWTH: u8 = 8;

/// An instruction that must not run before an operation has finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dependency {
    pub operation: Operation,
    pub consumer: InstrId,
    pub rule: WaitRule,
    pub register: Option<Register>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Gauge {
    /// The most operations that can be outstanding, whether or not they are listed.
    pub depth: u32,
    /// Whether the caller's operations may be among them.
    pub has_callers: bool,
    /// An instruction that we do not know, and that may have added to them.
    pub unknown: Option<InstrId>,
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

    /// Carries the state over one instruction, and returns what it ran into. If that is a fault, the
    /// state goes on as if the instruction had waited.
    pub(super) fn step(&mut self, draft: &Draft<'_>, id: InstrId) -> Vec<Dependency> {
        let (instruction, target) = (&draft[id], draft.target());
        if instruction.may_wait() {
            self.apply(draft, instruction.built_in_wait(target));
        }
        let mut unmet = Vec::new();
        for operation in &self.operations {
            if let Some((rule, register)) = operation.conflict(draft, instruction) {
                unmet.push(Dependency { operation: *operation, consumer: id, rule, register });
            }
        }
        if super::is_fault(&unmet, draft) {
            self.apply(draft, super::wait_for(&unmet));
        }
        if may_disturb(instruction) || instruction.is(Trait::Call | Trait::BarrierWait) {
            self.issue(draft, id);
        }
        unmet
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
            if wait.get(operation.counter).is_some_and(|count| operation.is_retired_by(count)) {
                return false;
            }
            if doubts_flat && producer(operation).is_flat() {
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

    fn issue(&mut self, draft: &Draft<'_>, id: InstrId) {
        let (instruction, target) = (&draft[id], draft.target());
        let is_text = draft.function.is_assembly();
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
        } else if instruction.is(Trait::BarrierWait) {
            self.operations.retain(|operation| operation.queue != Queue::Barrier);
        } else if instruction.is(Trait::Unknown) {
            for (counter, gauge) in &mut self.gauges {
                (gauge.depth, gauge.unknown) = (counter.limit(target), Some(id));
            }
        }
        let slots = slots_of(instruction, target);
        if slots.is_empty()
            && !instruction.is(Trait::Unknown)
            && !instruction.writes(Register::EXEC)
        {
            return;
        }
        let overwrites = |held| {
            instruction.may_touch(held) && instruction.results().any(|new| new.contains(held))
        };
        self.operations.retain_mut(|operation| {
            // Whoever needs the register now has to wait for the newer load, and so for this one.
            let is_superseded = matches!(operation.hold, Hold::Result(held) if overwrites(held))
                && operation.certainty == Certainty::Certain
                && operation.lands_before(&draft[operation.producer], instruction, target);
            !is_superseded && !operation.is_outrun_by(instruction, &slots, target, is_text)
        });
        for slot in slots {
            let gauge = &mut self.gauges[slot.counter];
            gauge.depth = slot.counter.limit(target).min(gauge.depth + 1);
            for operation in Operation::issued(id, instruction, slot, is_text) {
                if matches!(slot.queue, Queue::Scalar | Queue::Flat | Queue::Cache) {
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

impl State for InFlight {
    fn join(&mut self, other: &Self) -> bool {
        let mut changed = false;
        for (counter, gauge) in &mut self.gauges {
            let (before, theirs) = (*gauge, other.gauges[counter]);
            if theirs.depth > gauge.depth {
                gauge.growth += 1;
                gauge.depth = if gauge.growth < MOST_GROWTH { theirs.depth } else { u32::MAX / 2 };
            }
            gauge.has_callers |= theirs.has_callers;
            gauge.unknown = gauge.unknown.or(theirs.unknown);
            changed |= *gauge != before;
        }
        if !other.operations.is_empty() && self.operations != other.operations {
            self.operations.sort_unstable();
            let (own, theirs) = (self.operations.iter().copied(), other.operations.iter().copied());
            let mut merged = summarised(own.clone().merge(theirs.sorted_unstable()));
            // Another name for an operation that is just as urgent is not worth another round.
            let nameless = |operation: &Operation| Operation { producer: InstrId(0), ..*operation };
            changed |= !merged.iter().map(nameless).eq(summarised(own).iter().map(nameless));
            merged.sort_by_key(|operation| std::cmp::Reverse(operation.younger));
            self.operations = merged;
        }
        changed
    }

    fn is_empty(&self) -> bool {
        self.operations.is_empty() && self.gauges.values().all(|gauge| gauge.depth == 0)
    }
}
