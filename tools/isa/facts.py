"""Turns LLVM's description of an opcode into the facts of src/isa/opcode.rs."""

import re
from dataclasses import dataclass

from llvm import Opcode

# Bits of LLVM's TSFlags.
FLAG_TRAITS = {
    "Salu": [0],
    "Valu": [1],
    "Sopp": [6],
    "Packed": [12],
    "Vintrp": [13],
    "Dpp": [15],
    "Trans": [16],
    "Buffer": [17, 18],
    "TypedBuffer": [18],
    "Smem": [19],
    "Image": [20, 21, 22],
    "Vmem": [17, 18, 20, 21, 22, 24],
    "Sampler": [22],
    "Export": [23],
    "Flat": [24],
    "Ds": [25],
    "LdsDirect": [28],
    "Vinterp": [29],
    "CountsVm": [32],
    "CountsLgkm": [34],
    "ScalarStore": [39],
    "Global": [51],
    "FpAtomic": [53],
    "Mai": [54],
    "Dot": [55],
    "Scratch": [56],
    "AtomicNoReturn": [57],
    "AtomicReturn": [58],
    "Wmma": [59],
    "TiedSourceUnread": [60],
    "Swmmac": [63],
}
VOPC, TENSOR = 1 << 9, 1 << 38

# What LLVM's passes tell by the opcode itself. A pattern matches the whole name.
NAME_TRAITS = {
    "AccRead": r"V_ACCVGPR_READ_B32_e64",
    "AccWrite": r"V_ACCVGPR_WRITE_B32_e64",
    "Addtid": r"DS_(READ|WRITE)_ADDTID_B32",
    "AlwaysGds": r"DS_(GWS_.*|ORDERED_COUNT|(ADD|SUB)_GS_REG_RTN)",
    "AsyncBarrierArrive": r"DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64",
    "AsyncMark": r"ASYNCMARK",
    "AsyncMarkWait": r"WAIT_ASYNCMARK",
    "AsyncTransfer": r"(GLOBAL|CLUSTER)_.*_ASYNC_.*|DS_ATOMIC_ASYNC_.*",
    "Barrier": r"S_BARRIER",
    "BarrierSignal": r"S_BARRIER_SIGNAL_.*",
    "BarrierState": r"S_GET_BARRIER_STATE_.*",
    "BarrierWait": r"S_BARRIER_WAIT",
    "BarrierWritesScc": r"S_BARRIER_(LEAVE(_IMM)?|SIGNAL_ISFIRST_.*)",
    "BufferSmem": r"S_(BUFFER_|ATC_PROBE_BUFFER).*",
    "Bundle": r"BUNDLE",
    "CacheControl": r"BUFFER_(WB|INV|GL\d_INV).*|GLOBAL_(WB|INV|WBINV)|S_(DCACHE|GL1)_(WB|INV).*",
    "CacheInvalidate": r"BUFFER_(WBINVL1.*|GL\d_INV)",
    "Clause": r"S_CLAUSE",
    "DcacheWriteback": r"S_DCACHE_WB",
    "Debug": r"DBG_.*",
    "DelayAlu": r"S_DELAY_ALU",
    "DenormMode": r"S_DENORM_MODE",
    "DivFmas": r"V_DIV_FMAS_F(32|64)_e64",
    "DsNop": r"DS_NOP",
    "Dual": r"V_DUAL_.*",
    "EndProgram": r"S_ENDPGM.*",
    "FmaF64": r"V_FMAC?_F64_(e32|e64|dpp)",
    "GetPc": r"S_GETPC_B64.*",
    "GetReg": r"S_GETREG_B32.*",
    "GlobalInvalidate": r"GLOBAL_INV",
    "GlobalWriteback": r"GLOBAL_WB(INV)?",
    "HighHalf": r"(BUFFER|GLOBAL|SCRATCH|FLAT|DS)_(?!.*FORMAT).*_D16_HI(_.*)?",
    "InlineAsm": r"INLINEASM(_BR)?",
    "L2Writeback": r"BUFFER_WBL2",
    "LdsToMemory": r"BUFFER_STORE_LDS_DWORD",
    "LowHalf": r"(BUFFER|GLOBAL|SCRATCH|FLAT|DS)_(?!.*(FORMAT|_HI|_t16|LDS))"
    r"(.*_D16|STORE_(BYTE|SHORT)|WRITE_B(8|16))(_.*)?",
    "MaskReader": r"V_((ADDC|SUBB|SUBBREV)_U32|CNDMASK_B(32|16_\w+16))_(e32|e64|dpp|e64_dpp)"
    r"|V_DIV_FMAS_F(32|64)_e64",
    "Message": r"S_SENDMSG(HALT)?",
    "MessageReturn": r"S_SENDMSG_RTN_B(32|64)",
    "Mfma": r"V_(MFMA|SMFMAC)_.*",
    "NarrowK64": r"V_WMMA_F\d\d_16X16X64_(FP8|BF8)_.*",
    "NarrowK128": r"V_WMMA_.*X128_(FP8|BF8|F8F6F4|F4)_.*",
    "Nop": r"S_NOP",
    "Nsa": r"IMAGE_.*_nsa_gfx10",
    "Permlane": r"V_PERMLANE(X?16(_VAR)?_B32_e64|64_B32|(16|32)_SWAP_B32_e\d\d|_\w+_B32_e64)",
    "Prefetch": r".*_PREFETCH_.*",
    "ReadFirstLane": r"V_READFIRSTLANE_B32",
    "ReadLane": r"V_READLANE_B32",
    "ReturnFromTrap": r"S_RFE_B64",
    "ReturnToEpilog": r"SI_RETURN_TO_EPILOG",
    "ScalarMove": r"S_MOV_B(32|64)",
    "ScalarMovrel": r"S_MOVREL[SD]_B(32|64)",
    "Scaled": r"V_WMMA_SCALE.*",
    "SetHalt": r"S_SETHALT",
    "SetPc": r"S_SETPC_B64|S_ADD_PC_I64",
    "SetPriority": r"S_SETPRIO",
    "SetReg": r"S_SETREG_(IMM32_)?B32(_mode)?",
    "SetVgprMsb": r"S_SET_VGPR_MSB",
    "SetVskip": r"S_SETVSKIP",
    "Shift64": r"V_(LSHLREV_B64|LSHRREV_B64|ASHRREV_I64)_e64",
    "SlowerWithFp8": r"V_(MFMA|WMMA)_.*_F8F6F4_.*",
    "Soft": r"S_WAIT.*_soft",
    "TensorTransfer": r"TENSOR_.*",
    "TraceData": r"S_TTRACEDATA",
    "Trap": r"S_TRAP",
    "VNop": r"V_NOP_(e32|e64|sdwa)",
    "VcczBranch": r"S_CBRANCH_VCCN?Z",
    "VectorMove": r"V_MOV_B32_e32",
    "WeakSalu": r"S_(SETVSKIP|VERSION|WAITCNT_(VS|VM|EXP|LGKM)CNT)",
    "WriteLane": r"V_WRITELANE_B32",
}

