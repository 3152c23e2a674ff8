#!/usr/bin/env python3
"""Compares `insert --policy llvm22` with llc-22 on a folder of LLVM's MIR tests.

Each RUN line that names one of the three passes is given to both. llc reads our result back, which
shows that it is valid MIR and spells it as llc spells its own. The two are then compared function
by function. An option that waitscope has no counterpart of is withheld from llc too, and listed.
"""

import argparse
import difflib
import hashlib
import json
import re
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

CACHE = Path(__file__).resolve().parents[2] / "target" / "mir-agreement"
# In seconds. On some inputs llc never ends.
PATIENCE = 60
PASSES = {
    "si-insert-waitcnts": "waits",
    "post-RA-hazard-rec": "hazards",
    "amdgpu-wait-sgpr-hazards": "hazards",
}
# Our `hazards` is both of these, as in the compiler's own pipeline.
LLC_PASSES = {
    "waits": "si-insert-waitcnts",
    "hazards": "post-RA-hazard-rec,amdgpu-wait-sgpr-hazards",
}
SWITCHES = {
    "O0": "--unoptimised",
    "amdgpu-waitcnt-forcezero": "--force-zero",
    "amdgpu-expert-scheduling-mode": "--expert-scheduling",
}
WITH_VALUE = {"mtriple", "march", "mcpu", "mattr", "run-pass", "passes", "o"}
WITHOUT_EFFECT = {"verify-machineinstrs", "debugify-and-strip-all-safe", "O2"}
LIVENESS = re.compile(r"\b(undef|killed|dead|internal|renamable) ")

Functions = dict[str, list[str]]


class Refused(Exception):
    pass


@dataclass(frozen=True)
class Run:
    triple: str
    processor: str
    features: str
    passes: tuple[str, ...]
    switches: tuple[str, ...]

    def llc(self, passes: str, text: str) -> Functions:
        target = [f"-mtriple={self.triple}", f"-mcpu={self.processor}", f"-mattr={self.features}"]
        switches = [f"-{switch}" for switch in self.switches]
        command = ["llc-22", *target, *switches, f"-run-pass={passes}", "-x", "mir", "-o", "-"]
        cached = CACHE / hashlib.sha256(json.dumps([command, text]).encode()).hexdigest()
        if not cached.exists():
            cached.write_text(json.dumps(functions(output(command, text))))
        result: Functions = json.loads(cached.read_text())
        return result

    def options(self) -> list[str]:
        options = [f"--target={self.processor}", f"--passes={','.join(self.passes)}"]
        signed = re.sub(r"(^|,)(?=\w)", r"\1+", self.features)
        options += [f"--features={signed}"] if signed else []
        return options + [SWITCHES[switch] for switch in self.switches]


def output(command: list[str], text: str) -> str:
    program = Path(command[0]).name
    try:
        done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        raise Refused(f"{program} takes more than {PATIENCE} s") from None
    if done.returncode:
        raise Refused(f"{program}: {done.stderr.strip()[:300]}")
    return done.stdout


def functions(mir: str) -> Functions:
    """The bodies in llc's output, without what means nothing after register allocation."""
    found = re.finditer(r"^name: +(.+)\n(?:.*\n)*?body:.*\n((?:(?: .*)?\n)*)", mir, re.MULTILINE)
    return {each[1]: LIVENESS.sub("", each[2]).splitlines() for each in found}


def llc_commands(text: str) -> Iterator[dict[str, str]]:
    """The options of each llc in the RUN lines, by name."""
    script = "\n".join(re.findall(r"^# *RUN:(.*)$", text, re.MULTILINE)).replace("\\\n", " ")
    for command in re.findall(r"\bllc ([^|\n]*)", script):
        words, options = iter(shlex.split(command)), {}
        for word in words:
            name, equals, value = word.lstrip("-").partition("=")
            if word.startswith("-") and name:
                options[name] = next(words) if name in WITH_VALUE and not equals else value
        yield options


def runs(text: str, withheld: Counter[str]) -> Iterator[Run]:
    for options in llc_commands(text):
        named = options.get("run-pass", options.get("passes", "")).split(",")
        if passes := tuple(dict.fromkeys(PASSES[name] for name in named if name in PASSES)):
            withheld.update(name for name in named if name not in PASSES)
            others = options.keys() - WITH_VALUE - WITHOUT_EFFECT - SWITCHES.keys()
            withheld.update(f"-{name}" for name in others)
            triple = options.get("mtriple", "amdgcn")
            processor = options.get("mcpu", "generic-hsa" if "amdhsa" in triple else "generic")
            switches = tuple(name for name in SWITCHES if options.get(name, "0") != "0")
            yield Run(triple, processor, options.get("mattr", ""), passes, switches)


def differences(program: str, run: Run, text: str) -> Iterator[tuple[str, str]]:
    """Each function's name, and how our result differs from llc's."""
    theirs = run.llc(",".join(LLC_PASSES[name] for name in run.passes), text)
    try:
        result = output([program, "insert", "--policy=llvm22", *run.options(), "-"], text)
        ours = run.llc("none", result)
    except Refused as refusal:
        yield from ((name, str(refusal)) for name in theirs)
        return
    for name, body in theirs.items():
        lines = difflib.unified_diff(body, ours.get(name, []), n=2, lineterm="")
        yield name, "\n".join(list(lines)[2:])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the waitscope binary")
    parser.add_argument("folder", type=Path, help="such as llvm/test/CodeGen/AMDGPU")
    parser.add_argument("--only", default="", help="a pattern for the names of files")
    parser.add_argument("--show", type=int, default=1, help="differences to print for each run")
    arguments = parser.parse_args()
    CACHE.mkdir(parents=True, exist_ok=True)

    withheld: Counter[str] = Counter()
    compared: list[tuple[Path, str]] = []
    differing: list[tuple[Path, str]] = []
    for path in sorted(arguments.folder.rglob("*.mir")):
        text = path.read_text() if re.search(arguments.only, path.name) else ""
        for run in dict.fromkeys(runs(text, withheld)):
            heading = f"{path.name} {' '.join(run.options())}"
            try:
                results = list(differences(arguments.program, run, text))
            except Refused as refusal:
                print(f"{heading}: not compared; {refusal}")
                continue
            wrong = [(name, difference) for name, difference in results if difference]
            compared += [(path, name) for name, _ in results]
            differing += [(path, name) for name, _ in wrong]
            if wrong:
                print(f"{heading}: {len(wrong)} of {len(results)} differ")
            for name, difference in wrong[: arguments.show]:
                print(f"  {name} (- llc, + waitscope)\n{difference}")

    for option, count in sorted(withheld.items()):
        print(f"withheld {option} from {count} RUN lines")
    total, files = len(set(compared)), len({path for path, _ in compared})
    print(f"{total - len(set(differing))} of {total} functions in {files} files equal llc-22's")
    print(f"{len(compared) - len(differing)} of {len(compared)} comparisons, one for each run")
    return int(bool(differing) or not compared)


if __name__ == "__main__":
    sys.exit(main())
