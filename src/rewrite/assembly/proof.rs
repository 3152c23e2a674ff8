//! A rewrite is read back, and is either proved or refused.
//!
//! The result must be the same program (`pairing`), and every branch, call and address relative to
//! the program counter must reach the statement that it reached before. A number that no longer
//! does is corrected by the bytes that it misses by. That may move code again, through a longer
//! literal or an alignment, so the result is read until nothing is left to correct.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Refusal;
use super::pairing::Pairing;
use crate::ir::{Listing, Span};
use crate::isa::Target;
use crate::load::assembly::jumps::{Goal, Kind, Layout, Reference, References, Term};
use crate::rewrite::splice::{Splice, line_around, spliced};

const MOST_READINGS: usize = 8;

/// The hardware starts a kernel only at a multiple of this.
const KERNEL_ALIGNMENT: i64 = 256;

/// The splices, with those added that keep every distance right. All are in the order of the text.
pub(in crate::rewrite) fn proved(
    listing: &Listing,
    target: Target,
    edits: &[Splice],
) -> Result<Vec<Splice>, Refusal> {
    let read =
        |text| Layout::of(text, listing, target).map_err(|it| Refusal::Unreadable(it.to_string()));
    let old = &read(listing.text.clone())?;
    let references = References::of(old);
    // By statement: the operand to correct, and what has been added to it so far.
    let mut corrections: BTreeMap<usize, (Term, i64)> = BTreeMap::new();
    let mut astray = 0;
    for _ in 0..MOST_READINGS {
        let corrected = corrections.values().map(|(term, more)| correction(old, *term, *more));
        let mut splices: Vec<_> = edits.iter().cloned().map(Ok).chain(corrected).try_collect()?;
        splices.sort_by_key(Splice::place);
        let mut new = read(spliced(&listing.text, &splices).collect())?;
        let pairing = Pairing::of(old, &new, &splices)?;
        if old.states_addresses() {
            relocate(old, &mut new, &pairing);
        }
        let comparison = Comparison { old, new: &new, pairing: &pairing };
        comparison.respect_pins(&references)?;
        let misses = references.known.iter().map(|it| Ok((it.last_term(), comparison.miss(it)?)));
        let misses: Vec<_> = misses.filter_ok(|(_, bytes)| *bytes != 0).try_collect()?;
        if misses.is_empty() {
            references.known.iter().try_for_each(|it| comparison.require_reach(it))?;
            comparison.require_aligned_kernels()?;
            if old.states_addresses() && !references.known.is_empty() {
                splices.extend(comparison.restated_addresses());
                splices.sort_by_key(Splice::place);
            }
            return Ok(splices);
        }
        let is_counted = |it: &&Reference| matches!(old.goal(it), Some(Goal::Counted(_)));
        let mut counted = references.known.iter().filter(is_counted).map(Reference::last_term);
        if old.is_conditional()
            && let Some(term) = counted.find(|term| misses.iter().any(|it| it.0 == *term))
        {
            return Err(Refusal::Conditional { place: place(old, term.statement) });
        }
        astray = misses[0].0.statement;
        for (term, bytes) in misses.into_iter().unique_by(|(term, _)| term.statement) {
            corrections.entry(term.statement).or_insert((term, 0)).1 += bytes / term.scale;
        }
    }
    Err(Refusal::Astray { place: place(old, astray) })
}

fn place(layout: &Layout, statement: usize) -> String {
    let origin = layout.statements()[statement].origin;
    let expansions = layout.listing.expansions_of(origin).into_iter();
    [format!("line {}", origin.line)].into_iter().chain(expansions).join(", ")
}

/// Where the section ends that this statement is in.
fn end(layout: &Layout, statement: usize) -> i64 {
    layout.bytes(layout.section_of(statement).end - 1).end
}

