//! The trip counts that the user gives for loops.

use std::num::NonZeroU32;
use std::str::FromStr;

use super::Block;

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
