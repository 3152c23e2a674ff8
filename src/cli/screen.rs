//! What the commands that take over the terminal share.

use std::env;
use std::io::IsTerminal;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::output::Status;
use crate::terminal;
use crate::ui::{Look, Opening, Theme};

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
        let is_dumb = env::var_os("TERM").is_some_and(|name| name == "dumb");
        let no_colour = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let theme = self.theme.unwrap_or(if no_colour { Theme::None } else { Theme::Terminal });
        (std::io::stdout().is_terminal() && !is_dumb).then_some(Look { theme, ascii: self.ascii })
    }
}

pub(super) fn show(opening: Opening, look: Look) -> anyhow::Result<Status> {
    terminal::run(opening, look).map(|()| Status::Done)
}

impl ValueEnum for Theme {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(self.summary()))
    }
}
