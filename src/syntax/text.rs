//! What the syntaxes share in handling a statement's text.

use crate::ir::Span;

/// The text at fault, as a slice of the statement, and what is wrong with it.
pub(crate) type Fault<'a> = (&'a str, String);

/// `part` is a slice of `text`.
pub(crate) fn replaced(text: &str, part: &str, new: &str) -> String {
    let mut result = text.to_owned();
    result.replace_range(Span::locate(part, text).range(), new);
    result
}
