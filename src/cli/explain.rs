//! `waitscope explain`.

use std::path::PathBuf;

use rayon::prelude::*;

use super::options::{Format, Shared, each_listing};
use super::{Status, output};
use crate::analysis::analyse;
use crate::emit::report::{CostReport, ExplainReport};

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
    let (input, settings) = (args.shared.open(&args.file)?, args.shared.settings());
    let (reports, problems) = each_listing(&args.file, &input, |loaded| {
        super::mention_unknown(&loaded.program);
        let functions = loaded.program.functions.par_iter();
        functions
            .map(|function| ExplainReport::of(&analyse(function, settings)))
            .reduce(ExplainReport::default, ExplainReport::merged)
    })?;
    let mut report = reports.into_iter().fold(ExplainReport::default(), ExplainReport::merged);
    if let Some(line) = args.line {
        report.narrow_to(line);
    }
    if report.is_empty() {
        let place = args.line.map_or_else(|| "this code".into(), |line| format!("line {line}"));
        output::notice(&format!("no wait or NOP has to do with {place}"));
    }
    match args.format {
        Format::Text => output::text(&report)?,
        Format::Json => output::json(&report)?,
    }
    Ok(output::errors(&problems))
}

fn costs(args: &Args) -> anyhow::Result<Status> {
    let (input, settings) = (args.shared.open(&args.file)?, args.shared.settings());
    let (reports, problems) = each_listing(&args.file, &input, |loaded| {
        super::mention_unknown(&loaded.program);
        (loaded.program.functions.par_iter())
            .map(|function| CostReport::of(&analyse(function, settings)))
            .reduce(CostReport::default, CostReport::merged)
    })?;
    let report = reports.into_iter().fold(CostReport::default(), CostReport::merged);
    match args.format {
        Format::Text => output::text(&report)?,
        Format::Json => output::json(&report)?,
    }
    Ok(output::errors(&problems))
}
