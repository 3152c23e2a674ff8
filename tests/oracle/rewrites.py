#!/usr/bin/env python3
"""Holds what `insert` writes against what it was given, both as llvm-mc-22 assembles them.

Without paths it takes fixed cases and seeded random programs, and also runs those on a small model
of the scalar unit. With paths it takes every `.s` file under them that llvm-mc accepts for some
target, with and without --relax and --expand, and once more with some of its waits made NOPs.
"""

import argparse
import difflib
import fnmatch
import random
import re
import subprocess
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

TARGETS = ("gfx906:xnack-", "gfx908:xnack-", "gfx90a:xnack-", "gfx942:xnack-", "gfx803", "gfx1030")
TARGETS += ("gfx1100", "gfx908", "gfx90a", "gfx942")
CURE = re.compile(
    r"s_wait|s_nop|v_nop|ds_nop|s_clause|s_delay_alu|s_code_end|s_dcache_wb|s_mov_b32 null, 0$"
    r"|s_sendmsg sendmsg\(MSG_DEALLOC|[sv]_mov_b(32|64)(_e32)? (\w+), \3$"
)
JUMP = re.compile(r"s_c?branch|s_call_|s_subvector")
LISTED = re.compile(r"\t(.*?) *// ([0-9A-F]{12}): ((?:[0-9A-F]{8} ?)+)")
RELOCATION = re.compile(r"\s+([0-9a-f]{16}): +(R_AMDGPU_\w+)\s+(\S+?)([-+]0x[0-9a-f]+)?$")


@dataclass
class Instruction:
    address: int
    text: str
    words: list[int]
    labels: list[str]
    relocation: tuple[str, str, int] | None = None

    @property
    def end(self) -> int:
        return self.address + 4 * len(self.words)

    @property
    def mnemonic(self) -> str:
        return self.text.split()[0]

    @property
    def operands(self) -> list[str]:
        return self.text.partition(" ")[2].split(", ")

    def goal(self) -> int:
        return self.end + 4 * signed(self.words[0], 16)


@dataclass(frozen=True)
class Setup:
    program: str
    target: str
    folders: tuple[Path, ...] = ()
    symbols: tuple[str, ...] = ()
    wave: int | None = None

    def options(self) -> list[str]:
        folders = [word for folder in self.folders for word in ("-I", str(folder))]
        return folders + [word for symbol in self.symbols for word in ("--defsym", symbol)]

    @lru_cache(maxsize=8)  # noqa: B019
    def assemble(self, text: bytes) -> list[list[Instruction]] | None:
        """The code of each section; None if the assembler refuses it."""
        processor, *modes = self.target.split(":")
        flags = [f"--mcpu={processor}"] + [f"--mattr={mode[-1]}{mode[:-1]}" for mode in modes]
        flags += [f"--mattr=+wavefrontsize{self.wave}"] if self.wave else []
        with tempfile.NamedTemporaryFile() as object_file:
            command = ["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-filetype=obj", *flags]
            if run([*command, *self.options(), "-o", object_file.name], text).returncode:
                Path(object_file.name).touch()
                return None
            listing = run(["llvm-objdump-22", "-drz", *flags, object_file.name]).stdout.decode()
        return [read_section(part) for part in listing.split("Disassembly of section")[1:]]

    @lru_cache(maxsize=8)  # noqa: B019
    def insert(self, text: bytes, *flags: str) -> subprocess.CompletedProcess[bytes]:
        flags += ("--wave", str(self.wave)) if self.wave else ()
        return run(
            [self.program, "insert", "-", "--target", self.target, *self.options(), *flags], text
        )


def run(command: list[str], text: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, input=text, capture_output=True, check=False, timeout=120)


def signed(value: int, bits: int) -> int:
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def read_section(listing: str) -> list[Instruction]:
    code: list[Instruction] = []
    labels: list[str] = []
    for line in listing.splitlines():
        if listed := LISTED.match(line):
            words = [int(word, 16) for word in listed[3].split()]
            text = re.sub(r"lit\((\w+)\)", r"\1", listed[1])
            code.append(Instruction(int(listed[2], 16), text, words, labels))
            labels = []
        elif relocated := RELOCATION.match(line):
            # As a distance from the start of the section, like every other address.
            addend = int(relocated[4] or "0", 16) - int(relocated[1], 16)
            code[-1].relocation = (relocated[2], relocated[3], addend)
        elif line.endswith(">:"):
            labels.append(line.split("<", 1)[1])
    return code


