//! What the panes show that takes more than a moment: the history of a walk, advice and the
//! comparison. Each is worked out beside the interface, and only for as long as it would be shown.

use std::sync::Arc;
use std::time::Duration;

use super::app::App;
use super::job::{Job, PATIENCE};
use super::panes::Pane;
use super::sheet::{Entry, Sheet};
use super::subject::Subject;
use super::theme::Ink;
use crate::timeline::Walk;

pub(crate) struct Errand {
    pub task: Task,
    pub job: Job<()>,
}

#[derive(Clone)]
pub(crate) enum Task {
    History(Arc<Subject>, Arc<Walk>),
    Advice(Arc<Subject>),
    Comparison(Arc<Subject>),
}

impl Task {
    /// The pane that asks for it, if it is for one only.
    pub fn pane(&self) -> Option<Pane> {
        match self {
            Self::History(..) => None,
            Self::Advice(_) => Some(Pane::Advice),
            Self::Comparison(_) => Some(Pane::Compare),
        }
    }

    fn is_done(&self) -> bool {
        match self {
            Self::History(_, walk) => walk.known_history().is_some(),
            Self::Advice(subject) => subject.tips().is_some(),
            Self::Comparison(subject) => subject.columns().is_some(),
        }
    }

    fn start(self) -> Errand {
        let job = match self.clone() {
            Self::History(subject, walk) => {
                Job::start("following the walk", move || _ = walk.history(&subject.timeline))
            }
            Self::Advice(subject) => Job::start("trying edits", move || subject.find_tips()),
            Self::Comparison(subject) => {
                Job::start("comparing policies", move || subject.compare())
            }
        };
        Errand { task: self, job }
    }
}

impl PartialEq for Task {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::History(_, own), Self::History(_, theirs)) => Arc::ptr_eq(own, theirs),
            (Self::Advice(own), Self::Advice(theirs))
            | (Self::Comparison(own), Self::Comparison(theirs)) => Arc::ptr_eq(own, theirs),
            _ => false,
        }
    }
}

/// Drops, starts and finishes errands, as the screen asks. Waits for each for `patience`.
pub(super) fn run(app: &mut App, patience: Duration) {
    let subject = || app.session.subject.clone();
    let mut wanted = vec![
        Task::History(subject(), app.session.walk.clone()),
        Task::Advice(subject()),
        Task::Comparison(subject()),
    ];
    wanted.retain(|task| task.pane().is_none_or(|pane| app.layout.is_visible(pane)));
    app.errands.retain(|it| wanted.contains(&it.task) && it.job.result(patience).is_none());
    wanted.retain(|task| !task.is_done() && app.errands.iter().all(|it| it.task != *task));
    let started = wanted.into_iter().map(Task::start);
    app.errands.extend(started.filter(|it| it.job.result(patience.max(PATIENCE)).is_none()));
}

/// What a pane shows meanwhile.
pub(super) fn placeholder() -> Sheet<'static> {
    Sheet::of("", vec![Entry::new("Working this out…", Ink::Faint)])
}
