//! Every register's score, in a grid for each file, coloured by counter.

use itertools::Itertools;

use super::View;
use crate::flow::InstrId;
use crate::isa::{Counter, Register};
use crate::timeline::State;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

const LABEL_WIDTH: usize = 5;

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize, height: usize) -> Sheet<'a> {
    let board = &view.moment.state.board;
    let largest =
        board.brackets.values().filter(|each| !each.scores.is_empty()).map(|each| each.upper);
    let cell = largest.max().unwrap_or(0).to_string().len().max(2) + 1;
    let columns = 1 << (width.saturating_sub(LABEL_WIDTH) / cell).clamp(1, 32).ilog2();

    let used = &view.session.geometry.registers_used;
    let mut grid = Vec::new();
    for (prefix, count) in used {
        for first in (0..*count).step_by(columns) {
            grid.extend(Register::numbered(prefix, first, (columns as u32).min(count - first)));
        }
    }
    let others = others(view, &grid);
    // With hundreds of registers, the quiet rows give way.
    let shows_all = grid.len() + others.len() <= height;
    let states = || [Some(&view.moment.state), view.moment.previous.as_ref()].into_iter().flatten();
    grid.retain(|row| {
        shows_all || is_touched(view, *row) || states().any(|state| score(state, *row).is_some())
    });
    let mut entries =
        grid.into_iter().map(|row| grid_row(view, row, cell)).chain(others).collect_vec();
    if entries.is_empty() {
        entries.push(Entry::new("no register is pending", Ink::Faint));
    }
    Sheet::of(if shows_all { "scores" } else { "busy rows" }, entries)
}

/// The first counter on which any of `register` is pending, its score there and its producer.
fn score(state: &State, register: Register) -> Option<(Counter, u32, InstrId)> {
    state.board.brackets.iter().find_map(|(counter, bracket)| {
        bracket.score_of(register).map(|(_, score)| (counter, score.value, score.producer))
    })
}

fn is_touched(view: &View<'_>, register: Register) -> bool {
    let next = view.next_instruction().map(|id| &view.snapshot.timeline.draft()[id]);
    next.is_some_and(|each| each.reads(register) || each.writes(register))
}

fn grid_row(view: &View<'_>, row: Register, cell: usize) -> Entry {
    let mut entry = Entry::new(row.low().to_string(), Ink::Faint).fitted(LABEL_WIDTH);
    for register in row.dwords() {
        let now = score(&view.moment.state, register);
        let producer = |found: Option<(_, _, InstrId)>| found.map(|(.., producer)| producer);
        let has_changed = (view.moment.previous.as_ref())
            .is_some_and(|state| producer(score(state, register)) != producer(now));
        let (text, ink) = match now {
            Some((counter, score, _)) => (score.to_string(), Ink::Counter(counter)),
            None if has_changed => ("○".into(), Ink::Plain),
            None => ("·".into(), Ink::Faint),
        };
        let mark = match is_touched(view, register) {
            true => Ink::Operand,
            false if has_changed && now.is_some() => Ink::Changed,
            false => Ink::Plain,
        };
        entry = entry.with(" ".repeat(cell.saturating_sub(text.chars().count())), Ink::Plain);
        entry = entry.with_marked(text, ink, mark);
    }
    entry.linked(score(&view.moment.state, row).map(|(.., producer)| view.row_of(producer)))
}

/// What is pending outside the grid: VCC, M0, SCC, and the stand-ins for LDS.
fn others(view: &View<'_>, grid: &[Register]) -> Vec<Entry> {
    let mut entries = Vec::new();
    for counter in Counter::all() {
        for pending in view.moment.state.queue(counter) {
            let is_outside = |each: &&Register| !grid.iter().any(|row| row.overlaps(**each));
            entries.extend(pending.registers.iter().filter(is_outside).map(|register| {
                let score = format!("{} on {}", pending.score, counter.name(view.target));
                Entry::new(format!("{:<6} ", register.to_string()), Ink::Faint)
                    .with(score, Ink::Counter(counter))
                    .linked(pending.producer.map(|id| view.row_of(id)))
            }));
        }
    }
    entries
}
