//! A trace that this version would decide otherwise, drawn from what the trace says and no more.

use std::time::Instant;

use crossterm::event::MouseEvent;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Layout;

use super::{View, areas, fill, motion, numbered, wrapped};
use crate::flow::demangled;
use crate::timeline::Direction;
use crate::trace::{Function, Trace};
use crate::ui::player::Player;
use crate::ui::screen;
use crate::ui::screen::Canvas;
use crate::ui::sheet::{Entry, Sheet, Viewport};
use crate::ui::theme::Ink;

pub(crate) struct Recorded<'t> {
    trace: &'t Trace,
    /// How this version stands to it.
    verdict: String,
    pub function: usize,
    steps: Vec<usize>,
    step: usize,
    /// Its selected line is the cursor.
    viewport: Viewport,
    zoomed: bool,
    player: Player,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Onward {
    Differences,
    Debugger,
}

impl<'t> Recorded<'t> {
    pub fn new(trace: &'t Trace, function: usize, verdict: String, player: Player) -> Self {
        let (steps, viewport) = (trace.functions[function].steps(), Viewport::default());
        let mut view =
            Self { trace, verdict, function, steps, step: 0, viewport, zoomed: false, player };
        view.go_to(0);
        view
    }

    fn shown(&self) -> &'t Function {
        &self.trace.functions[self.function]
    }

    fn go_to(&mut self, step: usize) {
        self.step = step;
        self.viewport.select(self.steps[step]);
    }

    fn run(&mut self, direction: Direction, stops: impl Fn(&Function, usize) -> bool) {
        let mut ahead = direction.from(self.step, self.steps.len());
        if let Some(step) = ahead.find(|step| stops(self.shown(), self.steps[*step])) {
            self.go_to(step);
        }
    }

    fn code_line(&self, row: usize, width: usize) -> Entry {
        let function = self.shown();
        let finding = function.findings.iter().find(|each| each.row == row);
        let word = function.decision(row).map(|it| &it.verdict).or(finding.map(|it| &it.severity));
        let margin =
            Entry::new(word.map(|word| format!(" {word}")).unwrap_or_default(), Ink::Faint);
        Entry::new(if row == self.steps[self.step] { "▶" } else { " " }, Ink::Accent)
            .with(if function.note(row).is_some() { "◆" } else { " " }, Ink::Accent)
            .then(numbered(function, row))
            .against(margin, width)
    }

    fn counters(&self, width: usize) -> Vec<Entry> {
        let mut entries = Vec::new();
        let counters = self.shown().counters_before(self.steps[self.step]);
        for counter in counters.iter().filter(|each| each.upper > each.lower) {
            let count = format!("{} {} pending", counter.name, counter.upper - counter.lower);
            let bounds =
                Entry::new(format!(" LB {} UB {}", counter.lower, counter.upper), Ink::Faint);
            entries.push(Entry::new(count, Ink::Strong).against(bounds, width));
            entries.extend(counter.out_of_order.then(|| Entry::new(" out of order", Ink::Warning)));
            entries.extend(counter.pending.iter().map(|pending| {
                let line = pending.row.map(|row| format!(" line {}", self.shown().rows[row].line));
                Entry::new(format!("{:>5} {}", pending.score, pending.holds), Ink::Plain)
                    .against(Entry::new(line.unwrap_or_default(), Ink::Faint), width)
            }));
        }
        entries.extend(entries.is_empty().then(|| Entry::new("nothing is pending", Ink::Faint)));
        entries
    }

    fn why(&self, row: usize, width: u16) -> Vec<Entry> {
        let function = self.shown();
        let note = function.note(row).map(|note| (format!("◆ {note}"), Ink::Accent));
        let decision = function.decision(row).map(|each| (each.why.clone(), Ink::Plain));
        let findings =
            function.findings.iter().filter(|each| each.row == row && decision.is_none());
        let findings = findings.map(|it| (format!("{}: {}", it.severity, it.message), Ink::Plain));
        let texts = note.into_iter().chain(decision.clone()).chain(findings);
        texts.flat_map(|(text, ink)| wrapped(&text, ink, width)).collect()
    }
}

