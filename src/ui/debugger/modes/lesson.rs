//! A lesson's page in a strip under the panes, which show its kernel as they would any other.

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::{Margin, Rect, Size};

use super::{Mode, Reply};
use crate::isa::Target;
use crate::lesson::{Exercise, Kernel, Lesson, Outcome, Page, View};
use crate::ui::debugger::command::{Browse, Command, Move};
use crate::ui::debugger::layout::Pane;
use crate::ui::debugger::state::State;
use crate::ui::event::{Key, Mouse};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Canvas, Entry};
use crate::workspace::{Host, Snapshot};

/// Longer lines are hard to read.
const WIDEST: usize = 100;
const LEAST_HEIGHT: u16 = 8;

pub(crate) struct LessonMode {
    host: Arc<dyn Host>,
    lesson: Arc<Lesson>,
    exercises: Vec<Exercise>,
    page: usize,
    /// The code as the page first showed it.
    pub posed: Arc<Snapshot>,
    /// The code that was last judged, and what came of that.
    attempt: Option<(Arc<Snapshot>, Outcome)>,
    typed: String,
}

/// The kernel of a page, with its blank left open.
fn posed(host: &Arc<dyn Host>, lesson: &Lesson, exercise: &Exercise) -> Result<Arc<Snapshot>> {
    let mut snapshot = Snapshot::of_kernel(host, &lesson.name, &exercise.posed_with(None))?;
    if let Some(blank) = &exercise.blank {
        snapshot.conceal(blank.line, &blank.text);
    }
    Ok(Arc::new(snapshot))
}

fn present(snapshot: &Arc<Snapshot>, line: Option<u32>) -> Vec<Command> {
    let there = line.and_then(|line| snapshot.row_at_line(line)).map(Move::ToRow);
    [Command::Present(snapshot.clone())].into_iter().chain(there.map(Command::Move)).collect()
}

fn say(message: &str) -> Result<Vec<Command>> {
    Ok(vec![Command::Say(message.into())])
}

impl LessonMode {
    pub fn new(host: &Arc<dyn Host>, lesson: Arc<Lesson>) -> Result<Self> {
        let exercises = lesson.exercises()?;
        let (posed, typed) = (posed(host, &lesson, &exercises[0])?, String::new());
        Ok(Self { host: host.clone(), lesson, exercises, page: 0, posed, attempt: None, typed })
    }

    /// What shows the page's kernel.
    pub fn pose(&self) -> Vec<Command> {
        let mut commands = present(&self.posed, self.page().at.or(self.asked_line()));
        commands.push(Command::Browse(Browse::Beside(match self.page().show {
            Some(View::Registers) => Pane::Registers,
            Some(View::Lds) => Pane::Lds,
            Some(View::Blocks) => Pane::Blocks,
            Some(View::Counters) | None => Pane::Counters,
        })));
        commands
    }

    fn page(&self) -> &Page {
        &self.lesson.pages[self.page]
    }

    fn exercise(&self) -> &Exercise {
        &self.exercises[self.page]
    }

    fn outcome(&self) -> Option<&Outcome> {
        self.attempt.as_ref().map(|(_, outcome)| outcome)
    }

    fn is_open(&self) -> bool {
        self.page().task.is_some() && self.outcome() != Some(&Outcome::Right)
    }

    fn asks_number(&self) -> bool {
        self.is_open() && self.exercise().blank.is_some()
    }

    fn asked_line(&self) -> Option<u32> {
        self.exercise().blank.as_ref().map(|blank| blank.line)
    }

    fn turn_to(&mut self, page: usize) -> Result<Vec<Command>> {
        self.posed = posed(&self.host, &self.lesson, &self.exercises[page])?;
        (self.page, self.attempt, self.typed) = (page, None, String::new());
        Ok(self.pose())
    }

    /// Judges this code, if it is not what was judged last.
    fn judge(&mut self, snapshot: &Arc<Snapshot>) {
        let judged = self.attempt.as_ref().map_or(&self.posed, |(snapshot, _)| snapshot);
        if self.page().task.is_some() && !Arc::ptr_eq(snapshot, judged) {
            self.attempt =
                Some((snapshot.clone(), self.exercise().judge(snapshot.timeline.analysis())));
        }
    }

    /// Runs this kernel up to where it goes wrong, or else up to the line in question.
    fn try_out(&mut self, kernel: &Kernel) -> Result<Vec<Command>> {
        let snapshot = Arc::new(Snapshot::of_kernel(&self.host, &self.lesson.name, kernel)?);
        self.typed.clear();
        self.judge(&snapshot);
        let line = self.outcome().and_then(Outcome::line).or(self.asked_line()).or(self.page().at);
        Ok(present(&snapshot, line))
    }

    fn go_on(&mut self) -> Result<Vec<Command>> {
        if self.page + 1 < self.exercises.len() {
            return self.turn_to(self.page + 1);
        }
        let Some(next) = self.lesson.next() else {
            return say("that was the last page; H lists the lessons, and q leaves");
        };
        *self = Self::new(&self.host, next.clone())?;
        Ok(self.pose())
    }

