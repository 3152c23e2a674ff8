//! For input that we cannot analyse: what it is, and which command turns it into something we can.

use super::Error;

const BITCODE: &str = "this is LLVM bitcode, which has no registers yet; \
    `llc -mcpu=gfx90a FILE -o kernel.s` gives assembly";
const COMPRESSED: &str = "this file is compressed or a package; unpack it first";
const OTHER_SYSTEM: &str = "this is a program for macOS; \
    `hipcc --offload-device-only -c` gives a code object that waitscope reads";

const BY_MAGIC: [(&[u8], &str); 9] = [
    (b"BC\xc0\xde", BITCODE),
    (b"\xde\xc0\x17\x0b", BITCODE),
    (
        b"\x03\x02\x23\x07",
        "this is SPIR-V, which the driver has yet to compile; run the program with \
         `RADV_DEBUG=shaders,nocache 2> shaders.log` and open the log",
    ),
    (b"\x1f\x8b", COMPRESSED),
    (b"\x28\xb5\x2f\xfd", COMPRESSED),
    (b"\xfd7zXZ", COMPRESSED),
    (b"PK\x03\x04", COMPRESSED),
    (b"\xcf\xfa\xed\xfe", OTHER_SYSTEM),
    (b"\x50\xed\x55\xba", NVIDIA),
];

const NVIDIA: &str = "this is code for NVIDIA GPUs; \
    `hipcc --offload-arch=gfx90a --offload-device-only -S` compiles the source for an AMD one";

/// The first kind that has one of its marks in the text wins.
const BY_CONTENT: [(&[&str], &str); 10] = [
    (
        &["Shader disassembly is not supported"],
        "the driver could not disassemble these shaders; use a Mesa that was built with an LLVM \
         that knows the GPU",
    ),
    (
        &["shader: MESA_SHADER_"],
        "this log has Mesa's intermediate code but no finished shader; run the program with \
         `RADV_DEBUG=shaders,nocache 2> shaders.log`",
    ),
    (&[".visible .entry", ".target sm_", ".headerflags"], NVIDIA),
    (
        &["\ndefine ", "target triple =", "; ModuleID"],
        "this is LLVM IR, which has no registers yet; `llc -mcpu=gfx90a FILE -o kernel.s` gives \
         assembly",
    ),
    (
        &["@triton.jit", "tt.func"],
        "this is Triton source; run it with `TRITON_CACHE_DIR=cache`, then open the `.amdgcn` file \
         in that folder",
    ),
    (
        &["__kernel", "kernel void"],
        "this is OpenCL source; `clang -x cl -target amdgcn-amd-amdhsa -mcpu=gfx90a -O2 -S FILE` \
         gives assembly",
    ),
    (
        &["#version ", "SV_", "OpCapability"],
        "this is a shader's source; run the program with `RADV_DEBUG=shaders,nocache 2> \
         shaders.log` and open the log",
    ),
    (
        &["__global__", "__device__", "__attribute__((", "#include", "int main("],
        "this is source code; `hipcc --offload-arch=gfx90a --offload-device-only -S FILE` gives \
         assembly",
    ),
    (
        &["%rsp", "%rip", "%rax", "%rdi", "%eax", "rsp,", "\tret", "file format elf64-x86"],
        "this is assembly for a CPU; `hipcc --offload-device-only -S` gives the GPU's, as does \
         the `*-gfx*.s` file of `--save-temps`",
    ),
    (&["\0"], "this is binary, but no code object, bundle or library that waitscope reads"),
];

pub(crate) fn of_magic(head: &[u8]) -> Option<Error> {
    let (_, message) = BY_MAGIC.iter().find(|(magic, _)| head.starts_with(magic))?;
    Some(Error::Unsupported((*message).into()))
}

pub(super) fn of_text(text: &str) -> Error {
    let has = |mark: &&str| text.contains(mark) || text.starts_with(mark.trim_start());
    match BY_CONTENT.iter().find(|(marks, _)| marks.iter().any(has)) {
        Some((_, message)) => Error::Unsupported((*message).into()),
        None if text.trim().is_empty() => Error::Unsupported("the file is empty".into()),
        None => Error::Unrecognised,
    }
}

pub(super) fn no_device_code() -> Error {
    let message = "this binary has no machine code for an AMD GPU; build it with \
        `hipcc --offload-arch=gfx90a`, and if with -fgpu-rdc, open the linked program";
    Error::Unsupported(message.into())
}
