//! What would make the costliest waits cheaper.

use super::View;
use crate::explain::cost::share;
use crate::explain::words::counted;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};
use crate::workspace::{Choice, Tip};

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let Some(tips) = view.snapshot.costs.tips() else { return Sheet::placeholder() };
    let mut entries: Vec<_> = tips.iter().flat_map(|tip| lines(view, tip, width)).collect();
    let anchor = entries.iter().position(|line| line.link == Some(view.session.cursor));
    if entries.is_empty() {
        entries =
            view.prose("No edit that was tried on the costliest waits lowers the estimate.", width);
    }
    Sheet::of("estimated gains, each by itself; E takes one", entries).anchored(anchor.unwrap_or(0))
}

/// The advice that this line of the pane is a part of.
pub(crate) fn choice_at(view: &View<'_>, width: usize, line: usize) -> Option<Choice> {
    let tips = view.snapshot.costs.tips()?.iter();
    let tip = tips.flat_map(|tip| lines(view, tip, width).map(move |_| tip)).nth(line)?;
    Some(Choice { line: Some(view.snapshot.line(tip.row)), kind: Some(tip.kind.into()) })
}

fn lines(view: &View<'_>, tip: &Tip, width: usize) -> impl Iterator<Item = Entry> {
    let part = share(tip.gain as f64, view.snapshot.costs.estimate.total().cycles);
    let heading = Entry::new(format!("{:>5}  ", view.snapshot.line_label(tip.row)), Ink::Faint)
        .with(tip.kind, Ink::Strong)
        .with(format!("  {} less, {part}", counted(tip.gain, "cycle")), Ink::Good);
    [heading].into_iter().chain(view.indented(&tip.message, width)).map(|line| line.linked(tip.row))
}
