//! The interface in a browser. A worker runs it, so that the page never waits: the page sends a
//! request, and gets a frame and whatever is to be done outside. `web/` has the rest.

mod host;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use serde::{Deserialize, Serialize};

use self::host::{Browser, Effect};
use crate::load;
use crate::ui::picture::{self, Run};
use crate::ui::{App, Event, Key, Look, Mouse, MouseAction, Opening, Theme};
use crate::workspace::{Launch, parcel};

#[derive(Deserialize)]
struct Request {
    /// In milliseconds.
    now: u64,
    size: (u16, u16),
    is_light: bool,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
enum Action {
    /// The page's own address, and the progress that the browser has kept.
    Setup {
        address: String,
        progress: Option<String>,
    },
    Home,
    /// The file follows the request.
    Open {
        name: String,
    },
    Unpack {
        parcel: String,
    },
    /// As the help calls it.
    Key {
        key: String,
    },
    /// Into a prompt if there is one, and otherwise as a file.
    Paste {
        text: String,
    },
    Click {
        at: (u16, u16),
    },
    Wheel {
        at: (u16, u16),
        is_up: bool,
    },
    Tick,
}

#[derive(Serialize)]
struct Reply {
    /// `None` if the last frame still holds.
    rows: Option<Vec<Vec<Run>>>,
    colours: [&'static str; 2],
    cursor: Option<(u16, u16)>,
    /// Whether it wants ticks, and whether it has edits that would be lost.
    is_busy: bool,
    is_edited: bool,
    /// Why something could not be opened.
    error: Option<String>,
    effects: Vec<Effect>,
}

/// All that one page has open. For the crate in `web/` alone, and no part of the library's promise.
pub struct Page {
    host: Arc<Browser>,
    app: App,
    theme: Theme,
}

impl Default for Page {
    fn default() -> Self {
        let (host, theme) = (Arc::<Browser>::default(), Theme::Dark);
        Self {
            app: App::new(host.clone(), Look { theme, ascii: false }, Opening::Start),
            host,
            theme,
        }
    }
}

impl Page {
    /// A request is a line of JSON, and then the file that it is about. The reply is JSON.
    pub fn serve(&mut self, message: &[u8]) -> serde_json::Result<Vec<u8>> {
        let (head, file) =
            message.split_at(memchr::memchr(b'\n', message).map_or(message.len(), |end| end + 1));
        let Request { now, size, is_light, action } = serde_json::from_slice(head)?;
        self.host.world().now = Duration::from_millis(now);
        let theme = if is_light { Theme::Light } else { Theme::Dark };
        if std::mem::replace(&mut self.theme, theme) != theme {
            self.app.set_theme(theme);
        }
        let is_idle = matches!(action, Action::Tick) && self.app.is_busy();
        let mut error = self.perform(action, file).err().map(|error| format!("{error:#}"));
        let is_stale = self.app.settle() || !is_idle;
        if !self.app.is_running() {
            let left = self.app_with(Opening::Start);
            error = error.or(std::mem::replace(&mut self.app, left)
                .outcome()
                .err()
                .map(|it| format!("{it:#}")));
        }
        self.app.requests().for_each(drop);
        let mut buffer = Buffer::empty(Rect::new(0, 0, size.0.min(500), size.1.min(200)));
        let (cursor, theme) =
            (self.app.draw_anywhere(&mut buffer), self.app.look().without_terminal().theme);
        serde_json::to_vec(&Reply {
            rows: is_stale.then(|| picture::rows(&buffer, theme)),
            colours: picture::page_colours(theme),
            cursor: cursor.map(Into::into),
            is_busy: self.app.is_busy(),
            is_edited: self.app.is_edited(),
            error,
            effects: std::mem::take(&mut self.host.world().effects),
        })
    }

    fn perform(&mut self, action: Action, file: &[u8]) -> anyhow::Result<()> {
        let launch = |name: &str, content: &[u8]| Launch {
            path: name.into(),
            content: Some(content.into()),
            ..Launch::default()
        };
        let mouse = |action, at: (u16, u16)| Event::Mouse(Mouse { action, position: at.into() });
        match action {
            Action::Setup { address, progress } => self.host.set_up(address, progress),
            Action::Home => self.app = self.app_with(Opening::Start),
            Action::Open { name } => self.open(launch(&name, file))?,
            Action::Unpack { parcel } => self.open(parcel::unpack(&parcel)?)?,
            Action::Key { key } => {
                Key::named(&key).into_iter().for_each(|key| self.app.handle(Event::Key(key)))
            }
            Action::Paste { text } if self.app.takes_text() => self.app.handle(Event::Paste(text)),
            Action::Paste { text } => self.open(launch("pasted", text.as_bytes()))?,
            Action::Click { at } => self.app.handle(mouse(MouseAction::Click, at)),
            Action::Wheel { at, is_up } => self.app.handle(mouse(
                if is_up { MouseAction::WheelUp } else { MouseAction::WheelDown },
                at,
            )),
            Action::Tick => {}
        }
        Ok(())
    }

    /// What cannot be opened leaves all as it was, and gets the message that it would in a terminal.
    fn open(&mut self, launch: Launch) -> anyhow::Result<()> {
        let name = launch.path.clone();
        let named = |error: anyhow::Error| match error.downcast::<load::Error>() {
            Ok(error) => anyhow::anyhow!(error.in_file(name.display())),
            Err(error) => error.context(name.display().to_string()),
        };
        let mut app = self.app_with(Opening::of_any(launch).map_err(named)?);
        app.settle();
        if !app.is_running() {
            return app.outcome().map_err(named);
        }
        self.app = app;
        Ok(())
    }

    fn app_with(&self, opening: Opening) -> App {
        App::new(self.host.clone(), self.app.look(), opening)
    }
}
