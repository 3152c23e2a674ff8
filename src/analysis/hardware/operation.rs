//! One memory operation in flight: the queue that it is in, what it holds, and who may not pass.

use smallvec::SmallVec;

use crate::analysis::waits::LoadClass;
use crate::analysis::{Draft, WaitRule};
use crate::isa::{Counter, Feature, Generation, Register, Role, Target, Trait};
use crate::program::{Access, AddressSpace, InstrId, Instruction, Operand, Presence};

/// Operations in one queue finish in the order that they were issued, unless it says otherwise.
/// Several queues may share a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Queue {
    Vector,
    Lds,
    Gds,
    /// Finishes in any order.
    Scalar,
    Message,
    Barrier,
    /// Before gfx10: a flat access, which reports early on the counter that it turns out not to
    /// need. It is in order only if it goes where the others do.
    Flat,
    /// A cache operation, which LLVM 22 does not count and later versions do.
    Cache,
    Export,
    PositionExport,
    ParameterExport,
    Sources,
    ParameterLoad,
}

/// A place on a counter that an instruction takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub counter: Counter,
    pub queue: Queue,
}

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
    Nothing,
}

/// How sure it is that touching what an operation holds goes wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Certainty {
    Certain,
    /// The lane mask has changed since, so the two may concern different lanes.
    OtherLanes,
    /// It depends on an address, or on something else that the text does not show.
    Unshown,
}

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
    /// How many more LLVM 22 believes to, and whether a wait has relied on that.
    pub(super) miscounted: u8,
    pub was_miscounted: bool,
    pub producer: InstrId,
}

/// The places that issuing this instruction takes.
pub(crate) fn slots_of(instruction: &Instruction, target: &Target) -> SmallVec<[Slot; 2]> {
    let mut slots = SmallVec::new();
    let mut take = |counter, queue| slots.push(Slot { counter, queue });
    if instruction.is(Trait::Vmem) {
        let (memory, lds) = flat_sides(instruction, target);
        let either = |queue| {
            if memory && lds && target.generation() < Generation::Gfx10 {
                Queue::Flat
            } else {
                queue
            }
        };
        if memory {
            take(
                vector_counter(instruction, target),
                if instruction.is(Trait::Uncounted) { Queue::Cache } else { either(Queue::Vector) },
            );
        }
        if lds {
            take(Counter::Ds, either(Queue::Lds));
        }
        if target.generation() == Generation::Gfx6
            && instruction.is(Trait::Store)
            && !instruction.is(Trait::LdsDma)
        {
            take(Counter::Export, Queue::Sources);
        }
    } else if instruction.is(Trait::Gds) {
        take(Counter::Ds, Queue::Gds);
        take(Counter::Export, Queue::Sources);
    } else if instruction.is(Trait::Ds) && instruction.is(Trait::CountsLgkm) {
        take(Counter::Ds, Queue::Lds);
    } else if instruction.is(Trait::Smem | Trait::BarrierState) {
        take(Counter::scalar(target), Queue::Scalar);
    } else if instruction.is(Trait::Message | Trait::MessageReturn) {
        take(Counter::scalar(target), Queue::Message);
    } else if instruction.is(Trait::BarrierWritesScc) {
        take(Counter::Km, Queue::Barrier);
    } else if instruction.is(Trait::LdsDirect) {
        take(Counter::Export, Queue::ParameterLoad);
    } else if instruction.is(Trait::Export) {
        take(
            Counter::Export,
            match instruction.immediate() {
                12..=16 => Queue::PositionExport,
                32..=63 => Queue::ParameterExport,
                _ => Queue::Export,
            },
        );
    }
    slots
}

/// False if issuing this instruction changes nothing about what is in flight.
pub(super) fn may_disturb(instruction: &Instruction) -> bool {
    instruction.may_be_counted()
        || instruction.is(Trait::Unknown)
        || instruction.writes(Register::EXEC)
}

/// Whether a vector memory instruction may go to memory, and whether to LDS.
fn flat_sides(instruction: &Instruction, target: &Target) -> (bool, bool) {
    if !instruction.is_flat() {
        return (instruction.is(Trait::CountsVm), false);
    }
    let lds =
        instruction.may_access(|space| matches!(space, AddressSpace::Lds | AddressSpace::Flat));
    (
        instruction.may_access(|space| space != AddressSpace::Lds),
        lds && !target.has(Feature::Tgsplit),
    )
}

