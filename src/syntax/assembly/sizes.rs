//! Where an instruction's size in machine code is not simply its form's. A branch by a number
//! finds its goal by these.

use super::operands::{Argument, Item};
use crate::isa::{Feature, Form, Generation, Slot, Target, Trait};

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
            || (value == i64::MIN && !matches!(argument.item, Item::Real(_)))
            || REALS.iter().any(is_real)
            || (name.contains("F16") && HALVES.contains(&(value & !0x8000)))
    };
    let stem = form.opcode.name.trim_end_matches("_e32");
    let is_wide = ["_B64", "_I64", "_U64"].iter().any(|ending| stem.ends_with(ending));
    let item = match argument.item {
        Item::Real(real) => Item::Number(Ok(real.to_bits() as i64)),
        other => other,
    };
    match item {
        Item::Off => 0,
        Item::Number(Ok(value)) if argument.literal_bytes.is_none() && is_inline(value) => 0,
        // A form with a constant of its own shares that literal.
        _ if has_literal && form.shape.bytes > 4 => 0,
        _ if argument.literal_bytes.is_some() => argument.literal_bytes.map_or(0, u32::from),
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
        Item::Number(Err(name)) if name.ends_with("64") && name.contains('@') => 8,
        _ => 4,
    }
}