WAIT_FORMS = {
    "S_WAITCNT": "Packed",
    "S_WAITCNT_VSCNT": "WithRegister(Store)",
    "S_WAITCNT_VMCNT": "WithRegister(Load)",
    "S_WAITCNT_EXPCNT": "WithRegister(Export)",
    "S_WAITCNT_LGKMCNT": "WithRegister(Ds)",
    "S_WAITCNT_DEPCTR": "Depctr",
    "S_WAITCNT_lds_direct": "LdsDma",
    "S_WAIT_LOADCNT": "Single(Load)",
    "S_WAIT_DSCNT": "Single(Ds)",
    "S_WAIT_EXPCNT": "Single(Export)",
    "S_WAIT_STORECNT": "Single(Store)",
    "S_WAIT_SAMPLECNT": "Single(Sample)",
    "S_WAIT_BVHCNT": "Single(Bvh)",
    "S_WAIT_KMCNT": "Single(Km)",
    "S_WAIT_XCNT": "Single(X)",
    "S_WAIT_LOADCNT_DSCNT": "WithDs(Load)",
    "S_WAIT_STORECNT_DSCNT": "WithDs(Store)",
    "S_WAIT_ASYNCCNT": "Transfers",
    "S_WAIT_TENSORCNT": "Transfers",
    "S_WAIT_IDLE": "Idle",
}

