#!/usr/bin/env python3
"""Holds `--policy llvm23` against LLVM 23's own passes, on random programs.

The programs are dealt as for the suites `waits-random` and `hazards-random`, from the instructions
that clang-23 makes of the corpus. It also takes those builds of the corpus that the suites `waits`
and `hazards` cannot: given IR, clang-23 writes MIR that does not name its target.
"""

import argparse
import importlib
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from difflib import unified_diff
from itertools import product
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests" / "conformance"))
corpus, mir = importlib.import_module("corpus"), importlib.import_module("mir")

LLC = ROOT / "tools" / "isa" / "llc23.py"
PASSES = {
    "waits": "si-insert-waitcnts",
    "hazards": "post-RA-hazard-rec,amdgpu-wait-sgpr-hazards",
}
# The corpus is not built for these, and they take another target's instructions.
BORROWED = {"gfx1251": "gfx1250", "gfx12-5-generic": "gfx1250", "gfx1154": "gfx1100"}


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def options_for(flags: tuple[str, ...]) -> list[str]:
    return ["--wave", "64"] * (corpus.WAVE64 in flags) + ["--unoptimised"] * ("-O0" in flags)


def verdicts(program: str, options: list[str], before: Path, after: str) -> list[str]:
    """For each function, how ours differs, which is nothing where the two agree."""
    ours = mir.bodies(output(program, "insert", "--policy", "llvm23", *options, before))
    return [
        "\n".join(list(unified_diff(code, ours[name], f"{name} {' '.join(options)}"))[:15])
        for name, code in mir.bodies(after).items()
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--programs", type=int, default=300, help="for each target and pass")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    builds = corpus.load(ROOT / "tests/conformance/kernels", lambda _: True, "", 23)
    targets = [*corpus.NEWER_TARGETS.values(), *BORROWED]

    def compare(target: str, passes: str) -> list[str]:
        own = [it for it in builds if it.target == BORROWED.get(target, target) and not it.flags]
        cards = mir.deck((it / f"{passes}.in.mir").read_text() for it in own)
        dealer = random.Random(f"{args.seed} {target} {passes}")
        text = "".join(mir.deal(cards, f"f{it}", dealer) for it in range(args.programs))
        with tempfile.NamedTemporaryFile(suffix=".mir") as file:
            Path(file.name).write_text(text)
            after = output(LLC, f"-mcpu={target}", f"-run-pass={PASSES[passes]}", file.name)
            options = ["--target", target, "--passes", passes]
            return verdicts(args.program, options, Path(file.name), after)

    with ThreadPoolExecutor(2) as pool:
        dealt = list(pool.map(lambda job: compare(*job), product(targets, PASSES)))
    unnamed = [
        verdicts(
            args.program,
            ["--target", build.target, "--passes", passes, *options_for(build.flags)],
            build / f"{passes}.in.mir",
            (build / f"{passes}.out.mir").read_text(),
        )
        for build, passes in product(builds, PASSES)
        if "target-cpu" not in (build / f"{passes}.in.mir").read_text()
    ]
    for title, groups in [("random programs", dealt), ("functions without a target", unnamed)]:
        for group in groups:
            print(*[f"{it}\n" for it in group if it][:2], sep="", end="")
        results = [it for group in groups for it in group]
        print(f"{results.count('')} of {len(results)} {title} come out as from LLVM 23")
    return int(any(it for group in dealt + unnamed for it in group))


if __name__ == "__main__":
    sys.exit(main())
