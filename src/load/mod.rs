//! From bytes to functions. Each input format has a folder; none knows about the analysis.

pub(crate) mod assembly;
pub(crate) mod binary;
mod entry;
mod error;
pub(crate) mod limits;
mod lines;
mod loaded;
mod maker;
mod metadata;
mod mir;
mod options;
mod pasted;
mod read;
pub(crate) mod refusal;
#[cfg(test)]
mod tests;
pub(crate) mod thread_trace;
pub(crate) mod triton;

use std::convert::identity;

pub(crate) use entry::Entry;
pub(crate) use error::{Candidate, Error, Problem};
pub(crate) use loaded::{Keep, Loaded};
pub(crate) use options::Options;
pub(crate) use read::read_all;

use crate::flow::{Function, TripCount};
use crate::ir::{Listing, TextEncoding};

/// Loads a text in any of its formats. `Input` takes binaries too.
pub(crate) fn from_bytes(name: &str, bytes: &[u8], options: &Options) -> Result<Loaded, Error> {
    from_text(name, bytes.into(), options, &identity)
}

pub(crate) fn from_text<F: Send>(
    name: &str,
    bytes: Vec<u8>,
    options: &Options,
    keep: Keep<'_, F>,
) -> Result<Loaded<F>, Error> {
    if let Some(refusal) = refusal::of_magic(&bytes) {
        return Err(refusal);
    }
    let (text, encoding) = TextEncoding::decode(bytes);
    if text.len() as u64 > limits::TEXT_SIZE {
        return Err(Error::TooLarge("a text", limits::TEXT_SIZE));
    }
    let listing = if thread_trace::recognises(&text) {
        Listing::new(name, thread_trace::listing(&text)?)
    } else if let Some(problem) = pasted::fault(&text).filter(|_| pasted::is_gpu_code(&text)) {
        return Err(problem.into());
    } else {
        Listing { encoding, ..Listing::new(name, text) }
    };
    let with_loops = |function: Function| {
        let is_used =
            |count: &&TripCount| function.loop_headers().any(|header| count.names(header));
        let used: Vec<_> = options.trips.0.iter().filter(is_used).collect();
        (keep(function), used)
    };
    let (mut loaded, used) = if mir::recognises(&listing.text) {
        mir::load(listing, options, &with_loops)?.unzip()
    } else {
        assembly::load(listing, options, &with_loops)?.unzip()
    };
    let unused = options.trips.0.iter().filter(|count| !used.iter().any(|it| it.contains(count)));
    let strays = unused.filter_map(|count| count.place.as_ref());
    loaded.notices.extend(strays.map(|place| format!("--trips: no loop starts at {place}")));
    options.require_functions(loaded)
}
