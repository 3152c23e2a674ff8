//! The waits by what they cost, the worst first; and the same as heat beside the code.

use super::View;
use crate::explain::Explainer;
use crate::explain::cost::{share, summary, trips, whole};
use crate::explain::words::counted;
use crate::flow::InstrId;
use crate::timeline::RowId;
use crate::ui::debugger::listing::coloured;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

/// From this part of all lost cycles on, a row has this glyph and ink.
const HEAT: [(f64, &str, Ink); 4] = [
    (0.25, "█", Ink::Error),
    (0.10, "▆", Ink::Error),
    (0.04, "▄", Ink::Warning),
    (0.01, "▂", Ink::Faint),
];

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    const MOST_LOOPS: usize = 3;
    let (snapshot, costs) = (view.snapshot, &view.snapshot.costs);
    let mut head = view.prose(&summary(costs.estimate.total(), costs.estimate.waves), width);
    for each in costs.loops.iter().take(MOST_LOOPS) {
        let text = format!("↻ {}: {}", snapshot.function().block_name(each.header), trips(each));
        let line = Entry::new(text, Ink::Faint).fitted(width);
        head.push(line.linked(snapshot.timeline.rows.label(each.header)));
    }
    let measured = if costs.is_measured { "  measured" } else { "" };
    head.push(Entry::new(format!("  line share{measured}  estimate"), Ink::Faint));

    let (skipped, cursor) = (head.len(), view.session.cursor);
    let entry = move |index: usize| {
        let Some(rank) = index.checked_sub(skipped) else { return head[index].clone() };
        let (row, lost) = costs.worst[rank];
        let id = snapshot.timeline.rows[row].instruction();
        let estimate = whole(id.map_or(0.0, |id| costs.estimate[id].cycles));
        let measured =
            if costs.is_measured { format!("{:>10}", whole(lost)) } else { String::new() };
        let mark = if row == cursor { Ink::Changed } else { Ink::Plain };
        Entry::default()
            .with_marked(format!("{:>6}", snapshot.line_label(row)), Ink::Faint, mark)
            .with(
                format!("{:>6}", share(lost, costs.lost)),
                level(view, row).map_or(Ink::Faint, |it| it.1),
            )
            .with(format!("{measured}{estimate:>10}  "), Ink::Number)
            .then(coloured(snapshot, row))
            .fitted(width)
            .linked(row)
    };
    let subtitle = if costs.is_measured {
        "cycles of an average wave"
    } else {
        "estimated cycles of an average wave"
    };
    let anchor = costs.rank(cursor).map_or(0, |rank| skipped + rank);
    Sheet::lazy(subtitle, skipped + costs.worst.len(), entry).anchored(anchor)
}

fn level(view: &View<'_>, row: RowId) -> Option<(&'static str, Ink)> {
    let costs = &view.snapshot.costs;
    let part = costs.worst[costs.rank(row)?].1 / costs.lost.max(1.0);
    HEAT.iter().find(|(least, ..)| part >= *least).map(|(_, glyph, ink)| (*glyph, *ink))
}

/// One column for the edge of the code.
pub(super) fn heat(view: &View<'_>, row: RowId) -> Entry {
    let (glyph, ink) =
        level(view, row).filter(|_| !view.snapshot.has_blanks()).unwrap_or((" ", Ink::Plain));
    Entry::new(glyph, ink)
}

/// What an instruction costs, for its explanation.
pub(super) fn about(view: &View<'_>, row: RowId, id: InstrId, width: usize) -> Vec<Entry> {
    let (session, snapshot) = (view.session, view.snapshot);
    let recording = session.recording.as_ref().filter(|_| row == session.row());
    let recorded = recording.and_then(|it| Some((&it.name, it.at(&session.walk, session.step)?)));
    let recorded = recorded.map(|(wave, executed)| {
        let stall = counted(executed.stall, "cycle");
        format!("Wave {wave} came here at cycle {} and stalled for {stall}.", executed.time)
    });
    let explainer = Explainer::new(snapshot.timeline.analysis());
    let sentences =
        recorded.into_iter().chain(explainer.cost_sentences(id, &snapshot.costs.estimate));
    match sentences.collect::<Vec<_>>().join(" ") {
        none if none.is_empty() => Vec::new(),
        text => view.prose(&text, width),
    }
}
