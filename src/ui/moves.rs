//! What the keys for stepping and looking around do.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::app::App;
use super::modes::lists;
use super::panes::Pane;
use super::session::{Lens, Session, Stop};
use crate::timeline::{Direction, Row, RowId};

fn end_of_walk(direction: Direction) -> &'static str {
    if direction == Direction::Forward { "the end of the walk" } else { "the start of the walk" }
}

pub(super) fn step(app: &mut App, direction: Direction) -> Result<()> {
    ensure!(app.session.run(direction, |_, _| true), "this is {}", end_of_walk(direction));
    Ok(())
}

pub(super) fn to_wait(app: &mut App, direction: Direction) -> Result<()> {
    let is_fix = |session: &Session, step| session.subject.is_fix(session.walk.row(step));
    let found = app.session.run(direction, is_fix);
    ensure!(found, "no wait or NOP from here to {}; L lists all", end_of_walk(direction));
    Ok(())
}

pub(super) fn to_block(app: &mut App, direction: Direction) -> Result<()> {
    let is_label = |session: &Session, step| {
        matches!(session.timeline().rows[session.walk.row(step)], Row::Label(_))
    };
    let found = app.session.run(direction, is_label);
    ensure!(found, "no other block from here to {}", end_of_walk(direction));
    Ok(())
}

pub(super) fn to_finding(app: &mut App, direction: Direction) -> Result<()> {
    let session = &mut app.session;
    let has_finding = |row: RowId| !session.subject.findings_at(row).is_empty();
    let (row, _) = find_row(session, direction, has_finding).context("there are no findings")?;
    session.jump(row, Some(direction));
    Ok(())
}

pub(super) fn to_stop(app: &mut App, direction: Direction) -> Result<()> {
    let session = &mut app.session;
    session.remember_place();
    if !session.run(direction, |session, step| session.stop_at(step).is_some()) {
        session.go_to_step(if direction == Direction::Forward { usize::MAX } else { 0 });
    }
    let message = match session.stop_at(session.step) {
        Some(Stop::Breakpoint) => "stopped at a breakpoint".into(),
        Some(Stop::Watch(watch)) => format!("stopped for {}", watch.name(session.subject.target())),
        None => format!("ran to {}; * sets a breakpoint, = a watch", end_of_walk(direction)),
    };
    app.say(message)
}

pub(super) fn other_way(app: &mut App) -> Result<()> {
    let session = &mut app.session;
    let (leg, block) = session.next_fork().context("the walk comes to no further branch")?;
    let taken = session.walk.block(leg + 1);
    let cfg = &session.timeline().function().cfg;
    let Ok(other) = cfg.successors(block).filter(|next| Some(*next) != taken).exactly_one() else {
        return lists::successors(app, leg, block);
    };
    session.take_branch(leg, other);
    let name = session.timeline().function().block_name(other);
    app.say(format!("the walk now goes on to {name}"))
}

pub(super) fn to_cursor(app: &mut App) -> Result<()> {
    app.session.jump(app.session.cursor, None);
    Ok(())
}

pub(super) fn to_step(app: &mut App) -> Result<()> {
    app.session.cursor = app.session.row();
    app.shown = None;
    Ok(())
}

pub(super) fn switch_lens(app: &mut App) -> Result<()> {
    let (lens, message) = match app.session.lens {
        Lens::Merged => (Lens::Path, "showing what is pending on this one path"),
        Lens::Path => (Lens::Merged, "showing the pass's own state, merged over all paths"),
    };
    app.session.lens = lens;
    app.say(message)
}

pub(super) fn enter(app: &mut App) -> Result<()> {
    let pane = app.layout.focus;
    if pane == Pane::Code {
        return app.session.follow_link(Direction::Back);
    }
    let row = app.link_at(pane, app.layout.viewports[pane].selected);
    app.session.jump(row.context("this line leads nowhere")?, None);
    app.layout.show(Pane::Code);
    Ok(())
}

/// Leaves the innermost thing that the user has gone into.
pub(super) fn back_out(app: &mut App) -> Result<()> {
    if app.job.take().is_some() {
        return app.say("cancelled");
    }
    if let Some(pane) = app.errands.iter().find_map(|errand| errand.task.pane()) {
        app.layout.dismiss(pane);
        return app.say("cancelled");
    }
    if app.layout.zoomed || app.layout.focus != Pane::Code {
        app.layout.zoomed = false;
        app.layout.show(Pane::Code);
    } else if !app.session.jump_back() {
        app.search.clear();
    }
    Ok(())
}

pub(super) fn scroll(app: &mut App, lines: isize) -> Result<()> {
    let (pane, session) = (app.layout.focus, &mut app.session);
    if pane == Pane::Code {
        let last = session.timeline().rows.len() - 1;
        session.cursor = RowId(session.cursor.0.saturating_add_signed(lines).min(last));
    } else {
        app.layout.viewports[pane].select_by(lines);
    }
    Ok(())
}

pub(super) fn page(app: &mut App, direction: Direction, parts: u16) -> Result<()> {
    let height = app.layout.viewports[app.layout.focus].area.height;
    scroll(app, direction.sign() * (height / parts).max(1) as isize)
}

pub(super) fn to_edge(app: &mut App, direction: Direction) -> Result<()> {
    scroll(app, direction.sign() * isize::MAX)
}

pub(super) fn pan(app: &mut App, direction: Direction) -> Result<()> {
    app.pan = app.pan.saturating_add_signed(direction.sign() * 8);
    Ok(())
}

pub(super) fn to_match(app: &mut App, direction: Direction) -> Result<()> {
    ensure!(!app.search.is_empty(), "nothing was searched for; / searches");
    let matches = app.session.subject.search(&app.search);
    let is_match = |row| matches.binary_search(&row).is_ok();
    let Some((row, wrapped)) = find_row(&app.session, direction, is_match) else {
        bail!("no line has `{}`", app.search);
    };
    app.session.cursor = row;
    let number = matches.partition_point(|earlier| *earlier <= row);
    let notice = if wrapped { ", after wrapping round" } else { "" };
    app.say(format!("match {number}/{}{notice}", matches.len()))
}

/// The next row from the cursor that is `wanted`, and whether the search passed an end.
fn find_row(
    session: &Session,
    direction: Direction,
    wanted: impl Fn(RowId) -> bool,
) -> Option<(RowId, bool)> {
    let count = session.timeline().rows.len() as isize;
    let unwrapped = (1..=count).map(|by| session.cursor.0 as isize + by * direction.sign());
    let mut rows =
        unwrapped.map(|at| (RowId(at.rem_euclid(count) as usize), at < 0 || at >= count));
    rows.find(|(row, _)| wanted(*row))
}

/// The first press brings a pane up, and the second moves the focus there and back.
pub(super) fn show(app: &mut App, pane: Pane) -> Result<()> {
    let layout = &mut app.layout;
    let was_visible = layout.is_visible(pane);
    layout.raise(pane);
    let is_enough = layout.is_visible(pane) && (!was_visible || layout.focus == pane);
    layout.show(if is_enough && !layout.zoomed { Pane::Code } else { pane });
    Ok(())
}

pub(super) fn focus(app: &mut App, direction: Direction) -> Result<()> {
    app.layout.cycle_focus(direction);
    Ok(())
}

pub(super) fn zoom(app: &mut App) -> Result<()> {
    app.layout.zoomed ^= true;
    Ok(())
}
