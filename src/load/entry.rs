//! What an input says of a function before that is loaded.

/// A function that an input offers.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The symbol; [`crate::flow::demangled`] makes it readable.
    pub name: String,
    /// A target ID.
    pub target: String,
    /// Bytes of code in a binary, instructions in a text.
    pub size: u64,
}
