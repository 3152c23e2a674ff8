//! A debugger for AMD GPU wait states.

mod analysis;
mod cli;
mod diff;
mod emit;
mod explain;
mod isa;
mod lesson;
mod load;
mod program;
mod samples;
mod timeline;
mod trace;
mod tui;

#[doc(hidden)]
pub use cli::main;
