//! The two waves of a race side by side. Barriers that meet stand in one row.

use itertools::Itertools;

use super::View;
use crate::explain::sharing::{nth_trip, verb};
use crate::isa::Trait;
use crate::timeline::{RowId, Stand};
use crate::ui::debugger::listing::coloured;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

/// Of the waits and accesses between two barriers, only the last few are shown.
const MOST_ROWS: usize = 4;

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let (snapshot, races) = (view.snapshot, &view.snapshot.lds().races);
    let Some(index) = snapshot.race_at(view.session.cursor) else {
        return Sheet::of(
            "",
            view.prose(&format!("No race was found. {}", snapshot.lds_summary()), width),
        );
    };
    let (race, stands, half) = (&races[index], snapshot.stands(index), width.saturating_sub(3) / 2);
    let pair = |[left, right]: [Entry; 2]| {
        let link = right.link.or(left.link);
        left.fitted(half).with(" │ ", Ink::Faint).then(right.fitted(half)).linked(link)
    };
    let headings = race.sides.map(|side| {
        let trip = side.trip.map(|trip| format!(", {}", nth_trip(trip))).unwrap_or_default();
        Entry::new(format!("wave {}", side.wave), Ink::Strong)
            .with(format!(", lane {}{trip}", side.lane), Ink::Plain)
    });
    let mut entries = vec![pair(headings)];
    let home = |stand: &Stand| {
        stand.intervals.iter().position(|all| all.iter().any(|it| it.0 == stand.step))
    };
    let first = stands.iter().filter_map(home).min().unwrap_or(0);
    for interval in
        first.saturating_sub(1)..stands.iter().map(|it| it.intervals.len()).max().unwrap_or(0)
    {
        let columns = stands.each_ref().map(|stand| {
            column(view, stand, interval, if interval < first { 0 } else { MOST_ROWS })
        });
        let [(left, one), (right, other)] = columns;
        entries
            .extend(left.into_iter().zip_longest(right).map(|both| pair(both.or_default().into())));
        entries.extend(
            (one.is_some() || other.is_some())
                .then(|| pair([one, other].map(Option::unwrap_or_default))),
        );
    }
    let [earlier, later] = race
        .sides
        .map(|side| format!("{} byte {}", verb(side.effect, side.is_transfer), race.address));
    let earlier = if race.passed.is_empty() { earlier } else { format!("still {earlier}") };
    entries.push(pair([earlier, later].map(|text| Entry::new(format!("✗ {text}"), Ink::Error))));
    entries.push(
        Entry::new(":race 1", Ink::Accent)
            .with(" and ", Ink::Faint)
            .with(":race 2", Ink::Accent)
            .with(" step either wave to this moment", Ink::Faint),
    );
    Sheet::of(format!("{} of {}", index + 1, races.len()), entries)
}

/// What a wave does in one interval, and the barrier that ends that.
fn column(
    view: &View<'_>,
    stand: &Stand,
    interval: usize,
    most: usize,
) -> (Vec<Entry>, Option<Entry>) {
    let mut steps = stand.intervals.get(interval).cloned().unwrap_or_default();
    let barriers = Trait::Barrier | Trait::BarrierSignal | Trait::BarrierWait;
    let barrier =
        steps.pop_if(|(_, row)| view.snapshot.instruction(*row).is_some_and(|it| it.is(barriers)));
    let line = |(step, row): (usize, RowId)| {
        Entry::new(if step == stand.step { "►" } else { " " }, Ink::Error)
            .with(format!("{:>5} ", view.snapshot.line_label(row)), Ink::Faint)
            .then(coloured(view.snapshot, row))
            .linked(row)
    };
    let hidden = steps.len().saturating_sub(most);
    let shown = steps
        .into_iter()
        .enumerate()
        .filter(|(at, (step, _))| *at >= hidden || *step == stand.step);
    (shown.map(|(_, step)| line(step)).collect(), barrier.map(line))
}
