//! The screens beside the debugger, and the ways into it.

pub(super) mod diff;
pub(super) mod files;
mod loading;
pub(super) mod open;
pub(super) mod recorded;
pub(super) mod start;
