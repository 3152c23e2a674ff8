//! Every wait and fix of a file, with why it is there.

use std::fmt;

use anstyle::AnsiColor;
use itertools::Itertools;
use serde::Serialize;

use super::Report;
use super::costs::MeasuredReport;
use crate::engine::{Analysis, Verdict};
use crate::explain::text::{bold, heading, instead, paragraph, printable};
use crate::explain::{Count, Explainer, Explanation, Status, cost};
use crate::flow::demangled;
use crate::model::lds::Separation;
use crate::model::stalls::Estimate;

#[derive(Debug, Serialize)]
struct ReasonReport {
    rule: &'static str,
    producer_line: Option<u32>,
    consumer_line: Option<u32>,
    register: Option<String>,
    message: String,
}

#[derive(Debug, Serialize)]
struct CounterReport {
    counter: &'static str,
    count: u32,
    written: Option<u32>,
    verdict: Verdict,
}

#[derive(Debug, Serialize)]
struct WaitReport {
    function: String,
    target: String,
    line: u32,
    text: String,
    written: Option<String>,
    cure: Vec<String>,
    inserted: bool,
    changed: bool,
    removed: bool,
    verdict: Verdict,
    uncertain: bool,
    counters: Vec<CounterReport>,
    message: String,
    reasons: Vec<ReasonReport>,
    estimated_cycles: u64,
    measured: Option<MeasuredReport>,
    #[serde(skip)]
    cost: String,
}

#[derive(Debug, Serialize)]
struct LoopReport {
    function: String,
    /// The line of the loop's label.
    line: u32,
    flushed: bool,
    message: String,
}

#[derive(Debug, Serialize)]
struct PairReport {
    /// Each has the access before the barrier first.
    lines: [u32; 2],
    waves: [u32; 2],
    address: u32,
}

#[derive(Debug, Serialize)]
struct BarrierReport {
    function: String,
    target: String,
    line: u32,
    text: String,
    /// Whether LDS needs it; `None` if that is not known.
    needed: Option<bool>,
    separates: Vec<PairReport>,
    message: String,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct ExplainReport {
    waits: Vec<WaitReport>,
    loops: Vec<LoopReport>,
    barriers: Vec<BarrierReport>,
}

impl ExplainReport {
    pub fn of(analysis: &Analysis<'_>) -> Self {
        let (explainer, function) = (Explainer::new(analysis), analysis.draft.function);
        let name = demangled(&function.name).to_string();
        let line_of = |id| explainer.line_number(id);
        let estimate = Estimate::of(&analysis.draft);
        let wait = |explanation: Explanation| WaitReport {
            estimated_cycles: cost::whole(estimate[explanation.id].cycles),
            measured: MeasuredReport::of(&analysis.draft, explanation.id),
            cost: explainer.cost_sentences(explanation.id, &estimate).join(" "),
            function: name.clone(),
            target: function.target.to_string(),
            line: explanation.line,
            text: explanation.text,
            written: explanation.written,
            cure: explanation.cure,
            inserted: explanation.status == Status::Inserted,
            changed: explanation.status == Status::Changed,
            removed: explanation.status == Status::Removed,
            verdict: explanation.verdict,
            uncertain: explanation.is_uncertain,
            counters: (explanation.counters.into_iter())
                .map(|Count { counter, count, written, verdict }| CounterReport {
                    counter: counter.name(&function.target),
                    count,
                    written,
                    verdict,
                })
                .collect(),
            message: explanation.sentences.join(" "),
            reasons: (explanation.reasons.into_iter())
                .map(|reason| ReasonReport {
                    rule: reason.rule,
                    producer_line: reason.producer.map(line_of),
                    consumer_line: reason.consumer.map(line_of),
                    register: reason.register.map(|register| register.to_string()),
                    message: reason.message,
                })
                .collect(),
        };
        let loops = explainer.loops().into_iter().map(|note| LoopReport {
            function: name.clone(),
            line: function[note.header].origin.line,
            flushed: note.is_flushed,
            message: note.message,
        });
        let barrier = |id| {
            let note = explainer.barrier(id)?;
            let pair = |Separation { marks, address }| PairReport {
                lines: marks.each_ref().map(|it| line_of(it.at)),
                waves: marks.map(|it| it.wave),
                address,
            };
            Some(BarrierReport {
                function: name.clone(),
                target: function.target.to_string(),
                line: line_of(id),
                text: analysis.draft.text(id),
                needed: note.is_needed,
                separates: note.pairs.into_iter().map(pair).collect(),
                message: note.sentences.join(" "),
            })
        };
        Self {
            barriers: analysis.draft.ids().filter_map(barrier).collect(),
            waits: explainer.explanations().into_iter().map(wait).collect(),
            loops: loops.collect(),
        }
    }

