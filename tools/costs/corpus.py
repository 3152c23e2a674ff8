#!/usr/bin/env python3
"""What `waitscope compare` finds over the conformance corpus, as a Markdown table.

usage: corpus.py WAITSCOPE CACHE TARGET...    (CACHE is the scorer's)

It fails if `tight` is ever estimated slower than `safe`.
"""

import json
import statistics
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path


def main() -> int:
    program, cache, *targets = sys.argv[1:]
    changes: dict[str, list[float]] = defaultdict(list)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    flushes: Counter[str] = Counter()
    for mir in (mir for each in targets for mir in Path(cache).glob(f"*/{each}/waits.in.mir")):
        command = [program, "compare", "--format=json", f"--target={mir.parent.name}", str(mir)]
        report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        for function in report["functions"]:
            outcomes = {each["policy"]: each for each in function["policies"]}
            safe = outcomes["safe"]
            for policy, outcome in outcomes.items():
                changes[policy].append(outcome["estimated_cycles"] / safe["estimated_cycles"] - 1)
                totals[policy]["different"] += bool(outcome["differences"])
                for figure in ("waits", "nop_states"):
                    totals[policy][figure] += outcome[figure] - safe[figure]
            for old, new in zip(safe["loops"], outcomes["flush-unused"]["loops"], strict=True):
                gain = old["estimated_cycles"] - new["estimated_cycles"]
                effect = "gains" if gain > 0 else "loses" if gain < 0 else "changes nothing"
                flushes[effect if new["flush"] else "is not made"] += 1
    print("| Policy | Functions | Differ | Faster | By over 1% | Slower ", end="")
    print("| Best | Mean | Waits | NOP states |")
    print("|---|" + "--:|" * 9)
    for policy, each in changes.items():
        counts = sum(c < 0 for c in each), sum(c < -0.01 for c in each), sum(c > 0 for c in each)
        total = totals[policy]
        cells = [f"`{policy}`", len(each), total["different"], *counts]
        cells += [f"{min(each):+.1%}", f"{statistics.mean(each):+.2%}"]
        cells += [f"{total['waits']:+}", f"{total['nop_states']:+}"]
        if policy != "safe":
            print("|", " | ".join(map(str, cells)), "|")
    print("\nLoops by what the extra flush of flush-unused does:", dict(flushes))
    return int(max(changes["tight"]) > 0)


if __name__ == "__main__":
    sys.exit(main())
