//! The lesson format, which docs/lessons.md describes.
//!
//! Teachers keep these files, so the types hold none of the engine's, and name targets and rules
//! with strings. A page meets the engine only when it is made into an exercise.

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use ron::extensions::Extensions;
use serde::Deserialize;

const VERSION: u32 = 1;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lesson {
    /// That of its file.
    #[serde(skip)]
    pub name: String,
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

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Page {
    text: String,
    /// Without any, the page goes on with the code of the one before, its task solved.
    pub(super) code: Option<String>,
    pub(super) target: Option<String>,
    /// The line to stand on.
    pub at: Option<u32>,
    pub show: Option<View>,
    pub task: Option<Task>,
    /// What to say once the task is solved.
    #[serde(default)]
    after: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum View {
    Counters,
    Registers,
    Blocks,
    Lds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Task {
    /// Give the number that the code has a `?` for.
    Predict,
    /// Change the waits and NOPs until they are enough, and no more.
    Repair,
    /// The same, with no wait or NOP left inside a loop.
    Hoist,
}

impl Lesson {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename = "Lesson")]
        struct Head {
            version: u32,
        }
        let ron = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        let lesson = ron.from_str::<Self>(text);
        // A later format may not parse at all, and its number is the better thing to report.
        let stated = |_| ron.from_str::<Head>(text).map_or(VERSION, |head| head.version);
        let version = lesson.as_ref().map_or_else(stated, |lesson| lesson.version);
        ensure!(
            version == VERSION,
            "this lesson has format version {version}, and this waitscope reads version {VERSION}"
        );
        let lesson =
            lesson.map_err(|error| anyhow!("line {}: {}", error.span.end.line, error.code))?;
        let fits = |size| (1..=1024).contains(&size);
        ensure!(lesson.workgroup.is_none_or(fits), "a workgroup has from 1 to 1024 work-items");
        ensure!(!lesson.pages.is_empty(), "the lesson has no page");
        Ok(Self { name: name.into(), ..lesson })
    }
}

impl Page {
    pub fn text(&self) -> String {
        reflowed(&self.text)
    }

    pub fn after(&self) -> String {
        reflowed(&self.after)
    }
}

/// One line for each paragraph.
fn reflowed(text: &str) -> String {
    let lines = text.trim().lines().map(str::trim).collect_vec();
    lines.split(|line| line.is_empty()).map(|paragraph| paragraph.join(" ")).join("\n")
}
