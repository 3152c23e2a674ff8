//! What a pane has to show: a list of lines, of which only the visible ones are ever made.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::syntax;
use crate::isa::Target;
use crate::report::printable;
use crate::timeline::RowId;
use crate::ui::theme::Ink;

/// One line of text in several inks, which may lead to a row of the code. It holds no invisible
/// character, so its width is what the terminal will make it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Entry {
    pub pieces: Vec<Piece>,
    pub link: Option<RowId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub text: Cow<'static, str>,
    pub ink: Ink,
    /// Laid over the ink, to mark the piece without losing its colour.
    pub mark: Ink,
}

impl Entry {
    pub fn new(text: impl Into<Cow<'static, str>>, ink: Ink) -> Self {
        Self::default().with(text, ink)
    }

    /// Sentences, wrapped to `width`, with their registers and counters in colour.
    pub fn prose(text: &str, width: usize, target: &Target) -> Vec<Self> {
        let text = printable(text);
        let lines = textwrap::wrap(&text, width.max(1));
        lines.iter().map(|line| syntax::prose(line, target).into_iter().collect()).collect()
    }

    /// Sentences in one ink.
    pub fn wrapped(text: &str, ink: Ink, width: u16) -> Vec<Self> {
        let text = printable(text);
        let lines = textwrap::wrap(&text, usize::from(width).clamp(1, 110)).into_iter();
        lines
            .filter(|line| !line.is_empty())
            .map(|line| Self::new(line.into_owned(), ink))
            .collect()
    }

    /// Keys with what they do. The last two always stay, and those before them go if room is short.
    pub fn hints<'a>(hints: impl IntoIterator<Item = (&'a str, &'a str)>, width: usize) -> Self {
        let entry = |(key, hint)| {
            Self::new(format!(" {key}"), Ink::Accent).with(format!(" {hint} "), Ink::Faint)
        };
        let mut entries: Vec<_> = hints.into_iter().map(entry).collect();
        while entries.len() > 2 && entries.iter().map(Self::width).sum::<usize>() > width {
            entries.remove(entries.len() - 3);
        }
        entries.into_iter().fold(Self::default(), Self::then)
    }

    /// An arrow to what takes the place of `written`. Where that only has other named counts or
    /// fields, just those are shown, so that it fits beside the code.
    pub fn instead(written: &str, replacement: &[String], ink: Ink) -> Self {
        let text = match replacement {
            [] => return Self::default(),
            [one] => {
                let new =
                    one.split(' ').filter(|word| !written.split(' ').contains(word)).collect_vec();
                let is_named = |word: &&str| word.contains(['(', ':']) && !word.contains('[');
                if !new.is_empty() && new.iter().all(is_named) {
                    new.join(" ")
                } else {
                    one.clone()
                }
            }
            [one, ..] if replacement.iter().all_equal() => format!("{} × {one}", replacement.len()),
            several => several.join("; "),
        };
        Self::new(format!(" → {text}"), ink)
    }

    /// The footer while a job runs.
    pub fn progress(progress: &str) -> Self {
        Self::new(format!(" {progress} "), Ink::Warning).then(Self::hints([("Esc", "cancel")], 0))
    }

    /// Prose whose first words are in an ink of their own.
    pub fn headed(heading: &str, ink: Ink, text: &str, width: usize, target: &Target) -> Vec<Self> {
        let mut lines = Self::prose(&format!("{heading} {text}"), width, target);
        let rest = lines[0].clone().columns(heading.chars().count()..usize::MAX);
        lines[0] = Self::new(heading.to_owned(), ink).then(rest);
        lines
    }

    pub fn with(self, text: impl Into<Cow<'static, str>>, ink: Ink) -> Self {
        self.with_marked(text, ink, Ink::Plain)
    }

    pub fn with_marked(mut self, text: impl Into<Cow<'static, str>>, ink: Ink, mark: Ink) -> Self {
        let mut text = text.into();
        if let Cow::Owned(visible) = printable(&text) {
            text = visible.into();
        }
        self.pieces.push(Piece { text, ink, mark });
        self
    }

    pub fn then(mut self, rest: Self) -> Self {
        self.pieces.extend(rest.pieces);
        self
    }

    pub fn marked(mut self, mark: Ink) -> Self {
        self.pieces.iter_mut().for_each(|piece| piece.mark = mark);
        self
    }

    pub fn linked(self, link: impl Into<Option<RowId>>) -> Self {
        Self { link: link.into(), ..self }
    }

    pub fn width(&self) -> usize {
        self.pieces.iter().map(|piece| piece.text.width()).sum()
    }

    pub fn text(&self) -> String {
        self.pieces.iter().map(|piece| &*piece.text).collect()
    }

    /// Padded or cut to exactly `width` columns. A cut shows as an ellipsis.
    pub fn fitted(self, width: usize) -> Self {
        let cut = if self.width() > width && width > 0 {
            self.columns(0..width - 1).with("…", Ink::Faint)
        } else {
            self.columns(0..width)
        };
        let padding = " ".repeat(width - cut.width().min(width));
        cut.with(padding, Ink::Plain)
    }

    /// With `tail` at the right edge of `width`, cutting this if they do not both fit.
    pub fn against(self, tail: Self, width: usize) -> Self {
        self.fitted(width.saturating_sub(tail.width())).then(tail)
    }

    /// Only the characters that lie wholly in these columns.
    pub fn columns(mut self, kept: Range<usize>) -> Self {
        let mut column = 0;
        for piece in &mut self.pieces {
            let end = column + piece.text.width();
            if column < kept.start || end > kept.end {
                piece.text.to_mut().retain(|character| {
                    let start = column;
                    column += character.width().unwrap_or(1);
                    start >= kept.start && column <= kept.end
                });
            }
            column = end;
        }
        self
    }
}

