//! `waitscope occupancy`.

use std::num::ParseIntError;
use std::path::PathBuf;

use super::listings::each_function;
use super::options::{Format, Shared};
use super::{Status, output};
use crate::flow::Function;
use crate::load::triton;
use crate::model::occupancy::{Bounds, Occupancy, Overrides};
use crate::report::{OccupancyReport, Report};

const OVERRIDES: &str = "In place of what the file says";

#[derive(clap::Args)]
pub(super) struct Args {
    /// Assembly, MIR or a binary; `-` is standard input
    file: PathBuf,
    #[arg(long, default_value = "text")]
    format: Format,
    /// VGPRs for each wave, without the AGPRs
    #[arg(long, value_name = "N", help_heading = OVERRIDES)]
    vgprs: Option<u32>,
    /// AGPRs for each wave
    #[arg(long, value_name = "N", help_heading = OVERRIDES)]
    agprs: Option<u32>,
    /// SGPRs for each wave, with VCC and the other reserved ones
    #[arg(long, value_name = "N", help_heading = OVERRIDES)]
    sgprs: Option<u32>,
    /// All the LDS of a workgroup, static and dynamic
    #[arg(long, value_name = "BYTES", help_heading = OVERRIDES)]
    lds: Option<u32>,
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

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    let Args { vgprs, agprs, sgprs, lds, waves_per_eu, .. } = *args;
    let workgroup = args.workgroup_size.map(|(min, max)| Bounds { min, max: max.unwrap_or(min) });
    let given = Overrides { vgprs, agprs, sgprs, lds, launch_lds: None, workgroup, waves_per_eu };
    let launch = triton::Launch::beside(&args.file);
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
    let (reports, problems) = each_function(&args.file, &args.shared, report_on)?;
    // A callee runs in its caller's waves, so it is shown only where there is no kernel.
    let has_kernel = reports.iter().any(|(is_entry, _)| *is_entry);
    let report = reports
        .into_iter()
        .filter_map(|(is_entry, report)| (is_entry == has_kernel).then_some(report))
        .fold(OccupancyReport::default(), OccupancyReport::merged);
    args.format.print(&report)?;
    Ok(output::errors(&problems))
}
