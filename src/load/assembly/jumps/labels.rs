//! The value of an expression with labels in it.

use std::ops::Range;

use crate::ir::Span;
use crate::syntax::assembly::cursor::Cursor;
use crate::syntax::assembly::expression::Scope;

/// By how much all labels are moved, to tell an address from a distance.
pub(super) const SHIFT: i64 = 1 << 12;

/// `address_of` gets each name that is no symbol of `scope`, with its relocation if it has one.
pub(super) fn evaluate(
    expression: &str,
    scope: Scope<'_>,
    mut address_of: impl FnMut(&str) -> Option<i64>,
) -> Option<i64> {
    let mut text = expression.to_owned();
    // Each round replaces one name.
    for _ in 0..=expression.len() {
        let mut cursor = Cursor::new(&text);
        let name = match scope.evaluate(&mut cursor).ok()? {
            Ok(number) => return cursor.is_at_end().then_some(number),
            Err(name) if scope.defines(name) => return None,
            Err(name) => name,
        };
        let address = address_of(name)?;
        let Range { start, end } = Span::locate(name, &text).range();
        let quotes = usize::from(text[..start].ends_with('"'));
        text.replace_range(start - quotes..end + quotes, &address.to_string());
    }
    None
}
