//! How many waves each resource has room for, as bars.

use itertools::Itertools;

use super::View;
use crate::explain::occupancy::{headline, resources, sentences};
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let occupancy = &view.snapshot.costs.occupancy;
    let most = view.target.processor.max_waves;
    let bars = resources(occupancy).into_iter().map(|(limit, amount, waves)| {
        let binds = waves < most && occupancy.binding().contains(&limit);
        Entry::new(format!("{amount:<26}"), if binds { Ink::Strong } else { Ink::Plain })
            .with("▪".repeat(waves as usize), if binds { Ink::Warning } else { Ink::Good })
            .with("·".repeat((most - waves) as usize), Ink::Faint)
            .with(format!(" {waves:>2}"), Ink::Number)
    });
    let notes = view.prose(&sentences(occupancy).join(" "), width);
    Sheet::of(headline(occupancy), bars.chain(notes).collect())
}
