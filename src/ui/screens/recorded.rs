//! A trace that this version would decide otherwise, drawn from what the trace says and no more.

use std::sync::Arc;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Layout;

use super::diff::DiffScreen;
use super::loading::{analysing, loading};
use crate::diff::{Diff, Rerun};
use crate::flow::demangled;
use crate::timeline::Direction;
use crate::trace::{Function, Trace};
use crate::ui::debugger::Debugger;
use crate::ui::event::{Key, Mouse};
use crate::ui::screen::{Context, Screen, Transition};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Canvas, Entry, Player, Sheet, Viewport, areas, numbered};
use crate::workspace::{Host, Token, traces};

pub(in crate::ui) struct Recorded {
    trace: Arc<Trace>,
    /// How this version stands to it.
    verdict: String,
    /// From the record to this version; `None` if this version cannot analyse the code.
    diff: Option<Arc<Diff>>,
    function: usize,
    steps: Vec<usize>,
    step: usize,
    /// Its selected line is the cursor.
    viewport: Viewport,
    zoomed: bool,
    player: Player,
}

/// In the debugger if this version decides the same, and otherwise from the record alone.
pub(in crate::ui) fn replay(
    host: &Arc<dyn Host>,
    trace: Arc<Trace>,
    speed: Option<u32>,
) -> Box<dyn Screen> {
    let work = move |host: &Arc<dyn Host>, token: &Token| -> anyhow::Result<Box<dyn Screen>> {
        let rerun = Rerun::of(&trace);
        token.check()?;
        Ok(match rerun.disagreement() {
            None => Box::new(Debugger::replaying(host, &trace, speed, token)?),
            Some(verdict) => {
                let (diff, player) = (rerun.diff(), Player::new(speed, host.now()));
                Box::new(Recorded::new(trace, verdict, diff, player))
            }
        })
    };
    loading(host, "analysing", work, |_, screen| screen)
}

impl Recorded {
    pub fn new(trace: Arc<Trace>, verdict: String, diff: Option<Diff>, player: Player) -> Self {
        let (diff, (function, steps, step, viewport, zoomed)) =
            (diff.map(Arc::new), Default::default());
        let mut screen =
            Self { trace, verdict, diff, function, steps, step, viewport, zoomed, player };
        screen.show(0);
        screen
    }

    fn show(&mut self, function: usize) {
        (self.function, self.viewport, self.zoomed) = (function, Viewport::default(), false);
        self.steps = self.shown().steps();
        self.go_to(0);
    }

    fn shown(&self) -> &Function {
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
        texts.flat_map(|(text, ink)| Entry::wrapped(&text, ink, width)).collect()
    }
}

impl Screen for Recorded {
    fn draw(&mut self, canvas: &mut Canvas<'_>) {
        let (screen, function) = (canvas.area(), &self.trace.functions[self.function]);
        let ([top, main, why, bottom], width) = (areas(screen), usize::from(screen.width));
        let Trace { file, options, .. } = &*self.trace;
        let name = demangled(&function.name);
        let heading = format!(" {file} · {name} · {} · {}", function.target, options.policy);
        let step =
            Entry::new(format!("  step {}/{} ", self.step + 1, self.steps.len()), Ink::Accent);
        canvas.put(top, &Entry::new(heading, Ink::Plain).against(step, width));

        let warning = Entry::wrapped(&self.verdict, Ink::Warning, screen.width - 2);
        let [banner, main] = Layout::vertical([Length(warning.len() as u16), Fill(1)]).areas(main);
        canvas.fill(banner.inner(ratatui::layout::Margin::new(1, 0)), warning);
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
        canvas.fill(inside, self.counters(inside.width.into()));

        let row = viewport.selected;
        let standing = function.decision(row).map(|each| format!(" · {}", each.standing()));
        let title = format!("Why line {}{}", function.rows[row].line, standing.unwrap_or_default());
        let why = if self.zoomed { main.union(why) } else { why };
        let inside = canvas.boxed(why, Entry::new(title, Ink::Strong), self.zoomed);
        canvas.fill(inside, self.why(row, inside.width));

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
        canvas.put(bottom, &Entry::hints(keys, width - status.width()).against(status, width));
    }

    fn key(&mut self, key: Key, context: &mut Context) -> Transition {
        let name = key.name();
        let direction =
            if name.starts_with(char::is_uppercase) { Direction::Back } else { Direction::Forward };
        match (name.as_str(), &self.diff) {
            ("q", _) => return Transition::Close,
            ("D" | "Enter", None) => return Transition::Stay,
            ("D", Some(diff)) => {
                return Transition::Open(Box::new(DiffScreen::of_rerun(diff.clone())));
            }
            ("Enter", Some(_)) => {
                let (trace, function) = (self.trace.clone(), self.function);
                return Transition::Open(analysing(&context.host, move |host, token| {
                    Ok(Debugger::new(
                        host,
                        traces::open(host, &trace, function, token)?,
                        Vec::new(),
                    ))
                }));
            }
            ("Space", _) if self.step + 1 == self.steps.len() && !self.player.is_playing() => {
                self.go_to(0)
            }
            ("s" | "S", _) => self.run(direction, |_, _| true),
            ("w" | "W", _) => self.run(direction, |function, row| function.decision(row).is_some()),
            ("o", _) => self.show((self.function + 1) % self.trace.functions.len()),
            ("z", _) => self.zoomed ^= true,
            (key, _) => {
                self.viewport.motion(key).into_iter().for_each(|by| self.viewport.select_by(by))
            }
        }
        self.player.key(&name, context.host.now());
        Transition::Stay
    }

    fn point(&mut self, mouse: Mouse, _: &mut Context) -> Transition {
        if let Some(line) = self.viewport.point(mouse) {
            self.viewport.select(line);
        }
        Transition::Stay
    }

    fn tick(&mut self, context: &mut Context) -> Option<Transition> {
        let (function, steps) = (&self.trace.functions[self.function], &self.steps);
        let (ahead, note) = (self.step..steps.len(), |step: usize| function.note(steps[step]));
        let step = self.player.advance(context.host.now(), ahead, function.walk.step, note)?;
        self.go_to(step);
        Some(Transition::Stay)
    }

    fn is_busy(&self) -> bool {
        self.player.is_playing()
    }
}
