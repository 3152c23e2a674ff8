//! `waitscope export`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::options::{Shared, located};
use super::output::{self, Status};
use crate::system::System;
use crate::ui::picture::{self, Export};
use crate::ui::{App, Look, Opening, Theme};
use crate::workspace::{Host, Launch, Start, Token, parcel};
use crate::{lesson, terminal, trace};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Code of any kind, a trace, or a lesson's file or name; `-` is standard input
    file: PathBuf,
    /// A picture if this ends in .svg, and the debugger with FILE inside if it ends in .html
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Start at this line
    #[arg(long, value_name = "N")]
    line: Option<u32>,
    /// Of the picture, in characters
    #[arg(long, value_name = "COLUMNSxROWS", default_value = "150x40", value_parser = size)]
    size: Rect,
    /// Of the picture
    #[arg(long, default_value = "dark")]
    theme: Theme,
    #[command(flatten)]
    shared: Shared,
}

fn size(text: &str) -> Result<Rect, &'static str> {
    let sides = text
        .split_once('x')
        .and_then(|(width, height)| Some((width.parse().ok()?, height.parse().ok()?)));
    match sides {
        Some((width @ 40..=500, height @ 10..=200)) => Ok(Rect::new(0, 0, width, height)),
        _ => Err("write it as 100x30, from 40x10 to 500x200"),
    }
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    let (kind, host): (_, Arc<dyn Host>) =
        (Export::to(&args.output)?, Arc::new(System::headless()));
    ensure!(
        !output::replaces(Some(&args.output), &args.file),
        "the export must not replace {}",
        args.file.display()
    );
    let mut launch = args.shared.launch(&args.file, args.line.map_or(Start::Entry, Start::Line))?;
    let named = |error: anyhow::Error| match error.downcast() {
        Ok(error) => located(&args.file, error),
        Err(error) => error.context(args.file.display().to_string()),
    };
    if launch.content.is_none() {
        let built_in = lesson::find(&args.file.to_string_lossy(), |_| None)
            .ok()
            .filter(|_| !args.file.exists());
        launch.path = built_in.as_ref().map_or(launch.path, |it| it.name.clone().into());
        let content =
            built_in.map_or_else(|| host.read(&args.file), |it| Ok(it.source.clone().into()));
        launch.content = Some(content.map_err(|error| located(&args.file, error))?);
    }
    // A page that would open with an error is no better than a picture of one.
    let opening = Opening::of_any(launch.clone()).map_err(named)?;
    if let Opening::File(launch) = &opening {
        launch.read(&host).map_err(|error| located(&args.file, error))?;
    }
    let look = Look { theme: args.theme, ascii: false };
    let mut app = App::new(host.clone(), look, opening);
    terminal::finish(&mut app);
    if !app.is_running() {
        return app.outcome().map(|()| Status::Done).map_err(named);
    }
    match kind {
        Export::Picture => {
            let mut buffer = Buffer::empty(args.size);
            app.draw_anywhere(&mut buffer);
            output::bytes(
                Some(&args.output),
                [picture::svg(&buffer, look.without_terminal().theme)],
            )?;
        }
        Export::Page => {
            let word = parcel::pack(&self_contained(launch, &host).map_err(named)?)?;
            host.save_page(&args.output, &word)
                .with_context(|| format!("cannot write {}", args.output.display()))?;
        }
    }
    Ok(Status::Done)
}

/// A text that includes others is expanded.
fn self_contained(launch: Launch, host: &Arc<dyn Host>) -> anyhow::Result<Launch> {
    let Opening::File(code) = Opening::of_any(launch.clone())? else { return Ok(launch) };
    let opened = code.clone().open(host, code.read(host)?, &Token::default())?;
    let snapshot = opened.document.snapshot();
    if !trace::includes_files(&snapshot.function().listing) {
        return Ok(launch);
    }
    let mut expanded = parcel::launch_of(snapshot, opened.row.unwrap_or_default())?;
    expanded.options.function = launch.options.function;
    Ok(expanded)
}
