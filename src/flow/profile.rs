//! What was measured of code on a GPU.

use std::fmt;

use itertools::Itertools;

use super::{Function, InstrId};

/// What a thread trace recorded of one instruction, over all of its waves. It stands in a comment
/// on the instruction's line, so that it stays with it through edits and saved copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Measured {
    /// The instruction's number in the trace.
    pub row: u64,
    pub hits: u64,
    /// The cycles in which it could not issue.
    pub stall: u64,
}

impl Measured {
    pub fn each_hit(self) -> f64 {
        self.stall as f64 / self.hits.max(1) as f64
    }
}

impl fmt::Display for Measured {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "row {} hits {} stall {}", self.row, self.hits, self.stall)
    }
}

impl Function {
    pub fn measured(&self, id: InstrId) -> Option<Measured> {
        let after =
            self.listing.text.get(self.instructions.get(id.index())?.origin.span.end as usize..)?;
        let comment = after.lines().next()?.split_once(": row ")?.1;
        let (row, "hits", hits, "stall", stall) = comment.split(' ').collect_tuple()? else {
            return None;
        };
        Some(Measured {
            row: row.parse().ok()?,
            hits: hits.parse().ok()?,
            stall: stall.parse().ok()?,
        })
    }
}
