//! What lies over the panes or beneath them and takes the keys for a while. Modes form a stack.

pub(super) mod confirm;
pub(super) mod help;
pub(super) mod lists;
pub(super) mod picker;
pub(super) mod prompt;
pub(super) mod rounds;

use anyhow::Result;
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::{Constraint, Rect, Size};

use super::app::App;
use super::lessons::Course;
use super::panes::Moment;
use super::screen::Canvas;

pub(crate) enum Reply {
    Stay,
    /// An error shows in the footer.
    Close(Result<()>),
    /// The mode stays, and the event goes to whatever is below it.
    Pass,
}

/// While it is called, a mode is off the stack, so that it can have the whole [`App`].
pub(crate) trait Mode {
    /// `area` is the whole screen, or the strip that a docked mode asked for.
    fn draw(&mut self, canvas: &mut Canvas<'_, '_>, app: &App, area: Rect);

    fn key(&mut self, app: &mut App, key: KeyEvent) -> Reply;

    /// Keys and what they do, for the footer.
    fn hints(&self) -> &[(&'static str, &'static str)];

    fn point(&mut self, _: &mut App, _: MouseEvent) -> Reply {
        Reply::Stay
    }

    /// Called many times a second on the topmost mode. Anything but `Pass` draws a frame.
    fn tick(&mut self, _: &mut App) -> Reply {
        Reply::Pass
    }

    /// Called before each frame is laid out.
    fn observe(&mut self, _: &App) {}

    /// The lesson that it is, if it is one.
    fn course(&mut self) -> Option<&mut Course> {
        None
    }

    /// The height of its strip below the panes; 0 for a mode that lies over them.
    fn docked_height(&self, _screen: Size) -> u16 {
        0
    }

    /// A state for the panes to show in place of the current step's.
    fn moment(&self) -> Option<Moment> {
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

/// A box of at most this size in the middle of the screen, clear of the header and the footer.
fn popup(screen: Rect, width: u16, height: u16) -> Rect {
    let between = Rect { y: screen.y + 1, height: screen.height.saturating_sub(2), ..screen };
    // A sliver of the panes on either side would be only noise.
    let width = if screen.width.saturating_sub(width) < 20 { screen.width } else { width };
    between.centered(Constraint::Max(width), Constraint::Max(height))
}

/// The footer's line.
pub(super) fn last_line(screen: Rect) -> Rect {
    screen.rows().next_back().unwrap_or_default()
}
