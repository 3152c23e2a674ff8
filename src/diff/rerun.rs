//! What this version of waitscope makes of a trace's code, with the trace's options.

use anyhow::Result;

use super::{Diff, Side};
use crate::timeline::Timeline;
use crate::trace::{Function, Trace};
use crate::{load, parallel};

pub(crate) struct Rerun<'t> {
    trace: &'t Trace,
    functions: Result<Vec<Function>>,
}

impl<'t> Rerun<'t> {
    pub fn of(trace: &'t Trace) -> Self {
        let analyse = || {
            let settings = trace.options.settings()?;
            let options = trace.options.under(&load::Options::default());
            let program = load::from_bytes(&trace.file, &trace.code(), &options)?.program;
            let again = |recorded: &Function| {
                let function = program.functions[recorded.place_in(&program)?].clone();
                Ok(Function::of(&Timeline::new(function, settings)))
            };
            parallel::try_map(&trace.functions, again)
        };
        Self { trace, functions: analyse() }
    }

    /// From the record to this version; `None` if this version cannot analyse the code.
    pub fn diff(&self) -> Option<Diff> {
        let recorded = Side::recorded("as recorded", self.trace);
        let functions = self.functions.as_ref().ok()?.clone();
        let now = Side { name: "this version".into(), policy: recorded.policy.clone(), functions };
        Some(Diff::between(recorded, now))
    }

    /// What to tell the user, unless this version decides all the same.
    pub fn disagreement(&self) -> Option<String> {
        let is_same = |(recorded, now)| agrees(recorded, now, self.trace.version);
        let difference = match &self.functions {
            Ok(functions) if self.trace.functions.iter().zip(functions).all(is_same) => {
                return None;
            }
            Ok(_) => match self.diff().filter(Diff::has_changes) {
                Some(diff) => format!("would decide otherwise: {}", diff.summary()),
                None => "has the same waits, but other reasons, findings or states".into(),
            },
            Err(error) => format!("cannot analyse it: {error:#}"),
        };
        Some(format!("This is what {} recorded. This version {difference}.", self.trace.recorder))
    }
}

/// Whether `now` decides what was `recorded`. A sentence that is only put better is no other
/// decision, and nor is `too-weak` where the record's format had no such verdict.
fn agrees(recorded: &Function, now: &Function, version: u32) -> bool {
    let is_newly_weak = |row: usize| {
        version == 1 && now.decision(row).is_some_and(|decision| !decision.cure.is_empty())
    };
    let substance = |function: &Function| {
        let Function { mut rows, mut decisions, mut findings, .. } = function.clone();
        rows.iter_mut().for_each(|row| (row.written, row.opcode) = <_>::default());
        decisions.retain(|decision| !is_newly_weak(decision.row));
        for decision in &mut decisions {
            decision.why.clear();
            for reason in &mut decision.reasons {
                reason.message.clear();
                // With no register between them, the consumer is one example among several.
                reason.consumer.take_if(|_| reason.register.is_none());
            }
        }
        findings.retain(|finding| !is_newly_weak(finding.row));
        findings.iter_mut().for_each(|finding| finding.message.clear());
        (rows, decisions, findings)
    };
    substance(recorded) == substance(now)
}