fn vector_counter(instruction: &Instruction, target: &Target) -> Counter {
    let returns_nothing = instruction.is(Trait::Store | Trait::GlobalWriteback)
        && !instruction.is(Trait::LdsDma | Trait::Sampler)
        && instruction.results().next().is_none();
    match LoadClass::of(instruction).filter(|_| target.has_split_counters()) {
        _ if returns_nothing && target.has(Feature::Vscnt) => Counter::Store,
        Some(LoadClass::Sampler) => Counter::Sample,
        Some(LoadClass::Bvh) => Counter::Bvh,
        _ => Counter::Load,
    }
}

impl Operation {
    /// One entry for each thing that the instruction holds in this slot.
    pub(super) fn issued(
        id: InstrId,
        instruction: &Instruction,
        slot: Slot,
        is_text: bool,
    ) -> impl Iterator<Item = Self> {
        let holds_sources = slot.counter == Counter::Export && slot.queue != Queue::ParameterLoad;
        let mut holds: SmallVec<[Hold; 6]> = if holds_sources {
            let is_late = |role| role == Role::Data || !instruction.is(Trait::Vmem);
            let late = instruction.operands.iter().filter(|each| {
                each.register.is_vector() && each.is_explicit() && is_late(each.role)
            });
            let exec = (!instruction.is(Trait::Vmem)).then_some(Register::EXEC);
            let is_read = |each: &&Operand| !each.is_write() || each.role == Role::Data;
            late.filter(is_read).map(|each| each.register).chain(exec).map(Hold::Source).collect()
        } else {
            let scc = (slot.queue == Queue::Barrier).then_some(Register::SCC);
            instruction
                .results()
                .filter(|result| *result != Register::NULL)
                .chain(scc)
                .map(Hold::Result)
                .collect()
        };
        holds.dedup();
        if instruction.writes_lds_by_dma() {
            holds.push(Hold::LdsDma);
        } else if instruction.is(Trait::L2Writeback) {
            holds.push(Hold::Writeback);
        } else if slot.queue == Queue::Lds
            && instruction.is(Trait::Ds)
            && instruction.is(Trait::Store)
            && holds.is_empty()
        {
            holds.push(Hold::LdsWrite);
        } else if holds.is_empty() {
            holds.push(Hold::Nothing);
        }
        // Most flat addresses are global, and assembly does not say which are not.
        let is_guess = is_text && instruction.is(Trait::Flat) && slot.counter == Counter::Ds;
        holds.into_iter().map(move |hold| Self {
            counter: slot.counter,
            hold,
            queue: slot.queue,
            certainty: if is_guess
                || matches!(hold, Hold::LdsWrite | Hold::LdsDma | Hold::Writeback)
            {
                Certainty::Unshown
            } else {
                Certainty::Certain
            },
            younger: 0,
            perhaps_younger: 0,
            miscounted: 0,
            was_miscounted: false,
            producer: id,
        })
    }

    /// As it stood when nothing had been issued after it.
    pub(super) fn as_issued(self) -> Self {
        Self { younger: 0, perhaps_younger: 0, ..self }
    }

    /// Takes in a wait for `count` on its counter; true if that proves it finished.
    pub(super) fn is_retired_by(&mut self, count: u32) -> bool {
        let possibly = u32::from(self.younger) + u32::from(self.perhaps_younger);
        if count <= possibly && count > self.younger.into() {
            self.certainty = Certainty::Unshown;
        }
        self.was_miscounted |= count <= possibly + u32::from(self.miscounted);
        count <= self.younger.into()
    }

    /// As [`Self::is_outrun_by`], for one operation that is followed by itself.
    #[inline(always)]
    pub(super) fn ends_with(&mut self, draft: &Draft<'_>, instruction: &Instruction) -> bool {
        let (target, is_text) = (draft.target(), draft.function.is_assembly());
        may_disturb(instruction)
            && self.is_outrun_by(instruction, &slots_of(instruction, target), target, is_text)
    }

    /// Takes in that `instruction` was issued into these slots; true if that proves this operation
    /// finished. A counter cannot overflow: with its limit of younger ones out, this one is back.
    #[inline]
    pub(super) fn is_outrun_by(
        &mut self,
        instruction: &Instruction,
        slots: &[Slot],
        target: &Target,
        is_text: bool,
    ) -> bool {
        if instruction.is(Trait::Unknown) {
            self.certainty = Certainty::Unshown;
        }
        // From gfx11 on, even the other lanes of a pending result are unsafe to touch.
        if matches!(self.hold, Hold::Result(register) if register.is_vector())
            && target.generation() < Generation::Gfx11
            && instruction.writes(Register::EXEC)
        {
            self.certainty = self.certainty.max(Certainty::OtherLanes);
        }
        if self.queue == Queue::Lds
            && instruction.is(Trait::LdsDma)
            && instruction.is(Trait::CountsLgkm)
        {
            self.miscounted = self.miscounted.saturating_add(1);
        }
        let Some(slot) = slots.iter().find(|slot| slot.counter == self.counter) else {
            return false;
        };
        let limit = self.counter.limit(target);
        match (self.queue, slot.queue) {
            (Queue::Scalar, _) => {}
            (Queue::Flat | Queue::Vector, Queue::Flat | Queue::Vector)
                if self.queue == Queue::Flat || slot.queue == Queue::Flat =>
            {
                self.perhaps_younger += u8::from(is_text);
            }
            (older, newer) if older == newer => self.younger += 1,
            (_, Queue::Cache) => self.perhaps_younger += 1,
            _ if self.counter == Counter::Export => self.perhaps_younger += 1,
            _ => {}
        }
        self.perhaps_younger = self.perhaps_younger.min(limit as u8);
        self.is_retired_by_saturation(limit)
    }

