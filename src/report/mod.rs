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

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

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

/// Whether a terminal would act on this character, or show nothing of it. Among these are the ones
/// that reverse the text after them, and those that make two different names look the same.
pub(crate) fn is_invisible(character: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    match character {
        '\n' | '\t' | ' '..='~' => false,
        // Unicode files these as letters and marks, and says that they are not to be drawn.
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{3164}' | '\u{ffa0}' => {
            true
        }
        '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}' => true,
        _ => matches!(
            character.general_category(),
            Control | Format | LineSeparator | ParagraphSeparator
        ),
    }
}

/// Text from a file, with a mark in place of each invisible character.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(is_invisible) {
        text.replace(is_invisible, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// What follows an instruction if these should, or would, stand in its place.
pub(crate) fn instead(replacement: &[String]) -> String {
    match replacement {
        [] => String::new(),
        texts => format!("  → {}", printable(&texts.join("; "))),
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
