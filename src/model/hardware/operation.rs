//! One memory operation in flight: what it holds, and what proves that it has finished.

use smallvec::SmallVec;

use super::modes::Issue;
use super::queue::{Queue, Slot, awaits_translations, is_counted_twice};
use crate::flow::{Draft, InstrId};
use crate::ir::{AddressSpace, Instruction, Operand};
use crate::isa::{Counter, Generation, Register, Role, Target, Trait, Wait};

/// What must be left alone until the operation has finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Hold {
    /// It will write this register.
    Result(Register),
    /// It has yet to read this register.
    Source(Register),
    /// It writes LDS that other waves may read after a barrier.
    LdsWrite,
    /// It copies memory into LDS.
    LdsDma,
    /// It writes a cache back, which a later store may announce to others.
    Writeback,
    /// It stores to the wave's scratch memory, which a message can give away.
    Scratch,
    /// Its address is being translated, during which nothing may be prefetched.
    Translation,
    Nothing,
}

/// How sure it is that touching what an operation holds goes wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Certainty {
    Certain,
    /// It has finished unless `MODE.vskip` kept later accesses from being counted.
    Skipped,
    /// The lane mask has changed since, so the two may concern different lanes.
    OtherLanes,
    /// It depends on an address, or on something else that the text does not show.
    Unshown,
    /// A comment on the line of the instruction that touches it says that this is meant.
    Allowed,
    /// No run takes a path on which the two meet.
    Impossible,
    /// The lane masks show that they never share a lane.
    Apart,
}

/// Of two that hold the same, the lesser in order is the more urgent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Operation {
    pub counter: Counter,
    pub hold: Hold,
    pub queue: Queue,
    pub certainty: Certainty,
    /// How many operations are sure to finish after this one, on the path where they are fewest.
    /// A wait for this count or less retires it.
    pub younger: u8,
    /// How many more may finish after it.
    pub perhaps_younger: u8,
    /// How many of those do unless they were skipped.
    skippable: u8,
    /// How many more LLVM 22 believes to, and whether a wait has relied on that.
    miscounted: u8,
    pub was_miscounted: bool,
    /// Whether `MODE.vskip` may be set but has not been written since, so that if this operation
    /// was issued, so is the next.
    pub(super) shares_vskip: bool,
    pub(super) has_mask_changed: bool,
    pub producer: InstrId,
}

/// What the instruction holds in this slot.
fn holds(instruction: &Instruction, slot: Slot, target: &Target) -> SmallVec<[Hold; 6]> {
    let vectors = || {
        instruction.operands.iter().filter(|each| each.register.is_vector() && each.is_explicit())
    };
    let source = |operand: &Operand| Hold::Source(operand.register);
    let results = instruction.operands.iter().filter(|each| each.is_write() && each.is_explicit());
    let results = results.map(|each| instruction.part_used(each, target));
    let results = results.filter(|result| *result != Register::NULL);
    let mut holds: SmallVec<_> = match slot.queue {
        Queue::Alu => return results.filter(|each| each.is_vector()).map(Hold::Result).collect(),
        Queue::Unread => return vectors().filter(|each| !each.is_write()).map(source).collect(),
        _ if slot.counter == Counter::X => {
            let sources = instruction.sources().filter(|each| *each != Register::NULL);
            return sources.map(Hold::Source).chain([Hold::Translation]).collect();
        }
        Queue::Sources if instruction.is(Trait::Vmem) => {
            vectors().filter(|each| each.role == Role::Data).map(source).collect()
        }
        queue if slot.counter == Counter::Export && queue != Queue::ParameterLoad => {
            let late = vectors().filter(|each| !each.is_write() || each.role == Role::Data);
            late.map(source).chain([Hold::Source(Register::EXEC)]).collect()
        }
        queue => {
            let scc = (queue == Queue::Barrier).then_some(Register::SCC);
            results.chain(scc).map(Hold::Result).collect()
        }
    };
    holds.dedup();
    if instruction.writes_lds_by_dma() {
        holds.push(Hold::LdsDma);
    } else if instruction.is(Trait::L2Writeback) {
        holds.push(Hold::Writeback);
    } else if slot.counter == Counter::Store && may_store_to_scratch(instruction, target) {
        holds.push(Hold::Scratch);
    } else if holds.is_empty() {
        let writes_lds =
            slot.queue == Queue::Lds && instruction.is(Trait::Ds) && instruction.is(Trait::Store);
        holds.push(if writes_lds { Hold::LdsWrite } else { Hold::Nothing });
    }
    holds
}

/// Only on the chips where a wave can give its scratch memory away before it ends.
fn may_store_to_scratch(instruction: &Instruction, target: &Target) -> bool {
    let is_private = |space| matches!(space, AddressSpace::Scratch | AddressSpace::Flat);
    target.generation() >= Generation::Gfx11
        && (instruction.is(Trait::Scratch | Trait::Call)
            || (instruction.is_flat() && instruction.may_access(is_private)))
}

