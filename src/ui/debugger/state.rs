//! All that the debugger knows, but for its modes, which may read this and not change it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use ratatui::layout::Rect;

use super::layout::Layout;
use super::pane_jobs::PaneJobs;
use super::session::Session;
use crate::diff::Diff;
use crate::timeline::{Rounds, RowId, Walk};
use crate::ui::theme::Ink;
use crate::workspace::{Document, Host, Job, Recording, Revision, Token};

pub(crate) struct State {
    pub host: Arc<dyn Host>,
    pub document: Document,
    pub session: Session,
    pub layout: Layout,
    /// The whole of the last frame.
    pub screen: Rect,
    /// How many columns of the code are scrolled out to the left.
    pub pan: usize,
    pub search: String,
    /// The commands typed so far, oldest first.
    pub history: Vec<String>,
    /// Takes the footer's place until the next key.
    pub message: Option<(String, Ink)>,
    /// What a command asked for, while it is being worked out.
    pub job: Option<Job<Finished>>,
    pub pane_jobs: PaneJobs,
    /// The cursor and the step that the panes were last scrolled to.
    pub shown: Option<(RowId, usize)>,
    pub is_learning: bool,
    /// The user's own code, if they came to the lesson from there.
    pub set_aside: Option<(Document, Session)>,
}

/// What a command's job gives.
pub(crate) enum Finished {
    Revision(Box<Revision>, Box<Session>),
    Rounds(Rounds),
    Diff(Diff),
    Wave(Arc<Walk>, Recording),
    /// The job does not write it, so that quitting can never leave half of a file.
    Trace(PathBuf, String),
}

impl State {
    pub fn new(host: &Arc<dyn Host>, document: Document, session: Session) -> Self {
        Self {
            host: host.clone(),
            document,
            session,
            layout: Layout::default(),
            screen: Rect::default(),
            pan: 0,
            search: String::new(),
            history: Vec::new(),
            message: None,
            job: None,
            pane_jobs: PaneJobs::default(),
            shown: None,
            is_learning: false,
            set_aside: None,
        }
    }

    pub fn say(&mut self, message: impl Into<String>) {
        self.message = Some((message.into(), Ink::Plain));
    }

    pub fn warn(&mut self, message: String) {
        self.message = Some((message, Ink::Warning));
    }

    /// There is one at a time, so that its result is about the code that is still shown.
    pub fn start(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Arc<dyn Host>, &Token) -> Result<Finished> + Send + 'static,
    ) -> Result<()> {
        if let Some(job) = &self.job {
            bail!("still {}; Esc cancels that", job.label);
        }
        self.job = Some(Job::start(&self.host, label, work));
        Ok(())
    }

    /// The work that the footer shows, and that `Esc` would cancel.
    pub fn progress(&self) -> Option<String> {
        let (now, for_pane) = (self.host.now(), self.pane_jobs.waiting());
        self.job
            .as_ref()
            .map(|job| job.progress(now))
            .or(for_pane.map(|(_, job)| job.progress(now)))
    }
}
