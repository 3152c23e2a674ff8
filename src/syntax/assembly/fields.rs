//! The values of an instruction's constant fields, in all their spellings.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::cursor::Cursor;
use super::expression::Scope;
use super::operands::{Argument, Item, Operands};
use crate::isa::{
    Counter, Depctr, DepctrField, Form, Role, Target, Trait, Wait, WaitForm, embedded,
};
use crate::syntax::Fault;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Names {
    hardware_registers: FxHashMap<&'static str, i64>,
    messages: FxHashMap<&'static str, i64>,
    export_targets: FxHashMap<&'static str, i64>,
    pub delays: Vec<&'static str>,
    pub skips: Vec<&'static str>,
    selections: Vec<&'static str>,
    matrix_formats: Vec<&'static str>,
}

pub(crate) static NAMES: LazyLock<Names> = LazyLock::new(|| {
    embedded("isa/constants.ron", include_str!("../../../assets/isa/constants.ron"))
});

/// The modifiers that can give a field, in each generation's spelling.
pub(crate) fn modifiers_of(role: Role) -> &'static [&'static str] {
    match role {
        Role::Offset => &["offset", "inst_offset"],
        Role::WaitExp => &["wait_exp"],
        Role::WaitVdst => &["wait_vdst", "wait_va_vdst"],
        Role::WaitVsrc => &["wait_vm_vsrc"],
        Role::DstSel => &["dst_sel"],
        Role::FormatA => &["cbsz", "matrix_a_fmt"],
        Role::FormatB => &["blgp", "matrix_b_fmt"],
        _ => &[],
    }
}

/// Reads the fields of one instruction.
pub(super) struct Fields<'r, 'a> {
    pub form: Form,
    pub operands: &'r Operands<'a>,
    /// The first argument that stands where the form has a constant.
    pub constant: Option<Argument<'a>>,
    pub scope: Scope<'r>,
    pub target: &'r Target,
}

impl<'a> Fields<'_, 'a> {
    pub fn value(&self, role: Role) -> Result<i64, Fault<'a>> {
        let written = modifiers_of(role).iter().find_map(|name| self.operands.modifier(name));
        match (role, written) {
            (Role::Immediate, _) => {
                self.constant.map_or(Ok(0), |argument| self.immediate(argument))
            }
            (Role::Gds, _) => Ok(self.operands.has("gds").into()),
            (Role::Src0Modifiers, _) => {
                Ok(i64::from(self.selects("op_sel", 0)) << 2 | i64::from(self.high_bit()) << 3)
            }
            (Role::Src2Modifiers, _) => Ok(i64::from(self.selects("op_sel", 2)) << 2),
            (Role::DstSel, _) => self.listed(written.unwrap_or("DWORD"), &NAMES.selections),
            (Role::FormatA | Role::FormatB, Some(text)) => self.listed(text, &NAMES.matrix_formats),
            // An offset may be a label's, or the pattern of a swizzle.
            (Role::Offset, Some(text)) => Ok(self.number(text).unwrap_or(0)),
            (Role::Offset, None) => match self.constant.map(|argument| argument.item) {
                Some(Item::Number(Ok(offset))) => Ok(offset),
                _ => Ok(0),
            },
            (_, text) => text.map_or(Ok(0), |text| self.number(text)),
        }
    }

    /// The bit of the first source's modifiers that means `op_sel_hi` in packed instructions and
    /// the half of the result in the others.
    fn high_bit(&self) -> bool {
        if self.operands.modifier("op_sel_hi").is_some() {
            return self.selects("op_sel_hi", 0);
        }
        let is_source = |role: &&Role| matches!(role, Role::Src0 | Role::Src1 | Role::Src2);
        let sources = self.form.opcode.facts.roles.iter().filter(is_source).count();
        self.form.shape.packed || self.selects("op_sel", sources)
    }

    fn selects(&self, modifier: &str, index: usize) -> bool {
        let list = self.operands.modifier(modifier).and_then(|list| list.strip_prefix('['));
        let entry = list.and_then(|list| list.split(',').nth(index));
        entry.is_some_and(|entry| self.number(entry).is_ok_and(|bit| bit != 0))
    }

    fn number(&self, text: &'a str) -> Result<i64, Fault<'a>> {
        self.scope.number(&mut Cursor::new(text))
    }

    fn listed(&self, text: &'a str, names: &[&str]) -> Result<i64, Fault<'a>> {
        let index = names.iter().position(|name| name.eq_ignore_ascii_case(text.trim_ascii()));
        index.map_or_else(|| self.number(text), |index| Ok(index as i64))
    }

    fn immediate(&self, argument: Argument<'a>) -> Result<i64, Fault<'a>> {
        let traits = self.form.opcode.facts.traits;
        // Elsewhere a name is a label, or something for the linker to fill in.
        let matters = self.form.opcode.facts.wait.is_some()
            || !traits.is_disjoint(Trait::Nop | Trait::Clause | Trait::SetVgprMsb);
        match argument.item {
            Item::Number(Ok(value)) => Ok(value),
            Item::Calls => self.calls(argument.text),
            _ if traits.contains(Trait::Export) => export_target(argument.text),
            Item::Number(Err(name)) if matters => Err(self.scope.lacking(name)),
            _ if matters => Err(self.scope.lacking(argument.text)),
            _ => Ok(0),
        }
    }

    fn calls(&self, text: &'a str) -> Result<i64, Fault<'a>> {
        let form = self.form.opcode.facts.wait;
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
        } else {
            0
        })
    }
}

pub(super) fn export_target(text: &str) -> Result<i64, Fault<'_>> {
    let stem = text.trim_end_matches(|last: char| last.is_ascii_digit());
    let first = NAMES.export_targets.get(&*stem.to_ascii_lowercase());
    let first = first.ok_or_else(|| (text, format!("`{text}` is not a target of exports")))?;
    Ok(first + text[stem.len()..].parse::<u8>().map_or(0, i64::from))
}
