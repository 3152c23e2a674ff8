//! Scrolling and selecting in a list.

use std::ops::Range;

use ratatui::layout::{Position, Rect};

use crate::ui::event::Mouse;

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

    pub fn line_at(&self, position: Position) -> Option<usize> {
        self.area.contains(position).then(|| self.top + usize::from(position.y - self.area.y))
    }

    /// Scrolls for the wheel. For a click, gives the line that was hit.
    pub fn point(&mut self, mouse: Mouse) -> Option<usize> {
        let Some(lines) = mouse.scroll() else { return self.line_at(mouse.position) };
        self.scroll_by(lines);
        None
    }

    /// How far one of the usual keys moves.
    pub fn motion(&self, key: &str) -> Option<isize> {
        let page = self.area.height as isize;
        Some(match key {
            "j" | "Down" => 1,
            "k" | "Up" => -1,
            "PgDn" => page,
            "PgUp" => -page,
            "Ctrl-d" => page / 2,
            "Ctrl-u" => -page / 2,
            "G" | "End" => isize::MAX,
            "g" | "Home" => -isize::MAX,
            _ => return None,
        })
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
