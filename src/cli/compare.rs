//! `waitscope compare`.

use std::path::PathBuf;

use super::listings::report_on;
use super::options::{Format, Shared};
use super::{Status, output};
use crate::engine::compare::compare;
use crate::report::CompareReport;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Assembly, MIR or a binary; `-` is standard input
    file: PathBuf,
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    let (report, problems) = report_on(&args.file, &args.shared, |function, settings| {
        CompareReport::of(&compare(function, settings), settings.policy)
    })?;
    args.format.print(&report)?;
    Ok(output::errors(&problems))
}
