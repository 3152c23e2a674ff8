//! One frame: the header, the panes, the modes and the footer.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::widgets::Block;

use super::layout::Pane;
use super::modes::{self, Mode};
use super::state::State;
use super::view::{Moment, View};
use super::{keys, panes};
use crate::explain::words::counted;
use crate::ir::file_name;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Canvas, Entry};

/// It changes only where the panes are, and how far they are scrolled.
pub(super) fn draw(canvas: &mut Canvas<'_>, state: &mut State, modes: &mut [Box<dyn Mode>]) {
    let whole = canvas.area();
    state.screen = whole;
    modes.iter_mut().for_each(|mode| mode.observe(state));
    let docked = modes.iter().map(|mode| mode.docked_height(whole.as_size())).max();
    let [top, body, dock, bottom] =
        Layout::vertical([Length(1), Fill(1), Length(docked.unwrap_or(0)), Length(1)]).areas(whole);
    canvas.put(top, &header(state, top.width.into()));
    state.layout.is_docked = !dock.is_empty();
    draw_panes(canvas, state, modes::moment(modes), body);
    canvas.put(bottom, &footer(state, modes, bottom.width.into()));
    modes.iter_mut().for_each(|mode| mode.draw(canvas, state, dock));
}

fn draw_panes(canvas: &mut Canvas<'_>, state: &mut State, moment: Option<Moment>, area: Rect) {
    state.layout.area = area;
    if !state.layout.is_visible(state.layout.focus) {
        state.layout.focus = Pane::Code;
    }
    let place = Some((state.session.cursor, state.session.step));
    let has_moved = std::mem::replace(&mut state.shown, place) != place;
    let mut viewports = state.layout.viewports;
    let view = View::new(state, moment);
    for (pane, area) in state.layout.arrange() {
        let (viewport, is_focused) = (&mut viewports[pane], pane == state.layout.focus);
        let inside = Block::bordered().inner(area);
        let sheet = panes::sheet(pane, &view, inside.as_size());
        let [ruler, inside] =
            Layout::vertical([Length(sheet.ruler.as_ref().map_or(0, |it| it.0)), Fill(1)])
                .areas(inside);
        if has_moved || viewport.area != inside {
            viewport.select(sheet.anchor);
        }
        viewport.area = inside;
        if pane == Pane::Code {
            viewport.selected = sheet.anchor;
        }
        let key = keys::all().find(|binding| binding.pane() == Some(pane));
        let mut title = Entry::new(key.map_or("", |binding| binding.keys), Ink::Faint)
            .with(format!(" {}", pane.title()), if is_focused { Ink::Accent } else { Ink::Strong });
        if !sheet.subtitle.is_empty() {
            title = title.with(" · ", Ink::Faint).with(sheet.subtitle.clone(), Ink::Plain);
        }
        canvas.boxed(area, title, is_focused);
        canvas.list(&sheet, viewport, is_focused || pane == Pane::Code);
        if let Some((_, lines)) = &sheet.ruler {
            canvas.fill(ruler, lines(viewport.settle(sheet.len)));
        }
    }
    drop(view);
    state.layout.viewports = viewports;
    // A pane that comes up later starts from its anchor.
    for (pane, _) in viewports {
        if !state.layout.is_visible(pane) {
            state.layout.viewports[pane].area = Rect::default();
        }
    }
}

fn header(state: &State, width: usize) -> Entry {
    let (session, snapshot) = (&state.session, &state.session.snapshot);
    let dot = |entry: Entry| entry.with(" · ", Ink::Faint);
    let mut status = dot(Entry::default()).with(snapshot.target().to_string(), Ink::Plain);
    status = dot(status).with(snapshot.version.settings.policy.to_string(), Ink::Plain);
    let tally = snapshot.tally;
    let findings = [(tally.errors, "error", Ink::Error), (tally.warnings, "warning", Ink::Warning)];
    if let Some((count, noun, ink)) = findings.into_iter().find(|(count, ..)| *count > 0) {
        status = dot(status).with(counted(count, noun), ink);
    }
    if session.impossibility().is_some_and(|(leg, _)| leg <= session.walk.leg_at(session.step)) {
        status = dot(status).with("impossible path", Ink::Warning);
    }
    let step =
        Entry::new(format!("  step {}/{} ", session.step + 1, session.walk.len()), Ink::Accent);

    let room = width.saturating_sub(status.width() + step.width() + 4);
    let name = &snapshot.function().listing.name;
    let file = file_name(name);
    let edited = if state.document.has_unwritten_edits() { "*" } else { "" };
    let function = Entry::new(snapshot.name.clone(), Ink::Strong);
    let file = Entry::new(format!("{edited}{file}"), Ink::Plain);
    let file_width = file.width().min((room / 2).max(room.saturating_sub(function.width())));
    let function_width = function.width().min(room - file_width);
    let file = Entry::new(" ", Ink::Plain).then(file.fitted(file_width));
    dot(file).then(function.fitted(function_width)).then(status).against(step, width)
}

fn footer(state: &State, modes: &[Box<dyn Mode>], width: usize) -> Entry {
    if let Some((message, ink)) = &state.message {
        return Entry::new(format!(" {message}"), *ink).fitted(width);
    }
    if let Some(progress) = state.progress() {
        return Entry::progress(&progress);
    }
    if let Some(mode) = modes.last() {
        return Entry::hints(mode.hints().iter().copied(), width);
    }
    let situation: &[_] = if state.layout.focus != Pane::Code {
        let all =
            &[("E", "take it"), ("j/k", "select"), ("z", "zoom"), ("Esc", "back to the code")];
        &all[usize::from(state.layout.focus != Pane::Advice)..]
    } else if state.session.cursor != state.session.row() {
        &[("Space", "run to cursor")]
    } else if state.session.is_at_fork() {
        &[("t", "other way")]
    } else {
        &[]
    };
    let general: Vec<_> = keys::all().filter_map(|each| Some((each.label(), each.hint?))).collect();
    let general = general.iter().map(|(key, hint)| (key.as_str(), *hint));
    Entry::hints(situation.iter().copied().chain(general), width)
}
