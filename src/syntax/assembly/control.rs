//! The constants that have a notation of their own, such as `vmcnt(0)`, `hwreg(…)` or `mrt0`.

use std::ops::BitOr;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::cursor::Cursor;
use super::expression::Scope;
use super::operands::{Argument, Item};
use crate::isa::{Counter, Depctr, DepctrField, Opcode, Target, Trait, Wait, WaitForm, embedded};
use crate::syntax::Fault;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Names {
    hardware_registers: FxHashMap<&'static str, i64>,
    messages: FxHashMap<&'static str, i64>,
    export_targets: FxHashMap<&'static str, i64>,
    pub delays: Vec<&'static str>,
    pub skips: Vec<&'static str>,
    pub interpolation_slots: Vec<&'static str>,
    indexed_operands: Vec<&'static str>,
}

pub(crate) static NAMES: LazyLock<Names> = LazyLock::new(|| {
    embedded("isa/constants.ron", include_str!("../../../assets/isa/constants.ron"))
});

/// Reads them for one instruction.
#[derive(Clone, Copy)]
pub(super) struct Control<'r> {
    pub opcode: &'static Opcode,
    pub scope: Scope<'r>,
    pub target: &'r Target,
}

impl<'a> Control<'_> {
    pub fn number(&self, text: &'a str) -> Result<i64, Fault<'a>> {
        match text.as_bytes() {
            // Most are one of these.
            [digit @ b'0'..=b'9'] | [digit @ b'0'..=b'9', b']'] => Ok((digit - b'0').into()),
            _ => self.scope.number(&mut Cursor::new(text)),
        }
    }

    pub fn listed(&self, text: &'a str, names: &[&str]) -> Result<i64, Fault<'a>> {
        let index = names.iter().position(|name| name.eq_ignore_ascii_case(text.trim_ascii()));
        index.map_or_else(|| self.number(text), |index| Ok(index as i64))
    }

    /// `None` for a symbol.
    pub fn immediate(&self, argument: Argument<'a>) -> Result<Option<i64>, Fault<'a>> {
        let traits = self.opcode.facts.traits;
        // Elsewhere a name is a label, or something for the linker to fill in.
        let matters = self.opcode.facts.wait.is_some()
            || !traits.is_disjoint(Trait::Nop | Trait::Clause | Trait::SetVgprMsb);
        match argument.item {
            Item::Number(Ok(value)) => Ok(Some(value)),
            Item::Real(real) => Ok(Some(real.to_bits() as i64)),
            Item::Calls => self.calls(argument.text).map(Some),
            _ if traits.contains(Trait::Export) => export_target(argument.text).map(Some),
            Item::Number(Err(name)) if matters => Err(self.scope.lacking(name)),
            _ if matters => Err(self.scope.lacking(argument.text)),
            _ => Ok(None),
        }
    }

    pub fn calls(&self, text: &'a str) -> Result<i64, Fault<'a>> {
        let form = self.opcode.facts.wait;
        let mut value = form.map_or(0, |form| form.encode(Wait::default(), self.target));
        let mut cursor = Cursor::new(text);
        while !cursor.is_at_end() {
            let (name, inside) = (cursor.word(), cursor.bracketed()?);
            value = match form {
                Some(WaitForm::Depctr) => self.with_alu_count(value, name, inside)?,
                Some(form) => self.with_count(form, value, name, inside)?,
                None => value | self.control_bits(name, inside)? as u32,
            };
            while cursor.eat(b'&') || cursor.eat(b'|') || cursor.eat(b',') {}
        }
        Ok(value.into())
    }

    fn with_count(
        &self,
        form: WaitForm,
        constant: u32,
        name: &'a str,
        count: &'a str,
    ) -> Result<u32, Fault<'a>> {
        const COUNTERS: [(&str, Counter); 3] =
            [("vmcnt", Counter::Load), ("expcnt", Counter::Export), ("lgkmcnt", Counter::Ds)];
        let stem = name.strip_suffix("_sat").unwrap_or(name);
        let found = COUNTERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(stem));
        let Some(&(_, counter)) = found.filter(|_| form == WaitForm::Packed) else {
            return Err((name, format!("this wait has no counter called `{name}`")));
        };
        let limit = counter.limit(self.target);
        let count = match self.count(name, count, limit) {
            Err(_) if stem != name => self.number(count).map(|_| limit),
            count => count,
        };
        // As in the assembler, the last mention of a counter holds.
        let mut wait = form.decode(constant, self.target);
        wait.take(counter);
        wait.tighten(counter, count?);
        Ok(form.encode(wait, self.target))
    }

    fn with_alu_count(&self, bits: u32, name: &'a str, count: &'a str) -> Result<u32, Fault<'a>> {
        let lower = name.to_ascii_lowercase();
        let stem = lower.trim_start_matches("depctr_");
        let field = DepctrField::all(self.target).find(|field| field.name() == stem);
        let field =
            field.ok_or_else(|| (name, format!("this wait has no field called `{name}`")))?;
        Ok(Depctr::from_bits(bits).with(field, self.count(name, count, field.limit())?).bits())
    }

    fn count(&self, name: &str, text: &'a str, limit: u32) -> Result<u32, Fault<'a>> {
        let mut cursor = Cursor::new(text);
        let (count, processor) = (self.scope.number(&mut cursor)?, self.target.processor.name);
        if !cursor.is_at_end() {
            return Err(cursor.expected("`)`"));
        }
        u32::try_from(count).ok().filter(|count| *count <= limit).ok_or_else(|| {
            (text, format!("{name} runs from 0 to {limit} on {processor}, so it cannot be {count}"))
        })
    }

    /// A name that our tables lack, from a newer LLVM, gives 0, which no rule gives a meaning.
    fn control_bits(&self, name: &'a str, inside: &'a str) -> Result<i64, Fault<'a>> {
        let part = |index, default| inside.split(',').nth(index).unwrap_or(default);
        let named = |text: &'a str, table: &FxHashMap<&str, i64>| {
            let upper = text.trim_ascii().to_ascii_uppercase();
            let known = table.get(upper.trim_start_matches("HW_REG_").trim_start_matches("WAVE_"));
            known.copied().or_else(|| self.number(text).ok()).unwrap_or(0)
        };
        let is = |known: &str| name.eq_ignore_ascii_case(known);
        Ok(if is("instid0") {
            self.listed(inside, &NAMES.delays).unwrap_or(0)
        } else if is("instskip") {
            self.listed(inside, &NAMES.skips)? << 4
        } else if is("instid1") {
            self.listed(inside, &NAMES.delays).unwrap_or(0) << 7
        } else if is("hwreg") {
            let (offset, size) = (self.number(part(1, "0"))?, self.number(part(2, "32"))?);
            named(part(0, ""), &NAMES.hardware_registers) | offset << 6 | size.wrapping_sub(1) << 11
        } else if is("sendmsg") {
            (0..3).fold(0, |bits, at| bits | named(part(at, "0"), &NAMES.messages) << (4 * at))
        } else if is("gpr_idx") {
            let bit =
                |name| self.listed(name, &NAMES.indexed_operands).map_or(0, |at| 1 << (at & 3));
            inside.split(',').map(bit).fold(0, BitOr::bitor)
        } else {
            0
        })
    }

