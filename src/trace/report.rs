//! What `replay` prints where there is no terminal.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::{Function, Trace};
use crate::explain::text::{bold, heading, instead, paragraph, printable};
use crate::flow::demangled;

#[derive(Serialize)]
pub(crate) struct Report<'t> {
    recorder: &'t str,
    file: &'t str,
    policy: &'t str,
    /// Whether this version decides the same.
    current: bool,
    waits: Vec<Wait<'t>>,
    bookmarks: Vec<Bookmark<'t>>,
    #[serde(skip)]
    functions: &'t [Function],
}

#[derive(Serialize)]
struct Wait<'t> {
    function: String,
    line: u32,
    text: &'t str,
    written: Option<&'t str>,
    cure: &'t [String],
    inserted: bool,
    removed: bool,
    verdict: &'t str,
    message: &'t str,
    reasons: Vec<Reason<'t>>,
}

#[derive(Serialize)]
struct Reason<'t> {
    rule: &'t str,
    producer_line: Option<u32>,
    consumer_line: Option<u32>,
    message: &'t str,
}

#[derive(Serialize)]
struct Bookmark<'t> {
    function: String,
    line: u32,
    note: &'t str,
}

impl<'t> Report<'t> {
    pub fn of(trace: &'t Trace, current: bool) -> Self {
        let (mut waits, mut bookmarks) = (Vec::new(), Vec::new());
        for function in &trace.functions {
            let name = demangled(&function.name).into_owned();
            let line = |row: usize| function.rows[row].line;
            let reason = |reason: &'t super::format::Reason| Reason {
                rule: &reason.rule,
                producer_line: reason.producer.map(line),
                consumer_line: reason.consumer.map(line),
                message: &reason.message,
            };
            waits.extend(function.decisions.iter().map(|decision| Wait {
                function: name.clone(),
                line: line(decision.row),
                text: &function.rows[decision.row].text,
                written: (!decision.is_inserted()).then(|| function.written(decision.row)),
                cure: &decision.cure,
                inserted: decision.is_inserted(),
                removed: decision.effect.is_none(),
                verdict: &decision.verdict,
                message: &decision.why,
                reasons: decision.reasons.iter().map(reason).collect(),
            }));
            bookmarks.extend(function.walk.bookmarks.iter().map(|each| Bookmark {
                function: name.clone(),
                line: line(each.row),
                note: &each.note,
            }));
        }
        let Trace { recorder, file, options, functions, .. } = trace;
        Self { recorder, file, policy: &options.policy, current, waits, bookmarks, functions }
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, recorder, policy, .. } = self;
        let title = format!("{file}, recorded by {recorder} with policy {policy}");
        writeln!(out, "{}", printable(&title))?;
        for function in self.functions {
            writeln!(out, "\n{}", heading(&demangled(&function.name), &function.target))?;
            let decisions = function.decisions.iter().map(|it| (it.row, it.standing(), &it.why));
            let findings =
                function.findings.iter().filter(|it| function.decision(it.row).is_none());
            let findings = findings.map(|it| (it.row, it.severity.clone(), &it.message));
            let notes =
                function.walk.bookmarks.iter().map(|it| (it.row, "bookmark".into(), &it.note));
            let items = decisions.chain(findings).chain(notes).sorted_by_key(|(row, ..)| *row);
            for (row, label, message) in items {
                let (line, text) = (function.rows[row].line, bold(function.written(row)));
                let (label, instead) = (printable(&label), instead(function.instead(row)));
                writeln!(out, "\n{line:>7}  {text}  [{label}]{instead}")?;
                paragraph(out, message)?;
            }
        }
        Ok(())
    }
}
