//! Syntax colour, for assembly and MIR alike, and for the registers in a sentence.

use crate::ir::{Instruction, Span};
use crate::isa::{Counter, Target, Trait};
use crate::ui::theme::Ink;
use crate::workspace::spelling::{is_flag, mnemonic, register, words};

/// The ink of an instruction's mnemonic: for a memory access, that of its counter.
pub(crate) fn mnemonic_ink(instruction: &Instruction, target: &Target) -> Ink {
    let stores = instruction.is(Trait::Store) && !instruction.is(Trait::Load);
    match instruction {
        each if each.is(Trait::Unknown) => Ink::Error,
        each if each.wait_form().is_some() || each.is(Trait::Nop | Trait::VNop) => Ink::Wait,
        each if each.is(Trait::Meta) || each.is_filler() => Ink::Faint,
        each if each.is(Trait::Vmem) && stores && Counter::Store.exists_on(target) => {
            Ink::Counter(Counter::Store)
        }
        each if each.is(Trait::Vmem) => Ink::Counter(Counter::Load),
        each if each.is(Trait::Ds | Trait::Smem) => Ink::Counter(Counter::Ds),
        each if each.is(Trait::Export | Trait::LdsDirect) => Ink::Counter(Counter::Export),
        each if each.is(Trait::Branch | Trait::Call | Trait::Return | Trait::Barrier) => {
            Ink::Branch
        }
        each if each.is(Trait::Mfma | Trait::Wmma | Trait::Swmmac) => Ink::Strong,
        _ => Ink::Plain,
    }
}

/// An instruction's text in pieces, each with its ink.
pub(crate) fn code<'a>(text: &'a str, mnemonic_ink: Ink, target: &Target) -> Vec<(&'a str, Ink)> {
    let ink = |word: &'a str| {
        let plain = match word.chars().next() {
            Some('0'..='9') => Ink::Number,
            Some('.' | '%') => Ink::Label,
            _ if is_flag(word) => Ink::Faint,
            _ => Ink::Plain,
        };
        (word, name_ink(word, target).unwrap_or(plain))
    };
    let name = mnemonic(text);
    let place = Span::locate(name, text).range();
    let (results, operands) = (&text[..place.start], &text[place.end..]);
    words(results).map(ink).chain([(name, mnemonic_ink)]).chain(words(operands).map(ink)).collect()
}

/// A sentence in pieces, with its registers and counters picked out.
pub(crate) fn prose<'a>(text: &'a str, target: &Target) -> Vec<(&'a str, Ink)> {
    let ink = |word: &'a str| {
        // A register called `mode` or `null` is far rarer in a sentence than the word.
        let name = name_ink(word, target).filter(|_| !matches!(word, "mode" | "null"));
        (word, name.unwrap_or(Ink::Plain))
    };
    words(text).map(ink).collect()
}

fn name_ink(word: &str, target: &Target) -> Option<Ink> {
    if let Some(name) = word.strip_prefix('$') {
        let is_vector = name.starts_with("vgpr") || name.starts_with("agpr");
        return Some(if is_vector { Ink::Vector } else { Ink::Scalar });
    }
    let counter = Counter::all().find(|counter| counter.name(target) == word).map(Ink::Counter);
    counter.or_else(|| Some(if register(word)?.is_vector() { Ink::Vector } else { Ink::Scalar }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inked(text: &str) -> Vec<(&str, Ink)> {
        let mut pieces = code(text, Ink::Wait, &Target::parse("gfx900").unwrap());
        pieces.retain(|(_, ink)| *ink != Ink::Plain);
        pieces
    }

    #[test]
    fn the_mnemonic_is_found_in_assembly_and_in_mir() {
        assert_eq!(
            inked("op v[4:7], s0 offset:16"),
            [("op", Ink::Wait), ("v[4:7]", Ink::Vector), ("s0", Ink::Scalar), ("16", Ink::Number)]
        );
        assert_eq!(
            inked("$vgpr0 = nsw OP $exec"),
            [
                ("$vgpr0", Ink::Vector),
                ("nsw", Ink::Faint),
                ("OP", Ink::Wait),
                ("$exec", Ink::Scalar)
            ]
        );
    }
}
