//! Going through all that an input holds, in parallel.

use std::path::Path;

use anyhow::Context;

use super::options::Shared;
use super::output;
use crate::flow::Function;
use crate::input::Input;
use crate::isa::Trait;
use crate::load::{Keep, Loaded};

/// Results in the order of the file, and a message for each function that could not be loaded.
pub(super) type Visited<T> = anyhow::Result<(Vec<T>, Vec<String>)>;

/// A bar for a binary, which is only read when it is gone through.
fn progress<F: Send>(path: &Path, input: &Input<F>) -> impl Fn(u64, u64) + Sync + use<F> {
    let bar = input.is_binary().then(|| output::progress(&path.display().to_string()));
    move |done, total| {
        if let Some(bar) = &bar {
            bar.set_length(total);
            bar.set_position(done);
        }
    }
}

pub(super) fn each_listing<T: Send>(
    path: &Path,
    input: &Input,
    visit: impl Fn(&Loaded) -> T + Sync,
) -> Visited<T> {
    let visited = input.map(|loaded| (visit(loaded), loaded.failures()), progress(path, input));
    let (results, failures): (Vec<T>, Vec<_>) =
        visited.context(path.display().to_string())?.into_iter().unzip();
    Ok((results, failures.concat()))
}

/// Finishes what opening `input` with `keep` began.
pub(super) fn functions_of<T: Send>(path: &Path, input: Input<T>, keep: Keep<'_, T>) -> Visited<T> {
    let progress = progress(path, &input);
    input.into_functions(keep, progress).context(path.display().to_string())
}

pub(super) fn each_function<T: Send>(
    path: &Path,
    shared: &Shared,
    visit: impl Fn(&Function) -> T + Sync,
) -> Visited<T> {
    let keep = |function| visit(&function);
    functions_of(path, shared.open_with(path, &keep)?, &keep)
}

/// Notices for the commands that have no findings to report these in.
pub(super) fn unknown_instructions(function: &Function) -> Vec<String> {
    let listing = &function.listing;
    let unknown = function.instructions.iter().filter(|each| each.is(Trait::Unknown));
    let places = unknown.map(|each| (each.origin.line, listing.text_of(each.origin)));
    places
        .map(|(line, text)| format!("{}:{line}: unknown instruction `{text}`", listing.name))
        .collect()
}

/// Prints each function's notices, which is left until now so that they come in order.
pub(super) fn with_notices<T>(results: Vec<(T, Vec<String>)>) -> impl Iterator<Item = T> {
    results.iter().flat_map(|(_, notices)| notices).for_each(|notice| output::notice(notice));
    results.into_iter().map(|(result, _)| result)
}
