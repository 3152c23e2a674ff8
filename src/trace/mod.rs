//! A run of the passes, saved: the code, the options, each decision with its reasons, the counters
//! throughout, and a walk with its marks. Showing one takes nothing from the engine.

mod format;
mod layout;
mod options;
mod query;
mod record;
pub(crate) mod report;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use self::format::{
    Bookmark, Counter, Decision, Effect, Function, Kind, Options, Row, Source, Trace, Walk,
};
pub(crate) use self::record::includes_files;
pub(crate) use self::text::recognises;
