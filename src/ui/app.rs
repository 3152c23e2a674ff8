//! The stack of screens, which is all that a front end sees of the interface.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use ratatui::buffer::Buffer;
use ratatui::layout::Position;

use super::event::{Code, Event, Key};
use super::screen::{Context, Request, Screen, Transition};
use super::screens::diff::DiffScreen;
use super::screens::files::ChooseFile;
use super::screens::start::StartScreen;
use super::screens::{open, recorded};
use super::theme::Look;
use super::widgets::Canvas;
use crate::diff::Diff;
use crate::ir::TextEncoding;
use crate::lesson::{self, Lesson};
use crate::trace::{self, Trace};
use crate::workspace::{Host, Launch};

/// What to show first.
pub(crate) enum Opening {
    Start,
    File(Box<Launch>),
    /// To choose from.
    Files(Vec<Launch>),
    Lesson(Arc<Lesson>),
    /// Given a speed, it plays at once.
    Trace(Box<Trace>, Option<u32>),
    /// With how to open each side in the debugger.
    Diff(Diff, Box<[Launch; 2]>),
}

impl Opening {
    /// By what the content of `launch` is.
    pub fn of_any(launch: Launch) -> Result<Self> {
        let content = launch.content.as_deref().unwrap_or_default();
        if trace::recognises(content) {
            return Ok(Self::Trace(Trace::read(content.into())?.into(), None));
        }
        let (head, _) = TextEncoding::decode(content[..content.len().min(4096)].into());
        if !lesson::recognises(&head) {
            return Ok(Self::File(launch.into()));
        }
        let name = launch.path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self::Lesson(Lesson::parse(&name, &TextEncoding::decode(content.into()).0)?.into()))
    }
}

pub(crate) struct App {
    pub(super) top: Box<dyn Screen>,
    below: Vec<Box<dyn Screen>>,
    pub(super) context: Context,
    /// What came while a screen was loading, which is meant for that screen.
    typed_ahead: VecDeque<Event>,
    /// Set once the user has left.
    outcome: Option<Result<()>>,
}

impl App {
    pub fn new(host: Arc<dyn Host>, look: Look, opening: Opening) -> Self {
        let top: Box<dyn Screen> = match opening {
            Opening::Start => Box::new(StartScreen::new(&host)),
            Opening::File(launch) => open::file(&host, *launch),
            Opening::Files(launches) => Box::new(ChooseFile::new(launches)),
            Opening::Lesson(lesson) => open::lesson(&host, lesson),
            Opening::Trace(trace, speed) => recorded::replay(&host, trace.into(), speed),
            Opening::Diff(diff, sides) => Box::new(DiffScreen::of_files(diff, *sides)),
        };
        let context = Context { host, look, has_mouse: true, requests: Vec::new() };
        let mut app =
            Self { top, below: Vec::new(), context, typed_ahead: VecDeque::new(), outcome: None };
        app.tick();
        app
    }

    /// Returns where the text cursor belongs, if anything is being typed.
    pub fn draw(&mut self, buffer: &mut Buffer) -> Option<Position> {
        Canvas::paint(buffer, self.context.look, |canvas| self.top.draw(canvas))
    }

    /// The same, in colours that need no terminal.
    pub fn draw_anywhere(&mut self, buffer: &mut Buffer) -> Option<Position> {
        Canvas::paint(buffer, self.context.look.without_terminal(), |canvas| self.top.draw(canvas))
    }

    pub fn handle(&mut self, event: Event) {
        if let Event::Key(key) = event {
            self.top.clear_message();
            match key.name().as_str() {
                "Ctrl-c" => return self.outcome = Some(Ok(())),
                "Ctrl-z" => return self.context.requests.push(Request::Suspend),
                "Ctrl-l" => return self.context.requests.push(Request::Redraw),
                "Esc" => return self.press(key),
                _ => {}
            }
        }
        match event {
            _ if self.loading().is_some() => self.typed_ahead.push_back(event),
            Event::Key(key) => self.press(key),
            Event::Mouse(mouse) => {
                let transition = self.top.point(mouse, &mut self.context);
                self.follow(transition);
            }
            Event::Paste(text) if self.top.takes_text() => {
                let typed = text.chars().filter(|typed| !typed.is_control());
                typed.for_each(|typed| self.handle(Event::Key(Code::Char(typed).into())));
            }
            Event::Paste(_) => {}
        }
    }

    /// Lets time pass. True if there is a new frame to draw.
    pub fn tick(&mut self) -> bool {
        let transition = self.is_running().then(|| self.top.tick(&mut self.context)).flatten();
        let has_changed = transition.map(|transition| self.follow(transition)).is_some();
        while self.is_running()
            && self.loading().is_none()
            && let Some(event) = self.typed_ahead.pop_front()
        {
            self.handle(event);
        }
        has_changed
    }

    /// Whether the frame will change by itself once a job is done.
    pub fn is_working(&self) -> bool {
        self.is_running() && self.top.is_working()
    }

    /// Whether [`Self::tick`] should be called many times a second, and not just now and then.
    pub fn is_busy(&self) -> bool {
        self.top.is_busy()
    }

    /// What is being done, while there is nothing else to show.
    pub fn loading(&self) -> Option<&'static str> {
        self.top.loading().filter(|_| self.is_running())
    }

    /// What has been asked of the front end since the last call.
    pub fn requests(&mut self) -> impl Iterator<Item = Request> {
        self.context.requests.drain(..)
    }

    pub fn is_running(&self) -> bool {
        self.outcome.is_none()
    }

    /// An error if the last screen could not be opened.
    pub fn outcome(self) -> Result<()> {
        self.outcome.unwrap_or(Ok(()))
    }

    fn press(&mut self, key: Key) {
        let transition = self.top.key(key, &mut self.context);
        self.follow(transition);
    }

    fn follow(&mut self, transition: Transition) {
        match transition {
            Transition::Stay => return,
            Transition::Open(screen) => self.below.push(std::mem::replace(&mut self.top, screen)),
            Transition::Replace(screen) => self.top = screen,
            Transition::Close => return self.close(Ok(())),
            Transition::Fail(error) => return self.close(Err(error)),
        }
        // What loads within a moment is never seen loading.
        self.tick();
    }

    fn close(&mut self, outcome: Result<()>) {
        if self.loading().is_some() {
            self.typed_ahead.clear();
        }
        let Some(below) = self.below.pop() else { return self.outcome = Some(outcome) };
        self.top = below;
        if let Err(error) = outcome {
            let transition = self.top.recover(error);
            self.follow(transition);
        }
    }
}

/// For a host that does each job at once, and opens one thing after another.
#[cfg(any(test, target_family = "wasm"))]
impl App {
    /// Lets time pass until no job is left. True if there is a new frame to draw.
    pub fn settle(&mut self) -> bool {
        let mut has_changed = self.tick();
        while self.is_working() {
            has_changed |= self.tick();
        }
        has_changed
    }

    pub fn look(&self) -> Look {
        self.context.look
    }

    pub fn set_theme(&mut self, theme: super::theme::Theme) {
        self.context.look.theme = theme;
    }

    pub fn takes_text(&self) -> bool {
        self.top.takes_text()
    }

    pub fn is_edited(&self) -> bool {
        self.top.is_edited()
    }
}
