//! Cuts a file into its YAML documents, or a log into its dumps. Nothing is copied, so every
//! position survives.

use memchr::memmem;

use crate::load::Problem;
use crate::load::lines::{count_newlines, numbered_lines, whole_lines};

/// What begins a function in the output of `-print-after`.
pub(super) const DUMP_HEADING: &str = "# Machine code for function ";

const DUMP_END: &str = "# End machine code";

/// A stretch of the file, and the number of its first line.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub first: u32,
    pub text: &'a str,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { first: 1, text }
    }

    pub fn split_at(self, offset: usize) -> (Self, Self) {
        let (before, after) = self.text.split_at(offset);
        let first = self.first + count_newlines(before) as u32;
        (Self { text: before, ..self }, Self { first, text: after })
    }

    /// Where each line begins that starts with `prefix`.
    pub fn starts(self, prefix: &'static str) -> impl Iterator<Item = usize> + use<'a> {
        let text = self.text.as_bytes();
        memmem::find_iter(text, prefix).filter(|at| matches!(text[..*at], [] | [.., b'\n']))
    }

    /// Cuts before the first line that starts with `prefix`.
    pub fn split_before(self, prefix: &'static str) -> Option<(Self, Self)> {
        self.starts(prefix).next().map(|at| self.split_at(at))
    }

    /// The stretches between these places, which ascend.
    fn cut(self, places: impl Iterator<Item = usize>) -> impl Iterator<Item = Self> {
        let mut rest = self;
        places.map(Some).chain([None]).map(move |place| {
            let Some(place) = place else { return rest };
            let piece;
            (piece, rest) = rest.split_at(place - (self.text.len() - rest.text.len()));
            piece
        })
    }

    fn markers(self, marker: &'static str) -> impl Iterator<Item = usize> + use<'a> {
        let stands_alone = move |at: &usize| {
            self.text.as_bytes().get(at + marker.len()).is_none_or(|it| *it <= b' ')
        };
        self.starts(marker).filter(stands_alone)
    }

    /// Cuts before each `---`.
    pub fn sections(self) -> impl Iterator<Item = Self> {
        self.cut(self.markers("---"))
    }

    /// The documents of a section. After `...` another may begin without `---`.
    pub fn documents(self) -> impl Iterator<Item = Self> {
        let pieces = self.cut(self.markers("...")).map(|piece| piece.without_marker("..."));
        pieces.filter(|piece| piece.content().next().is_some())
    }

    /// Each dump with its function's name.
    pub fn dumps(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.cut(self.starts(DUMP_HEADING)).filter_map(|dump| {
            let heading = dump.text.lines().next()?.strip_prefix(DUMP_HEADING)?;
            Some((heading.rsplit_once(':').map_or(heading, |(name, _)| name), dump))
        })
    }

    /// A dump's blocks and what follows them, if its end is marked.
    pub fn split_at_dump_end(self) -> Option<(Self, Self)> {
        self.split_before(DUMP_END)
    }

    /// Each block label that stands between the dumps of a log, where a heading has been lost.
    pub fn blocks_between_dumps(self) -> impl Iterator<Item = Self> {
        self.cut(self.starts(DUMP_HEADING)).filter_map(|piece| {
            let is_dump = piece.text.starts_with(DUMP_HEADING);
            let between = if is_dump { piece.split_at_dump_end()?.1 } else { piece };
            Some(between.split_before("bb.")?.1)
        })
    }

    fn without_marker(self, marker: &str) -> Self {
        Self { text: self.text.strip_prefix(marker).unwrap_or(self.text), ..self }
    }

    /// The lines that hold more than a comment, a YAML directive or the `---`.
    pub fn content(self) -> impl Iterator<Item = (u32, &'a str)> {
        numbered_lines(self.without_marker("---").text, self.first).filter(|(_, line)| {
            let is_comment = matches!(line.trim_ascii_start().as_bytes(), [] | [b'#', ..]);
            !is_comment && !line.starts_with("%YAML")
        })
    }

    /// Whether this document is one block of text, as the IR module is.
    pub fn is_module(self) -> bool {
        self.content().next().is_some_and(|(_, line)| line.trim_ascii_start().starts_with('|'))
    }

    /// What follows the first line.
    pub fn after_first(self) -> Self {
        self.split_at(whole_lines(self.text).next().map_or(0, str::len)).1
    }

    /// A fault of the whole stretch, placed at its first content.
    pub fn problem(self, message: impl Into<String>) -> Problem {
        let line = self.content().next().map_or(self.first, |(line, _)| line);
        Problem { line, column: 1, message: message.into() }
    }
}
