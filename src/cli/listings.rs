//! Going through all that an input holds, in parallel.

use std::path::Path;

use anyhow::Context;
use rayon::prelude::*;

use super::options::Shared;
use super::output;
use crate::analysis::Settings;
use crate::emit::report::Report;
use crate::isa::Trait;
use crate::load::{Input, Loaded};
use crate::program::{Function, Program};

/// Calls `visit` on each listing of an input, with a progress bar if that takes a while. Also
/// returns a message for each function that could not be loaded.
pub(super) fn each_listing<T: Send>(
    path: &Path,
    input: &Input,
    visit: impl Fn(&Loaded) -> T + Sync,
) -> anyhow::Result<(Vec<T>, Vec<String>)> {
    let bar = input.is_binary().then(|| output::progress(&path.display().to_string()));
    let visit = |loaded: &Loaded| {
        let name = &loaded.program.listing.name;
        let problems = loaded.problems.iter().map(|problem| format!("{name}:{problem}"));
        (visit(loaded), problems.collect::<Vec<_>>())
    };
    let advance = |done, total| {
        if let Some(bar) = &bar {
            bar.set_length(total);
            bar.set_position(done);
        }
    };
    let (results, problems): (Vec<T>, Vec<_>) =
        input.map(visit, advance).with_context(|| path.display().to_string())?.into_iter().unzip();
    Ok((results, problems.concat()))
}

/// One report on all the functions of a file, and a message for each that could not be loaded.
pub(super) fn report_on<R: Report>(
    path: &Path,
    shared: &Shared,
    of: impl Fn(&Function, Settings) -> R + Sync,
) -> anyhow::Result<(R, Vec<String>)> {
    let (input, settings) = (shared.open(path)?, shared.settings());
    let (reports, problems) = each_listing(path, &input, |loaded| {
        mention_unknown(&loaded.program);
        let functions = loaded.program.functions.par_iter();
        functions.map(|function| of(function, settings)).reduce(R::default, R::merged)
    })?;
    Ok((reports.into_iter().fold(R::default(), R::merged), problems))
}

/// For the commands that have no findings to report an unknown instruction in.
pub(super) fn mention_unknown(program: &Program) {
    let listing = &program.listing;
    let instructions = program.functions.par_iter().flat_map_iter(|each| &each.instructions);
    for unknown in instructions.filter(|each| each.is(Trait::Unknown)).collect::<Vec<_>>() {
        let (line, text) = (unknown.origin.line, listing.text_of(unknown.origin));
        output::notice(&format!("{}:{line}: unknown instruction `{text}`", listing.name));
    }
}
