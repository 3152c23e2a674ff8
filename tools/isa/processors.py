"""Asks llvm-mc-22 which mnemonics each processor has, and what an ELF header calls it."""

import re
import subprocess
from collections.abc import Sequence

E_FLAGS = 48


def assemble(processor: str, text: str, *flags: str) -> subprocess.CompletedProcess[bytes]:
    command = ["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", f"-mcpu={processor}", *flags]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=False)


def machine_number(processor: str) -> int:
    return assemble(processor, "", "-filetype=obj", "--amdhsa-code-object-version=6").stdout[
        E_FLAGS
    ]


def accepted(processor: str, mnemonics: Sequence[str]) -> set[str]:
    """A mnemonic without operands gets another error where the processor has it."""
    errors = assemble(processor, "\n".join(mnemonics)).stderr.decode()
    refusals = r"<stdin>:(\d+):\d+: error: (?:instruction not supported|invalid instruction)"
    return set(mnemonics) - {mnemonics[int(line) - 1] for line in re.findall(refusals, errors)}
