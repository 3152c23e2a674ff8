//! `waitscope explain`, `compare` and `occupancy`: one report on all the functions of a file.

use std::convert::identity;
use std::fmt::Display;
use std::num::ParseIntError;
use std::path::PathBuf;

use super::listings::{each_function, unknown_instructions, with_notices};
use super::options::{Format, Shared};
use super::output::{self, Status};
use crate::engine::{self, analyse};
use crate::flow::Function;
use crate::load::triton;
use crate::model::occupancy::{Bounds, Occupancy, Overrides};
use crate::report::{CompareReport, CostReport, ExplainReport, OccupancyReport, Report};

const OVERRIDES: &str = "In place of what the file says";

#[derive(clap::Args)]
pub(super) struct Request {
    /// Assembly, MIR or a binary; `-` is standard input
    pub file: PathBuf,
    #[arg(long, default_value = "text")]
    pub format: Format,
}

#[derive(clap::Args)]
pub(super) struct ExplainArgs {
    /// Only the wait on this line, or the waits that this line's instruction has a part in
    #[arg(long, value_name = "N")]
    pub line: Option<u32>,
    /// Rank the waits by what they cost, and say what would make them cheaper
    #[arg(long, conflicts_with = "line")]
    pub costs: bool,
    #[command(flatten)]
    pub request: Request,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(clap::Args)]
pub(super) struct CompareArgs {
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
pub(super) struct OccupancyArgs {
    #[command(flatten)]
    request: Request,
    /// VGPRs for each wave, without the AGPRs
    #[arg(long, value_name = "N", help_heading = OVERRIDES)]
    vgprs: Option<u32>,
    /// AGPRs for each wave
    #[arg(long, value_name = "N", help_heading = OVERRIDES)]
    agprs: Option<u32>,
    /// SGPRs for each wave, with VCC and the other reserved ones
    #[arg(long, value_name = "N", help_heading = OVERRIDES)]
    sgprs: Option<u32>,
    /// Threads in a workgroup: one size, or the least and the most
    #[arg(long, value_name = "N[,N]", value_parser = one_or_two, help_heading = OVERRIDES)]
    workgroup_size: Option<(u32, Option<u32>)>,
    /// The waves per EU to ask LLVM for
    #[arg(long, value_name = "MIN[,MAX]", value_parser = one_or_two, help_heading = OVERRIDES)]
    waves_per_eu: Option<(u32, Option<u32>)>,
    #[command(flatten)]
    shared: Shared,
}

fn one_or_two(text: &str) -> Result<(u32, Option<u32>), ParseIntError> {
    match text.split_once(',') {
        Some((first, second)) => Ok((first.trim().parse()?, Some(second.trim().parse()?))),
        None => Ok((text.parse()?, None)),
    }
}

impl Request {
    /// Prints the report that `combine` makes of what `visit` makes of each function.
    fn print<T: Send, R: Report + Display>(
        &self,
        shared: &Shared,
        visit: impl Fn(&Function) -> T + Sync,
        combine: impl FnOnce(Vec<T>) -> R,
    ) -> anyhow::Result<Status> {
        let (parts, problems) = each_function(&self.file, shared, visit)?;
        self.format.print(&combine(parts))?;
        Ok(output::errors(&problems))
    }

    /// The same for a report of the engine's, whose guesses the user should hear of.
    fn print_analysis<R: Report + Display>(
        &self,
        shared: &Shared,
        of: impl Fn(&Function) -> R + Sync,
        finish: impl FnOnce(R) -> R,
    ) -> anyhow::Result<Status> {
        let visit = |function: &Function| (of(function), unknown_instructions(function));
        self.print(shared, visit, |parts| finish(with_notices(parts).fold(R::default(), R::merged)))
    }
}

pub(super) fn explain(args: &ExplainArgs) -> anyhow::Result<Status> {
    let (ExplainArgs { line, costs, request, shared }, settings) = (args, args.shared.settings());
    if *costs {
        return request.print_analysis(
            shared,
            |it| CostReport::of(&analyse(it, settings)),
            identity,
        );
    }
    let narrow = |mut report: ExplainReport| {
        line.iter().for_each(|line| report.narrow_to(*line));
        if report.is_empty() {
            let place = line.map_or_else(|| "this code".into(), |line| format!("line {line}"));
            output::notice(&format!("no wait or NOP has to do with {place}"));
        }
        report
    };
    request.print_analysis(shared, |it| ExplainReport::of(&analyse(it, settings)), narrow)
}

pub(super) fn compare(CompareArgs { request, shared }: &CompareArgs) -> anyhow::Result<Status> {
    let settings = shared.settings();
    let of =
        |it: &Function| CompareReport::of(&engine::compare::compare(it, settings), settings.policy);
    request.print_analysis(shared, of, identity)
}

pub(super) fn occupancy(args: &OccupancyArgs) -> anyhow::Result<Status> {
    let OccupancyArgs { vgprs, agprs, sgprs, waves_per_eu, .. } = *args;
    let workgroup = args.workgroup_size.map(|(min, max)| Bounds { min, max: max.unwrap_or(min) });
    let given = Overrides { vgprs, agprs, sgprs, launch_lds: None, workgroup, waves_per_eu };
    let launch = triton::Launch::beside(&args.request.file);
    let report_on = |function: &Function| {
        let own = launch.as_ref().filter(|launch| launch.name == function.name);
        let overrides = own.map_or(given, |launch| {
            given.launched(launch.num_warps, launch.shared, &function.target)
        });
        (
            function.attributes.is_entry,
            OccupancyReport::of(function, Occupancy::of(function, overrides)),
        )
    };
    args.request.print(&args.shared, report_on, |reports| {
        // A callee runs in its caller's waves, so it is shown only where there is no kernel.
        let has_kernel = reports.iter().any(|(is_entry, _)| *is_entry);
        let shown = reports.into_iter().filter(|(is_entry, _)| *is_entry == has_kernel);
        shown.map(|(_, report)| report).fold(OccupancyReport::default(), OccupancyReport::merged)
    })
}
