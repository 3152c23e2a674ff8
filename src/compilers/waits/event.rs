//! The kinds of event that LLVM's scoreboard tells apart, and which an instruction causes.

use enumset::EnumSetType;
use smallvec::SmallVec;

use super::Rules;
use crate::compilers::profile::{Bug, Habit};
use crate::ir::{AddressSpace, Instruction};
use crate::isa::{Counter, Feature, Generation, Target, Trait};
use crate::model::hardware::{LoadClass, is_counted_invalidation, is_counted_twice};

/// Events of one kind finish in order. Two kinds on one counter may overtake each other.
#[derive(Debug, EnumSetType)]
pub(crate) enum Event {
    /// Any vector memory access before gfx10; from then on, one that returns data.
    VectorMemory,
    Sample,
    Bvh,
    Invalidate,
    /// A write-back of L2, which LLVM 22 leaves uncounted.
    Writeback,
    Store,
    /// A store that may go to scratch.
    ScratchStore,
    Lds,
    Gds,
    Message,
    BarrierScc,
    ScalarMemory,
    // These hold on to their source registers.
    Export,
    PositionExport,
    ParameterExport,
    GdsSources,
    StoreSources,
    /// A parameter load: its destination is on the export counter.
    ParameterLoad,
    VectorAddress,
    ScalarAddress,
    // Expert scheduling only.
    AluResult,
    DoubleResult,
    TransResult,
    MatrixResult,
    LdsSources,
    FlatSources,
    VmemSources,
}

impl Event {
    pub fn counter(self, target: &Target) -> Counter {
        match self {
            Self::VectorMemory | Self::Invalidate | Self::Writeback => Counter::Load,
            Self::Sample => Counter::Sample,
            Self::Bvh => Counter::Bvh,
            Self::Store | Self::ScratchStore => Counter::Store,
            Self::Lds | Self::Gds => Counter::Ds,
            Self::Message | Self::BarrierScc | Self::ScalarMemory => Counter::scalar(target),
            Self::Export
            | Self::PositionExport
            | Self::ParameterExport
            | Self::GdsSources
            | Self::StoreSources
            | Self::ParameterLoad => Counter::Export,
            Self::VectorAddress | Self::ScalarAddress => Counter::X,
            Self::AluResult | Self::DoubleResult | Self::TransResult | Self::MatrixResult => {
                Counter::VaVdst
            }
            Self::LdsSources | Self::FlatSources | Self::VmemSources => Counter::VmVsrc,
        }
    }

    /// In the plural, for a sentence.
    pub fn description(self) -> &'static str {
        match self {
            Self::VectorMemory => "vector memory accesses",
            Self::Sample => "samples",
            Self::Bvh => "ray intersections",
            Self::Invalidate => "cache invalidations",
            Self::Writeback => "cache write-backs",
            Self::Store => "stores",
            Self::ScratchStore => "scratch stores",
            Self::Lds | Self::LdsSources => "LDS accesses",
            Self::Gds | Self::GdsSources => "GDS accesses",
            Self::Message => "messages",
            Self::BarrierScc => "barrier results",
            Self::ScalarMemory | Self::ScalarAddress => "scalar loads",
            Self::Export => "exports",
            Self::PositionExport => "position exports",
            Self::ParameterExport => "parameter exports",
            Self::StoreSources => "stores",
            Self::ParameterLoad => "parameter loads",
            Self::VectorAddress | Self::VmemSources => "vector memory accesses",
            Self::FlatSources => "flat accesses",
            Self::AluResult => "ALU results",
            Self::DoubleResult => "double-precision results",
            Self::TransResult => "transcendental results",
            Self::MatrixResult => "matrix results",
        }
    }

    fn of_export(instruction: &Instruction) -> Self {
        match instruction.immediate() {
            12..=16 => Self::PositionExport,
            32..=63 => Self::ParameterExport,
            _ => Self::Export,
        }
    }
}

