//! From bytes to a [`Program`]. Each input format has a folder; none knows about the analysis.

pub(crate) mod assembly;
mod error;
mod limits;
mod metadata;
pub(crate) mod mir;
mod options;

pub(crate) use error::{Error, Problem};
pub(crate) use options::Options;

use crate::program::Program;

/// A program, and what was wrong with the parts of the input that are missing from it.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub program: Program,
    /// Each of these cost one function; the others loaded.
    pub problems: Vec<Problem>,
}

/// Loads a file's content, whatever its format. `name` is only for messages.
pub(crate) fn from_bytes(name: &str, bytes: &[u8], options: &Options) -> Result<Loaded, Error> {
    let text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
    let loaded = if mir::recognises(&text) {
        mir::load(name, text, options)?
    } else {
        assembly::load(name, text, options)?
    };
    options.require_functions(loaded)
}
