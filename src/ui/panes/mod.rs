//! The panes, one to a file. Each turns the [`Scene`] into a [`Sheet`]; borders, scrolling, focus
//! and the mouse are the same for all, and none of their business.

mod advice;
mod blocks;
mod code;
mod compare;
mod costs;
mod counters;
mod join;
mod occupancy;
mod registers;
mod source;
mod timeline;
pub(super) mod why;

use ratatui::layout::Size;

use super::app::App;
use super::session::{Lens, Session};
use super::sheet::{Entry, Sheet};
use super::subject::Subject;
use super::theme::Ink;
use crate::flow::InstrId;
use crate::isa::Target;
use crate::timeline::{History, Row, RowId, State};

/// Where several share a home, the earlier ones are shown first. The name is the title.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, enum_map::Enum)]
pub(crate) enum Pane {
    Code,
    Counters,
    Registers,
    Blocks,
    Why,
    Timeline,
    Join,
    Source,
    Costs,
    Advice,
    Compare,
    Occupancy,
}

/// The part of the screen that a pane appears in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    Centre,
    /// Left of the code on a wide screen, and otherwise as `Side`.
    Left,
    Side,
    Bottom,
}

impl Pane {
    pub fn home(self) -> Home {
        match self {
            Self::Code => Home::Centre,
            Self::Blocks => Home::Left,
            Self::Counters | Self::Registers => Home::Side,
            Self::Why | Self::Timeline | Self::Join | Self::Source => Home::Bottom,
            Self::Costs | Self::Advice | Self::Compare | Self::Occupancy => Home::Bottom,
        }
    }

    pub fn sheet<'a>(self, scene: &'a Scene<'a>, size: Size) -> Sheet<'a> {
        let (width, height) = (size.width.into(), size.height.into());
        match self {
            Self::Code => code::sheet(scene, width),
            Self::Counters => counters::sheet(scene, width, height),
            Self::Registers => registers::sheet(scene, width, height),
            Self::Blocks => blocks::sheet(scene, width),
            Self::Why => why::sheet(scene, width),
            Self::Timeline => timeline::sheet(scene, width),
            Self::Join => join::sheet(scene, width),
            Self::Source => source::sheet(scene, width),
            Self::Costs => costs::sheet(scene, width),
            Self::Advice => advice::sheet(scene, width),
            Self::Compare => compare::sheet(scene, width),
            Self::Occupancy => occupancy::sheet(scene, width),
        }
    }
}

/// A state to show, and the one to mark its changes against.
pub(crate) struct Moment {
    /// Which state it is, such as `all paths`.
    pub caption: String,
    pub state: State,
    pub previous: Option<State>,
    /// The step that it comes before, if it lies on the walk.
    pub step: Option<usize>,
}

/// What the panes of one frame share.
pub(crate) struct Scene<'a> {
    pub app: &'a App,
    pub session: &'a Session,
    pub subject: &'a Subject,
    pub target: &'a Target,
    /// `None` while a long walk is being replayed.
    pub history: Option<&'a History>,
    pub moment: Moment,
}

impl<'a> Scene<'a> {
    pub fn new(app: &'a App) -> Self {
        let (session, history) = (&app.session, app.session.walk.known_history());
        let caption = match (history, session.lens) {
            (None, _) => "all paths…",
            (_, Lens::Merged) => "all paths",
            (_, Lens::Path) => "this path",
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
        };
        let moment = app.modes.iter().rev().find_map(|mode| mode.moment()).unwrap_or_else(of_step);
        let subject = &session.subject;
        Self { app, session, subject, target: subject.target(), history, moment }
    }

    fn prose(&self, text: &str, width: usize) -> Vec<Entry> {
        Entry::prose(text, width, self.target)
    }

    /// Prose under a heading that begins with a line's number.
    fn indented(&self, text: &str, width: usize) -> impl Iterator<Item = Entry> {
        const MARGIN: &str = "       ";
        let lines = self.prose(text, width.saturating_sub(MARGIN.len())).into_iter();
        lines.map(|line| Entry::new(MARGIN, Ink::Plain).then(line))
    }

    fn row_of(&self, id: InstrId) -> RowId {
        self.subject.timeline.rows.of(id)
    }

    /// The instruction that runs next, if the moment lies on the walk.
    fn next_instruction(&self) -> Option<InstrId> {
        self.row_at(self.moment.step?).instruction()
    }

    fn row_at(&self, step: usize) -> Row {
        self.subject.timeline.rows[self.session.walk.row(step)]
    }
}
