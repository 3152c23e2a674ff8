//! Places in the text that code was read from.

use std::ops::Range;

/// A range of bytes in a listing's text, or beyond its end in what that expands to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Where `part`, a slice of `whole`, lies in it.
    pub fn locate(part: &str, whole: &str) -> Self {
        let start = part.as_ptr().addr() - whole.as_ptr().addr();
        Self { start: start as u32, end: (start + part.len()) as u32 }
    }

    /// The place of `part`, a slice of `text`, which is what stands at this one.
    pub fn of_part(self, part: &str, text: &str) -> Self {
        let Self { start, end } = Self::locate(part, text);
        Self { start: self.start + start, end: self.start + end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Where an instruction or a label stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    /// Counted from 1, in the file that the user gave.
    pub line: u32,
    pub span: Span,
    pub source: Option<SourceLine>,
}

/// A line of the program that was compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SourceLine {
    pub file: u32,
    pub line: u32,
}
