//! The engine. It reads a function and returns edits, each with its reason.

mod draft;

pub(crate) use draft::{Change, Draft, Patch, Place};
