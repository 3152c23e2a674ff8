#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]

mod api;
mod cancel;
mod cli;
mod compilers;
mod diff;
mod engine;
mod explain;
mod flow;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod input;
mod ir;
mod isa;
mod lesson;
mod load;
mod model;
mod report;
mod rewrite;
mod samples;
mod syntax;
mod system;
mod timeline;
mod trace;
mod ui;

pub use api::{Analysis, Code, Error, Explanation, Finding, Options, Pending, Reason, Step};
/// For the binary alone, and no part of the library's promise.
#[doc(hidden)]
pub use cli::main;

pub use crate::engine::{Severity, Verdict};
