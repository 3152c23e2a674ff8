//! The panes, one to a file. Each turns the [`View`] into a [`Sheet`]; borders, scrolling, focus
//! and the mouse are the same for all, and none of their business.

pub(super) mod advice;
mod blocks;
mod code;
mod compare;
mod costs;
mod counters;
mod flight;
mod join;
mod lds;
mod occupancy;
mod race;
mod registers;
mod source;
mod timeline;
mod values;
pub(super) mod why;

use ratatui::layout::Size;

use super::command::{Browse, Command, Move};
use super::layout::Pane;
use super::view::View;
use crate::ui::widgets::Sheet;

pub(super) fn sheet<'a>(pane: Pane, view: &'a View<'a>, size: Size) -> Sheet<'a> {
    let (width, height) = (size.width.into(), size.height.into());
    match pane {
        Pane::Timeline | Pane::Costs | Pane::Advice | Pane::Compare | Pane::Join
            if view.snapshot.has_blanks() =>
        {
            Sheet::of("", view.prose("This depends on the number that the lesson asks for.", width))
        }
        Pane::Code => code::sheet(view, width),
        Pane::Counters => counters::sheet(view, width, height),
        Pane::Registers => registers::sheet(view, width, height),
        Pane::Blocks => blocks::sheet(view, width),
        Pane::Values => values::sheet(view, width),
        Pane::Flight => flight::sheet(view, width),
        Pane::Why => why::sheet(view, width),
        Pane::Timeline => timeline::sheet(view, width),
        Pane::Join => join::sheet(view, width),
        Pane::Source => source::sheet(view, width),
        Pane::Costs => costs::sheet(view, width),
        Pane::Advice => advice::sheet(view, width),
        Pane::Compare => compare::sheet(view, width),
        Pane::Lds => lds::sheet(view, width),
        Pane::Race => race::sheet(view, width),
        Pane::Occupancy => occupancy::sheet(view, width),
    }
}

/// What choosing a line does. In the code it first selects the row, and then runs to it.
pub(super) fn command_at(pane: Pane, view: &View<'_>, size: Size, line: usize) -> Option<Command> {
    let sheet = sheet(pane, view, size);
    let row = (line < sheet.len).then(|| (sheet.entries)(line..line + 1).first()?.link)??;
    Some(match pane {
        Pane::Code if row != view.session.cursor => Command::Browse(Browse::Select(row)),
        _ => Command::Move(Move::Jump(row)),
    })
}