def meaning(code: list[Instruction]) -> list[str]:
    """The code without its cures, and with each address as the instruction that it comes to."""
    places, count = {}, 0
    for each in code:
        for offset in range(0, 4 * len(each.words), 4):
            places[each.address + offset] = f"#{count}+{offset}"
        count += not CURE.match(each.text)
    end = code[-1].end if code else 0

    def place(address: int) -> str:
        return f"#{count}+{address - end}" if address >= end else places.get(address, str(address))

    lines, addresses, distances = [], {}, {}
    for each in code:
        lines += each.labels
        if CURE.match(each.text):
            continue
        (result, *sources), words = each.operands, each.words
        line = re.sub(r" wait_\w+:\d+", "", each.text)
        base = next((addresses[source] for source in sources if source in addresses), None)
        constant = next((int(it, 0) for it in sources if re.fullmatch(r"-?(0x\w+|\d+)", it)), None)
        addresses.pop(result, None)
        if JUMP.match(each.text) and not each.relocation and "join" not in line:
            line = f"{words[0] >> 16:x} {place(each.goal())}"
        elif each.mnemonic == "s_getpc_b64":
            low, high = re.findall(r"\d+", result) or ("", "")
            addresses[f"s{low}"], distances[f"s{high}"] = each.end, each.end
        elif each.relocation and (start := base or distances.get(result)):
            kind, symbol, addend = each.relocation
            goal = place(start + addend) if symbol == ".text" else (symbol, start + addend)
            line += f" {kind} {goal}"
        elif each.mnemonic[:5] in ("s_add", "s_sub") and base and constant is not None:
            sign = -1 if each.mnemonic.startswith("s_sub") else 1
            addresses[result] = base + sign * signed(constant, 32)
            line = f"{each.mnemonic} {result} {place(addresses[result])}"
        elif (
            each.mnemonic[:5] == "s_add" and len(words) == 2 and sources[1:] == ["4"] and addresses
        ):
            # Tensile's long branches put a label's distance in a register first.
            line = f"{each.mnemonic} {result} {place(each.address + 4 + signed(words[1], 32))}"
        lines.append(line)
    return lines


def difference(
    before: list[list[Instruction]], after: list[list[Instruction]] | None
) -> str | None:
    if after is None:
        return "llvm-mc refuses the result"
    was, now = ([line for code in side for line in meaning(code)] for side in (before, after))
    if was == now:
        return None
    return "\n".join(list(difflib.unified_diff(was, now, lineterm="", n=1))[2:12])


def padding(code: list[list[Instruction]]) -> tuple[int, int]:
    """NOP instructions, and their wait states."""
    nops = [each for section in code for each in section if each.mnemonic in ("s_nop", "v_nop")]
    return len(nops), sum(each.words[0] % 16 + 1 if each.text[0] == "s" else 1 for each in nops)


def trace(code: list[Instruction], seed: int) -> tuple[list[str], int]:
    """The vector instructions of one run, and how many of them came before a load had landed."""
    at, choices = {each.address: each for each in code}, random.Random(seed)
    registers, loads, steps, early, pc = Counter(s6=seed % 2), [], [], 0, 0

    def value(operand: str) -> int:
        number = re.fullmatch(r"s\[?(\d+).*", operand)
        return registers[f"s{number[1]}"] if number else int(operand, 0)

    for _ in range(5000):
        if len(steps) == 60 or not (each := at.get(pc)) or each.mnemonic == "s_endpgm":
            break
        (first, *rest), name, pc = each.operands, each.mnemonic, each.end
        result = re.sub(r"\[(\d+):\d+\]", r"\1", first)
        if name in ("s_getpc_b64", "s_call_b64", "s_swappc_b64"):
            goal = each.goal() if name == "s_call_b64" else value(rest[0]) if rest else pc
            registers[result], pc = pc, goal
        elif name == "s_setpc_b64":
            pc = value(first)
        elif name == "s_branch" or (name.startswith("s_cbranch") and choices.random() < 0.5):
            pc = each.goal()
        elif name in ("s_add_u32", "s_sub_u32", "s_lshl_b32"):
            left, right = map(value, rest)
            sums = {"s_add_u32": left + right, "s_sub_u32": left - right}
            registers[result] = sums.get(name, left << right % 32) % 2**32
        elif count := re.search(r"vmcnt\((\d+)", each.text):
            loads = loads[-int(count[1]) :] if int(count[1]) else []
        elif name.startswith(("v_", "global_")) and not CURE.match(each.text):
            steps.append(each.text)
            early += any(source in loads for source in rest)
            loads += [first] if name.startswith("global_") else []
    return steps + ([] if each else ["a wild jump"]), early


