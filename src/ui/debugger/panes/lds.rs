//! A map of LDS for one interval between barriers: a row for each wave, and the addresses from left to
//! right. Below it are the banks of the access under the cursor, and all accesses of the interval.

use itertools::Itertools;

use super::View;
use crate::explain::sharing::{banks, verb, waves};
use crate::explain::words::listed;
use crate::flow::InstrId;
use crate::model::lds::{Chart, Effect, Interval, Mark};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

const LABEL_WIDTH: usize = 4;

/// What a cell shows. Where several apply, it is the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cell {
    Untouched,
    Unknown,
    Read,
    Atomic,
    Write,
    InFlight,
    Clash,
}

impl Cell {
    fn of(mark: &Mark) -> Self {
        match mark.effect {
            _ if !mark.is_known() => Self::Unknown,
            _ if mark.is_transfer || mark.is_carried => Self::InFlight,
            Effect::Read => Self::Read,
            Effect::Atomic => Self::Atomic,
            Effect::Write => Self::Write,
        }
    }

    fn look(self) -> (&'static str, Ink, &'static str) {
        match self {
            Self::Untouched => ("·", Ink::Faint, ""),
            Self::Unknown => ("?", Ink::Faint, "perhaps"),
            Self::Read => ("r", Ink::Good, "read"),
            Self::Atomic => ("a", Ink::Scalar, "atomic"),
            Self::Write => ("w", Ink::Warning, "written"),
            Self::InFlight => ("~", Ink::Vector, "in flight"),
            Self::Clash => ("✗", Ink::Error, "race"),
        }
    }
}

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let (snapshot, lds) = (view.snapshot, view.snapshot.lds());
    let selected = snapshot.timeline.rows[view.session.cursor].instruction();
    let summary = view.prose(&snapshot.lds_summary(), width);
    let Some((chart, interval)) =
        lds.chart(snapshot.function()).and_then(|it| Some((it, interval(view, it, selected)?)))
    else {
        return Sheet::of(lds.sharing.name(), summary);
    };
    let columns = width.saturating_sub(LABEL_WIDTH).max(1) as u32;
    let bytes = chart.extent.div_ceil(columns).next_power_of_two().max(4);
    let rows = (0..lds.workgroup.map_or(1, |it| it.waves))
        .map(|wave| cells(view, interval, wave, bytes, chart.extent, selected));
    let rows = rows.collect_vec();
    let row = |(wave, cells): (usize, &Vec<(Cell, bool)>)| {
        cells.iter().fold(
            Entry::new(format!("w{wave}"), Ink::Faint).fitted(LABEL_WIDTH),
            |entry, (cell, is_selected)| {
                entry.with_marked(
                    cell.look().0,
                    cell.look().1,
                    if *is_selected { Ink::Operand } else { Ink::Plain },
                )
            },
        )
    };
    let mut entries = rows.iter().enumerate().map(row).collect_vec();
    let shown = rows
        .iter()
        .flatten()
        .map(|(cell, _)| *cell)
        .filter(|it| *it != Cell::Untouched)
        .sorted()
        .dedup();
    let scale = Entry::new(
        format!("bytes 0 to {}, {bytes} to a cell ", chart.extent.saturating_sub(1)),
        Ink::Faint,
    );
    entries.push(shown.map(Cell::look).fold(scale, |legend, (glyph, ink, name)| {
        legend.with(format!(" {glyph}"), ink).with(format!(" {name}"), Ink::Faint)
    }));
    let own = interval.marks.iter().filter(|it| Some(it.at) == selected);
    let worst = own
        .filter_map(|it| Some((it.wave, it.banks(view.target)?)))
        .min_by_key(|(_, it)| it.least_cycles.cast_signed() - it.cycles.cast_signed());
    entries.extend(worst.into_iter().flat_map(|(wave, it)| view.prose(&banks(wave, &it), width)));
    entries.extend(accesses(view, interval));
    entries.extend(summary);
    let barriers = interval.after.iter().map(|id| snapshot.line_name(view.row_of(*id)));
    let place = if interval.after.is_empty() {
        "from the start".into()
    } else {
        format!("after {}", listed(barriers))
    };
    Sheet::of(format!("{} · {place}", lds.sharing.name()), entries)
}

/// The one that the walk is in, unless the cursor is on an access of another.
fn interval<'a>(
    view: &View<'_>,
    chart: &'a Chart,
    selected: Option<InstrId>,
) -> Option<&'a Interval> {
    let walked =
        chart.after((0..view.session.step).filter_map(|step| view.row_at(step).instruction()));
    let has_it = |interval: &&Interval| interval.marks.iter().any(|it| Some(it.at) == selected);
    walked.filter(has_it).or_else(|| chart.intervals.iter().find(has_it)).or(walked)
}

/// Each with whether the selected access touches it.
fn cells(
    view: &View<'_>,
    interval: &Interval,
    wave: u32,
    bytes: u32,
    extent: u32,
    selected: Option<InstrId>,
) -> Vec<(Cell, bool)> {
    let mut cells = vec![(Cell::Untouched, false); extent.div_ceil(bytes) as usize];
    let mut paint = |range: std::ops::Range<u32>, cell: Cell, is_selected| {
        let own = cells
            .iter_mut()
            .take(range.end.div_ceil(bytes) as usize)
            .skip((range.start / bytes) as usize);
        own.for_each(|it| *it = (it.0.max(cell), it.1 || is_selected));
    };
    let races = &view.snapshot.lds().races;
    for mark in interval.marks.iter().filter(|it| it.wave == wave) {
        let ranges = mark.bytes().ranges().iter().cloned();
        ranges.for_each(|range| paint(range, Cell::of(mark), Some(mark.at) == selected));
        let rivals = races.iter().filter_map(|race| race.rival_of(mark.at)).collect_vec();
        for rival in interval
            .marks
            .iter()
            .filter(|it| rivals.contains(&it.at) && it.is_known() && it.clashes_with(mark))
        {
            mark.bytes()
                .shared_with(rival.bytes())
                .for_each(|range| paint(range, Cell::Clash, false));
        }
    }
    cells
}

fn accesses(view: &View<'_>, interval: &Interval) -> Vec<Entry> {
    let by_line = interval.marks.iter().into_group_map_by(|mark| mark.at);
    let entry = |(at, marks): (InstrId, Vec<&Mark>)| {
        let (row, ranges) = (view.row_of(at), marks.iter().flat_map(|it| it.bytes().ranges()));
        let (first, last) =
            ranges.fold((u32::MAX, 0), |(low, high), it| (low.min(it.start), high.max(it.end - 1)));
        let who = waves(marks.iter().fold(0, |bits, it| bits | 1 << it.wave));
        let extent = if marks.iter().all(|it| it.is_known()) { "within" } else { "somewhere in" };
        let does = verb(marks[0].effect, marks[0].is_transfer);
        let late =
            if marks.iter().any(|it| it.is_carried) { ", in flight from before" } else { "" };
        Entry::new(format!("{:>6}  ", view.snapshot.line_label(row)), Ink::Faint)
            .with(format!("{does} {extent} {first} to {last}"), Ink::Plain)
            .with(format!(" ({who}{late})"), Ink::Faint)
            .linked(row)
    };
    by_line.into_iter().sorted_by_key(|(at, _)| *at).map(entry).collect()
}
