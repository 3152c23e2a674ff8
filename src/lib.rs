//! A debugger for AMD GPU wait states.

mod analysis;
mod cli;
mod emit;
mod explain;
mod isa;
mod load;
mod program;
mod timeline;
mod tui;

#[doc(hidden)]
pub use cli::main;
