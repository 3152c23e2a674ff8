#!/usr/bin/env python3
"""Writes assets/isa/decoder.* by asking LLVM. Needs cc, llvm-22, clang-23 and half an hour."""

import argparse
import gzip
import pickle
import sys
import tempfile
import textwrap
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from pathlib import Path

import oracle
from early import EarlyOracle
from form import Form
from formats import Format, formats, seeds
from graph import INVALID, Graph, all_values, singles
from oracle import Oracle
from piece import PieceLearner

ASSETS = Path(__file__).resolve().parents[2] / "assets" / "isa"
HEADER = (
    "// Generated from LLVM 22 and 23 by tools/decoder/generate.py; edit that, not this file.\n"
)
HALVES = "+real-true16"
# The nodes that are compressed, and so read, together. src/isa/decoder/mod.rs has it too.
PAGE = 512

# The processor that is asked, the release that knows it, and those whose code it can all read.
FAMILIES = [
    ("gfx600", 22, "gfx601 gfx602 generic"),
    ("gfx700", 22, "gfx701 gfx702 gfx703 gfx704 gfx705 generic-hsa"),
    ("gfx801", 22, "gfx802 gfx803 gfx805"),
    ("gfx810", 22, ""),
    ("gfx900", 22, "gfx902 gfx909 gfx90c gfx9-generic"),
    ("gfx906", 22, "gfx904"),
    ("gfx908", 22, ""),
    ("gfx90a", 22, ""),
    ("gfx942", 22, "gfx940 gfx941"),
    ("gfx950", 22, "gfx9-4-generic"),
    ("gfx1011", 22, "gfx1010 gfx1012 gfx10-1-generic"),
    ("gfx1013", 22, ""),
    ("gfx1030", 22, "gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic"),
    (
        "gfx1150",
        22,
        "gfx1100 gfx1101 gfx1102 gfx1103 gfx1151 gfx1152 gfx1153 gfx1154 gfx11-generic",
    ),
    ("gfx1170", 23, "gfx1171 gfx1172 gfx11-7-generic"),
    ("gfx1200", 22, "gfx1201 gfx12-generic"),
    ("gfx1250", 22, "gfx12-5-generic"),
    ("gfx1251", 23, ""),
    ("gfx1310", 23, "gfx13-generic"),
]


class Learner:
    def __init__(self, oracle: Oracle):
        self.oracle, self.graph = oracle, Graph()
        self.pieces = PieceLearner(self.graph)
        # Opcodes that answer every flip alike are likely to have the same operands.
        self.known: dict[object, list[tuple[int, list[int], list[str]]]] = {}

    def operands(self, words: list[int]) -> list[str]:
        """The answers without their mnemonics."""
        return [" ".join(it.split(" ", 2)[::2]) for it in self.oracle.ask(words)]

    def opcode(self, format: Format, bases: list[int], fixed: int) -> int:
        line = self.oracle.ask(bases[:1])[0]
        size, mnemonic = map(oracle.spaced, oracle.words_of(line)[:2])
        flips = [bases[0] ^ bit for bit in singles((1 << 8 * int(size)) - 1 & ~fixed)]
        opcode = bases[0] & format.opcode
        sign = (format, fixed, bases[0] ^ opcode, *self.operands(bases + flips))
        for node, witnesses, answers in self.known.setdefault(sign, []):
            if self.operands([it | opcode for it in witnesses]) == answers:
                return self.graph.row(0, [self.graph.text(mnemonic), node])
        form = Form(self.oracle, format, bases, fixed, line)
        if bit := form.dividing_bit():
            return self.divided(format, bases, fixed, bit)
        node, witnesses = form.learn(self.pieces)
        self.known[sign].append((node, [it ^ opcode for it in witnesses], self.operands(witnesses)))
        return self.graph.row(0, [self.graph.text(mnemonic), node])

    def divided(self, format: Format, bases: list[int], fixed: int, bit: int) -> int:
        halves = {}
        for half in (0, bit):
            if own := self.valid(format, [it & ~bit | half for it in bases]):
                halves[half] = self.opcode(format, own, fixed | bit)
        return self.graph.pick(bit, halves)

    def valid(self, format: Format, words: list[int]) -> list[int]:
        words = list(dict.fromkeys(words))
        sizes = (int(line[:2] or 0) for line in self.oracle.ask(words))
        return [word for word, size in zip(words, sizes, strict=True) if size >= format.size]

    def family(self, generation: int) -> int:
        cases: dict[Format, dict[int, int]] = {format: {} for format in formats(generation)}
        for format, words in seeds(generation):
            if bases := self.valid(format, words):
                cases[format][words[0]] = self.opcode(format, bases, format.mask | format.opcode)
        return self.dispatch([(it, self.graph.pick(it.opcode, own)) for it, own in cases.items()])

    def dispatch(self, learnt: list[tuple[Format, int]]) -> int:
        """By the first nine bits, and then by what else tells the formats apart that have those."""
        top, cases = 0x1FF << 23, {}
        for word in all_values(top):
            node = INVALID
            for format, own in reversed(learnt):
                if (word ^ format.value) & format.mask & top == 0 and own != INVALID:
                    rest = format.mask & ~top
                    node = self.graph.pick(rest, {format.value: own}, node) if rest else own
            cases[word] = node
        return self.graph.pick(top, cases)


