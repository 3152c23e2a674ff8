//! The program that was compiled, at the line that the cursor's instruction came from.

use super::View;
use crate::explain::cost::share;
use crate::ir::SourceLine;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let (snapshot, cursor) = (view.snapshot, view.session.cursor);
    let listing = &snapshot.function().listing;
    let nearby = snapshot.timeline.rows.ids().skip(cursor.0).take(64);
    let Some(here) = nearby.into_iter().find_map(|row| snapshot.source_line(row)) else {
        let advice = "This code has no source lines. Compile it with -g or -gline-tables-only.";
        return Sheet::of("", view.prose(advice, width));
    };
    let Some(lines) = snapshot.sources.file(here.file) else {
        let path = &listing.source_files[here.file as usize];
        return Sheet::of(
            listing.describe(here),
            view.prose(&format!("{path} cannot be read."), width),
        );
    };
    let entry = move |index: usize| {
        let place = SourceLine { line: index as u32 + 1, ..here };
        let first_row = snapshot.sources.first_row(place);
        let ink = if first_row.is_some() { Ink::Plain } else { Ink::Faint };
        let time = snapshot.costs.lines.iter().find(|(own, _)| *own == place);
        let part = time.map(|(_, time)| share(time.cycles, snapshot.costs.estimate.total().cycles));
        Entry::new(format!("{:>4} ", part.unwrap_or_default()), Ink::Number)
            .with(format!("{:>4} ", place.line), Ink::Faint)
            .with(if place == here { "▶ " } else { "  " }, Ink::Accent)
            .with(lines[index].clone(), if place == here { Ink::Strong } else { ink })
            .linked(first_row)
    };
    Sheet::lazy(format!("{} · share of the time", listing.describe(here)), lines.len(), entry)
        .anchored((here.line as usize).saturating_sub(1))
}
