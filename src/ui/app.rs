//! The debugger without its terminal: events go in, and a frame can be drawn at any time.

use std::time::Duration;

use anyhow::{Result, bail};
use crossterm::event::{Event, KeyEvent, MouseEvent};
use ratatui::layout::Position;

use super::document::Document;
use super::errand::Errand;
use super::job::{Job, PATIENCE};
use super::layout::Layout;
use super::modes::{Mode, Reply, confirm};
use super::panes::{Pane, Scene};
use super::session::Session;
use super::terminal::Request;
use super::theme::{Ink, Look};
use super::{Exit, errand, keys, traces, what_if};
use crate::timeline::RowId;

/// What becomes of the app once a job is done.
pub(crate) type Sequel = Box<dyn FnOnce(&mut App) -> Result<()> + Send>;

pub(crate) struct App {
    pub session: Session,
    pub document: Document,
    pub layout: Layout,
    /// The topmost has the first say on every key.
    pub modes: Vec<Box<dyn Mode>>,
    pub look: Look,
    pub mouse: bool,
    /// How many columns of the code are scrolled out to the left.
    pub pan: usize,
    pub search: String,
    /// The commands typed so far, oldest first.
    pub history: Vec<String>,
    /// Takes the footer's place until the next key.
    pub message: Option<(String, Ink)>,
    pub requests: Vec<Request>,
    /// What a key asked for, while it is being worked out.
    pub job: Option<Job<Result<Sequel>>>,
    /// Likewise what the panes need.
    pub errands: Vec<Errand>,
    /// The cursor and the step that the panes were last scrolled to.
    pub shown: Option<(RowId, usize)>,
    /// Set once the user has left.
    pub exit: Option<Exit>,
}

impl App {
    pub fn new(document: Document, session: Session, look: Look) -> Self {
        Self {
            session,
            document,
            layout: Layout::default(),
            modes: Vec::new(),
            look,
            mouse: true,
            pan: 0,
            search: String::new(),
            history: Vec::new(),
            message: None,
            requests: Vec::new(),
            job: None,
            errands: Vec::new(),
            shown: None,
            exit: None,
        }
    }

    pub fn handle(&mut self, event: &Event) {
        let outcome = match event {
            // Windows also reports releases.
            Event::Key(key) if !key.is_release() => self.press(*key),
            Event::Paste(text) => {
                let typed = text.chars().filter(|typed| !typed.is_control());
                let keys = typed.map(|typed| crossterm::event::KeyCode::Char(typed).into());
                let takes_text = self.modes.last().is_some_and(|mode| mode.takes_text());
                keys.filter(|_| takes_text).try_for_each(|key| self.press(key))
            }
            Event::Mouse(mouse) => self.point(*mouse),
            _ => Ok(()),
        };
        self.report(outcome);
        errand::run(self, Duration::ZERO);
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some() || !self.errands.is_empty()
    }

    /// The work that the footer shows, and that `Esc` would cancel.
    pub fn progress(&self) -> Option<String> {
        let for_pane = || self.errands.iter().find(|errand| errand.task.pane().is_some());
        self.job.as_ref().map(Job::progress).or_else(|| Some(for_pane()?.job.progress()))
    }

