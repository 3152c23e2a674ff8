//! A lesson's page in a strip under the panes, which show its kernel as they would any other.

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::{Margin, Rect, Size};

use super::lesson_text::PageText;
use super::{Mode, Reply};
use crate::lesson::{Answer, Exercise, Lesson, Outcome, Page, Progress, Record, Task, View};
use crate::ui::debugger::command::{Browse, Command, Move};
use crate::ui::debugger::layout::Pane;
use crate::ui::debugger::state::State;
use crate::ui::event::{Key, Mouse};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Canvas, Entry};
use crate::workspace::{Host, Launch, Snapshot, progress};

const LEAST_HEIGHT: u16 = 8;

pub(crate) struct LessonMode {
    host: Arc<dyn Host>,
    lesson: Arc<Lesson>,
    exercises: Vec<Exercise>,
    progress: Progress,
    /// Why progress cannot be kept, until that has been said.
    trouble: Option<String>,
    page: usize,
    /// The code as the page first showed it, and that which was last judged.
    pub posed: Arc<Snapshot>,
    judged: Arc<Snapshot>,
    outcome: Option<Outcome>,
    typed: String,
    /// How many hints, and whether the answer, have been asked for on this visit to the page.
    hints: usize,
    is_shown: bool,
}

/// The kernel of a page, with its blanks left open.
fn posed(host: &Arc<dyn Host>, lesson: &Lesson, exercise: &Exercise) -> Result<Arc<Snapshot>> {
    let mut snapshot = Snapshot::of_kernel(host, &lesson.name, &exercise.kernel(None))?;
    exercise.blanks.iter().for_each(|blank| snapshot.conceal(blank.line, &blank.text));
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
        let (posed, progress) =
            (posed(host, &lesson, &exercises[0])?, progress::read(host).unwrap_or_default());
        let (trouble, page, outcome, typed, hints, is_shown) = Default::default();
        let (host, judged) = (host.clone(), posed.clone());
        Ok(Self {
            host,
            lesson,
            exercises,
            progress,
            trouble,
            page,
            posed,
            judged,
            outcome,
            typed,
            hints,
            is_shown,
        })
    }

    /// What shows the page's kernel.
    pub fn pose(&self) -> Vec<Command> {
        let mut commands = present(&self.posed, self.page().at.or(self.asked_line()));
        commands.push(Command::Browse(Browse::Beside(match self.page().show {
            Some(View::Registers) => Pane::Registers,
            Some(View::Lds) => Pane::Lds,
            Some(View::Blocks) => Pane::Blocks,
            Some(View::InFlight) => Pane::Flight,
            Some(View::Counters | View::Text) | None => Pane::Counters,
        })));
        commands
    }

    fn page(&self) -> &Page {
        &self.lesson.pages[self.page]
    }

    fn exercise(&self) -> &Exercise {
        &self.exercises[self.page]
    }

    /// The page's task, until it is solved.
    fn open_task(&self) -> Option<Task> {
        self.page().task.filter(|_| self.outcome != Some(Outcome::Right))
    }

    fn asked_line(&self) -> Option<u32> {
        self.exercise().blanks.first().map(|blank| blank.line)
    }

    fn was_solved(&self) -> bool {
        self.progress.of(&self.lesson, self.page).is_some_and(|it| it.answer.is_some())
    }

    fn note(&mut self, change: impl FnOnce(&mut Record)) {
        match progress::update(&self.host, |all| all.note(&self.lesson, self.page, change)) {
            Ok(progress) => self.progress = progress,
            Err(error) => self.trouble = Some(format!("{error:#}")),
        }
    }

    fn turn_to(&mut self, page: usize) -> Result<Vec<Command>> {
        self.posed = posed(&self.host, &self.lesson, &self.exercises[page])?;
        self.hints *= usize::from(page == self.page);
        (self.page, self.judged, self.outcome, self.typed, self.is_shown) =
            (page, self.posed.clone(), None, String::new(), false);
        Ok(self.pose())
    }

    fn conclude(&mut self, outcome: Outcome, answer: Answer) {
        if outcome == Outcome::Right && !self.is_shown {
            self.note(|record| record.answer = Some(answer));
        }
        self.outcome = Some(outcome);
    }

    /// Runs the code of an answer up to where it goes wrong, or else up to the line in question.
    fn try_out(&mut self, answer: Answer) -> Result<Vec<Command>> {
        self.typed.clear();
        self.judged = Arc::new(Snapshot::of_kernel(
            &self.host,
            &self.lesson.name,
            &self.exercise().kernel(Some(&answer)),
        )?);
        self.conclude(self.exercise().judge_answer(&answer), answer);
        let line =
            self.outcome.as_ref().and_then(Outcome::line).or(self.asked_line()).or(self.page().at);
        Ok(present(&self.judged, line))
    }

    fn go_on(&mut self) -> Result<Vec<Command>> {
        if self.page + 1 < self.exercises.len() {
            return self.turn_to(self.page + 1);
        }
        let Some(next) = self.lesson.next() else {
            return say(
                "that was the last page; H lists the lessons, and :hand-in NAME writes your results",
            );
        };
        *self = Self::new(&self.host, next.clone())?;
        Ok(self.pose())
    }

    fn enter(&mut self) -> Result<Vec<Command>> {
        match self.open_task() {
            None => self.go_on(),
            Some(Task::Predict) if !self.typed.is_empty() => {
                let typed = std::mem::take(&mut self.typed);
                self.try_out(self.exercise().parse(&typed)?)
            }
            Some(_) if self.was_solved() && self.outcome.is_none() => self.go_on(),
            Some(Task::Predict) if self.outcome.is_some() => self.turn_to(self.page),
            Some(Task::Predict | Task::Choose) => {
                say("type a number; a shows the answer, and > skips it")
            }
            Some(_) => say("the kernel is not right yet; a shows the answer, and > skips it"),
        }
    }

    /// `None` for a key that is the debugger's.
    fn press(&mut self, key: &str, focus: Pane) -> Option<Result<Vec<Command>>> {
        let digit = key.parse::<usize>().ok();
        Some(match (key, self.open_task()) {
            ("Enter", _) if focus == Pane::Code => self.enter(),
            (">", _) => self.go_on(),
            ("<", _) => self.turn_to(self.page.saturating_sub(1)),
            ("a", Some(_)) => {
                self.note(|record| record.was_shown = true);
                self.is_shown = true;
                self.try_out(self.exercise().answer()?)
            }
            ("h", Some(_)) if self.hints == self.page().hints.len() => {
                say("there is no further hint; a shows the answer")
            }
            ("h", Some(_)) => {
                self.hints += 1;
                let taken = self.hints;
                self.note(|record| record.hints = record.hints.max(taken));
                Ok(Vec::new())
            }
            ("Backspace", _) if self.typed.pop().is_some() => Ok(Vec::new()),
            ("d" | "e" | "i" | "J" | "K" | "E", Some(Task::Predict | Task::Choose)) => {
                say("this task asks for a number")
            }
            ("E", Some(_)) => say("in a lesson, that is for you to do"),
            (_, Some(Task::Choose)) => self.try_out(Answer::Choice(
                digit.filter(|it| (1..=self.page().choices.len()).contains(it))?,
            )),
            (_, Some(Task::Predict))
                if digit.is_some() || (!self.typed.is_empty() && matches!(key, "Space" | ",")) =>
            {
                self.typed.truncate(4 * self.exercise().blanks.len());
                self.typed += if digit.is_some() { key } else { " " };
                Ok(Vec::new())
            }
            _ => return None,
        })
    }

    fn text(&self) -> PageText<'_> {
        let Self { hints, is_shown, .. } = *self;
        PageText {
            page: self.page(),
            exercise: self.exercise(),
            snapshot: &self.judged,
            outcome: self.outcome.as_ref(),
            typed: &self.typed,
            hints,
            is_shown,
        }
    }
}

