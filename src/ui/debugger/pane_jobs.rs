//! What the panes show that takes more than a moment: the history and values of a walk, advice and the
//! comparison. Each is a job, which lasts only for as long as its result would be shown.

use std::sync::Arc;

use super::layout::{Layout, Pane};
use super::session::Session;
use crate::timeline::Walk;
use crate::workspace::{Host, Job, Snapshot};

#[derive(Default)]
pub(crate) struct PaneJobs(Vec<(Task, Job<()>)>);

#[derive(Clone)]
enum Task {
    History(Arc<Snapshot>, Arc<Walk>),
    Values(Arc<Snapshot>, Arc<Walk>),
    Flight(Arc<Snapshot>),
    Advice(Arc<Snapshot>),
    Comparison(Arc<Snapshot>),
}

impl Task {
    /// The pane that asks for it, if it is for one only.
    fn pane(&self) -> Option<Pane> {
        match self {
            Self::History(..) => None,
            Self::Values(..) => Some(Pane::Values),
            Self::Flight(_) => Some(Pane::Flight),
            Self::Advice(_) => Some(Pane::Advice),
            Self::Comparison(_) => Some(Pane::Compare),
        }
    }

    fn is_done(&self) -> bool {
        match self {
            Self::History(_, walk) => walk.known_history().is_some(),
            Self::Values(_, walk) => walk.known_values().is_some(),
            Self::Flight(snapshot) => snapshot.timeline.has_flight(),
            Self::Advice(snapshot) => snapshot.costs.tips().is_some(),
            Self::Comparison(snapshot) => snapshot.costs.columns().is_some(),
        }
    }

    fn start(&self, host: &Arc<dyn Host>) -> Job<()> {
        let (task, label) = (
            self.clone(),
            match self {
                Self::History(..) => "following the walk",
                Self::Values(..) => "working out values",
                Self::Flight(_) => "following the operations",
                Self::Advice(_) => "trying edits",
                Self::Comparison(_) => "comparing policies",
            },
        );
        Job::start(host, label, move |_, token| {
            match task {
                Self::History(snapshot, walk) => _ = walk.history(&snapshot.timeline),
                Self::Values(snapshot, walk) => _ = walk.values(&snapshot.timeline),
                Self::Flight(snapshot) => snapshot.timeline.follow_flight(),
                Self::Advice(snapshot) => _ = snapshot.costs.find_tips(&snapshot.timeline),
                Self::Comparison(snapshot) => snapshot.costs.compare(&snapshot.timeline, token)?,
            }
            Ok(())
        })
    }
}

impl PartialEq for Task {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::History(_, own), Self::History(_, theirs))
            | (Self::Values(_, own), Self::Values(_, theirs)) => Arc::ptr_eq(own, theirs),
            (Self::Flight(own), Self::Flight(theirs))
            | (Self::Advice(own), Self::Advice(theirs))
            | (Self::Comparison(own), Self::Comparison(theirs)) => Arc::ptr_eq(own, theirs),
            _ => false,
        }
    }
}

impl PaneJobs {
    /// Drops and starts jobs, as the screen asks. True if any was running, or has run.
    pub fn update(&mut self, host: &Arc<dyn Host>, session: &Session, layout: &Layout) -> bool {
        let snapshot = || session.snapshot.clone();
        let mut wanted = vec![
            Task::History(snapshot(), session.walk.clone()),
            Task::Values(snapshot(), session.walk.clone()),
            Task::Flight(snapshot()),
            Task::Advice(snapshot()),
            Task::Comparison(snapshot()),
        ];
        wanted.retain(|task| {
            !task.is_done() && task.pane().is_none_or(|pane| layout.is_visible(pane))
        });
        let is_active = self.is_busy() || !wanted.is_empty();
        self.0.retain(|(task, _)| wanted.contains(task));
        wanted.retain(|task| self.0.iter().all(|(running, _)| running != task));
        self.0.extend(wanted.into_iter().map(|task| (task.clone(), task.start(host))));
        self.0.retain(|(task, _)| !task.is_done());
        is_active
    }

    pub fn is_busy(&self) -> bool {
        !self.0.is_empty()
    }

    /// A pane that has nothing to show until its job is done.
    pub fn waiting(&self) -> Option<(Pane, &Job<()>)> {
        self.0.iter().find_map(|(task, job)| Some((task.pane()?, job)))
    }
}
