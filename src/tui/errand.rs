//! Advice and the comparison take many runs of the engine. They are worked out beside the
//! interface, and only for as long as their pane is on the screen.

use std::sync::Arc;
use std::time::Duration;

use super::app::App;
use super::job::{Job, PATIENCE};
use super::panes::Pane;
use super::sheet::{Entry, Sheet};
use super::subject::Subject;
use super::theme::Ink;

pub(crate) struct Errand {
    pub pane: Pane,
    pub job: Job<()>,
    pub subject: Arc<Subject>,
}

/// Starts, drops or finishes an errand, as the visible panes ask. Waits for one for `patience`.
pub(super) fn run(app: &mut App, mut patience: Duration) {
    let subject = app.session.subject.clone();
    let lacks = [
        (
            Pane::Advice,
            subject.tips().is_none(),
            "trying edits",
            Subject::find_tips as fn(&Subject),
        ),
        (Pane::Compare, subject.columns().is_none(), "comparing policies", Subject::compare),
    ];
    let mut wanted =
        lacks.into_iter().filter(|(pane, lacks, ..)| *lacks && app.layout.is_visible(*pane));
    let Some((pane, _, label, work)) = wanted.next() else { return app.errand = None };
    app.errand.take_if(|errand| errand.pane != pane || !Arc::ptr_eq(&errand.subject, &subject));
    let errand = app.errand.get_or_insert_with(|| {
        patience = patience.max(PATIENCE);
        Errand { pane, subject: subject.clone(), job: Job::start(label, move || work(&subject)) }
    });
    if errand.job.result(patience).is_some() {
        app.errand = None;
        run(app, patience);
    }
}

/// What a pane shows meanwhile.
pub(super) fn placeholder() -> Sheet<'static> {
    Sheet::of("", vec![Entry::new("Working this out…", Ink::Faint)])
}
