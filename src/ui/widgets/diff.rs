//! Two versions side by side, with the reason for each difference in their waits.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::canvas::Canvas;
use super::recorded::{areas, numbered};
use super::sheet::{Entry, Sheet};
use super::viewport::Viewport;
use crate::diff::{Change, Diff, NAMES, Pair};
use crate::explain::cost::change;
use crate::ir::file_name;
use crate::trace::Function;
use crate::ui::event::Mouse;
use crate::ui::theme::Ink;

pub(crate) struct DiffView {
    diff: Arc<Diff>,
    pair: usize,
    /// For each side of the pair, the change that each of its waits belongs to.
    changes: [FxHashMap<usize, usize>; 2],
    viewport: Viewport,
    /// Whether the explanation has the whole screen.
    zoomed: bool,
    /// The keys that lead out, which depend on where the view was opened from.
    exits: &'static [(&'static str, &'static str)],
    /// Takes the footer's place until the next key.
    pub message: Option<String>,
}

/// A row of one side.
pub(crate) struct SideRow {
    pub side: usize,
    pub row: usize,
}

impl DiffView {
    /// `diff` has at least one pair.
    pub fn new(diff: Arc<Diff>, exits: &'static [(&'static str, &'static str)]) -> Self {
        let pair = diff.pairs.iter().position(|pair| !pair.changes.is_empty()).unwrap_or(0);
        let (changes, viewport) = Default::default();
        let mut view = Self { diff, pair, changes, viewport, zoomed: false, exits, message: None };
        view.go_to(pair, 0);
        view
    }

    fn pair(&self) -> &Pair {
        &self.diff.pairs[self.pair]
    }

    /// The function that a row is in, and its line.
    pub fn locate(&self, at: &SideRow) -> (&Function, u32) {
        let function = &self.pair().functions[at.side];
        (function, function.rows[at.row].line)
    }

    fn go_to(&mut self, pair: usize, change: usize) {
        self.pair = pair;
        let pair = &self.diff.pairs[pair];
        self.changes = [0, 1].map(|side| {
            let places = pair.changes.iter().enumerate();
            let places =
                places.filter_map(|(at, change)| Some((at, change.places[side].as_ref()?)));
            let waits = places.flat_map(|(at, place)| {
                place.decisions(&pair.functions[side]).map(move |each| (each.row, at))
            });
            waits.collect()
        });
        let is_its = |line: &usize| self.change_at(*line) == Some(change);
        let line = pair.changes.get(change).and_then(|it| (it.line..pair.lines.len()).find(is_its));
        self.viewport.select(line.unwrap_or(0));
    }

    fn change_at(&self, line: usize) -> Option<usize> {
        let rows = self.pair().lines.get(line)?;
        (0..2).find_map(|side| self.changes[side].get(&rows[side]?).copied())
    }

    /// On to the next change or back to the one before, through all the functions.
    fn advance(&mut self, is_forward: bool) {
        let (line, current) = (self.viewport.selected, self.change_at(self.viewport.selected));
        let here = (self.pair, current.map_or(line, |at| self.pair().changes[at].line));
        let mut all = self.diff.pairs.iter().enumerate().flat_map(|(pair, each)| {
            each.changes.iter().enumerate().map(move |(at, change)| ((pair, change.line), at))
        });
        let found = match is_forward {
            true => all.find(|(place, _)| *place > here),
            false => all.rfind(|(place, _)| *place < here),
        };
        match found {
            Some(((pair, _), change)) => self.go_to(pair, change),
            None => self.message = Some("there is no further difference this way".into()),
        }
    }

    /// The selected line's row on this side, or the nearest one above it.
    fn row_on(&self, side: usize) -> SideRow {
        let above = self.pair().lines.iter().take(self.viewport.selected + 1).rev();
        SideRow { side, row: above.filter_map(|rows| rows[side]).next().unwrap_or(0) }
    }

