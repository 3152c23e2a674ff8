//! Drawing into a buffer, in a theme.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Position, Rect, Size};
use ratatui::widgets::{Block, BorderType, Clear, Paragraph, Widget, Wrap};

use super::sheet::{Entry, Sheet};
use super::viewport::Viewport;
use crate::ui::theme::{self, Ink, Look};

const SMALLEST: Size = Size::new(40, 10);

/// Everything reaches the screen through [`Self::put`], as an [`Entry`].
pub(crate) struct Canvas<'a> {
    buffer: &'a mut Buffer,
    look: Look,
    /// Where text is being typed.
    pub cursor: Option<Position>,
}

impl Canvas<'_> {
    /// Draws a frame, unless the buffer is too small for any, and returns its cursor.
    pub fn paint(
        buffer: &mut Buffer,
        look: Look,
        draw: impl FnOnce(&mut Canvas<'_>),
    ) -> Option<Position> {
        let area = buffer.area;
        if area.width < SMALLEST.width || area.height < SMALLEST.height {
            let plea = format!("waitscope needs {SMALLEST}; q quits");
            Paragraph::new(plea).wrap(Wrap { trim: true }).render(area, buffer);
            return None;
        }
        let mut canvas = Canvas { buffer, look, cursor: None };
        draw(&mut canvas);
        if look.ascii {
            theme::reduce_to_ascii(canvas.buffer);
        }
        canvas.cursor
    }

    pub fn area(&self) -> Rect {
        self.buffer.area
    }

    pub fn footer(&self) -> Rect {
        self.area().rows().next_back().unwrap_or_default()
    }

    /// A box of at most this size in the middle, clear of the header and the footer.
    pub fn popup(&self, width: u16, height: u16) -> Rect {
        let screen = self.area();
        let between = Rect { y: screen.y + 1, height: screen.height.saturating_sub(2), ..screen };
        // A sliver of the panes on either side would be only noise.
        let width = if screen.width.saturating_sub(width) < 20 { screen.width } else { width };
        between.centered(Constraint::Max(width), Constraint::Max(height))
    }

    pub fn clear(&mut self, area: Rect) {
        Clear.render(area, self.buffer);
    }

    /// Writes `entry` on the first line of `area`.
    pub fn put(&mut self, area: Rect, entry: &Entry) {
        let (theme, mut x) = (self.look.theme, area.x);
        for piece in entry.pieces.iter().filter(|_| !area.is_empty()) {
            let style = theme.style(piece.ink).patch(theme.style(piece.mark));
            let room = usize::from(area.right() - x);
            (x, _) = self.buffer.set_stringn(x, area.y, &piece.text, room, style);
        }
    }

    /// Writes `entry` in place of all that is on this line.
    pub fn replace(&mut self, line: Rect, entry: Entry) {
        self.clear(line);
        self.put(line, &entry);
    }

    /// Clears `area`, puts a border round it, and returns the inside.
    pub fn boxed(&mut self, area: Rect, title: Entry, is_focused: bool) -> Rect {
        let style = self.look.theme.style(if is_focused { Ink::Accent } else { Ink::Faint });
        let block = Block::bordered().border_type(BorderType::Rounded).border_style(style);
        let inside = block.inner(area);
        self.clear(area);
        block.render(area, self.buffer);
        let width = title.width().min(usize::from(inside.width).saturating_sub(2));
        let title = Entry::new(" ", Ink::Plain).then(title.fitted(width)).with(" ", Ink::Plain);
        let border = Rect::new(inside.x, area.y, width as u16 + 2, 1);
        self.replace(border.intersection(area), title);
        inside
    }

    /// The visible part of a sheet, with a thumb on the right border if there is more.
    pub fn list(&mut self, sheet: &Sheet<'_>, viewport: &mut Viewport, shows_selection: bool) {
        let (area, visible) = (viewport.area, viewport.settle(sheet.len));
        let entries = (sheet.entries)(visible.clone());
        for ((line, entry), row) in visible.clone().zip(entries).zip(area.rows()) {
            self.put(row, &entry.fitted(row.width.into()));
            if shows_selection && line == viewport.selected {
                let style = self.look.theme.style(Ink::Selected);
                self.buffer.set_style(row, style);
            }
        }
        let (height, hidden) = (visible.len(), sheet.len - visible.len());
        if hidden > 0 && height > 0 {
            let thumb = (height * height / sheet.len).max(1);
            let top = (visible.start * (height - thumb) + hidden / 2) / hidden;
            for y in top..top + thumb {
                if let Some(cell) = self.buffer.cell_mut((area.right(), area.y + y as u16)) {
                    cell.set_char('┃');
                }
            }
        }
    }

    /// Fills `area` with as many of `entries` as fit, and says so if some do not.
    pub fn fill(&mut self, area: Rect, mut entries: Vec<Entry>) {
        let (width, height) = (usize::from(area.width), usize::from(area.height));
        if entries.len() > height && height > 0 {
            entries[height - 1] =
                entries[height - 1].clone().against(Entry::new(" …", Ink::Accent), width);
        }
        for (line, entry) in area.rows().zip(entries) {
            self.put(line, &entry.fitted(width));
        }
    }
}
