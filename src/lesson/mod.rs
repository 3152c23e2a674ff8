//! Lessons: pages of text beside a kernel, some with a task. A lesson holds no answer. The engine
//! judges each attempt, so that a lesson cannot teach what the debugger would contradict.

mod check;
mod handout;
mod task;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use ron::extensions::Extensions;
use serde::Deserialize;

pub(crate) use self::handout::{Contents, Handout};
pub(crate) use self::task::{Exercise, Outcome};
use crate::engine::{Pass, Settings};
use crate::flow::Function;
use crate::ir::TextEncoding;
use crate::load::{self, Options};

const VERSION: u32 = 1;

macro_rules! embedded {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../assets/lessons/", $name, ".ron")))),*]
    };
}

/// In the order of the course.
static BUILT_IN: LazyLock<Vec<Arc<Lesson>>> = LazyLock::new(|| {
    let texts = embedded!(
        "waves" "waiting" "in-order" "scores" "lds" "scalar-loads" "flat" "overwriting" "exports"
        "stores" "gfx12" "joins" "loops" "barriers" "lds-dma" "wait-states" "matrix" "too-much"
    );
    let parse =
        |(name, text)| Lesson::parse(name, text).expect("a test reads every built-in lesson");
    texts.into_iter().map(parse).map(Arc::new).collect()
});

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lesson {
    /// That of its file.
    #[serde(skip)]
    pub name: String,
    version: u32,
    pub title: String,
    pub summary: String,
    target: String,
    /// The rules that it explains, each by its name or the beginning of that.
    #[serde(default)]
    rules: Vec<String>,
    pub pages: Vec<Page>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Page {
    text: String,
    /// Without any, the page goes on with the code of the one before, its task solved.
    code: Option<String>,
    target: Option<String>,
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

/// Assembly for one target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Kernel {
    pub code: String,
    pub target: String,
}

impl Kernel {
    pub fn options(&self) -> Options {
        Options { target: Some(self.target.clone()), ..Options::default() }
    }

    fn load(&self) -> Result<Function> {
        let loaded = load::from_bytes("code", self.code.as_bytes(), &self.options())?;
        if let Some(problem) = loaded.problems.first() {
            bail!("{problem}");
        }
        let function = loaded.program.functions.into_iter().exactly_one();
        function.map_err(|_| anyhow!("the code must be one function"))
    }
}

/// No pass runs, so that the learner sees their own code fail and not the engine's repair of it.
pub(crate) fn settings() -> Settings {
    Settings { passes: enumset::EnumSet::<Pass>::empty(), ..Settings::default() }
}

pub(crate) fn all() -> &'static [Arc<Lesson>] {
    &BUILT_IN
}

/// The lesson that names this rule most exactly.
pub(crate) fn for_rule(rule: &str) -> Option<&'static Arc<Lesson>> {
    let claims =
        all().iter().flat_map(|lesson| lesson.rules.iter().map(move |name| (lesson, name)));
    let claims = claims.filter(|(_, name)| rule.starts_with(*name));
    claims.min_by_key(|(_, name)| std::cmp::Reverse(name.len())).map(|(lesson, _)| lesson)
}

/// A built-in lesson by its name or number, or else a teacher's own by its path.
pub(crate) fn find(wanted: &str) -> Result<Arc<Lesson>> {
    let is_wanted = |(lesson, number): &(&Arc<Lesson>, usize)| {
        lesson.name == wanted || wanted.parse() == Ok(*number)
    };
    if let Some((lesson, _)) = all().iter().zip(1..).find(is_wanted) {
        return Ok(lesson.clone());
    }
    let path = Path::new(wanted);
    ensure!(
        path.exists(),
        "`{wanted}` is neither a lesson nor a file; `waitscope learn` lists them"
    );
    let read = || {
        let (text, _) = TextEncoding::decode(load::read_all(std::fs::File::open(path)?)?);
        Lesson::parse(&path.file_stem().unwrap_or_default().to_string_lossy(), &text)
    };
    read().map(Arc::new).context(wanted.to_owned())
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
        let version = lesson.as_ref().map_or_else(
            |_| ron.from_str::<Head>(text).map_or(VERSION, |head| head.version),
            |lesson| lesson.version,
        );
        ensure!(
            version == VERSION,
            "this lesson has format version {version}, and this waitscope reads version {VERSION}"
        );
        let lesson =
            lesson.map_err(|error| anyhow!("line {}: {}", error.span.end.line, error.code))?;
        ensure!(!lesson.pages.is_empty(), "the lesson has no page");
        Ok(Self { name: name.into(), ..lesson })
    }

    /// The built-in lesson that follows this one.
    pub fn next(&self) -> Option<&'static Arc<Self>> {
        all().iter().skip_while(|each| !std::ptr::eq(Arc::as_ptr(each), self)).nth(1)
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