fn correction(old: &Layout, term: Term, more: i64) -> Result<Splice, Refusal> {
    let text = old.corrected(term, more).filter(|_| old.is_written_out(term.statement));
    let text = text.ok_or_else(|| Refusal::Uncorrectable { place: place(old, term.statement) })?;
    Ok(Splice { range: old.written(term.statement).range(), text })
}

/// A listing states the addresses that its code had, so the new ones follow from what has grown.
fn relocate(old: &Layout, new: &mut Layout, pairing: &Pairing) {
    let (mut growth, mut shift, mut next) = (pairing.growth.iter().peekable(), 0, 0);
    for (at, partner) in pairing.partners[..old.statements().len()].iter().enumerate() {
        let (_, before, within) = growth.next_if(|it| it.0 == at).copied().unwrap_or_default();
        if old.section_of(at).start == at {
            shift = 0;
        }
        let (bytes, mut address) = (old.bytes(at), old.bytes(at).start + shift);
        shift += before;
        while address < bytes.start + shift {
            let size = new.instruction(next).map_or(4, |instruction| instruction.bytes.into());
            new.relocate(next, address..address + size);
            (address, next) = (address + size, next + 1);
        }
        if let Some(partner) = *partner {
            new.relocate(partner, bytes.start + shift..bytes.end + shift + within);
            next = partner + 1;
        }
        shift += within;
    }
}

struct Comparison<'a> {
    old: &'a Layout,
    new: &'a Layout,
    pairing: &'a Pairing,
}

