//! One line of MIR as an [`Instruction`].

use super::memory::MemoryReader;
use super::module::{Module, leading_number};
use super::tokens::{Tokens, split_list};
use crate::isa::{Opcode, Register, Trait};
use crate::program::{Access, Instruction, Operand, Origin, Presence};

/// The token at fault, and what is wrong with it.
type Fault<'a> = (&'a str, String);

/// Reads the instructions of one function.
pub(super) struct Reader<'a> {
    module: &'a Module<'a>,
    memory: MemoryReader<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Self { module, memory: MemoryReader::new(module) }
    }

    pub fn read(&mut self, code: &'a str, origin: Origin) -> Result<Instruction, Fault<'a>> {
        let tokens = Tokens::of(code).ok_or((code, "expected an instruction".into()))?;
        let opcode = opcode(&tokens);
        let mut instruction = Instruction::new(opcode, origin);
        let results = split_list(tokens.results).map(|text| (text, true));
        let sources = split_list(tokens.operands).map(|text| (text, false));
        for (index, (text, is_result)) in results.chain(sources).enumerate() {
            self.add_operand(&mut instruction, index, text, is_result)?;
        }
        instruction.memory = split_list(tokens.memory).map(|text| self.memory.read(text)).collect();
        Ok(instruction)
    }

    fn add_operand(
        &self,
        instruction: &mut Instruction,
        index: usize,
        text: &'a str,
        is_result: bool,
    ) -> Result<(), Fault<'a>> {
        if text.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
            add_constant(instruction, index, text);
            return Ok(());
        }
        if let Some(location) = text.strip_prefix("debug-location ") {
            instruction.origin.source = self.module.source_line(location);
            return Ok(());
        }
        let (mut writes, mut implicit, mut rest) = (is_result, false, text);
        while !rest.starts_with(['$', '%']) {
            let Some((flag, after)) = rest.split_once(' ') else { return Ok(()) };
            match flag {
                "implicit" => implicit = true,
                "implicit-def" => (implicit, writes) = (true, true),
                "def" => writes = true,
                "renamable" | "killed" | "dead" | "undef" | "internal" | "early-clobber"
                | "debug-use" | "" => {}
                _ => return Ok(()),
            }
            rest = after;
        }
        let Some(name) = rest.strip_prefix('$') else { return refuse_virtual(rest) };
        let (name, tie) = name
            .split_at(name.bytes().position(|b| matches!(b, b'(' | b' ')).unwrap_or(name.len()));
        if name == "noreg" || instruction.is(Trait::Debug) {
            return Ok(());
        }
        let register =
            register(name).ok_or_else(|| (rest, format!("unknown register `${name}`")))?;
        let access = if writes { Access::Write } else { Access::Read };
        if implicit {
            instruction.operands.push(Operand::implicit(register, access));
        } else {
            let operand = instruction.push_operand(index, register);
            operand.access = access;
            if tie.starts_with("(tied-def") {
                operand.presence = Presence::Tied;
            }
        }
        Ok(())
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
        Some(twin) if twin.name.contains("_t16") && has_vgprs() && !has_halves() => {
            on_whole_registers(name).or(Some(twin))
        }
        known => known.or_else(|| on_whole_registers(name)),
    };
    found.unwrap_or_else(Opcode::unknown)
}

fn add_constant(instruction: &mut Instruction, index: usize, text: &str) {
    const MAY_LOAD: i64 = 8;
    const MAY_STORE: i64 = 16;

    let value = || text.split(' ').next().and_then(|digits| digits.parse::<i64>().ok());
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

/// A name such as `vgpr4_vgpr5`, `vgpr3_hi16` or `vcc_lo`.
fn register(name: &str) -> Option<Register> {
    let prefix = match name.as_bytes() {
        [b'v' | b'a' | b's', b'g', b'p', b'r', b'0'..=b'9', ..] => &name[..1],
        [b't', b't', b'm', b'p', b'0'..=b'9', ..] => "ttmp",
        _ if name.starts_with("sgpr_null") => return Some(Register::NULL),
        _ => return Register::named(name.trim_end_matches("_lo16").trim_end_matches("_hi16")),
    };
    let first = leading_number(&name[4..])?;
    if name.ends_with("_lo16") || name.ends_with("_hi16") {
        return Some(Register::numbered(prefix, first, 1)?.half(name.ends_with("_hi16")));
    }
    let count = 1 + name.bytes().filter(|byte| *byte == b'_').count();
    Register::numbered(prefix, first, count as u32)
}
