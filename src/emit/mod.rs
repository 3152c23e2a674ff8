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

/// The listing's bytes with the edits of these drafts, which must all come from it.
pub(crate) fn rewrite<'a>(
    listing: &Listing,
    drafts: impl IntoIterator<Item = &'a Draft<'a>>,
) -> Result<Vec<u8>, Unwritable> {
    let mut splices = Vec::new();
    for draft in drafts.into_iter().filter(|draft| draft.is_edited()) {
        splices.extend(match listing.syntax {
            Syntax::Mir => mir::splices(draft),
            Syntax::Assembly => assembly::splices(draft)?,
        });
    }
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let added: usize = splices.iter().map(|splice| splice.text.len()).sum();
    let mut result = String::with_capacity(listing.text.len() + added);
    let mut copied = 0;
    for Splice { range, text } in splices {
        result.push_str(&listing.text[copied..range.start.max(copied)]);
        result.push_str(&text);
        copied = copied.max(range.end);
    }
    Ok(listing.encoding.encode(result + &listing.text[copied..]))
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
    let start = text[..span.start as usize].rfind('\n').map_or(0, |newline| newline + 1);
    let end = text[span.end as usize..]
        .find('\n')
        .map_or(text.len(), |newline| span.end as usize + newline + 1);
    &text[start..end]
}
