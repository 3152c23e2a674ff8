#!/usr/bin/env python3
"""Records what a build prints for many inputs and commands, and holds another build against that.

For a change that users must not notice. The inputs are the samples, the tests' files, the compiled
corpus (run tests/conformance/score.py once to make it) and that corpus with some of its waits and
NOPs taken out or weakened. Small inputs get every command, and the others a seeded few.
"""

import argparse
import difflib
import hashlib
import os
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORPUS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "waitscope-conformance"
POLICIES = ("llvm22", "safe", "flush-unused", "aco-2019", "tight")
COMMANDS = [
    *("check", "check --format json", "check --format sarif", "check --policy llvm22"),
    *("explain", "explain --costs", "explain --costs --format json", "explain --policy tight"),
    *("explain --format json --policy llvm22", "explain --unoptimised", "explain --force-zero"),
    *("compare", "compare --format json", "occupancy", "record"),
    *("insert --relax", "insert --relax --policy llvm22", "insert --force-zero"),
    *("insert --passes waits", "insert --passes hazards", "insert --expert-scheduling"),
    *(f"insert --policy {policy}" for policy in POLICIES),
]
CODE = {".s", ".S", ".mir", ".txt", ".log", ".o", ".hsaco", ".amdgcn", ".co"}
PAUSE = re.compile(r"\s+(s_wait|s_nop|v_nop)")


def damaged(listing: Path, folder: Path) -> Path:
    name = f"{listing.parts[-3]}-{listing.parts[-2]}.s"
    chance = random.Random(name)

    def damage(line: str) -> str:
        if not PAUSE.match(line) or chance.random() < 0.7:
            return line
        return line.replace("(0)", "(1)") if chance.random() < 0.4 else ""

    copy = folder / name
    if not copy.exists():
        copy.write_text("".join(map(damage, listing.read_text().splitlines(keepends=True))))
    return copy


def runs(folder: Path, others: list[Path]) -> Iterator[list[str]]:
    def some(path: Path, count: int, *options: str) -> Iterator[list[str]]:
        for command in random.Random(str(path)).sample(COMMANDS, count):
            yield [*command.split(), *options, str(path)]

    for place in (Path("samples"), Path("tests"), *others):
        for path in sorted(place.rglob("*")):
            if path.suffix in CODE:
                stated = re.search(rb"(?:--target |-mcpu=)(gfx[\w:+-]+)", path.read_bytes())
                options = ["--target", stated[1].decode()] if stated else []
                yield from some(path, len(COMMANDS) if place.name == "samples" else 8, *options)
    for complete in sorted(CORPUS.glob("*/*/complete")):
        build = complete.parent
        broken = damaged(build / "final.s", folder)
        yield from some(broken, 4)
        yield from some(build / "final.s", 2)
        yield from some(build / "waits.in.mir", 2, "--target", build.name)
        yield from some(build / "hazards.in.mir", 1, "--target", build.name)
        if build.name == "gfx942":
            yield from some(build / "final.o", 1)
            yield ["diff", str(build / "final.s"), str(broken)]
    for trace in sorted(Path("tests/traces").glob("*.ron")):
        yield ["replay", str(trace)]
    for lesson in sorted(Path("assets/lessons").glob("*.ron")):
        yield ["learn", str(lesson)]
    for command in ("", "check", "explain", "insert", "compare", "record", "replay", "diff"):
        yield [*command.split(), "--help"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("record", "compare"))
    parser.add_argument("program", type=lambda path: Path(path).resolve())
    parser.add_argument("folder", type=lambda path: Path(path).resolve(), help="for the outputs")
    parser.add_argument("--inputs", type=Path, action="append", default=[], help="a further folder")
    parser.add_argument("--only", default="", help="a regular expression for the command line")
    parser.add_argument("--sample", type=int, help="take only so many of the runs")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    os.chdir(ROOT)

    def difference(words: list[str]) -> str | None:
        """Empty if the run gives what was recorded; None if nothing was."""
        stored = args.folder / hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]
        if args.action == "compare" and not stored.exists():
            return None
        with tempfile.TemporaryFile() as output:
            command = ["waitscope", *words]
            done = subprocess.run(command, executable=args.program, stdout=output, stderr=output)
            output.seek(0)
            text = f"{output.read().decode(errors='replace')}status {done.returncode}\n".encode()
        if args.action == "record":
            stored.write_bytes(text)
        if text == stored.read_bytes():
            return ""
        old, new = (each.decode().splitlines() for each in (stored.read_bytes(), text))
        lines = list(difflib.unified_diff(old, new, n=1, lineterm=""))[2:14]
        return "\n".join([f"waitscope {' '.join(words)}", *(line[:200] for line in lines)])

    chosen = [
        each for each in runs(args.folder, args.inputs) if re.search(args.only, " ".join(each))
    ]
    if args.sample:
        chosen = random.Random(0).sample(chosen, min(args.sample, len(chosen)))
    with ThreadPoolExecutor(args.jobs) as pool:
        results = [result for result in pool.map(difference, chosen) if result is not None]
    differences = [result for result in results if result]
    print(*differences[:10], f"{len(differences)} of {len(results)} runs differ", sep="\n\n")
    return int(bool(differences) or not results)


if __name__ == "__main__":
    raise SystemExit(main())
