//! What screens are made of. None of it knows of commands, or of the debugger's state.

pub(super) mod arrows;
pub(super) mod canvas;
pub(super) mod diff;
pub(super) mod picker;
pub(super) mod player;
pub(super) mod recorded;
pub(super) mod sheet;
pub(super) mod syntax;
pub(super) mod text_input;
pub(super) mod viewport;
