//! One line of MIR as an [`Instruction`].

use super::memory::MemoryReader;
use super::module::Module;
use super::register::leading_register;
use super::tokens::{Tokens, find_outside_brackets, split_list};
use crate::isa::{Opcode, Register, Trait};
use crate::program::{Access, Instruction, Operand, Origin, Presence};

/// The token at fault, and what is wrong with it.
type Fault<'a> = (&'a str, String);

/// The flags of an operand that say nothing about waits.
const LIVENESS: [&[u8]; 8] = [
    b"renamable ",
    b"killed ",
    b"dead ",
    b"undef ",
    b"internal ",
    b"early-clobber ",
    b"debug-use ",
    b" ",
];

/// Reads the instructions of one function.
pub(super) struct Reader<'a> {
    module: &'a Module<'a>,
    memory: MemoryReader<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Self { module, memory: MemoryReader::new(module) }
    }

    /// Adds the instruction to `list`, and fills it in there, since it is large to move.
    pub fn read<'l>(
        &mut self,
        code: &'a str,
        origin: Origin,
        list: &'l mut Vec<Instruction>,
    ) -> Result<&'l mut Instruction, Fault<'a>> {
        let tokens = Tokens::of(code).ok_or_else(|| (code, "expected an instruction".into()))?;
        let place = list.len();
        list.push(Instruction::new(opcode(&tokens, list.last()), origin));
        let instruction = &mut list[place];
        let mut index = 0;
        for (list, is_result) in [(tokens.results, true), (tokens.operands, false)] {
            let mut rest = list.as_bytes().trim_ascii_start();
            while let [first, ..] = rest {
                let after = match first {
                    b'0'..=b'9' | b'-' => add_constant(instruction, index, rest),
                    _ => self.add_operand(instruction, index, list, rest, is_result)?,
                };
                rest = next_operand(list, after);
                index += 1;
            }
        }
        if !tokens.memory.is_empty() {
            instruction.memory = self.memory.read_all(tokens.memory);
        }
        Ok(instruction)
    }

    /// Reads the operand that `rest`, a tail of `list`, begins with. Returns what follows the part
    /// that matters.
    fn add_operand(
        &self,
        instruction: &mut Instruction,
        index: usize,
        list: &'a str,
        mut rest: &'a [u8],
        is_result: bool,
    ) -> Result<&'a [u8], Fault<'a>> {
        // A third of all operands are these.
        for (text, register) in
            [(b"implicit $exec", Register::EXEC), (b"implicit $mode", Register::MODE)]
        {
            if let Some(after @ ([] | [b',' | b' ', ..])) = rest.strip_prefix(text) {
                instruction.operands.push(Operand::implicit(register, Access::Read));
                return Ok(after);
            }
        }
        let (mut writes, mut implicit) = (is_result, false);
        let name = loop {
            rest = if let [b'$', name @ ..] = rest {
                break name;
            } else if let Some(after) = rest.strip_prefix(b"implicit ") {
                implicit = true;
                after
            } else if let Some(after) = rest.strip_prefix(b"implicit-def ") {
                (implicit, writes) = (true, true);
                after
            } else if let Some(after) = rest.strip_prefix(b"def ") {
                writes = true;
                after
            } else if let Some(after) = LIVENESS.iter().find_map(|flag| rest.strip_prefix(*flag)) {
                after
            } else {
                return self.read_other(instruction, tail(list, rest)).map(|()| rest);
            };
        };
        let (register, tie) = leading_register(name);
        let register = match register {
            _ if instruction.is(Trait::Debug) => return Ok(tie),
            Some(register) => register,
            None if name.starts_with(b"noreg") => return Ok(tie),
            None => {
                let written = tail(list, rest);
                let name = &written[..written.len() - tie.len()];
                return Err((written, format!("unknown register `{name}`")));
            }
        };
        let access = if writes { Access::Write } else { Access::Read };
        let mut operand = match implicit {
            true => Operand::implicit(register, access),
            false => Operand { access, ..instruction.operand_at(index, register) },
        };
        if !implicit && tie.starts_with(b"(tied-def") {
            operand.presence = Presence::Tied;
        }
        instruction.operands.push(operand);
        Ok(tie)
    }

    /// An operand that is neither a constant nor a physical register.
    fn read_other(&self, instruction: &mut Instruction, text: &'a str) -> Result<(), Fault<'a>> {
        if let Some(location) = text.strip_prefix("debug-location ") {
            let location = split_list(location).next().unwrap_or_default();
            instruction.origin.source = self.module.source_line(location);
        }
        if text.starts_with('%') { refuse_virtual(text) } else { Ok(()) }
    }
}

