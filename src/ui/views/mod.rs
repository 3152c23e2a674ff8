//! Screens that stand without a debugger behind them, since they need no analysis to be drawn.

pub(super) mod diff;
pub(super) mod recorded;
pub(super) mod start;

use std::ops::ControlFlow::{self, Break, Continue};

use anyhow::Result;
use crossterm::event::{Event, MouseEvent};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::screen::Canvas;
use super::sheet::Entry;
use super::subject::instead;
use super::terminal::{Request, Terminal};
use super::theme::{Ink, Look};
use super::{BUSY_TICK, Exit, GLANCE, keys, screen, syntax};
use crate::isa::Target;
use crate::report::printable;
use crate::trace::{Function, Kind};

pub(super) trait View {
    /// What the user leaves it for.
    type Choice;

    fn draw(&mut self, canvas: &mut Canvas<'_, '_>);

    /// `key` is as [`keys::name`] spells it.
    fn key(&mut self, key: &str) -> Option<Self::Choice>;

    fn point(&mut self, mouse: MouseEvent) -> Option<Self::Choice>;

    /// Lets time pass. True if anything changed.
    fn tick(&mut self) -> bool {
        false
    }
}

/// Shows a view until the user makes a choice, or quits.
pub(super) fn run<V: View>(view: &mut V, look: Look) -> Result<ControlFlow<Exit, V::Choice>> {
    let mut terminal = Terminal::take()?;
    let mut is_stale = true;
    loop {
        if std::mem::take(&mut is_stale) {
            terminal.draw(|frame| screen::with_canvas(frame, look, |canvas| view.draw(canvas)))?;
        }
        let mut patience = BUSY_TICK;
        while let Some(event) = terminal.event(patience)? {
            let choice = match event {
                Event::Key(key) if !key.is_release() => match keys::name(key).as_str() {
                    "q" => return Ok(Break(Exit::Back)),
                    "Ctrl-c" => return Ok(Break(Exit::Quit)),
                    "Ctrl-z" => terminal.serve(Request::Suspend).map(|()| None)?,
                    "Ctrl-l" => terminal.serve(Request::Redraw).map(|()| None)?,
                    name => view.key(name),
                },
                Event::Mouse(mouse) => view.point(mouse),
                _ => None,
            };
            if let Some(choice) = choice {
                return Ok(Continue(choice));
            }
            (is_stale, patience) = (true, GLANCE);
        }
        is_stale |= view.tick();
    }
}

/// The header, the main part, a strip for explanations, and the footer.
fn areas(screen: Rect) -> [Rect; 4] {
    let strip = (screen.height * 3 / 8).min(14);
    Layout::vertical([Length(1), Fill(1), Length(strip), Length(1)]).areas(screen)
}

/// How far one of the usual keys moves in a list that shows `height` lines.
fn motion(key: &str, height: u16) -> Option<isize> {
    let page = height as isize;
    Some(match key {
        "j" | "Down" => 1,
        "k" | "Up" => -1,
        "PgDn" => page,
        "PgUp" => -page,
        "Ctrl-d" => page / 2,
        "Ctrl-u" => -page / 2,
        "G" | "End" => isize::MAX,
        "g" | "Home" => -isize::MAX,
        _ => return None,
    })
}

/// A recorded row with its line. A trace may be for a target that this version does not know.
fn numbered(function: &Function, row: usize) -> Entry {
    let text = function.written(row);
    let is_removed = function.decision(row).is_some_and(|each| each.effect.is_none());
    let ink = match function.rows[row].kind {
        Kind::Label => return Entry::new(format!("       {text}:"), Ink::Label),
        _ if is_removed => Ink::Removed,
        Kind::Fix => Ink::Wait,
        Kind::Meta => Ink::Faint,
        Kind::Instruction => Ink::Plain,
    };
    let code = match Target::parse(&function.target) {
        Ok(target) if !is_removed => syntax::code(text, ink, &target).into_iter().collect(),
        _ => Entry::new(text.to_owned(), ink),
    };
    Entry::new(format!("{:>6}  ", function.line_label(row)), Ink::Faint).then(code).then(instead(
        text,
        function.instead(row),
        Ink::Good,
    ))
}

fn wrapped(text: &str, ink: Ink, width: u16) -> Vec<Entry> {
    let text = printable(text);
    let lines = textwrap::wrap(&text, usize::from(width).clamp(1, 110)).into_iter();
    lines.filter(|line| !line.is_empty()).map(|line| Entry::new(line.into_owned(), ink)).collect()
}

/// Fills `area` with as many of `entries` as fit, and says so if some do not.
pub(super) fn fill(canvas: &mut Canvas<'_, '_>, area: Rect, mut entries: Vec<Entry>) {
    let (width, height) = (usize::from(area.width), usize::from(area.height));
    if entries.len() > height && height > 0 {
        entries[height - 1] =
            entries[height - 1].clone().against(Entry::new(" …", Ink::Accent), width);
    }
    for (line, entry) in area.rows().zip(entries) {
        canvas.put(line, &entry.fitted(width));
    }
}
