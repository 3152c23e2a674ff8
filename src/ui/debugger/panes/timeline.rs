//! Each operation's life along the walk as a bar, on an axis of estimated cycles.

use std::ops::Range;

use super::View;
use crate::explain::cost::whole;
use crate::model::stalls::Tick;
use crate::timeline::{Life, Retirement};
use crate::ui::debugger::listing::coloured;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

const TAIL_WIDTH: usize = 11;

/// The cycles that are in view, and the columns that they take.
struct Axis<'a> {
    ticks: &'a [Tick],
    cycles: Range<f64>,
    label: usize,
    columns: usize,
}

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let Some(history) = view.history else { return Sheet::placeholder() };
    let (lives, ticks, now) = (&history.lives, &history.ticks[..], view.session.step);
    if lives.is_empty() {
        return Sheet::of("", view.prose("Nothing on this walk moves a counter.", width));
    }
    // At a wait, the newest of what it retires; otherwise the newest of all.
    let issued = lives.partition_point(|life| life.issued <= now);
    let recent = issued.saturating_sub(256)..issued;
    let retiring =
        recent.rev().find(|index| lives[*index].retired.is_some_and(|it| it.step == now));
    let axis = move |visible: Range<usize>| Axis::around(ticks, &lives[visible], now, width);
    let entries = move |visible: Range<usize>| {
        let axis = axis(visible.clone());
        lives[visible].iter().map(|life| axis.bar(view, life)).collect()
    };
    let ruler = move |visible| {
        let axis = axis(visible);
        [axis.scale(), axis.estimate(now)].into_iter().chain(axis.recorded(view)).collect()
    };
    Sheet {
        subtitle: format!(
            "cycle {}, estimated · ━ in flight █ stall · done",
            whole(ticks[now].start)
        ),
        len: lives.len(),
        anchor: retiring.unwrap_or(issued.saturating_sub(1)),
        entries: Box::new(entries),
        ruler: Some((2 + u16::from(view.session.recording.is_some()), Box::new(ruler))),
    }
}

impl<'a> Axis<'a> {
    fn around(ticks: &'a [Tick], lives: &[Life], now: usize, width: usize) -> Self {
        let ends = |life: &Life| {
            let own = ticks[life.issued];
            [own.start, life.retired.map_or(own.finish.unwrap_or(own.end), |it| ticks[it.step].end)]
        };
        let moments = lives.iter().flat_map(ends);
        let cycles = moments
            .fold(ticks[now].start..ticks[now].end, |all, at| all.start.min(at)..all.end.max(at));
        let label = (width * 2 / 5).min(40);
        Self { ticks, cycles, label, columns: width.saturating_sub(label + TAIL_WIDTH + 1).max(2) }
    }

    fn each_column(&self) -> f64 {
        (self.cycles.end - self.cycles.start).max(1.0) / (self.columns - 1) as f64
    }

    fn column(&self, cycle: f64) -> usize {
        (((cycle - self.cycles.start) / self.each_column()).round() as usize).min(self.columns - 1)
    }

    /// The step that is under way at a cycle.
    fn step(&self, cycle: f64) -> usize {
        self.ticks.partition_point(|tick| tick.start <= cycle).saturating_sub(1)
    }

    /// `cell` gets each column, with its cycle.
    fn lane(&self, label: Entry, cell: impl Fn(usize, f64) -> (&'static str, Ink)) -> Entry {
        let cells = (0..self.columns)
            .map(|at| cell(at, self.cycles.start + at as f64 * self.each_column()));
        cells.fold(label.fitted(self.label + 1), |lane, (glyph, ink)| lane.with(glyph, ink))
    }

    fn scale(&self) -> Entry {
        let [first, last] = [self.cycles.start, self.cycles.end]
            .map(|it| Entry::new(whole(it).to_string(), Ink::Number));
        Entry::new("      cycles", Ink::Faint)
            .fitted(self.label + 1)
            .then(first.against(last, self.columns))
    }

    fn estimate(&self, now: usize) -> Entry {
        self.lane(Entry::new("      the wave, estimated", Ink::Faint), |at, cycle| {
            let tick = self.ticks[self.step(cycle)];
            match cycle < tick.start + tick.stall {
                _ if at == self.column(self.ticks[now].start) => ("▶", Ink::Accent),
                true => ("█", Ink::Error),
                false => ("─", Ink::Faint),
            }
        })
    }

    /// On the same scale, and from the same step on.
    fn recorded(&self, view: &View<'_>) -> Option<Entry> {
        let (recording, walk) = (view.session.recording.as_ref()?, &view.session.walk);
        let label = Entry::new(format!("      {}, measured", recording.name), Ink::Faint);
        let first = self.step(self.cycles.start);
        let Some(start) = (first..=view.session.step.max(first + 1).min(walk.len() - 1))
            .take(8)
            .find_map(|it| recording.at(walk, it))
        else {
            return Some(label.fitted(self.label + 1).with("it did not come this way", Ink::Faint));
        };
        let now = recording
            .at(walk, view.session.step)
            .map(|it| it.time.saturating_sub(start.time) as f64);
        Some(self.lane(label, |at, cycle| {
            match recording.is_stalled(start.time.saturating_add(whole(cycle - self.cycles.start)))
            {
                _ if now.is_some_and(|now| at == self.column(self.cycles.start + now)) => {
                    ("▶", Ink::Accent)
                }
                Some(true) => ("█", Ink::Error),
                Some(false) => ("─", Ink::Faint),
                None => (" ", Ink::Plain),
            }
        }))
    }

    fn bar(&self, view: &View<'_>, life: &Life) -> Entry {
        let (snapshot, walk, now) = (view.snapshot, &view.session.walk, view.session.step);
        let (row, own) = (walk.row(life.issued), self.ticks[life.issued]);
        let label = Entry::new(format!("{:>5} ", snapshot.line_label(row)), Ink::Faint)
            .then(coloured(snapshot, row));
        let wait = life.retired.map(|it| self.ticks[it.step]);
        let is_over = life.retired.is_some_and(|it| it.step < now);
        let ink = if is_over { Ink::Faint } else { Ink::Counter(life.counter) };
        let finish = own.finish.unwrap_or(own.end);
        let (start, end) = (self.column(own.start), self.column(wait.map_or(finish, |it| it.end)));
        let bar = self.lane(label.fitted(self.label), |at, cycle| match at {
            _ if at == start => ("○", ink),
            _ if at == end => (if wait.is_some() { "┫" } else { "►" }, ink),
            _ if !(start..end).contains(&at) => (" ", Ink::Plain),
            _ if cycle >= finish => ("·", Ink::Faint),
            _ if wait.is_some_and(|it| cycle >= it.start) => {
                ("█", if is_over { Ink::Faint } else { Ink::Error })
            }
            _ => ("━", ink),
        });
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
        bar.then(tail).linked(row)
    }
}
