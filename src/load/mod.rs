//! From bytes to a [`Program`]. Each input format has a folder; none knows about the analysis.

pub(crate) mod assembly;
mod binary;
mod error;
mod input;
mod limits;
mod metadata;
pub(crate) mod mir;
mod options;
mod refusal;
#[cfg(test)]
mod tests;
pub(crate) mod thread_trace;
pub(crate) mod triton;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub(crate) use error::{Candidate, Error, Problem};
pub(crate) use input::{Entry, Input, read_all};
pub(crate) use options::Options;

use crate::program::{Listing, Program, TextEncoding};

/// A program, and what was wrong with the parts of the input that are missing from it.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub program: Program,
    /// Each of these cost at most one function; the others loaded.
    pub problems: Vec<Problem>,
    /// What the user should know about how the input was read.
    pub notices: Vec<String>,
}

/// Loads a text in any of its formats. [`Input`] takes binaries too.
pub(crate) fn from_bytes(name: &str, bytes: &[u8], options: &Options) -> Result<Loaded, Error> {
    from_text(name, bytes.into(), options)
}

fn from_text(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Loaded, Error> {
    if let Some(refusal) = refusal::of_magic(&bytes) {
        return Err(refusal);
    }
    let (text, encoding) = TextEncoding::decode(bytes);
    if text.len() as u64 > limits::TEXT_SIZE {
        return Err(Error::TooLarge("a text", limits::TEXT_SIZE));
    }
    let listing = match thread_trace::recognises(&text) {
        true => Listing::new(name, thread_trace::listing(&text)?),
        false => Listing { encoding, ..Listing::new(name, text) },
    };
    let listing = Listing { trips: options.trips.clone(), ..listing };
    let mut loaded = if mir::recognises(&listing.text) {
        mir::load(listing, options)?
    } else {
        assembly::load(listing, options)?
    };
    for count in &options.trips.0 {
        let mut headers = loaded.program.functions.iter().flat_map(|each| each.loop_headers());
        let stray = count.place.as_ref().filter(|_| !headers.any(|header| count.names(header)));
        loaded.notices.extend(stray.map(|place| format!("--trips: no loop starts at {place}")));
    }
    options.require_functions(loaded)
}

/// The text of an included file.
fn read_text(path: &Path) -> Result<String, Error> {
    let size = path.metadata()?.len();
    if size > limits::EXPANDED_SIZE {
        return Err(Error::TooLarge("an included file", limits::EXPANDED_SIZE));
    }
    // Some of the kernel's files claim to be empty, and never end.
    Ok(TextEncoding::decode(read_all(File::open(path)?.take(size))?).0)
}

/// As `split_inclusive('\n')`, which takes several times as long.
fn whole_lines(text: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1);
    let mut start = 0;
    let lines =
        ends.chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end)..end]);
    lines.filter(|line| !line.is_empty())
}

/// Each line without its ending, with its number.
fn numbered_lines(text: &str, first: u32) -> impl Iterator<Item = (u32, &str)> {
    (first..).zip(whole_lines(text).map(|line| line.trim_end_matches(['\n', '\r'])))
}

fn count_newlines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}
