//! A list to choose from, which narrows as one types.

use anyhow::Result;
use crossterm::event::{Event, KeyEvent, MouseEvent};
use itertools::Itertools;
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};
use ratatui::layout::{Constraint, Layout, Rect};
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use super::{Mode, Reply, popup, prompt};
use crate::ui::app::App;
use crate::ui::keys;
use crate::ui::screen::Canvas;
use crate::ui::sheet::{Entry, Sheet, Viewport};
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
    query: Input,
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
            query: Input::default(),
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

    /// Opens it over the panes. `chosen` gets the index of an entry.
    pub fn open(
        self,
        app: &mut App,
        chosen: impl Fn(&mut App, usize) -> Result<()> + 'static,
    ) -> Result<()> {
        app.open(Choosing { picker: self, chosen: Box::new(chosen) })
    }

    pub fn draw(&mut self, canvas: &mut Canvas<'_, '_>, screen: Rect) {
        let clamped = |size: usize| u16::try_from(size).unwrap_or(u16::MAX);
        let area =
            popup(screen, clamped(self.width.clamp(44, 150) + 3), clamped(self.entries.len() + 3));
        let inside = canvas.boxed(area, Entry::new(self.title.clone(), Ink::Accent), true);
        let [query, list] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(inside);
        let order = self.orders.first().map(|(name, _)| format!(", by {name}")).unwrap_or_default();
        let remark = format!("{} of {}{order}", self.matches.len(), self.entries.len());
        prompt::draw_input(canvas, query, "› ", &self.query, &remark);
        self.viewport.area = list;
        let sheet =
            Sheet::lazy("", self.matches.len(), |at| self.entries[self.matches[at]].clone());
        canvas.list(&sheet, &mut self.viewport, true);
    }

    pub fn key(&mut self, key: KeyEvent) -> Answer {
        let page = self.viewport.area.height as isize;
        match keys::name(key).as_str() {
            "Esc" | "Ctrl-c" => return Answer::Cancelled,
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
                if self.query.handle_event(&Event::Key(key)).is_some_and(|change| change.value) {
                    self.narrow();
                }
            }
        }
        self.viewport.selected = self.viewport.selected.min(self.matches.len().saturating_sub(1));
        Answer::Undecided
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
            Pattern::new(self.query.value(), CaseMatching::Smart, Normalization::Smart, kind);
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

type Chosen = Box<dyn Fn(&mut App, usize) -> Result<()>>;

struct Choosing {
    picker: Picker,
    chosen: Chosen,
}

impl Choosing {
    fn reply(&self, app: &mut App, answer: Answer) -> Reply {
        match answer {
            Answer::Undecided => Reply::Stay,
            Answer::Cancelled => Reply::Close(Ok(())),
            Answer::Chosen(index) => Reply::Close((self.chosen)(app, index)),
        }
    }
}

impl Mode for Choosing {
    fn draw(&mut self, canvas: &mut Canvas<'_, '_>, _: &App, area: Rect) {
        self.picker.draw(canvas, area);
    }

    fn key(&mut self, app: &mut App, key: KeyEvent) -> Reply {
        let answer = self.picker.key(key);
        self.reply(app, answer)
    }

    fn point(&mut self, app: &mut App, mouse: MouseEvent) -> Reply {
        let line = self.picker.viewport.point(mouse);
        self.reply(app, line.map_or(Answer::Undecided, |line| self.picker.answer(line)))
    }

    fn hints(&self) -> &[(&'static str, &'static str)] {
        self.picker.hints()
    }

    fn takes_text(&self) -> bool {
        true
    }

    fn outlives_analysis(&self) -> bool {
        false
    }
}
