//! What is known of how code runs: trip counts from the user, and measurements from a GPU.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use itertools::Itertools;

use super::{Block, Function, InstrId};

/// How often a loop goes round each time that it is entered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TripCount {
    /// The label or the line of the loop's header; `None` for every other loop.
    pub place: Option<String>,
    pub trips: NonZeroU32,
}

impl TripCount {
    pub fn names(&self, header: &Block) -> bool {
        self.place.as_ref().is_some_and(|place| {
            header.label.as_ref() == Some(place) || place.parse() == Ok(header.origin.line)
        })
    }
}

/// `64`, `.LBB0_2=64` or `57=64`.
impl FromStr for TripCount {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (place, trips) = text.rsplit_once('=').map_or((None, text), |(a, b)| (Some(a), b));
        let trips = trips.trim().parse().map_err(|_| "write it as N or LOOP=N, with N from 1")?;
        Ok(Self { place: place.map(|place| place.trim().into()), trips })
    }
}

/// A later count overrules an earlier one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TripCounts(pub Vec<TripCount>);

impl TripCounts {
    pub fn of(&self, header: &Block) -> Option<u32> {
        let own = self.0.iter().rfind(|each| each.names(header));
        own.or_else(|| self.0.iter().rfind(|each| each.place.is_none())).map(|it| it.trips.get())
    }
}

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

    pub fn loop_headers(&self) -> impl Iterator<Item = &Block> {
        self.cfg.loops().iter().map(|each| &self[each.header])
    }
}
