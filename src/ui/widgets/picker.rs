//! A list to choose from, which narrows as one types.

use itertools::Itertools;
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};
use ratatui::layout::{Constraint, Layout};

use super::canvas::Canvas;
use super::sheet::{Entry, Sheet};
use super::text_input::TextInput;
use super::viewport::Viewport;
use crate::ui::event::{Key, Mouse};
use crate::ui::theme::Ink;

pub(crate) enum Answer {
    Undecided,
    Cancelled,
    /// By its index among the entries.
    Chosen(usize),
}

pub(crate) struct Picker {
    title: String,
    entries: Vec<Entry>,
    texts: Vec<String>,
    /// Named ways to sort the entries, the current one first. With any, typing picks out entries
    /// that have each word; with none, it matches fuzzily and puts the best first.
    orders: Vec<(&'static str, Vec<usize>)>,
    query: TextInput,
    matches: Vec<usize>,
    viewport: Viewport,
    width: usize,
}

impl Picker {
    pub fn new(title: impl Into<String>, entries: Vec<Entry>, selected: usize) -> Self {
        let mut viewport = Viewport::default();
        viewport.select(selected);
        let title = title.into();
        Self {
            texts: entries.iter().map(Entry::text).collect(),
            matches: (0..entries.len()).collect(),
            width: entries.iter().map(Entry::width).max().unwrap_or(0).max(title.len() + 4),
            orders: Vec::new(),
            query: TextInput::default(),
            title,
            entries,
            viewport,
        }
    }

    /// Adds a way to sort. The first must be the order that the entries came in.
    pub fn sorting<K: Ord>(mut self, name: &'static str, key: impl Fn(usize) -> K) -> Self {
        self.orders
            .push((name, (0..self.entries.len()).sorted_by_key(|index| key(*index)).collect()));
        self
    }

    pub fn draw(&mut self, canvas: &mut Canvas<'_>) {
        let clamped = |size: usize| u16::try_from(size).unwrap_or(u16::MAX);
        let area =
            canvas.popup(clamped(self.width.clamp(44, 150) + 3), clamped(self.entries.len() + 3));
        let inside = canvas.boxed(area, Entry::new(self.title.clone(), Ink::Accent), true);
        let [query, list] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(inside);
        let order = self.orders.first().map(|(name, _)| format!(", by {name}")).unwrap_or_default();
        let remark = format!("{} of {}{order}", self.matches.len(), self.entries.len());
        self.query.draw(canvas, query, "› ", &remark);
        self.viewport.area = list;
        let sheet =
            Sheet::lazy("", self.matches.len(), |at| self.entries[self.matches[at]].clone());
        canvas.list(&sheet, &mut self.viewport, true);
    }

    pub fn key(&mut self, key: Key) -> Answer {
        let page = self.viewport.area.height as isize;
        match key.name().as_str() {
            "Esc" => return Answer::Cancelled,
            "Enter" => return self.answer(self.viewport.selected),
            "Down" | "Ctrl-n" => self.viewport.select_by(1),
            "Up" | "Ctrl-p" => self.viewport.select_by(-1),
            "PgDn" => self.viewport.select_by(page),
            "PgUp" => self.viewport.select_by(-page),
            "Tab" if !self.orders.is_empty() => {
                self.orders.rotate_left(1);
                self.narrow();
            }
            _ => {
                if self.query.key(key) {
                    self.narrow();
                }
            }
        }
        self.viewport.selected = self.viewport.selected.min(self.matches.len().saturating_sub(1));
        Answer::Undecided
    }

    pub fn point(&mut self, mouse: Mouse) -> Answer {
        self.viewport.point(mouse).map_or(Answer::Undecided, |line| self.answer(line))
    }

    pub fn hints(&self) -> &'static [(&'static str, &'static str)] {
        const ALL: &[(&str, &str)] = &[
            ("Tab", "sort"),
            ("type", "to filter"),
            ("↑/↓", "select"),
            ("Enter", "choose"),
            ("Esc", "close"),
        ];
        &ALL[usize::from(self.orders.is_empty())..]
    }

    fn answer(&self, line: usize) -> Answer {
        self.matches.get(line).map_or(Answer::Undecided, |index| Answer::Chosen(*index))
    }

    fn narrow(&mut self) {
        let kind = if self.orders.is_empty() { AtomKind::Fuzzy } else { AtomKind::Substring };
        let pattern =
            Pattern::new(self.query.text(), CaseMatching::Smart, Normalization::Smart, kind);
        let (mut matcher, mut buffer) = (Matcher::default(), Vec::new());
        let mut score =
            |at: usize| pattern.score(Utf32Str::new(&self.texts[at], &mut buffer), &mut matcher);
        self.matches = match self.orders.first() {
            Some((_, order)) => order.iter().copied().filter(|at| score(*at).is_some()).collect(),
            None => {
                let scored = (0..self.texts.len())
                    .filter_map(|at| Some((std::cmp::Reverse(score(at)?), at)));
                scored.sorted().map(|(_, at)| at).collect()
            }
        };
        self.viewport.select(0);
    }
}
