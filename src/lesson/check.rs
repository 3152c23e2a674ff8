//! Working through a lesson's pages with the engine, which also finds what is wrong with them.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::{Exercise, Kernel, Lesson, Page, Task, View};
use crate::explain::rules;

/// What fits under a kernel on a screen of 80 by 24.
const WIDTH: usize = 76;
const MOST_LINES: usize = 10;
const MOST_LINES_ALONE: usize = 20;

/// For pages of text that come before any code.
const NO_CODE: &str = "s_endpgm\n";

impl Lesson {
    /// One for each page, or an error that lists every fault.
    pub fn exercises(&self) -> Result<Vec<Exercise>> {
        let is_unknown = |name: &&String| !rules().any(|(rule, _)| rule.starts_with(*name));
        let unknown = self.rules.iter().filter(is_unknown);
        let mut faults =
            unknown.map(|name| format!("no rule's name begins with `{name}`")).collect_vec();
        let (mut exercises, mut is_broken) = (Vec::<Exercise>::new(), false);
        for (page, number) in self.pages.iter().zip(1..) {
            // The fault in its code has been told already.
            if is_broken && page.code.is_none() {
                continue;
            }
            let exercise = self.exercise(page, exercises.last());
            is_broken = exercise.is_err();
            match exercise {
                Ok(exercise) => exercises.push(exercise),
                Err(fault) => faults.push(format!("page {number}: {fault:#}")),
            }
        }
        ensure!(faults.is_empty(), faults.join("\n"));
        Ok(exercises)
    }

    fn exercise(&self, page: &Page, previous: Option<&Exercise>) -> Result<Exercise> {
        let is_alone = page.show == Some(View::Text);
        ensure!(
            !is_alone || matches!(page.task, None | Some(Task::Choose)),
            "a page of text alone can only have `task: Choose`"
        );
        let (code, target) = match (&page.code, previous.map(|exercise| &exercise.solved)) {
            (Some(own), _) => (own.clone(), &self.target),
            (None, Some(solved)) => (solved.code.clone(), &solved.target),
            (None, None) if is_alone => (NO_CODE.into(), &self.target),
            (None, None) => bail!("the first page needs code"),
        };
        let kernel = Kernel {
            code,
            target: page.target.as_ref().unwrap_or(target).clone(),
            workgroup: self.workgroup,
        };
        let lines = kernel.code.lines().count() as u32;
        if let Some(line) = page.at.filter(|line| !(1..=lines).contains(line)) {
            bail!("`at` is {line}, but the code has lines 1 to {lines}");
        }
        let question =
            [&page.text].into_iter().chain(page.choices.iter().map(|it| &it.text)).join("\n");
        for text in [&question, &page.after].into_iter().chain(&page.hints) {
            let gaps =
                text.lines().skip(1).filter(|line| is_alone && !line.starts_with("- ")).count();
            let (lines, most) = (
                textwrap::wrap(text, WIDTH).len() + gaps,
                if is_alone { MOST_LINES_ALONE } else { MOST_LINES },
            );
            ensure!(lines <= most, "a text takes {lines} lines, and {most} fit; split it");
        }
        Exercise::new(kernel, page)
    }
}
