//! Edits back into the user's own text. Every byte that need not change is kept.

mod assembly;
mod mir;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use self::assembly::Refusal;
use crate::flow::{Change, Draft, InstrId, Patch};
use crate::ir::{Listing, Span, Syntax};
use crate::isa::Target;
use crate::syntax::spell;

/// Replaces a range of the listing's text.
#[derive(Clone)]
struct Splice {
    range: Range<usize>,
    text: String,
}

impl Splice {
    fn place(&self) -> (usize, usize) {
        (self.range.start, self.range.end)
    }
}

/// What the passes did to one function.
pub(crate) struct Edits {
    listing: Arc<Listing>,
    target: Target,
    splices: Vec<Splice>,
}

impl Edits {
    pub fn of(draft: &Draft<'_>) -> Result<Self, Refusal> {
        let listing = draft.function.listing.clone();
        let splices = match listing.syntax {
            _ if !draft.is_edited() => Vec::new(),
            Syntax::Mir => mir::splices(draft),
            Syntax::Assembly => assembly::splices(draft)?,
        };
        Ok(Self { listing, target: *draft.target(), splices })
    }
}

/// A listing with edits that are proved to leave the program what it was.
pub(crate) struct Edited {
    listing: Arc<Listing>,
    /// In the order of the text.
    splices: Vec<Splice>,
}

impl Edited {
    /// Puts together the edits to neighbouring functions that share a listing.
    pub fn by_listing(functions: impl IntoIterator<Item = Edits>) -> Result<Vec<Self>, Refusal> {
        let mut all: Vec<Edits> = Vec::new();
        for function in functions {
            match all.last_mut().filter(|last| Arc::ptr_eq(&last.listing, &function.listing)) {
                Some(last) => last.splices.extend(function.splices),
                None => all.push(function),
            }
        }
        all.into_iter().map(Self::proved).collect()
    }

    /// MIR has no addresses, and names every block that it branches to.
    fn proved(Edits { listing, target, mut splices }: Edits) -> Result<Self, Refusal> {
        splices.sort_by_key(Splice::place);
        if listing.syntax == Syntax::Assembly && !splices.is_empty() {
            splices = assembly::proved(&listing, target, &splices)?;
        }
        Ok(Self { listing, splices })
    }

    /// The bytes of the result. Most are borrowed, so that a large file is never copied whole.
    pub fn pieces(&self) -> impl Iterator<Item = Cow<'_, [u8]>> {
        self.listing.encoding.encode_pieces(spliced(&self.listing.text, &self.splices))
    }
}

/// `text` with these splices, which are in its order, piece by piece.
fn spliced<'a>(text: &'a str, splices: &'a [Splice]) -> impl Iterator<Item = &'a str> {
    let mut copied = 0;
    let changes = splices.iter().map(|splice| (splice.range.clone(), &*splice.text));
    changes.chain([(text.len()..text.len(), "")]).flat_map(move |(range, new)| {
        let kept = &text[copied..range.start.max(copied)];
        copied = copied.max(range.end);
        [kept, new]
    })
}

/// The bytes of the draft's whole listing, with its edits.
pub(crate) fn rewrite(draft: &Draft<'_>) -> Result<Vec<u8>, Refusal> {
    Ok(Edited::proved(Edits::of(draft)?)?.pieces().collect::<Vec<_>>().concat())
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
