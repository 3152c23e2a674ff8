#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]

mod analysis;
mod api;
mod cancel;
mod cli;
mod diff;
mod emit;
mod explain;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod isa;
mod lesson;
mod load;
mod program;
mod samples;
mod timeline;
mod trace;
mod tui;

pub use analysis::{Severity, Verdict};
pub use api::{Analysis, Code, Error, Explanation, Finding, Options, Pending, Reason, Step};
/// For the binary alone, and no part of the library's promise.
#[doc(hidden)]
pub use cli::main;
