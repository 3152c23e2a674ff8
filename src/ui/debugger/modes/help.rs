//! The reference: every key, command and mark, or the glossary. Either can be searched.

use itertools::Itertools;
use ratatui::layout::Rect;

use super::{Mode, Reply};
use crate::explain::glossary::{GLOSSARY, Term};
use crate::ui::debugger::command_line::VERBS;
use crate::ui::debugger::keys;
use crate::ui::debugger::state::State;
use crate::ui::event::{Key, Mouse};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Canvas, Entry, Sheet, TextInput, Viewport};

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

/// A name, what it does or means, and a remark.
type Item = [String; 3];

pub(crate) struct Help {
    title: &'static str,
    sections: Vec<(String, Vec<Item>)>,
    /// Of a name, and of a column at most.
    widths: (usize, usize),
    query: TextInput,
    is_typing: bool,
    viewport: Viewport,
}

impl Help {
    pub fn of_keys() -> Self {
        let item = |name: String, help: &str| [name, help.into(), String::new()];
        let groups = keys::GROUPS.iter().map(|(title, bindings)| {
            (*title, bindings.iter().map(|each| item(each.label(), each.help)).collect())
        });
        let commands = VERBS.iter().map(|each| item(format!(":{}", each.usage), each.help));
        let legend = LEGEND.iter().map(|(glyphs, help)| item((*glyphs).into(), help));
        let sections =
            groups.chain([("Commands", commands.collect()), ("On the screen", legend.collect())]);
        Self::new("Help", sections, (16, 66))
    }

    /// The terms that are in `read` come first.
    pub fn of_words(read: &str) -> Self {
        let item = |Term(names, cuda, meaning): &Term| {
            [
                names.clone(),
                meaning.clone(),
                if cuda.is_empty() { String::new() } else { format!("CUDA: {cuda}") },
            ]
        };
        let here = GLOSSARY.iter().flat_map(|(_, terms)| terms).filter(|term| term.occurs_in(read));
        let topics = GLOSSARY
            .iter()
            .map(|(topic, terms)| (topic.as_str(), terms.iter().map(item).collect()));
        Self::new(
            "Glossary",
            [("In what you are reading", here.map(item).collect())].into_iter().chain(topics),
            (21, 136),
        )
    }

    fn new<'a>(
        title: &'static str,
        sections: impl Iterator<Item = (&'a str, Vec<Item>)>,
        widths: (usize, usize),
    ) -> Self {
        let sections = sections.map(|(title, items)| (title.into(), items)).collect();
        Self {
            title,
            sections,
            widths,
            query: <_>::default(),
            is_typing: false,
            viewport: <_>::default(),
        }
    }

    /// Nothing if none of its items has what is searched for.
    fn section(&self, title: &str, items: &[Item], width: usize) -> Vec<Entry> {
        let (query, indent) = (self.query.text().to_lowercase(), self.widths.0);
        let lines = |[name, text, remark]: &Item| {
            let room = width.saturating_sub(indent + 2);
            let mut lines = Entry::wrapped(text, Ink::Plain, room as u16);
            let remark = Entry::new(format!("  {remark}"), Ink::Faint);
            match lines.pop_if(|last| remark.width() == 2 || last.width() + remark.width() <= room)
            {
                Some(last) => lines.push(last.then(remark.clone()).columns(0..room)),
                None => lines.push(remark.columns(2..usize::MAX)),
            }
            let names = [name.clone()].into_iter().chain(std::iter::repeat(String::new()));
            names
                .zip(lines)
                .map(|(name, line)| {
                    Entry::new(format!("  {name:<indent$}"), Ink::Accent).then(line)
                })
                .collect_vec()
        };
        let found = items.iter().filter(|item| item.join(" ").to_lowercase().contains(&query));
        match found.flat_map(lines).collect_vec() {
            none if none.is_empty() => none,
            lines => {
                [vec![Entry::new(format!(" {title}"), Ink::Strong)], lines, vec![Entry::default()]]
                    .concat()
            }
        }
    }

    /// The sections, dealt into columns of about the same height.
    fn entries(&self, columns: usize, width: usize) -> Vec<Entry> {
        let sections = self
            .sections
            .iter()
            .map(|(title, items)| self.section(title, items, width))
            .collect_vec();
        let share = sections.iter().map(Vec::len).sum::<usize>().div_ceil(columns).max(1);
        let (mut dealt, mut placed) = (vec![Vec::new(); columns], 0);
        for section in sections {
            let column = ((placed + section.len() / 2) / share).min(columns - 1);
            placed += section.len();
            dealt[column].extend(section);
        }
        dealt.sort_by_key(Vec::is_empty);
        let cell = |column: &Vec<Entry>, line| {
            column.get(line).cloned().unwrap_or_else(Entry::default).fitted(width)
        };
        let line = |line: usize| {
            dealt.iter().map(|column| cell(column, line)).fold(Entry::default(), Entry::then)
        };
        match dealt.iter().map(Vec::len).max().unwrap_or(0) {
            0 => vec![Entry::new(" Nothing has that.", Ink::Faint)],
            height => (0..height - 1).map(line).collect(),
        }
    }
}

impl Mode for Help {
    fn draw(&mut self, canvas: &mut Canvas<'_>, _: &State, _: Rect) {
        let room = usize::from(canvas.area().width - 2);
        let columns = (room / self.widths.1).clamp(1, 3);
        let width = if columns == 1 && room < self.widths.1 + 20 { room } else { self.widths.1 };
        let sheet = Sheet::of("", self.entries(columns, width));
        let area = canvas.popup((columns * width + 2) as u16, sheet.len as u16 + 2);
        self.viewport.area = canvas.boxed(area, Entry::new(self.title, Ink::Accent), true);
        canvas.list(&sheet, &mut self.viewport, false);
        if self.is_typing {
            self.query.draw(canvas, canvas.footer(), "/", "Enter keeps it, Esc clears it");
        }
    }

    /// No key but those that close it has any effect on what lies below.
    fn key(&mut self, key: Key, _: &State) -> Reply {
        let name = key.name();
        match name.as_str() {
            "Esc" if self.is_typing || !self.query.text().is_empty() => {
                (self.query, self.is_typing) = <_>::default()
            }
            "Enter" if self.is_typing => self.is_typing = false,
            _ if self.is_typing => _ = self.query.key(key),
            "/" => (self.query, self.is_typing, self.viewport.top) = (<_>::default(), true, 0),
            "Esc" | "Enter" | "q" | "?" | "F1" | "V" => return Reply::CLOSE,
            other => self.viewport.scroll_by(
                self.viewport.motion(if other == "Space" { "PgDn" } else { other }).unwrap_or(0),
            ),
        }
        Reply::STAY
    }

    fn point(&mut self, mouse: Mouse) -> Reply {
        self.viewport.point(mouse);
        Reply::STAY
    }

    fn hints(&self) -> &[(&'static str, &'static str)] {
        &[("j/k", "scroll"), ("Space", "page"), ("/", "search"), ("Esc", "close")]
    }

    fn takes_text(&self) -> bool {
        self.is_typing
    }
}
