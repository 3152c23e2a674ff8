//! What each opcode is and does, from `assets/isa/opcodes.ron`.

use std::borrow::Cow;
use std::sync::LazyLock;

use enumset::{EnumSet, EnumSetType};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Feature, Register, Target, WaitForm};

/// A fact about an instruction that some rule asks for. Rules name traits and never opcodes.
#[derive(Debug, Hash, EnumSetType, Serialize, Deserialize)]
#[enumset(repr = "u128", serialize_repr = "list")]
pub(crate) enum Trait {
    // The unit that runs it. As in LLVM, an LDS DMA transfer is also a `Valu`.
    Salu,
    Valu,
    Smem,
    Vmem,
    Ds,
    Export,
    LdsDirect,

    // Memory.
    Load,
    Store,
    AtomicReturn,
    AtomicNoReturn,
    FpAtomic,
    Buffer,
    TypedBuffer,
    Image,
    /// Has the FLAT encoding, which `Global` and `Scratch` share.
    Flat,
    Global,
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
    GlobalInvalidate,
    GlobalWriteback,
    L2Writeback,
    DcacheWriteback,

    // Vector ALU.
    Compare,
    Trans,
    DoublePrecision,
    Dpp,
    Dual,
    Dot,
    Vintrp,
    Vinterp,
    DivFmas,
    FmaF64,
    Shift64,
    /// Takes a lane mask or carry from an SGPR or from VCC.
    MaskReader,
    Permlane,
    ReadLane,
    ReadFirstLane,
    WriteLane,
    Fp4Result,
    Fp8Result,
    /// Packed arithmetic, whose `op_sel` picks halves of the sources and not of the result.
    Packed,
    VectorMove,
    VNop,

    // Matrix cores. `Mai` is `Mfma`, `AccRead` and `AccWrite` together.
    Mai,
    Mfma,
    AccRead,
    AccWrite,
    Wmma,
    Swmmac,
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
    Nop,
    Clause,
    DelayAlu,
    GetReg,
    SetReg,
    DenormMode,
    SetHalt,
    SetPriority,
    SetVskip,
    SetVgprMsb,
    ScalarMove,
    ScalarMovrel,
    Message,
    MessageReturn,
    TraceData,
    Barrier,
    BarrierSignal,
    BarrierWait,
    BarrierState,
    BarrierWritesScc,

    // Control flow.
    Terminator,
    Branch,
    VcczBranch,
    IndirectBranch,
    NoFallthrough,
    Call,
    /// Leaves the function: a return, a tail call or the end of the program.
    Return,
    ReturnToEpilog,
    ReturnFromTrap,
    EndProgram,
    Trap,
    GetPc,
    SetPc,

    // Known to the compiler only.
    /// Yields no machine code.
    Meta,
    Debug,
    Bundle,
    InlineAsm,
    /// A wait that the compiler may weaken or drop.
    Soft,
    /// Not in our tables, so nothing is known of its effects.
    Unknown,

    // Facts about one instruction rather than its opcode; loaders set them.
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
}

pub(crate) type Traits = EnumSet<Trait>;

/// What an operand is for. The first group are registers, the second constant fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Role {
    Dst,
    ScalarDst,
    Src0,
    Src1,
    Src2,
    Data,
    Address,
    /// A buffer or image descriptor, or a sampler.
    Resource,
    ScalarOffset,
    Other,

    /// The one constant of a control instruction, or an export's target.
    Immediate,
    Offset,
    Gds,
    WaitExp,
    WaitVdst,
    WaitVsrc,
    DstSel,
    OpSel,
    Src0Modifiers,
    Src2Modifiers,
    FormatA,
    FormatB,
    /// The halves of the constant that `s_setreg_imm32` or `s_setvskip` takes its bits from.
    ConstantLow,
    ConstantHigh,
}

impl Role {
    pub fn is_field(self) -> bool {
        self as u8 >= Self::Immediate as u8
    }
}