impl View for Recorded<'_> {
    type Choice = Onward;

    fn draw(&mut self, canvas: &mut Canvas<'_, '_>) {
        let (screen, function) = (canvas.frame.area(), self.shown());
        let ([top, main, why, bottom], width) = (areas(screen), usize::from(screen.width));
        let Trace { file, options, .. } = self.trace;
        let name = demangled(&function.name);
        let heading = format!(" {file} · {name} · {} · {}", function.target, options.policy);
        let step =
            Entry::new(format!("  step {}/{} ", self.step + 1, self.steps.len()), Ink::Accent);
        canvas.put(top, &Entry::new(heading, Ink::Plain).against(step, width));

        let warning = wrapped(&self.verdict, Ink::Warning, screen.width - 2);
        let [banner, main] = Layout::vertical([Length(warning.len() as u16), Fill(1)]).areas(main);
        fill(canvas, banner.inner(ratatui::layout::Margin::new(1, 0)), warning);
        let side = if screen.width < 72 { 0 } else { (screen.width / 4).max(32) };
        let [code, side] = Layout::horizontal([Fill(1), Length(side)]).areas(main);
        let mut viewport = self.viewport;
        viewport.area = canvas.boxed(code, Entry::new("Code as recorded", Ink::Accent), true);
        let inside = viewport.area.width.into();
        let sheet = Sheet::lazy("", function.rows.len(), |row| self.code_line(row, inside));
        canvas.list(&sheet, &mut viewport, true);
        drop(sheet);
        self.viewport = viewport;
        let inside = canvas.boxed(side, Entry::new("Counters as recorded", Ink::Strong), false);
        fill(canvas, inside, self.counters(inside.width.into()));

        let row = viewport.selected;
        let standing = function.decision(row).map(|each| format!(" · {}", each.standing()));
        let title = format!("Why line {}{}", function.rows[row].line, standing.unwrap_or_default());
        let why = if self.zoomed { main.union(why) } else { why };
        let inside = canvas.boxed(why, Entry::new(title, Ink::Strong), self.zoomed);
        fill(canvas, inside, self.why(row, inside.width));

        let status = self.player.status();
        let other = (self.trace.functions.len() > 1).then_some(("o", "function"));
        let keys = [
            ("s/S", "step"),
            ("Space", "play"),
            ("D", "diff"),
            ("Enter", "debug"),
            ("w/W", "wait"),
        ];
        let keys =
            keys.into_iter().chain(other).chain([("z", "zoom"), ("+/-", "speed"), ("q", "quit")]);
        canvas.put(bottom, &screen::hints(keys, width - status.width()).against(status, width));
    }

    fn key(&mut self, key: &str) -> Option<Onward> {
        let direction =
            if key.starts_with(char::is_uppercase) { Direction::Back } else { Direction::Forward };
        match key {
            "Space" if self.step + 1 == self.steps.len() && !self.player.is_playing() => {
                self.go_to(0)
            }
            "s" | "S" => self.run(direction, |_, _| true),
            "w" | "W" => self.run(direction, |function, row| function.decision(row).is_some()),
            "o" => {
                let next = (self.function + 1) % self.trace.functions.len();
                *self = Self::new(self.trace, next, self.verdict.clone(), self.player);
            }
            "z" => self.zoomed ^= true,
            "D" => return Some(Onward::Differences),
            "Enter" => return Some(Onward::Debugger),
            _ => motion(key, self.viewport.area.height)
                .into_iter()
                .for_each(|by| self.viewport.select_by(by)),
        }
        self.player.key(key, Instant::now());
        None
    }

    fn point(&mut self, mouse: MouseEvent) -> Option<Onward> {
        let line = self.viewport.point(mouse)?;
        self.viewport.select(line);
        None
    }

    fn tick(&mut self) -> bool {
        let (function, steps) = (self.shown(), &self.steps);
        let note = |step: usize| function.note(steps[step]);
        let step =
            self.player.advance(Instant::now(), self.step..steps.len(), function.walk.step, note);
        step.inspect(|step| self.go_to(*step)).is_some()
    }
}