impl Mode for LessonMode {
    fn draw(&mut self, canvas: &mut Canvas<'_>, _: &State, dock: Rect) {
        let place = format!("  page {}/{}", self.page + 1, self.exercises.len());
        let title = Entry::new(self.lesson.title.clone(), Ink::Accent).with(place, Ink::Faint);
        let title = title.with(if self.was_solved() { "  ✓ solved" } else { "" }, Ink::Good);
        let inside = canvas.boxed(dock, title, true).inner(Margin::new(1, 0));
        canvas.fill(inside, self.text().entries(inside.width.into()));
    }

    fn key(&mut self, key: Key, state: &State) -> Reply {
        self.observe(state);
        let name = key.name();
        if name == "q" {
            return Reply::Close(vec![Command::LeaveLesson]);
        }
        let Some(outcome) = self.press(&name, state.layout.focus) else { return Reply::Pass };
        let commands = outcome.unwrap_or_else(|error| vec![Command::Warn(format!("{error:#}"))]);
        Reply::Stay(commands.into_iter().chain(self.trouble.take().map(Command::Warn)).collect())
    }

    fn point(&mut self, _: Mouse) -> Reply {
        Reply::Pass
    }

    /// Judges the code, if it has been edited since.
    fn observe(&mut self, state: &State) {
        let snapshot = &state.session.snapshot;
        if !matches!(self.page().task, None | Some(Task::Predict | Task::Choose))
            && !Arc::ptr_eq(snapshot, &self.judged)
        {
            self.judged = snapshot.clone();
            self.conclude(
                self.exercise().judge(snapshot.timeline.analysis()),
                Answer::Code(snapshot.function().listing.text.clone()),
            );
        }
    }

