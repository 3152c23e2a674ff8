//! The lesson format, which docs/lessons.md describes.
//!
//! Teachers keep these files, so the types hold none of the engine's, and name targets and rules
//! with strings. A page meets the engine only when it is made into an exercise.

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use ron::extensions::Extensions;
use serde::Deserialize;
use twox_hash::XxHash64;

const VERSION: u32 = 2;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lesson {
    /// That of its file.
    #[serde(skip)]
    pub name: String,
    /// Its file's content.
    #[serde(skip)]
    pub source: String,
    version: u32,
    pub title: String,
    pub summary: String,
    pub(super) target: String,
    /// How many work-items run its code. Without this, one wave does.
    #[serde(default)]
    pub(super) workgroup: Option<u32>,
    /// The rules that it explains, each by its name or the beginning of that.
    #[serde(default)]
    pub(super) rules: Vec<String>,
    pub pages: Vec<Page>,
}

/// Once parsed, a text has one line for each paragraph or item of a list, and code has no margin.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Page {
    pub text: String,
    /// Without any, the page goes on with the code of the one before, its task solved.
    pub(super) code: Option<String>,
    pub(super) target: Option<String>,
    /// The line to stand on.
    pub at: Option<u32>,
    pub show: Option<View>,
    pub task: Option<Task>,
    /// For the tasks that the engine cannot solve by itself.
    pub(super) solution: Option<String>,
    #[serde(default)]
    pub choices: Vec<Choice>,
    #[serde(default)]
    pub hints: Vec<String>,
    /// What to say once the task is solved.
    #[serde(default)]
    pub after: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Choice {
    pub text: String,
    #[serde(default)]
    pub(super) right: bool,
    /// Why it is wrong.
    #[serde(default)]
    pub(super) reply: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum View {
    Counters,
    Registers,
    Blocks,
    Lds,
    InFlight,
    /// No code at all.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Task {
    /// Give the numbers that the code has a `?` for.
    Predict,
    /// Change the waits and NOPs until they are enough, and no more.
    Repair,
    /// The same, with no wait or NOP left inside a loop.
    Hoist,
    /// The same as a repair, with barriers too.
    Synchronise,
    /// Rearrange the code until it is as fast as the solution.
    Tune,
    Choose,
}

pub(super) fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// A later format may not parse at all, and its number is the better thing to report.
pub(super) fn stated_version(text: &str) -> Option<u32> {
    let ron::Value::Map(fields) = ron_options().from_str(text).ok()? else { return None };
    fields.get(&ron::Value::String("version".into()))?.clone().into_rust().ok()
}

pub(crate) fn recognises(text: &str) -> bool {
    let mut lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with(['#', '/']));
    lines.next().is_some_and(|first| first.starts_with("Lesson("))
}

impl Lesson {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let lesson = ron_options().from_str::<Self>(text);
        let version = lesson
            .as_ref()
            .map_or_else(|_| stated_version(text).unwrap_or(VERSION), |it| it.version);
        ensure!(
            (1..=VERSION).contains(&version),
            "this lesson has format version {version}, and this waitscope reads versions 1 to {VERSION}"
        );
        let mut lesson =
            lesson.map_err(|error| anyhow!("line {}: {}", error.span.end.line, error.code))?;
        let fits = |size| (1..=1024).contains(&size);
        ensure!(lesson.workgroup.is_none_or(fits), "a workgroup has from 1 to 1024 work-items");
        ensure!(!lesson.pages.is_empty(), "the lesson has no page");
        for Page { text, after, hints, choices, code, solution, .. } in &mut lesson.pages {
            let of_choices = choices.iter_mut().flat_map(|it| [&mut it.text, &mut it.reply]);
            [text, after]
                .into_iter()
                .chain(hints)
                .chain(of_choices)
                .for_each(|it| *it = reflowed(it, version > 1));
            code.iter_mut().chain(solution).for_each(|it| *it = dedented(it));
        }
        Ok(Self { name: name.into(), source: text.into(), ..lesson })
    }

    /// The numbers of the pages that have one, from 0.
    pub fn tasks(&self) -> impl Iterator<Item = usize> {
        self.pages.iter().positions(|page| page.task.is_some())
    }

    /// What progress knows a task by. It stays the same when pages are added or their words change.
    pub(super) fn task_key(&self, page: usize) -> String {
        let (own, mut earlier) = (&self.pages[page], self.pages[..=page].iter().rev());
        let code = earlier.find_map(|it| it.code.as_deref()).unwrap_or_default();
        let lines = code.lines().chain(own.solution.iter().flat_map(|it| it.lines()));
        let words =
            lines.flat_map(|line| line.split(';').next().unwrap_or(line).split_whitespace());
        let (target, choices) =
            (own.target.as_ref().unwrap_or(&self.target), own.choices.iter().map(|it| &*it.text));
        let task = format!("{:?} {target} {}", own.task, words.chain(choices).join(" "));
        format!("{:016x}", XxHash64::oneshot(0, task.as_bytes()))
    }
}

/// Version 1 had no lists, so there a line that begins with a dash just goes on.
fn reflowed(text: &str, has_lists: bool) -> String {
    let lines = text.trim().lines().map(str::trim).collect_vec();
    let paragraphs = lines.split(|line| line.is_empty());
    let parts =
        paragraphs.flat_map(|it| it.chunk_by(|_, next| !(has_lists && next.starts_with("- "))));
    parts.map(|part| part.join(" ")).join("\n")
}

fn dedented(code: &str) -> String {
    textwrap::dedent(&code.replace('\r', "")).trim_start_matches('\n').trim_end().to_owned() + "\n"
}