def random_program(rng: random.Random, setup: Setup) -> bytes:
    """Written with labels, and then most of them replaced by the numbers that they come to."""
    blocks = rng.randint(2, 7)
    lines, serial = ["k:"], iter(range(40, 10_000))

    def work() -> Iterator[str]:
        for _ in range(rng.randint(1, 5)):
            register = f"v{rng.randint(1, 3)}"
            yield rng.choice(
                [
                    f"global_load_dword {register}, v0, s[0:1]",
                    f"v_add_f32 v9, {next(serial)}, {register}",
                    f"v_readfirstlane_b32 s{rng.choice([0, 20])}, v8",
                    f"s_waitcnt vmcnt({rng.randint(0, 1)})",
                    "s_waitcnt lgkmcnt(0)",
                    "s_mov_b32 s1, s21",
                    f"s_nop {rng.randint(0, 5)}",
                ]
            )
        yield f"v_mov_b32 v7, {next(serial)}"

    def address_of(label: str) -> list[str]:
        here = f"p{next(serial)}"
        add = f"s_add_u32 s8, s8, {label}-{here}"
        return ["s_getpc_b64 s[8:9]", f"{here}:", add, "s_addc_u32 s9, s9, 0"]

    has_calls = rng.random() < 0.4
    for block in range(blocks):
        lines += [f".p2align {rng.randint(3, 5)}"] if rng.random() < 0.2 else []
        lines += [f"L{block}:", *work()]
        anywhere, later = f"L{rng.randint(0, blocks)}", f"L{rng.randint(block + 1, blocks)}"
        ends = [[], [f"s_cbranch_scc0 {anywhere}"], [f"s_cbranch_scc1 {anywhere}"]]
        ends += [[f"s_branch {later}"], [*address_of(later), "s_setpc_b64 s[8:9]"]]
        if has_calls:
            ends += [
                ["s_call_b64 s[10:11], sub"],
                [*address_of("sub"), "s_swappc_b64 s[10:11], s[8:9]"],
            ]
        lines += rng.choice(ends)
    lines += [f"L{blocks}:", *work(), "s_endpgm"]
    lines += ["sub:", *work(), "s_setpc_b64 s[10:11]"] if has_calls else []

    labelled = setup.assemble("\n".join(lines).encode())
    assert labelled, lines
    code = iter(each for each in labelled[0] if not each.text.startswith("s_nop"))
    for index, line in enumerate(lines):
        each = None if line.endswith(":") or line.startswith((".", "s_nop")) else next(code)
        if each and JUMP.match(line) and rng.random() < 0.7:
            lines[index] = f"{line.rpartition(' ')[0]} {signed(each.words[0], 16)}"
        elif each and line.startswith("s_add_u32") and rng.random() < 0.7:
            # `lit` keeps the sum its size, whatever number comes to stand in it.
            distance = each.words[1] if each.words[1] > 64 else f"lit({each.words[1]})"
            lines[index] = f"s_add_u32 s8, s8, {distance}"
    used = set(re.findall(r"\w+", " ".join(line for line in lines if not line.endswith(":"))))
    kept = [line for line in lines if line[-1] != ":" or line[:-1] in used or rng.random() < 0.5]
    return re.sub(r"\b([Lp]\d+)\b", r".L\1", "\n".join(kept) + "\n").encode()


LOAD, USE = "global_load_dword v1, v0, s[0:1]", "v_add_f32 v2, v1, v1"
SUM = "s_getpc_b64 s[8:9]|s_add_u32 s8, s8, {}|s_addc_u32 s9, s9, 0"
END = "v_mov_b32 v7, 7|s_endpgm"

