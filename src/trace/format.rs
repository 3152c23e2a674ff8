//! The trace format, which docs/traces.md describes. Version 2 added `written`, `cure`, `opcode`,
//! `cycles` and the sources.
//!
//! These types are a promise: every later waitscope reads what they wrote. So they hold no type of
//! the engine, and name counters, rules and verdicts with strings, which outlive any enum.

use serde::{Deserialize, Serialize};

use super::layout::{on_one_line, one_per_line};

pub(super) const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "WaitscopeTrace", deny_unknown_fields)]
pub(crate) struct Trace {
    pub version: u32,
    /// The program that made it, with its version.
    pub recorder: String,
    /// The name of the file that the code came from, without its folders.
    pub file: String,
    pub options: Options,
    pub functions: Vec<Function>,
    /// The lines of the program that the code was compiled from.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(serialize_with = "one_per_line")]
    pub sources: Vec<Source>,
    /// The whole text, split at each line feed.
    pub code: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Source {
    /// As the code names it.
    pub file: String,
    pub line: u32,
    pub text: String,
}

/// As on the command line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Options {
    pub policy: String,
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub wave: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub features: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub function: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub dump: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub defsym: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub skipped_passes: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub workgroup: Option<[u32; 3]>,
    #[serde(skip_serializing_if = "is_default")]
    pub all_paths: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub unoptimised: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub force_zero: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub expert_scheduling: bool,
}

/// Everything else in it names a row by its place in `rows`, from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Function {
    pub name: String,
    pub target: String,
    /// Whether the file is meant to have its waits already. MIR from before the pass is not.
    pub finished: bool,
    /// The estimate for one wave.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cycles: Option<u64>,
    pub walk: Walk,
    /// In the order of their rows.
    pub decisions: Vec<Decision>,
    pub findings: Vec<Finding>,
    /// The code with the passes' edits in place. Each block begins with a label.
    #[serde(serialize_with = "one_per_line")]
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Walk {
    /// The label of each block that it passes through. Each row of those is one step.
    #[serde(serialize_with = "on_one_line")]
    pub route: Vec<usize>,
    /// Where the user stood, from 0.
    pub step: usize,
    #[serde(serialize_with = "one_per_line")]
    pub bookmarks: Vec<Bookmark>,
    #[serde(skip_serializing_if = "is_default")]
    pub breakpoints: Vec<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub watches: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Bookmark {
    pub row: usize,
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Row {
    /// For an inserted row, the line that it goes before.
    pub line: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Kind,
    pub text: String,
    /// Its name in MIR, which is the same for any spelling and any registers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opcode: String,
    /// The file's text, if the passes have changed it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub written: Option<String>,
    /// For a label, every counter in use on entry. For any other row, those that it changes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counters: Vec<Counter>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Label,
    #[default]
    Instruction,
    /// A wait, a NOP or the like, which has no other purpose.
    Fix,
    /// It leaves no machine code.
    Meta,
}

/// One counter of the scoreboard. Scores above `lower`, up to `upper`, are pending.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Counter {
    pub name: String,
    pub lower: u32,
    pub upper: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub out_of_order: bool,
    /// Oldest first. On a row that is no label, only those that it adds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pending: Vec<Pending>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pending {
    pub score: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub row: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub holds: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Decision {
    pub row: usize,
    /// What it does after the passes; `None` if they removed it.
    #[serde(serialize_with = "on_one_line")]
    pub effect: Option<Effect>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(serialize_with = "on_one_line")]
    pub edit: Option<Edit>,
    pub verdict: String,
    /// If it is too weak, the instructions to write in its place.
    #[serde(default, skip_serializing_if = "is_default")]
    #[serde(serialize_with = "on_one_line")]
    pub cure: Vec<String>,
    pub why: String,
    /// The binding one first.
    #[serde(serialize_with = "one_per_line")]
    pub reasons: Vec<Reason>,
}

/// What a wait or a fix does, however it is spelled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Effect {
    Counts(Vec<(String, u32)>),
    WaitStates(u32),
    Other(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Edit {
    Inserted,
    /// The file has this in its place.
    Was(Effect),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reason {
    pub rule: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub producer: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub consumer: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub register: Option<String>,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Finding {
    pub row: usize,
    pub severity: String,
    pub rule: String,
    pub message: String,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
