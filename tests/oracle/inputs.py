#!/usr/bin/env python3
"""Holds the loaders and the writing of assembly against LLVM 22's own tools.

Usage: tests/oracle/inputs.py PROGRAM
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

TESTS = Path(__file__).parents[1]
INPUTS, KERNELS = TESTS / "inputs", TESTS / "conformance" / "kernels"
TRIPLE = "amdgcn-amd-amdhsa"
TARGETS = ("gfx803", "gfx942", "gfx1030", "gfx1100", "gfx1200")
LISTINGS = ("-d", "-d --symbolize-operands", "-d --no-leading-addr --no-show-raw-insn", "-dlr")

# What was compared, and the two things that should be equal.
Comparison = tuple[str, object, object]


def run(*command: str | Path, text: bytes = b"") -> bytes:
    done = subprocess.run(command, input=text, capture_output=True, check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))}\n{done.stderr.decode()}")
    return done.stdout


def waitscope(*arguments: str | Path, text: bytes = b"") -> bytes:
    return run(sys.argv[1], *arguments, text=text)


def verdicts(text: bytes, *options: str | Path) -> list[object]:
    """What is said of each wait, apart from where it stands and how it is spelt."""
    report = json.loads(waitscope("explain", "-", "--format", "json", *options, text=text))
    return [
        (wait["verdict"], wait.get("inserted"), [reason["rule"] for reason in wait["reasons"]])
        for wait in report["waits"]
        if "cnt" in wait["text"].lower()
    ]


def assemble(text: bytes, target: str, *flags: str | Path) -> bytes:
    return run("llvm-mc-22", f"-triple={TRIPLE}", f"-mcpu={target}", *flags, text=text)


def machine_code(text: bytes, target: str, *flags: str | Path) -> bytes:
    code_object = assemble(text, target, "-filetype=obj", *flags)
    return run("llvm-objcopy-22", "--dump-section=.text=-", "-", "/dev/null", text=code_object)


def macros() -> Iterator[Comparison]:
    source = (INPUTS / "macros.s").read_bytes()
    for symbols in ([], ["--defsym", "UNROLL=5"]):
        flags: list[str | Path] = ["-I", INPUTS, *symbols]
        ours = waitscope("insert", "-", "--expand", *flags, text=source)
        theirs = waitscope("insert", "-", text=assemble(source, "gfx90a", *flags))
        yield "expanded code", machine_code(ours, "gfx90a"), machine_code(theirs, "gfx90a")
        built = assemble(source, "gfx90a", "-filetype=obj", *flags)
        yield "verdicts through macros", verdicts(source, *flags), verdicts(built)


DISGUISED = """\
s_load_dwordx2 s[0:1], s[4:5], 0x0
s_waitcnt lgkmcnt(0)
global_load_dword v1, v0, s[0:1]
global_load_dword v2, v0, s[0:1] offset:8
ds_read_b32 v4, v0
s_waitcnt vmcnt(1)
v_add_f32 v3, 0.25, v1
s_waitcnt vmcnt(0)
v_add_f32 v3, v3, v2
s_waitcnt lgkmcnt(0)
global_store_dword v0, v4, s[0:1]
s_endpgm""".splitlines()
# Each leaves the section of the code and comes back to it.
DETOURS = (
    '.pushsection .text.cold,"ax"\ns_endpgm\n.popsection',
    ".rodata\n.long 0xbf8c0000\n.previous",
    ".pushsection .data\n.pushsection notes\n.byte 1\n.popsection\n.previous\n.popsection",
    ".if 0\ns_waitcnt 0\n.endif // 000000000010: BF8C0000",
    "# if this were code\n/* s_waitcnt 0\n#endif */",
)


def as_data(code: bytes, dice: random.Random, folder: Path) -> str:
    directive, width = dice.choice(((".byte", 1), (".short", 2), (".int", 4), (".quad", len(code))))
    if width > 4 and dice.random() < 0.5:
        path = folder / f"{code.hex()}.bin"
        path.write_bytes(b"??" + code + b"??")
        return f'.incbin "{path}", 2, {len(code)}'
    parts = [code[at : at + width] for at in range(0, len(code), width)]
    values = [hex(int.from_bytes(part, "little")) for part in parts]
    if width <= 4 and dice.random() < 0.5:
        return "\n".join(f".fill 1, {width}, {value}" for value in values)
    return f"{'.long' if width == 4 else directive} {', '.join(values)}"


def disguises(folder: Path) -> Iterator[Comparison]:
    """One kernel, cut into shuffled subsections and partly given as data."""
    head = f'.amdgcn_target "{TRIPLE}--gfx90a"\n.type k,@function\nk:\n'
    plain = (head + "\n".join(DISGUISED) + "\n").encode()
    encodings = [machine_code(line.encode(), "gfx90a") for line in DISGUISED]
    expected = verdicts(plain)
    for seed in range(20):
        dice, pieces = random.Random(seed), []
        for number, (line, code) in enumerate(zip(DISGUISED, encodings, strict=True)):
            written = as_data(code, dice, folder) if dice.random() < 0.5 else line
            pieces.append(f".subsection {number}\n{dice.choice(DETOURS)}\n{written}\n")
        dice.shuffle(pieces)
        source = (head + "".join(pieces)).encode()
        yield f"code of disguise {seed}", machine_code(source, "gfx90a"), b"".join(encodings)
        yield f"verdicts of disguise {seed}", verdicts(source, "--function", "k"), expected


def compiled(kernel: str, target: str) -> bytes:
    clang = (
        f"clang-22 -x cl -cl-std=CL2.0 -nogpulib -O2 -g1 -c -target {TRIPLE} -mcpu={target} -o -"
    )
    return run(*clang.split(), KERNELS / kernel)


def as_source(listing: bytes) -> bytes:
    """A listing's code with NOPs for its waits, as the assembler takes it."""
    lines = re.findall(rb"^\t([^/\n.]+)|^\w+ <(\w+)>(:)", listing, re.M)
    return re.sub(rb"s_wait\w*cnt .*", b"s_nop 0", b"\n".join(map(b"".join, lines)) + b"\n")


