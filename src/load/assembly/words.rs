//! Instructions that are written as numbers, such as `.long 0xbf8c0000`.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::dialect::Dialect;
use super::outline::{Kind, Outline, Statement};
use crate::ir::{Listing, Origin};
use crate::isa::{Decoder, Target, Trait};

const END_PROGRAM: [u32; 2] = [0xbf81_0000, 0xbfb0_0000];

/// Turns the words that code can run into into the instructions that they encode.
pub(super) fn decode(
    Dialect { outline, expanded, .. }: &mut Dialect,
    listing: &Listing,
    target: &Target,
) {
    let mut code = String::new();
    for run in runs_of_code(outline, |origin| expanded.text_at(origin.span, &listing.text)) {
        let statements = &mut outline.statements[run];
        let bytes = statements.iter().filter_map(word_of).flat_map(u32::to_le_bytes).collect_vec();
        let (decoder, mut at) = (Decoder::of(target), 0);
        while at < statements.len() {
            code.clear();
            let Some(size) = decoder.decode(&bytes[4 * at..], &mut code) else {
                at += 1;
                continue;
            };
            let written = statements[at].origin;
            let origin = match listing.text.get(written.span.range()) == Some(&code) {
                true => written,
                false => expanded.restate("machine code", &code, &listing.name, written),
            };
            statements[at..at + size / 4].iter_mut().for_each(|word| word.kind = Kind::Fill(0));
            let (kind, bytes) = (Statement::instruction(&code, origin).kind, Some(size as u8));
            statements[at] = Statement { kind, origin, bytes, ..statements[at] };
            at += size / 4;
        }
    }
}

fn word_of(statement: &Statement) -> Option<u32> {
    if let Kind::Word(word) = statement.kind { Some(word) } else { None }
}

/// The runs of words that are code, as opposed to a table among the code. Control falls or branches
/// into them, or they stand under a label and go on to an instruction or end the program. A
/// computed jump needs no label.
fn runs_of_code<'t>(outline: &Outline, text_of: impl Fn(Origin) -> &'t str) -> Vec<Range<usize>> {
    let statements = &outline.statements;
    if !statements.iter().any(|statement| word_of(statement).is_some()) {
        return Vec::new();
    }
    let branches = statements.iter().filter(|each| each.is(Trait::Branch | Trait::Call));
    let goals: FxHashSet<&str> =
        branches.filter_map(|each| text_of(each.origin).rsplit([' ', '\t', ',']).next()).collect();
    let is_goal = |name: &str| {
        goals.contains(name)
            || outline.declarations.contains_key(name)
            || name.parse::<u32>().is_ok()
    };
    let is_computed = |each: &Statement| {
        each.is(Trait::SetPc) || each.mnemonic().is_some_and(|it| it.stem() == "s_swappc_b64")
    };
    let may_land_anywhere = statements.iter().any(is_computed);
    let (mut runs, mut start) = (Vec::new(), 0);
    let (mut is_reached, mut has_label) = (false, true);
    for group in statements.chunk_by(|one, next| {
        one.section == next.section && word_of(one).is_some() && word_of(next).is_some()
    }) {
        let (first, end) = (&group[0], start + group.len());
        if start > 0 && statements[start - 1].section != first.section {
            (is_reached, has_label) = (false, true);
        }
        match first.kind {
            Kind::Label => {
                (is_reached, has_label) = (is_reached || is_goal(text_of(first.origin)), true);
            }
            Kind::Instruction(_) => {
                (is_reached, has_label) = (!first.is(Trait::NoFallthrough), false);
            }
            Kind::Word(_) => {
                let goes_on = statements.get(end).is_some_and(Statement::is_instruction);
                let ends = |each| word_of(each).is_some_and(|word| END_PROGRAM.contains(&word));
                is_reached |=
                    has_label && (goes_on || outline.is_disassembly || group.iter().any(ends));
                is_reached |= goes_on && may_land_anywhere;
                runs.extend(is_reached.then_some(start..end));
            }
            _ => {}
        }
        start = end;
    }
    runs
}
