//! One statement as an [`Instruction`].

use itertools::Itertools;
use smallvec::SmallVec;

use super::cursor::{Cursor, leading_word};
use super::expression::Scope;
use super::fields::Fields;
use super::operands::{Item, Operands};
use super::sizes::{LONG_DUAL_BYTES, has_short_half, image_bytes, literal_bytes};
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

impl Reader {
    pub fn new(target: Target) -> Self {
        Self { target, banks: 0, wave: None }
    }

    /// The instruction, and its size in machine code.
    pub fn read<'a>(
        &mut self,
        code: &'a str,
        mnemonic: Option<Mnemonic>,
        scope: Scope<'_>,
        origin: Origin,
    ) -> Result<(Instruction, u32), Fault<'a>> {
        let mut cursor = Cursor::new(code);
        let Some(mnemonic) = mnemonic else { return self.unknown(code, code, scope, origin) };
        let (mut instruction, mut bytes) = self.read_half(&mut cursor, mnemonic, scope, origin)?;
        if !cursor.is_at_end() {
            if !instruction.is(Trait::Dual) {
                return Err((cursor.rest(), "only `v_dual_` instructions come in pairs".into()));
            }
            cursor.advance("::".len());
            let Some(partner) = Mnemonic::named(Cursor::new(cursor.rest()).word()) else {
                return self.unknown(code, cursor.rest(), scope, origin);
            };
            let (second, size) = self.read_half(&mut cursor, partner, scope, origin)?;
            let parity =
                |half: &Instruction| half.results().next().map(|result| result.number() % 2);
            let is_short = has_short_half(mnemonic, 0)
                && has_short_half(partner, 1)
                && parity(&instruction) != parity(&second);
            bytes = bytes.max(size).max(if is_short { 0 } else { LONG_DUAL_BYTES });
            merge(&mut instruction, second);
            self.wave = Some(WaveSize::Wave32);
        }
        Ok((instruction, bytes))
    }

    fn read_half<'a>(
        &mut self,
        cursor: &mut Cursor<'a>,
        mnemonic: Mnemonic,
        scope: Scope<'_>,
        origin: Origin,
    ) -> Result<(Instruction, u32), Fault<'a>> {
        let word = cursor.word();
        let mut operands = Operands::default();
        operands.read(cursor, scope)?;
        let mut form = forms::choose(mnemonic, &operands, &self.target);
        if form.is_some_and(is_register_load) && operands.has("lds") {
            // Up to LLVM 14, a load into LDS named a result, which it never wrote.
            operands.arguments.remove(0);
            form = forms::choose(mnemonic, &operands, &self.target);
        }
        if scope.is_complete() {
            names::require_known(&operands, mnemonic, scope)?;
        }
        let form = form.ok_or_else(|| match operands.arguments.is_empty() {
            true => (word, format!("`{word}` lacks its operands")),
            false => (word, format!("no form of `{word}` takes these operands")),
        })?;

        if scope.is_complete() {
            suitability::require(word, mnemonic, form, &operands, &self.target)?;
        }

        let mut instruction = Instruction::new(form.opcode, origin);
        let mut registers = SmallVec::<[(usize, Register); 8]>::new();
        let (mut constant, mut bytes) = (None, form.shape.bytes);
        for (slot, indexes, argument) in forms::pair_up(form, &operands.arguments) {
            let Some(argument) = argument else { continue };
            match (slot, operands.registers(argument)) {
                (Slot::Constant, _) => constant = constant.or(Some(*argument)),
                (Slot::Vcc, [mask]) => self.note_mask(*mask),
                (Slot::List, listed) => {
                    let index = |at: usize| indexes[at.min(indexes.len() - 1)];
                    registers
                        .extend(listed.iter().enumerate().map(|(at, each)| (index(at), *each)));
                    bytes = image_bytes(listed.len(), &self.target);
                }
                (Slot::Off, _) => {}
                (_, []) => {
                    bytes =
                        bytes.max(form.shape.bytes + literal_bytes(form, argument, &self.target))
                }
                (_, parts) => {
                    let register = forms::tuple(parts).into_iter();
                    registers
                        .extend(register.flat_map(|it| indexes.iter().map(move |at| (*at, it))));
                }
            }
        }
        if operands.has_source_modifiers && instruction.is(Trait::Dual) {
            bytes = LONG_DUAL_BYTES;
        }
        registers.sort_by_key(|(index, _)| *index);
        for (index, register) in registers {
            let register = self.banked(form, index, register);
            instruction.push_operand(index, whole_image_result(form, index, register, &operands));
        }
        instruction.push_implicit_operands(&self.target);

        let fields = Fields { form, operands: &operands, constant, scope, target: &self.target };
        for &role in form.opcode.facts.roles.iter().filter(|role| role.is_field()) {
            instruction.set_field(role, fields.value(role)?);
        }
        if instruction.is(Trait::Gds) && !instruction.reads(Register::M0) {
            instruction.operands.push(Operand::implicit(Register::M0, Access::Read));
        }
        if instruction.is(Trait::Vmem | Trait::Smem)
            && CACHE_POLICIES.iter().any(|policy| operands.has(policy))
        {
            instruction.mark(Trait::Coherent);
        }
        if instruction.is(Trait::SetReg | Trait::SetVskip)
            && let Some(value) = operands.arguments.get(usize::from(instruction.is(Trait::SetReg)))
            && let Item::Number(Ok(value)) = value.item
        {
            instruction.set_constant(value);
        }
        self.observe(&instruction, &operands);
        Ok((instruction, bytes))
    }

    /// An instruction of a later LLVM, of which all that can be said is which registers it names.
    /// `half` is the part of the code that begins with the unknown word.
    fn unknown<'a>(
        &self,
        code: &'a str,
        half: &'a str,
        scope: Scope<'_>,
        origin: Origin,
    ) -> Result<(Instruction, u32), Fault<'a>> {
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
        Ok((instruction, 4))
    }

    /// Notes what the instruction says about those that follow.
    fn observe(&mut self, instruction: &Instruction, operands: &Operands<'_>) {
        const MODE: u32 = 1;
        if instruction.is(Trait::SetVgprMsb) {
            self.banks = instruction.immediate() as u8;
        } else if instruction.is(Trait::SetReg)
            && instruction.immediate() & 63 == MODE
            && self.target.has(Feature::SetregVgprMsbFixup)
            && let Some(Item::Number(Ok(value))) = operands.arguments.get(1).map(|each| each.item)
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

/// Makes one instruction of the two halves of a dual one: results, sources, implicit operands.
fn merge(first: &mut Instruction, second: Instruction) {
    let is_new = |operand: &&Operand| operand.is_explicit() || !first.operands.contains(operand);
    let all = first.operands.iter().chain(second.operands.iter().filter(is_new)).copied();
    first.operands = all.sorted_by_key(|each| (!each.is_explicit(), !each.is_write())).collect();
}
