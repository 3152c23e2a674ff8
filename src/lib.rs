#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]
#![cfg_attr(
    target_family = "wasm",
    expect(dead_code, unused_imports, reason = "no front end for this target uses the interface")
)]

mod api;
#[cfg(not(target_family = "wasm"))]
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
mod parallel;
mod report;
mod rewrite;
mod syntax;
#[cfg(not(target_family = "wasm"))]
mod system;
#[cfg(not(target_family = "wasm"))]
mod terminal;
mod timeline;
mod trace;
mod ui;
mod values;
mod workspace;

pub use api::{Analysis, Code, Error, Explanation, Finding, Options, Pending, Reason, Step};
/// For the binary alone, and no part of the library's promise.
#[doc(hidden)]
#[cfg(not(target_family = "wasm"))]
pub use cli::main;

pub use crate::engine::{Severity, Verdict};
