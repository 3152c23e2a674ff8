//! Why an edit is not written.

use crate::load::assembly::jumps::Pin;

/// A `place` is a line, with the macros and includes that lead on from it.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error(
        "line {line} needs an edit {}, which may stand for more than this one instruction; \
         with --expand, the edits are made in the expanded text",
        .expansions.join(", ")
    )]
    Expanded {
        line: u32,
        /// The innermost first.
        expansions: Vec<String>,
    },
    #[error("line {line} needs an edit that moves code, but {place} {}", reason(*.pin))]
    Pinned { line: u32, place: String, pin: Pin },
    #[error(
        "the edits change the distance at {place}, which cannot be corrected there; \
         use a label, or --expand if it stands in a macro or an included file"
    )]
    Uncorrectable { place: String },
    #[error(
        "the edits change the distance at {place}, which other values of the file's conditions \
         may need as it is; use a label, or --expand"
    )]
    Conditional { place: String },
    #[error(
        "after the edits, the branch or address at {place} cannot be made to reach what it did: \
         it is out of range, or serves several goals"
    )]
    Astray { place: String },
    #[error(
        "the edits move the end of the listed code, and {place} leads to something beyond it; \
         edit the source, or a listing that shows both"
    )]
    Unlisted { place: String },
    #[error(
        "the edits move an entry of the kernel at {place} off its boundary of 256 bytes; \
         put `.p2align 8` before each of its entries"
    )]
    Misaligned { place: String },
    #[error(
        "with the edits, the text reads as another program from line {line} on; \
         a macro or a condition may give them another meaning"
    )]
    Differs { line: u32 },
    #[error(
        "line {line} belongs to several functions, which need different edits there; \
         make them one at a time, with --function"
    )]
    Shared { line: u32 },
    #[error("with the edits, the text cannot be read: {0}")]
    Unreadable(String),
}

fn reason(pin: Pin) -> &'static str {
    match pin {
        Pin::Computed => {
            "computes an address from the program counter that cannot be shown to stay right"
        }
        Pin::Uncounted => "has a size that is not known, and the code gives distances as numbers",
        Pin::Undecoded => "is machine code that was not decoded, and may hold a branch",
    }
}