    fn enter(&mut self) -> Result<Vec<Command>> {
        match &self.exercise().blank {
            _ if !self.is_open() => self.go_on(),
            Some(_) if self.typed.is_empty() && self.attempt.is_some() => self.turn_to(self.page),
            Some(blank) => {
                let number = blank.parse(&self.typed);
                self.typed.clear();
                self.try_out(&self.exercise().posed_with(Some(number?)))
            }
            None => say("the kernel is not right yet; a shows the answer, and > skips it"),
        }
    }

    /// `None` for a key that is the debugger's.
    fn press(&mut self, key: &str, focus: Pane) -> Option<Result<Vec<Command>>> {
        Some(match key {
            "Enter" if focus == Pane::Code => self.enter(),
            ">" => self.go_on(),
            "<" => self.turn_to(self.page.saturating_sub(1)),
            "a" if self.is_open() => self.try_out(&self.exercise().solved.clone()),
            "Backspace" if self.typed.pop().is_some() => Ok(Vec::new()),
            "d" | "e" | "i" | "J" | "K" if self.asks_number() => say("type the number, then Enter"),
            digit if self.asks_number() && digit.parse::<u8>().is_ok() => {
                self.typed.truncate(2);
                self.typed += digit;
                Ok(Vec::new())
            }
            _ => return None,
        })
    }

    fn entries(&self, width: usize, target: &Target) -> Vec<Entry> {
        let width = width.min(WIDEST);
        let headed = |heading, ink, text: &str| Entry::headed(heading, ink, text, width, target);
        let task = || Entry::prose(&self.page().text(), width, target);
        let remark = match self.outcome() {
            None => Vec::new(),
            Some(Outcome::Right) => return headed("Right.", Ink::Good, &self.page().after()),
            Some(Outcome::Fails(_, why)) => headed("✗ It fails.", Ink::Error, why),
            Some(Outcome::MayFail(_, why)) => headed("✗ It may fail.", Ink::Error, why),
            Some(Outcome::Wastes(_, why)) => headed("! Safe, but slow.", Ink::Warning, why),
            Some(Outcome::Strays(why)) => headed("! Not that.", Ink::Warning, why),
        };
        let answer = self.asks_number().then(|| {
            let lead =
                if self.attempt.is_some() { "Try another number: " } else { "Your answer: " };
            Entry::new(lead, Ink::Accent)
                .with(self.typed.clone(), Ink::Strong)
                .with("_", Ink::Accent)
        });
        let task = if answer.is_some() && !remark.is_empty() { Vec::new() } else { task() };
        remark.into_iter().chain(task).chain(answer).collect()
    }
}

impl Mode for LessonMode {
    fn draw(&mut self, canvas: &mut Canvas<'_>, state: &State, dock: Rect) {
        let place = format!("  page {}/{}", self.page + 1, self.exercises.len());
        let title = Entry::new(self.lesson.title.clone(), Ink::Accent).with(place, Ink::Faint);
        let inside = canvas.boxed(dock, title, true).inner(Margin::new(1, 0));
        let entries = self.entries(inside.width.into(), state.session.snapshot.target());
        canvas.fill(inside, entries);
    }

    fn key(&mut self, key: Key, state: &State) -> Reply {
        self.observe(state);
        let name = key.name();
        if name == "q" {
            return Reply::Close(vec![Command::LeaveLesson]);
        }
        let Some(outcome) = self.press(&name, state.layout.focus) else { return Reply::Pass };
        Reply::Stay(outcome.unwrap_or_else(|error| vec![Command::Warn(format!("{error:#}"))]))
    }

    fn point(&mut self, _: Mouse) -> Reply {
        Reply::Pass
    }

    fn observe(&mut self, state: &State) {
        self.judge(&state.session.snapshot);
    }

    fn docked_height(&self, screen: Size) -> u16 {
        let lines = self.entries(screen.width.saturating_sub(4).into(), self.posed.target()).len();
        (lines as u16 + 2).max(LEAST_HEIGHT).min(screen.height * 5 / 8)
    }

    fn hints(&self) -> &[(&'static str, &'static str)] {
        const LEAVE: (&str, &str) = ("q", "leave");
        const HELP: (&str, &str) = ("?", "help");
        const PAGES: (&str, &str) = ("</>", "page");
        const STEP: (&str, &str) = ("s/S", "step");
        const ANSWER: (&str, &str) = ("a", "answer");
        if self.asks_number() {
            &[("0-9 Enter", "try it"), STEP, ANSWER, PAGES, HELP, LEAVE]
        } else if self.is_open() {
            &[
                ("i", "insert"),
                ("e", "edit"),
                ("d", "delete"),
                ("u", "undo"),
                ANSWER,
                PAGES,
                STEP,
                HELP,
                LEAVE,
            ]
        } else {
            &[("Enter", "go on"), PAGES, STEP, ("H", "lessons"), HELP, LEAVE]
        }
    }
}
