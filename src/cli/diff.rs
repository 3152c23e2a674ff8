//! `waitscope diff`.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::listings::each_listing;
use super::options::{Format, Shared};
use super::output::{self, Status};
use super::record;
use super::screen::{Screen, show};
use crate::diff::{Diff, Side};
use crate::engine::{Pass, Settings};
use crate::ui::Opening;
use crate::workspace::Launch;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A trace, assembly, MIR or a binary; `-` is standard input
    a: PathBuf,
    /// Another to compare it with
    b: PathBuf,
    /// The passes to run on a side that is no trace
    #[arg(long, value_delimiter = ',', default_value = "waits,hazards")]
    passes: Vec<Pass>,
    /// Print a report, as is done when the output is no terminal
    #[arg(long)]
    format: Option<Format>,
    /// End with status 1 if any wait or NOP differs, or only one side has a function
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    screen: Screen,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    ensure!([&args.a, &args.b] != [Path::new("-"); 2], "only one side can be standard input");
    let mut problems = Vec::new();
    let (a, first) = side(&args.a, args, &mut problems)?;
    let (b, second) = side(&args.b, args, &mut problems)?;
    let diff = Diff::between(a, b);
    let status = if args.exit_code && diff.differs() { Status::Faulty } else { Status::Done };
    match (args.format, args.screen.look().filter(|_| diff.has_changes())) {
        (None, Some(look)) => _ = show(Opening::Diff(diff, [first, second].into()), look)?,
        (format, _) => format.unwrap_or(Format::Text).print(&diff)?,
    }
    Ok(output::errors(&problems).max(status))
}

/// One side, and how to open it in the debugger. A trace counts as it was recorded.
fn side(path: &Path, args: &Args, problems: &mut Vec<String>) -> anyhow::Result<(Side, Launch)> {
    let (name, options) = (path.display().to_string(), args.shared.load_options(path)?);
    let settings =
        Settings { passes: args.passes.iter().copied().collect(), ..args.shared.settings() };
    let mut launch = Launch { path: path.into(), options, settings, ..Launch::default() };
    let input = args.shared.open(path)?;
    if let Some(trace) = input.trace() {
        launch.settings = trace.options.settings().unwrap_or(settings);
        let trace =
            trace.clone().narrowed(launch.options.function.as_deref()).context(name.clone())?;
        return Ok((Side::recorded(&name, &trace), launch));
    }

    let (functions, unread) =
        each_listing(path, &input, |loaded| record::functions(loaded, settings))?;
    problems.extend(unread);
    let functions = functions.into_iter().flatten().collect();
    Ok((Side { name, policy: settings.policy.to_string(), functions }, launch))
}
