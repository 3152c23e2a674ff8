//! Why an input, or one function of it, could not be loaded.

use crate::isa::TargetError;
use crate::program::{Listing, Origin, Span};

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
        Self { line, column: before.chars().count() as u32 + 1, message: message.into() }
    }

    /// A fault in `token`, which is a slice of the statement at `origin`.
    pub fn within(listing: &Listing, origin: Origin, token: &str, message: String) -> Self {
        let before = &listing.text[..origin.span.start as usize];
        let line = &listing.text[before.rfind('\n').map_or(0, |at| at + 1)..];
        Self::at(origin.line, line, token, message)
    }
}

/// Nothing of the input can be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("this is not AMD GPU code in any format that waitscope reads")]
    Unrecognised,
    #[error("the file does not name its target; give one with --target, such as --target gfx90a")]
    NoTarget,
    #[error(transparent)]
    Target(#[from] TargetError),
    #[error(transparent)]
    Syntax(#[from] Problem),
    #[error("the file has no instructions")]
    NoCode,
    #[error("no function is called `{0}`")]
    NoSuchFunction(String),
}
