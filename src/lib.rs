//! A debugger for AMD GPU wait states.

mod analysis;
mod isa;
mod load;
mod program;