# Each with what its refusal says, or None if it must be rewritten. `|` ends a line.
CASES = [
    (f"s_call_b64 s[10:11], 4|{LOAD}|{USE}|s_endpgm|v_mov_b32 v7, 7|s_setpc_b64 s[10:11]", None),
    (f"{LOAD}|s_cbranch_scc1 5|{USE}|.p2align 5|{END}", None),
    (f"{LOAD}|s_cbranch_scc1 1|{USE}|.p2align 4|{END}", None),
    (f"{SUM.format(64)}|s_cbranch_scc0 1|s_setpc_b64 s[8:9]|{LOAD}|{USE}"
     f"|{'v_not_b32 v3, v3|' * 9}{END}", None),
    (f"{SUM.format('f@rel32@lo+4')}|s_swappc_b64 s[30:31], s[8:9]|{LOAD}|{USE}|s_endpgm"
     "|f: s_waitcnt 0|v_mov_b32 v7, 7|s_setpc_b64 s[30:31]", None),
    (f"s_cbranch_scc0 .|{LOAD}|{USE}|s_cbranch_scc1 .|{END}", None),
    (f"n = 3|s_cbranch_scc0 n|{LOAD}|{USE}|{END}", None),
    (f"{LOAD}|{USE}|s_cbranch_scc0 0xfffc|{END}", None),
    (f"{LOAD}|s_getpc_b64 s[8:9]|s_lshl_b32 s6, s6, 3|s_add_u32 s6, s6, 20|s_add_u32 s8, s8, s6"
     f"|s_addc_u32 s9, s9, 0|s_setpc_b64 s[8:9]|v_nop|s_endpgm|{LOAD}|{USE}|s_endpgm",
     "computes an address"),
    (f"{SUM.format(12)}|s_branch .Lon|v_nop|{LOAD}|{USE}|s_endpgm|.Lon: s_add_u32 s8, s8, s6"
     "|s_setpc_b64 s[8:9]", "computes an address"),
    (f".long 0xbf840003|{LOAD}|{USE}|{END}", "cannot be corrected"),
    (f".macro skip|s_cbranch_scc0 3|.endm|skip|{LOAD}|{USE}|{END}", "cannot be corrected"),
    (f"s_cbranch_scc0 .Lfar|{LOAD}|{USE}|s_endpgm|.fill 32763, 4, 0xbf800000|.Lfar: {END}",
     "out of range"),
    (f"s_cbranch_scc0 32767|{LOAD}|{USE}|s_endpgm|.fill 32763, 4, 0xbf800000|{END}",
     "out of range"),
    (f"s_cbranch_scc0 3|{LOAD}|.if 1|{USE}|.else|v_nop|.endif|{END}", "conditions"),
    (f".macro s_waitcnt count|v_nop|.endm|{LOAD}|{USE}|{END}", "another program"),
]  # fmt: skip


def judge(setup: Setup, text: bytes, *flags: str) -> tuple[str, str | None]:
    """What became of a text that llvm-mc accepts, and what is wrong with that."""
    done = setup.insert(text, *flags)
    if done.returncode:
        said = done.stderr.decode().partition("error: ")[2].split("\n")[0]
        is_clean = done.returncode == 2 and said and not done.stdout
        return (
            f"refused: {said}",
            None if is_clean else f"status {done.returncode}: {done.stderr!r}",
        )
    if done.stdout == text:
        return "unchanged", None
    before = setup.assemble(text)
    assert before is not None
    # An expanded text defines its symbols itself.
    setup = replace(setup, symbols=()) if "--expand" in flags else setup
    after = setup.assemble(done.stdout)
    fault = difference(before, after)
    if not fault and "--relax" in flags and setup.insert(done.stdout, *flags).stdout != done.stdout:
        fault = "relaxing it again changes it"
    is_same = [[it.words for it in code] for code in before] == [
        [it.words for it in code] for code in after or []
    ]
    return "unchanged" if is_same else "rewritten", fault


def judge_runs(setup: Setup, text: bytes) -> Iterator[tuple[str, str | None]]:
    """Also follows a few runs through the program, before and after."""
    before, cured = setup.assemble(text), None
    assert before, text
    for flags in ((), ("--relax",)):
        outcome, fault = judge(setup, text, *flags)
        done = setup.insert(text, *flags)
        after = None if fault or done.returncode else setup.assemble(done.stdout)
        for seed in range(6 if after else 0):
            (was, early), (now, still_early) = trace(before[0], seed), trace(after[0], seed)
            if was != now:
                fault = f"run {seed} goes another way"
            elif still_early > (early if b"not followed" in done.stderr else 0):
                fault = f"run {seed} reads a load early"
        if flags and after and cured and b".p2align" not in text:
            is_more = any(
                now > was for now, was in zip(padding(after), padding(cured), strict=True)
            )
            fault = fault or ("relaxing adds NOPs" if is_more else None)
        cured = after
        yield outcome, fault and f"{' '.join(flags)} {fault}\n{text.decode()}"