# LLVM's operand names reach us as bare numbers, so each is found through an opcode that has it.
ROLE_EXAMPLES = {
    "Dst": [("V_ADD_F32_e32", 0)],
    "ScalarDst": [("V_ADDC_U32_e64", 1), ("SI_CALL", 0)],
    "Src0": [("V_ADD_F32_e32", 1)],
    "Src1": [("V_ADD_F32_e32", 2)],
    "Src2": [("V_MAC_F32_e32", 3)],
    "Data": [("GLOBAL_STORE_DWORD", 1), ("DS_WRITE2_B32", 1), ("DS_WRITE2_B32", 2)],
    "Address": [("GLOBAL_STORE_DWORD", 0), ("DS_WRITE2_B32", 0)],
    "Resource": [
        ("BUFFER_LOAD_DWORD_OFFEN", 2),
        ("IMAGE_STORE_V1_V2_gfx12", 3),
        ("IMAGE_SAMPLE_V1_V2_nsa_gfx10", 4),
        ("IMAGE_SAMPLE_nortn_V2_gfx12", 3),
    ],
    "ScalarOffset": [("BUFFER_LOAD_DWORD_OFFEN", 3)],
}
# Likewise for fields: an opcode, the number of an operand, and the roles from that one on.
FIELD_EXAMPLES = [
    ("S_NOP", 0, "Immediate"),
    ("S_FMAAK_F32", 3, "Literal"),
    ("EXP", 0, "Immediate"),
    ("EXP", 5, "ValidMask Compressed Enabled"),
    ("BUFFER_LOAD_DWORD_OFFEN", 4, "Offset CachePolicy Swizzled"),
    ("TBUFFER_LOAD_FORMAT_X_IDXEN", 5, "BufferFormat"),
    ("DS_WRITE2_B32", 3, "Offset0 Offset1 Gds"),
    ("DS_PARAM_LOAD", 1, "Attribute Channel WaitVdst WaitVsrc"),
    ("IMAGE_LOAD_V1_V1", 3, "Dmask Unorm CachePolicy R128 Tfe Lwe Da D16"),
    ("IMAGE_LOAD_V1_V1_gfx10", 4, "Dim Unorm CachePolicy R128 A16"),
    ("V_ADD_F32_sdwa", 1, "Src0Modifiers"),
    ("V_ADD_F32_sdwa", 3, "Src1Modifiers"),
    ("V_ADD_F32_sdwa", 5, "Clamp Omod DstSel DstUnused Src0Sel Src1Sel"),
    ("V_PK_FMA_F16", 5, "Src2Modifiers"),
    ("V_PK_ADD_F16", 6, "OpSel OpSelHi NegLo NegHi"),
    ("V_NOP_dpp", 0, "DppControl RowMask BankMask BoundControl"),
    ("V_NOP_dpp8_gfx10", 0, "Dpp8 FetchInactive"),
    ("V_BITOP3_B16_e64", 7, "BitOp3"),
    ("V_CVT_F16_BF8_e64", 3, "ByteSel"),
    ("V_CVT_SCALE_PK8_F16_BF8_e64", 3, "ScaleSel"),
    ("V_INTERP_P2_F16", 7, "High"),
    ("V_INTERP_P10_F32_inreg", 8, "WaitExp"),
    ("V_MFMA_I32_4X4X4I8_e64", 4, "Cbsz Abid Blgp"),
    ("V_SWMMAC_F16_16X16X32_F16_w32_twoaddr", 7, "IndexKey"),
    ("V_SWMMAC_F16_16X16X32_F16_w64_twoaddr", 7, "IndexKey"),
    ("V_SWMMAC_I32_16X16X128_IU8_w32_twoaddr", 7, "IndexKey"),
    ("V_WMMA_F32_16X16X128_F8F6F4_f4_f4_w32_twoaddr", 5, "FormatA FormatB"),
    ("V_WMMA_LD_SCALE_PAIRED_B32", 2, "ScaleA ScaleB ScaleFormatA ScaleFormatB ReuseA ReuseB"),
    ("V_DUAL_FMAAK_F32_X_FMAAK_F32_gfx11", 4, "Literal"),
]
# The halves of a dual instruction have names of their own for their sources' modifiers.
DUAL = "V_DUAL_FMA_F32_e64_X_FMA_F32_e64_e96_gfx1250"
FIELD_EXAMPLES += [(DUAL, 2 + 2 * source, f"Src{source % 3}Modifiers") for source in range(6)]

