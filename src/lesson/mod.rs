//! Lessons: pages of text beside a kernel, some with a task. A lesson holds no answer. The engine
//! judges each attempt, so that a lesson cannot teach what the debugger would contradict.

mod check;
mod course;
mod format;
mod handout;
mod task;
#[cfg(test)]
mod tests;

pub(crate) use self::course::{all, find, for_rule};
pub(crate) use self::format::{Lesson, Page, View};
pub(crate) use self::handout::{Contents, Handout};
pub(crate) use self::task::{Exercise, Kernel, Outcome, settings};
