//! `waitscope FILE`: the debugger.

use std::path::PathBuf;

use anyhow::ensure;

use super::options::{Format, Shared, located};
use super::output::{self, Status};
use super::reports::{self, ExplainArgs, Request};
use super::screen::{Screen, show};
use crate::report::printable;
use crate::ui::Opening;
use crate::workspace::Start;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The file to open in the debugger, or several to choose from; `-` is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Start at this line
    #[arg(long, value_name = "N")]
    line: Option<u32>,
    /// Start at the code for this source line, such as kernel.py:42
    #[arg(long, value_name = "FILE:N", value_parser = source_line, conflicts_with = "line")]
    source: Option<Start>,
    /// The form of the report that is printed when the output is no terminal
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    screen: Screen,
    #[command(flatten)]
    shared: Shared,
}

fn source_line(place: &str) -> Result<Start, &'static str> {
    let parsed = place.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
    let (file, line) = parsed.ok_or("write it as FILE:LINE")?;
    Ok(Start::Source(file.into(), line))
}

/// `definition` is that of the whole command line, for its help.
pub(super) fn run(args: Args, definition: fn() -> clap::Command) -> anyhow::Result<Status> {
    let Args { files, line, source, format, screen, shared } = args;
    let Some(first) = files.first() else {
        match screen.look() {
            Some(look) => return show(Opening::Start, look),
            None => definition().print_help()?,
        }
        return Ok(Status::Done);
    };
    let Some(look) = screen.look().filter(|_| format == Format::Text) else {
        ensure!(
            files.len() == 1 || format == Format::Text,
            "a JSON report is of one file, and {} were given",
            files.len()
        );
        if source.is_some() {
            output::notice("--source places the debugger, and does not narrow this report");
        }
        let explain = |file: &PathBuf| {
            if files.len() > 1 {
                output::text(&format_args!("==> {} <==\n", printable(&file.to_string_lossy())))?;
            }
            let request = Request { file: file.clone(), format };
            reports::explain(&ExplainArgs { line, costs: false, request, shared: shared.clone() })
        };
        let statuses =
            files.iter().map(|file| explain(file).unwrap_or_else(|error| output::fail(&error)));
        return Ok(statuses.fold(Status::Done, Status::max));
    };
    let start = source.or(line.map(Start::Line)).unwrap_or_default();
    let launches = files.iter().map(|file| shared.launch(file, start.clone()));
    let opening = match <[_; 1]>::try_from(launches.collect::<anyhow::Result<Vec<_>>>()?) {
        Ok([only]) => Opening::File(only.into()),
        Err(several) => Opening::Files(several),
    };
    show(opening, look).map_err(|error| match error.downcast() {
        Ok(error) => located(first, error),
        Err(error) => error.context(first.display().to_string()),
    })
}
