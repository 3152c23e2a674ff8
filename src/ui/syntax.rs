//! Syntax colour, for assembly and MIR alike, and for the registers in a sentence.

use itertools::Itertools;

use super::theme::Ink;
use crate::ir::{Instruction, Span};
use crate::isa::{Counter, Register, Target, Trait};

/// A register as assembly spells it, such as `v4`, `s[0:3]` or `vcc`.
pub(crate) fn register(name: &str) -> Option<Register> {
    let numbered = || {
        let (prefix, numbers) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
        let numbers = numbers.trim_start_matches('[').trim_end_matches(']');
        let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
        let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
        Register::numbered(prefix, first, last.checked_sub(first)?.checked_add(1)?)
    };
    Register::named(name).or_else(numbered)
}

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

/// An instruction as the screen shows it. MIR loses the flags that no rule reads, and has its
/// registers spelt as the explanations spell them.
pub(crate) fn readable(text: &str) -> String {
    let shortened = |word: &str| {
        let part = |name: &str| {
            let (file, number) = name.split_once("gpr")?;
            Register::numbered(file, number.parse().ok()?, 1)
        };
        let mut parts = word.strip_prefix('$')?.split('_').map(part);
        let first = parts.next()??;
        parts.try_fold(first, |tuple, next| tuple.joined(next?)).map(|tuple| tuple.to_string())
    };
    let kept =
        text.split_whitespace().filter(|word| !matches!(*word, "renamable" | "killed")).join(" ");
    if !kept.contains('$') {
        return kept;
    }
    words(&kept).map(|word| shortened(word).unwrap_or_else(|| word.into())).collect()
}

/// MIR puts the results and some flags before it.
pub(crate) fn mnemonic(text: &str) -> &str {
    let operation = text.split_once(" = ").map_or(text, |(_, operation)| operation);
    operation.split(' ').find(|word| !is_flag(word)).unwrap_or(operation)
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

/// MIR's words about an operand or an instruction, which no rule reads.
fn is_flag(word: &str) -> bool {
    const FLAGS: &str = "undef dead implicit def internal early-clobber frame-setup frame-destroy \
                         nofpexcept nuw nsw exact disjoint contract nnan ninf nsz arcp afn reassoc";
    FLAGS.split(' ').any(|flag| flag == word)
}

fn name_ink(word: &str, target: &Target) -> Option<Ink> {
    if let Some(name) = word.strip_prefix('$') {
        let is_vector = name.starts_with("vgpr") || name.starts_with("agpr");
        return Some(if is_vector { Ink::Vector } else { Ink::Scalar });
    }
    let counter = Counter::all().find(|counter| counter.name(target) == word).map(Ink::Counter);
    counter.or_else(|| Some(if register(word)?.is_vector() { Ink::Vector } else { Ink::Scalar }))
}

/// Words, a register range being one, and the single characters between them.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut end = first.len_utf8();
        if in_word(first) || (matches!(first, '$' | '.' | '%') && text[end..].starts_with(in_word))
        {
            end += text[end..].find(|c| !in_word(c)).unwrap_or(text.len() - end);
        }
        if matches!(&text[..end], "v" | "s" | "a" | "ttmp") && text[end..].starts_with('[') {
            end = text.find(']').map_or(end, |close| close + 1);
        }
        let word;
        (word, text) = text.split_at(end);
        Some(word)
    })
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

    #[test]
    fn mir_is_shown_with_short_registers() {
        assert_eq!(
            readable(
                "renamable $vgpr4_vgpr5 = OP killed $sgpr0,\t$vgpr1_lo16, $vgpr1_vgpr3, implicit $exec"
            ),
            "v[4:5] = OP s0, $vgpr1_lo16, $vgpr1_vgpr3, implicit $exec"
        );
    }

    #[test]
    fn a_backward_or_endless_range_is_no_register() {
        assert_eq!(register("v[4:7]"), Register::numbered("v", 4, 4));
        assert_eq!([register("v[7:4]"), register("v[0:4294967295]"), register("v")], [None; 3]);
    }
}
