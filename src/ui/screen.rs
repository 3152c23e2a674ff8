//! One frame: the header, the panes, the modes and the footer.

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size};
use ratatui::widgets::{Block, BorderType, Clear, Paragraph, Widget, Wrap};

use super::app::App;
use super::panes::{Pane, Scene};
use super::sheet::{Entry, Sheet, Viewport};
use super::theme::{Ink, Look};
use super::{keys, theme};
use crate::explain::words::counted;
use crate::ir::file_name;

const SMALLEST: Size = Size::new(40, 10);

/// Draws in a theme. Everything reaches the screen through [`Self::put`], as an [`Entry`].
pub(crate) struct Canvas<'a, 'b> {
    pub frame: &'a mut Frame<'b>,
    pub look: Look,
}

impl Canvas<'_, '_> {
    fn buffer(&mut self) -> &mut Buffer {
        self.frame.buffer_mut()
    }

    /// Writes `entry` on the first line of `area`.
    pub fn put(&mut self, area: Rect, entry: &Entry) {
        let (theme, mut x) = (self.look.theme, area.x);
        for piece in entry.pieces.iter().filter(|_| !area.is_empty()) {
            let style = theme.style(piece.ink).patch(theme.style(piece.mark));
            let room = usize::from(area.right() - x);
            (x, _) = self.buffer().set_stringn(x, area.y, &piece.text, room, style);
        }
    }

    /// Writes `entry` in place of all that is on this line.
    pub fn replace(&mut self, line: Rect, entry: Entry) {
        Clear.render(line, self.buffer());
        self.put(line, &entry);
    }

    /// Clears `area`, puts a border round it, and returns the inside.
    pub fn boxed(&mut self, area: Rect, title: Entry, is_focused: bool) -> Rect {
        let style = self.look.theme.style(if is_focused { Ink::Accent } else { Ink::Faint });
        let block = Block::bordered().border_type(BorderType::Rounded).border_style(style);
        let inside = block.inner(area);
        Clear.render(area, self.buffer());
        block.render(area, self.buffer());
        let width = title.width().min(usize::from(inside.width).saturating_sub(2));
        let title = Entry::new(" ", Ink::Plain).then(title.fitted(width)).with(" ", Ink::Plain);
        let border = Rect::new(inside.x, area.y, width as u16 + 2, 1);
        self.replace(border.intersection(area), title);
        inside
    }

    /// The visible part of a sheet, with a thumb on the right border if there is more.
    pub fn list(&mut self, sheet: &Sheet<'_>, viewport: &mut Viewport, shows_selection: bool) {
        let (area, visible) = (viewport.area, viewport.settle(sheet.len));
        let entries = (sheet.entries)(visible.clone());
        for ((line, entry), row) in visible.clone().zip(entries).zip(area.rows()) {
            self.put(row, &entry.fitted(row.width.into()));
            if shows_selection && line == viewport.selected {
                let style = self.look.theme.style(Ink::Selected);
                self.buffer().set_style(row, style);
            }
        }
        let (height, hidden) = (visible.len(), sheet.len - visible.len());
        if hidden > 0 && height > 0 {
            let thumb = (height * height / sheet.len).max(1);
            let top = (visible.start * (height - thumb) + hidden / 2) / hidden;
            for y in top..top + thumb {
                if let Some(cell) = self.buffer().cell_mut((area.right(), area.y + y as u16)) {
                    cell.set_char('┃');
                }
            }
        }
    }
}

/// Draws a frame with `paint`, unless the terminal is too small for any.
pub(super) fn with_canvas(
    frame: &mut Frame<'_>,
    look: Look,
    paint: impl FnOnce(&mut Canvas<'_, '_>),
) {
    let area = frame.area();
    if area.width < SMALLEST.width || area.height < SMALLEST.height {
        let plea = format!("waitscope needs {SMALLEST}; q quits");
        return frame.render_widget(Paragraph::new(plea).wrap(Wrap { trim: true }), area);
    }
    paint(&mut Canvas { frame, look });
    if look.ascii {
        theme::reduce_to_ascii(frame.buffer_mut());
    }
}

pub(crate) fn draw(frame: &mut Frame<'_>, app: &mut App) {
    with_canvas(frame, app.look, |canvas| {
        let whole = canvas.frame.area();
        let mut modes = std::mem::take(&mut app.modes);
        modes.iter_mut().for_each(|mode| mode.observe(app));
        app.modes = modes;
        let docked = app.modes.iter().map(|mode| mode.docked_height(whole.as_size())).max();
        let [top, body, dock, bottom] =
            Layout::vertical([Length(1), Fill(1), Length(docked.unwrap_or(0)), Length(1)])
                .areas(whole);
        canvas.put(top, &header(app, top.width.into()));
        app.layout.is_docked = !dock.is_empty();
        draw_panes(canvas, app, body);
        canvas.put(bottom, &footer(app, bottom.width.into()));
        let mut modes = std::mem::take(&mut app.modes);
        for mode in &mut modes {
            let is_docked = mode.docked_height(whole.as_size()) > 0;
            mode.draw(canvas, app, if is_docked { dock } else { whole });
        }
        app.modes = modes;
    });
}

