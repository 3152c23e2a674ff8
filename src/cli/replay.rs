//! `waitscope replay`.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::options::Format;
use super::output::{self, Status};
use super::screen::{Screen, show};
use crate::diff::Rerun;
use crate::load;
use crate::trace::Trace;
use crate::trace::report::Report;
use crate::ui::{self, Opening};

#[derive(clap::Args)]
pub(super) struct Args {
    /// `-` is standard input
    #[arg(value_name = "TRACE.ron")]
    trace: PathBuf,
    /// Play the walk at once, at this many steps a second
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(ui::FASTEST)))]
    speed: Option<u32>,
    /// Only the function of this name
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Print a report, as is done when the output is no terminal
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    screen: Screen,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    let trace = read(args).with_context(|| args.trace.display().to_string())?;
    if let Some(look) = args.screen.look().filter(|_| args.format.is_none()) {
        return show(Opening::Trace(trace.into(), args.speed), look);
    }
    let rerun = Rerun::of(&trace);
    let disagreement = rerun.disagreement();
    disagreement.iter().for_each(|message| output::notice(message));
    let report = Report::of(&trace, disagreement.is_none());
    let format = args.format.unwrap_or(Format::Text);
    let diff = disagreement.filter(|_| format == Format::Text).and_then(|_| rerun.diff());
    match diff.filter(|diff| diff.has_changes()) {
        Some(diff) => output::text(&format_args!("{report}\n{diff}"))?,
        None => format.print(&report)?,
    }
    Ok(Status::Done)
}

fn read(args: &Args) -> anyhow::Result<Trace> {
    let bytes = match args.trace == Path::new("-") {
        true => load::read_all(std::io::stdin().lock())?,
        false => load::read_all(File::open(&args.trace)?)?,
    };
    Ok(Trace::read(bytes)?.narrowed(args.function.as_deref())?)
}
