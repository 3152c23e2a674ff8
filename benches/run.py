#!/usr/bin/env python3
"""The benchmarks of docs/performance.md."""

import argparse
import json
import mmap
import re
import statistics
import struct
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

import hosts
import measure
import shapes

OBJDUMP = "llvm-objdump-22"
BUNDLE = b"__CLANG_OFFLOAD_BUNDLE__"


def completed(program: Path, path: Path) -> str:
    """With what `explain` would add. `insert` refuses where that takes a branch out of range."""
    report = path.with_suffix(".json")
    measure.command([program, "explain", "--format", "json", path], report)
    lines = path.read_text().split("\n")
    for wait in reversed(json.loads(report.read_text())["waits"]):
        lines[wait["line"] - 1] = f"{wait['text']}\n{lines[wait['line'] - 1]}"
    return "\n".join(lines)


def kernel(args: argparse.Namespace, shape: str, size: int, target: str, complete: bool) -> Path:
    """With `complete`, it has its waits and NOPs, as a compiler's output does."""
    path: Path = args.scratch / f"{shape}-{size}.s"
    path.write_text(shapes.assembly(shape, size, target))
    if complete:
        path.write_text(completed(args.program, path))
    return path


def scaling(args: argparse.Namespace) -> None:
    """How time and memory grow from one size to ten times that."""
    for shape, target, complete in product(args.shapes, args.targets, (True, False)):
        paths = [kernel(args, shape, args.size * times, target, complete) for times in (1, 10)]
        for name in args.commands:
            run, words = (
                (measure.first_frame, []) if name == "debugger" else (measure.command, name.split())
            )
            small, large = (
                measure.best(partial(run, [args.program, *words, it]), args.rounds) for it in paths
            )
            print(
                f"{shape:9} {target:7} {'complete' if complete else 'bare':8} {name:8}",
                f"{large.seconds / small.seconds:5.1f}x the time,",
                f"{large.mib / small.mib:4.1f}x the memory: {large}",
                flush=True,
            )


def debugger(args: argparse.Namespace) -> None:
    """The first frame, and from a key to its frame: in one long block, and if the walk changes."""
    for target in args.targets:
        small, large = (kernel(args, "block", size, target, True) for size in (10_000, 100_000))
        first = measure.best(partial(measure.first_frame, [args.program, small]))
        print(f"{target}, 10,000 instructions and their waits: first frame {first}")
        with measure.Debugger([args.program, large]) as running:
            print(f"{target}, 100,000: first frame {running.first_frame}")
            running.press("c")
            for key in "SWws":
                times = [1000 * running.press(key) for _ in range(300)]
                median, slow = statistics.median(times), statistics.quantiles(times, n=100)[98]
                print(f"  {key}: median {median:.2f} ms, 99th percentile {slow:.2f} ms")
        with measure.Debugger(
            [args.program, kernel(args, "loops", 100_000, target, True)]
        ) as running:
            running.press("w")
            for key in "rt":
                median = statistics.median(1000 * running.press(key) for _ in range(10))
                print(f"  {key}, in a chain of loops: median {median:.0f} ms")


def editor(args: argparse.Namespace) -> None:
    """From an edit to its diagnostics, in 10,000 lines with their waits and without."""
    for target, complete in product(args.targets, (True, False)):
        path = kernel(args, "block", 10_000, target, complete)
        seconds, count = hosts.edit(args.program, path)
        lines = path.read_text().count("\n")
        print(f"{target}, {lines:,} lines, {count} diagnostics: {1000 * seconds:.0f} ms")


def page(_: argparse.Namespace) -> None:
    """The size of the page that web/build has made, and its first frame in Chromium."""
    print(hosts.page(Path("target/share/waitscope/waitscope.html")))


def code_objects(library: Path, target: str) -> Iterator[bytes]:
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
        for bundle in re.finditer(BUNDLE, data):
            at = bundle.end() + 8
            for _ in range(*struct.unpack_from("<Q", data, bundle.end())):
                offset, size, length = struct.unpack_from("<3Q", data, at)
                at += 24 + length
                if f"--{target}".encode() in data[at - length : at]:
                    start = bundle.start() + offset
                    yield data[start : start + size]


def library(args: argparse.Namespace) -> None:
    """One target of a library, beside the disassembler alone, and a listing cut from it."""
    objects = []
    for number, code in enumerate(code_objects(args.library, args.target)):
        objects.append(args.scratch / f"{number}.co")
        objects[-1].write_bytes(code)
    disassemble = [OBJDUMP, "-d", f"--mcpu={args.target}"]
    listing, report = args.scratch / "listing.txt", args.scratch / "report.json"

    def on_two_cores() -> measure.Cost:
        start = time.perf_counter()
        with ThreadPoolExecutor(2) as pool:
            costs = list(pool.map(measure.command, ([*disassemble, it] for it in objects)))
        return measure.Cost(time.perf_counter() - start, max(cost.mib for cost in costs))

    def check(path: Path) -> str:
        words = [args.program, "check", path, "--target", args.target, "--format", "json"]
        cost = measure.best(partial(measure.command, words, report))
        found = json.loads(report.read_text())
        severities = Counter(finding["severity"] for finding in found["findings"])
        return f"{cost}; {found['instructions']:,} instructions, {dict(severities)}"

    alone = measure.best(partial(measure.command, [*disassemble, *objects]))
    print(f"{OBJDUMP} on {len(objects)} code objects: {alone}")
    print(f"{OBJDUMP}, two at a time: {measure.best(on_two_cores)}")
    print(f"reading them: {measure.best(partial(measure.command, ['cat', *objects]))}")
    print(f"check: {check(args.library)}")
    opening = [args.program, args.library, "--target", args.target]
    print(f"first frame: {measure.best(partial(measure.first_frame, opening))}")

    whole = args.scratch / "whole.txt"
    measure.command([*disassemble, *objects], whole)
    with whole.open() as lines, listing.open("w") as cut:
        instructions = 0
        for line in lines:
            if instructions >= 1_000_000 and line.endswith(">:\n"):
                break
            instructions += line.startswith("\t") and "s_nop" not in line
            cut.write(line)
    print(f"check on a listing: {check(listing)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default="target/release/waitscope")
    choices = parser.add_subparsers(required=True)
    own = {
        run: choices.add_parser(run.__name__, help=run.__doc__)
        for run in (scaling, debugger, editor, page, library)
    }
    for run, options in own.items():
        options.set_defaults(run=run)
    for run in (scaling, debugger, editor):
        own[run].add_argument("--targets", nargs="+", default=["gfx942", "gfx1010", "gfx1200"])
    own[scaling].add_argument("--shapes", nargs="+", default=list(shapes.SHAPES))
    own[scaling].add_argument("--commands", nargs="+", default=["check", "insert", "debugger"])
    own[scaling].add_argument("--size", type=int, default=10_000, help="the smaller one")
    own[scaling].add_argument("--rounds", type=int, default=measure.ROUNDS)
    own[library].add_argument("library", type=Path)
    own[library].add_argument("--target", default="gfx906")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        args.scratch = Path(scratch)
        args.run(args)


if __name__ == "__main__":
    main()
