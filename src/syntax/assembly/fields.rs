//! Gives an instruction its operands that are no registers, from arguments and modifiers.
//!
//! A listing may come from a later LLVM, so a value that cannot be read is kept as a symbol. Only
//! one that a rule needs is a fault.

use enumset::EnumSet;
use smallvec::SmallVec;

use super::control::{Control, NAMES, attribute};
use super::modifiers::{self, Notation};
use super::operands::{Argument, Item, Modifier};
use crate::ir::Instruction;
use crate::isa::{Role, SourceModifier, Trait};
use crate::syntax::Fault;

const SOURCES: [Role; 3] = [Role::Src0, Role::Src1, Role::Src2];

pub(super) struct Fields<'r, 'a> {
    pub instruction: &'r mut Instruction,
    /// The whole statement.
    pub code: &'a str,
    pub control: Control<'r>,
}

impl<'a> Fields<'_, 'a> {
    /// An argument that is no register, and stands for the operand of this index.
    pub fn add_constant(&mut self, index: usize, argument: &Argument<'a>) -> Result<(), Fault<'a>> {
        let signature = &self.instruction.opcode.facts.operands;
        let kind = signature.number_type(index);
        let bits = match (signature.role(index), argument.item) {
            (Role::Immediate, _) => self.control.immediate(*argument)?,
            (Role::Attribute, _) => attribute(argument.text).map(|(number, channel)| {
                self.instruction.set_field(Role::Channel, channel);
                number
            }),
            (_, Item::Number(Ok(value))) => Some(match argument.literal_bytes {
                Some(8) => value,
                None if (-16..=64).contains(&value) => value,
                _ => kind.bits_of_literal(value),
            }),
            (_, Item::Real(real)) if signature.modifiers_of(index).is_some() => {
                Some(kind.bits_of(real))
            }
            // With no field for its modifiers, the assembler applies them.
            (_, Item::Real(real)) => {
                let has = |modifier| argument.modifiers.contains(modifier);
                let real = if has(SourceModifier::Abs) { real.abs() } else { real };
                Some(kind.bits_of(if has(SourceModifier::Neg) { -real } else { real }))
            }
            (_, Item::Calls) => self.control.calls(argument.text).ok(),
            (_, Item::Word) if self.instruction.is(Trait::Vintrp) => {
                self.control.listed(argument.text, &NAMES.interpolation_slots).ok()
            }
            _ => None,
        };
        self.set(index, bits, argument.text);
        Ok(())
    }

    pub fn modify_source(&mut self, source: usize, more: EnumSet<SourceModifier>) {
        if let Some(field) = self.instruction.opcode.facts.operands.modifiers_of(source) {
            let all = self.instruction.modifiers_of(source) | more;
            self.instruction.set_constant(field, all.as_repr().into());
        }
    }

    /// Sets the fields that these modifiers name, and the others to their defaults. In `packed`
    /// arithmetic, `op_sel_hi` is set by default.
    pub fn add_modifiers(
        &mut self,
        written: impl Iterator<Item = Modifier<'a>>,
        packed: bool,
    ) -> Result<(), Fault<'a>> {
        let signature = &self.instruction.opcode.facts.operands;
        let mut named = SmallVec::<[Role; 8]>::new();
        for Modifier { name, value } in written {
            let Some((roles, notation)) = modifiers::named(name) else { continue };
            if let Notation::Sources(modifier) = notation {
                let sources = notation.bits(Role::OpSel, value, self.control);
                self.modify_sources(sources.unwrap_or(0), *modifier);
                named.extend_from_slice(roles);
                continue;
            }
            let mut fields = roles.iter().filter_map(|role| Some((*role, signature.index(*role)?)));
            let Some((role, index)) = fields.next() else { continue };
            let bits = notation.bits(role, value, self.control);
            let bits = if is_needed(role) { Some(bits?) } else { bits.ok() };
            // Several modifiers may share a field.
            let earlier =
                if named.contains(&role) { self.instruction.field(role) } else { Some(0) };
            if let Some(earlier) = earlier {
                self.set(index, bits.map(|bits| bits | i64::from(earlier)), value);
            }
            named.push(role);
        }
        if packed && !named.contains(&Role::OpSelHi) {
            self.modify_sources(0b111, SourceModifier::OpSelHi);
        }
        for &(role, bits) in &modifiers::TABLE.defaults {
            if let Some(index) = signature.index(role).filter(|_| !named.contains(&role)) {
                self.instruction.set_constant(index, bits);
            }
        }
        if let Some(index) =
            signature.index(Role::DppControl).filter(|_| named.contains(&Role::Dpp8))
        {
            self.instruction.set_absent(index);
        }
        Ok(())
    }

    /// `chosen` has a bit for each source. The one after those of `op_sel` is the result's.
    fn modify_sources(&mut self, chosen: i64, modifier: SourceModifier) {
        let signature = &self.instruction.opcode.facts.operands;
        let fields = Role::SOURCE_MODIFIERS.map(|role| signature.index(role));
        let is_chosen = |source: usize| chosen >> source & 1 == 1;
        for field in (0..).zip(fields).filter_map(|(at, field)| field.filter(|_| is_chosen(at))) {
            self.modify_source(field + 1, modifier.into());
        }
        let result = SOURCES.iter().filter(|role| signature.index(**role).is_some()).count();
        if let Some(first) =
            fields[0].filter(|_| modifier == SourceModifier::OpSel && is_chosen(result))
        {
            self.modify_source(first + 1, SourceModifier::OpSelHi.into());
        }
    }

    fn set(&mut self, index: usize, bits: Option<i64>, text: &'a str) {
        let place = || self.instruction.origin.span.of_part(text, self.code);
        match bits.ok_or_else(place) {
            Ok(bits) => self.instruction.set_constant(index, bits),
            Err(span) => self.instruction.set_symbol(index, span),
        }
    }
}

fn is_needed(role: Role) -> bool {
    use Role::{DstSel, FormatA, FormatB, WaitExp, WaitVdst, WaitVsrc};
    matches!(role, WaitExp | WaitVdst | WaitVsrc | DstSel | FormatA | FormatB)
}
