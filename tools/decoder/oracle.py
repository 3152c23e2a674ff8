"""LLVM's disassembler in a child process, and its text taken apart."""

import os
import re
import shutil
import struct
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

WORD_BYTES, NO_INSTRUCTION = 24, 0xFFFF_FFFF
CALL = re.compile(r"(hwreg|sendmsg)\(.*?\)")
# Not those that tell one modifier from another, as in `sc1` or `src0_sel`.
NUMBERS = re.compile(r"0x[0-9a-f]+|(?<![\dct])\d+")
# Where there is no comma, what the first word is like if it is no modifier.
OPERAND = re.compile(
    r"[-|\[\d]|([vsa]|ttmp)[\[\d]|(vcc|exec|m0|null|src_|flat_scr|xnack_|t[bm]a|UC_)"
)
# Modifiers that one field chooses among.
ALTERNATIVES = re.compile(r"(?P<dpp>quad_perm|row_(?!mask)|wave_)|(?P<omod>mul:|div:)")

# A modifier's name, or the place of an operand and of a register in its list.
Key = str | tuple[int, int]


def library(release: int) -> Path:
    if release == 22:
        folder = subprocess.check_output(["llvm-config-22", "--libdir"], text=True)
        return Path(folder.strip()) / "libLLVM-22.so"
    if not (clang := shutil.which("clang-23")):
        raise SystemExit("clang-23 is not on PATH; .ci/clang23 installs it")
    return Path(clang).resolve().parents[1] / "lib" / "libLLVM-23.so"


def build(folder: Path) -> Path:
    source, program = Path(__file__).with_suffix(".c"), folder / "oracle"
    subprocess.run(["cc", "-O2", source, "-ldl", "-o", program], check=True)
    return program


def is_misread(word: int) -> bool:
    """The long form of a dual instruction can have no literal. LLVM makes one of its other bits."""
    return word & 0xFF00_0000 == 0xCF00_0000 and 0xFE in (word & 0x1FE, word >> 32 & 0x1FE)


class Oracle:
    def __init__(self, program: Path, release: int, processor: str, features: str):
        command = [str(program), str(library(release)), processor, features]
        self.child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def close(self) -> None:
        """LLVM keeps some memory for each word, which comes to gigabytes."""
        self.child.communicate()

    def ask(self, words: Iterable[int]) -> list[str]:
        """For each word its size and text, or nothing if it is no instruction."""
        sane = (NO_INSTRUCTION if is_misread(word) else word for word in words)
        batch = [word.to_bytes(WORD_BYTES, "little") for word in sane]
        assert self.child.stdin and self.child.stdout
        self.child.stdin.write(struct.pack("I", len(batch)) + b"".join(batch))
        self.child.stdin.flush()
        answer = bytearray()
        while batch and not answer.endswith(b"\0"):
            if not (more := os.read(self.child.stdout.fileno(), 1 << 20)):
                raise SystemExit("the disassembler has ended")
            answer += more
        lines = map(str.rstrip, answer.decode(errors="replace").split("\n")[: len(batch)])
        # It prints what it cannot make sense of with a comment, or with a word for that.
        return ["" if "/*" in line or "<" in line else line for line in lines]


class Layout(NamedTuple):
    """What lines have in common that differ only in their numbers."""

    commas: int
    # The place of each piece among the words of the line.
    places: dict[Key, int]


def words_of(line: str) -> list[str]:
    """The size, the mnemonic and the pieces. A space that belongs to one of them is a `~`."""
    if "(" in line:
        line = CALL.sub(lambda call: call[0].replace(" ", "~"), line)
    return line.replace("  ", "~ ").split(" ")


def spaced(word: str) -> str:
    return word.replace("~", " ")


@cache
def layout(skeleton: str) -> Layout:
    words = words_of(skeleton)[2:]
    places: dict[Key, int] = {}
    place = inner = commas = 0
    last_comma = max((at for at, word in enumerate(words) if word[-1] == ","), default=-1)
    has_more, in_list = bool(words and OPERAND.match(words[0])), False
    for at, word in enumerate(words):
        if at <= last_comma or has_more:
            in_list = (in_list or word[0] == "[") and word.count("]") <= word[1:].count("[")
            places[place, inner] = at + 2
            place, inner = (place, inner + 1) if in_list else (place + 1, 0)
            has_more = word[-1] == ","
            commas += has_more and not in_list
        elif alternative := ALTERNATIVES.match(word):
            places[str(alternative.lastgroup)] = at + 2
        else:
            places[word.partition(":")[0]] = at + 2
    return Layout(commas, places)


class Parts(NamedTuple):
    size: int
    words: list[str]
    layout: Layout

    @property
    def shape(self) -> tuple[str, int]:
        return self.words[1], self.layout.commas

    def piece(self, key: Key) -> str:
        """With the space before it, so that one which is left out is just empty."""
        place = self.layout.places.get(key)
        return " " + spaced(self.words[place]) if place else ""

    def pieces(self) -> dict[Key, str]:
        return {key: self.words[place] for key, place in self.layout.places.items()}


def parts(line: str, is_whole: bool) -> Parts:
    if is_whole:
        words = line.split(" ", 2)
        return Parts(int(words[0]), words, Layout(0, {(0, 0): 2} if words[2:] else {}))
    words = words_of(line)
    return Parts(int(words[0]), words, layout(NUMBERS.sub("0", line)))
