//! From bytes to a [`Program`]. Each input format has a folder; none knows about the analysis.

pub(crate) mod assembly;
pub(crate) mod binary;
mod entry;
mod error;
pub(crate) mod limits;
mod metadata;
pub(crate) mod mir;
mod options;
mod pasted;
pub(crate) mod refusal;
#[cfg(test)]
mod tests;
pub(crate) mod thread_trace;
pub(crate) mod triton;

use std::convert::identity;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub(crate) use entry::Entry;
pub(crate) use error::{Candidate, Error, Problem};
pub(crate) use options::Options;
use rayon::prelude::*;

use crate::flow::{Function, Program, TripCount};
use crate::ir::{Listing, TextEncoding};

/// A program, and what was wrong with the parts of the input that are missing from it.
#[derive(Debug)]
pub(crate) struct Loaded<F = Function> {
    pub program: Program<F>,
    /// Each of these cost at most one function; the others loaded.
    pub problems: Vec<Problem>,
    /// What the user should know about how the input was read.
    pub notices: Vec<String>,
}

/// What to keep of a function. It is asked as soon as each is loaded, so that work on it finds it in
/// the cache, and a large file's functions need never be in memory together.
pub(crate) type Keep<'a, F> = &'a (dyn Fn(Function) -> F + Sync);

impl<F> Loaded<F> {
    /// From how each function turned out. A fault in one costs only that one.
    fn gathered(
        listing: Arc<Listing>,
        outcomes: impl IntoIterator<Item = Result<F, Error>>,
    ) -> Result<Self, Error> {
        let (mut functions, mut problems) = (Vec::new(), Vec::new());
        for outcome in outcomes {
            match outcome {
                Ok(function) => functions.push(function),
                Err(Error::Syntax(problem)) => problems.push(problem),
                Err(fatal) => return Err(fatal),
            }
        }
        Ok(Self { program: Program { listing, functions }, problems, notices: Vec::new() })
    }

    /// Each problem after the name of its file.
    pub fn failures(&self) -> Vec<String> {
        let name = &self.program.listing.name;
        self.problems.iter().map(|problem| format!("{name}:{problem}")).collect()
    }
}

impl<F, N> Loaded<(F, N)> {
    /// Takes out the note that was kept beside each function.
    pub(crate) fn unzip(self) -> (Loaded<F>, Vec<N>) {
        let Self { program: Program { listing, functions }, problems, notices } = self;
        let (functions, notes) = functions.into_iter().unzip();
        (Loaded { program: Program { listing, functions }, problems, notices }, notes)
    }
}

/// Loads a text in any of its formats. [`Input`] takes binaries too.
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
    let listing = Listing { trips: options.trips.clone(), ..listing };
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

/// Functions differ widely in size, so a thread that took a run of them could leave the rest idle.
fn one_by_one<T: Send>(functions: Vec<T>) -> impl IndexedParallelIterator<Item = T> {
    functions.into_par_iter().with_max_len(1)
}

fn read_included(path: &Path) -> Result<Vec<u8>, Error> {
    let size = path.metadata()?.len();
    if size > limits::EXPANDED_SIZE {
        return Err(Error::TooLarge("an included file", limits::EXPANDED_SIZE));
    }
    // Some of the kernel's files claim to be empty, and never end.
    read_all(File::open(path)?.take(size))
}

/// As `split_inclusive('\n')`, which takes several times as long.
fn whole_lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |newline| newline + 1);
        let line;
        (line, text) = text.split_at(end);
        (!line.is_empty()).then_some(line)
    })
}

/// Each line without its ending, with its number.
fn numbered_lines(text: &str, first: u32) -> impl Iterator<Item = (u32, &str)> {
    let lines = whole_lines(text).map(|line| line.strip_suffix('\n').unwrap_or(line));
    (first..).zip(lines.map(|line| line.strip_suffix('\r').unwrap_or(line)))
}

fn count_newlines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

/// For a stream, whose size is not known beforehand.
pub(crate) fn read_all(mut stream: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    stream.by_ref().take(64).read_to_end(&mut bytes)?;
    let (kind, limit) = match binary::recognises(&bytes) {
        true => ("a binary from a pipe", limits::BINARY_SIZE),
        false => ("a text", limits::TEXT_SIZE),
    };
    stream.take(limit).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(Error::TooLarge(kind, limit)) } else { Ok(bytes) }
}
