//! A question in the footer, before something is lost.

use std::path::{Path, PathBuf};

use anyhow::Result;
use crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Rect;

use super::{Mode, Reply, last_line};
use crate::ui::app::App;
use crate::ui::screen::Canvas;
use crate::ui::sheet::Entry;
use crate::ui::theme::Ink;

type Deed = Box<dyn FnOnce(&mut App) -> Result<()>>;

struct Confirm {
    question: String,
    deed: Option<Deed>,
}

pub(crate) fn ask(
    app: &mut App,
    question: impl Into<String>,
    deed: impl FnOnce(&mut App) -> Result<()> + 'static,
) -> Result<()> {
    app.open(Confirm { question: question.into(), deed: Some(Box::new(deed)) })
}

/// Calls `write`, after asking if there is a file at `path` already.
pub(crate) fn before_replacing(
    app: &mut App,
    path: PathBuf,
    write: impl FnOnce(&mut App, &Path) -> Result<()> + 'static,
) -> Result<()> {
    if !path.exists() {
        return write(app, &path);
    }
    ask(app, format!("Replace {}?", path.display()), move |app| write(app, &path))
}

impl Mode for Confirm {
    fn draw(&mut self, canvas: &mut Canvas<'_, '_>, _: &App, area: Rect) {
        let keys = Entry::new(" y", Ink::Accent).with("/", Ink::Faint).with("n ", Ink::Accent);
        let question = Entry::new(format!(" {}", self.question), Ink::Warning);
        let room = question.width().min(usize::from(area.width) - keys.width());
        canvas.replace(last_line(area), question.fitted(room).then(keys));
    }

    fn key(&mut self, app: &mut App, key: KeyEvent) -> Reply {
        let deed = self.deed.take().filter(|_| matches!(key.code, KeyCode::Char('y' | 'Y')));
        Reply::Close(deed.map_or(Ok(()), |deed| deed(app)))
    }

    fn hints(&self) -> &[(&'static str, &'static str)] {
        &[]
    }
}
