//! Every key and command, from their tables, and what the marks on the screen mean.

use itertools::Itertools;
use ratatui::layout::Rect;

use super::{Mode, Reply};
use crate::ui::debugger::command_line::VERBS;
use crate::ui::debugger::keys;
use crate::ui::debugger::state::State;
use crate::ui::event::{Key, Mouse};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Canvas, Entry, Sheet, Viewport};

const COLUMN: usize = 66;
const KEY_WIDTH: usize = 16;

const LEGEND: &[(&str, &str)] = &[
    ("▶", "the current step: the line that runs next"),
    ("+", "a line that the passes would insert"),
    ("○ ━ ►", "a producer, the wait for it, its consumer"),
    ("✗ ! ?", "an error, a warning, a note"),
    ("● ◆", "a breakpoint, a bookmark"),
    ("↻", "a loop's first block, or its back edge"),
    ("LB UB", "bounds: scores above LB, up to UB, are pending"),
    ("unordered", "may finish in any order: only a wait for 0 helps"),
    ("◄", "what the next wait on this counter retires"),
];

#[derive(Default)]
pub(crate) struct Help(Viewport);

fn section(title: &'static str, items: impl Iterator<Item = (String, &'static str)>) -> Vec<Entry> {
    let item = |(name, help)| {
        Entry::new(format!("  {name:<KEY_WIDTH$}"), Ink::Accent).with(help, Ink::Plain)
    };
    let heading = Entry::new(format!(" {title}"), Ink::Strong);
    [heading].into_iter().chain(items.map(item)).chain([Entry::default()]).collect()
}

/// The sections, dealt into columns of about the same height.
fn entries(columns: usize) -> Vec<Entry> {
    let groups = keys::GROUPS.iter().map(|(title, bindings)| {
        section(title, bindings.iter().map(|each| (each.label(), each.help)))
    });
    let commands =
        section("Commands", VERBS.iter().map(|each| (format!(":{}", each.usage), each.help)));
    let legend =
        section("On the screen", LEGEND.iter().map(|(glyphs, help)| ((*glyphs).into(), *help)));
    let sections = groups.chain([commands, legend]).collect_vec();
    let share = sections.iter().map(Vec::len).sum::<usize>().div_ceil(columns);
    let mut dealt = vec![Vec::new(); columns];
    let mut placed = 0;
    for section in sections {
        let column = (placed + section.len() / 2) / share;
        placed += section.len();
        dealt[column].extend(section);
    }
    let cell = |column: &Vec<Entry>, line| {
        column.get(line).cloned().unwrap_or_else(Entry::default).fitted(COLUMN)
    };
    let line = |line: usize| {
        dealt.iter().map(|column| cell(column, line)).fold(Entry::default(), Entry::then)
    };
    (0..dealt.iter().map(Vec::len).max().unwrap_or(1) - 1).map(line).collect()
}

impl Mode for Help {
    fn draw(&mut self, canvas: &mut Canvas<'_>, _: &State, _: Rect) {
        let columns = (usize::from(canvas.area().width - 2) / COLUMN).clamp(1, 3);
        let sheet = Sheet::of("", entries(columns));
        let area = canvas.popup((columns * COLUMN + 2) as u16, sheet.len as u16 + 2);
        self.0.area = canvas.boxed(area, Entry::new("Help", Ink::Accent), true);
        canvas.list(&sheet, &mut self.0, false);
    }

    fn key(&mut self, key: Key, _: &State) -> Reply {
        let page = self.0.area.height as isize;
        match key.name().as_str() {
            "j" | "Down" => self.0.scroll_by(1),
            "k" | "Up" => self.0.scroll_by(-1),
            "PgDn" | "Space" | "Ctrl-d" => self.0.scroll_by(page),
            "PgUp" | "Ctrl-u" => self.0.scroll_by(-page),
            _ => return Reply::CLOSE,
        }
        Reply::STAY
    }

    fn point(&mut self, mouse: Mouse) -> Reply {
        self.0.point(mouse);
        Reply::STAY
    }

    fn hints(&self) -> &[(&'static str, &'static str)] {
        &[("j/k", "scroll"), ("Space", "page"), ("Esc", "close")]
    }
}
