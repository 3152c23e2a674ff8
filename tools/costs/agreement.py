#!/usr/bin/env python3
"""How well the estimate ranks the waits of thread traces, as a Markdown table for each half.

usage: agreement.py WAITSCOPE TARGET FOLDER    (every code.json below the folder is one capture)
"""

import json
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

FEWEST_WAITS = 5

# The kernels that assets/timings.ron was fitted to. All others are held out.
FITTED = {
    *("blockscale_preshuffle_gemm", "hgemm_splitk", "preshuffle_gemm", "preshuffle_gemm_v2"),
    *("mla_decode", "moe_reduce", "pa", "pa_mqa_logits_fp4", "topk_gating_softmax", "vec_add"),
}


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


def figures(waits: list[Wait], waves: int) -> list[float]:
    measured = [each.stall for each in waits]
    # Ties go against the estimate.
    by_estimate = sorted(waits, key=lambda each: (-each.cycles, each.stall))
    return [
        len(waits),
        spearman([each.cycles for each in waits], measured),
        spearman([each.runs for each in waits], measured),
        1 + [each.stall for each in by_estimate].index(max(measured)),
        sum(each.stall for each in by_estimate[:3]) / sum(sorted(measured)[-3:]),
        sum(each.cycles for each in waits) * waves / sum(measured),
    ]


def row(name: str, values: list[float]) -> str:
    waits, rho, by_runs, worst, top, scale = values
    return (
        f"| {name} | {waits:g} | {rho:.2f} | {by_runs:.2f} | {worst:g} | {top:.0%} | {scale:.2f} |"
    )


def half(title: str, captures: dict[str, list[float]]) -> None:
    print(f"| {title} | Waits | ρ | ρ of runs alone | Rank of worst | Top three | Scale |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, values in captures.items():
        print(row(name, values))
    medians = [statistics.median(column) for column in zip(*captures.values(), strict=True)]
    print(row(f"**median of {len(captures)}**", medians))
    found = sum(values[3] <= 3 for values in captures.values())
    print(f"\nThe worst wait is among the first three in {found} of {len(captures)}.\n")


def main() -> None:
    program, target, folder = sys.argv[1:]
    halves: dict[str, dict[str, list[float]]] = {"Held out": {}, "Fitted": {}}
    for code in sorted(Path(folder).rglob("code.json")):
        command = [program, "explain", "--costs", "--format=json", f"--target={target}", str(code)]
        report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        waits = [
            Wait(seen["stall"], seen["hits"], each["estimated_cycles"], each["estimated_runs"])
            for function in report["functions"]
            for each in function["stalls"]
            if each["text"].startswith("s_wait") and (seen := each["measured"]) and seen["hits"]
        ]
        kernel, agent = code.relative_to(folder).parts[0], "".join(code.parent.name.split("_")[3:4])
        if len(waits) >= FEWEST_WAITS:
            waves = max(function["measured_waves"] for function in report["functions"])
            own = halves["Fitted" if kernel in FITTED else "Held out"]
            own[f"{kernel} {agent}"] = figures(waits, waves)
    for title, captures in halves.items():
        half(title, captures)


if __name__ == "__main__":
    main()
