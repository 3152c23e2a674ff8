//! One line of MIR as an [`Instruction`].

use super::memory::MemoryReader;
use super::module::Module;
use super::tokens::{Tokens, after_item, split_list};
use crate::isa::{Opcode, Register, Trait};
use crate::program::{Access, Instruction, Operand, Origin, Presence};

/// The token at fault, and what is wrong with it.
type Fault<'a> = (&'a str, String);

/// The flags of an operand that say nothing about waits.
const LIVENESS: [&str; 8] =
    ["renamable ", "killed ", "dead ", "undef ", "internal ", "early-clobber ", "debug-use ", " "];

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
        list.push(Instruction::new(opcode(&tokens), origin));
        let instruction = &mut list[place];
        let mut index = 0;
        for (mut rest, is_result) in [(tokens.results, true), (tokens.operands, false)] {
            while let Some(operand) = Some(rest.trim_ascii_start()).filter(|it| !it.is_empty()) {
                rest = after_item(self.add_operand(instruction, index, operand, is_result)?);
                index += 1;
            }
        }
        if !tokens.memory.is_empty() {
            instruction.memory = self.memory.read_all(tokens.memory);
        }
        Ok(instruction)
    }

    /// Reads the operand that `text` begins with, and returns what follows the part that matters.
    fn add_operand(
        &self,
        instruction: &mut Instruction,
        index: usize,
        text: &'a str,
        is_result: bool,
    ) -> Result<&'a str, Fault<'a>> {
        // A third of all operands are these.
        let after = |spelling| text.strip_prefix(spelling).filter(|rest| ends_name(rest));
        if let Some(rest) = after("implicit $exec") {
            instruction.operands.push(Operand::implicit(Register::EXEC, Access::Read));
            return Ok(rest);
        } else if let Some(rest) = after("implicit $mode") {
            instruction.operands.push(Operand::implicit(Register::MODE, Access::Read));
            return Ok(rest);
        }
        let (mut writes, mut implicit, mut rest) = (is_result, false, text);
        let name = loop {
            match rest.as_bytes() {
                [b'$', ..] => break &rest[1..],
                [b'%', ..] => return refuse_virtual(rest).map(|()| rest),
                [b'0'..=b'9' | b'-', ..] => return Ok(add_constant(instruction, index, rest)),
                _ => {}
            }
            rest = if let Some(after) = rest.strip_prefix("implicit ") {
                implicit = true;
                after
            } else if let Some(after) = rest.strip_prefix("implicit-def ") {
                (implicit, writes) = (true, true);
                after
            } else if let Some(after) = rest.strip_prefix("def ") {
                writes = true;
                after
            } else if let Some(after) = LIVENESS.iter().find_map(|flag| rest.strip_prefix(flag)) {
                after
            } else {
                if let Some(location) = rest.strip_prefix("debug-location ") {
                    let location = split_list(location).next().unwrap_or_default();
                    instruction.origin.source = self.module.source_line(location);
                }
                return Ok(rest);
            };
        };
        let (register, tie) = leading_register(name);
        if instruction.is(Trait::Debug) || (register.is_none() && name.starts_with("noreg")) {
            return Ok(tie);
        }
        let unknown = || (rest, format!("unknown register `${}`", &name[..name.len() - tie.len()]));
        let register = register.ok_or_else(unknown)?;
        let access = if writes { Access::Write } else { Access::Read };
        let mut operand = match implicit {
            true => Operand::implicit(register, access),
            false => Operand { access, ..instruction.operand_at(index, register) },
        };
        if !implicit && tie.starts_with("(tied-def") {
            operand.presence = Presence::Tied;
        }
        instruction.operands.push(operand);
        Ok(tie)
    }
}

/// Up to LLVM 19, 16-bit instructions on whole registers had the plain name or the `_t16` one,
/// which now belongs to twins with other operands.
fn opcode(tokens: &Tokens<'_>) -> &'static Opcode {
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
    let found = match Opcode::named(name) {
        Some(twin) if twin.is_true16 && has_vgprs() && !has_halves() => {
            on_whole_registers(name).or(Some(twin))
        }
        known => known.or_else(|| on_whole_registers(name)),
    };
    found.unwrap_or_else(Opcode::unknown)
}

/// Returns what follows the number.
fn add_constant<'a>(instruction: &mut Instruction, index: usize, text: &'a str) -> &'a str {
    const MAY_LOAD: i64 = 8;
    const MAY_STORE: i64 = 16;

    let length = 1 + text.bytes().skip(1).take_while(u8::is_ascii_digit).count();
    let (digits, rest) = text.split_at(length);
    let value = || digits.parse::<i64>().ok();
    let role = instruction.opcode.facts.roles.get(index).copied();
    if let Some((role, value)) =
        role.filter(|role| role.is_field()).and_then(|role| Some((role, value()?)))
    {
        instruction.set_field(role, value);
    } else if instruction.is(Trait::InlineAsm) && index == 1 {
        for (bit, effect) in [(MAY_LOAD, Trait::Load), (MAY_STORE, Trait::Store)] {
            if value().is_some_and(|flags| flags & bit != 0) {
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

/// The register that `text` begins with, such as `vgpr4_vgpr5`, `vgpr3_hi16` or `vcc_lo`, and what
/// follows its name.
fn leading_register(text: &str) -> (Option<Register>, &str) {
    let (prefix, mut rest) = match text.as_bytes() {
        [b'v', b'g', b'p', b'r', rest @ ..] => ("v", rest),
        [b's', b'g', b'p', b'r', rest @ ..] if !rest.starts_with(b"_null") => ("s", rest),
        [b'a', b'g', b'p', b'r', rest @ ..] => ("a", rest),
        [b't', b't', b'm', b'p', rest @ ..] => ("ttmp", rest),
        _ => return leading_name(text),
    };
    let (first, mut count, mut half) = (digits(&mut rest), 1, None);
    while let [b'_', next @ ..] = rest {
        rest = match next.split_first_chunk() {
            Some((b"lo16" | b"hi16", after)) => {
                half = Some(next[0] == b'h');
                after
            }
            Some((_, mut after @ [b'0'..=b'9', ..])) => {
                digits(&mut after);
                count += 1;
                after
            }
            _ => break,
        };
    }
    let rest = text.get(text.len() - rest.len()..).filter(|rest| ends_name(rest));
    let Some(rest) = rest else { return (None, leading_name(text).1) };
    let whole = first.and_then(|first| Register::numbered(prefix, first, count));
    let register = whole.map(|whole| half.map_or(whole, |high| whole.half(high)));
    (register, rest)
}

/// Takes a register's number off the front.
fn digits(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = None;
    while let [digit @ b'0'..=b'9', rest @ ..] = bytes {
        let earlier = number.unwrap_or(0_u32).min(u16::MAX.into());
        (number, *bytes) = (Some(10 * earlier + u32::from(digit - b'0')), rest);
    }
    number
}

fn ends_name(rest: &str) -> bool {
    matches!(rest.as_bytes(), [] | [b',' | b' ' | b'(', ..])
}

/// The same for a register that has no number.
fn leading_name(text: &str) -> (Option<Register>, &str) {
    let end = text.bytes().position(|byte| matches!(byte, b',' | b' ' | b'('));
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    let whole = name.strip_suffix("_lo16").or(name.strip_suffix("_hi16")).unwrap_or(name);
    (
        if name.starts_with("sgpr_null") { Some(Register::NULL) } else { Register::named(whole) },
        rest,
    )
}
