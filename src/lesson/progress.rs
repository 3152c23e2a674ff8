//! What a learner has done. The same file is kept between visits, and handed in to a teacher.
//!
//! It holds answers and no marks, so a teacher's program judges each again.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::format::{Lesson, ron_options, stated_version};
use super::task::{Answer, Exercise, Outcome};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Progress {
    version: u32,
    #[serde(default)]
    pub student: String,
    /// By lesson, and by [`Lesson::task_key`].
    lessons: BTreeMap<String, BTreeMap<String, Record>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Record {
    /// One that was right.
    pub answer: Option<Answer>,
    /// The help that was taken before that.
    pub hints: usize,
    pub was_shown: bool,
}

/// Counts of tasks, and of hints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    pub tasks: usize,
    pub solved: usize,
    /// Solved too, but only after a look at the answer.
    pub shown: usize,
    /// Handed in with an answer that is wrong.
    pub rejected: usize,
    pub hints: usize,
}

impl Default for Progress {
    fn default() -> Self {
        Self { version: VERSION, student: String::new(), lessons: BTreeMap::new() }
    }
}

impl Progress {
    pub fn parse(text: &str) -> Result<Self> {
        let version = stated_version(text).unwrap_or(VERSION);
        ensure!(
            version == VERSION,
            "this has format version {version}, and this waitscope reads version {VERSION}"
        );
        ron_options()
            .from_str(text)
            .map_err(|error| anyhow!("line {}: {}", error.span.end.line, error.code))
    }

    pub fn to_text(&self) -> Result<String> {
        Ok(ron_options()
            .to_string_pretty(self, ron::ser::PrettyConfig::new().depth_limit(3).new_line("\n"))?
            + "\n")
    }

    pub fn of(&self, lesson: &Lesson, page: usize) -> Option<&Record> {
        self.lessons.get(&lesson.name)?.get(&lesson.task_key(page))
    }

    /// Once a task is solved, its record stands.
    pub fn note(&mut self, lesson: &Lesson, page: usize, change: impl FnOnce(&mut Record)) {
        let record = self
            .lessons
            .entry(lesson.name.clone())
            .or_default()
            .entry(lesson.task_key(page))
            .or_default();
        if record.answer.is_none() {
            change(record);
        }
    }

    /// How many of a lesson's tasks have an answer, and how many there are.
    pub fn count(&self, lesson: &Lesson) -> (usize, usize) {
        let is_answered =
            |page: &usize| self.of(lesson, *page).is_some_and(|it| it.answer.is_some());
        (lesson.tasks().filter(is_answered).count(), lesson.tasks().count())
    }

    pub fn lesson_names(&self) -> impl Iterator<Item = &str> {
        self.lessons.keys().map(String::as_str)
    }

    pub fn marks(&self, lesson: &Lesson, exercises: &[Exercise]) -> Marks {
        let mut marks = Marks { tasks: lesson.tasks().count(), ..Marks::default() };
        for (page, record) in lesson.tasks().filter_map(|page| Some((page, self.of(lesson, page)?)))
        {
            marks.hints += record.hints.min(lesson.pages[page].hints.len());
            let Some(answer) = &record.answer else { continue };
            *match exercises[page].judge_answer(answer) {
                Outcome::Right if record.was_shown => &mut marks.shown,
                Outcome::Right => &mut marks.solved,
                _ => &mut marks.rejected,
            } += 1;
        }
        marks
    }
}
