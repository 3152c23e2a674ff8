//! Who may not pass an operation in flight.

use super::{Certainty, Hold, LoadClass, Operation, Queue};
use crate::flow::{Draft, InstrId, Ruling};
use crate::ir::{Access, Compiler, Instruction, Presence, Synthetic};
use crate::isa::{Counter, Feature, Generation, Register, Target, Trait, Wait};
use crate::model::WaitRule;
use crate::model::evidence::{Breach, Witness};

/// So many later accesses make a load an old one.
const LONG_AFTER: u8 = 16;

/// An instruction that must not run before an operation has finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dependency {
    pub operation: Operation,
    pub consumer: InstrId,
    pub rule: WaitRule,
    pub register: Option<Register>,
}

impl Dependency {
    /// The rule that a finding names: a compiler's known miscount, if that is the cause.
    pub fn named_rule(&self) -> WaitRule {
        let is_erratum =
            self.operation.was_miscounted && self.operation.certainty != Certainty::Unshown;
        if is_erratum { WaitRule::LdsDmaNotOnLgkmcnt } else { self.rule }
    }

    pub fn breach<'a>(&self, draft: &'a Draft<'_>) -> Breach<'a> {
        let (producer, consumer) = (&draft[self.operation.producer], &draft[self.consumer]);
        Breach { target: draft.target(), producer: Some(producer), consumer }
    }

    /// Whether it is certain, and its rule known to hold on this chip.
    pub fn is_proven(&self, draft: &Draft<'_>) -> bool {
        self.operation.certainty == Certainty::Certain
            && self.rule.text().evidence.proves(self.breach(draft))
    }

    /// The gravest and then the most urgent is the least.
    pub(super) fn gravity(&self, draft: &Draft<'_>) -> impl Ord + use<> {
        (self.operation.certainty, !self.is_proven(draft), self.operation.younger)
    }

    /// Takes in what values prove of its consumer.
    pub(super) fn obey(&mut self, ruling: Ruling) {
        let certainty = &mut self.operation.certainty;
        *certainty = match (ruling, *certainty) {
            (_, Certainty::Unshown | Certainty::Allowed) => return,
            (Ruling::Impossible, _) => Certainty::Impossible,
            (Ruling::OtherLanes, _) => Certainty::Apart,
            (Ruling::SameLanes, Certainty::OtherLanes) => Certainty::Certain,
            (Ruling::SameLanes, other) => other,
        };
    }

    /// Whether the ALU takes over the register of an old load that nothing has read, on a chip for
    /// which shipped code does so.
    fn abandons_load(&self, draft: &Draft<'_>) -> bool {
        let Operation { hold: Hold::Result(held), producer, younger, .. } = self.operation else {
            return false;
        };
        let consumer = &draft[self.consumer];
        let mut sources = WaitRule::VmemAbandoned.text().evidence.about(self.breach(draft));
        self.rule == WaitRule::VmemOverwrite
            && younger >= LONG_AFTER
            && consumer.results().any(|result| result.contains(held))
            && producer < self.consumer
            && draft.block_of(producer) == draft.block_of(self.consumer)
            && sources.any(|source| source.by == Witness::Shipped)
    }
}

impl Operation {
    /// Why `consumer` must wait for this operation, if it must. Whether it must depends only on the
    /// operation's counter, queue and hold, and on its producer's traits.
    #[inline(always)]
    pub(super) fn conflict(
        &self,
        draft: &Draft<'_>,
        consumer: InstrId,
        later: &Instruction,
    ) -> Option<Dependency> {
        let (is_early, rule) = match self.hold {
            Hold::Result(held) | Hold::Source(held) if later.may_touch(held) => {
                return self.conflict_over(held, draft, consumer);
            }
            Hold::Result(_) | Hold::Source(_) | Hold::Nothing => return None,
            Hold::Writeback => {
                (later.is(Trait::Vmem) && later.is(Trait::Store), WaitRule::WritebackUncounted)
            }
            Hold::Translation => (
                later.is(Trait::Prefetch) && later.is(Trait::Smem),
                WaitRule::PrefetchBeforeTranslation,
            ),
            Hold::LdsWrite => {
                (later.is(Trait::Barrier | Trait::BarrierSignal), WaitRule::BarrierOrder)
            }
            Hold::LdsDma => {
                let uses_lds = later.is(Trait::Ds) && later.is(Trait::Load | Trait::Store);
                (uses_lds && later.memory.is_empty(), WaitRule::LdsDmaAlias)
            }
            Hold::Scratch => (deallocates(later, draft.target()), WaitRule::DeallocScratch),
        };
        is_early.then_some(Dependency { operation: *self, consumer, rule, register: None })
    }

