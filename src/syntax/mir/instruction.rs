//! One line of MIR as an [`Instruction`].

use itertools::Itertools;

use super::operand::{Annotations, Reader};
use super::tokens::Tokens;
use crate::ir::{Access, Instruction, Operand, Origin};
use crate::isa::{Opcode, Role, Trait};
use crate::syntax::Fault;

/// Adds the instruction to `list`, and fills it in there, since it is large to move.
#[inline]
pub(crate) fn read<'a, 'l>(
    code: &'a str,
    origin: Origin,
    list: &'l mut Vec<Instruction>,
) -> Result<(&'l mut Instruction, Annotations<'a>), Fault<'a>> {
    let tokens = Tokens::of(code).ok_or_else(|| (code, "expected an instruction".into()))?;
    let place = list.len();
    list.push(Instruction::new(opcode(&tokens, list.last()), origin));
    let instruction = &mut list[place];
    let mut reader = Reader::of(code);
    reader.add_operands(instruction, tokens.results, Access::Write)?;
    let has_implicit_results = reader.counts.implicit > 0;
    reader.add_operands(instruction, tokens.operands, Access::Read)?;
    if has_implicit_results {
        let operands = instruction.operands.iter().copied();
        instruction.operands = operands.sorted_by_key(|it| !it.is_explicit()).collect();
    }
    let (facts, Reader { counts, annotations, .. }) = (instruction.opcode.facts, reader);
    for index in counts.explicit..facts.operands.roles.len() {
        if is_required(instruction, facts.operands.role(index)) {
            return Err((tokens.opcode, format!("`{}` has too few operands", tokens.opcode)));
        }
        instruction.set_absent(index);
    }
    for &role in &facts.implied {
        instruction.set_field(role, 1);
    }
    if counts.implicit < facts.reads.len() + facts.writes.len() {
        add_omitted_operands(instruction);
    }
    Ok((instruction, Annotations { memory: tokens.memory, ..annotations }))
}

/// Whether a rule may ask for such an operand. Trailing flags come and go with LLVM's versions.
fn is_required(instruction: &Instruction, role: Role) -> bool {
    match role {
        Role::Immediate => !instruction.is(Trait::EndProgram),
        _ => role != Role::Other && !role.is_field(),
    }
}

/// The opcode's implicit operands hold whether or not a hand has written them.
fn add_omitted_operands(instruction: &mut Instruction) {
    // As in LLVM, these have just what they are given.
    if instruction.is(Trait::Call | Trait::Return | Trait::Meta) {
        return;
    }
    let facts = instruction.opcode.facts;
    for (registers, access) in [(&facts.writes, Access::Write), (&facts.reads, Access::Read)] {
        for &register in registers {
            let is_it = |operand: &Operand| {
                !operand.is_explicit()
                    && operand.access == access
                    && operand.register.overlaps(register)
            };
            if !instruction.operands.iter().any(is_it) {
                instruction.operands.push(Operand::implicit(register, access));
            }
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
    // In LLVM 23, some matrix instructions begin with a register where they had modifiers.
    let is_reordered = |known: &Opcode| {
        known.facts.traits.contains(Trait::Wmma)
            && known.facts.operands.role(1) == Role::Src0Modifiers
            && tokens.all_operands().nth(1).is_some_and(|first| first.contains('$'))
    };
    let found = match repeated.or_else(|| Opcode::named(name)) {
        Some(old) if is_reordered(old) => Opcode::named(&format!("{name}_llvm23")),
        Some(twin) if twin.is_true16 && has_vgprs() && !has_halves() => {
            on_whole_registers(name).or(Some(twin))
        }
        known => known.or_else(|| on_whole_registers(name)),
    };
    found.unwrap_or_else(Opcode::unknown)
}
