#!/usr/bin/env python3
"""Confirms with llc-22 what the file tests expect under `--policy llvm22`.

tests/filetests/README.md describes the files. Where clang-23 is installed, the runs under `llvm23`
are held against its passes. Those under another policy are left alone.
"""

import argparse
import difflib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "filetests"
# Without the first two, `-run-pass` has no alias analysis.
PASSES = "scoped-noalias-aa,aa,si-insert-waitcnts,post-RA-hazard-rec,amdgpu-wait-sgpr-hazards"
SWITCHES = {
    "--unoptimised": "-O0",
    "--force-zero": "-amdgpu-waitcnt-forcezero",
    "--expert-scheduling": "-amdgpu-expert-scheduling-mode",
}
LLC23 = FOLDER.parents[1] / "tools" / "isa" / "llc23.py"
RELEASES = "2[23]" if shutil.which("clang-23") else "22"
RUN = re.compile(rf"^# run (\S+): (.*--policy llvm{RELEASES}.*)$", re.MULTILINE)
EDIT = re.compile(r"(\s*);([-+]) ([^:]+)(?:: (.*?)(?: ; (.*))?)?$")
LIVENESS = re.compile(r"\b(undef|killed|dead|internal|renamable) ")


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Edit:
    sign: str
    text: str = ""
    rules: str = ""


