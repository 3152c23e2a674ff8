//! Finds the functions of an outline.
//!
//! One begins at each label that the file declares as a function, and with each section.
//! Hand-written code and listings declare little, so one also begins at any other named label that
//! control cannot reach from the code before it: nothing falls into it, and no branch crosses it.

use std::ops::Range;

use itertools::Itertools;

use super::jumps::{Destination, Jumps};
use super::outline::{Kind, Outline, Statement};
use crate::ir::Listing;
use crate::isa::{Target, Trait};

/// The statements of one function.
pub(super) struct Extent<'a> {
    /// `None` for code that no label precedes.
    pub name: Option<&'a str>,
    pub statements: Range<usize>,
}

pub(super) fn functions<'a>(
    outline: &'a Outline,
    listing: &'a Listing,
    target: Target,
) -> Vec<Extent<'a>> {
    let statements = &outline.statements;
    let label = |at: usize| {
        matches!(statements[at].kind, Kind::Label).then(|| listing.text_of(statements[at].origin))
    };
    let is_declared = |at| label(at).is_some_and(|name| outline.declarations.contains_key(name));
    let begins_section = |at: usize| statements[at].section != statements[at - 1].section;
    let declared = (1..statements.len()).filter(|at| is_declared(*at) || begins_section(*at));
    let bounds = [0].into_iter().chain(declared).chain([statements.len()]);
    let starts = bounds.tuple_windows().flat_map(|(start, end)| {
        let mut cuts = undeclared_starts(&Jumps { outline, listing, target, within: start..end });
        cuts.insert(0, start);
        cuts
    });
    let extent = |(start, end): (usize, usize)| {
        let is_code = |at: &usize| match statements[*at].kind {
            Kind::Word(_) | Kind::Data(_) => is_declared(start),
            _ => statements[*at].is_instruction(),
        };
        let first = (start..end).find(is_code)?;
        let named = if is_declared(start) {
            Some(start)
        } else {
            (start..first).rfind(|at| label(*at).is_some_and(is_public))
        };
        Some(Extent { name: named.and_then(label), statements: start..end })
    };
    starts.chain([statements.len()]).tuple_windows().filter_map(extent).collect()
}

/// Whether a label's name is one that a function could have.
pub(super) fn is_public(name: &str) -> bool {
    let is_numbered =
        |prefix| name.strip_prefix(prefix).is_some_and(|it| it.parse::<u32>().is_ok());
    !name.starts_with(".L") && !["", "L", "BB"].into_iter().any(is_numbered)
}

/// What assemblers and linkers put between functions.
pub(super) fn is_padding(statement: &Statement) -> bool {
    statement.is(Trait::Nop) || (statement.is(Trait::Return) && !statement.is(Trait::EndProgram))
}

fn undeclared_starts(jumps: &Jumps<'_>) -> Vec<usize> {
    let statements = &jumps.outline.statements;
    let (mut candidates, mut falls_through) = (Vec::new(), true);
    for at in jumps.within.clone() {
        let statement = &statements[at];
        match statement.kind {
            Kind::Label if !falls_through && is_public(jumps.listing.text_of(statement.origin)) => {
                candidates.push(at);
            }
            Kind::Instruction(_) if !is_padding(statement) => {
                // A compiled function may also end in a trap, or in a call that never returns.
                let may_end =
                    jumps.outline.is_disassembly && statement.is(Trait::Trap | Trait::Call);
                falls_through = !statement.is(Trait::NoFallthrough) && !may_end;
            }
            _ => {}
        }
    }
    if candidates.is_empty() {
        return candidates;
    }
    let addresses = jumps.within.clone().filter_map(|at| Some((statements[at].address?, at)));
    let addresses = addresses.collect_vec();
    let crossed =
        jumps.within.clone().filter(|at| statements[*at].is(Trait::Branch)).filter_map(|from| {
            let to = match jumps.destination(from)? {
                // A long jump by a number may just as well be a tail call.
                Destination::Offset { .. } if statements[from].is(Trait::SetPc) => return None,
                Destination::Offset { after, bytes } => {
                    let address = (statements[after].address? + 4).wrapping_add(bytes as u32);
                    let above = addresses.partition_point(|(_, at)| *at < from);
                    let is_goal = |(stated, _): &&(u32, usize)| *stated == address;
                    let reach = bytes.unsigned_abs() as usize / 4 + 2;
                    let nearby = above.saturating_sub(reach)..(above + reach).min(addresses.len());
                    addresses[nearby].iter().find(is_goal)?.1
                }
                Destination::Label(to) => Some(to).filter(|to| jumps.within.contains(to))?,
                Destination::Undefined | Destination::Unknown => return None,
            };
            Some((from.min(to), from.max(to)))
        });
    let mut crossed = crossed.sorted_unstable().peekable();
    let mut reach = 0;
    candidates.retain(|candidate| {
        while let Some((_, end)) = crossed.next_if(|(start, _)| start < candidate) {
            reach = reach.max(end);
        }
        reach < *candidate
    });
    candidates
}
