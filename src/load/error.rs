//! Why an input, or one function of it, could not be loaded.

use std::fmt;

use itertools::Itertools;

use super::limits::in_mib;
use super::lines::count_newlines;
use crate::ir::{Expansion, Listing, Origin, Span};
use crate::isa::TargetError;

/// A fault at one place in the text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub(crate) struct Problem {
    pub line: u32,
    pub column: u32,
    pub message: String,
}

impl Problem {
    /// A fault in `token`, which is a slice of `text`, the whole of line number `line`.
    pub fn at(line: u32, text: &str, token: &str, message: impl Into<String>) -> Self {
        let before = &text[..Span::locate(token, text).start as usize];
        let before = before.rsplit('\n').next().unwrap_or(before);
        Self { line, column: before.chars().count() as u32 + 1, message: message.into() }
    }

    /// A fault in `token`, which is a slice of `text`, a whole file.
    pub fn in_text(text: &str, token: &str, message: impl Into<String>) -> Self {
        let before = &text[..Span::locate(token, text).start as usize];
        Self::at(1 + count_newlines(before) as u32, text, token, message)
    }

    /// A fault in `token`, which is a slice of the statement at `origin`.
    pub fn within(listing: &Listing, origin: Origin, token: &str, message: String) -> Self {
        match listing.expanded.innermost(origin.span) {
            None => Self::at(origin.line, &listing.text, token, message),
            Some((expansion, line)) => Self::expanded(
                listing,
                origin.line,
                listing.text_of(origin),
                expansion.chain(line),
                message,
            ),
        }
    }

    /// A fault in `code`, which the statement on this line expanded to.
    pub fn expanded<'a>(
        listing: &Listing,
        line: u32,
        code: &str,
        chain: impl Iterator<Item = (&'a Expansion, u32)>,
        message: String,
    ) -> Self {
        const LINKS_SHOWN: usize = 6;
        let chain = chain.collect_vec();
        let root = chain.first().map_or(0..0, |(expansion, _)| expansion.root.range());
        let links = chain.iter().map(|(expansion, line)| expansion.describe(*line)).dedup();
        let code: String = code.chars().take(120).collect();
        let message = format!("{message} (`{code}`, {})", links.take(LINKS_SHOWN).join(", "));
        Self::at(line, &listing.text, &listing.text[root], message)
    }
}

/// A target that a file may be meant for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Candidate {
    /// For [`super::Options::target`].
    pub target: String,
    /// For [`super::Options::features`].
    pub features: Vec<String>,
}

impl Candidate {
    pub fn named(target: &str) -> Self {
        Self { target: target.into(), features: Vec::new() }
    }
}

/// As it would follow `--target` on the command line.
impl fmt::Display for Candidate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let option = if self.features.is_empty() { "" } else { " --features=" };
        write!(out, "{}{option}{}", self.target, self.features.join(","))
    }
}

/// Nothing of the input can be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}")]
    Read(#[from] std::io::Error),
    #[error("{} may have {} at most", .0, in_mib(*.1))]
    TooLarge(&'static str, u64),
    #[error("this is not AMD GPU code in any format that waitscope reads")]
    Unrecognised,
    /// What it is, and what to do about that.
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    ThreadTrace(String),
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// With the targets that suit it, if anything is known of those.
    #[error("the file does not name one target; choose with --target{}", choices(.0))]
    NoTarget(Vec<Candidate>),
    #[error("the file has no code for {}, only for {}", .0, .1.join(", "))]
    OtherTargets(String, Vec<String>),
    #[error(transparent)]
    Target(#[from] TargetError),
    #[error("--defsym {0}: {1}; write it as NAME=VALUE")]
    Definition(String, String),
    #[error("--dump: {0}")]
    Dump(String),
    #[error(transparent)]
    Syntax(#[from] Problem),
    #[error("{0}")]
    Trace(String),
    #[error("the file has no instructions")]
    NoCode,
    #[error("no function is called `{0}`")]
    NoSuchFunction(String),
}

impl Error {
    /// The message after the file's name; as `file:line:column:` where it has a place.
    pub fn in_file(&self, name: impl fmt::Display) -> String {
        let gap = if matches!(self, Self::Syntax(_)) { "" } else { " " };
        format!("{name}:{gap}{self}")
    }
}

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

fn choices(candidates: &[Candidate]) -> String {
    match candidates {
        [] => ", such as --target gfx90a".into(),
        _ => format!(" among {}", candidates.iter().join(", ")),
    }
}
