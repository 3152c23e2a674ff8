#!/usr/bin/env python3
"""Whether every instruction of some code objects decodes to llvm-objdump's text.

usage: decoding.py WAITSCOPE PATH...    (a folder stands for the .co files below it)
"""

import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

LINE = re.compile(rb"^\t([a-z][^/\n]*// [0-9A-F]+):", re.M)


def instructions(*command: str | Path) -> list[bytes]:
    return LINE.findall(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def compare(path: Path) -> tuple[int, int]:
    theirs = instructions("llvm-objdump-22", "-d", path)
    ours = instructions(sys.argv[1], "disassemble", path)
    different = [] if ours == theirs else sorted({*ours} ^ {*theirs}, key=lambda it: it[-12:])
    for line in different[:4]:
        print(f"{path}: {'ours' if line in ours else 'LLVM'}: {line.decode()}", flush=True)
    return len(theirs), len(different)


def main() -> int:
    given = map(Path, sys.argv[2:])
    paths = [each for it in given for each in (sorted(it.rglob("*.co")) if it.is_dir() else [it])]
    with ProcessPoolExecutor() as pool:
        total, different = map(sum, zip(*pool.map(compare, paths), strict=True))
    print(f"{len(paths)} code objects, {total} instructions, {different} lines that differ")
    return int(different > 0)


if __name__ == "__main__":
    sys.exit(main())
