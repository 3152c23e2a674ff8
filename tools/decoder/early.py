"""A disassembler for gfx6 and gfx7, of which LLVM has only an assembler.

Their operands are those of gfx8, mostly at the same places. So the assembler is asked, for each of
its mnemonics, which opcode of gfx8 has operands that it accepts, and by flipping that one's bits,
where each of them goes. A word is then moved into that opcode's form and shown to LLVM as gfx8.
"""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from formats import Format, formats, seeds
from graph import singles
from oracle import Oracle

MNEMONICS = Path(__file__).resolve().parents[2] / "assets" / "isa" / "mnemonics.ron"
SUFFIX = re.compile(r"_e(32|64)$")
SCALAR_READ, BUFFERS = 0b11000, (0b111000, 0b111010)
ADDR64, INDEX_AND_OFFSET = 1 << 15, 3 << 12
# gfx8 took s102 and s103 for the flat scratch base, and gave its place to the XNACK mask.
RENAMED = {
    "flat_scratch_lo": "s102",
    "flat_scratch_hi": "s103",
    "flat_scratch": "s[102:103]",
    "xnack_mask": "flat_scratch",
}


class Sample(NamedTuple):
    """An instruction as some processor encodes it."""

    word: int
    size: int
    mnemonic: str
    operands: str


class Likeness(NamedTuple):
    own: Sample
    later: Sample
    # The bits that stay where they are, and the others with their places in gfx8.
    same: int
    moved: tuple[tuple[int, int], ...]


def run_assembler(processor: str, lines: list[str]) -> tuple[str, dict[int, str]]:
    """What it prints, and its complaint about each line that has one, by the line's index."""
    command = ["llvm-mc-22", "-triple=amdgcn", f"-mcpu={processor}", "-show-encoding"]
    done = subprocess.run(command, input="\n".join(lines) + "\n", capture_output=True, text=True)
    errors = re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", done.stderr, re.M)
    return done.stdout, {int(line) - 1: cause for line, cause in errors}


def assemble(processor: str, lines: list[str]) -> list[Sample | None]:
    printed, errors = run_assembler(processor, lines)
    found = re.findall(r"^\t(\w+) *(.*?) *; encoding: \[(.*)\]", printed, re.M)
    assert len(found) + len(errors) == len(lines)
    samples = iter(found)

    def sample(mnemonic: str, operands: str, encoding: str) -> Sample:
        code = bytes.fromhex(encoding.replace("0x", "").replace(",", ""))
        return Sample(int.from_bytes(code, "little"), len(code), mnemonic, operands)

    return [None if at in errors else sample(*next(samples)) for at in range(len(lines))]


def mnemonics_of(processor: str) -> list[str]:
    names = sorted(set(re.findall(r"\b([a-z]\w+):[A-Z]", MNEMONICS.read_text())))
    _, errors = run_assembler(processor, names)
    unknown = re.compile("not supported on this GPU|invalid instruction")
    return [name for at, name in enumerate(names) if not unknown.search(errors.get(at, ""))]


def format_of(word: int, all_formats: list[Format]) -> Format | None:
    return next((it for it in all_formats if word & it.mask == it.value), None)


def oddness(sample: Sample) -> tuple[bool, int, int]:
    """The assembler wants an image instruction to have a channel, and some to have two."""
    words = sample.operands.split()
    return "dmask:0x1" not in words, len(words), -sample.operands.count("v")


def distance(name: str, later: Sample) -> tuple[bool, int, int]:
    """The types at the end of a mnemonic say the most about its operands."""
    own, other = name.split("_"), SUFFIX.sub("", later.mnemonic).split("_")
    return own[-1] != other[-1], len(set(own) ^ set(other)), -later.operands.count("v")


