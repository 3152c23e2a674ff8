//! `waitscope FILE`: the debugger.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::CommandFactory;

use super::options::{Format, Shared, located};
use super::{Cli, Status, explain, output};
use crate::ui;
use crate::ui::{Launch, Look, Start, Theme};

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

/// The options of every command that takes over the terminal.
#[derive(clap::Args)]
pub(super) struct Screen {
    /// The colours; by default the terminal's own, or none if NO_COLOR is set
    #[arg(long, help_heading = "Screen")]
    theme: Option<Theme>,
    /// Draw with ASCII characters only
    #[arg(long, help_heading = "Screen")]
    ascii: bool,
}

impl Screen {
    /// `None` if the output is no terminal that can be drawn on.
    pub fn look(&self) -> Option<Look> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let theme = self.theme.unwrap_or_else(Theme::from_environment);
        (std::io::stdout().is_terminal() && !is_dumb).then_some(Look { theme, ascii: self.ascii })
    }
}

fn source_line(place: &str) -> Result<Start, &'static str> {
    let parsed = place.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
    let (file, line) = parsed.ok_or("write it as FILE:LINE")?;
    Ok(Start::Source(file.into(), line))
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    let Args { file, line, source, format, screen, shared } = args;
    let Some(file) = file else {
        match screen.look() {
            Some(look) => ui::start(look)?,
            None => Cli::command().print_help()?,
        }
        return Ok(Status::Done);
    };
    let Some(look) = screen.look().filter(|_| format == Format::Text) else {
        if source.is_some() {
            output::notice("--source places the debugger, and does not narrow this report");
        }
        return explain::run(&explain::Args { file, line, costs: false, format, shared });
    };
    let start = source.or(line.map(Start::Line)).unwrap_or_default();
    let (options, settings) = (shared.load_options(), shared.settings());
    let launch = Launch { path: file.clone(), options, settings, start, look };
    ui::run(launch).map_err(|error| match error.downcast() {
        Ok(error) => located(&file, error),
        Err(error) => error.context(file.display().to_string()),
    })?;
    Ok(Status::Done)
}