/// The usual operands are read as bytes, which spares each cut the check for a character's start.
/// This gives the others their text back.
fn tail<'a>(list: &'a str, rest: &[u8]) -> &'a str {
    &list[list.len() - rest.len()..]
}

/// What follows the first comma of `rest`, a tail of `list`.
fn next_operand<'a>(list: &'a str, rest: &'a [u8]) -> &'a [u8] {
    match rest {
        [b',', b' ', first, ..] if *first > b' ' => &rest[2..],
        [] | [b' '] => &[],
        _ => {
            let comma = find_outside_brackets(tail(list, rest), b',');
            comma.map_or(&[], |comma| rest[comma + 1..].trim_ascii_start())
        }
    }
}

/// Up to LLVM 19, 16-bit instructions on whole registers had the plain name or the `_t16` one,
/// which now belongs to twins with other operands.
fn opcode(tokens: &Tokens<'_>, previous: Option<&Instruction>) -> &'static Opcode {
    let name = tokens.opcode;
    let on_whole_registers = |name: &str| {
        let encoding =
            ["_e32", "_e64", "_dpp", "_sdwa"].iter().filter_map(|it| name.find(it)).min();
        let (stem, encoding) = name.split_at(encoding.unwrap_or(name.len()));
        let stem = stem.trim_end_matches("_t16").trim_end_matches("_OP_SEL");
        Opcode::named(&format!("{stem}_fake16{encoding}"))
    };
    let has_halves =
        || tokens.all_operands().any(|it| it.contains("_lo16") || it.contains("_hi16"));
    let has_vgprs = || tokens.all_operands().any(|operand| operand.contains("$vgpr"));
    // Compilers emit runs of one opcode.
    let repeated = previous.map(|previous| previous.opcode).filter(|opcode| opcode.name == name);
    let found = match repeated.or_else(|| Opcode::named(name)) {
        Some(twin) if twin.is_true16 && has_vgprs() && !has_halves() => {
            on_whole_registers(name).or(Some(twin))
        }
        known => known.or_else(|| on_whole_registers(name)),
    };
    found.unwrap_or_else(Opcode::unknown)
}

/// Returns what follows the number.
fn add_constant<'a>(instruction: &mut Instruction, index: usize, text: &'a [u8]) -> &'a [u8] {
    const MAY_LOAD: i64 = 8;
    const MAY_STORE: i64 = 16;

    let (sign, mut rest) = text.strip_prefix(b"-").map_or((1, text), |digits| (-1, digits));
    // No field is wide enough to tell a number that has wrapped round.
    let mut value = 0_i64;
    while let [digit @ b'0'..=b'9', later @ ..] = rest {
        (value, rest) =
            (value.wrapping_mul(10).wrapping_add(sign * i64::from(digit - b'0')), later);
    }
    if let Some(role) = instruction.opcode.facts.roles.get(index).filter(|role| role.is_field()) {
        instruction.set_field(*role, value);
    } else if index == 1 && instruction.is(Trait::InlineAsm) {
        for (bit, effect) in [(MAY_LOAD, Trait::Load), (MAY_STORE, Trait::Store)] {
            if value & bit != 0 {
                instruction.traits |= effect;
            }
        }
    }
    rest
}

/// Blocks, stack slots and IR values begin with `%` too, and are harmless.
fn refuse_virtual(operand: &str) -> Result<(), Fault<'_>> {
    const HARMLESS: [&str; 7] =
        ["%bb.", "%stack.", "%fixed-stack.", "%const.", "%subreg.", "%jump-table.", "%ir"];
    if HARMLESS.iter().any(|prefix| operand.starts_with(prefix)) {
        return Ok(());
    }
    let advice = "this MIR still has virtual registers; waits depend on the real ones, so run \
                  `llc -stop-before=si-insert-waitcnts` to get MIR after register allocation";
    Err((operand, advice.into()))
}
