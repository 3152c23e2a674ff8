//! The reports of `check` and `explain`. Their JSON is a promise to scripts, so it has types of its
//! own, and the text forms are made from the same values.

mod check;
mod compare;
mod costs;
mod explain;
mod occupancy;
mod sarif;
mod snippet;

use std::borrow::Cow;

pub(crate) use self::check::{CheckReport, FindingReport};
pub(crate) use self::compare::CompareReport;
pub(crate) use self::costs::CostReport;
pub(crate) use self::explain::{ExplainReport, paragraph};
pub(crate) use self::occupancy::OccupancyReport;
pub(crate) use self::sarif::sarif;
pub(crate) use self::snippet::Lines;

/// Text from a file, with nothing left in it that a terminal would act on.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_harmful = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    if text.contains(is_harmful) {
        text.replace(is_harmful, "\u{fffd}").into()
    } else {
        text.into()
    }
}
