"""Asks an assembler which mnemonics each processor has, and what an ELF header calls it."""

import re
import subprocess
from collections.abc import Callable, Sequence

import newer

E_FLAGS = 48

Assembler = Callable[[str, str], subprocess.CompletedProcess[bytes]]


def llvm22(processor: str, text: str) -> subprocess.CompletedProcess[bytes]:
    command = ["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", f"-mcpu={processor}", "-filetype=obj"]
    command.append("--amdhsa-code-object-version=6")
    return subprocess.run(command, input=text.encode(), capture_output=True, check=False)


def llvm23(processor: str, text: str) -> subprocess.CompletedProcess[bytes]:
    return newer.assemble(text, "-target-cpu", processor)


def machine_number(assembler: Assembler, processor: str) -> int:
    return assembler(processor, "").stdout[E_FLAGS]


def accepted(assembler: Assembler, processor: str, mnemonics: Sequence[str]) -> set[str]:
    """A mnemonic without operands gets another error where the processor has it."""
    errors = assembler(processor, "\n".join(mnemonics)).stderr.decode()
    refusals = r"<stdin>:(\d+):\d+: error: (?:instruction not supported|invalid instruction)"
    return set(mnemonics) - {mnemonics[int(line) - 1] for line in re.findall(refusals, errors)}
