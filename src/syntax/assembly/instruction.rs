//! One statement as an [`Instruction`].

use smallvec::SmallVec;

use super::control::Control;
use super::cursor::{Cursor, leading_word};
use super::dual::{self, LONG_DUAL_BYTES, has_short_half};
use super::expression::Scope;
use super::fields::Fields;
use super::operands::{Item, Modifier, Operands};
use super::sizes::{image_bytes, literal_bytes};
use super::{forms, names, suitability, vocabulary};
use crate::ir::{Access, Instruction, Operand, Origin};
use crate::isa::{
    Feature, File, Form, Mnemonic, Opcode, Register, Role, Slot, Target, Trait, WaveSize,
};
use crate::syntax::Fault;

const CACHE_POLICIES: [&str; 9] = ["glc", "slc", "dlc", "scc", "sc0", "sc1", "nt", "scope", "th"];

/// Reads the instructions of one function, in order.
pub(crate) struct Reader {
    target: Target,
    /// Two bits for each field of `s_set_vgpr_msb`.
    banks: u8,
    /// The wave size that the lane masks so far have shown.
    pub wave: Option<WaveSize>,
}

/// The explicit registers of an instruction, each with its index.
type Registers = SmallVec<[(usize, Register); 8]>;

impl Reader {
    pub fn new(target: Target) -> Self {
        Self { target, banks: 0, wave: None }
    }

