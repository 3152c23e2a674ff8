//! The reports of `check`, `explain`, `compare` and `occupancy`. Their JSON is a promise to scripts,
//! so it has types of its own, and the text forms are made from the same values.

mod check;
mod compare;
mod costs;
mod explain;
mod occupancy;
mod sarif;
mod snippet;

use std::borrow::Cow;
use std::fmt;

pub(crate) use self::check::{CheckReport, FindingReport};
pub(crate) use self::compare::CompareReport;
pub(crate) use self::costs::CostReport;
pub(crate) use self::explain::ExplainReport;
pub(crate) use self::occupancy::OccupancyReport;
pub(crate) use self::sarif::sarif;

/// What is said of each function by itself, and then put together.
pub(crate) trait Report: Default + Send + serde::Serialize {
    fn merged(self, later: Self) -> Self;
}

/// Text from a file, with nothing left in it that a terminal would act on.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_harmful = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    if text.contains(is_harmful) {
        text.replace(is_harmful, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// Wrapped, and indented to stand under a line that begins with a number.
pub(crate) fn paragraph(out: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    const WIDTH: usize = 100;
    let indent = " ".repeat(9);
    let options = textwrap::Options::new(WIDTH).initial_indent(&indent).subsequent_indent(&indent);
    writeln!(
        out,
        "{}",
        textwrap::fill(
            &printable(text),
            options.word_splitter(textwrap::WordSplitter::NoHyphenation)
        )
    )
}