# Fields of the machine code for which LLVM has twin opcodes.
IMPLIED_FIELDS = {
    "Offen": r"T?BUFFER_.*_(OFFEN|BOTHEN).*",
    "Idxen": r"T?BUFFER_.*_(IDXEN|BOTHEN).*",
    "Addr64": r"T?BUFFER_.*_ADDR64.*",
    "Tfe": r"BUFFER_.*_TFE_.*",
    "Done": r"EXP.*_DONE.*",
    "RowEnable": r"EXP_ROW.*",
}

# What a constant in an operand is, by examples of LLVM's types of operand.
TYPE_EXAMPLES = {
    "B16": [("V_CMP_F_U16_e32", 0), ("V_ADD_U16_sdwa", 2)],
    "B32": [
        ("S_OR_B32", 1),
        ("S_ADD_F32", 1),
        ("S_FMAAK_F32", 3),
        ("V_OR_B32_sdwa", 2),
        ("V_ADD_F32_sdwa", 2),
        ("V_PK_ADD_I16", 2),
        ("V_PK_ADD_F32", 2),
        ("V_PK_MOV_B32", 2),
        ("V_MFMA_I32_4X4X4I8_e64", 3),
        ("V_MFMA_F32_4X4X1F32_e64", 3),
    ],
    "F16": [("S_ADD_F16", 1), ("V_FMA_MIX_F32", 2), ("V_FMAAK_F16", 3)],
    "Bf16": [("V_COS_BF16_e32", 1), ("V_FMA_MIXHI_BF16", 2)],
    "PackedF16": [("V_PK_ADD_F16", 2), ("V_PK_FMAC_F16_e32", 1), ("V_DOT2_F32_F16_dpp", 5)],
    "PackedBf16": [("V_PK_ADD_BF16", 2), ("V_DOT2_F32_BF16_dpp", 5)],
    "F64": [("V_TRUNC_F64_e32", 1), ("V_ADD_F64_e64_dpp", 5), ("V_MFMA_F64_4X4X4F64_e64", 3)],
}
IMPLICIT_REGISTERS = {"EXEC", "VCC", "M0", "SCC", "FLAT_SCR"}


@dataclass(frozen=True, order=True)
class Facts:
    traits: tuple[str, ...]
    results: int
    roles: tuple[str, ...]
    types: tuple[str, ...]
    implied: tuple[str, ...]
    ties: tuple[tuple[int, int], ...]
    banks: tuple[tuple[int, int], ...]
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    passes: tuple[int, ...]
    wait: str


