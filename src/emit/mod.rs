//! Edits back into the user's own text. Every byte that need not change is kept.

mod assembly;
mod mir;
pub(crate) mod report;
mod save;
mod spelling;

use std::ops::Range;

pub(crate) use self::assembly::Unwritable;
pub(crate) use self::save::save;
pub(crate) use self::spelling::spell;
use crate::analysis::{Change, Draft, Patch};
use crate::program::{InstrId, Listing, Span, Syntax};

/// Replaces a range of the listing's text.
struct Splice {
    range: Range<usize>,
    text: String,
}

/// What the passes did to one function, as changes to its listing's text.
pub(crate) struct Edits(Vec<Splice>);

impl Edits {
    pub fn of(draft: &Draft<'_>) -> Result<Self, Unwritable> {
        Ok(Self(match draft.function.listing.syntax {
            _ if !draft.is_edited() => Vec::new(),
            Syntax::Mir => mir::splices(draft),
            Syntax::Assembly => assembly::splices(draft)?,
        }))
    }
}

/// The bytes of the draft's whole listing, with its edits.
pub(crate) fn rewrite(draft: &Draft<'_>) -> Result<Vec<u8>, Unwritable> {
    Ok(edited(&draft.function.listing, [Edits::of(draft)?]))
}

/// The listing's bytes with these edits, which must all be to its functions.
pub(crate) fn edited(listing: &Listing, edits: impl IntoIterator<Item = Edits>) -> Vec<u8> {
    let mut splices: Vec<_> = edits.into_iter().flat_map(|each| each.0).collect();
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let added: usize = splices.iter().map(|splice| splice.text.len()).sum();
    let mut result = String::with_capacity(listing.text.len() + added);
    let mut copied = 0;
    for Splice { range, text } in splices {
        result.push_str(&listing.text[copied..range.start.max(copied)]);
        result.push_str(&text);
        copied = copied.max(range.end);
    }
    listing.encoding.encode(result + &listing.text[copied..])
}

/// An instruction of a draft, as it would stand in the output.
pub(crate) fn text_of(draft: &Draft<'_>, id: InstrId) -> String {
    let original = || draft.function.listing.text_of(draft[id].origin).into();
    draft.change(id).map_or_else(original, |change| text_of_change(draft, id, change))
}

/// What this change to, or before, an instruction would look like.
pub(crate) fn text_of_change(draft: &Draft<'_>, id: InstrId, change: &Change) -> String {
    let (listing, target) = (&draft.function.listing, draft.target());
    let patched = |text: String, patch: &Patch| match listing.syntax {
        Syntax::Mir => mir::patched(&text, &draft[id], *patch),
        Syntax::Assembly => assembly::patched(&text, &draft[id], *patch, target),
    };
    match change {
        Change::Inserted(new) | Change::Replaced(new) => spell(*new, listing.syntax, target),
        Change::Patched(patches) => {
            patches.iter().fold(listing.text_of(draft[id].origin).into(), patched)
        }
    }
}

/// The line ending that the text uses.
fn newline(text: &str) -> &'static str {
    if line_around(text, Span::default()).ends_with("\r\n") { "\r\n" } else { "\n" }
}

/// Removes the instruction's line, or only the instruction if the line has more on it.
fn removal(text: &str, span: Span) -> Splice {
    let line = line_around(text, span);
    let is_alone = line.trim() == &text[span.range()];
    Splice {
        range: if is_alone { Span::locate(line, text) } else { span }.range(),
        text: String::new(),
    }
}

/// The whole line, with its line ending.
fn line_around(text: &str, span: Span) -> &str {
    let (bytes, Range { start, end }) = (text.as_bytes(), span.range());
    let start = memchr::memrchr(b'\n', &bytes[..start]).map_or(0, |newline| newline + 1);
    let end = memchr::memchr(b'\n', &bytes[end..]).map_or(text.len(), |newline| end + newline + 1);
    &text[start..end]
}
