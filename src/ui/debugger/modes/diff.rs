//! A diff over the debugger, whose code is side B.

use ratatui::layout::Rect;

use super::{Mode, Reply};
use crate::diff::Diff;
use crate::timeline::RowId;
use crate::ui::debugger::command::{Command, Move};
use crate::ui::debugger::state::State;
use crate::ui::event::{Key, Mouse};
use crate::ui::widgets::{Canvas, DiffView, SideRow};

pub(crate) struct DiffMode(DiffView);

impl DiffMode {
    pub fn new(diff: Diff) -> Self {
        Self(DiffView::new(diff.into(), &[("Enter", "go there"), ("Esc", "close")]))
    }
}

impl Mode for DiffMode {
    fn draw(&mut self, canvas: &mut Canvas<'_>, _: &State, _: Rect) {
        self.0.draw(canvas);
    }

    fn key(&mut self, key: Key, _: &State) -> Reply {
        let name = key.name();
        match self.0.key(&name) {
            Some(SideRow { side: 1, row }) => {
                Reply::Close(vec![Command::Move(Move::Jump(RowId(row)))])
            }
            _ if name == "Esc" || name == "q" => Reply::CLOSE,
            _ => Reply::STAY,
        }
    }

    fn point(&mut self, mouse: Mouse) -> Reply {
        self.0.point(mouse);
        Reply::STAY
    }

    fn outlives_analysis(&self) -> bool {
        false
    }
}
