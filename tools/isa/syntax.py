"""Learns from the printed specimens how each machine opcode is written in assembly."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from facts import Meanings
from llvm import Opcode

GENERATIONS = [
    (r"_gfx12", (12,)),
    (r"_gfx11", (11,)),
    (r"_gfx10", (10,)),
    (r"_gfx80", (8,)),
    (r"_vi$", (8, 9)),
    (r"_gfx9|_vi_", (9,)),
    (r"_gfx6_gfx7$|_si$", (6, 7)),
    (r"_gfx7$|_ci$", (7,)),
    (r"_gfx6$", (6,)),
    (r"", (6, 7, 8, 9)),
]
SUFFIXES = {"_e64_dpp": "E64Dpp", "_e32": "E32", "_e64": "E64", "_dpp": "Dpp", "_sdwa": "Sdwa"}
# Names that the assembler takes and that no generation prints.
ALIASES = {"v_accvgpr_read_b32": ["v_accvgpr_read"], "v_accvgpr_write_b32": ["v_accvgpr_write"]}
REGISTER = re.compile(r"\b([vas])\[?(\d+)")
# Constants that stand between commas, and not after a modifier's name.
POSITIONAL_ROLES = {"Immediate", "Literal", "Offset", "Attribute", "Src0", "Src1", "Other"}

Position = tuple[str, tuple[int, ...]]


@dataclass(frozen=True)
class Form:
    mnemonic: str
    encoding: str
    positions: tuple[Position, ...]
    size: int
    opcode: str
    generations: tuple[int, ...]
    packed: bool
    machine: str


def split_operands(text: str) -> list[str]:
    """The positional operands, without the modifiers that follow the last."""
    text = re.sub(r"\s*\w+:\[[^\]]*\]|\s*/\*.*?\*/", "", text)
    pieces, depth = [""], 0
    for character in text:
        depth += (character in "[(") - (character in "])")
        if character == "," and not depth:
            pieces.append("")
        elif character != " " or not depth:
            pieces[-1] += character
    # An export has no comma after its target.
    words = pieces[0].split()[:2] if "mrt0" in text else pieces[0].split()[:1]
    return words + [piece.split()[0] for piece in pieces[1:]]


def position_of(token: str, real: Opcode, described: Opcode) -> Position:
    """What may stand at this place, and which operands of `described` it gives."""
    if token in ("off", "vcc", "vcc_lo"):
        return token[:3].capitalize(), ()
    if token == "m0":
        return "Scalar", ()
    indexes, files = [], set()
    for file, number in REGISTER.findall(token):
        for index, (register, allowed) in enumerate(real.specimen_operands):
            if re.match(rf"{file.upper()}GPR{number}(?!\d)", register):
                indexes.append(index)
                files |= set(allowed)
    if not indexes:
        return "Constant", ()
    names = [operand.name for operand in described.operands]
    same = (real.operands[index].name for index in indexes)
    mapped = {
        index if name < 0 else names.index(name)
        for index, name in zip(indexes, same, strict=True)
        if name < 0 or name in names
    }
    mapped |= {index for index, operand in enumerate(described.operands) if operand.tie in mapped}
    kind = "Scalar" if files == {"s"} else "Source" if "s" in files else "Vector"
    return ("List" if token.startswith("[") else kind), tuple(sorted(mapped))


def with_constants(
    positions: list[Position], described: Opcode, roles: list[str]
) -> tuple[Position, ...]:
    """The specimen's constants are all zero, so they are matched with operands by their order."""
    constants = [
        index
        for index, role in enumerate(roles)
        if role in POSITIONAL_ROLES and not described.operands[index].register
    ]
    # `s_setreg_imm32_b32` prints its two the other way round.
    left = iter(sorted(constants, key=lambda index: roles[index] != "Immediate"))
    return tuple(
        (kind, tuple(islice(left, 1)) if kind == "Constant" else indexes)
        for kind, indexes in positions
    )


def encoding_of(mnemonic: str, real: Opcode) -> tuple[str, str]:
    suffix = next((suffix for suffix in SUFFIXES if mnemonic.endswith(suffix)), "")
    implied = "Dpp" if "_dpp" in real.opcode else "Sdwa" if "_sdwa" in real.opcode else "Plain"
    return mnemonic.removesuffix(suffix), SUFFIXES.get(suffix, implied)


def halves_of(real: Opcode) -> list[str]:
    """A dual instruction is two mnemonics; each is learnt from its pairing with a plain move."""
    halves = real.specimen.strip().split(" :: ")
    if len(halves) == 1:
        return halves
    others = reversed(halves)
    return [
        h for h, other in zip(halves, others, strict=True) if other.startswith("v_dual_mov_b32")
    ]


def forms(opcodes: dict[str, Opcode], meanings: Meanings) -> Iterator[Form]:
    pseudos_of: dict[str, list[Opcode]] = defaultdict(list)
    for pseudo in opcodes.values():
        for name in pseudo.machine:
            pseudos_of[name].append(pseudo)
    for real in opcodes.values():
        if real.pseudo:
            continue
        described = min(
            pseudos_of[real.opcode] or [real],
            key=lambda pseudo: (
                len(pseudo.operands) != len(real.operands),
                "twoaddr" in pseudo.opcode,
                len(pseudo.opcode),
            ),
        )
        family = real.opcode.rpartition("_X_")[2]
        generations = next(found for pattern, found in GENERATIONS if re.search(pattern, family))
        if f"{described.opcode}_gfx9" in opcodes and described.opcode.startswith("DS_"):
            # From gfx9 on, the twin that does not read M0 is the one in use.
            generations = tuple(generation for generation in generations if generation < 9)
        for half in halves_of(real):
            spelt, _, operands = half.partition(" ")
            mnemonic, encoding = encoding_of(spelt, real)
            if encoding == "Plain" and described.opcode.endswith("_e64"):
                encoding = "E64"
            tokens = split_operands(operands) if operands.strip() else []
            tokens = [token for token in tokens if token != "gds"]
            places = [position_of(token, real, described) for token in tokens]
            positions = with_constants(places, described, meanings.roles_of(described))
            # The specimen's modifiers are all zero, so only a default of one gets printed.
            packed = "op_sel_hi" in operands
            for name in (mnemonic, *ALIASES.get(mnemonic, ())):
                yield Form(
                    mnemonic=name,
                    encoding=encoding,
                    positions=positions,
                    size=real.size,
                    opcode=described.opcode,
                    generations=generations,
                    packed=packed,
                    machine=real.opcode,
                )
