#!/usr/bin/env python3
"""Runs LLVM 23's passes on MIR, for want of its llc. It takes these few of llc's options."""

import argparse
import ctypes
import os
import struct
import sys
from pathlib import Path

from library import TRIPLE, call, memory, read, target

CREATE_PARSER = (
    "_ZN4llvm15createMIRParserESt10unique_ptrINS_12MemoryBufferESt14default_deleteIS1_EE"
    "RNS_11LLVMContextESt8functionIFvRNS_8FunctionEEE"
)
PARSE_MODULE = (
    "_ZN4llvm9MIRParser13parseIRModuleENS_12function_refIFSt8optionalINSt7__cxx1112basic_string"
    "IcSt11char_traitsIcESaIcEEEENS_9StringRefESA_EEE"
)
PARSE_FUNCTIONS = "_ZN4llvm9MIRParser21parseMachineFunctionsERNS_6ModuleERNS_17MachineModuleInfoE"
MAKE_INFO_PASS = "_ZN4llvm28MachineModuleInfoWrapperPassC1EPKNS_13TargetMachineE"
ADD_PASSES = (
    "_ZN4llvm24CodeGenTargetMachineImpl19addPassesToEmitFileERNS_6legacy15PassManagerBaseE"
    "RNS_17raw_pwrite_streamEPS4_NS_15CodeGenFileTypeEbPNS_28MachineModuleInfoWrapperPassE"
)
# A pass's own fields come before the module's information.
INFO_OFFSET = 32


def keep_data_layout(result: int) -> int:
    """Returns an empty `std::optional<std::string>`."""
    ctypes.memset(result, 0, 40)
    return result


def run(text: bytes, processor: str, features: str, options: list[str]) -> bool:
    words = [memory(len(word) + 1, word.encode()) for word in ["llc", *options]]
    call("LLVMParseCommandLineOptions", len(words), struct.pack(f"{len(words)}Q", *words), b"")
    names = (TRIPLE.encode(), processor.encode(), features.encode())
    machine = call("LLVMCreateTargetMachine", target(), *names, 2, 0, 0)
    source = call("LLVMCreateMemoryBufferWithMemoryRangeCopy", text, len(text), b"input")
    parser, module, owned = memory(8), memory(8), memory(8, struct.pack("Q", source))
    call(CREATE_PARSER, parser, owned, call("LLVMContextCreate"), memory(32))
    parser = read(parser, "Q")[0]
    callback = ctypes.CFUNCTYPE(ctypes.c_size_t, ctypes.c_size_t)(keep_data_layout)
    call(PARSE_MODULE, module, parser, ctypes.cast(callback, ctypes.c_void_p).value, 0)
    if not (module := read(module, "Q")[0]):
        return False
    call("LLVMSetTarget", module, TRIPLE.encode())
    call("LLVMSetModuleDataLayout", module, call("LLVMCreateTargetDataLayout", machine))
    passes, info = call("LLVMCreatePassManager"), memory(1 << 16)
    call(MAKE_INFO_PASS, info, machine)
    call(ADD_PASSES, machine, passes, call("_ZN4llvm4outsEv"), None, 0, 1, info)
    if call(PARSE_FUNCTIONS, parser, module, info + INFO_OFFSET) & 1:
        return False
    call("LLVMRunPassManager", passes, module)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("file", type=Path)
    parser.add_argument("-o", type=Path)
    parser.add_argument("-mcpu", required=True)
    parser.add_argument("-mtriple", choices=[TRIPLE])
    parser.add_argument("-mattr", action="append", default=[])
    parser.add_argument("-run-pass", required=True, help="neighbours in the pipeline")
    args, others = parser.parse_known_args()
    passes, text = args.run_pass.split(","), args.file.read_bytes()
    if args.o:
        os.dup2(os.open(args.o, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666), 1)
    options = [f"-start-before={passes[0]}", f"-stop-after={passes[-1]}", *others]
    return int(not run(text, args.mcpu, ",".join(args.mattr), options))


if __name__ == "__main__":
    sys.exit(main())
