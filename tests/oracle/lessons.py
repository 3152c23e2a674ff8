#!/usr/bin/env python3
"""Checks that llvm-mc-22 assembles every kernel of every built-in lesson, as posed and as solved.

Usage: lessons.py PROGRAM
"""

import json
import subprocess
import sys
from typing import Any


def learn(program: str, *arguments: str) -> Any:
    command = [program, "learn", *arguments, "--format", "json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main(program: str) -> int:
    kernels = {
        (lesson["name"], page["target"], code.replace("?", "0"))
        for lesson in learn(program)["lessons"]
        for page in learn(program, lesson["name"])["pages"]
        for code in (page["code"], page["solution"])
        if code
    }
    refused = 0
    for name, target, code in sorted(kernels):
        cpu = target.partition(":")[0]
        command = ["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", f"-mcpu={cpu}", "-filetype=null"]
        result = subprocess.run(command, input=code, text=True, capture_output=True, check=False)
        if result.returncode:
            refused += 1
            print(f"{name} ({target}):\n{result.stderr}")
    print(f"{len(kernels) - refused} of {len(kernels)} kernels assemble")
    return 1 if refused or not kernels else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