def listings(kernel: str, target: str) -> Iterator[Comparison]:
    code_object, chosen = compiled(kernel, target), ("--target", target)
    expected = verdicts(code_object)
    texts = [run("llvm-objdump-22", *flags.split(), "-", text=code_object) for flags in LISTINGS]
    for flags, text in zip(LISTINGS, texts, strict=True):
        yield f"{kernel} {target} listed with {flags}", verdicts(text, *chosen), expected
    # Without addresses, a numeric branch finds its goal only if every size is right.
    bare = re.sub(rb"//.*", b"", texts[0])
    yield f"{kernel} {target} listed without addresses", verdicts(bare, *chosen), expected
    numeric, labelled = (waitscope("insert", "-", *chosen, text=as_source(it)) for it in texts[:2])
    yield (
        f"{kernel} {target} with numeric branches after insertion",
        machine_code(numeric, target),
        machine_code(labelled, target),
    )


def binaries() -> Iterator[Comparison]:
    plain = waitscope("insert", INPUTS / "plain.o")
    for name in ("compressed.o", "compressed_v2.o"):
        yield name, sorted(waitscope("insert", INPUTS / name).split()), sorted(plain.split())
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder) / "kernels.a"
        run("llvm-ar-22", "rc", archive, INPUTS / "plain.o")
        yield "an archive", waitscope("insert", archive), plain
    report = waitscope("explain", INPUTS / "matmul-gfx942.hsaco")
    yield "source lines from DWARF", b"kernels.py:58" in report, True


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        comparisons = [*macros(), *binaries(), *disguises(Path(folder))]
    for kernel in ("gemm_double_buffer.cl", "irreducible.cl"):
        for target in TARGETS:
            comparisons += listings(kernel, target)
    failures = [name for name, got, expected in comparisons if got != expected or not expected]
    print(*(f"differs: {name}" for name in failures), sep="\n", end="\n" * bool(failures))
    print(f"inputs: {len(comparisons) - len(failures)} of {len(comparisons)} agree with LLVM")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
