//! What every mode can do.

use ratatui::layout::{Rect, Size};

use crate::ui::debugger::command::Command;
use crate::ui::debugger::state::State;
use crate::ui::debugger::view::Moment;
use crate::ui::event::{Key, Mouse};
use crate::ui::widgets::Canvas;
use crate::workspace::Launch;

/// What becomes of a mode, and what the debugger is to do then.
pub(crate) enum Reply {
    Stay(Vec<Command>),
    Close(Vec<Command>),
    /// The mode stays, and the event goes to whatever is below it.
    Pass,
}

impl Reply {
    pub const STAY: Self = Self::Stay(Vec::new());
    pub const CLOSE: Self = Self::Close(Vec::new());
}

pub(crate) trait Mode: Send {
    /// `dock` is the strip below the panes, for a mode that has asked for one.
    fn draw(&mut self, canvas: &mut Canvas<'_>, state: &State, dock: Rect);

    fn key(&mut self, key: Key, state: &State) -> Reply;

    /// Keys and what they do, for the footer.
    fn hints(&self) -> &[(&'static str, &'static str)] {
        &[]
    }

    fn point(&mut self, _: Mouse) -> Reply {
        Reply::STAY
    }

    /// Called many times a second on the topmost mode.
    fn tick(&mut self, _: &State) -> Reply {
        Reply::Pass
    }

    /// Called before each frame is laid out.
    fn observe(&mut self, _: &State) {}

    /// The height of its strip below the panes; 0 for a mode that lies over them.
    fn docked_height(&self, _screen: Size) -> u16 {
        0
    }

    /// A state for the panes to show in place of the current step's.
    fn moment(&self) -> Option<Moment> {
        None
    }

    /// What it gives the user to read, whose words the glossary then begins with.
    fn prose(&self) -> String {
        String::new()
    }

    /// What an export is to hold, if not the code.
    fn launch(&self) -> Option<Launch> {
        None
    }

    /// Whether pasted text is typed into it.
    fn takes_text(&self) -> bool {
        false
    }

    /// False for a mode that holds rows or instructions, which a new analysis numbers anew.
    fn outlives_analysis(&self) -> bool {
        true
    }
}

/// The state that the topmost mode with one wants shown.
pub(crate) fn moment(modes: &[Box<dyn Mode>]) -> Option<Moment> {
    modes.iter().rev().find_map(|mode| mode.moment())
}
