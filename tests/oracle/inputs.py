#!/usr/bin/env python3
"""Holds the loaders and the writing of assembly against LLVM 22's own tools.

Usage: tests/oracle/inputs.py PROGRAM
"""

import json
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
    comparisons = [*macros(), *binaries()]
    for kernel in ("gemm_double_buffer.cl", "irreducible.cl"):
        for target in TARGETS:
            comparisons += listings(kernel, target)
    failures = [name for name, got, expected in comparisons if got != expected or not expected]
    print(*(f"differs: {name}" for name in failures), sep="\n", end="\n" * bool(failures))
    print(f"inputs: {len(comparisons) - len(failures)} of {len(comparisons)} agree with LLVM")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
