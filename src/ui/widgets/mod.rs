//! What screens are made of. None of it knows of commands, or of the debugger's state.

mod arrows;
mod canvas;
mod diff;
mod picker;
mod player;
mod recorded;
mod sheet;
pub(super) mod syntax;
mod text_input;
mod viewport;

pub(crate) use self::arrows::{Arrow, Gutter};
pub(crate) use self::canvas::Canvas;
pub(crate) use self::diff::{DiffView, SideRow};
pub(crate) use self::picker::{Answer, Picker};
pub(crate) use self::player::{FASTEST, Player};
pub(crate) use self::recorded::{areas, numbered};
pub(crate) use self::sheet::{Entry, Sheet};
pub(crate) use self::text_input::TextInput;
pub(crate) use self::viewport::Viewport;