    fn line(&self, line: usize, width: usize) -> Entry {
        let [a, b] = [0, 1].map(|side| {
            let Some(row) = self.pair().lines[line][side] else { return Entry::default() };
            let sign = match self.changes[side].contains_key(&row) {
                true => Entry::new(["−", "+"][side], [Ink::Error, Ink::Good][side]),
                false => Entry::new(" ", Ink::Plain),
            };
            sign.then(numbered(&self.pair().functions[side], row))
        });
        let half = width.saturating_sub(1) / 2;
        a.fitted(half).with("│", Ink::Faint).then(b.fitted(half))
    }

    fn explanation(&self, change: &Change, width: u16) -> Vec<Entry> {
        let mut entries = Entry::wrapped(&change.cause, Ink::Strong, width);
        for ((name, function), place) in
            NAMES.iter().zip(&self.pair().functions).zip(&change.places)
        {
            let why = place.as_ref().map(|place| place.why(function)).filter(|why| !why.is_empty());
            entries.extend(
                why.iter()
                    .flat_map(|why| Entry::wrapped(&format!("{name}: {why}"), Ink::Plain, width)),
            );
        }
        entries
    }

    pub fn draw(&mut self, canvas: &mut Canvas<'_>) {
        let screen = canvas.area();
        canvas.clear(screen);
        let ([top, code, why, bottom], width) = (areas(screen), usize::from(screen.width));
        let summary = Entry::new(format!("  {} ", self.diff.summary()), Ink::Accent);
        let name = Entry::new(format!(" {}", self.pair().name()), Ink::Strong);
        let time = self.pair().cycles().map_or(String::new(), |both| format!("{} ", change(both)));
        canvas.put(top, &name.against(summary.columns(0..width * 3 / 4), width));

        let [a, b] = [0, 1].map(|side| {
            let file = file_name(&self.diff.names[side]);
            Entry::new(NAMES[side], Ink::Accent).with(format!(" {file}"), Ink::Plain)
        });
        let mut viewport = self.viewport;
        viewport.area = canvas.boxed(code, a.fitted(width / 2 - 2).then(b), true);
        let inside = viewport.area.width.into();
        let sheet = Sheet::lazy("", self.pair().lines.len(), |line| self.line(line, inside));
        canvas.list(&sheet, &mut viewport, true);
        drop(sheet);
        self.viewport = viewport;

        let (title, entries) = match self.change_at(viewport.selected) {
            Some(at) => {
                let (change, count) = (&self.pair().changes[at], self.pair().changes.len());
                let title = format!("{}/{count} {}: {}", at + 1, change.kind, change.summary());
                (title, self.explanation(change, why.width - 2))
            }
            None => (
                "Why".into(),
                Entry::wrapped("No wait or NOP differs on this line.", Ink::Faint, why.width - 2),
            ),
        };
        let why = if self.zoomed { code.union(why) } else { why };
        let inside = canvas.boxed(why, Entry::new(title, Ink::Strong), self.zoomed);
        canvas.fill(inside, entries);

        let keys = [("w/W", "difference"), ("j/k", "move"), ("z", "zoom")];
        let footer = match &self.message {
            Some(message) => Entry::new(format!(" {message}"), Ink::Warning),
            None => {
                let hints = Entry::hints(
                    keys.iter().chain(self.exits).copied(),
                    width.saturating_sub(time.len()),
                );
                hints.against(Entry::new(time, Ink::Number), width)
            }
        };
        canvas.put(bottom, &footer);
    }

    /// Gives the row that the user wants to go to, if that is what the key says.
    pub fn key(&mut self, key: &str) -> Option<SideRow> {
        self.message = None;
        match key {
            "w" | "n" => self.advance(true),
            "W" | "N" => self.advance(false),
            "z" => self.zoomed ^= true,
            "a" => return Some(self.row_on(0)),
            "b" | "Enter" => return Some(self.row_on(1)),
            _ => {
                let line = self.viewport.selected.saturating_add_signed(self.viewport.motion(key)?);
                self.viewport.select(line.min(self.pair().lines.len() - 1));
            }
        }
        None
    }

    pub fn point(&mut self, mouse: Mouse) {
        if let Some(line) = self.viewport.point(mouse) {
            self.viewport.select(line.min(self.pair().lines.len() - 1));
        }
    }
}
