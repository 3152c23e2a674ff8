//! Each operation's life along the walk, as a bar from its issue to the wait that retires it.

use std::ops::Range;

use super::View;
use crate::timeline::{Life, Retirement};
use crate::ui::debugger::listing::coloured;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

const TAIL_WIDTH: usize = 12;

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let Some(history) = view.history else { return Sheet::placeholder() };
    let (lives, now) = (&history.lives, view.session.step);
    if lives.is_empty() {
        return Sheet::of("", view.prose("Nothing on this walk moves a counter.", width));
    }
    // At a wait, the newest of what it retires; otherwise the newest of all.
    let issued = lives.partition_point(|life| life.issued <= now);
    let recent = issued.saturating_sub(256)..issued;
    let retiring = recent.rev().find(|index| end(&lives[*index]) == Some(now));
    let entries = move |visible: Range<usize>| {
        let lives = &lives[visible];
        let moments = lives.iter().flat_map(|life| [Some(life.issued), end(life)]).flatten();
        let (first, last) = moments.fold((now, now), |(low, high), at| (low.min(at), high.max(at)));
        lives.iter().map(|life| entry(view, life, first..last + 1, width)).collect()
    };
    Sheet {
        subtitle: "from issue to wait, along this path".into(),
        len: lives.len(),
        anchor: retiring.unwrap_or(issued.saturating_sub(1)),
        entries: Box::new(entries),
    }
}

fn end(life: &Life) -> Option<usize> {
    life.retired.map(|retirement| retirement.step)
}

fn entry(view: &View<'_>, life: &Life, steps: Range<usize>, width: usize) -> Entry {
    let (snapshot, walk, now) = (view.snapshot, &view.session.walk, view.session.step);
    let row = walk.row(life.issued);
    let label = Entry::new(format!("{:>5} ", snapshot.line_label(row)), Ink::Faint)
        .then(coloured(snapshot, row))
        .fitted((width * 2 / 5).min(40));
    let columns = width.saturating_sub(label.width() + TAIL_WIDTH + 1).max(2);
    let column = |step: usize| (step - steps.start) * (columns - 1) / (steps.len() - 1).max(1);
    let is_over = end(life).is_some_and(|step| step < now);
    let (start, end) = (column(life.issued), end(life).map_or(columns - 1, column));
    let ink = if is_over { Ink::Faint } else { Ink::Counter(life.counter) };

    let mut bar = Entry::new(" ", Ink::Plain);
    for at in 0..columns {
        let (glyph, ink) = match at {
            _ if at == start => ("○", ink),
            _ if at == end => (if life.retired.is_some() { "┫" } else { "►" }, ink),
            _ if at == column(now) => {
                (if (start..end).contains(&at) { "┿" } else { "│" }, Ink::Accent)
            }
            _ if (start..end).contains(&at) => ("━", ink),
            _ => (" ", Ink::Plain),
        };
        bar = bar.with(glyph, ink);
    }
    let tail = match life.retired {
        Some(Retirement { step, is_by_cure: true }) => {
            Entry::new(format!(" cure {}", snapshot.line_label(walk.row(step))), Ink::Error)
        }
        Some(Retirement { step, .. }) => {
            let ink = if step == now { Ink::Wait } else { Ink::Faint };
            Entry::new(format!(" wait {}", snapshot.line_label(walk.row(step))), ink)
        }
        None => Entry::new(" no wait", Ink::Faint),
    };
    label.then(bar).then(tail).linked(row)
}