    fn is_retired_by_saturation(&mut self, limit: u32) -> bool {
        if u32::from(self.younger) + u32::from(self.perhaps_younger) >= limit {
            self.certainty = Certainty::Unshown;
        }
        u32::from(self.younger) >= limit
    }

    /// The rule by which `consumer` must wait for this operation, and the register concerned.
    #[inline(always)]
    pub(super) fn conflict(
        &self,
        draft: &Draft<'_>,
        consumer: &Instruction,
    ) -> Option<(WaitRule, Option<Register>)> {
        let (is_early, rule) = match self.hold {
            Hold::Result(held) | Hold::Source(held) if consumer.may_touch(held) => {
                return self.conflict_over(held, &draft[self.producer], consumer, draft.target());
            }
            Hold::Result(_) | Hold::Source(_) | Hold::Nothing => return None,
            Hold::Writeback => (
                consumer.is(Trait::Vmem) && consumer.is(Trait::Store),
                WaitRule::WritebackUncounted,
            ),
            Hold::LdsWrite => {
                (consumer.is(Trait::Barrier | Trait::BarrierSignal), WaitRule::BarrierOrder)
            }
            Hold::LdsDma => {
                let uses_lds = consumer.is(Trait::Ds) && consumer.is(Trait::Load | Trait::Store);
                (uses_lds && consumer.memory.is_empty(), WaitRule::LdsDmaAlias)
            }
        };
        is_early.then_some((rule, None))
    }

    fn conflict_over(
        &self,
        held: Register,
        producer: &Instruction,
        consumer: &Instruction,
        target: &Target,
    ) -> Option<(WaitRule, Option<Register>)> {
        let only_writes = matches!(self.hold, Hold::Source(_));
        let is_plain_load = || consumer.is(Trait::Load) && !consumer.is(Trait::Store);
        let mut found = None;
        for operand in &consumer.operands {
            let Some(shared) = operand.register.intersection(held) else { continue };
            let is_nominal = match operand.presence {
                // Only there to keep a register alive, or to hand it to code that waits for it.
                Presence::Implicit => {
                    consumer.is(Trait::Call | Trait::Return)
                        || (shared.is_vector() && consumer.is(Trait::Load | Trait::Store))
                }
                // The half that a 16-bit load leaves alone.
                Presence::Tied => is_plain_load(),
                Presence::Explicit => false,
            };
            match operand.access {
                _ if is_nominal || consumer.is(Trait::Meta | Trait::Bundle) => {}
                Access::Read if only_writes => {}
                Access::Read => {
                    return Some((WaitRule::for_result(producer, Access::Read), Some(shared)));
                }
                Access::Write if held == Register::EXEC => {
                    found = Some((WaitRule::ExecHeld, Some(shared)))
                }
                Access::Write if only_writes => found = Some((WaitRule::SourceHeld, Some(shared))),
                Access::Write if self.lands_before(producer, consumer, target) => {}
                Access::Write => {
                    found = Some((WaitRule::for_result(producer, Access::Write), Some(shared)))
                }
            }
        }
        found
    }

    /// Whether this operation's result is sure to be written before that of `later`.
    pub(super) fn lands_before(
        &self,
        producer: &Instruction,
        later: &Instruction,
        target: &Target,
    ) -> bool {
        match self.queue {
            Queue::Lds => producer.is(Trait::Ds) && later.is(Trait::Ds) && !later.is(Trait::Gds),
            Queue::ParameterLoad => later.is(Trait::LdsDirect),
            Queue::Vector => {
                let classes = LoadClass::possible(producer, target);
                target.has(Feature::VmemWriteVgprInOrder)
                    && classes.len() == 1
                    && classes == LoadClass::possible(later, target)
            }
            _ => false,
        }
    }
}
