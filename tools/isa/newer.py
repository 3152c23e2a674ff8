"""What LLVM 23 has beyond LLVM 22.

Its library describes each opcode but names no operand, and has no figures for occupancy. So a new
opcode or processor takes those from the closest relative that LLVM 22 has.
"""

import ctypes
import re
import struct
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from library import TRIPLE, call, memory, read, target
from llvm import Dump, Opcode, Processor

# Places among the constructors that a `llvm::Target` lists.
MAKE_OPCODES, MAKE_SUBTARGET = 8, 11
DESCRIPTOR, OPERAND = "<IHBBHBBHHQQ", "hBBH"
PSEUDO, LOAD_AND_STORE = 1 << 3, 3 << 19
FAMILY = re.compile(r"_gfx(13|1170)")
# Ends the name of an opcode's new list of operands, where its registers have moved.
REORDERED = "_llvm23"
# The features that size a processor's register files and its LDS.
SIZES = re.compile("1536-physical-vgprs|1024-addressable-vgprs|addressablelocalmemorysize.*|cumode")
# They only mark a place, and nothing older is like them.
MARKS = {"ASYNCMARK": "WAVE_BARRIER", "WAIT_ASYNCMARK": "SCHED_BARRIER"}


@dataclass(frozen=True)
class Descriptor:
    is_pseudo: bool
    results: int
    # `r` for a register, `t` for a tied one and `i` for a constant.
    shape: str
    effects: tuple[int, ...]
    types: tuple[int, ...]


def assemble(text: str, *flags: str) -> subprocess.CompletedProcess[bytes]:
    command = ["clang-23", "-cc1as", "-triple", TRIPLE, "-filetype", "obj", *flags, "-o", "-"]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=False)


@cache
def names_in_help() -> tuple[list[str], list[str]]:
    """The processors and the features."""
    parts = assemble("", "-target-feature", "+help").stderr.decode().split("Available features")
    processors = re.findall(r"^\s+(gfx[\w-]+)", parts[0], re.M)
    return processors, re.findall(r"^  (\S+) +- ", parts[1], re.M)


@cache
def features_of(processor: str) -> frozenset[str]:
    text = struct.pack("4QBB", memory(32, TRIPLE.encode()), 0, 0, 0, 3, 1)
    triple = memory(256)
    call("_ZN4llvm6TripleC1ERKNS_5TwineE", triple, text)
    make = read(target(), "16Q")[MAKE_SUBTARGET]
    subtarget = call(make, triple, processor.encode(), len(processor), b"", 0)
    check = "_ZNK4llvm15MCSubtargetInfo13checkFeaturesENS_9StringRefE"
    _, features = names_in_help()
    return frozenset(
        it for it in features if call(check, subtarget, f"+{it}".encode(), len(it) + 1) & 1
    )


def processors(dump: Dump) -> Iterator[Processor]:
    """The old ones with the features that only LLVM 23 names, and then the new ones."""
    known = {each.processor: each for each in dump.processors}
    all_names, _ = names_in_help()
    for each in dump.processors:
        later = features_of(each.processor) - set(dump.features)
        yield replace(each, features=[*each.features, *sorted(later)])
    for name in (it for it in all_names if it not in known):
        own = features_of(name)

        def distance(other: str, own: frozenset[str] = own) -> tuple[int, int]:
            differences = own ^ features_of(other)
            return sum(bool(SIZES.fullmatch(it)) for it in differences), len(differences)

        relative = known[min((it for it in all_names if it in known), key=distance)]
        # To the rules, that feature means the chips, and gfx13 shares only their instructions.
        features = own - {"gfx1250-insts"} if "gfx13-insts" in own else own
        yield replace(relative, processor=name, canonical=name, features=sorted(features))