impl Rules<'_> {
    /// The events that issuing this instruction causes, in the order that they are scored.
    pub(super) fn events_of(&self, instruction: &Instruction) -> SmallVec<[Event; 4]> {
        let mut events = SmallVec::new();
        if self.expert {
            let is_twice = self.follows(Habit::CountsScaledTwice)
                && is_counted_twice(instruction, self.target);
            let event = expert_event(instruction, self.target);
            events.extend(event.into_iter().chain(event.filter(|_| is_twice)));
        }
        if instruction.is(Trait::Ds) && instruction.is(Trait::CountsLgkm) {
            let gds = [Event::Gds, Event::GdsSources];
            events.extend_from_slice(if instruction.is(Trait::Gds) { &gds } else { &[Event::Lds] });
        } else if instruction.is(Trait::GlobalInvalidate) {
            events.push(Event::Invalidate);
        } else if instruction.is(Trait::GlobalWriteback) {
            events.push(Event::Store);
        } else if instruction.is(Trait::Vmem) {
            self.add_vector_memory_events(instruction, &mut events);
        } else if instruction.is(Trait::Smem) {
            events.push(Event::ScalarMemory);
            events.extend(self.target.has(Feature::WaitXcnt).then_some(Event::ScalarAddress));
        } else if instruction.is(Trait::LdsDirect) {
            events.push(Event::ParameterLoad);
        } else if instruction.is(Trait::Export) {
            events.push(Event::of_export(instruction));
        } else if instruction.is(Trait::BarrierWritesScc) {
            events.push(Event::BarrierScc);
        } else if instruction.is(Trait::Message | Trait::MessageReturn) {
            events.push(Event::Message);
        } else if instruction.is(Trait::BarrierState) {
            events.push(Event::ScalarMemory);
        }
        events
    }

    fn add_vector_memory_events(
        &self,
        instruction: &Instruction,
        events: &mut SmallVec<[Event; 4]>,
    ) {
        if instruction.is(Trait::L2Writeback) && !self.has(Bug::WritebackUncounted) {
            return events.push(Event::Writeback);
        }
        if self.follows(Habit::CountsInvalidation)
            && is_counted_invalidation(instruction, self.target)
        {
            return events.push(Event::Invalidate);
        }
        let counted = self.reaches_memory(instruction) && !instruction.is(Trait::Uncounted);
        if counted {
            events.push(self.vector_memory_event(instruction));
        }
        if self.reaches_lds(instruction) {
            events.push(Event::Lds);
        }
        if counted && self.target.generation() == Generation::Gfx6 && instruction.is(Trait::Store) {
            events.push(Event::StoreSources);
        }
        if counted && self.target.has(Feature::WaitXcnt) {
            events.push(Event::VectorAddress);
        }
    }

    fn vector_memory_event(&self, instruction: &Instruction) -> Event {
        let returns_nothing = instruction.is(Trait::Store)
            && (!instruction.is(Trait::Load) || instruction.is(Trait::AtomicNoReturn));
        if !self.target.has(Feature::Vscnt) || instruction.writes_lds_by_dma() {
            return Event::VectorMemory;
        }
        match LoadClass::of(instruction).filter(|_| self.target.has_split_counters()) {
            _ if returns_nothing && self.reaches_scratch(instruction) => Event::ScratchStore,
            _ if returns_nothing => Event::Store,
            Some(LoadClass::Sampler) => Event::Sample,
            Some(LoadClass::Bvh) => Event::Bvh,
            Some(LoadClass::Plain) | None => Event::VectorMemory,
        }
    }

    /// Whether a vector memory instruction may access anything but LDS.
    pub(super) fn reaches_memory(&self, instruction: &Instruction) -> bool {
        let flat_does = || {
            instruction.is(Trait::CountsVm)
                && instruction.may_access(|space| space != AddressSpace::Lds)
        };
        instruction.is(Trait::Vmem) && (!instruction.is(Trait::Flat) || flat_does())
    }

    /// Whether a flat instruction counts as an LDS access too.
    pub(super) fn reaches_lds(&self, instruction: &Instruction) -> bool {
        let is_transfer = instruction.is(Trait::LdsDma) && !self.has(Bug::LdsDmaCountsAsLds);
        // Before gfx9 every global access is a flat one, and assembly does not say which are.
        let presumed_global = self.lenient && !self.target.has(Feature::FlatGlobalInsts);
        instruction.is(Trait::Flat)
            && instruction.is(Trait::CountsLgkm)
            && !(is_transfer || presumed_global || self.target.has(Feature::Tgsplit))
            && instruction
                .may_access(|space| matches!(space, AddressSpace::Lds | AddressSpace::Flat))
    }

    fn reaches_scratch(&self, instruction: &Instruction) -> bool {
        if instruction.is(Trait::Global | Trait::Image) {
            return false;
        }
        if instruction.is(Trait::Scratch) {
            return true;
        }
        // LLVM takes this attribute to speak for buffer accesses as well as flat ones.
        if self.function.attributes.get("amdgpu-no-flat-scratch-init").is_some() {
            return false;
        }
        instruction.memory.is_empty()
            || instruction.memory.iter().any(|access| match access.space {
                AddressSpace::Flat => {
                    !access.alias.as_ref().is_some_and(|alias| alias.avoids_scratch)
                }
                space => space == AddressSpace::Scratch,
            })
    }
}

fn expert_event(instruction: &Instruction, target: &Target) -> Option<Event> {
    // Only gfx125x has matrix instructions that bypass the matrix core.
    let matrix = if target.has(Feature::Gfx1250Insts) {
        Trait::Xdl.into()
    } else {
        Trait::Wmma | Trait::Swmmac
    };
    let is_alu = instruction.is(Trait::Valu);
    let by_trait = [
        (instruction.is(matrix), Event::MatrixResult),
        (is_alu && instruction.is(Trait::Trans), Event::TransResult),
        (is_alu && instruction.is(Trait::DoublePrecision), Event::DoubleResult),
        (is_alu, Event::AluResult),
        (instruction.is(Trait::Flat), Event::FlatSources),
        (instruction.is(Trait::Ds), Event::LdsSources),
        (instruction.is(Trait::Vmem), Event::VmemSources),
    ];
    by_trait.into_iter().find_map(|(applies, event)| applies.then_some(event))
}
