//! Looking around: the cursor, scrolling, searching, and which panes are up.

use anyhow::Result;

use super::command::Browse;
use super::layout::{Layout, Pane};
use super::session::Paths;
use super::state::State;
use crate::timeline::RowId;

pub(super) fn run(state: &mut State, command: Browse) -> Result<()> {
    let (session, layout) = (&mut state.session, &mut state.layout);
    let height = layout.viewports[layout.focus].area.height as isize;
    match command {
        Browse::Line(way) => scroll(state, way.sign()),
        Browse::Page(way) => scroll(state, way.sign() * height.max(1)),
        Browse::HalfPage(way) => scroll(state, way.sign() * (height / 2).max(1)),
        Browse::Edge(way) => scroll(state, way.sign() * isize::MAX),
        Browse::Pan(way) => state.pan = state.pan.saturating_add_signed(way.sign() * 8),
        Browse::Wheel(pane, lines) => layout.viewports[pane].scroll_by(lines),
        Browse::Cursor(row) => session.cursor = row,
        Browse::Select(row) => {
            (session.cursor, state.shown) = (row, Some((row, session.step)));
            layout.viewports[Pane::Code].scroll_by(0);
            layout.focus = Pane::Code;
        }
        Browse::CursorToStep => (session.cursor, state.shown) = (session.row(), None),
        Browse::Pattern(text) => state.search = text,
        Browse::Match(way) => {
            let (row, remark) = session.find_text(session.cursor, way, &state.search)?;
            session.cursor = row;
            state.say(remark);
        }
        Browse::SwitchPaths => {
            let (paths, message) = match session.paths {
                Paths::All => (Paths::This, "showing what is pending on this one path"),
                Paths::This => (Paths::All, "showing the pass's own state, merged over all paths"),
            };
            session.paths = paths;
            state.say(message);
        }
        Browse::Show(pane) => show(layout, pane),
        Browse::Beside(pane) => {
            (layout.zoomed, layout.focus) = (false, Pane::Code);
            layout.raise(pane);
        }
        Browse::Focus(way) => layout.cycle_focus(way),
        Browse::Zoom => layout.zoomed ^= true,
    }
    Ok(())
}

/// Leaves the innermost thing that the user has gone into.
pub(super) fn back_out(state: &mut State) {
    if state.job.take().is_some() {
        state.say("cancelled");
    } else if let Some((pane, _)) = state.pane_jobs.waiting() {
        state.layout.dismiss(pane);
        state.say("cancelled");
    } else if state.layout.zoomed || state.layout.focus != Pane::Code {
        state.layout.zoomed = false;
        state.layout.show(Pane::Code);
    } else if !state.session.jump_back() {
        state.search.clear();
    }
}

fn scroll(State { session, layout, .. }: &mut State, lines: isize) {
    if layout.focus == Pane::Code {
        let last = session.timeline().rows.len() - 1;
        session.cursor = RowId(session.cursor.0.saturating_add_signed(lines).min(last));
    } else {
        layout.viewports[layout.focus].select_by(lines);
    }
}

fn show(layout: &mut Layout, pane: Pane) {
    let was_visible = layout.is_visible(pane);
    layout.raise(pane);
    let is_enough = layout.is_visible(pane) && (!was_visible || layout.focus == pane);
    layout.show(if is_enough && !layout.zoomed { Pane::Code } else { pane });
}
