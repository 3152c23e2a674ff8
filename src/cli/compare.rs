//! `waitscope compare`.

use std::path::PathBuf;

use rayon::prelude::*;

use super::options::{Format, Shared, each_listing};
use super::{Status, output};
use crate::analysis::compare::compare;
use crate::emit::report::CompareReport;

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
    let (input, settings) = (args.shared.open(&args.file)?, args.shared.settings());
    let (reports, problems) = each_listing(&args.file, &input, |loaded| {
        super::mention_unknown(&loaded.program);
        (loaded.program.functions.par_iter())
            .map(|function| CompareReport::of(&compare(function, settings), settings.policy))
            .reduce(CompareReport::default, CompareReport::merged)
    })?;
    let report = reports.into_iter().fold(CompareReport::default(), CompareReport::merged);
    match args.format {
        Format::Text => output::text(&report)?,
        Format::Json => output::json(&report)?,
    }
    Ok(output::errors(&problems))
}
