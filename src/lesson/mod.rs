//! Lessons: pages of text beside a kernel, some with a task. The engine judges each attempt on the
//! code, so that a lesson cannot teach what the debugger would contradict.

mod blank;
mod check;
mod course;
mod format;
mod handout;
mod kernel;
mod meaning;
mod progress;
mod repair;
mod task;
#[cfg(test)]
mod tests;

pub(crate) use self::course::{all, find, for_rule};
pub(crate) use self::format::{Lesson, Page, Task, View, recognises};
pub(crate) use self::handout::{Contents, Handout};
pub(crate) use self::kernel::{Kernel, settings};
pub(crate) use self::progress::{Marks, Progress, Record};
pub(crate) use self::task::{Answer, Exercise, Outcome};
