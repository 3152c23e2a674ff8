//! A question in the footer, before something is lost.

use std::path::Path;

use ratatui::layout::Rect;

use super::{Mode, Reply};
use crate::ui::debugger::command::Command;
use crate::ui::debugger::state::State;
use crate::ui::event::{Code, Key};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Canvas, Entry};

pub(crate) struct Confirm {
    question: String,
    command: Command,
}

impl Confirm {
    pub fn new(question: &str, command: Command) -> Self {
        Self { question: question.into(), command }
    }

    pub fn replacing(path: &Path, command: Command) -> Self {
        Self { question: format!("Replace {}?", path.display()), command }
    }
}

impl Mode for Confirm {
    fn draw(&mut self, canvas: &mut Canvas<'_>, _: &State, _: Rect) {
        let keys = Entry::new(" y", Ink::Accent).with("/", Ink::Faint).with("n ", Ink::Accent);
        let question = Entry::new(format!(" {}", self.question), Ink::Warning);
        let room = question.width().min(usize::from(canvas.area().width) - keys.width());
        canvas.replace(canvas.footer(), question.fitted(room).then(keys));
    }

    fn key(&mut self, key: Key, _: &State) -> Reply {
        match key.code {
            Code::Char('y' | 'Y') => Reply::Close(vec![self.command.clone()]),
            _ => Reply::CLOSE,
        }
    }
}
