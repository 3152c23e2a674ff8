//! Bounds on what an input may ask of us, far above real use. docs/inputs.md lists them.

const MIB: u64 = 1 << 20;

/// Of a text file, in bytes. A binary on disk is read piece by piece, and may have any size.
pub(crate) const TEXT_SIZE: u64 = 1024 * MIB;

/// Of whatever is held in memory whole: standard input, an unpacked bundle, a code object.
pub(crate) const BINARY_SIZE: u64 = 4096 * MIB;

/// Of archives, libraries and bundles within each other.
pub(crate) const CONTAINER_DEPTH: u32 = 8;

/// Of all the text that macros, repeats and includes give, in bytes.
pub(crate) const EXPANDED_SIZE: u64 = 256 * MIB;

/// A fuzzer would spend all its time on long repeats.
pub(crate) const EXPANDED_LINES: u64 = if cfg!(fuzzing) { 2000 } else { 5_000_000 };

/// Of the instructions that RADV's "then repeated" lines stand for, in all.
pub(crate) const REPEATS: u64 = EXPANDED_LINES / 5;

/// Of the bytes in sections of code that are looked at as instructions. More count as unknown ones.
pub(crate) const CODE_AS_DATA: u64 = if cfg!(fuzzing) { 4096 } else { 4 * MIB };

/// Of macros, repeats and includes within each other.
pub(crate) const EXPANSION_DEPTH: u32 = 100;

/// A size as the limits are stated.
pub(crate) fn in_mib(bytes: u64) -> String {
    format!("{} MiB", bytes / MIB)
}
