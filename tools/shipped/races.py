#!/usr/bin/env python3
"""The verdicts on LDS for a sample of gfx9 code objects, and what deleting a barrier does."""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

BARRIER, NOP = bytes.fromhex("00008abf"), bytes.fromhex("000080bf")

Report = dict[str, Any]


def run(program: str, command: str, path: Path) -> Report:
    done = subprocess.run([program, command, "--format", "json", path], capture_output=True)
    report: Report = json.loads(done.stdout)
    return report


def in_general(message: str) -> str:
    return re.sub(r"\d+", "N", message)


def deletions(program: str, path: Path, most: int, seed: int) -> Iterator[str]:
    """What comes of a few barriers of a race-free kernel, each in turn replaced by a NOP."""
    code = path.read_bytes()
    places = [it.start() for it in re.finditer(re.escape(BARRIER), code) if it.start() % 4 == 0]
    barriers = run(program, "explain", path)["barriers"]
    if len(places) != len(barriers):
        return
    for index in random.Random(seed).sample(range(len(places)), min(most, len(places))):
        with tempfile.NamedTemporaryFile(suffix=".co") as mutant:
            Path(mutant.name).write_bytes(code[: places[index]] + NOP + code[places[index] + 4 :])
            report = run(program, "check", Path(mutant.name))
        function = report["functions"][0]
        is_uneven = any(finding["kind"] == "uneven-barrier" for finding in report["findings"])
        if function["lds"] == "race":
            yield "caught as a race"
        elif is_uneven:
            yield "caught as a barrier that only some waves reach"
        elif function["lds"] == "undecided":
            yield f"undecided: {in_general(function['message'])}"
        elif barriers[index]["needed"]:
            yield "still race-free, although explain says that it keeps accesses apart"
        else:
            yield "still race-free, and explain says that LDS does not need it"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--files", type=int, default=100)
    parser.add_argument("--delete", type=int, default=0, help="so many barriers of each kernel")
    args = parser.parse_args()
    paths = random.Random(args.seed).sample(sorted(args.folder.rglob("*.co")), args.files)

    with ThreadPoolExecutor(2) as pool:
        reports = dict(
            zip(paths, pool.map(lambda it: run(args.program, "check", it), paths), strict=True)
        )
        for path, report in sorted(reports.items()):
            races = [it["message"] for it in report["findings"] if it["kind"] == "lds-race"]
            for function in report["functions"]:
                if function["lds"] in ("race", "undecided"):
                    print(path.relative_to(args.folder), function["message"], *races[:1])
        print(dict(Counter(it["lds"] for report in reports.values() for it in report["functions"])))

        free = [path for path in paths if reports[path]["functions"][0]["lds"] == "race-free"]
        outcomes = pool.map(
            lambda it: list(deletions(args.program, it, args.delete, args.seed)),
            free if args.delete else [],
        )
        for outcome, count in Counter(it for own in outcomes for it in own).most_common():
            print(f"{count:5} {outcome}")


if __name__ == "__main__":
    main()
