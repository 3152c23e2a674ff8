#!/usr/bin/env python3
"""Holds the semantics of instructions against random integer expressions that clang-22 compiles.

Python works out each expression. Its kernel uses a load too early if the compiled code gives that
value, and another load if it gives any other. So `check` must keep the first fault, and clears the
second only if it has worked out the same value. The operands are hidden from the compiler: as
constants in SGPRs, as values that differ by lane, or as arguments that a branch pins down.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

TARGETS = "gfx600 gfx700 gfx803 gfx900 gfx90a gfx950 gfx1030 gfx1100 gfx1200 gfx1250".split()
MODES = ("scalar", "vector", "argument")
EDGES = (0, 1, 2, 31, 32, 255, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF)
LANE = 21
# A product of two unknowns is beyond the solver, which only the arguments go through.
LEAST_KNOWN = {"scalar": 0.9, "vector": 0.9, "argument": 0.5}


def signed(value, bits=32):
    value %= 1 << bits
    return value - (value >> (bits - 1) << bits)


def wide(high, low):
    return high << 32 | low


W = "((ulong){0} << 32 | {1})"
V = "((ulong){2} << 32 | {0})"
# Each is OpenCL over three values of type uint, and the same in Python.
FORMS = [
    ("{0} + {1}", lambda a, b, c: a + b),
    ("{0} - {1}", lambda a, b, c: a - b),
    ("{0} * {1}", lambda a, b, c: a * b),
    ("{0} + {1} + {2}", lambda a, b, c: a + b + c),
    ("{0} & {1}", lambda a, b, c: a & b),
    ("{0} | ~{1}", lambda a, b, c: a | ~b),
    ("~({0} ^ {1})", lambda a, b, c: ~(a ^ b)),
    ("{0} ^ {1} ^ {2}", lambda a, b, c: a ^ b ^ c),
    ("({0} & {1}) | (~{0} & {2})", lambda a, b, c: a & b | ~a & c),
    ("({0} << 2) + {1}", lambda a, b, c: (a << 2) + b),
    ("{0} << {1}", lambda a, b, c: a << b % 32),
    ("{0} >> {1}", lambda a, b, c: a >> b % 32),
    ("(int){0} >> {1}", lambda a, b, c: signed(a) >> b % 32),
    ("{0} >> 5 & 0x7f", lambda a, b, c: a >> 5 & 0x7F),
    ("(int)({0} << 7) >> 20", lambda a, b, c: signed(a << 7) >> 20),
    ("(char){0} + (short){1}", lambda a, b, c: signed(a, 8) + signed(b, 16)),
    ("({0} >> 8 & 255) + ({1} >> 16)", lambda a, b, c: (a >> 8 & 255) + (b >> 16)),
    ("({0} & 0xffff) | {1} << 16", lambda a, b, c: a & 0xFFFF | b << 16),
    ("((1u << {0}) - 1) << {1}", lambda a, b, c: ((1 << a % 32) - 1) << b % 32),
    ("({0} & 0xffffff) * ({1} & 0xffff) + {2}", lambda a, b, c: (a & 0xFFFFFF) * (b & 0xFFFF) + c),
    ("(uint)(short){0} * (uint)(char){1}", lambda a, b, c: signed(a, 16) * signed(b, 8)),
    ("(ulong){0} * {1} >> 32", lambda a, b, c: a * b >> 32),
    ("(long)(int){0} * (int){1} >> 32", lambda a, b, c: signed(a) * signed(b) >> 32),
    ("{0} / 7 + {1} % 10", lambda a, b, c: a // 7 + b % 10),
    ("{0} < {1} ? {2} : {0}", lambda a, b, c: c if a < b else a),
    ("(int){0} >= (int){1} ? {2} : 3", lambda a, b, c: c if signed(a) >= signed(b) else 3),
    ("{0} > 1000 || {1} == {2}", lambda a, b, c: int(a > 1000 or b == c)),
    ("(int){0} < -300 && ({1} & 16)", lambda a, b, c: int(signed(a) < -300 and b & 16 > 0)),
    ("__builtin_elementwise_min({0}, {1})", lambda a, b, c: min(a, b)),
    ("__builtin_elementwise_max((int){0}, (int){1})", lambda a, b, c: max(signed(a), signed(b))),
    ("(int){0} < 0 ? -{0} : {0}", lambda a, b, c: abs(signed(a))),
    ("__builtin_popcount({0}) + {1}", lambda a, b, c: a.bit_count() + b),
    ("__builtin_clz({0} | 1)", lambda a, b, c: 32 - (a | 1).bit_length()),
    (
        "__builtin_ctz({0} | 1 << 30)",
        lambda a, b, c: min(30, (a & -a).bit_length() - 1 if a else 30),
    ),
    ("__builtin_bitreverse32({0})", lambda a, b, c: int(f"{a:032b}"[::-1], 2)),
    ("__builtin_bswap32({0})", lambda a, b, c: int.from_bytes(a.to_bytes(4, "big"), "little")),
    ("__builtin_rotateleft32({0}, {1})", lambda a, b, c: wide(a, a) << b % 32 >> 32),
    (f"({W} + {V}) >> 32", lambda a, b, c: (wide(a, b) + wide(c, a)) >> 32),
    (f"({W} - {V}) >> 32", lambda a, b, c: (wide(a, b) - wide(c, a)) >> 32),
    (f"({W} * {V}) >> 32", lambda a, b, c: (wide(a, b) * wide(c, a)) >> 32),
    (f"{W} << {{2}} >> 20", lambda a, b, c: wide(a, b) << c % 64 >> 20),
    (f"{W} >> {{2}}", lambda a, b, c: wide(a, b) >> c % 64),
    (f"(long){W} >> {{2}} >> 16", lambda a, b, c: signed(wide(a, b), 64) >> c % 64 >> 16),
    (f"{W} < {V}", lambda a, b, c: int(wide(a, b) < wide(c, a))),
    (
        f"(long){W} > (long){V}",
        lambda a, b, c: int(signed(wide(a, b), 64) > signed(wide(c, a), 64)),
    ),
    (f"__builtin_popcountl({W})", lambda a, b, c: wide(a, b).bit_count()),
]


def expression(rng, depth, values):
    if depth == 0:
        name = rng.choice(list(values))
        return name, values[name]
    text, meaning = rng.choice(FORMS)
    parts = [expression(rng, rng.randrange(depth), values) for _ in range(3)]
    return f"((uint)({text.format(*(p[0] for p in parts))}))", meaning(
        *(p[1] for p in parts)
    ) % 2**32


def kernel(rng, name, mode, target):
    values = {x: rng.choice(EDGES) if rng.random() < 0.3 else rng.getrandbits(32) for x in "xyz"}
    text, value = expression(rng, 3, values)
    is_wave32 = len(target) > len("gfx900")
    lines = [f'__asm volatile("s_mov_b{32 if is_wave32 else 64} exec{"_lo" * is_wave32}, -1");']
    lines.append('uint lane; __asm volatile("v_mbcnt_lo_u32_b32 %0, -1, 0" : "=v"(lane));')
    for x, number in values.items():
        if mode == "argument":
            lines.append(f'if (_{x} != {number}u) return; uint {x} = _{x}; __asm("" : "+s"({x}));')
        else:
            lines.append(f'uint {x}; __asm volatile("s_mov_b32 %0, {number}" : "=s"({x}));')
        if mode == "vector":
            lines.append(f"{x} ^= lane ^ {LANE};")
    result = f"__builtin_amdgcn_readlane({text}, {LANE})" if mode == "vector" else text
    fault = (
        '__asm volatile("ds_read_b32 v{0}, v{0}\\nv_mov_b32 v42, v{0}" ::: "v{0}", "v42");'.format
    )
    lines.append(f"if ((uint){result} == {value}u) {fault(40)} else {fault(41)}")
    return f"kernel void {name}(uint _x, uint _y, uint _z) {{\n" + "\n".join(lines) + "\n}\n"


def run(text, *command):
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(done.stderr)
    return done.stdout


def outcomes(args, target):
    rng = random.Random(f"{args.seed} {target}")
    names = {f"{mode}{number}": mode for mode in MODES for number in range(args.expressions)}
    sources = {name: kernel(rng, name, mode, target) for name, mode in names.items()}
    clang = f"clang-22 -x cl -target amdgcn-amd-amdhsa -mcpu={target} -nogpulib -O2 -w -S - -o -"
    assembly = run("".join(sources.values()), *clang.split())
    findings = json.loads(run(assembly, args.program, "check", "-", "--format", "json"))["findings"]
    kept = {
        (f["function"], register[0])
        for f in findings
        if f["severity"] != "note" and (register := re.search("v4[01]", f["message"]))
    }
    counts = Counter()
    for name, mode in names.items():
        outcome = "unknown" if (name, "v41") in kept else "same"
        outcome = outcome if (name, "v40") in kept else "wrong"
        counts[mode, outcome] += 1
        if outcome == "wrong" or (outcome == "unknown" and args.verbose):
            code = re.search(rf"^{name}:.*?^\.Lfunc_end", assembly, re.S | re.M)[0]
            print(f"{outcome} on {target}:\n{sources[name]}{code}")
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--expressions", type=int, default=40, help="for each target and mode")
    parser.add_argument("--verbose", action="store_true", help="also show what stays unknown")
    args = parser.parse_args()
    with ThreadPoolExecutor(2) as pool:
        counts = sum(pool.map(partial(outcomes, args), TARGETS), Counter())
    holds, each = True, len(TARGETS) * args.expressions
    for mode in MODES:
        same, wrong = counts[mode, "same"], counts[mode, "wrong"]
        print(
            f"{mode}: {same} of {each} the same, {counts[mode, 'unknown']} unknown, {wrong} wrong"
        )
        holds &= not wrong and same >= LEAST_KNOWN[mode] * each
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