    pub fn read<'a>(
        &mut self,
        code: &'a str,
        mnemonic: Option<Mnemonic>,
        scope: Scope<'_>,
        origin: Origin,
    ) -> Result<Instruction, Fault<'a>> {
        let (mut cursor, mut operands) = (Cursor::new(code), Operands::default());
        let Some(mnemonic) = mnemonic else { return self.unknown(code, code, scope, origin) };
        let form = self.read_form(&mut cursor, mnemonic, &mut operands, scope)?;
        if !cursor.is_at_end() {
            return self.read_pair(code, cursor, (mnemonic, form, &operands), scope, origin);
        }
        let (mut instruction, target) = (Instruction::new(form.opcode, origin), self.target);
        let control = Control { opcode: form.opcode, scope, target: &target };
        let mut fields = Fields { instruction: &mut instruction, code, control };
        let mut registers = Registers::new();
        self.add_operands(&mut fields, &mut registers, form, &operands, |index| index)?;
        push_in_order(&mut instruction, &mut registers);
        instruction.push_implicit_operands(&target);
        if instruction.is(Trait::Gds) && !instruction.reads(Register::M0) {
            instruction.operands.push(Operand::implicit(Register::M0, Access::Read));
        }
        if instruction.is(Trait::Vmem | Trait::Smem)
            && operands
                .flags()
                .any(|flag| CACHE_POLICIES.iter().any(|it| it.eq_ignore_ascii_case(flag)))
        {
            instruction.mark(Trait::Coherent);
        }
        self.observe(&instruction);
        Ok(instruction)
    }

    /// `cursor` stands on the `::` after the first half.
    fn read_pair<'a>(
        &mut self,
        code: &'a str,
        mut cursor: Cursor<'a>,
        (mnemonic, form, first): (Mnemonic, Form, &Operands<'a>),
        scope: Scope<'_>,
        origin: Origin,
    ) -> Result<Instruction, Fault<'a>> {
        if !mnemonic.is(Trait::Dual) {
            return Err((cursor.rest(), "only `v_dual_` instructions come in pairs".into()));
        }
        cursor.advance("::".len());
        let (rest, mut second) = (cursor.rest(), Operands::default());
        let Some(partner) = Mnemonic::named(leading_word(rest)) else {
            return self.unknown(code, rest, scope, origin);
        };
        let forms = [form, self.read_form(&mut cursor, partner, &mut second, scope)?];
        let parity = |half: &Operands<'_>| {
            Some(half.registers(half.arguments.first()?).first()?.number() % 2)
        };
        let is_long = !has_short_half(mnemonic, 0)
            || !has_short_half(partner, 1)
            || parity(first) == parity(&second)
            || first.has_source_modifiers
            || second.has_source_modifiers;
        let (opcode, indexes) = dual::join(forms, is_long, &self.target);

        let (mut instruction, target) = (Instruction::new(opcode, origin), self.target);
        instruction.bytes = if is_long { LONG_DUAL_BYTES as u8 } else { 0 };
        let control = Control { opcode, scope, target: &target };
        let mut fields = Fields { instruction: &mut instruction, code, control };
        let mut registers = Registers::new();
        for ((form, operands), indexes) in forms.into_iter().zip([first, &second]).zip(indexes) {
            let place = |own: usize| indexes.get(own).map_or(own, |index| usize::from(*index));
            self.add_operands(&mut fields, &mut registers, form, operands, place)?;
        }
        push_in_order(&mut instruction, &mut registers);
        for &register in forms.iter().flat_map(|form| &form.opcode.facts.reads) {
            let sized = if register == Register::VCC { target.vcc() } else { register };
            let operand = Operand::implicit(sized, Access::Read);
            if !instruction.operands.contains(&operand) {
                instruction.operands.push(operand);
            }
        }
        self.wave = Some(WaveSize::Wave32);
        Ok(instruction)
    }

    /// Reads a mnemonic and its operands, and finds the form that they have.
    fn read_form<'a>(
        &self,
        cursor: &mut Cursor<'a>,
        mnemonic: Mnemonic,
        operands: &mut Operands<'a>,
        scope: Scope<'_>,
    ) -> Result<Form, Fault<'a>> {
        let word = cursor.word();
        operands.read(cursor, scope)?;
        let mut form = forms::choose(mnemonic, operands, &self.target);
        if form.is_some_and(is_register_load) && operands.has("lds") {
            // Up to LLVM 14, a load into LDS named a result, which it never wrote.
            operands.arguments.remove(0);
            form = forms::choose(mnemonic, operands, &self.target);
        }
        if scope.is_complete() {
            names::require_known(operands, mnemonic, scope)?;
        }
        let form = form.ok_or_else(|| match operands.arguments.is_empty() {
            true => (word, format!("`{word}` lacks its operands")),
            false => (word, format!("no form of `{word}` takes these operands")),
        })?;
        if scope.is_complete() {
            suitability::require(word, mnemonic, form, operands, &self.target)?;
        }
        Ok(form)
    }

    /// Sets the constants, the modifiers and the size, and gathers the registers. `place` gives the
    /// instruction's index for one of the form's.
    fn add_operands<'a>(
        &mut self,
        fields: &mut Fields<'_, 'a>,
        registers: &mut Registers,
        form: Form,
        operands: &Operands<'a>,
        place: impl Fn(usize) -> usize,
    ) -> Result<(), Fault<'a>> {
        let (mut bytes, mut used) = (form.shape.bytes, 0);
        for (slot, indexes, argument) in forms::pair_up(form, &operands.arguments) {
            let Some(argument) = argument else { continue };
            let first = indexes.first().map(|index| place(*index));
            let mut add = |index: usize, register| {
                let register =
                    whole_image_result(form, index, self.banked(form, index, register), operands);
                registers.push((place(index), register));
            };
            used += 1;
            match (slot, operands.registers(argument)) {
                (Slot::Vcc, [mask]) => self.note_mask(*mask),
                (Slot::List, listed) => {
                    let index = |at: usize| indexes[at.min(indexes.len() - 1)];
                    listed.iter().enumerate().for_each(|(at, each)| add(index(at), *each));
                    bytes = image_bytes(listed.len(), &self.target);
                }
                _ if matches!(argument.item, Item::Off) => {}
                (Slot::Constant, _) | (_, []) => {
                    first.map(|index| fields.add_constant(index, argument)).transpose()?;
                    if slot != Slot::Constant {
                        bytes = bytes
                            .max(form.shape.bytes + literal_bytes(form, argument, &self.target));
                    }
                }
                (_, parts) => {
                    if let Some(register) = forms::tuple(parts) {
                        indexes.iter().for_each(|index| add(*index, register));
                    }
                }
            }
            if let Some(source) = first.filter(|_| !argument.modifiers.is_empty()) {
                fields.modify_source(source, argument.modifiers);
            }
        }
        let instruction = &mut *fields.instruction;
        instruction.bytes = instruction.bytes.max(u8::try_from(bytes).unwrap_or(u8::MAX));
        if instruction.is(Trait::Export) {
            // Its sources follow its target.
            let enabled = registers.iter().fold(0, |bits, (index, _)| bits | 1 << index >> 1);
            instruction.set_field(Role::Enabled, enabled);
        }
        // What is over are flags after a comma, or the optional constant of `s_endpgm`.
        let surplus = &operands.arguments[used..];
        if let Some(Item::Number(Ok(bits))) = surplus.first().map(|it| it.item) {
            instruction.set_field(Role::Immediate, bits);
        }
        let flags = surplus.iter().map(|flag| Modifier { name: flag.text, value: &flag.text[..0] });
        fields.add_modifiers(operands.modifiers.iter().copied().chain(flags), form.shape.packed)
    }

    /// An instruction of a later LLVM, of which all that can be said is which registers it names.
    /// `half` is the part of the code that begins with the unknown word.
    fn unknown<'a>(
        &self,
        code: &'a str,
        half: &'a str,
        scope: Scope<'_>,
        origin: Origin,
    ) -> Result<Instruction, Fault<'a>> {
        let (word, processor) = (leading_word(half), self.target.processor.name);
        if word.parse::<u32>().is_ok() {
            return Err((word, format!("expected an instruction; is `{word}` a line number?")));
        } else if !word.starts_with(|first: char| !first.is_ascii_digit()) {
            let first = half.chars().next().unwrap_or_default().escape_default();
            let message = format!("expected an instruction, a label or a directive, not `{first}`");
            return Err((half, message));
        } else if vocabulary::mnemonic(word).is_some() {
            return Err((word, format!("{processor} has no `{word}`")));
        } else if !vocabulary::is_shaped_like_a_mnemonic(word) {
            let kind = if word.starts_with('.') { "directive" } else { "instruction" };
            return Err((word, format!("no {kind} or macro is called `{word}`")));
        }
        let (mut cursor, mut operands) = (Cursor::new(code), Operands::default());
        while !cursor.word().is_empty() && operands.read(&mut cursor, scope).is_ok() {
            while cursor.eat(b':') {}
        }
        let mut instruction = Instruction::new(Opcode::unknown(), origin);
        let registers = operands.arguments.iter().flat_map(|argument| operands.registers(argument));
        for (index, register) in registers.enumerate() {
            instruction.push_operand(index, *register);
        }
        instruction.bytes = 4;
        Ok(instruction)
    }

    /// Notes what the instruction says about those that follow.
    fn observe(&mut self, instruction: &Instruction) {
        const MODE: u32 = 1;
        if instruction.is(Trait::SetVgprMsb) {
            self.banks = instruction.immediate() as u8;
        } else if instruction.is(Trait::SetReg)
            && instruction.immediate() & 63 == MODE
            && self.target.has(Feature::SetregVgprMsbFixup)
            && let Some(value) = instruction.field(Role::Literal)
        {
            // Any write of a constant to MODE sets the banks too, the result's coming first.
            self.banks = ((value >> 12) as u8).rotate_right(2);
        } else if self.wave.is_none() {
            let mask = if instruction.is(Trait::Valu) && !instruction.is(Trait::ReadLane) {
                instruction.register(Role::ScalarDst)
            } else {
                // Wave64 code may work on the halves of EXEC too, but never saves just one.
                let saves = instruction.opcode.facts.writes.contains(&Register::EXEC);
                instruction.results().next().filter(|result| saves || *result == Register::EXEC)
            };
            let is_mask = |mask: &Register| *mask != Register::NULL;
            mask.filter(is_mask).into_iter().for_each(|mask| self.note_mask(mask));
        }
    }

    fn note_mask(&mut self, mask: Register) {
        self.wave.get_or_insert(if mask.bits() == 64 {
            WaveSize::Wave64
        } else {
            WaveSize::Wave32
        });
    }

    fn banked(&self, form: Form, index: usize, register: Register) -> Register {
        if self.banks == 0 || register.file() != File::Vgpr {
            return register;
        }
        let facts = form.opcode.facts;
        let tied_to = facts.ties.iter().find(|(source, _)| *source == index).map(|(_, to)| *to);
        let field = facts.banks.iter().find(|(operand, _)| *operand == tied_to.unwrap_or(index));
        let bank = field.map_or(0, |(_, field)| self.banks >> (2 * field) & 3);
        let first = u32::from(register.number()) % 256 + 256 * u32::from(bank);
        let moved = Register::numbered("v", first, register.dwords().count() as u32);
        match (moved, register.bits()) {
            (Some(moved), 16) => moved.half(register == register.half(true)),
            (moved, _) => moved.unwrap_or(register),
        }
    }
}

fn push_in_order(instruction: &mut Instruction, registers: &mut Registers) {
    registers.sort_by_key(|(index, _)| *index);
    registers.iter().for_each(|(index, register)| instruction.push_operand(*index, *register));
}

fn is_register_load(form: Form) -> bool {
    form.opcode.facts.results > 0 && form.opcode.facts.traits.contains(Trait::Vmem)
}

/// LLVM 15 prints too narrow a result for some image instructions of gfx11.
fn whole_image_result(
    form: Form,
    index: usize,
    shown: Register,
    operands: &Operands<'_>,
) -> Register {
    let facts = form.opcode.facts;
    let widened = || {
        let channels =
            Scope::default().number(&mut Cursor::new(operands.modifier("dmask")?)).ok()?;
        let count = (channels & 15).count_ones().div_ceil(if operands.has("d16") { 2 } else { 1 });
        Register::numbered("v", shown.number().into(), count + u32::from(operands.has("tfe")))
    };
    let applies =
        facts.traits.contains(Trait::Image) && index < facts.results && facts.ties.is_empty();
    applies.then(widened).flatten().filter(|whole| whole.contains(shown)).unwrap_or(shown)
}
