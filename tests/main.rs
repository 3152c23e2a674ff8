//! The tests of the program from outside. They are one binary, which is linked once.

mod commands;
mod costs;
#[cfg(unix)]
mod debugger;
mod filetests;
mod layers;
mod traces;
