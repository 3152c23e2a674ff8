//! Where a function loses its time, the worst first, and what would help.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::Report;
use crate::engine::Analysis;
use crate::engine::advice::advise;
use crate::explain::text::{bold, heading, instead, paragraph, printable};
use crate::explain::words::counted;
use crate::explain::{Explainer, cost, written_text};
use crate::flow::{Draft, InstrId, demangled};
use crate::model::stalls::{self, Estimate, TripSource};

/// The text form stops after this many; the JSON has all.
const MOST_SHOWN: usize = 15;

#[derive(Debug, Serialize)]
pub(super) struct MeasuredReport {
    hits: u64,
    stall: u64,
}

impl MeasuredReport {
    pub fn of(draft: &Draft<'_>, id: InstrId) -> Option<Self> {
        draft.function.measured(id).map(|each| Self { hits: each.hits, stall: each.stall })
    }
}

#[derive(Debug, Serialize)]
struct StallReport {
    line: u32,
    text: String,
    /// As the file has it; `None` for one that the passes insert.
    written: Option<String>,
    estimated_runs: u64,
    estimated_cycles: u64,
    cause_line: Option<u32>,
    measured: Option<MeasuredReport>,
}

#[derive(Debug, Serialize)]
struct LoopReport {
    line: u32,
    trips: u32,
    trips_source: TripSource,
    estimated_cycles_per_trip: u64,
    estimated_waiting_per_trip: u64,
    #[serde(skip)]
    message: String,
}

#[derive(Debug, Serialize)]
struct AdviceReport {
    line: u32,
    kind: &'static str,
    estimated_gain: u64,
    message: String,
}

#[derive(Debug, Serialize)]
struct FunctionReport {
    function: String,
    target: String,
    estimated_cycles: u64,
    estimated_waiting: u64,
    loops: Vec<LoopReport>,
    stalls: Vec<StallReport>,
    advice: Vec<AdviceReport>,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct CostReport {
    functions: Vec<FunctionReport>,
}

impl CostReport {
    pub fn of(analysis: &Analysis<'_>) -> Self {
        let (draft, function) = (&analysis.draft, analysis.draft.function);
        let (estimate, explainer) = (Estimate::of(draft), Explainer::new(analysis));
        let loops = estimate.loops(function).into_iter().map(|each| LoopReport {
            line: function[each.header].origin.line,
            trips: each.trips,
            trips_source: each.source,
            estimated_cycles_per_trip: cost::whole(each.each_trip.cycles),
            estimated_waiting_per_trip: cost::whole(each.each_trip.waiting),
            message: format!("{} makes {}.", function.block_name(each.header), cost::trips(&each)),
        });
        let stalls = stalls::worst_first(draft, &estimate).into_iter().map(|(id, _)| StallReport {
            line: explainer.line_number(id),
            text: draft.text(id),
            written: written_text(draft, id).map(Into::into),
            estimated_runs: cost::whole(estimate[id].runs),
            estimated_cycles: cost::whole(estimate[id].cycles),
            cause_line: estimate[id].cause.map(|cause| explainer.line_number(cause)),
            measured: MeasuredReport::of(draft, id),
        });
        let advice = advise(analysis, &estimate).into_iter().map(|each| AdviceReport {
            line: explainer.line_number(each.at),
            kind: each.remedy.name(),
            estimated_gain: each.gain,
            message: explainer.advice(&each),
        });
        let report = FunctionReport {
            function: demangled(&function.name).into(),
            target: function.target.to_string(),
            estimated_cycles: cost::whole(estimate.total().cycles),
            estimated_waiting: cost::whole(estimate.total().waiting),
            loops: loops.collect(),
            stalls: stalls.collect(),
            advice: advice.collect(),
        };
        Self { functions: vec![report] }
    }
}

impl Report for CostReport {
    fn merged(mut self, other: Self) -> Self {
        self.functions.extend(other.functions);
        self
    }
}

impl FunctionReport {
    fn ranking(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let measured = self.stalls.iter().filter_map(|each| each.measured.as_ref());
        let measured = measured.map(|each| each.stall as f64).sum1::<f64>();
        let columns = measured.map_or("", |_| "  measured stall      hits share");
        writeln!(out, "   line{columns}  estimated cycles      runs share")?;
        for each in self.stalls.iter().take(MOST_SHOWN) {
            write!(out, "{:>7}", each.line)?;
            match (&each.measured, measured) {
                (Some(MeasuredReport { hits, stall }), Some(total)) => {
                    write!(out, "{stall:>16}{hits:>10}{:>6}", cost::share(*stall as f64, total))?;
                }
                _ => write!(out, "{:1$}", "", columns.len())?,
            }
            let (cycles, runs) = (each.estimated_cycles, each.estimated_runs);
            let share = cost::share(cycles as f64, self.estimated_waiting as f64);
            let shown = each.written.as_ref().unwrap_or(&each.text);
            write!(out, "{cycles:>18}{runs:>10}{share:>6}  {}", printable(shown))?;
            if *shown != each.text {
                out.write_str(&instead(std::slice::from_ref(&each.text)))?;
            }
            each.cause_line.map_or(Ok(()), |line| write!(out, "  ← line {line}"))?;
            writeln!(out)?;
        }
        match self.stalls.len().saturating_sub(MOST_SHOWN) {
            0 => writeln!(out),
            more => writeln!(out, "         and {more} more, which --format json lists\n"),
        }
    }
}

impl fmt::Display for CostReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for function in &self.functions {
            let (cycles, waiting) =
                (function.estimated_cycles as f64, function.estimated_waiting as f64);
            writeln!(out, "{}\n", heading(&function.function, &function.target))?;
            writeln!(out, "  One wave takes {}.", cost::time(stalls::Time { cycles, waiting }))?;
            for each in &function.loops {
                writeln!(out, "  {}", printable(&each.message))?;
            }
            writeln!(out)?;
            if !function.stalls.is_empty() {
                function.ranking(out)?;
            }
            for each in &function.advice {
                let gain = counted(each.estimated_gain, "cycle");
                let share = cost::share(each.estimated_gain as f64, cycles);
                write!(out, "{:>7}  {}", each.line, bold(each.kind))?;
                writeln!(out, "  [an estimated {gain} less, {share}]")?;
                paragraph(out, &each.message)?;
                writeln!(out)?;
            }
        }
        Ok(())
    }
}
