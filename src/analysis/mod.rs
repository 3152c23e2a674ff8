//! The engine. It reads a function and returns edits, each with its reason.

mod draft;
pub(crate) mod hazards;
pub(crate) mod occupancy;
mod register_map;
mod settings;
mod solver;
mod wait_rule;
pub(crate) mod waits;

pub(crate) use draft::{Change, Draft, Patch, Place};
pub(crate) use settings::{Pass, Policy, Settings};
pub(crate) use wait_rule::WaitRule;
