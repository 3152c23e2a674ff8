//! `waitscope disassemble`.

use std::path::PathBuf;

use anyhow::Context;
use itertools::Itertools;

use super::options::Shared;
use super::output::{self, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A code object, or a program or library that holds some; `-` is standard input
    file: PathBuf,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    let (input, name) = (args.shared.open(&args.file)?, args.file.display());
    let binary = input.binary().with_context(|| format!("{name}: this is text, not a binary"))?;
    let printed = binary.listings().process_results(|all| output::bytes(None, all.flatten()));
    printed.context(name.to_string())??;
    Ok(Status::Done)
}
