//! A lesson's page in a strip under the panes, which show its kernel as they would any other.

use std::sync::Arc;

use anyhow::Result;
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::{Rect, Size};

use super::app::App;
use super::document::{Document, Recipe, refuse_stream};
use super::keys;
use super::modes::picker::Picker;
use super::modes::{Mode, Reply};
use super::panes::Pane;
use super::screen::Canvas;
use super::session::Session;
use super::sheet::Entry;
use super::subject::Subject;
use super::theme::{Ink, Look};
use crate::input::Input;
use crate::isa::Target;
use crate::lesson;
use crate::lesson::{Exercise, Kernel, Lesson, Outcome, Page, View};
use crate::timeline::{Direction, Walk};

/// Longer lines are hard to read.
const WIDEST: usize = 100;
const LEAST_HEIGHT: u16 = 8;

pub(crate) struct Course {
    lesson: Arc<Lesson>,
    exercises: Vec<Exercise>,
    page: usize,
    /// The code as the page first showed it.
    posed: Arc<Subject>,
    /// The code that was last judged, and what came of that.
    attempt: Option<(Arc<Subject>, Outcome)>,
    typed: String,
    /// The user's own code, if they came from there.
    behind: Option<(Session, Document)>,
}

pub(crate) fn learn(lesson: Arc<Lesson>, look: Look) -> Result<()> {
    super::show(app(lesson, look)?).map(drop)
}

pub(super) fn app(lesson: Arc<Lesson>, look: Look) -> Result<App> {
    let mut course = Course::new(lesson)?;
    let mut app = App::new(Document::default(), session_of(course.posed.clone()), look);
    course.turn_to(&mut app, 0)?;
    app.open(course)?;
    Ok(app)
}

pub(super) fn heading(lesson: &Lesson, number: usize) -> Entry {
    Entry::new(format!("{number:>3} "), Ink::Faint)
        .with(format!("{:<31}", lesson.title), Ink::Strong)
        .with(lesson.summary.clone(), Ink::Faint)
}

/// The lesson about the rule behind the cursor's line.
pub(super) fn at_cursor(app: &App) -> Option<&'static Arc<Lesson>> {
    let is_learning = app.session.subject.recipe.settings == lesson::settings();
    lesson::for_rule(app.session.subject.rule(app.session.cursor)).filter(|_| !is_learning)
}

pub(super) fn offer(app: &mut App) -> Result<()> {
    if let Some(lesson) = at_cursor(app) {
        return open(app, lesson.clone());
    }
    let entries = lesson::all().iter().zip(1..).map(|(lesson, number)| heading(lesson, number));
    Picker::new("Lessons", entries.collect(), 0)
        .open(app, |app, at| open(app, lesson::all()[at].clone()))
}

pub(super) fn open_named(app: &mut App, name: &str) -> Result<()> {
    refuse_stream(name)?;
    open(app, lesson::find(name)?)
}

/// Sets the user's code aside until they leave the lesson.
fn open(app: &mut App, lesson: Arc<Lesson>) -> Result<()> {
    let mut course = Course::new(lesson)?;
    let session = std::mem::replace(&mut app.session, session_of(course.posed.clone()));
    let own = Some((session, std::mem::take(&mut app.document)));
    let earlier = app.modes.iter_mut().find_map(|mode| mode.course());
    course.behind = earlier.map_or(own, |earlier| earlier.behind.take());
    app.modes.clear();
    course.turn_to(app, 0)?;
    app.open(course)
}

fn subject_of(lesson: &Lesson, kernel: &Kernel) -> Result<Subject> {
    let (options, settings) = (kernel.options(), lesson::settings());
    let input = Arc::new(Input::from_bytes(&lesson.name, kernel.code.clone().into(), &options)?);
    Subject::new(Recipe { input, entry: 0, text: None, options, settings })
}

fn session_of(subject: Arc<Subject>) -> Session {
    let walk = Walk::new(&subject.timeline, Vec::new());
    Session::new(subject, walk)
}

fn stand_on(app: &mut App, line: Option<u32>) {
    if let Some(row) = line.and_then(|line| app.session.subject.row_at_line(line)) {
        app.session.go_to_row(row, Some(Direction::Forward));
    }
    app.shown = None;
}

impl Course {
    fn new(lesson: Arc<Lesson>) -> Result<Self> {
        let exercises = lesson.exercises()?;
        let posed = Arc::new(subject_of(&lesson, &exercises[0].solved)?);
        Ok(Self {
            lesson,
            exercises,
            page: 0,
            posed,
            attempt: None,
            typed: String::new(),
            behind: None,
        })
    }