class Meanings:
    """What LLVM's numbers for the names and the types of operands stand for."""

    def __init__(self, opcodes: dict[str, Opcode]):
        self.roles = {
            opcodes[opcode].operands[index].name: role
            for role, examples in ROLE_EXAMPLES.items()
            for opcode, index in examples
        } | {
            opcodes[opcode].operands[index].name: role
            for opcode, first, roles in FIELD_EXAMPLES
            for index, role in enumerate(roles.split(), first)
        }
        self.types = {
            opcodes[opcode].operands[index].type: name
            for name, examples in TYPE_EXAMPLES.items()
            for opcode, index in examples
        }

    def roles_of(self, opcode: Opcode) -> list[str]:
        traits = traits_of(opcode)
        roles = [self.roles.get(operand.name, "Other") for operand in opcode.operands]
        if "Sopp" not in traits and roles[:1] == ["Src0"] and not opcode.operands[0].register:
            roles[0] = "Immediate"
        if "Vintrp" in traits and "Attribute" not in roles:
            roles[-2:] = ["Attribute", "Channel"]
        formats = {"Cbsz": "FormatA", "Blgp": "FormatB"} if "SlowerWithFp8" in traits else {}
        return [formats.get(role, role) for role in roles]


def traits_of(opcode: Opcode) -> set[str]:
    traits = set(opcode.properties)
    traits |= {t for t, bits in FLAG_TRAITS.items() if any(opcode.flags >> b & 1 for b in bits)}
    traits |= {t for t, pattern in NAME_TRAITS.items() if re.fullmatch(pattern, opcode.opcode)}
    if opcode.flags & VOPC:
        traits.add("Compare")
    if "Valu" not in traits:
        traits.discard("Compare")
    if opcode.flags & TENSOR or ("Valu" in traits and traits & {"Buffer", "Flat"}):
        traits.add("LdsDma")
    if traits & {"Mai", "Wmma", "Swmmac"}:
        traits.discard("Packed")
    if "AlwaysGds" in traits:
        traits.add("Gds")
    if "Fp4Result" in traits:
        traits.remove("Fp4Result")
        traits.add("PartialResult")
    if "Dgemm" in traits:
        traits.discard("Xdl")
    return traits


def passes_of(opcode: Opcode, traits: set[str]) -> tuple[int, ...]:
    """Matrix passes on gfx908, gfx90a, gfx942, gfx950 and gfx1250."""
    if not traits & {"Mfma", "Wmma", "Swmmac"}:
        return ()
    if "SlowerWithFp8" in traits:
        # The scheduling class depends on the format fields; this is the figure without FP8.
        return (4 if "V_MFMA" in opcode.opcode and "16X16" in opcode.opcode else 8,) * 5
    return tuple(opcode.latency[p] for p in ("gfx908", "gfx90a", "gfx942", "gfx950", "gfx1250"))


def facts_of(opcode: Opcode, meanings: Meanings) -> Facts:
    traits, roles = traits_of(opcode), meanings.roles_of(opcode)
    while roles and roles[-1] == "Other" and not opcode.operands[len(roles) - 1].register:
        roles.pop()
    numbered = list(enumerate(opcode.operands))
    return Facts(
        traits=tuple(sorted(traits)),
        results=opcode.results,
        roles=tuple(roles),
        types=tuple(meanings.types.get(each.type, "") for each in opcode.operands[: len(roles)]),
        implied=tuple(
            role for role, pattern in IMPLIED_FIELDS.items() if re.fullmatch(pattern, opcode.opcode)
        ),
        ties=tuple((index, operand.tie) for index, operand in numbered if operand.tie >= 0),
        banks=tuple(
            (index, operand.bank) for index, operand in numbered if operand.bank is not None
        ),
        reads=tuple(name.lower() for name in opcode.reads if name in IMPLICIT_REGISTERS),
        writes=tuple(name.lower() for name in opcode.writes if name in IMPLICIT_REGISTERS),
        passes=passes_of(opcode, traits),
        wait=WAIT_FORMS.get(opcode.opcode.removesuffix("_soft"), ""),
    )
