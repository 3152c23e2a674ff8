//! The command line and the search line.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use ratatui::layout::Rect;

use super::{Mode, Reply};
use crate::timeline::{Direction, RowId};
use crate::ui::debugger::command::{Browse, Command, Prompt};
use crate::ui::debugger::command_line;
use crate::ui::debugger::session::Session;
use crate::ui::debugger::state::State;
use crate::ui::event::Key;
use crate::ui::widgets::{Canvas, TextInput};
use crate::workspace::Edit;

pub(crate) struct CommandLine {
    input: TextInput,
    /// How far back in the history the text is from.
    recalled: usize,
    /// While Tab is cycling: the completions, and which comes next.
    cycle: Option<(Vec<String>, usize)>,
}

pub(crate) struct Search {
    input: TextInput,
    origin: RowId,
    /// Which match the cursor is on, or that there is none.
    outcome: String,
}

impl CommandLine {
    pub fn new(prompt: Prompt, session: &Session) -> Result<Self> {
        let (snapshot, row) = (&session.snapshot, session.cursor);
        let stem = Path::new(&snapshot.function().listing.name).file_stem().unwrap_or_default();
        let stem = stem.to_string_lossy().replace(['<', '>'], "");
        let typed = match prompt {
            Prompt::Empty => String::new(),
            Prompt::Insert => "insert ".into(),
            Prompt::Edit => format!("edit {}", Edit::present_text(snapshot, row)?),
            Prompt::Note => {
                format!("note {}", session.bookmarks.get(&row).map_or("", String::as_str))
            }
            // The register that the line waits for, or else its first.
            Prompt::Watch => {
                let first = || Some(snapshot.instruction(row)?.operands.first()?.register);
                let register = session.link().and_then(|link| link.register).or_else(first);
                format!("watch {}", register.iter().join(""))
            }
            Prompt::Record => format!("record {stem}.ron"),
            Prompt::Export => format!("export {stem}.svg"),
        };
        Ok(Self { input: TextInput::new(&typed), recalled: 0, cycle: None })
    }
}

impl Mode for CommandLine {
    fn draw(&mut self, canvas: &mut Canvas<'_>, state: &State, _: Rect) {
        let typed = self.input.text();
        let completions = match &self.cycle {
            Some((completions, _)) => completions.clone(),
            None => command_line::completions(&state.session.snapshot, typed),
        };
        let remark = match command_line::split(typed) {
            Some((verb, _)) if completions.len() < 2 => verb.help.into(),
            _ => {
                completions.iter().filter_map(|each| each.split_whitespace().next_back()).join(" ")
            }
        };
        self.input.draw(canvas, canvas.footer(), ":", &remark);
    }

    fn key(&mut self, key: Key, state: &State) -> Reply {
        let (cycle, typed) = (self.cycle.take(), self.input.text().to_owned());
        match key.name().as_str() {
            "Esc" => return Reply::CLOSE,
            "Backspace" if typed.is_empty() => return Reply::CLOSE,
            "Enter" => return Reply::Close(vec![Command::Run(typed)]),
            "Tab" => {
                let (all, next) = cycle.unwrap_or_else(|| {
                    (command_line::completions(&state.session.snapshot, &typed), 0)
                });
                self.input = TextInput::new(all.get(next).unwrap_or(&typed));
                let count = all.len();
                self.cycle = (count > 1).then(|| (all, (next + 1) % count));
            }
            way @ ("Up" | "Down") => {
                let further = self.recalled.saturating_add_signed(if way == "Up" { 1 } else { -1 });
                self.recalled = further.min(state.history.len());
                let recalled = state.history.get(state.history.len() - self.recalled);
                self.input = TextInput::new(recalled.map_or("", String::as_str));
            }
            _ => _ = self.input.key(key),
        }
        Reply::STAY
    }

    fn takes_text(&self) -> bool {
        true
    }
}

impl Search {
    pub fn new(origin: RowId) -> Self {
        Self { input: TextInput::default(), origin, outcome: String::new() }
    }
}

impl Mode for Search {
    fn draw(&mut self, canvas: &mut Canvas<'_>, _: &State, _: Rect) {
        self.input.draw(canvas, canvas.footer(), "/", &self.outcome);
    }

    fn key(&mut self, key: Key, state: &State) -> Reply {
        let show = |text: &str, row| {
            [Browse::Pattern(text.into()), Browse::Cursor(row)].map(Command::Browse).into()
        };
        match (key.name().as_str(), self.input.text()) {
            ("Enter", _) => return Reply::Close(vec![Command::Say(self.outcome.clone())]),
            ("Esc", _) | ("Backspace", "") => return Reply::Close(show("", self.origin)),
            _ => self.input.key(key),
        };
        let found = state.session.find_text(self.origin, Direction::Forward, self.input.text());
        let (row, outcome) = found.unwrap_or_else(|error| (self.origin, error.to_string()));
        self.outcome = outcome;
        Reply::Stay(show(self.input.text(), row))
    }

    fn takes_text(&self) -> bool {
        true
    }

    fn outlives_analysis(&self) -> bool {
        false
    }
}
