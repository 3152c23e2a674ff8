//! What lies over the panes or beneath them and takes the keys for a while. Modes form a stack.

mod confirm;
mod diff;
mod help;
mod lesson;
mod lesson_text;
mod lists;
mod mode;
mod prompt;
mod replay;
mod rounds;

pub(super) use self::confirm::Confirm;
pub(super) use self::diff::DiffMode;
pub(super) use self::help::Help;
pub(super) use self::lesson::LessonMode;
pub(crate) use self::lists::{lesson_entries, menu};
pub(super) use self::mode::{Mode, Reply, moment};
pub(super) use self::prompt::{CommandLine, Search};
pub(super) use self::replay::Replay;
pub(super) use self::rounds::RoundsMode;
