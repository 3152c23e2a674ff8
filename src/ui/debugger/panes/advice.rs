//! What would make the costliest waits cheaper.

use super::View;
use crate::explain::cost::share;
use crate::explain::words::counted;
use crate::ui::theme::Ink;
use crate::ui::widgets::{Entry, Sheet};

pub(super) fn sheet<'a>(view: &'a View<'a>, width: usize) -> Sheet<'a> {
    let snapshot = view.snapshot;
    let Some(tips) = snapshot.costs.tips() else { return Sheet::placeholder() };
    let (mut entries, mut anchor) = (Vec::new(), None);
    for tip in tips {
        anchor = anchor.or((tip.row == view.session.cursor).then_some(entries.len()));
        let part = share(tip.gain as f64, snapshot.costs.estimate.total().cycles);
        let heading = Entry::new(format!("{:>5}  ", snapshot.line_label(tip.row)), Ink::Faint)
            .with(tip.kind, Ink::Strong)
            .with(format!("  {} less, {part}", counted(tip.gain, "cycle")), Ink::Good);
        let text = view.indented(&tip.message, width);
        entries.extend([heading].into_iter().chain(text).map(|line| line.linked(tip.row)));
    }
    if entries.is_empty() {
        entries =
            view.prose("No edit that was tried on the costliest waits lowers the estimate.", width);
    }
    Sheet::of("estimated gains, each by itself", entries).anchored(anchor.unwrap_or(0))
}
