//! Where an instruction's size in machine code is not simply its form's. A branch by a number
//! finds its goal by these.

use super::operands::{Argument, Item};
use crate::isa::{Feature, Form, Generation, Mnemonic, Slot, Target, Trait};

/// Of gfx125x's second encoding for dual instructions, which has fewer restrictions.
pub(super) const LONG_DUAL_BYTES: u32 = 12;

/// Whether the short encoding of dual instructions can have this as its first or second half.
pub(super) fn has_short_half(mnemonic: Mnemonic, half: usize) -> bool {
    mnemonic.forms().iter().any(|form| {
        let result = form.shape.positions.first().and_then(|(_, indexes)| indexes.first());
        form.shape.bytes < LONG_DUAL_BYTES && result == Some(&half)
    })
}

/// Of an image instruction with so many addresses in brackets.
pub(super) fn image_bytes(addresses: usize, target: &Target) -> u32 {
    match target.generation() {
        Generation::Gfx10 => 8 + 4 * (addresses as u32 - 1).div_ceil(4),
        _ => 12,
    }
}

/// The bytes that a constant source adds: none if it is one that the encoding has a code for.
pub(super) fn literal_bytes(form: Form, argument: &Argument<'_>, target: &Target) -> u32 {
    const REALS: [f64; 5] = [0.5, 1.0, 2.0, 4.0, 0.15915494];
    const HALVES: [i64; 5] = [0x3800, 0x3c00, 0x4000, 0x4400, 0x3118];
    let facts = form.opcode.facts;
    let has_literal = form.shape.positions.iter().any(|(slot, _)| *slot == Slot::Constant);
    if facts.traits.is_disjoint(Trait::Salu | Trait::Valu) || facts.traits.contains(Trait::Vmem) {
        return 0;
    }
    let is_inline = |value: i64| {
        let name = form.opcode.name;
        let is_real = |real: &f64| {
            f64::from_bits(value as u64).abs() as f32 == *real as f32
                || (value >> 32 == 0 && f32::from_bits(value as u32).abs() == *real as f32)
        };
        (-16..=64).contains(&value)
            || (value >> 32 == 0 && !name.contains("64_") && (-16..0).contains(&(value as i32)))
            || value == i64::MIN
            || REALS.iter().any(is_real)
            || (name.contains("F16") && HALVES.contains(&(value & !0x8000)))
    };
    let stem = form.opcode.name.trim_end_matches("_e32");
    let is_wide = ["_B64", "_I64", "_U64"].iter().any(|ending| stem.ends_with(ending));
    match argument.item {
        Item::Off => 0,
        Item::Number(Ok(value)) if is_inline(value) => 0,
        // A form with a constant of its own shares that literal.
        _ if has_literal && form.shape.bytes > 4 => 0,
        // Only gfx125x has literals of 64 bits. A real number takes its upper half.
        Item::Number(Ok(value))
            if argument.text.starts_with("0x") && !matches!(value >> 32, 0 | -1) =>
        {
            8
        }
        // There an integer of 64 bits takes one unless it has only 31.
        Item::Number(Ok(value))
            if value >> 31 != 0 && is_wide && target.has(Feature::Gfx1250Insts) =>
        {
            8
        }
        Item::Number(Err(name))
            if argument.text.starts_with("lit64") || name.ends_with("64") && name.contains('@') =>
        {
            8
        }
        _ => 4,
    }
}
