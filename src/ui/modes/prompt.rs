//! The command line and the search line, with readline's keys.

use anyhow::Result;
use crossterm::event::{Event, KeyEvent};
use itertools::Itertools;
use ratatui::layout::Rect;
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use super::{Mode, Reply, last_line};
use crate::timeline::{Direction, RowId};
use crate::ui::app::App;
use crate::ui::screen::Canvas;
use crate::ui::sheet::Entry;
use crate::ui::theme::Ink;
use crate::ui::{commands, keys, moves};

struct CommandLine {
    input: Input,
    /// How far back in the history the text is from.
    recalled: usize,
    /// While Tab is cycling: the completions, and which comes next.
    cycle: Option<(Vec<String>, usize)>,
}

struct Search {
    input: Input,
    origin: RowId,
    /// Which match the cursor is on, or that there is none.
    outcome: String,
}

pub(crate) fn command(app: &mut App, typed: &str) -> Result<()> {
    app.open(CommandLine { input: typed.into(), recalled: 0, cycle: None })
}

pub(crate) fn search(app: &mut App) -> Result<()> {
    app.search.clear();
    app.open(Search { input: Input::default(), origin: app.session.cursor, outcome: String::new() })
}

/// A line of input with the terminal's cursor in it, and a remark at the right if there is room.
pub(super) fn draw_input(
    canvas: &mut Canvas<'_, '_>,
    line: Rect,
    sign: &'static str,
    input: &Input,
    remark: &str,
) {
    let sign = Entry::new(sign, Ink::Accent);
    let (indent, width) = (sign.width(), usize::from(line.width));
    let scroll = input.visual_scroll(width.saturating_sub(indent + 1));
    let typed =
        sign.then(Entry::new(input.value().to_owned(), Ink::Plain).columns(scroll..usize::MAX));
    let remark = Entry::new(format!("{remark} "), Ink::Faint);
    let room = remark.width().min(width.saturating_sub(typed.width() + 3));
    canvas.replace(line, typed.against(remark.fitted(room), width));
    let column = indent + input.visual_cursor().saturating_sub(scroll);
    canvas.frame.set_cursor_position((line.x + column as u16, line.y));
}

impl Mode for CommandLine {
    fn draw(&mut self, canvas: &mut Canvas<'_, '_>, app: &App, area: Rect) {
        let typed = self.input.value();
        let completions = match &self.cycle {
            Some((completions, _)) => completions.clone(),
            None => commands::completions(app, typed),
        };
        let remark = match commands::parse(typed) {
            Some((command, _)) if completions.len() < 2 => command.help.into(),
            _ => {
                completions.iter().filter_map(|each| each.split_whitespace().next_back()).join(" ")
            }
        };
        draw_input(canvas, last_line(area), ":", &self.input, &remark);
    }

    fn key(&mut self, app: &mut App, key: KeyEvent) -> Reply {
        let (cycle, typed) = (self.cycle.take(), self.input.value().to_owned());
        match keys::name(key).as_str() {
            "Esc" => return Reply::Close(Ok(())),
            "Backspace" if typed.is_empty() => return Reply::Close(Ok(())),
            "Enter" => {
                app.history.retain(|earlier| *earlier != typed);
                app.history.push(typed.clone());
                return Reply::Close(commands::run(app, &typed));
            }
            "Tab" => {
                let (all, next) = cycle.unwrap_or_else(|| (commands::completions(app, &typed), 0));
                self.input = all.get(next).unwrap_or(&typed).as_str().into();
                let count = all.len();
                self.cycle = (count > 1).then(|| (all, (next + 1) % count));
            }
            way @ ("Up" | "Down") => {
                let further = self.recalled.saturating_add_signed(if way == "Up" { 1 } else { -1 });
                self.recalled = further.min(app.history.len());
                let recalled = app.history.get(app.history.len() - self.recalled);
                self.input = recalled.map_or("", String::as_str).into();
            }
            _ => drop(self.input.handle_event(&Event::Key(key))),
        }
        Reply::Stay
    }

    fn hints(&self) -> &[(&'static str, &'static str)] {
        &[]
    }

    fn takes_text(&self) -> bool {
        true
    }
}

impl Mode for Search {
    fn draw(&mut self, canvas: &mut Canvas<'_, '_>, _: &App, area: Rect) {
        draw_input(canvas, last_line(area), "/", &self.input, &self.outcome);
    }

    fn key(&mut self, app: &mut App, key: KeyEvent) -> Reply {
        let name = keys::name(key);
        if name == "Enter" {
            return Reply::Close(app.say(self.outcome.clone()));
        }
        app.session.cursor = self.origin;
        if name == "Esc" || (name == "Backspace" && self.input.value().is_empty()) {
            app.search.clear();
            return Reply::Close(Ok(()));
        }
        self.input.handle_event(&Event::Key(key));
        app.search = self.input.value().into();
        let found = moves::to_match(app, Direction::Forward);
        app.report(found);
        self.outcome = app.message.take().map(|(text, _)| text).unwrap_or_default();
        Reply::Stay
    }

    fn hints(&self) -> &[(&'static str, &'static str)] {
        &[]
    }

    fn takes_text(&self) -> bool {
        true
    }

    fn outlives_analysis(&self) -> bool {
        false
    }
}
