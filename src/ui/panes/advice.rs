//! What would make the costliest waits cheaper.

use super::Scene;
use crate::explain::cost::share;
use crate::explain::words::counted;
use crate::ui::errand;
use crate::ui::sheet::{Entry, Sheet};
use crate::ui::theme::Ink;

pub(super) fn sheet<'a>(scene: &'a Scene<'a>, width: usize) -> Sheet<'a> {
    let subject = scene.subject;
    let Some(tips) = subject.tips() else { return errand::placeholder() };
    let (mut entries, mut anchor) = (Vec::new(), None);
    for tip in tips {
        anchor = anchor.or((tip.row == scene.session.cursor).then_some(entries.len()));
        let part = share(tip.gain as f64, subject.costs.estimate.total().cycles);
        let heading = Entry::new(format!("{:>5}  ", subject.line_label(tip.row)), Ink::Faint)
            .with(tip.kind, Ink::Strong)
            .with(format!("  {} less, {part}", counted(tip.gain, "cycle")), Ink::Good);
        let text = scene.indented(&tip.message, width);
        entries.extend([heading].into_iter().chain(text).map(|line| line.linked(tip.row)));
    }
    if entries.is_empty() {
        entries = scene
            .prose("No edit that was tried on the costliest waits lowers the estimate.", width);
    }
    Sheet::of("estimated gains, each by itself", entries).anchored(anchor.unwrap_or(0))
}
