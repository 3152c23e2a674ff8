//! An opened file of any kind and size.

use std::convert::identity;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use sync_file::RandomAccessFile;

use crate::flow::{Function, Program};
use crate::load::binary::{self, Binary, Blob};
use crate::load::{
    Entry, Error, Keep, Loaded, Options, Problem, from_text, limits, read_all, refusal,
    thread_trace,
};
use crate::trace::{self, Source, Trace};

enum Content<F> {
    Text(Loaded<F>),
    Binary(Box<Binary>),
}

/// Text is loaded when it is opened. Of a binary only the symbols are read until a function is
/// asked for.
pub(crate) struct Input<F = Function> {
    content: Content<F>,
    entries: Vec<Entry>,
    /// The trace that the text was taken from.
    trace: Option<Box<Trace>>,
    /// What the user should know about how the input was read.
    pub notices: Vec<String>,
}

impl<F: Send> Input<F> {
    /// `-` is standard input. `keep` is for a text's functions.
    pub fn open_with(path: &Path, options: &Options, keep: Keep<'_, F>) -> Result<Self, Error> {
        if path == Path::new("-") {
            return Self::read("<stdin>", read_all(std::io::stdin().lock())?, options, keep);
        }
        if path.is_dir() {
            return Self::open_with(&thread_trace::code_in(path)?, options, keep);
        }
        let (name, file) = (path.to_string_lossy(), File::open(path)?);
        match file.metadata()? {
            kind if kind.is_file() => Self::from_blob(
                &name,
                &Blob::new(RandomAccessFile::from(file), kind.len()),
                options,
                keep,
            ),
            _ => Self::read(&name, read_all(file)?, options, keep),
        }
    }

    fn read(
        name: &str,
        bytes: Vec<u8>,
        options: &Options,
        keep: Keep<'_, F>,
    ) -> Result<Self, Error> {
        if binary::recognises(&bytes) {
            return Self::from_blob(name, &Blob::in_memory(bytes), options, keep);
        }
        if trace::recognises(&bytes) {
            let trace = Trace::read(bytes).map_err(|error| Error::Trace(error.to_string()))?;
            let mut input =
                Self::of_text(&trace.file, trace.code(), &trace.options.under(options), keep)?;
            input.notices.extend(trace.options.notice());
            return Ok(Self { trace: Some(trace.into()), ..input });
        }
        Self::of_text(name, bytes, options, keep)
    }

    fn of_text(
        name: &str,
        bytes: Vec<u8>,
        options: &Options,
        keep: Keep<'_, F>,
    ) -> Result<Self, Error> {
        let with_entry = |function: Function| {
            let (name, target) = (function.name.clone(), function.target.to_string());
            let size = function.instructions.len() as u64;
            (keep(function), Entry { name, target, size })
        };
        let (loaded, entries) = from_text(name, bytes, options, &with_entry)?.unzip();
        Ok(Self {
            entries,
            trace: None,
            notices: loaded.notices.clone(),
            content: Content::Text(loaded),
        })
    }

    fn from_blob(
        name: &str,
        blob: &Blob,
        options: &Options,
        keep: Keep<'_, F>,
    ) -> Result<Self, Error> {
        let head = blob.peek(0, 64)?;
        if binary::recognises(&head) {
            let binary = Binary::open(name, blob, options)?;
            Ok(Self {
                entries: binary.entries(),
                trace: None,
                notices: binary.notices(),
                content: Content::Binary(binary.into()),
            })
        } else if blob.len() > limits::TEXT_SIZE {
            Err(refusal::of_magic(&head).unwrap_or(Error::TooLarge("a text", limits::TEXT_SIZE)))
        } else {
            Self::read(name, blob.to_vec()?, options, keep)
        }
    }

    /// In the order of the file, and never empty. A binary may have one name for several targets.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// What kept functions of a text from being entries.
    pub fn problems(&self) -> &[Problem] {
        match &self.content {
            Content::Text(loaded) => &loaded.problems,
            Content::Binary(_) => &[],
        }
    }

    /// Why some of a binary's targets have no entries. These are among the notices too.
    pub fn unread(&self) -> &[String] {
        self.binary().map_or(&[], |binary| &binary.unread)
    }

    pub fn binary(&self) -> Option<&Binary> {
        match &self.content {
            Content::Text(_) => None,
            Content::Binary(binary) => Some(binary),
        }
    }

    pub fn trace(&self) -> Option<&Trace> {
        self.trace.as_deref()
    }

    /// The lines of source that its trace has.
    pub fn sources(&self) -> Arc<[Source]> {
        self.trace().map_or(&[][..], |trace| &trace.sources).into()
    }

    /// What its text is read with, having been opened with `given`. A trace brings its own.
    pub fn options(&self, given: &Options) -> Options {
        self.trace().map_or_else(|| given.clone(), |trace| trace.options.under(given))
    }

    /// Whether each function has a listing of its own, whose lines count from its start.
    pub fn is_binary(&self) -> bool {
        self.binary().is_some()
    }

    /// Whether its listing was made from it, and so must never be written over it.
    pub fn is_derived(&self) -> bool {
        match &self.content {
            Content::Binary(_) => true,
            Content::Text(Loaded { program, .. }) => {
                self.trace.is_some() || thread_trace::is_origin_of(&program.listing)
            }
        }
    }

    /// What is kept of every function, in order, and a message for each that could not be loaded.
    /// A binary's go through `keep` now, with `progress` as for [`Input::map`].
    pub fn into_functions(
        self,
        keep: Keep<'_, F>,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<(Vec<F>, Vec<String>), Error> {
        let binary = match self.content {
            Content::Binary(binary) => binary,
            Content::Text(loaded) => {
                let failures = loaded.failures();
                return Ok((loaded.program.functions, failures));
            }
        };
        let kept = |loaded: Loaded| {
            let failures = loaded.failures();
            (loaded.program.functions.into_iter().map(keep).collect_vec(), failures)
        };
        let (functions, failures): (Vec<_>, Vec<_>) =
            binary.map(kept, progress)?.into_iter().unzip();
        Ok((functions.into_iter().flatten().collect(), failures.concat()))
    }
}

impl Input {
    pub fn open(path: &Path, options: &Options) -> Result<Self, Error> {
        Self::open_with(path, options, &identity)
    }

    /// `name` is for messages, and for finding the files that a source includes.
    pub fn from_bytes(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Self, Error> {
        Self::read(name, bytes, options, &identity)
    }

    /// The entry at this index, as the first function. In a binary, subroutines that lie within
    /// its symbol follow it.
    pub fn load(&self, index: usize) -> Result<Loaded, Error> {
        Options::default().require_functions(match &self.content {
            Content::Binary(binary) => binary.load(index)?,
            Content::Text(Loaded { program, problems, .. }) => {
                let functions = Vec::from_iter(program.functions.get(index).cloned());
                let program = Program { listing: program.listing.clone(), functions };
                Loaded { program, problems: problems.clone(), notices: Vec::new() }
            }
        })
    }

    /// Calls `visit` on each listing with its functions and gives the results in order. A text is
    /// one listing. A binary's are visited several at a time and then dropped, so that its size
    /// does not matter; `progress` hears how many of its bytes are done, and of how many.
    pub fn map<T: Send>(
        &self,
        visit: impl Fn(&Loaded) -> T + Sync,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Vec<T>, Error> {
        match &self.content {
            Content::Text(loaded) => Ok(vec![visit(loaded)]),
            Content::Binary(binary) => binary.map(|loaded| visit(&loaded), progress),
        }
    }
}