impl Comparison<'_> {
    /// Refuses to move code in a section whose distances are not all known.
    fn respect_pins(&self, references: &References) -> Result<(), Refusal> {
        let (statements, growth) = (self.old.statements(), &self.pairing.growth);
        for &(at, pin) in &references.pins {
            let section = self.old.section_of(at);
            let first = growth.partition_point(|(moved, ..)| *moved < section.start);
            if let Some((moved, ..)) = growth.get(first).filter(|it| section.contains(&it.0)) {
                let line = statements[*moved].origin.line;
                return Err(Refusal::Pinned { line, place: place(self.old, at), pin });
            }
        }
        Ok(())
    }

    /// The same reference in the result, and where it leads there.
    fn carried_over(&self, reference: &Reference) -> Result<(usize, Goal), Refusal> {
        let partner = |at: usize| self.pairing.partners[at];
        let term = |term: &Term| Some(Term { statement: partner(term.statement)?, ..*term });
        let terms = reference.terms.iter().map(term).collect::<Option<_>>();
        let new = partner(reference.base).zip(terms).map(|(base, terms)| Reference { base, terms });
        new.and_then(|new| Some((new.base, self.new.goal(&new)?)))
            .ok_or_else(|| Refusal::Astray { place: place(self.old, reference.base) })
    }

    /// How many bytes must be added to a reference for it to reach what it did.
    fn miss(&self, reference: &Reference) -> Result<i64, Refusal> {
        let (base, goal) = self.carried_over(reference)?;
        Ok(match (self.old.goal(reference), goal) {
            (Some(Goal::Elsewhere(was)), Goal::Elsewhere(is)) => was - is,
            (Some(Goal::Labelled(was)), Goal::Labelled(is)) => {
                let is_right = self.labels_at(reference.base, was).any(|address| address == is);
                if is_right { 0 } else { self.arrival(reference.base, base, was) - is }
            }
            (Some(Goal::Counted(was)), Goal::Counted(is)) => {
                let (old_end, new_end) = (end(self.old, reference.base), end(self.new, base));
                let is_listed = self.old.statements()[reference.base].address.is_some();
                // What lies beyond a listing may have to make room, or may stay where it is.
                if is_listed && was >= old_end && new_end != old_end {
                    return Err(Refusal::Unlisted { place: place(self.old, reference.base) });
                }
                self.arrival(reference.base, base, was) - is
            }
            _ => return Err(Refusal::Astray { place: place(self.old, reference.base) }),
        })
    }

    /// Where the labels are now that stood at this address. An edit may have come between them.
    fn labels_at(&self, beside: usize, address: i64) -> impl Iterator<Item = i64> {
        let section = self.old.section_of(beside);
        let end = self.old.holder(beside, address).unwrap_or(section.end);
        let empty =
            (section.start..end).rev().take_while(move |at| self.old.bytes(*at).start == address);
        let labels = empty.filter(|at| matches!(self.old.statements()[*at].kind, Kind::Label));
        labels.filter_map(|at| Some(self.new.bytes(self.pairing.partners[at]?).start))
    }

    /// What has become of an address in the section of the statement `old`, which is now `new`.
    fn arrival(&self, old: usize, new: usize, address: i64) -> i64 {
        let start_of = |at: usize| match self.new.section_of(new).contains(&at) {
            true => self.new.bytes(at).start,
            false => end(self.new, new),
        };
        let Some(holder) = self.old.holder(old, address) else {
            // Whatever follows the text moves with its end.
            let growth = end(self.new, new) - end(self.old, old);
            return if address >= end(self.old, old) { address + growth } else { address };
        };
        match (address - self.old.bytes(holder).start, self.pairing.partners[holder]) {
            (0, _) | (_, None) => start_of(self.pairing.arrivals[holder]),
            // Its NOPs lead to what follows.
            (_, Some(partner)) if matches!(self.old.statements()[holder].kind, Kind::Align(_)) => {
                self.new.bytes(partner).end
            }
            (offset, Some(partner)) => start_of(partner) + offset,
        }
    }

    /// A number wraps round and so never comes right, but a label may be pushed out of range.
    fn require_reach(&self, reference: &Reference) -> Result<(), Refusal> {
        let (base, goal) = self.carried_over(reference)?;
        let is_beyond = |layout: &Layout, base, goal| match goal {
            Some(Goal::Labelled(to)) => i16::try_from((to - layout.bytes(base).end) / 4).is_err(),
            _ => false,
        };
        let is_pushed_out = reference.is_short()
            && is_beyond(self.new, base, Some(goal))
            && !is_beyond(self.old, reference.base, self.old.goal(reference));
        if is_pushed_out {
            Err(Refusal::Astray { place: place(self.old, reference.base) })
        } else {
            Ok(())
        }
    }

    fn require_aligned_kernels(&self) -> Result<(), Refusal> {
        let is_upset = |at: &usize| {
            let (Some(entries), Some(partner)) =
                (self.old.entries(*at), self.pairing.partners[*at])
            else {
                return false;
            };
            let (was, is) = (self.old.bytes(*at).start, self.new.bytes(partner).start);
            let second = || self.arrival(*at, partner, was + KERNEL_ALIGNMENT);
            (was % KERNEL_ALIGNMENT == 0 && is % KERNEL_ALIGNMENT != 0)
                || (entries > 1 && second() != is + KERNEL_ALIGNMENT)
        };
        let upset = (0..self.old.statements().len()).find(is_upset);
        upset.map_or(Ok(()), |at| Err(Refusal::Misaligned { place: place(self.old, at) }))
    }

    /// The addresses in the comments of a listing, by which its branches are read.
    fn restated_addresses(&self) -> impl Iterator<Item = Splice> {
        let text = &self.old.listing.text;
        (0..self.old.statements().len()).filter_map(move |at| {
            let (was, is) =
                (self.old.bytes(at).start, self.new.bytes(self.pairing.partners[at]?).start);
            let is_label = matches!(self.old.statements()[at].kind, Kind::Label);
            let spell = |address: i64| match is_label {
                true => format!("{address:08x} <"),
                false => format!("{address:08X}:"),
            };
            let (line, stated) = (line_around(text, self.old.written(at)), spell(was));
            let start = line.rfind(&stated).filter(|_| is != was)?;
            let range = Span::locate(&line[start..][..stated.len()], text).range();
            Some(Splice { range, text: spell(is) })
        })
    }
}
