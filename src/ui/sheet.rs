//! What a pane has to show: a list of lines, of which only the visible ones are ever made.

use std::borrow::Cow;
use std::ops::Range;

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Rect;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::syntax;
use super::theme::Ink;
use crate::isa::Target;
use crate::report::printable;
use crate::timeline::RowId;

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

pub(crate) struct Sheet<'a> {
    /// Follows the pane's name.
    pub subtitle: String,
    pub len: usize,
    /// The line to bring into view whenever the user has moved.
    pub anchor: usize,
    pub entries: Box<dyn Fn(Range<usize>) -> Vec<Entry> + 'a>,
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
        Self { subtitle: subtitle.into(), len, anchor: 0, entries }
    }

    pub fn anchored(self, anchor: usize) -> Self {
        Self { anchor, ..self }
    }
}

/// The part of a list that is in view, and its selected line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Viewport {
    /// Inside the border.
    pub area: Rect,
    pub top: usize,
    pub selected: usize,
    /// False once the wheel has scrolled away from the selection.
    follows: bool,
}

impl Viewport {
    pub fn select(&mut self, line: usize) {
        self.selected = line;
        self.follows = true;
    }

    pub fn select_by(&mut self, lines: isize) {
        self.select(self.selected.saturating_add_signed(lines));
    }

    pub fn scroll_by(&mut self, lines: isize) {
        self.top = self.top.saturating_add_signed(lines);
        self.follows = false;
    }

    /// Scrolls for the wheel. For a click, gives the line that was hit.
    pub fn point(&mut self, mouse: MouseEvent) -> Option<usize> {
        match mouse.kind {
            MouseEventKind::ScrollDown => self.scroll_by(3),
            MouseEventKind::ScrollUp => self.scroll_by(-3),
            MouseEventKind::Down(MouseButton::Left)
                if self.area.contains((mouse.column, mouse.row).into()) =>
            {
                return Some(self.top + usize::from(mouse.row - self.area.y));
            }
            _ => {}
        }
        None
    }

    /// Fits the view to a list of `len` lines, with context round the selection, and returns the
    /// visible ones. After a far jump the selection is in the middle.
    pub fn settle(&mut self, len: usize) -> Range<usize> {
        let height = usize::from(self.area.height);
        self.selected = self.selected.min(len.saturating_sub(1));
        if self.follows {
            let margin = height / 4;
            let highest = self.selected.saturating_sub(margin);
            let near =
                self.top.max((self.selected + margin + 1).saturating_sub(height)).min(highest);
            let is_far = near.abs_diff(self.top) > height;
            self.top = if is_far { self.selected.saturating_sub(height / 2) } else { near };
        }
        self.top = self.top.min(len.saturating_sub(height));
        self.top..len.min(self.top + height)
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
