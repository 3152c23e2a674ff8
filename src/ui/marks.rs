//! Breakpoints, watches, bookmarks and notes.

use anyhow::Result;
use itertools::Itertools;

use super::app::App;
use super::modes::prompt;
use super::panes::why;
use super::terminal::Request;
use super::watch::Watch;

pub(super) fn breakpoint(app: &mut App) -> Result<()> {
    let session = &mut app.session;
    if session.breakpoints.remove(&session.cursor) {
        return app.say("breakpoint cleared");
    }
    session.breakpoints.insert(session.cursor);
    app.say("breakpoint set; c runs on to it, C back")
}

/// Proposes the register that the cursor's line waits for, or else its first.
pub(super) fn offer_watch(app: &mut App) -> Result<()> {
    let session = &app.session;
    let first = || Some(session.subject.instruction(session.cursor)?.operands.first()?.register);
    let register = session.link().and_then(|link| link.register).or_else(first);
    prompt::command(app, &format!("watch {}", register.iter().join("")))
}

/// Starts watching, or stops if it was watched.
pub(super) fn watch(app: &mut App, name: &str) -> Result<()> {
    let target = *app.session.subject.target();
    let (watch, watches) = (Watch::parse(name, &target)?, &mut app.session.watches);
    match watches.iter().position(|each| *each == watch) {
        Some(index) => drop(watches.remove(index)),
        None => watches.push(watch),
    }
    match watches.iter().map(|each| each.name(&target)).join(", ") {
        none if none.is_empty() => app.say("watching nothing"),
        names => app.say(format!("watching {names}; c runs on, C back")),
    }
}

pub(super) fn bookmark(app: &mut App) -> Result<()> {
    let session = &mut app.session;
    if session.bookmarks.remove(&session.cursor).is_some() {
        return app.say("bookmark cleared");
    }
    note(app, "")
}

pub(super) fn offer_note(app: &mut App) -> Result<()> {
    let present = app.session.bookmarks.get(&app.session.cursor);
    prompt::command(app, &format!("note {}", present.map_or("", String::as_str)))
}

pub(super) fn note(app: &mut App, text: &str) -> Result<()> {
    app.session.bookmarks.insert(app.session.cursor, text.into());
    app.say("bookmark set; ' lists them")
}

pub(super) fn copy(app: &mut App) -> Result<()> {
    app.request(Request::Copy(why::plain_text(app)))?;
    app.say("sent the explanation to the terminal's clipboard")
}