impl<'a> FromIterator<(&'a str, Ink)> for Entry {
    fn from_iter<I: IntoIterator<Item = (&'a str, Ink)>>(pieces: I) -> Self {
        pieces
            .into_iter()
            .fold(Self::default(), |entry, (text, ink)| entry.with(text.to_owned(), ink))
    }
}

type Lines<'a> = Box<dyn Fn(Range<usize>) -> Vec<Entry> + 'a>;

pub(crate) struct Sheet<'a> {
    /// Follows the pane's name.
    pub subtitle: String,
    pub len: usize,
    /// The line to bring into view whenever the user has moved.
    pub anchor: usize,
    pub entries: Lines<'a>,
    /// So many lines that stay at the top, and that depend on which of the others are in view.
    pub ruler: Option<(u16, Lines<'a>)>,
}

impl<'a> Sheet<'a> {
    pub fn of(subtitle: impl Into<String>, entries: Vec<Entry>) -> Self {
        Self::lazy(subtitle, entries.len(), move |index| entries[index].clone())
    }

    pub fn lazy(
        subtitle: impl Into<String>,
        len: usize,
        entry: impl Fn(usize) -> Entry + 'a,
    ) -> Self {
        let entries = Box::new(move |range: Range<usize>| range.map(&entry).collect());
        Self { subtitle: subtitle.into(), len, anchor: 0, entries, ruler: None }
    }

    /// What a pane shows while its job runs.
    pub fn placeholder() -> Self {
        Self::of("", vec![Entry::new("Working this out…", Ink::Faint)])
    }

    pub fn anchored(self, anchor: usize) -> Self {
        Self { anchor, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fitting_counts_columns_and_never_splits_a_wide_character() {
        let entry = || Entry::new("a漢", Ink::Plain).with("字b", Ink::Strong);
        assert_eq!(entry().fitted(5).text(), "a漢… ");
        assert_eq!(entry().fitted(7).text(), "a漢字b ");
        assert_eq!(entry().fitted(0).text(), "");
        assert_eq!(entry().columns(2..9).text(), "字b");
    }
}
