//! Sentences and the user's own text, made fit to print. The output stream strips the styles where
//! they are not wanted.

use std::borrow::Cow;
use std::fmt;

use anstyle::Style;
use itertools::Itertools;
use textwrap::{Options, WordSplitter};
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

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

/// With one space between its words.
pub(crate) fn tidied(text: &str) -> String {
    text.split_whitespace().join(" ")
}

pub(crate) fn bold(text: &str) -> String {
    let style = Style::new().bold();
    format!("{style}{}{style:#}", printable(text))
}

/// What a report on one function begins with.
pub(crate) fn heading(function: &str, target: &str) -> String {
    bold(&format!("{function} · {target}"))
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
    let options = Options::new(WIDTH).initial_indent(&indent).subsequent_indent(&indent);
    let options = options.word_splitter(WordSplitter::NoHyphenation);
    writeln!(out, "{}", textwrap::fill(&printable(text), options))
}
