//! What is particular to writing MIR: debug locations and bundles.

use super::splice::{Splice, line_around, newline, removal};
use crate::flow::{Change, Draft, InstrId, Place};
use crate::ir::Span;
use crate::isa::Trait;
use crate::syntax::mir::tokens::Tokens;

pub(super) fn splices(draft: &Draft<'_>) -> Vec<Splice> {
    let function = draft.function;
    let text = function.listing.text.as_str();
    let newline = newline(text);
    let mut splices = Vec::new();
    for block in function.block_ids() {
        // The last thing in the file that inserted lines can follow.
        let mut previous = function[block].origin.span;
        let mut inserted = Vec::new();
        for id in draft.block(block) {
            let span = draft[id].origin.span;
            let new_text = || complete(draft, id);
            if draft.is_inserted(id) {
                inserted.push(new_text());
                continue;
            }
            if !inserted.is_empty() {
                let indent = indentation(text, span);
                let text = inserted.drain(..).map(|line| line + newline + indent).collect();
                splices.push(Splice { range: span.start as usize..span.start as usize, text });
            }
            if draft.change(id).is_some() || is_displaced(draft, id) {
                splices.push(Splice { range: span.range(), text: new_text() });
            }
            previous = span;
        }
        if !inserted.is_empty() {
            let follows_label = previous == function[block].origin.span;
            let indent =
                [indentation(text, previous), if follows_label { "  " } else { "" }].concat();
            let at = end_of_statement(text, previous);
            let text = inserted.iter().map(|line| format!("{newline}{indent}{line}")).collect();
            splices.push(Splice { range: at..at, text });
        }
        let removed =
            function[block].instructions.clone().map(InstrId).filter(|id| draft.is_removed(*id));
        splices.extend(removed.map(|id| removal(text, draft[id].origin.span)));
    }
    splices
}

/// The instruction's line, with all that its surroundings add to it.
fn complete(draft: &Draft<'_>, id: InstrId) -> String {
    let mut text = draft.text(id);
    if let Some(Change::Inserted(_) | Change::Replaced(_)) = draft.change(id) {
        let neighbour = draft.function.listing.text_of(draft[id].origin);
        // Only a location, or something rarer still, has this sign.
        let tokens = neighbour.contains('!').then(|| Tokens::of(neighbour)).flatten();
        let location = tokens.and_then(|tokens| {
            tokens.all_operands().find(|each| each.starts_with("debug-location "))
        });
        if let Some(location) = location {
            let has_operands = Tokens::of(&text).is_some_and(|tokens| !tokens.operands.is_empty());
            text = format!("{text}{} {location}", if has_operands { "," } else { "" });
        }
        return text;
    }
    let symbols = draft[id].values().filter_map(|(_, value)| value.symbol());
    let mut symbols = symbols.map(|span| draft.function.listing.text_at(span));
    match (symbols.find(|symbol| symbol.contains('@')), displacement(draft, id)) {
        (Some(symbol), bytes @ 1..) => text.replacen(symbol, &with_offset(symbol, bytes.into()), 1),
        _ => text,
    }
}

/// Whether inserted code has come between this instruction and the `s_getpc` that it counts from.
fn is_displaced(draft: &Draft<'_>, id: InstrId) -> bool {
    draft[id].is(Trait::Bundled) && draft[id].is(Trait::Salu) && displacement(draft, id) > 0
}

fn displacement(draft: &Draft<'_>, id: InstrId) -> u32 {
    let mut bytes = 0;
    let earlier = draft
        .preceding(Place::Before(id))
        .take_while(|each| draft[id].is(Trait::Bundled) && draft[*each].is(Trait::Bundled));
    for each in earlier {
        match draft.change(each) {
            _ if draft[each].is(Trait::GetPc) => return bytes,
            Some(Change::Inserted(synthetic)) => bytes += synthetic.bytes(),
            _ => {}
        }
    }
    0
}

/// `@table + 4` with `bytes` more.
fn with_offset(symbol: &str, bytes: i64) -> String {
    let stated = symbol.rfind([' ']).and_then(|digits| {
        let (name, offset) = symbol.split_at_checked(digits.checked_sub(2)?)?;
        Some((name, offset.replace(' ', "").parse::<i64>().ok()?))
    });
    let (name, offset) = stated.unwrap_or((symbol, 0));
    match offset + bytes {
        0 => name.into(),
        sum => format!("{name} {} {}", if sum < 0 { '-' } else { '+' }, sum.abs()),
    }
}

/// The end of the instruction's line, or of the next one if that closes its bundle.
fn end_of_statement(text: &str, span: Span) -> usize {
    let end = line_end(text, span);
    let rest = text[end..].trim_start();
    if rest.starts_with('}') { line_end(text, Span::locate(&rest[..1], text)) } else { end }
}

/// Where the line's ending begins.
fn line_end(text: &str, span: Span) -> usize {
    Span::locate(line_around(text, span).trim_end_matches(['\r', '\n']), text).end as usize
}

fn indentation(text: &str, span: Span) -> &str {
    let line = line_around(text, span);
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
