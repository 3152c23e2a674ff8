//! How an inserted instruction or a changed operand is written, as LLVM 22 would print it.

use itertools::Itertools;

use super::tokens::Tokens;
use crate::ir::{Instruction, Patch, Synthetic};
use crate::isa::{File, Register, Role, Target, Trait};
use crate::syntax::replaced;

pub(crate) fn spell(synthetic: Synthetic, target: &Target) -> String {
    let opcode = synthetic.opcode(target);
    let facts = opcode.facts;
    let registers = synthetic.registers(target).into_iter().map(name_of).collect_vec();
    let (results, sources) = registers.split_at(facts.results);
    // The fix-ups pass a register through whether or not it holds anything.
    let sources = sources.iter().map(|source| format!("undef {source}"));
    let implicit = |prefix, registers: &'static [Register]| {
        registers.iter().map(move |register| format!("{prefix} {}", name_of(*register)))
    };
    // Our tables leave these out, but llc does not read the instruction back without them.
    let state = match synthetic {
        Synthetic::SetExpertMode(_) => Some("mode"),
        Synthetic::TransferWait(transfer, _) => Some(transfer.name()),
        _ => None,
    };
    let operands = sources
        .chain(synthetic.constants().map(|constant| constant.to_string()))
        .chain(implicit("implicit-def", &facts.writes))
        .chain(implicit("implicit", &facts.reads))
        .chain(state.map(|name| format!("implicit-def ${name}, implicit ${name}")));
    // Room for a wait, which most are.
    let mut text = String::with_capacity(32);
    text.extend([&*results.join(", "), if results.is_empty() { "" } else { " = " }, opcode.name]);
    for (index, operand) in operands.enumerate() {
        text.extend([if index == 0 { " " } else { ", " }, &operand]);
    }
    text
}

pub(crate) fn patched(text: &str, instruction: &Instruction, patch: Patch) -> String {
    let (role, new) = match patch {
        Patch::Field(role, value) => (role, value.to_string()),
        // llc's verifier does not see what an earlier member of the same bundle wrote.
        Patch::Register(role, register) if role != Role::Dst && instruction.is(Trait::Bundled) => {
            (role, format!("undef {}", name_of(register)))
        }
        Patch::Register(role, register) => (role, name_of(register)),
    };
    let index = instruction.opcode.facts.operands.index(role);
    let operand = index.and_then(|index| Tokens::of(text)?.all_operands().nth(index));
    operand.map_or_else(|| text.into(), |old| replaced(text, old, &new))
}

fn name_of(register: Register) -> String {
    let dword = |each: Register| match each.file() {
        File::Vgpr => format!("vgpr{}", each.number()),
        _ => format!("agpr{}", each.number()),
    };
    match register {
        Register::NULL => "$sgpr_null".into(),
        _ if register.is_vector() => format!("${}", register.dwords().map(dword).join("_")),
        _ => format!("${register}"),
    }
}