def own_cases(program: str, count: int, seed: int) -> Iterator[tuple[str, str, str | None]]:
    setup = Setup(program, "gfx90a:xnack-")
    for number, (case, refusal) in enumerate(CASES):
        for outcome, fault in judge_runs(setup, case.replace("|", "\n").encode() + b"\n"):
            is_expected = refusal in outcome if refusal else outcome == "rewritten"
            yield f"case {number}", outcome, fault or (None if is_expected else outcome)
    for number in range(seed, seed + count):
        rng = random.Random(number)
        setup = Setup(program, rng.choice(["gfx900:xnack-", "gfx942:xnack-", "gfx1010:xnack-"]))
        for outcome, fault in judge_runs(setup, random_program(rng, setup)):
            refused = outcome if outcome.startswith("refused") else None
            yield f"program {number} on {setup.target}", outcome, fault or refused


def weakened(text: bytes) -> bytes:
    """Every third wait becomes a NOP of the same size, so that `insert` has work to do."""
    turns = iter(range(len(text)))
    return re.sub(
        rb"(?m)^\s*s_waitcnt .*", lambda wait: wait[0] if next(turns) % 3 else b"s_nop 0", text
    )


def real_file(args: argparse.Namespace, path: Path) -> list[tuple[str, str, str | None]]:
    table = tomllib.loads(args.symbols.read_text()) if args.symbols else {}
    groups = [group for pattern, group in table.items() if fnmatch.fnmatch(path.name, pattern)]
    symbols, folders = tuple(" ".join(groups).split()), (path.parent, *args.include)
    text = path.read_bytes()
    named = re.findall(r"gfx\w{3}\d?", str(path).replace("gfx940", "gfx942"))
    stated = re.findall(r'amdgcn_target +"[^"]*?(gfx[^"]*)', text.decode(errors="replace"))
    targets = args.target or stated + sorted(
        TARGETS, key=lambda target: target.split(":")[0] not in named
    )
    setups = (
        Setup(args.program, target, folders, symbols, wave)
        for wave in (None, 64)
        for target in targets
    )
    setup = next((setup for setup in setups if setup.assemble(text) is not None), None)
    if not setup:
        return [(str(path), "llvm-mc refuses it", None)]
    choices = ((), ("--relax",), ("--expand",), ("--expand", "--relax"))
    results = [(" ".join(flags) or "plain", *judge(setup, text, *flags)) for flags in choices]
    weak, bare = weakened(setup.insert(text, "--expand").stdout), replace(setup, symbols=())
    if weak and bare.assemble(weak) is not None:
        results.append(("weakened", *judge(bare, weak)))
    return [
        (f"{path} on {setup.target}", f"{name}: {outcome}", fault)
        for name, outcome, fault in results
    ]


def real_files(args: argparse.Namespace) -> Iterator[tuple[str, str, str | None]]:
    files = [file for path in args.paths for file in sorted(path.rglob("*.s")) or [path]]
    if args.sample:
        files = random.Random(args.seed).sample(files, args.sample)
    with ProcessPoolExecutor(args.jobs) as pool:
        for results in pool.map(partial(real_file, args), files):
            yield from results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("-I", dest="include", action="append", type=Path, default=[])
    parser.add_argument("--symbols", type=Path, help="TOML: for file patterns, NAME=VALUE words")
    parser.add_argument("--target", action="append", help="try only these")
    parser.add_argument("--sample", type=int, help="take only so many of the files")
    parser.add_argument("--programs", type=int, default=60, help="how many random ones")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="print each outcome")
    args = parser.parse_args()
    results = real_files(args) if args.paths else own_cases(args.program, args.programs, args.seed)
    outcomes, faults = Counter[str](), 0
    for name, outcome, fault in results:
        # Refusals of one kind differ in their places and names.
        outcomes[
            re.sub(r"(, )?in (macro |`|an included).*?:\d+|`.*?`|\d+", "_", outcome)[:150]
        ] += 1
        faults += fault is not None
        if fault or args.verbose:
            print(f"{name}: {outcome}" + (f"\nFAULT {fault}" if fault else ""), flush=True)
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:6} {outcome}")
    print(f"{faults} faults in {outcomes.total()} rewrites")
    return int(faults > 0)


if __name__ == "__main__":
    raise SystemExit(main())
