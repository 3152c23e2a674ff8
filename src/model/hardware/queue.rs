//! Which counters an instruction is counted on, and with which others it keeps its order there.

use smallvec::SmallVec;

use super::LoadClass;
use crate::ir::{AddressSpace, Instruction};
use crate::isa::{Counter, Feature, Generation, Target, Trait};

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
    /// A message that is answered.
    Query,
    Barrier,
    /// Before gfx10: a flat access, which reports early on the counter that it turns out not to
    /// need. It is in order only if it goes where the others do.
    Flat,
    /// A cache operation that may or may not be counted.
    Cache,
    ColourExport,
    DepthExport,
    PositionExport,
    PrimitiveExport,
    DualSourceExport,
    ParameterExport,
    /// GDS accesses and gfx6's stores, until they have read their registers.
    Sources,
    ParameterLoad,
    /// Expert scheduling: the vector ALU. Its pipelines may overtake each other, which is left to
    /// LLVM's rule.
    Alu,
    /// Expert scheduling: memory instructions of any kind, until they have read their registers.
    Unread,
    /// gfx125x: accesses until their addresses are translated. Loads and stores keep their order
    /// with each other, and scalar accesses keep none.
    LoadAddress,
    StoreAddress,
    ScalarAddress,
}

/// A place on a counter that an instruction takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub counter: Counter,
    pub queue: Queue,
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
            let is_doubtful =
                instruction.is(Trait::Uncounted) && !is_counted_invalidation(instruction, target);
            take(
                vector_counter(instruction, target),
                if is_doubtful { Queue::Cache } else { either(Queue::Vector) },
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
    } else if instruction.is(Trait::MessageReturn) {
        take(Counter::scalar(target), Queue::Query);
    } else if instruction.is(Trait::Message) {
        take(Counter::scalar(target), Queue::Message);
    } else if instruction.is(Trait::BarrierWritesScc) {
        take(Counter::Km, Queue::Barrier);
    } else if instruction.is(Trait::LdsDirect) {
        take(Counter::Export, Queue::ParameterLoad);
    } else if instruction.is(Trait::Export) {
        take(
            Counter::Export,
            match instruction.immediate() {
                // Of the manuals, only gfx11's makes depth a kind of its own.
                8 if target.generation() == Generation::Gfx11 => Queue::DepthExport,
                12..=16 => Queue::PositionExport,
                20 => Queue::PrimitiveExport,
                21 | 22 => Queue::DualSourceExport,
                32..=63 => Queue::ParameterExport,
                _ => Queue::ColourExport,
            },
        );
    }
    slots
}

/// The CDNA3 and CDNA4 manuals count `buffer_inv` on vmcnt.
pub(crate) fn is_counted_invalidation(instruction: &Instruction, target: &Target) -> bool {
    instruction.is(Trait::Uncounted)
        && !instruction.is(Trait::L2Writeback)
        && target.has(Feature::Gfx940Insts)
}

/// On `va_vdst`.
pub(crate) fn is_counted_twice(instruction: &Instruction, target: &Target) -> bool {
    instruction.is(Trait::Scaled) && target.has(Feature::Vop3px2IncrementsVaVdstTwice)
}

/// The place on xcnt that goes with one of its other places.
pub(super) fn translation_slot(access: Slot) -> Option<Slot> {
    let queue = match (access.queue, access.counter) {
        (Queue::Scalar, _) => Queue::ScalarAddress,
        (Queue::Vector, Counter::Store) => Queue::StoreAddress,
        (Queue::Vector, _) => Queue::LoadAddress,
        _ => return None,
    };
    Some(Slot { counter: Counter::X, queue })
}

/// Whether the hardware holds it back until all earlier addresses are translated.
pub(crate) fn awaits_translations(instruction: &Instruction) -> bool {
    let jumps = Trait::Branch | Trait::Call | Trait::Return | Trait::Trap;
    let signals = Trait::Message | Trait::MessageReturn | Trait::BarrierSignal | Trait::BarrierWait;
    instruction.is(jumps | signals | Trait::GetReg | Trait::SetReg)
}

/// The place that it takes besides, with expert scheduling.
pub(super) fn expert_slot(instruction: &Instruction) -> Option<Slot> {
    if instruction.is(Trait::Vmem | Trait::Ds) {
        Some(Slot { counter: Counter::VmVsrc, queue: Queue::Unread })
    } else {
        instruction.is(Trait::Valu).then_some(Slot { counter: Counter::VaVdst, queue: Queue::Alu })
    }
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