fn draw_panes(canvas: &mut Canvas<'_, '_>, app: &mut App, area: Rect) {
    app.layout.area = area;
    if !app.layout.is_visible(app.layout.focus) {
        app.layout.focus = Pane::Code;
    }
    let place = Some((app.session.cursor, app.session.step));
    let has_moved = std::mem::replace(&mut app.shown, place) != place;
    let mut viewports = app.layout.viewports;
    let scene = Scene::new(app);
    for (pane, area) in app.layout.arrange() {
        let (viewport, is_focused) = (&mut viewports[pane], pane == app.layout.focus);
        let inside = Block::bordered().inner(area);
        let sheet = pane.sheet(&scene, inside.as_size());
        if has_moved || viewport.area != inside {
            viewport.select(sheet.anchor);
        }
        viewport.area = inside;
        if pane == Pane::Code {
            viewport.selected = sheet.anchor;
        }
        let key = keys::all().find(|binding| binding.pane() == Some(pane));
        let mut title = Entry::new(key.map_or("", |binding| binding.keys), Ink::Faint)
            .with(format!(" {pane:?}"), if is_focused { Ink::Accent } else { Ink::Strong });
        if !sheet.subtitle.is_empty() {
            title = title.with(" · ", Ink::Faint).with(sheet.subtitle.clone(), Ink::Plain);
        }
        canvas.boxed(area, title, is_focused);
        canvas.list(&sheet, viewport, is_focused || pane == Pane::Code);
    }
    drop(scene);
    app.layout.viewports = viewports;
    // A pane that comes up later starts from its anchor.
    for (pane, _) in viewports {
        if !app.layout.is_visible(pane) {
            app.layout.viewports[pane].area = Rect::default();
        }
    }
}

fn header(app: &App, width: usize) -> Entry {
    let (session, subject) = (&app.session, &app.session.subject);
    let dot = |entry: Entry| entry.with(" · ", Ink::Faint);
    let mut state = dot(Entry::default()).with(subject.target().to_string(), Ink::Plain);
    state = dot(state).with(subject.recipe.settings.policy.to_string(), Ink::Plain);
    let tally = subject.tally;
    let findings = [(tally.errors, "error", Ink::Error), (tally.warnings, "warning", Ink::Warning)];
    if let Some((count, noun, ink)) = findings.into_iter().find(|(count, ..)| *count > 0) {
        state = dot(state).with(counted(count, noun), ink);
    }
    let step =
        Entry::new(format!("  step {}/{} ", session.step + 1, session.walk.len()), Ink::Accent);

    let room = width.saturating_sub(state.width() + step.width() + 4);
    let name = &subject.function().listing.name;
    let file = file_name(name);
    let edited = if app.has_unwritten_edits() { "*" } else { "" };
    let function = Entry::new(subject.name.clone(), Ink::Strong);
    let file = Entry::new(format!("{edited}{file}"), Ink::Plain);
    let file_width = file.width().min((room / 2).max(room.saturating_sub(function.width())));
    let function_width = function.width().min(room - file_width);
    let file = Entry::new(" ", Ink::Plain).then(file.fitted(file_width));
    dot(file).then(function.fitted(function_width)).then(state).against(step, width)
}

fn footer(app: &App, width: usize) -> Entry {
    if let Some((message, ink)) = &app.message {
        return Entry::new(format!(" {message}"), *ink).fitted(width);
    }
    if let Some(progress) = app.progress() {
        return Entry::new(progress, Ink::Warning).then(hints([("Esc", "cancel")], width));
    }
    if let Some(mode) = app.modes.last() {
        return hints(mode.hints().iter().copied(), width);
    }
    let situation: &[_] = if app.layout.focus != Pane::Code {
        &[("j/k", "select"), ("z", "zoom"), ("Esc", "back to the code")]
    } else if app.session.cursor != app.session.row() {
        &[("Space", "run to cursor")]
    } else if app.session.is_at_fork() {
        &[("t", "other way")]
    } else {
        &[]
    };
    let general: Vec<_> = keys::all().filter_map(|each| Some((each.label(), each.hint?))).collect();
    let general = general.iter().map(|(key, hint)| (key.as_str(), *hint));
    hints(situation.iter().copied().chain(general), width)
}

/// Keys with what they do. The last two always stay, and those before them go if room is short.
pub(super) fn hints<'a>(
    hints: impl IntoIterator<Item = (&'a str, &'a str)>,
    width: usize,
) -> Entry {
    let entry = |(key, hint)| {
        Entry::new(format!(" {key}"), Ink::Accent).with(format!(" {hint} "), Ink::Faint)
    };
    let mut entries: Vec<_> = hints.into_iter().map(entry).collect();
    while entries.len() > 2 && entries.iter().map(Entry::width).sum::<usize>() > width {
        entries.remove(entries.len() - 3);
    }
    entries.into_iter().fold(Entry::default(), Entry::then)
}
