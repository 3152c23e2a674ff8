#!/usr/bin/env python3
"""How well the stall estimate ranks the waits of thread traces, as a Markdown table.

usage: agreement.py WAITSCOPE TARGET FOLDER    (every code.json below the folder is one capture)
"""

import json
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

FEWEST_WAITS = 5


@dataclass(frozen=True)
class Wait:
    stall: int
    hits: int
    cycles: int
    runs: int


def ranks(values: list[int]) -> list[float]:
    return [sum(b < a for b in values) + values.count(a) / 2 for a in values]


def spearman(first: list[int], second: list[int]) -> float:
    """Values that are all alike rank nothing."""
    if len(set(first)) == 1 or len(set(second)) == 1:
        return 0.0
    return statistics.correlation(ranks(first), ranks(second))


def figures(waits: list[Wait]) -> list[float]:
    measured = [each.stall for each in waits]
    # Ties go against the estimate.
    by_estimate = sorted(waits, key=lambda each: (-each.cycles, each.stall))
    return [
        spearman([each.cycles for each in waits], measured),
        spearman([each.runs for each in waits], measured),
        1 + [each.stall for each in by_estimate].index(max(measured)),
        sum(each.stall for each in by_estimate[:3]) / sum(sorted(measured)[-3:]),
        sum(each.cycles / max(each.runs, 1) * each.hits for each in waits) / sum(measured),
    ]


def row(name: str, waits: float, values: list[float]) -> str:
    rho, by_runs, worst, top, scale = values
    return (
        f"| {name} | {waits:g} | {rho:.2f} | {by_runs:.2f} | {worst:g} | {top:.0%} | {scale:.2f} |"
    )


def main() -> None:
    program, target, folder = sys.argv[1:]
    print("| Capture | Waits | ρ | ρ of runs alone | Rank of worst | Top three | Scale |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    table, small = [], 0
    for code in sorted(Path(folder).rglob("code.json")):
        command = [program, "explain", "--costs", "--format=json", f"--target={target}", str(code)]
        report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        waits = [
            Wait(seen["stall"], seen["hits"], each["estimated_cycles"], each["estimated_runs"])
            for function in report["functions"]
            for each in function["stalls"]
            if each["text"].startswith("s_wait") and (seen := each["measured"]) and seen["hits"]
        ]
        if len(waits) < FEWEST_WAITS:
            small += 1
            continue
        table.append([len(waits), *figures(waits)])
        agent = "".join(code.parent.name.split("_")[3:4])
        print(row(f"{code.relative_to(folder).parts[0]} {agent}", len(waits), table[-1][1:]))
    count, *medians = map(statistics.median, zip(*table, strict=True))
    print(row(f"**median of {len(table)}**", count, medians))
    print(f"\n{small} captures have fewer than {FEWEST_WAITS} waits that ran, and are left out.")


if __name__ == "__main__":
    main()
