//! The whole debugger, driven by keys and read from its screen.

mod as_written;
mod behaviour;
mod costs;
mod editing;
mod lessons;
mod manual;
mod screens;
mod traces;

use std::path::Path;
use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use itertools::Itertools;
use ratatui::Terminal;
use ratatui::backend::TestBackend;

use super::app::App;
use super::views::View;
use super::{Launch, errand, keys, screen};
use crate::input::Input;
use crate::load::Options;

pub(super) const SMALL: (u16, u16) = (80, 24);
pub(super) const LARGE: (u16, u16) = (200, 50);

pub(super) struct Driver {
    pub app: App,
    terminal: Terminal<TestBackend>,
}

impl Driver {
    pub fn new(app: App, (width, height): (u16, u16)) -> Self {
        let mut driver =
            Self { app, terminal: Terminal::new(TestBackend::new(width, height)).unwrap() };
        driver.settle();
        driver
    }

    /// Opens the function that has the file's own name.
    pub fn open(path: impl AsRef<Path>, size: (u16, u16)) -> Self {
        let function = path.as_ref().file_stem().map(|stem| stem.to_string_lossy().into());
        Self::open_function(path, function, size)
    }

    pub fn open_function(
        path: impl AsRef<Path>,
        function: Option<String>,
        size: (u16, u16),
    ) -> Self {
        let options = Options { function, ..Options::default() };
        let launch = Launch { path: path.as_ref().into(), options, ..Launch::default() };
        let input = Input::open(&launch.path, &launch.opening_options()).unwrap();
        Self::new(launch.app(input).unwrap(), size)
    }

    pub fn dot() -> Self {
        Self::open("tests/debugger/dot.s", SMALL)
    }

    /// Each character is a key, and so is a name in angle brackets, as in `:24<Enter>w`.
    pub fn press(&mut self, mut script: &str) -> &mut Self {
        while let Some(first) = script.chars().next() {
            let named = script.strip_prefix('<').and_then(|rest| rest.split_once('>'));
            let key = named.map_or(KeyCode::Char(first).into(), |(name, _)| key_named(name));
            script = named.map_or(&script[first.len_utf8()..], |(_, rest)| rest);
            self.send(&Event::Key(key));
        }
        self
    }

    pub fn send(&mut self, event: &Event) -> &mut Self {
        self.app.handle(event);
        self.settle();
        self
    }

    /// Lets any analysis finish, and draws.
    pub fn settle(&mut self) {
        let outcome = self.app.collect(Duration::MAX);
        self.app.report(outcome);
        errand::run(&mut self.app, Duration::MAX);
        self.draw();
    }

    pub fn draw(&mut self) -> &mut Self {
        self.terminal.draw(|frame| screen::draw(frame, &mut self.app)).unwrap();
        self
    }

    pub fn resize(&mut self, (width, height): (u16, u16)) {
        self.terminal.backend_mut().resize(width, height);
        self.settle();
    }

    pub fn screen(&self) -> String {
        text_of(&self.terminal)
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "no `{text}` on the screen:\n{}", self.screen());
        self
    }

    /// Checks the line of the current step, which has a `+` if it is inserted.
    #[track_caller]
    pub fn is_at(&mut self, line: &str) -> &mut Self {
        let session = &self.app.session;
        assert_eq!(session.subject.line_label(session.row()), line, "\n{}", self.screen());
        self
    }
}

fn text_of(terminal: &Terminal<TestBackend>) -> String {
    let buffer = terminal.backend().buffer();
    let rows = buffer.content.chunks(usize::from(buffer.area.width).max(1));
    rows.map(|row| row.iter().map(|cell| cell.symbol()).join("").trim_end().to_owned()).join("\n")
}

fn view_screen(view: &mut impl View, (width, height): (u16, u16)) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| screen::with_canvas(frame, <_>::default(), |it| view.draw(it))).unwrap();
    text_of(&terminal)
}

fn snapshot(name: &str, (width, height): (u16, u16), screen: &str) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(format!("{name}_{width}x{height}"), screen);
    });
}

fn key_named(name: &str) -> KeyEvent {
    use KeyCode::*;
    let special = [
        Enter,
        Esc,
        Tab,
        BackTab,
        Backspace,
        Up,
        Down,
        Left,
        Right,
        Home,
        End,
        PageUp,
        PageDown,
        F(1),
    ];
    let typed = (' '..='~').map(Char);
    let all = special
        .into_iter()
        .chain(typed)
        .cartesian_product([KeyModifiers::NONE, KeyModifiers::CONTROL]);
    let mut events = all.map(|(code, modifiers)| KeyEvent::new(code, modifiers));
    events.find(|key| keys::name(*key) == name).unwrap_or_else(|| panic!("no key is called {name}"))
}
