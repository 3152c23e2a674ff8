//! The tables in `assets/`, which are compiled into the binary.

/// The tests load every table, so a failure here is a broken build and never a user's doing.
pub(crate) fn embedded<T: serde::Deserialize<'static>>(name: &str, text: &'static str) -> T {
    ron::from_str(text).unwrap_or_else(|error| panic!("assets/{name} is malformed: {error}"))
}
