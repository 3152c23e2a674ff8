//! `waitscope FILE`: the debugger.

use std::path::{Path, PathBuf};

use super::options::{Format, Shared, located};
use super::output::{self, Status};
use super::reports::{self, ExplainArgs, Request};
use super::screen::{Screen, show};
use crate::load;
use crate::ui::Opening;
use crate::workspace::{Launch, Start};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The file to open in the debugger; `-` is standard input
    file: Option<PathBuf>,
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
    let Args { file, line, source, format, screen, shared } = args;
    let Some(file) = file else {
        match screen.look() {
            Some(look) => return show(Opening::Start, look),
            None => definition().print_help()?,
        }
        return Ok(Status::Done);
    };
    let Some(look) = screen.look().filter(|_| format == Format::Text) else {
        if source.is_some() {
            output::notice("--source places the debugger, and does not narrow this report");
        }
        let request = Request { file, format };
        return reports::explain(&ExplainArgs { line, costs: false, request, shared });
    };
    let start = source.or(line.map(Start::Line)).unwrap_or_default();
    let (options, settings) = (shared.load_options(), shared.settings());
    let mut launch = Launch { path: file.clone(), content: None, options, settings, start };
    // Standard input can be read only once, and choosing a target takes a second try.
    if file == Path::new("-") {
        let content =
            load::read_all(std::io::stdin().lock()).map_err(|error| located(&file, error))?;
        (launch.path, launch.content) = ("<stdin>".into(), Some(content));
    }
    show(Opening::File(launch.into()), look).map_err(|error| match error.downcast() {
        Ok(error) => located(&file, error),
        Err(error) => error.context(file.display().to_string()),
    })
}
