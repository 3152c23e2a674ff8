//! Breakpoints, watches, bookmarks and notes.

use anyhow::Result;
use itertools::Itertools;

use super::command::Mark;
use super::session::Session;
use super::watch::Watch;

/// Returns what to tell the user.
pub(super) fn run(session: &mut Session, command: Mark) -> Result<String> {
    let row = session.cursor;
    Ok(match command {
        Mark::Breakpoint if session.breakpoints.remove(&row) => "breakpoint cleared".into(),
        Mark::Breakpoint => {
            session.breakpoints.insert(row);
            "breakpoint set; c runs on to it, C back".into()
        }
        Mark::Bookmark if session.bookmarks.remove(&row).is_some() => "bookmark cleared".into(),
        Mark::Bookmark => run(session, Mark::Note(String::new()))?,
        Mark::Note(text) => {
            session.bookmarks.insert(row, text);
            "bookmark set; ' lists them".into()
        }
        Mark::Watch(name) => {
            let target = session.snapshot.target();
            let (watch, watches) = (Watch::parse(&name, target)?, &mut session.watches);
            match watches.iter().position(|each| *each == watch) {
                Some(index) => drop(watches.remove(index)),
                None => watches.push(watch),
            }
            match watches.iter().map(|each| each.name(target)).join(", ") {
                none if none.is_empty() => "watching nothing".into(),
                names => format!("watching {names}; c runs on, C back"),
            }
        }
    })
}
