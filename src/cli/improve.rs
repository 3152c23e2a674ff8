//! `waitscope improve`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};

use super::options::{Shared, located};
use super::output::{self, Status};
use crate::system::System;
use crate::workspace::{Choice, Edit, Host, Start, Token};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Assembly or a binary; `-` is standard input
    file: PathBuf,
    /// The line that `explain --costs` gives the advice for; by default, that with the greatest gain
    #[arg(long, value_name = "N")]
    line: Option<u32>,
    /// Only advice of this kind, such as earlier-load
    #[arg(long)]
    kind: Option<String>,
    /// Write here instead of to standard output; this may be FILE itself
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    let (host, token): (Arc<dyn Host>, _) = (Arc::new(System::headless()), Token::default());
    let launch = args.shared.launch(&args.file, args.line.map_or(Start::Entry, Start::Line))?;
    let input = launch.read(&host).map_err(|error| located(&args.file, error))?;
    ensure!(
        !(input.is_derived() && output::replaces(args.output.as_deref(), &args.file)),
        "the result for a binary or a trace is its code as text, which must not replace {}",
        args.file.display()
    );
    let improve = || {
        let opened = launch.open(&host, input, &token)?;
        let is_plain = !opened.is_one_of_several
            || (args.line.is_some() && !opened.document.snapshot().version.input.is_binary());
        ensure!(is_plain, "it has several functions; choose one with --function");
        let choice = Choice { line: args.line, kind: args.kind.clone() };
        opened.document.edit(Edit::Advice(choice), <_>::default()).analyse(&host, &token)
    };
    let revision = improve().context(args.file.display().to_string())?;
    let listing = &revision.snapshot.function().listing;
    output::bytes(args.output.as_deref(), [listing.encoding.encode(&listing.text)])?;
    output::notice(&revision.summary);
    Ok(Status::Done)
}
