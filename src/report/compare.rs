//! Policies side by side.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::Report;
use crate::engine::Policy;
use crate::engine::compare::Outcome;
use crate::explain::comparison::{differences, flushes, name};
use crate::explain::cost::whole;
use crate::explain::text::{bold, heading, paragraph, printable};
use crate::explain::words::counted;
use crate::flow::demangled;
use crate::model::stalls::TripSource;

#[derive(Debug, Serialize)]
struct DifferenceReport {
    /// Of the instruction that the place comes before, or else of the last in its block.
    line: u32,
    baseline: Vec<String>,
    instead: Vec<String>,
    estimated_change: i64,
    reason: String,
}

#[derive(Debug, Serialize)]
struct LoopReport {
    line: u32,
    #[serde(skip)]
    label: String,
    trips: u32,
    trips_source: TripSource,
    estimated_cycles_per_trip: u64,
    /// With its preheader.
    estimated_cycles: u64,
    flush: Option<String>,
}

#[derive(Debug, Serialize)]
struct PolicyReport {
    policy: String,
    waits: u32,
    nop_states: u32,
    estimated_cycles: u64,
    estimated_waiting: u64,
    loops: Vec<LoopReport>,
    differences: Vec<DifferenceReport>,
}

#[derive(Debug, Serialize)]
struct FunctionReport {
    function: String,
    target: String,
    baseline: String,
    policies: Vec<PolicyReport>,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct CompareReport {
    functions: Vec<FunctionReport>,
}

impl PolicyReport {
    fn of(outcome: &Outcome<'_>, baseline: &Outcome<'_>) -> Self {
        let function = outcome.analysis.draft.function;
        let mut flushes = BTreeMap::from_iter(flushes(baseline, outcome));
        let ((waits, nop_states), total) = (outcome.tally(), outcome.estimate.total());
        let loops = outcome.estimate.loops(function).into_iter().map(|cost| LoopReport {
            line: function[cost.header].origin.line,
            label: function.block_name(cost.header),
            trips: cost.trips,
            trips_source: cost.source,
            estimated_cycles_per_trip: whole(cost.each_trip.cycles),
            estimated_cycles: whole(cost.cycles),
            flush: flushes.remove(&cost.header),
        });
        let differences = differences(baseline, outcome).into_iter().map(|each| {
            let ([baseline, instead], line, reason) = (each.texts, each.line, each.reason);
            DifferenceReport { line, baseline, instead, estimated_change: each.cycles, reason }
        });
        Self {
            policy: name(outcome),
            waits,
            nop_states,
            estimated_cycles: whole(total.cycles),
            estimated_waiting: whole(total.waiting),
            loops: loops.collect(),
            differences: differences.collect(),
        }
    }
}

impl CompareReport {
    pub fn of(outcomes: &[Outcome<'_>], baseline: Policy) -> Self {
        let baseline = outcomes.iter().find(|each| each.policy == Some(baseline));
        let report = baseline.map(|baseline| FunctionReport {
            function: demangled(&baseline.analysis.draft.function.name).into(),
            target: baseline.analysis.draft.target().to_string(),
            baseline: name(baseline),
            policies: outcomes.iter().map(|each| PolicyReport::of(each, baseline)).collect(),
        });
        Self { functions: report.into_iter().collect() }
    }
}

impl Report for CompareReport {
    fn merged(mut self, other: Self) -> Self {
        self.functions.extend(other.functions);
        self
    }
}

impl FunctionReport {
    fn table(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut row = |title: &str, cell: &dyn Fn(&PolicyReport) -> String| {
            let cells = self.policies.iter().map(|each| format!("{:>13}", cell(each)));
            writeln!(out, "  {:<20}{}", printable(title), cells.format(""))
        };
        let baseline = self.policies.iter().find(|each| each.policy == self.baseline);
        let cycles = baseline.map_or(0, |each| each.estimated_cycles).max(1) as f64;
        row("", &|each| each.policy.clone())?;
        row("waits", &|each| each.waits.to_string())?;
        row("NOP wait states", &|each| each.nop_states.to_string())?;
        row("estimated cycles", &|each| each.estimated_cycles.to_string())?;
        row(&format!("  against {}", self.baseline), &|each| {
            format!("{:+.1}%", 100.0 * (each.estimated_cycles as f64 / cycles - 1.0))
        })?;
        row("  waiting", &|each| each.estimated_waiting.to_string())?;
        for (index, the_loop) in baseline.iter().flat_map(|each| &each.loops).enumerate() {
            let title = format!("  trip of {}", the_loop.label);
            row(&title, &|each| each.loops[index].estimated_cycles_per_trip.to_string())?;
        }
        row("differences", &|each| each.differences.len().to_string())
    }
}

impl fmt::Display for CompareReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelt = |texts: &[String]| match texts {
            [] => "nothing".into(),
            _ => printable(&texts.join("; ")).into_owned(),
        };
        for function in &self.functions {
            writeln!(out, "{}\n", heading(&function.function, &function.target))?;
            function.table(out)?;
            writeln!(out)?;
            for policy in function.policies.iter().filter(|each| !each.differences.is_empty()) {
                let title = format!("{} against {}", policy.policy, function.baseline);
                writeln!(out, "  {}\n", bold(&title))?;
                for each in &policy.loops {
                    let Some(flush) = &each.flush else { continue };
                    writeln!(out, "{:>7}  {}", each.line, bold(&format!("loop {}", each.label)))?;
                    paragraph(out, flush)?;
                    writeln!(out)?;
                }
                for each in &policy.differences {
                    let (instead, baseline) = (spelt(&each.instead), spelt(&each.baseline));
                    let amount = counted(each.estimated_change.unsigned_abs(), "cycle");
                    let way = if each.estimated_change < 0 { "less" } else { "more" };
                    write!(out, "{:>7}  {} in place of {baseline}", each.line, bold(&instead))?;
                    writeln!(out, "  [an estimated {amount} {way} here]")?;
                    paragraph(out, &each.reason)?;
                    writeln!(out)?;
                }
            }
        }
        Ok(())
    }
}
