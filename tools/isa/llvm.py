"""Builds and runs dump.cpp, and gives its output as typed records."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Operand:
    name: int
    register: bool
    type: int
    tie: int
    bank: int | None


@dataclass(frozen=True)
class Opcode:
    opcode: str
    pseudo: bool
    flags: int
    properties: list[str]
    results: int
    size: int
    operands: list[Operand]
    reads: list[str]
    writes: list[str]
    machine: list[str]
    latency: dict[str, int]
    specimen: str = ""
    # Per operand: the register that the specimen uses, and the register files that it allows.
    specimen_operands: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Processor:
    processor: str
    canonical: str
    major: int
    features: list[str]
    vgprs: dict[str, list[int]]
    max_waves: int
    # SIMDs, bytes of LDS and barriers, by default and in CU mode.
    units: list[list[int]]
    # The waves that fit for each number of SGPRs.
    sgpr_waves: list[int]


@dataclass(frozen=True)
class Dump:
    features: list[str]
    processors: list[Processor]
    opcodes: dict[str, Opcode]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def dump() -> Dump:
    libraries = ("--link-static", "--libs", "amdgpudesc", "amdgpuutils", "amdgpuinfo")
    flags = output_of("llvm-config-22", "--cxxflags", "--ldflags", *libraries).split()
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "dump"
        source = Path(__file__).with_name("dump.cpp")
        output_of("g++", source, *flags, "-lz", "-l:libzstd.so.1", "-o", program)
        first, *rows = map(json.loads, output_of(program).splitlines())
    opcodes = {
        row["opcode"]: Opcode(**row | {"operands": [Operand(**each) for each in row["operands"]]})
        for row in rows
        if "opcode" in row
    }
    processors = [Processor(**row) for row in rows if "processor" in row]
    return Dump(first["all_features"], processors, opcodes)