    /// Does `work` beside the interface, and then `finish` with what that gives.
    pub fn start<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce() -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        if let Some(job) = &self.job {
            bail!("still {}; Esc cancels that", job.label);
        }
        let sequel = |result| Box::new(|app: &mut Self| finish(app, result)) as Sequel;
        self.job = Some(Job::start(label, || work().map(sequel)));
        self.collect(PATIENCE)
    }

    /// Finishes the job, if its work is done within `patience`.
    pub fn collect(&mut self, patience: Duration) -> Result<()> {
        let Some(sequel) = self.job.as_ref().and_then(|job| job.result(patience)) else {
            return Ok(());
        };
        self.job = None;
        sequel?(self)
    }

    /// Lets time pass: for a job, for the file on disk and for the modes. True if anything changed.
    pub fn tick(&mut self) -> bool {
        let was_busy = self.is_busy();
        let outcome = self.collect(Duration::ZERO);
        self.report(outcome);
        let reloaded = what_if::follow_disk(self);
        let moved = self.with_mode(self.modes.len().wrapping_sub(1), Mode::tick).is_some();
        errand::run(self, Duration::ZERO);
        was_busy | reloaded | moved
    }

    fn press(&mut self, key: KeyEvent) -> Result<()> {
        self.message = None;
        let name = keys::name(key);
        let is_urgent = matches!(name.as_str(), "Ctrl-c" | "Ctrl-z" | "Ctrl-l");
        for depth in (0..self.modes.len()).rev().filter(|_| !is_urgent) {
            if self.with_mode(depth, |mode, app| mode.key(app, key)).is_some() {
                return Ok(());
            }
        }
        keys::press(self, &name)
    }

    /// Lends the app to one of its modes, which may open others. `None` if the mode passed.
    fn with_mode(
        &mut self,
        depth: usize,
        act: impl FnOnce(&mut (dyn Mode + 'static), &mut Self) -> Reply,
    ) -> Option<()> {
        let mut mode = (depth < self.modes.len()).then(|| self.modes.remove(depth))?;
        let reply = act(&mut *mode, self);
        let passed = matches!(reply, Reply::Pass);
        match reply {
            Reply::Close(outcome) => self.report(outcome),
            Reply::Stay | Reply::Pass => self.modes.insert(depth.min(self.modes.len()), mode),
        }
        (!passed).then_some(())
    }

    fn point(&mut self, mouse: MouseEvent) -> Result<()> {
        let top = self.modes.len().wrapping_sub(1);
        if self.with_mode(top, |mode, app| mode.point(app, mouse)).is_some() {
            return Ok(());
        }
        if let Some(pane) = self.layout.pane_at(Position::new(mouse.column, mouse.row))
            && let Some(line) = self.layout.viewports[pane].point(mouse)
        {
            self.click(pane, line);
        }
        Ok(())
    }

    /// A click in the code selects a row, and a second one runs to it. Elsewhere it follows a link.
    fn click(&mut self, pane: Pane, line: usize) {
        self.message = None;
        match self.link_at(pane, line) {
            Some(row) if pane == Pane::Code && row != self.session.cursor => {
                self.session.cursor = row;
                self.shown = Some((row, self.session.step));
                self.layout.viewports[pane].scroll_by(0);
                self.layout.focus = pane;
            }
            Some(row) => self.session.jump(row, None),
            None => {
                self.layout.focus = pane;
                self.layout.viewports[pane].select(line);
            }
        }
    }

    /// The row that a pane's line leads to.
    pub fn link_at(&self, pane: Pane, line: usize) -> Option<RowId> {
        let scene = Scene::new(self);
        let sheet = pane.sheet(&scene, self.layout.viewports[pane].area.as_size());
        (line < sheet.len).then(|| (sheet.entries)(line..line + 1).first()?.link)?
    }

    pub fn open(&mut self, mode: impl Mode + 'static) -> Result<()> {
        self.modes.push(Box::new(mode));
        Ok(())
    }

    pub fn say(&mut self, message: impl Into<String>) -> Result<()> {
        self.message = Some((message.into(), Ink::Plain));
        Ok(())
    }

    pub fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.message = Some((format!("{error:#}"), Ink::Warning));
        }
    }

    pub fn request(&mut self, request: Request) -> Result<()> {
        self.requests.push(request);
        Ok(())
    }

    /// Shows other code, and ends whatever was about the code before.
    pub fn switch_to(&mut self, session: Session, document: Document) {
        (self.session, self.document, self.job, self.shown) = (session, document, None, None);
        self.modes.retain(|mode| mode.outlives_analysis());
    }

    pub fn has_unwritten_edits(&self) -> bool {
        self.document.has_unwritten(&self.session.subject.recipe)
    }

    pub fn quit(&mut self) -> Result<()> {
        let mut courses = self.modes.iter_mut().filter_map(|mode| mode.course());
        if courses.any(|course| course.hides_edits()) || self.has_unwritten_edits() {
            return confirm::ask(self, "Quit without writing your edits?", Self::finish);
        }
        if self.job.as_ref().is_some_and(|job| job.label == traces::RECORDING) {
            return confirm::ask(self, "Quit before the trace is saved?", Self::finish);
        }
        self.finish()
    }

    pub fn finish(&mut self) -> Result<()> {
        self.exit = Some(Exit::Back);
        Ok(())
    }

    pub fn interrupt(&mut self) -> Result<()> {
        self.exit = Some(Exit::Quit);
        Ok(())
    }
}