    /// Whether the code that was set aside for it has edits that are in no file.
    pub fn hides_edits(&self) -> bool {
        self.behind
            .as_ref()
            .is_some_and(|(session, document)| document.has_unwritten(&session.subject.recipe))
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

    fn turn_to(&mut self, app: &mut App, page: usize) -> Result<()> {
        let exercise = &self.exercises[page];
        let mut subject = subject_of(&self.lesson, &exercise.posed_with(None))?;
        if let Some(blank) = &exercise.blank {
            subject.conceal(blank.line, &blank.text);
        }
        let line = self.lesson.pages[page].at.or(exercise.blank.as_ref().map(|blank| blank.line));
        (self.page, self.posed, self.attempt) = (page, Arc::new(subject), None);
        self.present(app, self.posed.clone());
        stand_on(app, line);
        app.layout.zoomed = false;
        app.layout.focus = Pane::Code;
        app.layout.raise(match self.page().show {
            Some(View::Registers) => Pane::Registers,
            Some(View::Blocks) => Pane::Blocks,
            Some(View::Counters) | None => Pane::Counters,
        });
        Ok(())
    }

    fn present(&mut self, app: &mut App, subject: Arc<Subject>) {
        app.switch_to(session_of(subject), Document::default());
        self.typed.clear();
    }

    /// Judges the code in the panes, if it is not what was judged last.
    fn judge(&mut self, app: &App) {
        let subject = &app.session.subject;
        let judged = self.attempt.as_ref().map_or(&self.posed, |(subject, _)| subject);
        if self.page().task.is_some() && !Arc::ptr_eq(subject, judged) {
            self.attempt =
                Some((subject.clone(), self.exercise().judge(subject.timeline.analysis())));
        }
    }

    /// Runs this kernel up to where it goes wrong, or else up to the line in question.
    fn try_out(&mut self, app: &mut App, kernel: &Kernel) -> Result<()> {
        self.present(app, Arc::new(subject_of(&self.lesson, kernel)?));
        self.judge(app);
        let asked = self.exercise().blank.as_ref().map(|blank| blank.line);
        stand_on(app, self.outcome().and_then(Outcome::line).or(asked).or(self.page().at));
        Ok(())
    }

    fn go_on(&mut self, app: &mut App) -> Result<()> {
        if self.page + 1 < self.exercises.len() {
            return self.turn_to(app, self.page + 1);
        }
        let Some(next) = self.lesson.next() else {
            return app.say("that was the last page; H lists the lessons, and q leaves");
        };
        *self = Self { behind: self.behind.take(), ..Self::new(next.clone())? };
        self.turn_to(app, 0)
    }

    fn enter(&mut self, app: &mut App) -> Result<()> {
        match &self.exercise().blank {
            _ if !self.is_open() => self.go_on(app),
            Some(_) if self.typed.is_empty() && self.attempt.is_some() => {
                self.turn_to(app, self.page)
            }
            Some(blank) => {
                let number = blank.parse(&self.typed);
                self.typed.clear();
                self.try_out(app, &self.exercise().posed_with(Some(number?)))
            }
            None => app.say("the kernel is not right yet; a shows the answer, and > skips it"),
        }
    }

    /// `None` for a key that is the debugger's.
    fn press(&mut self, app: &mut App, key: &str) -> Option<Result<()>> {
        Some(match key {
            "Enter" if app.layout.focus == Pane::Code => self.enter(app),
            ">" => self.go_on(app),
            "<" => self.turn_to(app, self.page.saturating_sub(1)),
            "a" if self.is_open() => self.try_out(app, &self.exercise().solved.clone()),
            "Backspace" if self.typed.pop().is_some() => Ok(()),
            "d" | "e" | "i" | "J" | "K" if self.asks_number() => {
                app.say("type the number, then Enter")
            }
            digit if self.asks_number() && digit.parse::<u8>().is_ok() => {
                self.typed.truncate(2);
                self.typed += digit;
                Ok(())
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

impl Mode for Course {
    fn draw(&mut self, canvas: &mut Canvas<'_, '_>, app: &App, area: Rect) {
        let place = format!("  page {}/{}", self.page + 1, self.exercises.len());
        let title = Entry::new(self.lesson.title.clone(), Ink::Accent).with(place, Ink::Faint);
        let inside = canvas.boxed(area, title, true).inner(ratatui::layout::Margin::new(1, 0));
        let entries = self.entries(inside.width.into(), app.session.subject.target());
        super::views::fill(canvas, inside, entries);
    }

    fn key(&mut self, app: &mut App, key: KeyEvent) -> Reply {
        self.judge(app);
        let name = keys::name(key);
        if name == "q" {
            let Some(own) = self.behind.take() else { return Reply::Close(app.finish()) };
            app.switch_to(own.0, own.1);
            return Reply::Close(Ok(()));
        }
        let Some(outcome) = self.press(app, &name) else { return Reply::Pass };
        app.report(outcome);
        Reply::Stay
    }

    fn point(&mut self, _: &mut App, _: MouseEvent) -> Reply {
        Reply::Pass
    }

    fn observe(&mut self, app: &App) {
        self.judge(app);
    }

    fn course(&mut self) -> Option<&mut Course> {
        Some(self)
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