@cache
def descriptors() -> dict[str, Descriptor]:
    last, offsets, text, _, _, count = read(call(read(target(), "16Q")[MAKE_OPCODES]), "5QI")
    size, found = struct.calcsize(DESCRIPTOR), {}
    for number, offset in enumerate(read(offsets, f"{count}I")):
        fields = read(last - size * number, DESCRIPTOR)
        _, listed, results, _, _, reads, writes, first, implicit, flags, traits = fields
        operands = [read(last + size + 6 * (first + it), OPERAND) for it in range(listed)]
        found[ctypes.string_at(text + offset).decode()] = Descriptor(
            is_pseudo=bool(flags & PSEUDO),
            results=results,
            shape="".join("i" if it[0] < 0 else "rt"[it[3] & 1] for it in operands),
            effects=(
                traits,
                flags & LOAD_AND_STORE,
                *read(last + size + 2 * implicit, f"{reads + writes}H"),
            ),
            types=tuple(it[2] for it in operands),
        )
    return found


def shape_of(opcode: Opcode) -> str:
    return "".join("rt"[it.tie >= 0] if it.register else "i" for it in opcode.operands)


class Relatives:
    """Finds the opcode of LLVM 22 that one of LLVM 23 is most like."""

    def __init__(self, opcodes: dict[str, Opcode]):
        self.by_shape: dict[tuple[bool, int, str], list[str]] = defaultdict(list)
        self.opcodes = opcodes
        for name, own in descriptors().items():
            if name in opcodes and shape_of(opcodes[name]).rstrip("i") == own.shape.rstrip("i"):
                self.by_shape[own.is_pseudo, own.results, own.shape.rstrip("i")].append(name)

    def of(self, name: str) -> str | None:
        own, words = descriptors()[name], set(name.split("_"))
        alike = self.by_shape[own.is_pseudo, own.results, own.shape.rstrip("i")]
        twins = (FAMILY.sub(family, name) for family in ("_gfx1250", "_gfx12", "_gfx11"))

        def likeness(other: str) -> tuple[bool, bool, bool, int, int]:
            theirs, shared = descriptors()[other], words & set(other.split("_"))
            same = (theirs.effects == own.effects, theirs.shape == own.shape)
            return *same, theirs.types == own.types, len(shared), -len(other)

        twin = next((it for it in twins if it in self.opcodes and it in alike), None)
        return MARKS.get(name) or twin or max(alike, key=likeness, default=None)


def opcodes(old: dict[str, Opcode], relatives: Relatives, chosen: tuple[str, ...]) -> list[Opcode]:
    """The new pseudos, the new machine opcodes whose names begin so, and new lists of operands."""
    found = []
    for name, own in descriptors().items():
        if name in old and own.is_pseudo and name.startswith("V_WMMA"):
            if shape_of(old[name]).rstrip("i") != own.shape.rstrip("i"):
                found.append(without_first_modifiers(old[name], own))
        elif name not in old and (own.is_pseudo or name.startswith(chosen)):
            if relative := relatives.of(name):
                found.append(replace(old[relative], opcode=name, machine=[]))
            else:
                print(f"no relative of {name}")
    return found


def without_first_modifiers(opcode: Opcode, now: Descriptor) -> Opcode:
    """Some matrix instructions have lost the modifiers of their first two sources."""
    kept = [each for index, each in enumerate(opcode.operands) if index not in (1, 3)]
    changed = replace(opcode, opcode=opcode.opcode + REORDERED, operands=kept, machine=[])
    if shape_of(changed).rstrip("i") != now.shape.rstrip("i"):
        raise SystemExit(f"{opcode.opcode} has changed in another way")
    return changed


def spellings(old: dict[str, Opcode]) -> Iterator[tuple[str, str]]:
    """Each new machine opcode, and the mnemonic that its name suggests."""
    ending = re.compile(r"_(t16|fake16|e32|e64|dpp8?|w32|w64|twoaddr|V\d|VBUFFER|SADDR|gfx\d).*")
    for name, own in descriptors().items():
        if name not in old and not own.is_pseudo and "_X_" not in name:
            yield name, ending.sub("", name).lower()
