//! The whole interface, driven by keys and read from its screen.

mod as_written;
mod behaviour;
mod costs;
mod editing;
mod host;
mod jobs;
mod lds;
mod lessons;
mod manual;
mod screens;
mod traces;
mod values;

use std::any::Any;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use self::host::FakeHost;
use super::debugger::Debugger;
use super::debugger::state::State;
use super::{App, Code, Event, Key, Look, Opening};
use crate::load::Options;
use crate::workspace::{Host, Launch};

const SMALL: (u16, u16) = (80, 24);
const LARGE: (u16, u16) = (200, 50);

struct Driver {
    app: App,
    host: Arc<FakeHost>,
    buffer: Buffer,
}

fn file(path: impl AsRef<Path>, options: Options) -> Opening {
    Opening::File(Launch { path: path.as_ref().into(), options, ..Launch::default() }.into())
}

impl Driver {
    fn on(host: FakeHost, opening: Opening, size: (u16, u16)) -> Self {
        let host = Arc::new(host);
        let app = App::new(host.clone(), Look::default(), opening);
        let mut driver = Self { app, host, buffer: Buffer::default() };
        driver.resize(size);
        driver
    }

    fn new(opening: Opening, size: (u16, u16)) -> Self {
        Self::on(FakeHost::default(), opening, size)
    }

    /// Opens the function that has the file's own name.
    fn open(path: impl AsRef<Path>, size: (u16, u16)) -> Self {
        let function = path.as_ref().file_stem().map(|stem| stem.to_string_lossy().into());
        Self::new(file(path, Options { function, ..Options::default() }), size)
    }

    /// On a file that only the host has.
    fn with_file(name: &str, content: &str, function: Option<&str>) -> Self {
        let (host, function) = (FakeHost::default(), function.map(String::from));
        host.save(name.as_ref(), content.as_bytes()).unwrap();
        Self::on(host, file(name, Options { function, ..Options::default() }), LARGE)
    }

    fn dot() -> Self {
        Self::open("tests/debugger/dot.s", SMALL)
    }

    fn debugger(&self) -> &Debugger {
        (&*self.app.top as &dyn Any).downcast_ref().expect("the debugger is on the screen")
    }

    fn state(&self) -> &State {
        &self.debugger().state
    }

    /// Each character is a key, and so is a name in angle brackets, as in `:24<Enter>w`.
    fn press(&mut self, mut script: &str) -> &mut Self {
        while let Some(first) = script.chars().next() {
            let named = script.strip_prefix('<').and_then(|rest| rest.split_once('>'));
            let key = named.map_or(Code::Char(first).into(), |(name, _)| Key::named(name).unwrap());
            script = named.map_or(&script[first.len_utf8()..], |(_, rest)| rest);
            self.send(Event::Key(key));
        }
        self
    }

    fn send(&mut self, event: Event) -> &mut Self {
        self.app.handle(event);
        self.draw()
    }

    fn wait(&mut self, milliseconds: u64) -> &mut Self {
        self.host.world().now += Duration::from_millis(milliseconds);
        self.app.tick();
        self.draw()
    }

    fn finish_jobs(&mut self) -> &mut Self {
        self.host.release_jobs();
        self.wait(0)
    }

    fn draw(&mut self) -> &mut Self {
        self.buffer.reset();
        self.app.draw(&mut self.buffer);
        self
    }

    fn resize(&mut self, (width, height): (u16, u16)) {
        self.buffer.resize(Rect::new(0, 0, width, height));
        self.draw().wait(0);
    }

    fn screen(&self) -> String {
        let rows = self.buffer.content.chunks(usize::from(self.buffer.area.width).max(1));
        rows.map(|row| row.iter().map(|cell| cell.symbol()).join("").trim_end().to_owned())
            .join("\n")
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "no `{text}` on the screen:\n{}", self.screen());
        self
    }

    /// Checks the line of the current step, which has a `+` if it is inserted.
    #[track_caller]
    fn is_at(&mut self, line: &str) -> &mut Self {
        let session = &self.state().session;
        assert_eq!(session.snapshot.line_label(session.row()), line, "\n{}", self.screen());
        self
    }
}

fn snapshot(name: &str, (width, height): (u16, u16), screen: &str) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(format!("{name}_{width}x{height}"), screen);
    });
}
