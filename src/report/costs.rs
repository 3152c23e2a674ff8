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
use crate::load::assembly::radv::shader_identity;
use crate::model::stalls::{self, Estimate, TripSource};

/// The text form stops after so many stalls, and source lines; the JSON has all.
const MOST_SHOWN: usize = 15;
const MOST_SOURCES: usize = 8;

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
struct SourceReport {
    source: String,
    estimated_cycles: u64,
    estimated_waiting: u64,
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
    line: u32,
    /// Of a shader in a log.
    identity: Option<String>,
    waves_per_simd: u32,
    /// That a thread trace saw.
    measured_waves: Option<u64>,
    estimated_cycles: u64,
    estimated_waiting: u64,
    source_lines: Vec<SourceReport>,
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
        let source_lines =
            estimate.source_lines(draft).into_iter().map(|(place, time)| SourceReport {
                source: function.listing.describe(place),
                estimated_cycles: cost::whole(time.cycles),
                estimated_waiting: cost::whole(time.waiting),
            });
        let report = FunctionReport {
            line: function.blocks[0].origin.line,
            identity: shader_identity(function),
            waves_per_simd: estimate.waves,
            measured_waves: function.measured(InstrId(0)).map(|first| first.hits),
            source_lines: source_lines.collect(),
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
    /// Shaders of one stage have one name.
    fn title(&self) -> String {
        match &self.identity {
            Some(identity) => format!("{} {identity}", self.function),
            None => self.function.clone(),
        }
    }

    fn sources(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "  estimated cycles share stalled  source line")?;
        for each in self.source_lines.iter().take(MOST_SOURCES) {
            let (cycles, waiting) = (each.estimated_cycles as f64, each.estimated_waiting as f64);
            let [share, stalled] =
                [cost::share(cycles, self.estimated_cycles as f64), cost::share(waiting, cycles)];
            writeln!(out, "{cycles:>18}{share:>6}{stalled:>8}  {}", printable(&each.source))?;
        }
        writeln!(out)
    }

    fn ranking(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let measured = self.stalls.iter().filter_map(|each| each.measured.as_ref());
        let measured = measured.map(|each| each.stall as f64).sum1::<f64>();
        let columns = measured.map_or("", |_| "  measured cycles      runs share");
        writeln!(out, "   line{columns}  estimated cycles      runs share")?;
        for each in self.stalls.iter().take(MOST_SHOWN) {
            write!(out, "{:>7}", each.line)?;
            match (&each.measured, measured) {
                (Some(MeasuredReport { hits, stall }), Some(total)) => {
                    let [cycles, runs] = [stall, hits].map(|all| {
                        cost::whole(*all as f64 / self.measured_waves.unwrap_or(1).max(1) as f64)
                    });
                    write!(out, "{cycles:>17}{runs:>10}{:>6}", cost::share(*stall as f64, total))?;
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
        let worst_first =
            self.functions.iter().sorted_by_key(|it| std::cmp::Reverse(it.estimated_cycles));
        if self.functions.len() > 1 {
            writeln!(out, "   line  estimated cycles stalled  function")?;
            for each in worst_first.clone() {
                let (line, cycles) = (each.line, each.estimated_cycles);
                let stalled = cost::share(each.estimated_waiting as f64, cycles as f64);
                writeln!(out, "{line:>7}{cycles:>18}{stalled:>8}  {}", printable(&each.title()))?;
            }
            writeln!(out)?;
        }
        for function in worst_first {
            let (cycles, waiting) =
                (function.estimated_cycles as f64, function.estimated_waiting as f64);
            writeln!(out, "{}\n", heading(&function.title(), &function.target))?;
            writeln!(
                out,
                "  {}",
                cost::summary(stalls::Time { cycles, waiting }, function.waves_per_simd)
            )?;
            for each in &function.loops {
                writeln!(out, "  {}", printable(&each.message))?;
            }
            writeln!(out)?;
            if !function.stalls.is_empty() {
                function.ranking(out)?;
            }
            if !function.source_lines.is_empty() {
                function.sources(out)?;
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
