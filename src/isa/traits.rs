//! The facts by which rules tell instructions apart.

use enumset::{EnumSet, EnumSetType};
use serde::{Deserialize, Serialize};

/// A fact about an instruction that some rule asks for. Rules name traits and never opcodes.
///
/// There may be any number. An instruction has its own copy of the first 64 only, so those are the
/// ones that can differ from its opcode's and the ones most often asked for. The rest it finds with
/// its opcode, where they cost no memory for each instruction. A new one goes at the end.
#[derive(Debug, Hash, EnumSetType, Serialize, Deserialize)]
#[enumset(repr = "array", serialize_repr = "list")]
pub(crate) enum Trait {
    // What follows from an instruction's operands or its place.
    /// Inside a bundle, after its header.
    Bundled,
    /// Written by the user as inline assembly, and so unseen by the compiler's passes. In MIR, inline
    /// assembly that has any code.
    FromInlineAsm,
    /// Uses GDS, whether always or through its `gds` flag.
    Gds,
    /// Writes only part of its destination register.
    PartialResult,
    /// A matrix instruction with an FP8 source, which doubles its passes.
    Fp8Source,
    /// An access with a cache policy of its own, such as `glc`, `sc1` or `scope:`.
    Coherent,

    // What follows from the opcode, unless operands or place say otherwise.
    Load,
    Store,
    Global,
    VcczBranch,
    Call,
    /// Leaves the function: a return, a tail call or the end of the program.
    Return,

    // The unit that runs it. As in LLVM, an LDS DMA transfer is also a `Valu`.
    Salu,
    Valu,
    Smem,
    Vmem,
    Ds,
    Export,
    LdsDirect,

    // What the passes ask of every instruction.
    /// Yields no machine code.
    Meta,
    Debug,
    Bundle,
    InlineAsm,
    /// A wait that the compiler may weaken or drop.
    Soft,
    /// Not in our tables, so nothing is known of its effects.
    Unknown,
    Terminator,
    Branch,
    NoFallthrough,
    Nop,
    Clause,
    DelayAlu,
    SetVgprMsb,
    SetReg,
    SetVskip,
    Message,
    MessageReturn,
    Barrier,
    BarrierSignal,
    BarrierWait,
    BarrierState,
    BarrierWritesScc,
    GlobalInvalidate,
    GlobalWriteback,
    Vinterp,
    /// `Mfma`, `AccRead` and `AccWrite` together.
    Mai,
    Mfma,
    Wmma,
    Swmmac,
    Trans,

    // Memory.
    AtomicReturn,
    AtomicNoReturn,
    FpAtomic,
    Buffer,
    TypedBuffer,
    Image,
    /// Has the FLAT encoding, which `Global` and `Scratch` share.
    Flat,
    Scratch,
    Sampler,
    PointSample,
    Bvh,
    /// An image instruction of gfx10 whose address registers are not consecutive.
    Nsa,
    LdsDma,
    LdsToMemory,
    AlwaysGds,
    Addtid,
    AsyncBarrierArrive,
    DsNop,
    BufferSmem,
    ScalarStore,
    /// Loads half a register and keeps the rest without reading it.
    TiedSourceUnread,
    CountsVm,
    CountsLgkm,
    /// A cache operation that LLVM gives no place on any counter.
    Uncounted,
    CacheControl,
    CacheInvalidate,
    L2Writeback,
    DcacheWriteback,

    // Vector ALU.
    Compare,
    DoublePrecision,
    Dpp,
    Dual,
    Dot,
    Vintrp,
    DivFmas,
    FmaF64,
    Shift64,
    /// Takes a lane mask or carry from an SGPR or from VCC.
    MaskReader,
    Permlane,
    ReadLane,
    ReadFirstLane,
    WriteLane,
    Fp8Result,
    /// Packed arithmetic, whose `op_sel` picks halves of the sources and not of the result.
    Packed,
    VectorMove,
    VNop,

    // Matrix cores.
    AccRead,
    AccWrite,
    Xdl,
    Dgemm,
    SlowerWithFp8,
    /// A WMMA on floats of 8 bits or fewer, with a K of 64 or of 128.
    NarrowK64,
    NarrowK128,

    // Scalar ALU and program control.
    Sopp,
    /// A scalar instruction that does no real work in the scalar ALU.
    WeakSalu,
    GetReg,
    DenormMode,
    SetHalt,
    SetPriority,
    ScalarMove,
    ScalarMovrel,
    TraceData,

    // Control flow.
    IndirectBranch,
    ReturnToEpilog,
    ReturnFromTrap,
    EndProgram,
    Trap,
    GetPc,
    SetPc,

    // Asynchronous transfers, and the marks by which MIR waits for them.
    AsyncTransfer,
    TensorTransfer,
    AsyncMark,
    AsyncMarkWait,

    /// An access of 16 bits or fewer, whose data are in this half of the register that it names.
    LowHalf,
    HighHalf,
    Prefetch,
    /// A WMMA that is two instructions in one, of which the first loads its scales.
    Scaled,
}

pub(crate) type Traits = EnumSet<Trait>;

/// A bit for each trait.
#[inline(always)]
pub(crate) fn words_of(traits: Traits) -> [u64; Traits::bit_width().div_ceil(64) as usize] {
    traits.as_array_truncated()
}

/// An instruction's own copy of the first traits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OwnTraits(u64);

impl OwnTraits {
    pub fn of(traits: Traits) -> Self {
        Self(words_of(traits)[0])
    }

    /// Together with the rest of its opcode's. Where a caller asks only for the first, as most do,
    /// the opcode's are never loaded.
    #[inline(always)]
    pub fn over(self, of_opcode: Traits) -> Traits {
        let mut words = words_of(of_opcode);
        words[0] = self.0;
        Traits::from_array_truncated(words)
    }

    pub fn set(&mut self, traits: Traits, holds: bool) {
        let [bits, rest @ ..] = words_of(traits);
        debug_assert!(rest.iter().all(|word| *word == 0), "{traits:?} belongs to opcodes");
        self.0 = if holds { self.0 | bits } else { self.0 & !bits };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_instruction_overrules_the_first_traits_and_shares_the_rest() {
        let of_opcode = Trait::VcczBranch | Trait::Salu | Trait::SetPc;
        let mut own = OwnTraits::of(of_opcode);
        own.set(Trait::Bundled | Trait::Return, true);
        own.set(Trait::VcczBranch.into(), false);
        assert_eq!(
            own.over(of_opcode),
            Trait::Bundled | Trait::Return | Trait::Salu | Trait::SetPc
        );
        assert_eq!(own.over(Traits::empty()), Trait::Bundled | Trait::Return | Trait::Salu);
    }
}
