//! The interface on a terminal: events in, and frames out.

mod events;
#[cfg_attr(not(unix), path = "no_signals.rs")]
mod signals;
mod tty;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};

use self::tty::Terminal;
use crate::system::System;
use crate::ui::{App, Look, Opening};

/// How long the loop waits for a key before it lets time pass: while the interface may have
/// something to show, and otherwise.
const BUSY_TICK: Duration = Duration::from_millis(25);
const IDLE_TICK: Duration = Duration::from_millis(250);
/// With no wait at all, crossterm would not look at the terminal.
const GLANCE: Duration = Duration::from_micros(100);

/// Runs the interface until the user has left its last screen.
pub(crate) fn run(opening: Opening, look: Look) -> Result<()> {
    let mut app = App::new(Arc::new(System::new(tty::copy)), look, opening);
    load(&mut app);
    if app.is_running() {
        event_loop(&mut app, &mut Terminal::take()?)?;
    }
    app.outcome()
}

/// Leaves the terminal to the shell until there is something to show, so that a file which cannot
/// be opened never takes it. A spinner appears if that takes more than a moment.
fn load(app: &mut App) {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    let started = Instant::now();
    while let Some(label) = app.loading() {
        if started.elapsed() >= IDLE_TICK {
            spinner.set_message(format!("{label}; Ctrl-C cancels"));
            spinner.tick();
        }
        std::thread::park_timeout(IDLE_TICK);
        app.tick();
    }
}

/// Returns when the interface has all that it would show.
pub(crate) fn finish(app: &mut App) {
    load(app);
    app.tick();
    while app.is_working() {
        std::thread::park_timeout(BUSY_TICK);
        app.tick();
    }
}

fn event_loop(app: &mut App, terminal: &mut Terminal) -> Result<()> {
    let mut is_stale = true;
    while app.is_running() {
        if std::mem::take(&mut is_stale) {
            terminal.draw(|frame| {
                if let Some(cursor) = app.draw(frame.buffer_mut()) {
                    frame.set_cursor_position(cursor);
                }
            })?;
        }
        // Keys that have queued up are all handled before the next frame.
        let mut patience = if app.is_busy() { BUSY_TICK } else { IDLE_TICK };
        while app.is_running()
            && let Some(event) = terminal.event(patience)?
        {
            events::translate(event).into_iter().for_each(|event| app.handle(event));
            app.requests().try_for_each(|request| terminal.serve(request))?;
            (is_stale, patience) = (true, GLANCE);
        }
        is_stale |= app.tick();
    }
    Ok(())
}
