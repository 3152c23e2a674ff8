#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]
#![cfg_attr(
    target_family = "wasm",
    expect(
        dead_code,
        unused_imports,
        reason = "the page has no use for what only the commands need"
    )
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
#[cfg(not(target_family = "wasm"))]
mod lsp;
mod model;
mod parallel;
#[cfg(not(target_family = "wasm"))]
mod project;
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
#[cfg(any(test, target_family = "wasm"))]
mod web;
mod workspace;

pub use api::{
    Analysis, Code, Cost, Error, Explanation, Finding, Lds, Options, Pending, Reason, Stall, Step,
};
/// For the binary alone, and no part of the library's promise.
#[doc(hidden)]
#[cfg(not(target_family = "wasm"))]
pub use cli::main;

#[doc(hidden)]
#[cfg(any(test, target_family = "wasm"))]
pub use web::Page;

pub use crate::engine::{Severity, Verdict};
