//! A line of text that is being typed, with readline's keys.

use ratatui::layout::Rect;
use tui_input::{Input, InputRequest};

use super::canvas::Canvas;
use super::sheet::Entry;
use crate::ui::event::{Code, Key};
use crate::ui::theme::Ink;

#[derive(Default)]
pub(crate) struct TextInput(Input);

impl TextInput {
    pub fn new(text: &str) -> Self {
        Self(text.into())
    }

    pub fn text(&self) -> &str {
        self.0.value()
    }

    /// True if it changed the text.
    pub fn key(&mut self, key: Key) -> bool {
        let request = match (key.name().as_str(), key) {
            (_, Key { code: Code::Char(typed), modifier: None }) => InputRequest::InsertChar(typed),
            ("Left" | "Ctrl-b", _) => InputRequest::GoToPrevChar,
            ("Right" | "Ctrl-f", _) => InputRequest::GoToNextChar,
            ("Ctrl-Left", _) => InputRequest::GoToPrevWord,
            ("Ctrl-Right", _) => InputRequest::GoToNextWord,
            ("Home" | "Ctrl-a", _) => InputRequest::GoToStart,
            ("End" | "Ctrl-e", _) => InputRequest::GoToEnd,
            ("Backspace" | "Ctrl-h", _) => InputRequest::DeletePrevChar,
            ("Delete", _) => InputRequest::DeleteNextChar,
            ("Alt-Backspace" | "Ctrl-w", _) => InputRequest::DeletePrevWord,
            ("Ctrl-Delete", _) => InputRequest::DeleteNextWord,
            ("Ctrl-u", _) => InputRequest::DeleteLine,
            ("Ctrl-k", _) => InputRequest::DeleteTillEnd,
            ("Ctrl-y", _) => InputRequest::Yank,
            _ => return false,
        };
        self.0.handle(request).is_some_and(|change| change.value)
    }

    /// With the cursor in it, and a remark at the right if there is room.
    pub fn draw(&self, canvas: &mut Canvas<'_>, line: Rect, sign: &'static str, remark: &str) {
        let sign = Entry::new(sign, Ink::Accent);
        let (indent, width) = (sign.width(), usize::from(line.width));
        let scroll = self.0.visual_scroll(width.saturating_sub(indent + 1));
        let typed = sign
            .then(Entry::new(self.0.value().to_owned(), Ink::Plain).columns(scroll..usize::MAX));
        let remark = Entry::new(format!("{remark} "), Ink::Faint);
        let room = remark.width().min(width.saturating_sub(typed.width() + 3));
        canvas.replace(line, typed.against(remark.fitted(room), width));
        let column = indent + self.0.visual_cursor().saturating_sub(scroll);
        canvas.cursor = Some((line.x + column as u16, line.y).into());
    }
}
