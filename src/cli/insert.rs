//! `waitscope insert`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use itertools::Itertools;

use super::listings::{functions_of, unknown_instructions, with_notices};
use super::options::Shared;
use super::{Status, output};
use crate::analysis::{self, Pass, Settings};
use crate::emit::{Edited, Edits};
use crate::load::thread_trace;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Assembly, MIR or a binary; `-` is standard input
    file: PathBuf,
    /// Write here instead of to standard output; this may be FILE itself
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The passes to run
    #[arg(long, value_delimiter = ',', default_value = "waits,hazards")]
    passes: Vec<Pass>,
    /// Also weaken or drop the waits and NOPs that are provably too strict
    #[arg(long)]
    relax: bool,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    let passes = args.passes.iter().copied().collect();
    let settings = Settings { passes, relax: args.relax, ..args.shared.settings() };
    let edit = |function| {
        (Edits::of(&analysis::insert(&function, settings).draft), unknown_instructions(&function))
    };
    let input = args.shared.open_with(&args.file, &edit)?;
    let source = thread_trace::code_in(&args.file).unwrap_or_else(|_| args.file.clone());
    ensure!(
        !(input.is_derived() && output::replaces(args.output.as_deref(), &source)),
        "the result for a binary or a trace is its code as text, which must not replace {}",
        args.file.display()
    );

    let (functions, problems) = functions_of(&args.file, input, &edit)?;
    let functions = with_notices(functions);
    // A function that could not be read would be left without its waits.
    if !problems.is_empty() {
        return Ok(output::errors(&problems));
    }
    let listings = functions.process_results(|functions| Edited::by_listing(functions)).flatten();
    let listings = listings.context(args.file.display().to_string())?;
    output::bytes(args.output.as_deref(), listings.iter().flat_map(Edited::pieces))?;
    Ok(Status::Done)
}
