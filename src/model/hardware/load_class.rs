//! The classes of vector load.

use enumset::{EnumSet, EnumSetType};

use crate::ir::Instruction;
use crate::isa::{Feature, Target, Trait};

/// Vector loads share a counter, but only those of one class write their registers in order.
#[derive(Debug, EnumSetType)]
pub(crate) enum LoadClass {
    Plain,
    Sampler,
    Bvh,
}

impl LoadClass {
    /// `None` for a flat access, which may be served by LDS, and for anything but vector memory.
    pub fn of(instruction: &Instruction) -> Option<Self> {
        if !instruction.is(Trait::Buffer | Trait::Image | Trait::Global | Trait::Scratch) {
            None
        } else if instruction.is(Trait::Bvh) {
            Some(Self::Bvh)
        } else if instruction.is(Trait::Sampler) {
            Some(Self::Sampler)
        } else {
            Some(Self::Plain)
        }
    }

    /// Every class that the instruction may turn out to be: a point sample can skip the sampler.
    pub fn possible(instruction: &Instruction, target: &Target) -> EnumSet<Self> {
        let shortcut = instruction.is(Trait::PointSample) && target.has(Feature::PointSampleAccel);
        Self::of(instruction).into_iter().chain(shortcut.then_some(Self::Plain)).collect()
    }
}
