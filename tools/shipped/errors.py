#!/usr/bin/env python3
"""Counts the code objects of a folder to which `check` gives an error, in all and by rule."""

import argparse
import json
import math
import random
import subprocess
from collections import Counter
from pathlib import Path

BATCH = 50
SAMPLE, BAR = 50, 10


def chance_over_bar(files: int, faulty: int) -> float:
    """That a sample drawn without replacement has more faulty files than the bar."""
    ways = (
        math.comb(faulty, hits) * math.comb(files - faulty, SAMPLE - hits)
        for hits in range(BAR + 1, SAMPLE + 1)
    )
    return sum(ways) / math.comb(files, SAMPLE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, help=f"take {SAMPLE} files, and print each error")
    args = parser.parse_args()
    paths = sorted(args.folder.rglob("*.co"))
    if args.seed is not None:
        paths = random.Random(args.seed).sample(paths, SAMPLE)

    errors = []
    for start in range(0, len(paths), BATCH):
        command = [args.program, "check", "--format", "json", *paths[start : start + BATCH]]
        report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
        errors += [finding for finding in report["findings"] if finding["severity"] == "error"]

    if args.seed is not None:
        for error in errors:
            print(f"{error['file']}:{error['line']}: {error['message']} [{error['rule']}]")
    by_rule = Counter(rule for rule, _ in {(error["rule"], error["file"]) for error in errors})
    for rule, count in by_rule.most_common():
        print(f"{count:5} {rule}")
    faulty = len({error["file"] for error in errors})
    print(f"{faulty} of {len(paths)} files have an error; {len(errors)} errors in all")
    if len(paths) > SAMPLE:
        chance = chance_over_bar(len(paths), faulty)
        print(f"{chance:.1%} of all samples of {SAMPLE} have more than {BAR} such files")


if __name__ == "__main__":
    main()
