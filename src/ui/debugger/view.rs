//! What the panes may know of the debugger's state.

use std::sync::Arc;

use super::layout::Pane;
use super::session::{Paths, Session};
use super::state;
use crate::flow::InstrId;
use crate::isa::{Target, Wait};
use crate::timeline::{History, Rounds, Row, RowId, State};
use crate::ui::theme::Ink;
use crate::ui::widgets::Entry;
use crate::workspace::Snapshot;

/// A state to show, and the one to mark its changes against.
pub(crate) struct Moment {
    /// Which state it is, such as `all paths`.
    pub caption: String,
    pub state: State,
    pub previous: Option<State>,
    /// The step that it comes before, if it lies on the walk.
    pub step: Option<usize>,
    /// The visit of the fixed point that it belongs to, if any.
    pub visit: Option<(Arc<Rounds>, usize)>,
}

/// What the panes of one frame share.
pub(crate) struct View<'a> {
    pub session: &'a Session,
    pub snapshot: &'a Snapshot,
    pub target: &'a Target,
    /// `None` while a long walk is being replayed.
    pub history: Option<&'a History>,
    pub moment: Moment,
    pub focus: Pane,
    pub pan: usize,
    pub search: &'a str,
}

impl<'a> View<'a> {
    /// Without a `moment` of a mode's, it shows the current step's.
    pub fn new(state: &'a state::State, moment: Option<Moment>) -> Self {
        let (session, history) = (&state.session, state.session.walk.known_history());
        let caption = match (history, session.paths) {
            (None, _) => "all paths…",
            (_, Paths::All) => "all paths",
            (_, Paths::This) => "this path",
        };
        let state_before = |step| match history {
            Some(_) => session.state_before(step),
            None => session.timeline().merged_before(session.walk.row(step)),
        };
        let of_step = || Moment {
            caption: caption.into(),
            state: state_before(session.step),
            previous: session.step.checked_sub(1).map(state_before),
            step: Some(session.step),
            visit: None,
        };
        let moment = moment.unwrap_or_else(of_step);
        let snapshot = &session.snapshot;
        let (focus, pan, search) = (state.layout.focus, state.pan, &state.search);
        Self { session, snapshot, target: snapshot.target(), history, moment, focus, pan, search }
    }

    pub fn prose(&self, text: &str, width: usize) -> Vec<Entry> {
        Entry::prose(text, width, self.target)
    }

    /// Prose under a heading that begins with a line's number.
    pub fn indented(&self, text: &str, width: usize) -> impl Iterator<Item = Entry> {
        const MARGIN: &str = "       ";
        let lines = self.prose(text, width.saturating_sub(MARGIN.len())).into_iter();
        lines.map(|line| Entry::new(MARGIN, Ink::Plain).then(line))
    }

    /// Among the rounds, what a wait is so far, if it has yet to become what its row says.
    pub fn provisional(&self, row: RowId) -> Option<Wait> {
        let (rounds, index) = self.moment.visit.as_ref()?;
        rounds.provisional(&self.snapshot.timeline, *index, row)
    }

    pub fn row_of(&self, id: InstrId) -> RowId {
        self.snapshot.timeline.rows.of(id)
    }

    /// The instruction that runs next, if the moment lies on the walk.
    pub fn next_instruction(&self) -> Option<InstrId> {
        self.row_at(self.moment.step?).instruction()
    }

    pub fn row_at(&self, step: usize) -> Row {
        self.snapshot.timeline.rows[self.session.walk.row(step)]
    }
}
