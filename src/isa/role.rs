//! What each operand of an opcode is for.

use enum_map::Enum;
use enumset::EnumSetType;
use serde::Deserialize;

/// Those before `Immediate` may be registers. The others are fields: constants in the machine code,
/// with the values that they have in LLVM's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, Deserialize)]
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

    /// The 16 bits of a control or SOPK instruction, without a sign, or an export's target.
    Immediate,
    /// A constant that can be no register, as in `v_fmaak_f32` or `s_setreg_imm32_b32`.
    Literal,

    // Waits within an instruction.
    WaitExp,
    WaitVdst,
    WaitVsrc,

    // Memory.
    Offset,
    Offset0,
    Offset1,
    Gds,
    /// `glc`, `sc1`, `scope:` and the like, together.
    CachePolicy,
    Offen,
    Idxen,
    Addr64,
    Swizzled,
    BufferFormat,
    Tfe,
    Dmask,
    Dim,
    Unorm,
    R128,
    A16,
    D16,
    Lwe,
    Da,

    // Exports and interpolation.
    Done,
    RowEnable,
    ValidMask,
    Compressed,
    /// A bit for each source of an export that is not `off`.
    Enabled,
    Attribute,
    Channel,
    High,

    // Vector ALU. These three hold [`SourceModifier`]s, and each stands just before its source.
    Src0Modifiers,
    Src1Modifiers,
    Src2Modifiers,
    // These four are zero, since LLVM keeps their bits with the sources.
    OpSel,
    OpSelHi,
    NegLo,
    NegHi,
    Clamp,
    Omod,
    BitOp3,
    ByteSel,
    ScaleSel,

    /// Absent where `Dpp8` says which lanes are read.
    DppControl,
    Dpp8,
    RowMask,
    BankMask,
    BoundControl,
    FetchInactive,

    // SDWA.
    DstSel,
    DstUnused,
    Src0Sel,
    Src1Sel,

    // Matrix cores.
    Cbsz,
    Abid,
    Blgp,
    FormatA,
    FormatB,
    IndexKey,
    ReuseA,
    ReuseB,
    ScaleA,
    ScaleB,
    ScaleFormatA,
    ScaleFormatB,
}

impl Role {
    pub const SOURCE_MODIFIERS: [Self; 3] =
        [Self::Src0Modifiers, Self::Src1Modifiers, Self::Src2Modifiers];

    /// The fields for which LLVM may have a twin opcode in place of an operand. Any instruction
    /// can have them, after the operands that its opcode lists.
    pub const UNLISTED: [Self; 8] = [
        Self::Offen,
        Self::Idxen,
        Self::Addr64,
        Self::Tfe,
        Self::Done,
        Self::RowEnable,
        Self::Dpp8,
        Self::FetchInactive,
    ];

    pub fn is_field(self) -> bool {
        self as u8 >= Self::Immediate as u8
    }

    /// Whether it is a field whose zero asks for nothing.
    pub fn is_off_at_zero(self) -> bool {
        self.is_field() && !matches!(self, Self::DstSel | Self::FormatA | Self::FormatB)
    }
}

/// What is done to a source before it is used, by its bit in the source's field of modifiers.
#[derive(Debug, EnumSetType, Deserialize)]
#[enumset(repr = "u8")]
pub(crate) enum SourceModifier {
    Neg,
    /// In packed arithmetic, `neg_hi`.
    Abs,
    OpSel,
    /// Outside packed arithmetic, the first source's is the result's `op_sel`.
    OpSelHi,
    Sext,
}
