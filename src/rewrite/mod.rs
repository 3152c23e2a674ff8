//! Edits back into the user's own text. Every byte that need not change is kept.

mod assembly;
mod mir;
mod splice;

use std::borrow::Cow;
use std::sync::Arc;

pub(crate) use self::assembly::Refusal;
use self::splice::{Splice, spliced};
use crate::flow::Draft;
use crate::ir::{Listing, Syntax};
use crate::isa::Target;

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
        // Several functions may have one subroutine.
        splices.dedup_by(|a, b| (&a.range, &a.text) == (&b.range, &b.text));
        if let Some([_, clash]) = splices.array_windows().find(|[a, b]| b.range.start < a.range.end)
        {
            let line = 1 + listing.text[..clash.range.start].matches('\n').count() as u32;
            return Err(Refusal::Shared { line });
        }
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

/// The bytes of the draft's whole listing, with its edits.
pub(crate) fn rewrite(draft: &Draft<'_>) -> Result<Vec<u8>, Refusal> {
    Ok(Edited::proved(Edits::of(draft)?)?.pieces().collect::<Vec<_>>().concat())
}
