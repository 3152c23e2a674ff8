//! What the scan of a text gives, in whichever dialect it is.

use std::sync::Arc;

use super::outline::{Encoded, Outline};
use super::source::Source;
use crate::ir::{Expanded, Listing};
use crate::load::Problem;

#[derive(Default)]
pub(super) struct Dialect {
    pub outline: Outline,
    pub expanded: Expanded,
    pub included: Vec<Arc<Listing>>,
    pub source_files: Vec<String>,
    pub problems: Vec<Problem>,
    /// A fault that leaves none of the code to be trusted, if this is GPU code at all.
    pub fatal: Option<Problem>,
    /// Present if a disassembler printed the text.
    pub printed: Option<Encoded>,
}

impl Dialect {
    pub fn of(source: Source, expanded: Expanded) -> Self {
        let (outline, source_files) = source.finish();
        Self { outline, expanded, source_files, ..Self::default() }
    }
}
