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
    if path.metadata()?.len() > limits::EXPANDED_SIZE {
        return Err(Error::TooLarge("an included file", limits::EXPANDED_SIZE));
    }
    Ok(TextEncoding::decode(std::fs::read(path)?).0)
}
