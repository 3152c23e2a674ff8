"""LLVM 23's shared library, which comes with clang-23 but without headers or llc."""

import ctypes
import shutil
import struct
from functools import cache
from pathlib import Path

TRIPLE = "amdgcn-amd-amdhsa"

Argument = int | bytes | None


@cache
def library() -> ctypes.CDLL:
    clang = shutil.which("clang-23")
    if not clang:
        raise SystemExit("clang-23 is not on PATH; .ci/clang23 installs it")
    loaded = ctypes.CDLL(str(Path(clang).resolve().parents[1] / "lib" / "libLLVM-23.so"))
    for part in ("TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser"):
        loaded[f"LLVMInitializeAMDGPU{part}"]()
    return loaded


def call(function: str | int, *arguments: Argument) -> int:
    """By its symbol or its address. Every argument and the result fit in one register."""
    kind = ctypes.CFUNCTYPE(ctypes.c_size_t, *[ctypes.c_void_p] * len(arguments))
    bound = kind(function) if isinstance(function, int) else kind((function, library()))
    return int(bound(*arguments))


def memory(size: int, content: bytes = b"") -> int:
    """Zeroed, and never freed."""
    address = call("calloc", 1, size)
    ctypes.memmove(address, content, len(content))
    return address


def read(address: int, layout: str) -> tuple[int, ...]:
    return struct.unpack(layout, ctypes.string_at(address, struct.calcsize(layout)))


def target() -> int:
    found = memory(8)
    call("LLVMGetTargetFromTriple", TRIPLE.encode(), found, memory(8))
    return read(found, "Q")[0]