impl Operation {
    /// One entry for each thing that the instruction holds in this slot.
    pub(super) fn issued(
        draft: &Draft<'_>,
        issue: &Issue<'_>,
        slot: Slot,
    ) -> impl Iterator<Item = Self> {
        let instruction = issue.instruction;
        // Most flat addresses are global, and assembly does not say which are not.
        let is_guess = draft.function.is_assembly() && instruction.is_flat();
        holds(instruction, slot, draft.target()).into_iter().map(move |hold| Self {
            counter: slot.counter,
            hold,
            queue: slot.queue,
            certainty: match hold {
                Hold::LdsWrite | Hold::LdsDma | Hold::Writeback => Certainty::Unshown,
                Hold::Scratch if instruction.is_flat() => Certainty::Unshown,
                _ if is_guess && slot.counter == Counter::Ds => Certainty::Unshown,
                _ => Certainty::Certain,
            },
            younger: 0,
            perhaps_younger: 0,
            skippable: 0,
            miscounted: 0,
            was_miscounted: false,
            shares_vskip: issue.may_be_skipped,
            has_mask_changed: false,
            producer: issue.id,
        })
    }

    /// With nothing issued after it, and nothing known that would speak for it.
    pub(super) fn as_issued(self) -> Self {
        Self { younger: 0, perhaps_younger: 0, skippable: 0, shares_vskip: false, ..self }
    }

    /// Whether both are the same part of the same instruction's work, however far each has come.
    pub(super) fn is_instance_of(self, other: Self) -> bool {
        let identity = |it: Self| (it.producer, it.counter, it.hold, it.queue);
        identity(self) == identity(other)
    }

    /// The count of this wait that concerns it.
    pub(super) fn count_in(&self, wait: Wait) -> Option<u32> {
        // An access that has finished has had its address translated.
        let finished = match self.queue {
            Queue::LoadAddress => wait.get(Counter::Load),
            Queue::StoreAddress => wait.get(Counter::Store),
            Queue::ScalarAddress => wait.get(Counter::Km),
            _ => None,
        };
        if self.queue != Queue::Unread {
            return wait.get(self.counter).into_iter().chain(finished).min();
        }
        // An access that has come any further has read its registers.
        let further = wait.iter().filter(|(counter, _)| {
            !matches!(counter, Counter::VaVdst | Counter::Km | Counter::Export)
        });
        further.map(|(_, count)| count).min()
    }

    /// Takes in a wait; true if that proves it finished.
    pub(super) fn is_retired_by(&mut self, wait: Wait) -> bool {
        self.count_in(wait).is_some_and(|count| {
            let believed = [self.younger, self.perhaps_younger, self.miscounted].map(u32::from);
            self.was_miscounted |= self.miscounted > 0 && count <= believed.iter().sum();
            self.is_finished_at(count)
        })
    }

    /// Takes in that no more than `count` operations are out on its counter.
    fn is_finished_at(&mut self, count: u32) -> bool {
        let short = count.saturating_sub(self.younger.into());
        if short > 0 && short <= self.perhaps_younger.into() {
            let is_skipped = short <= self.skippable.into();
            let doubt = if is_skipped { Certainty::Skipped } else { Certainty::Unshown };
            self.certainty = self.certainty.max(doubt);
        }
        short == 0
    }

    /// Of one on xcnt. The hardware finishes translating for one kind of memory before it starts
    /// on the other.
    pub(super) fn is_translated_before(&self, later: &Instruction) -> bool {
        let other = if self.queue == Queue::ScalarAddress { Trait::Vmem } else { Trait::Smem };
        awaits_translations(later) || later.is(other)
    }

    /// Takes in a later instruction; true if that proves this operation finished. A counter cannot
    /// overflow: with its limit of younger ones out, this one is back.
    #[inline]
    pub(super) fn is_outrun_by(&mut self, draft: &Draft<'_>, later: &Issue<'_>) -> bool {
        let (instruction, target) = (later.instruction, draft.target());
        if later.ends_expert_mode && matches!(self.queue, Queue::Alu | Queue::Unread) {
            return true;
        }
        if self.counter == Counter::X && self.is_translated_before(instruction) {
            return true;
        }
        self.shares_vskip &= !later.sets_vskip;
        if instruction.is(Trait::Unknown) {
            self.certainty = Certainty::Unshown;
        }
        if matches!(self.hold, Hold::Result(register) if register.is_vector())
            && instruction.writes(Register::EXEC)
        {
            // From gfx11 on, even the other lanes of a pending result are unsafe for the ALU.
            if target.generation() < Generation::Gfx11 {
                self.certainty = self.certainty.max(Certainty::OtherLanes);
            }
            self.has_mask_changed = true;
        }
        if self.queue == Queue::Lds
            && instruction.is(Trait::Flat)
            && instruction.is(Trait::LdsDma)
            && instruction.is(Trait::CountsLgkm)
        {
            self.miscounted = self.miscounted.saturating_add(1);
        }
        let Some(slot) = later.slots.iter().find(|slot| slot.counter == self.counter) else {
            return false;
        };
        match (self.queue, slot.queue) {
            (Queue::Scalar | Queue::ScalarAddress, _) => {}
            (Queue::LoadAddress | Queue::StoreAddress, _) => self.younger += 1,
            (Queue::Alu, _) if is_counted_twice(instruction, target) => self.younger += 2,
            (Queue::Flat, Queue::Flat | Queue::Vector) | (Queue::Vector, Queue::Flat) => {
                self.perhaps_younger += u8::from(draft.function.is_assembly());
            }
            (older, newer) if older == newer && later.may_be_skipped && !self.shares_vskip => {
                self.perhaps_younger += 1;
                self.skippable += 1;
            }
            (older, newer) if older == newer => self.younger += 1,
            (_, Queue::Cache) => self.perhaps_younger += 1,
            _ => {}
        }
        let limit = self.counter.limit(target);
        self.perhaps_younger = self.perhaps_younger.min(limit as u8);
        self.skippable = self.skippable.min(limit as u8);
        self.is_finished_at(limit)
    }
}
