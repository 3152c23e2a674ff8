//! Edits back into the user's own text. Every byte that need not change is kept.

mod assembly;
mod mir;
mod spelling;

use std::ops::Range;

pub(crate) use self::spelling::spell;
use crate::analysis::{Change, Draft, Patch};
use crate::program::{InstrId, Listing, Span, Syntax};

/// Replaces a range of the listing's text.
struct Splice {
    range: Range<usize>,
    text: String,
}

/// The listing's text with the edits of these drafts, which must all come from it.
pub(crate) fn rewrite<'a>(
    listing: &Listing,
    drafts: impl IntoIterator<Item = &'a Draft<'a>>,
) -> String {
    let mut splices: Vec<Splice> = drafts.into_iter().flat_map(splices).collect();
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let added: usize = splices.iter().map(|splice| splice.text.len()).sum();
    let mut result = String::with_capacity(listing.text.len() + added);
    let mut copied = 0;
    for Splice { range, text } in splices {
        result.push_str(&listing.text[copied..range.start.max(copied)]);
        result.push_str(&text);
        copied = copied.max(range.end);
    }
    result + &listing.text[copied..]
}

/// An instruction of a draft, as it would stand in the output.
pub(crate) fn text_of(draft: &Draft<'_>, id: InstrId) -> String {
    let listing = &draft.function.listing;
    let original = listing.text_of(draft[id].origin);
    match (draft.change(id), listing.syntax) {
        (None, _) => original.into(),
        (Some(Change::Inserted(new) | Change::Replaced(new)), syntax) => {
            spell(*new, syntax, draft.target())
        }
        (Some(Change::Patched(patches)), syntax) => patches
            .iter()
            .fold(original.into(), |text, patch| patched(&text, draft, id, *patch, syntax)),
    }
}

fn patched(text: &str, draft: &Draft<'_>, id: InstrId, patch: Patch, syntax: Syntax) -> String {
    match syntax {
        Syntax::Mir => mir::patched(text, &draft[id], patch),
        Syntax::Assembly => assembly::patched(text, &draft[id], patch, draft.target()),
    }
}

fn splices(draft: &Draft<'_>) -> Vec<Splice> {
    let function = draft.function;
    let (text, is_mir) = (function.listing.text.as_str(), function.listing.syntax == Syntax::Mir);
    let newline = if line_around(text, Span::default()).ends_with("\r\n") { "\r\n" } else { "\n" };
    let mut splices = Vec::new();
    for block in function.block_ids() {
        // The last thing in the file that inserted lines can follow.
        let mut previous = function[block].origin.span;
        let mut inserted = Vec::new();
        for id in draft.block(block) {
            let span = draft[id].origin.span;
            let new_text = || if is_mir { mir::complete(draft, id) } else { text_of(draft, id) };
            if draft.is_inserted(id) {
                inserted.push(new_text());
                continue;
            }
            if !inserted.is_empty() {
                let separator = format!("{newline}{}", indentation(text, span));
                let text = inserted.drain(..).map(|line| line + &separator).collect();
                splices.push(Splice { range: span.start as usize..span.start as usize, text });
            }
            if draft.change(id).is_some() || (is_mir && mir::is_displaced(draft, id)) {
                splices.push(Splice { range: span.range(), text: new_text() });
            }
            previous = span;
        }
        if !inserted.is_empty() {
            let follows_label = previous == function[block].origin.span;
            let indent =
                [indentation(text, previous), if follows_label { "  " } else { "" }].concat();
            let at = if is_mir {
                mir::end_of_statement(text, previous)
            } else {
                line_end(text, previous)
            };
            let text = inserted.iter().map(|line| format!("{newline}{indent}{line}")).collect();
            splices.push(Splice { range: at..at, text });
        }
        let removed =
            function[block].instructions.clone().map(InstrId).filter(|id| draft.is_removed(*id));
        splices.extend(removed.map(|id| removal(text, draft[id].origin.span)));
    }
    splices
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

/// Where the line's ending begins.
fn line_end(text: &str, span: Span) -> usize {
    Span::locate(line_around(text, span).trim_end_matches(['\r', '\n']), text).end as usize
}

fn indentation(text: &str, span: Span) -> &str {
    let line = line_around(text, span);
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
