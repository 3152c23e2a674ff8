//! `waitscope record`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};

use super::listings::{each_listing, unknown_instructions};
use super::options::{Shared, located};
use super::output::{self, Status};
use crate::engine::Settings;
use crate::input::Input;
use crate::load::{self, Loaded};
use crate::parallel;
use crate::system::System;
use crate::timeline::Timeline;
use crate::trace::{self, Trace};
use crate::workspace::{Host, Sources};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Assembly, MIR or a binary; `-` is standard input
    file: PathBuf,
    /// Write here instead of to standard output
    #[arg(short, long, value_name = "TRACE.ron")]
    output: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    ensure!(
        !output::replaces(args.output.as_deref(), &args.file),
        "the trace must not replace {}, which it is made from",
        args.file.display()
    );
    let mut input = args.shared.open(&args.file)?;
    let (host, recorded): (Arc<dyn Host>, _) = (Arc::new(System::headless()), input.sources());
    let mut options = input.options(&args.shared.load_options(&args.file)?);
    let listing =
        input.load(0).map_err(|error| located(&args.file, error))?.program.listing.clone();
    if input.is_binary() {
        let count = input.entries().len();
        ensure!(
            count == 1,
            "{} has {count} functions, and a trace holds one of a binary's; choose with \
             --function and --target",
            args.file.display()
        );
    } else if trace::includes_files(&listing) {
        options.expand = true;
        input = Input::from_bytes(&listing.name, listing.text.clone().into(), &options)?;
        output::notice("the file includes others, so the trace has its expanded text");
    }
    let settings = args.shared.settings();
    let (traces, problems) = each_listing(&args.file, &input, |loaded| {
        let options = match (input.is_binary(), loaded.program.functions.first()) {
            (true, Some(function)) => options.clone().pinned_to(&function.target),
            _ => options.clone(),
        };
        let options = trace::Options::of(&options, settings);
        let sources = Sources::of(&host, &loaded.program.listing, recorded.clone());
        let sources = sources.used_by(&loaded.program.functions);
        Trace {
            sources,
            ..Trace::new(&loaded.program.listing, options, functions(loaded, settings))
        }
    })?;
    if !problems.is_empty() {
        return Ok(output::errors(&problems));
    }
    let trace = traces.first().context(load::Error::NoCode)?;
    output::bytes(args.output.as_deref(), [trace.to_text()?])?;
    Ok(Status::Done)
}

pub(super) fn functions(loaded: &Loaded, settings: Settings) -> Vec<trace::Function> {
    let notices = loaded.program.functions.iter().flat_map(unknown_instructions);
    notices.for_each(|notice| output::notice(&notice));
    parallel::map(&loaded.program.functions, |each| {
        trace::Function::of(&Timeline::new(each.clone(), settings))
    })
}
