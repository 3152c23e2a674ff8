//! Replacements in a text, and the lines around them.

use std::ops::Range;

use crate::ir::Span;

/// Replaces a range of the listing's text.
#[derive(Clone)]
pub(super) struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn place(&self) -> (usize, usize) {
        (self.range.start, self.range.end)
    }
}

/// `text` with these splices, which are in its order, piece by piece.
pub(super) fn spliced<'a>(text: &'a str, splices: &'a [Splice]) -> impl Iterator<Item = &'a str> {
    let mut copied = 0;
    let changes = splices.iter().map(|splice| (splice.range.clone(), &*splice.text));
    changes.chain([(text.len()..text.len(), "")]).flat_map(move |(range, new)| {
        let kept = &text[copied..range.start.max(copied)];
        copied = copied.max(range.end);
        [kept, new]
    })
}

/// The line ending that the text uses.
pub(super) fn newline(text: &str) -> &'static str {
    if line_around(text, Span::default()).ends_with("\r\n") { "\r\n" } else { "\n" }
}

/// Removes the instruction's line, or only the instruction if the line has more on it.
pub(super) fn removal(text: &str, span: Span) -> Splice {
    let line = line_around(text, span);
    let is_alone = line.trim() == &text[span.range()];
    Splice {
        range: if is_alone { Span::locate(line, text) } else { span }.range(),
        text: String::new(),
    }
}

/// The whole line, with its line ending.
pub(super) fn line_around(text: &str, span: Span) -> &str {
    let (bytes, Range { start, end }) = (text.as_bytes(), span.range());
    let start = memchr::memrchr(b'\n', &bytes[..start]).map_or(0, |newline| newline + 1);
    let end = memchr::memchr(b'\n', &bytes[end..]).map_or(text.len(), |newline| end + newline + 1);
    &text[start..end]
}