    fn docked_height(&self, screen: Size) -> u16 {
        let lines = self.text().entries(screen.width.saturating_sub(4).into()).len();
        match self.page().show {
            Some(View::Text) => screen.height.saturating_sub(2),
            _ => (lines as u16 + 2).max(LEAST_HEIGHT).min(screen.height * 5 / 8),
        }
    }

    fn launch(&self) -> Option<Launch> {
        let (path, content) =
            (format!("{}.ron", self.lesson.name).into(), Some(self.lesson.source.clone().into()));
        Some(Launch { path, content, ..Launch::default() })
    }

    fn prose(&self) -> String {
        self.page().text.clone()
    }

    fn hints(&self) -> &[(&'static str, &'static str)] {
        const LEAVE: (&str, &str) = ("q", "leave");
        const HELP: (&str, &str) = ("?", "help");
        const WORDS: (&str, &str) = ("V", "words");
        const PAGES: (&str, &str) = ("</>", "page");
        const STEP: (&str, &str) = ("s/S", "step");
        const HINT: (&str, &str) = ("h", "hint");
        const ANSWER: (&str, &str) = ("a", "answer");
        match self.open_task() {
            Some(Task::Predict) => {
                &[("0-9 Enter", "try it"), HINT, ANSWER, PAGES, STEP, WORDS, HELP, LEAVE]
            }
            Some(Task::Choose) => &[("1-9", "choose"), HINT, ANSWER, PAGES, WORDS, HELP, LEAVE],
            Some(Task::Tune) => &[
                ("J/K", "move"),
                ("e", "edit"),
                ("d", "delete"),
                ("u", "undo"),
                HINT,
                ANSWER,
                ("i", "insert"),
                PAGES,
                HELP,
                LEAVE,
            ],
            Some(_) => &[
                ("i", "insert"),
                ("e", "edit"),
                ("d", "delete"),
                ("u", "undo"),
                HINT,
                ANSWER,
                PAGES,
                STEP,
                HELP,
                LEAVE,
            ],
            None => &[("Enter", "go on"), PAGES, STEP, WORDS, ("H", "lessons"), HELP, LEAVE],
        }
    }
}