@cache
def output(*command: str, text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failure(f"{' '.join(command)}\n{done.stderr.split('PLEASE submit')[0]}")
    return done.stdout


def llc(passes: str, options: list[str], text: str) -> list[str]:
    values = dict(zip(options, options[1:], strict=False))
    features = [values.get("--features", "")]
    if "--wave" in values:
        features.append(f"+wavefrontsize{values['--wave']}")
    processor = values["--target"]
    # This one has no generation of its own, and takes it from the triple.
    triple = "amdgcn-amd-amdhsa" if processor == "generic-hsa" else "amdgcn"
    flags = [f"-mcpu={processor}", *(f"-mattr={feature}" for feature in features if feature)]
    flags += [SWITCHES[option] for option in options if option in SWITCHES]
    code = "".join(line for line in text.splitlines(keepends=True) if not EDIT.match(line))
    if "llvm23" in options:
        lines = llc23(passes, flags, code).splitlines()
    else:
        flags += [f"-mtriple={triple}", f"-run-pass={passes}", "-x", "mir", "-o", "-"]
        lines = output("llc-22", *flags, text=code).splitlines()
    return [plain(lines[index]) for index in statements(lines)]


def llc23(passes: str, flags: list[str], code: str) -> str:
    """It runs only stretches of the pipeline. `machine-sanmd` is one that changes nothing."""
    stretches = ["si-insert-waitcnts", "post-RA-hazard-rec,amdgpu-wait-sgpr-hazards"]
    for stretch in ["machine-sanmd"] if passes == "none" else stretches:
        with tempfile.NamedTemporaryFile(suffix=".mir") as file:
            Path(file.name).write_text(code)
            code = output(str(LLC23), *flags, f"-run-pass={stretch}", file.name)
    return code


def plain(line: str) -> str:
    """Without what means nothing after register allocation."""
    line = LIVENESS.sub("", line.strip())
    return re.sub(r" /\*.*?\*/", "", line)


def statements(lines: list[str]) -> Iterator[int]:
    """The indices of the function names, labels and instructions."""
    in_body = False
    for index, line in enumerate(lines):
        if line[:1].strip():
            in_body = line.startswith("body:")
        is_code = line.strip() and not line.strip().startswith((";", "successors:", "liveins:"))
        if line.startswith("name:") or (in_body and line.startswith(" ") and is_code):
            yield index


def expected(text: str, run: str) -> str:
    lines: list[str] = []
    for line in text.splitlines():
        edit = EDIT.match(line)
        if not edit:
            lines.append(line)
        elif run in edit[3].split() and edit[2] == "+":
            lines.append(edit[1] + edit[4])
        elif run in edit[3].split():
            del lines[max(statements(lines))]
    return "\n".join(lines) + "\n"


def difference(theirs: list[str], ours: list[str]) -> str:
    def name_before(index: int) -> str:
        return next(line for line in theirs[index::-1] if line.startswith("name:"))

    report = []
    for tag, start, end, first, last in difflib.SequenceMatcher(
        None, theirs, ours, autojunk=False
    ).get_opcodes():
        if tag != "equal":
            report += [f"{name_before(max(start - 1, 0))}, after {theirs[start - 1]}"]
            report += [f"  llc:  {line}" for line in theirs[start:end]]
            report += [f"  here: {line}" for line in ours[first:last]]
    return "\n".join(report)


def compare(name: str, options: list[str], text: str, result: str) -> None:
    """llc reads `result` back, which also shows that it is valid MIR."""
    report = difference(llc(PASSES, options, text), llc("none", options, result))
    if report:
        raise Failure(f"run {name} differs from llc\n{report}")


def confirm(path: Path) -> int:
    text = path.read_text()
    runs = RUN.findall(text)
    for name, options in runs:
        compare(name, options.split(), text, expected(text, name))
    return len(runs)


def functions(code: list[str]) -> list[list[str]]:
    starts = [index for index, line in enumerate(code) if line.startswith("name:")]
    return [code[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def edits_by_llc(path: Path, options: list[str], program: str) -> Iterator[tuple[int, Edit]]:
    """Each edit with the number of the statement that it follows. The rule names are ours."""
    text = path.read_text()
    report = json.loads(output(program, "explain", "--format", "json", *options, str(path)))
    explained = [wait for wait in report["waits"] if wait["inserted"] or wait["changed"]]

    def insertion(function: str, line: str) -> Edit:
        code, *location = line.partition(", debug-location")
        for wait in explained:
            if (wait["function"], plain(wait["text"])) == (function, code):
                explained.remove(wait)
                rules = sorted({reason["rule"] for reason in wait["reasons"]})
                return Edit("+", "".join([wait["text"], *location]), " ".join(rules))
        return Edit("+", line)

    offset = 0
    sides = (functions(llc(passes, options, text)) for passes in ("none", PASSES))
    for before, after in zip(*sides, strict=True):
        matcher = difflib.SequenceMatcher(None, before, after, autojunk=False)
        for tag, start, end, first, last in matcher.get_opcodes():
            if tag != "equal":
                yield from ((offset + index, Edit("-")) for index in range(start, end))
                for line in after[first:last]:
                    yield offset + end - 1, insertion(before[0].split()[1], line)
        offset += len(before)


def share(listed: list[tuple[Edit, list[str]]], run: str, edits: list[Edit]) -> None:
    """Adds one run's edits in their order, on the lines of other runs where those are equal."""
    position = 0
    for edit in edits:
        equal = (index for index in range(position, len(listed)) if listed[index][0] == edit)
        found = next(equal, None)
        if found is None:
            found = 0 if edit.sign == "-" else len(listed)
            listed.insert(found, (edit, []))
        listed[found][1].append(run)
        position = found + 1


def rewrite(path: Path, program: str) -> None:
    text = path.read_text()
    runs = dict(RUN.findall(text))
    listed: dict[int, list[tuple[Edit, list[str]]]] = defaultdict(list)
    for name, options in runs.items():
        by_statement = defaultdict(list)
        for number, edit in edits_by_llc(path, options.split(), program):
            by_statement[number].append(edit)
        for number, edits in by_statement.items():
            share(listed[number], name, edits)

    lines = []
    for line in text.splitlines():
        if not (old := EDIT.match(line)):
            lines.append(line)
        elif others := [name for name in old[3].split() if name not in runs]:
            lines.append(line[: old.start(3)] + " ".join(others) + line[old.end(3) :])
    for number, index in reversed(list(enumerate(statements(lines)))):
        lines[index + 1 : index + 1] = (
            f"    ;{edit.sign} {' '.join(names)}"
            + (f": {edit.text}" if edit.text else "")
            + (f" ; {edit.rules}" if edit.rules else "")
            for edit, names in listed[number]
        )
    path.write_text("\n".join(lines) + "\n")


def processors() -> list[str]:
    command = ["llc-22", "-mtriple=amdgcn", "-mcpu=help"]
    listing = subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr
    return re.findall(r"Select the (\S+) processor", listing)


def confirm_processor(processor: str, program: str) -> int:
    """Compares the program itself with llc, on code that every processor has."""
    path = FOLDER / "waits/every-processor.mir"
    sizes = ["32", "64"] if re.match(r"gfx1\d(\d\d|-)", processor) else ["64"]
    sizes = ["32"] if processor.startswith("gfx125") else sizes
    for size in sizes:
        options = ["--target", processor, "--wave", size, "--policy", "llvm22"]
        result = output(program, "insert", *options, str(path))
        compare(f"wave{size}", options, path.read_text(), result)
    return len(sizes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the waitscope binary")
    parser.add_argument("files", nargs="*", type=Path, help="by default all, and every processor")
    parser.add_argument("--rewrite", action="store_true", help="take the expectations from llc")
    arguments = parser.parse_args()

    def attempt(subject: Path | str) -> int | None:
        try:
            if isinstance(subject, str):
                return confirm_processor(subject, arguments.program)
            if arguments.rewrite:
                rewrite(subject, arguments.program)
            return confirm(subject)
        except Failure as failure:
            print(f"{subject}: {failure}", file=sys.stderr)
            return None

    subjects = arguments.files or [*sorted(FOLDER.rglob("*.mir")), *processors()]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(attempt, subjects))
    confirmed = sum(count or 0 for count in results)
    print(f"LLVM confirms {confirmed} runs; {results.count(None)} of {len(results)} failed")
    return int(None in results or not confirmed)


if __name__ == "__main__":
    sys.exit(main())
