//! `waitscope explain`.

use std::path::PathBuf;

use super::listings::report_on;
use super::options::{Format, Shared};
use super::{Status, output};
use crate::engine::analyse;
use crate::report::{CostReport, ExplainReport};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Assembly, MIR or a binary; `-` is standard input
    pub file: PathBuf,
    /// Only the wait on this line, or the waits that this line's instruction has a part in
    #[arg(long, value_name = "N")]
    pub line: Option<u32>,
    /// Rank the waits by what they cost, and say what would make them cheaper
    #[arg(long, conflicts_with = "line")]
    pub costs: bool,
    #[arg(long, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub shared: Shared,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    if args.costs {
        return costs(args);
    }
    let (mut report, problems) = report_on(&args.file, &args.shared, |function, settings| {
        ExplainReport::of(&analyse(function, settings))
    })?;
    if let Some(line) = args.line {
        report.narrow_to(line);
    }
    if report.is_empty() {
        let place = args.line.map_or_else(|| "this code".into(), |line| format!("line {line}"));
        output::notice(&format!("no wait or NOP has to do with {place}"));
    }
    args.format.print(&report)?;
    Ok(output::errors(&problems))
}

fn costs(args: &Args) -> anyhow::Result<Status> {
    let (report, problems) = report_on(&args.file, &args.shared, |function, settings| {
        CostReport::of(&analyse(function, settings))
    })?;
    args.format.print(&report)?;
    Ok(output::errors(&problems))
}