    /// Keeps what stands on this line or, if nothing does, what has it as producer or consumer.
    pub fn narrow_to(&mut self, line: u32) {
        let involves = |reason: &ReasonReport| {
            [reason.producer_line, reason.consumer_line].contains(&Some(line))
        };
        let is_own = self.waits.iter().any(|wait| wait.line == line);
        self.barriers.retain(|it| {
            it.line == line || (!is_own && it.separates.iter().any(|it| it.lines.contains(&line)))
        });
        self.waits.retain(|wait| {
            if is_own { wait.line == line } else { wait.reasons.iter().any(involves) }
        });
        self.loops.retain(|each| each.line == line);
    }

    pub fn is_empty(&self) -> bool {
        self.waits.is_empty() && self.loops.is_empty() && self.barriers.is_empty()
    }
}

impl Report for ExplainReport {
    fn merged(mut self, other: Self) -> Self {
        self.waits.extend(other.waits);
        self.loops.extend(other.loops);
        self.barriers.extend(other.barriers);
        self
    }
}

impl fmt::Display for WaitReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = [
            (true, self.verdict.name()),
            (self.inserted, "inserted"),
            (self.changed && self.cure.is_empty(), "changed"),
            (self.removed, "removed"),
            (self.uncertain, "uncertain"),
        ];
        let labels = labels.iter().filter(|(holds, _)| *holds).map(|(_, label)| label).join(", ");
        let colour = match self.verdict {
            Verdict::TooWeak => AnsiColor::Red.on_default(),
            verdict if verdict.is_excess() => AnsiColor::Yellow.on_default(),
            _ => AnsiColor::Green.on_default(),
        };
        let text = bold(self.written.as_ref().unwrap_or(&self.text));
        let instead = match &self.cure[..] {
            [] if self.changed => instead(std::slice::from_ref(&self.text)),
            cure => instead(cure),
        };
        writeln!(out, "{:>7}  {text}  {colour}[{labels}]{colour:#}{instead}", self.line)?;
        paragraph(out, &self.message)?;
        if self.cost.is_empty() { Ok(()) } else { paragraph(out, &self.cost) }
    }
}

impl fmt::Display for ExplainReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let by_function = self.waits.iter().chunk_by(|wait| (&wait.function, &wait.target));
        for ((function, target), mut waits) in &by_function {
            writeln!(out, "{}\n", heading(function, target))?;
            waits.try_for_each(|wait| writeln!(out, "{wait}"))?;
        }
        for each in &self.barriers {
            let label = each
                .needed
                .map_or("undecided", |it| if it { "separates" } else { "not needed for LDS" });
            writeln!(
                out,
                "{:>7}  {} in {}  [{label}]",
                each.line,
                bold(&each.text),
                printable(&each.function)
            )?;
            paragraph(out, &each.message)?;
            writeln!(out)?;
        }
        for each in &self.loops {
            writeln!(out, "{:>7}  {}", each.line, bold(&format!("loop in {}", each.function)))?;
            paragraph(out, &each.message)?;
            writeln!(out)?;
        }
        Ok(())
    }
}
