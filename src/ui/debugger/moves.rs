//! Going along the walk.

use anyhow::{Context, Result, bail, ensure};

use super::command::Move;
use super::session::{Session, Stop};
use super::state::State;
use crate::explain::cost::share;
use crate::timeline::{Direction, Row, RowId};

pub(super) fn run(state: &mut State, command: Move) -> Result<()> {
    let session = &mut state.session;
    match command {
        Move::Step(way) => ensure!(session.run(way, |_, _| true), "this is {}", end_of_walk(way)),
        Move::Over => {
            let (walk, leg) = (&session.walk, session.walk.leg_at(session.step));
            let back = walk
                .return_from(session.timeline(), leg)
                .filter(|_| session.step + 1 == walk.steps(leg).end);
            let Some(back) = back else { return run(state, Move::Step(Direction::Forward)) };
            session.go_to_step(walk.steps(back).start);
        }
        Move::Out => {
            let (walk, leg) = (&session.walk, session.walk.leg_at(session.step));
            let back = (0..leg)
                .rev()
                .find_map(|call| walk.return_from(session.timeline(), call).filter(|it| *it > leg));
            session.go_to_step(
                walk.steps(back.context("this step is in no call that returns")?).start,
            );
        }
        Move::ToWait(way) => {
            let found =
                session.run(way, |session, step| session.snapshot.is_fix(session.walk.row(step)));
            ensure!(found, "no wait or NOP from here to {}; L lists all", end_of_walk(way));
        }
        Move::ToBlock(way) => {
            let found = session.run(way, |session, step| {
                matches!(session.timeline().rows[session.walk.row(step)], Row::Label(_))
            });
            ensure!(found, "no other block from here to {}", end_of_walk(way));
        }
        Move::ToFinding(way) => {
            let has_finding = |row| !session.snapshot.findings_at(row).is_empty();
            let found = session.find_row(session.cursor, way, has_finding);
            session.jump(found.context("there are no findings")?.0, Some(way));
        }
        Move::ToWorst(way) => to_worst(session, way).map(|message| state.say(message))?,
        Move::ToStop(way) => {
            let message = to_stop(session, way);
            state.say(message);
        }
        Move::ToOtherTrip(way) => session.go_round(way)?,
        Move::AlongDependency(way) => session.follow_link(way)?,
        Move::ToStep(step) => session.go_to_step(step),
        Move::ToRow(row) => session.go_to_row(row, Some(Direction::Forward)),
        Move::Branch(leg, successor) => session.take_branch(leg, successor),
        Move::Jump(row) => session.jump(row, None),
        Move::JumpToCursor => session.jump(session.cursor, None),
        Move::JumpToLine(line) => session.jump(row_at_line(session, line)?, None),
        Move::JumpToStep(step) => {
            let (step, steps) = (step as usize, session.walk.len());
            ensure!((1..=steps).contains(&step), "the walk has steps 1 to {steps}");
            session.remember_place();
            session.go_to_step(step - 1);
        }
        Move::JumpToSource(place, line) => {
            let row =
                session.snapshot.compiled_from(place.rsplit_once(':').unwrap_or_default().0, line);
            let nowhere = || format!("nothing in this function was compiled from {place}");
            session.jump(row.with_context(nowhere)?, None);
        }
    }
    Ok(())
}

fn end_of_walk(direction: Direction) -> &'static str {
    if direction == Direction::Forward { "the end of the walk" } else { "the start of the walk" }
}

fn to_stop(session: &mut Session, direction: Direction) -> String {
    session.remember_place();
    if !session.run(direction, |session, step| session.stop_at(step).is_some()) {
        session.go_to_step(if direction == Direction::Forward { usize::MAX } else { 0 });
    }
    match session.stop_at(session.step) {
        Some(Stop::Breakpoint) => "stopped at a breakpoint".into(),
        Some(Stop::Watch(watch)) => {
            format!("stopped for {}", watch.name(session.snapshot.target()))
        }
        None => format!("ran to {}; * sets a breakpoint, = a watch", end_of_walk(direction)),
    }
}

/// From a wait to the next cheaper or dearer one, and from anywhere else to the worst.
fn to_worst(session: &mut Session, direction: Direction) -> Result<String> {
    let snapshot = session.snapshot.clone();
    let costs = &snapshot.costs;
    ensure!(!costs.worst.is_empty(), "nothing in this function waits");
    let rank = match costs.rank(session.cursor).filter(|rank| session.worst == Some(*rank)) {
        Some(rank) => direction.from(rank, costs.worst.len()).next().context(match direction {
            Direction::Forward => "this is the cheapest stall",
            Direction::Back => "this is the worst stall",
        })?,
        None => 0,
    };
    let (row, lost) = costs.worst[rank];
    session.jump(row, None);
    session.worst = Some(rank);
    let kind = if costs.is_measured { "measured" } else { "estimated" };
    let (part, count) = (share(lost, costs.lost), costs.worst.len());
    Ok(format!("stall {} of {count}: {part} of all {kind} waiting", rank + 1))
}

fn row_at_line(session: &Session, line: u32) -> Result<RowId> {
    let snapshot = &session.snapshot;
    let Some(row) =
        snapshot.included_row(session.cursor, line).or_else(|| snapshot.row_at_line(line))
    else {
        let lines = snapshot.lines();
        bail!("this function has lines {} to {}; o opens another", lines.start(), lines.end());
    };
    Ok(row)
}