/// What a group of opcodes has in common. Operands are numbered as in MIR, results first.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Facts {
    pub traits: Traits,
    /// How many of the leading operands are written.
    pub results: usize,
    pub roles: Vec<Role>,
    /// Pairs of a source and the result that shares its register.
    pub ties: Vec<(usize, usize)>,
    /// Pairs of an operand and the field of `s_set_vgpr_msb` that selects its bank of VGPRs.
    pub banks: Vec<(usize, u8)>,
    pub reads: Vec<Register>,
    pub writes: Vec<Register>,
    /// Matrix passes on gfx908, gfx90a, gfx942, gfx950 and gfx1250.
    passes: Vec<u32>,
    pub wait: Option<WaitForm>,
    names: &'static str,
}

/// An opcode, under the name that LLVM gives it in MIR.
#[derive(Debug)]
pub(crate) struct Opcode {
    pub name: &'static str,
    pub facts: &'static Facts,
    /// Whether it is the twin that works on halves of registers.
    pub is_true16: bool,
}

static FACTS: LazyLock<Vec<Facts>> = LazyLock::new(|| {
    super::embedded("isa/opcodes.ron", include_str!("../../assets/isa/opcodes.ron"))
});

static OPCODES: LazyLock<FxHashMap<&'static str, Opcode>> = LazyLock::new(|| {
    let group = |facts: &'static Facts| {
        facts.names.split_ascii_whitespace().map(move |name| (name, Opcode::new(name, facts)))
    };
    // Collected first, so that the table is made once at its full size.
    FACTS.iter().flat_map(group).collect::<Vec<_>>().into_iter().collect()
});

static UNKNOWN_FACTS: LazyLock<Facts> =
    LazyLock::new(|| Facts { traits: Trait::Unknown.into(), ..Facts::default() });

static UNKNOWN: LazyLock<Opcode> = LazyLock::new(|| Opcode::new("", &UNKNOWN_FACTS));

impl Opcode {
    fn new(name: &'static str, facts: &'static Facts) -> Self {
        Self { name, facts, is_true16: name.contains("_t16") }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        OPCODES.get(name).or_else(|| OPCODES.get(&*without_data_width(name)))
    }

    /// Stands for any instruction that the tables lack.
    pub fn unknown() -> &'static Self {
        &UNKNOWN
    }

    /// Its name without what tells apart the forms of one matrix instruction.
    pub fn operation(&self) -> &'static str {
        let end = ["_mac", "_vgprcd", "_e64"].iter().filter_map(|form| self.name.find(form)).min();
        &self.name[..end.unwrap_or(self.name.len())]
    }

    /// How many passes a matrix instruction takes when no source is FP8; 0 for any other.
    pub fn passes(&self, target: &Target) -> u32 {
        use Feature::{Gfx90aInsts, Gfx940Insts, Gfx950Insts, Gfx1250Insts};
        let newest = [Gfx90aInsts, Gfx940Insts, Gfx950Insts, Gfx1250Insts]
            .iter()
            .rposition(|feature| target.has(*feature));
        self.facts.passes.get(newest.map_or(0, |index| index + 1)).copied().unwrap_or(0)
    }
}

impl PartialEq for Opcode {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// The table has one `IMAGE_LOAD_V2` for `IMAGE_LOAD_V1_V2` to `IMAGE_LOAD_V5_V2`.
fn without_data_width(name: &str) -> Cow<'_, str> {
    let is_widths = |part: &[u8]| matches!(part, [b'_', b'V', b'1'..=b'9', b'_', b'V']);
    match name.as_bytes().windows(5).position(is_widths) {
        Some(at) => format!("{}{}", &name[..at], &name[at + 3..]).into(),
        None => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn image_opcodes_are_found_in_any_data_width() {
        let sample = Opcode::named("IMAGE_SAMPLE_V4_V2_nsa_gfx10").unwrap();
        assert!(sample.facts.traits.is_superset(Trait::Sampler | Trait::Nsa));
        assert!(Opcode::named("IMAGE_SAMPLE_V4_V99").is_none());
    }

    #[test]
    fn passes_depend_on_the_processor() {
        let mfma = Opcode::named("V_MFMA_F32_16X16X16F16_e64").unwrap();
        let passes = |name| mfma.passes(&Target::parse(name).unwrap());
        assert_eq!([passes("gfx908"), passes("gfx90a"), passes("gfx942")], [8, 8, 4]);
    }
}