    fn conflict_over(
        &self,
        held: Register,
        draft: &Draft<'_>,
        consumer: InstrId,
    ) -> Option<Dependency> {
        let (producer, later) = (&draft[self.producer], &draft[consumer]);
        // A 16-bit load lands as a whole register, and so undoes what the ALU did to the other half.
        let is_whole = producer.is(Trait::LowHalf | Trait::HighHalf)
            && later.is(Trait::Valu)
            && draft.target().has(Feature::D16WriteVgpr32);
        let held = if is_whole && held.is_vector() { held.widened() } else { held };
        let (access, register) = self.access_by(later, held, draft.target())?;
        let is_memory = later.is(Trait::Vmem | Trait::Ds | Trait::Export);
        let rule = match (self.queue, self.hold, access) {
            _ if self.counter == Counter::X => {
                let waits_by_itself = later.is(Trait::Vmem) || self.is_translated_before(later);
                (!waits_by_itself).then_some(WaitRule::AddressReplay)?
            }
            (Queue::Alu, ..) => is_memory.then_some(WaitRule::AluResult)?,
            (Queue::Unread, ..) => (!is_memory).then_some(WaitRule::SourceUnread)?,
            (_, Hold::Source(Register::EXEC), _) => WaitRule::ExecHeld,
            (_, Hold::Source(_), _) => WaitRule::SourceHeld,
            (.., Access::Write) if self.lands_before(producer, later, draft.target()) => {
                return None;
            }
            _ => WaitRule::for_result(producer, access),
        };
        let mut found = Dependency { operation: *self, consumer, rule, register: Some(register) };
        if access == Access::Write && later.is(Trait::Vmem) && self.queue != Queue::Alu {
            found.operation.certainty = self.certainty.max(self.doubt_about_load(draft, later));
        } else if found.abandons_load(draft) {
            found.rule = WaitRule::VmemAbandoned;
        }
        Some(found)
    }

    /// The part of `held` that `later` must not touch, a read counting before a write.
    fn access_by(
        &self,
        later: &Instruction,
        held: Register,
        target: &Target,
    ) -> Option<(Access, Register)> {
        if later.is(Trait::Meta | Trait::Bundle) {
            return None;
        }
        let mut found = None;
        for operand in &later.operands {
            let Some(shared) = later.part_used(operand, target).intersection(held) else {
                continue;
            };
            let is_nominal = match operand.presence {
                // Only there to keep a register alive, or to hand it to code that waits for it.
                Presence::Implicit => {
                    later.is(Trait::Call | Trait::Return)
                        || (shared.is_vector() && later.is(Trait::Load | Trait::Store))
                }
                // The half that a 16-bit load leaves alone.
                Presence::Tied => later.is(Trait::Load) && !later.is(Trait::Store),
                Presence::Explicit => false,
            };
            match operand.access {
                _ if is_nominal => {}
                Access::Read if matches!(self.hold, Hold::Source(_)) => {}
                Access::Read => return Some((Access::Read, shared)),
                Access::Write => found = Some((Access::Write, shared)),
            }
        }
        found
    }

    /// How sure it is that a later load into the same register can do harm by landing first.
    fn doubt_about_load(&self, draft: &Draft<'_>, later: &Instruction) -> Certainty {
        let only_lds_overtakes = later.is_flat()
            && self.counter == Counter::Load
            && LoadClass::of(&draft[self.producer]) == Some(LoadClass::Plain)
            && draft.target().has(Feature::VmemWriteVgprInOrder);
        if only_lds_overtakes && draft.function.is_assembly() {
            Certainty::Unshown
        } else if self.has_mask_changed {
            Certainty::OtherLanes
        } else {
            Certainty::Certain
        }
    }

    /// Whether this operation's result is sure to be written before that of `later`. Each half of
    /// a flat access is an operation of its own, and keeps its order with its like.
    pub(super) fn lands_before(
        &self,
        producer: &Instruction,
        later: &Instruction,
        target: &Target,
    ) -> bool {
        match (self.queue, self.counter) {
            (Queue::Lds, _) | (Queue::Flat, Counter::Ds) => {
                later.is(Trait::Ds) && !later.is(Trait::Gds)
            }
            (Queue::ParameterLoad, _) => later.is(Trait::LdsDirect),
            (Queue::Vector | Queue::Flat, _) => {
                let class = if producer.is_flat() {
                    Some(LoadClass::Plain)
                } else {
                    LoadClass::of(producer)
                };
                // A point sample may skip the sampler, and so overtake or be overtaken.
                let may_skip_sampler = (producer.is(Trait::PointSample)
                    || later.is(Trait::PointSample))
                    && target.at_its_strictest().has(Feature::PointSampleAccel);
                target.has(Feature::VmemWriteVgprInOrder)
                    && class.is_some()
                    && class == LoadClass::of(later)
                    && !may_skip_sampler
            }
            _ => false,
        }
    }
}

/// Whether it is the message that gives up the wave's VGPRs, and with them its scratch memory.
pub(super) fn deallocates(instruction: &Instruction, target: &Target) -> bool {
    instruction.is(Trait::Message)
        && instruction.immediate() == Synthetic::DEALLOC_VGPRS
        && target.generation() >= Generation::Gfx11
}

/// The wait that satisfies all of these, whichever way their doubts turn out.
pub(crate) fn wait_for(dependencies: &[Dependency]) -> Wait {
    dependencies
        .iter()
        .map(|each| (each.operation.counter, each.operation.younger.into()))
        .collect()
}

/// Whether an instruction with these unmet dependencies calls for a wait. ACO follows each lane,
/// so its code may touch the other lanes of a pending result; LLVM's never does.
pub(crate) fn is_fault(unmet: &[Dependency], draft: &Draft<'_>) -> bool {
    let doubted = match draft.function.listing.compiler {
        Compiler::Llvm => Certainty::Unshown,
        Compiler::Aco => Certainty::OtherLanes,
    };
    unmet.iter().any(|each| each.operation.certainty < doubted)
}