    /// The offset of `ds_swizzle_b32` that the like of `swizzle(SWAP, 4)` stands for.
    pub fn swizzle(&self, text: &'a str) -> Option<i64> {
        let inside = Cursor::new(text.strip_prefix("swizzle")?).bracketed().ok()?;
        let (mode, rest) = inside.split_once(',')?;
        let number = |index| self.number(rest.split(',').nth(index)?).ok().map(|it| it & 63);
        // A lane reads the one that these masks make of its own number.
        let masks = |and: i64, or: i64, xor: i64| and | or << 5 | xor << 10;
        Some(match mode.trim_ascii() {
            "QUAD_PERM" => {
                (0..4).try_fold(0x8000, |bits, at| Some(bits | number(at)? << (2 * at)))?
            }
            "BITMASK_PERM" => {
                let pattern = Cursor::new(rest).quoted()?.bytes();
                let mask = |letters: &[u8]| {
                    pattern
                        .clone()
                        .fold(0, |bits, it| bits << 1 & 31 | i64::from(letters.contains(&it)))
                };
                masks(mask(b"pi"), mask(b"1"), mask(b"i"))
            }
            "BROADCAST" => masks(32 - number(0)?, number(1)?, 0),
            "SWAP" => masks(31, 0, number(0)?),
            "REVERSE" => masks(31, 0, number(0)? - 1),
            "FFT" => 0xe000 | number(0)?,
            "ROTATE" => 0xc000 | number(0)? << 10 | number(1)? << 5,
            _ => return None,
        })
    }
}

pub(super) fn export_target(text: &str) -> Result<i64, Fault<'_>> {
    let stem = text.trim_end_matches(|last: char| last.is_ascii_digit());
    let first = NAMES.export_targets.get(&*stem.to_ascii_lowercase());
    let first = first.ok_or_else(|| (text, format!("`{text}` is not a target of exports")))?;
    Ok(first + text[stem.len()..].parse::<u8>().map_or(0, i64::from))
}

/// The number and the channel of `attr3.y`.
pub(super) fn attribute(text: &str) -> Option<(i64, i64)> {
    let (number, channel) = text.strip_prefix("attr")?.split_once('.')?;
    let channel = ["x", "y", "z", "w"].iter().position(|known| *known == channel)?;
    Some((number.parse().ok()?, channel as i64))
}