def generation_of(processor: str) -> int:
    return min(int(processor[3:-2]), 12)


def oracle_of(program: Path, processor: str, release: int, features: str) -> Oracle:
    if (generation := generation_of(processor)) <= 7:
        return EarlyOracle(program, processor, generation)
    return Oracle(program, release, processor, features)


def learn(job: tuple[Path, str, int, str, Path]) -> tuple[Graph, int]:
    program, processor, release, features, cache = job
    saved = cache / f"{processor}{features}.pickle"
    if not saved.exists():
        started = time.monotonic()
        learner = Learner(oracle_of(program, processor, release, features))
        root, compact = learner.family(generation_of(processor)), Graph()
        learner.oracle.close()
        root = compact.copy(learner.graph, root)
        saved.write_bytes(pickle.dumps((compact, root)))
        print(f"{saved.stem}: {time.monotonic() - started:.0f} s", file=sys.stderr)
    found: tuple[Graph, int] = pickle.loads(saved.read_bytes())
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cache", type=Path, help="keep each family's graph here, and use it again"
    )
    args = parser.parse_args()
    # From gfx12 on, LLVM 22 names the halves of registers only if it is told to.
    asked = [(*it, "") for it in FAMILIES] + [
        (*it, HALVES) for it in FAMILIES if it[0] in ("gfx1200", "gfx1250")
    ]
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:
        program, cache = oracle.build(Path(folder)), args.cache or Path(folder)
        jobs = [(program, name, release, features, cache) for name, release, _, features in asked]
        graphs = list(pool.map(learn, jobs))
    whole, rows = Graph(), []
    for (name, _, others, features), (graph, root) in zip(asked, graphs, strict=True):
        halves, members = "with_halves: true, " * bool(features), f"{name} {others}".strip()
        rows.append(f'    (root: {whole.copy(graph, root)}, {halves}processors: "{members}"),')
    lines = [f"{line}\n" for line in whole.lines()]
    texts = ("".join(lines[at : at + PAGE]) for at in range(0, len(lines), PAGE))
    pages = [gzip.compress(text.encode(), mtime=0) for text in texts]
    starts = textwrap.wrap(str([0, *accumulate(map(len, pages))]), 90, subsequent_indent="    ")
    table = ["(", "  families: [", *rows, "  ],", "  starts: " + starts[0]]
    (ASSETS / "decoder.ron").write_text(HEADER + "\n".join([*table, *starts[1:], ")", ""]))
    (ASSETS / "decoder.gz").write_bytes(b"".join(pages))


if __name__ == "__main__":
    main()