class EarlyOracle(Oracle):
    def __init__(self, program: Path, processor: str, generation: int):
        super().__init__(program, 22, "gfx801", "")
        self.processor, self.generation, self.formats = processor, generation, formats(generation)
        self.likenesses = self.with_moves(self.relatives(self.later_samples()))

    def later_samples(self) -> list[Sample]:
        """Of each opcode of gfx8, the plainest instruction, with as many VGPRs as it can have."""
        samples = []
        for _, words in seeds(8):
            answers = zip(words, super().ask(words), strict=True)
            lines = [(word, it.split(" ", 2)) for word, it in answers if it]
            own = [Sample(word, int(it[0]), it[1], "".join(it[2:])) for word, it in lines]
            own.sort(key=oddness)
            own = own[:1] + [it for it in own if "dmask:0x3" in it.operands][:1]
            samples += [it for it in own if not it.mnemonic.endswith(("_sdwa", "_dpp"))]
        return samples

    def relatives(self, samples: list[Sample]) -> dict[int, tuple[Sample, Sample]]:
        """By each opcode's bits, an instruction of it and the one of gfx8 most like that."""
        kinds, tried = defaultdict(list), []
        for sample in samples:
            kinds[sample.mnemonic.partition("_")[0]].append(sample)
        for name in mnemonics_of(self.processor):
            shapes: dict[tuple[str, str], Sample] = {}
            for it in sorted(kinds[name.partition("_")[0]], key=lambda it: distance(name, it)):
                is_long = it.size == 8 and name.startswith("v_")
                for suffix in ("_e64", "") if is_long else ("",):
                    shapes.setdefault((f"{name}{suffix} {it.operands}", str(it.size)), it)
            tried += [(line, name, later) for (line, _), later in shapes.items()]
        answers = assemble(self.processor, [line for line, _, _ in tried])
        found = defaultdict(list)
        for (_, name, later), own in zip(tried, answers, strict=True):
            if own and (format := format_of(own.word, self.formats)):
                is_other_format = own.size != later.size and name.startswith("v_")
                is_respelt = own.operands.count(",") != later.operands.count(",")
                rank = is_respelt, is_other_format, distance(name, later)
                found[own.word & (format.mask | format.opcode)].append((rank, own, later))
        return {opcode: min(pairs)[1:] for opcode, pairs in found.items()}

    def with_moves(self, pairs: dict[int, tuple[Sample, Sample]]) -> dict[int, Likeness]:
        later_formats, flips = formats(8), []
        for opcode, (own, later) in pairs.items():
            assert (format := format_of(later.word, later_formats))
            bits = singles((1 << 8 * later.size) - 1 & ~format.mask & ~format.opcode)
            for bit, line in zip(bits, super().ask(later.word ^ it for it in bits), strict=True):
                if line.split(" ")[1:2] == [later.mnemonic]:
                    flips.append((opcode, bit, " ".join([own.mnemonic, *line.split(" ")[2:]])))
        moves: dict[int, dict[int, int]] = defaultdict(dict)
        answers = assemble(self.processor, [line for _, _, line in flips])
        for (opcode, bit, _), answer in zip(flips, answers, strict=True):
            if answer and (changed := answer.word ^ pairs[opcode][0].word).bit_count() == 1:
                moves[opcode][changed] = bit
        likenesses = {}
        for opcode, (own, later) in pairs.items():
            format, other = format_of(own.word, self.formats), format_of(later.word, later_formats)
            assert format and other
            moved = {old: new for old, new in moves[opcode].items() if old != new}
            if own.word >> 27 & 31 == SCALAR_READ and 0x40 in moved:
                # The sample's offset is a register, which has a bit less than a constant.
                moved[0x80] = moved[0x40] << 1
            taken = format.mask | format.opcode | other.mask | other.opcode
            taken |= sum({*moved, *moved.values()})
            # What one flip does not show, such as a literal, is where gfx8 has it.
            same = (1 << 96) - 1 & ~taken if own.size == later.size else sum(moves[opcode]) & ~taken
            likenesses[opcode] = Likeness(own, later, same, tuple(moved.items()))
        return likenesses

    def ask(self, words: Iterable[int]) -> list[str]:
        known = [(word, self.likeness(word)) for word in words]
        lines = super().ask(self.as_later(word, it) if it else 0 for word, it in known)
        return [
            self.as_own(word, it, line) if it and line else ""
            for (word, it), line in zip(known, lines, strict=True)
        ]

    def likeness(self, word: int) -> Likeness | None:
        format = format_of(word, self.formats)
        return self.likenesses.get(word & (format.mask | format.opcode)) if format else None

    def has_literal_offset(self, word: int) -> bool:
        return self.generation == 7 and word >> 27 & 31 == SCALAR_READ and word & 0x1FF == 0xFF

    def as_later(self, word: int, likeness: Likeness) -> int:
        if self.has_literal_offset(word):
            word |= 0x100
        elif has_addr64(word):
            word ^= ADDR64 | INDEX_AND_OFFSET
        changed = word ^ likeness.own.word
        moved = sum(new for old, new in likeness.moved if changed & old)
        return likeness.later.word ^ changed & likeness.same ^ moved

    def as_own(self, word: int, likeness: Likeness, line: str) -> str:
        written, mnemonic, *rest = line.split(" ", 2)
        size, operands = int(written) + likeness.own.size - likeness.later.size, "".join(rest)
        if self.has_literal_offset(word) and operands.endswith("0xff"):
            size, operands = 8, f"{operands.removesuffix('0xff')}{word >> 32 & 0xFFFF_FFFF:#x}"
        elif has_addr64(word):
            if " idxen offen" not in operands:
                return ""
            operands = operands.replace(" idxen offen", " addr64")
        is_later_constant = "0.15915494" in operands and size == likeness.own.size
        is_later_register = "xnack_mask" in operands and self.generation == 6
        if mnemonic != likeness.later.mnemonic or is_later_constant or is_later_register:
            return ""
        for later, own in RENAMED.items():
            operands = operands.replace(later, own)
        return f"{size} {likeness.own.mnemonic} {operands}".rstrip()


def has_addr64(word: int) -> bool:
    return word >> 26 & 63 in BUFFERS and bool(word & ADDR64)
