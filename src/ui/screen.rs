//! What fills the whole window. Screens form a stack, and only the topmost is drawn or hears events.

use std::any::Any;
use std::sync::Arc;

use super::event::{Key, Mouse};
use super::theme::Look;
use super::widgets::Canvas;
use crate::workspace::Host;

/// Something that only the front end can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Redraw,
    Suspend,
    /// Whether to report the mouse, or to leave it for selecting text.
    Mouse(bool),
}

/// What all screens share.
pub(super) struct Context {
    pub host: Arc<dyn Host>,
    pub look: Look,
    pub has_mouse: bool,
    pub requests: Vec<Request>,
}

pub(super) enum Transition {
    Stay,
    Open(Box<dyn Screen>),
    Replace(Box<dyn Screen>),
    Close,
    /// Closes it, and leaves the error to the screen below.
    Fail(anyhow::Error),
}

/// It is `Send` so that a job can make it.
pub(super) trait Screen: Any + Send {
    fn draw(&mut self, canvas: &mut Canvas<'_>);

    fn key(&mut self, key: Key, context: &mut Context) -> Transition;

    fn point(&mut self, _: Mouse, _: &mut Context) -> Transition {
        Transition::Stay
    }

    /// Lets time pass. `None` if nothing changed.
    fn tick(&mut self, _: &mut Context) -> Option<Transition> {
        None
    }

    /// A screen that it opened has failed.
    fn recover(&mut self, error: anyhow::Error) -> Transition {
        Transition::Fail(error)
    }

    /// Called before each key, since a message lasts until the next.
    fn clear_message(&mut self) {}

    /// Whether time alone may soon change it.
    fn is_busy(&self) -> bool {
        false
    }

    /// What is being done, if it only stands in for a screen that is not ready.
    fn loading(&self) -> Option<&'static str> {
        None
    }

    /// Whether leaving it would lose edits.
    #[cfg(any(test, target_family = "wasm"))]
    fn is_edited(&self) -> bool {
        false
    }

    /// Whether a job is under way whose result it will show.
    fn is_working(&self) -> bool {
        self.loading().is_some()
    }

    /// Whether pasted text is typed into it.
    fn takes_text(&self) -> bool {
        false
    }
}
