//! The debugger.
//!
//! An [`App`] holds a `session` (the place in a function, and the marks), a `document` (the
//! versions of the code), a `layout` of `panes` and a stack of `modes`. Keys and commands are rows
//! in the tables of `keys` and `commands`. Only this file, `views::run` and `terminal` touch a real
//! terminal.

mod app;
mod arrows;
mod commands;
mod costs;
mod document;
mod errand;
mod job;
mod keys;
mod launch;
mod layout;
mod lessons;
mod marks;
mod modes;
mod moves;
mod panes;
mod player;
mod screen;
mod session;
mod sheet;
mod sources;
mod subject;
mod syntax;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod traces;
mod views;
mod watch;
mod what_if;

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};

use self::app::App;
pub(crate) use self::launch::{Launch, Start};
pub(crate) use self::lessons::learn;
use self::modes::picker::{Answer, Picker};
pub(crate) use self::player::FASTEST;
use self::sheet::Entry;
use self::terminal::{Request, Terminal};
use self::theme::Ink;
pub(crate) use self::theme::{Look, Theme};
pub(crate) use self::traces::{compare, replay};
pub(crate) use self::views::start::start;
use crate::input::Input;
use crate::isa::Target;
use crate::load;
use crate::load::Candidate;

/// How long the loop waits for a key before it lets time pass: while a job or a mode may have
/// something to show, and otherwise.
const BUSY_TICK: Duration = Duration::from_millis(25);
const IDLE_TICK: Duration = Duration::from_millis(250);
/// With no wait at all, crossterm would not look at the terminal.
const GLANCE: Duration = Duration::from_micros(100);

/// How the user has left a screen, which may have been opened from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Back,
    /// With `Ctrl-c`, which leaves all of them.
    Quit,
}

/// Opens a file in the debugger. What is wrong with it is reported before the screen is taken.
pub(crate) fn run(mut launch: Launch) -> Result<Exit> {
    // Standard input can be read only once, and choosing a target takes a second try.
    let is_piped = launch.path == Path::new("-");
    let piped = is_piped.then(|| load::read_all(std::io::stdin().lock())).transpose()?;
    let open = |launch: &Launch| {
        announced("reading", || match &piped {
            Some(bytes) => Input::from_bytes("<stdin>", bytes.clone(), &launch.opening_options()),
            None => Input::open(&launch.path, &launch.opening_options()),
        })
    };
    let input = match open(&launch) {
        Err(load::Error::NoTarget(candidates)) => {
            let Some(chosen) = choose_target(candidates, launch.look)? else {
                return Ok(Exit::Quit);
            };
            launch.options.target = Some(chosen.target);
            launch.options.features.splice(..0, chosen.features);
            open(&launch)?
        }
        opened => opened?,
    };
    drop(piped);
    show(announced("analysing", || launch.app(input))?)
}

/// Shows a spinner on the shell's screen while `work` takes more than a moment.
fn announced<T>(label: &str, work: impl FnOnce() -> T) -> T {
    let (running, done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
            while done.recv_timeout(IDLE_TICK) == Err(RecvTimeoutError::Timeout) {
                spinner.set_message(format!("{label}; Ctrl-C cancels"));
                spinner.tick();
            }
        });
        let _running = running;
        work()
    })
}

/// Runs the debugger until the user quits.
fn show(mut app: App) -> Result<Exit> {
    let mut terminal = Terminal::take()?;
    let mut is_stale = true;
    errand::run(&mut app, Duration::ZERO);
    loop {
        if std::mem::take(&mut is_stale) {
            terminal.draw(|frame| screen::draw(frame, &mut app))?;
        }
        // Keys that have queued up are all handled before the next frame.
        let is_busy = app.is_busy() || !app.modes.is_empty();
        let mut patience = if is_busy { BUSY_TICK } else { IDLE_TICK };
        while let Some(event) = terminal.event(patience)? {
            app.handle(&event);
            app.requests.drain(..).try_for_each(|request| terminal.serve(request))?;
            if let Some(exit) = app.exit {
                return Ok(exit);
            }
            (is_stale, patience) = (true, GLANCE);
        }
        is_stale |= app.tick();
    }
}

fn choose_target(mut candidates: Vec<Candidate>, look: Look) -> Result<Option<Candidate>> {
    if candidates.is_empty() {
        candidates.extend(Target::all().map(|each| Candidate::named(each.processor.name)));
    }
    let entries = candidates.iter().map(|each| Entry::new(format!(" {each}"), Ink::Plain));
    let mut picker =
        Picker::new("The file names no target. Which is it for?", entries.collect(), 0);
    let mut terminal = Terminal::take()?;
    loop {
        terminal.draw(|frame| {
            screen::with_canvas(frame, look, |canvas| {
                let area = canvas.frame.area();
                picker.draw(canvas, area);
                let hints = screen::hints(picker.hints().iter().copied(), area.width.into());
                canvas.replace(modes::last_line(area), hints);
            });
        })?;
        let event =
            std::iter::repeat_with(|| terminal.event(IDLE_TICK)).find_map(Result::transpose);
        let Some(key) = event.transpose()?.and_then(|event| event.as_key_press_event()) else {
            continue;
        };
        match keys::name(key).as_str() {
            "Ctrl-z" => terminal.serve(Request::Suspend)?,
            "Ctrl-l" => terminal.serve(Request::Redraw)?,
            _ => match picker.key(key) {
                Answer::Chosen(index) => return Ok(Some(candidates.swap_remove(index))),
                Answer::Cancelled => return Ok(None),
                Answer::Undecided => {}
            },
        }
    }
}
