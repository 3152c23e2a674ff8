//! The constant of `s_waitcnt_depctr` (`s_wait_alu` on gfx12), which waits on the ALU pipelines.

use serde::Deserialize;

use super::{Feature, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum DepctrField {
    HoldCnt,
    /// SGPR writes by the scalar ALU.
    SaSdst,
    /// VGPR writes by the vector ALU.
    VaVdst,
    /// SGPR writes by the vector ALU.
    VaSdst,
    /// SGPR reads by the vector ALU.
    VaSsrc,
    /// VCC writes by the vector ALU.
    VaVcc,
    /// Register reads by memory instructions.
    VmVsrc,
}

impl DepctrField {
    /// The fields that the target has, in the order that LLVM prints them.
    pub fn all(target: &Target) -> impl Iterator<Item = Self> + use<> {
        let hold = target.has(Feature::Gfx103Insts).then_some(Self::HoldCnt);
        let rest =
            [Self::SaSdst, Self::VaVdst, Self::VaSdst, Self::VaSsrc, Self::VaVcc, Self::VmVsrc];
        hold.into_iter().chain(rest)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::HoldCnt => "hold_cnt",
            Self::SaSdst => "sa_sdst",
            Self::VaVdst => "va_vdst",
            Self::VaSdst => "va_sdst",
            Self::VaSsrc => "va_ssrc",
            Self::VaVcc => "va_vcc",
            Self::VmVsrc => "vm_vsrc",
        }
    }

    fn mask(self) -> u32 {
        match self {
            Self::SaSdst => 0x0001,
            Self::VaVcc => 0x0002,
            Self::VmVsrc => 0x001c,
            Self::HoldCnt => 0x0080,
            Self::VaSsrc => 0x0100,
            Self::VaSdst => 0x0e00,
            Self::VaVdst => 0xf000,
        }
    }

    /// The value that waits for nothing.
    pub fn limit(self) -> u32 {
        self.mask() >> self.mask().trailing_zeros()
    }
}

/// Compilers differ in the unused bits, so compare fields and never whole values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Depctr(u32);

impl Depctr {
    pub fn from_bits(bits: u32) -> Self {
        Self(bits & 0xffff)
    }

    /// Waits for nothing.
    pub fn none(target: &Target) -> Self {
        Self(DepctrField::all(target).map(DepctrField::mask).sum())
    }

    /// Waits until each of these fields is zero.
    pub fn draining(fields: impl IntoIterator<Item = DepctrField>, target: &Target) -> Self {
        fields.into_iter().fold(Self::none(target), |depctr, field| depctr.with(field, 0))
    }

    pub fn bits(self) -> u32 {
        self.0
    }

    pub fn get(self, field: DepctrField) -> u32 {
        (self.0 & field.mask()) >> field.mask().trailing_zeros()
    }

    pub fn with(self, field: DepctrField, count: u32) -> Self {
        Self(self.0 & !field.mask() | count << field.mask().trailing_zeros() & field.mask())
    }

    /// The fields that wait for something, with their counts.
    pub fn waits(self, target: &Target) -> impl Iterator<Item = (DepctrField, u32)> + use<> {
        DepctrField::all(target)
            .map(move |field| (field, self.get(field)))
            .filter(|(field, count)| *count < field.limit())
    }

    /// The wait that does the work of both.
    pub fn and(self, other: Self, target: &Target) -> Self {
        DepctrField::all(target).fold(Self::none(target), |both, field| {
            both.with(field, self.get(field).min(other.get(field)))
        })
    }
}
