//! The language server, which docs/editors.md describes.

mod actions;
mod diagnostics;
mod document;
mod insight;
mod protocol;
mod server;

pub(crate) use self::server::serve;
