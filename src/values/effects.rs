//! Which registers and which scratch memory an instruction may write, whatever the values are.

use std::ops::Range;

use enumset::EnumSet;
use smallvec::SmallVec;

use super::formula::Variable;
use super::semantics::{Meaning, Relative};
use super::state::{INDEXING, MODES, SKIPPING, Slot, VECTORS, slot};
use crate::ir::{Instruction, Value};
use crate::isa::{File, Register, Role, Trait};

/// The operands to which M0 is yet to be added.
pub(super) fn relative(instruction: &Instruction, meaning: Option<&Meaning>) -> EnumSet<Relative> {
    meaning.filter(|_| !instruction.is_resolved).map_or(EnumSet::empty(), |it| it.relative)
}

/// Whether it may make vector instructions do other than they say.
pub(super) fn changes_modes(instruction: &Instruction) -> bool {
    instruction.is(Trait::SetVskip)
        || may_set_modes(instruction)
        || switches_indexing(instruction).is_some()
}

/// Whether it switches indexing by M0 on or off.
pub(super) fn switches_indexing(instruction: &Instruction) -> Option<bool> {
    let switch = instruction.opcode.name.strip_prefix("S_SET_GPR_IDX_")?;
    ["OFF", "ON"].iter().position(|each| *each == switch).map(|at| at == 1)
}

pub(super) fn written(
    instruction: &Instruction,
    meaning: Option<&Meaning>,
) -> SmallVec<[Range<Slot>; 4]> {
    let (exec, modes) = (Register::EXEC.dword_range(), MODES);
    if instruction.is(Trait::Unknown) {
        return SmallVec::from_elem(0..modes.start, 1);
    } else if instruction.is(Trait::Call) {
        return SmallVec::from_iter([0..exec.start, exec.end..modes.start]);
    }
    let is_tracked = |it: &Register| it.file() < File::Status || *it == Register::SCC;
    let mut slots: SmallVec<_> =
        instruction.destinations().filter(is_tracked).map(Register::dword_range).collect();
    let Some(meaning) = meaning else {
        slots.extend(may_set_modes(instruction).then_some(modes));
        return slots;
    };
    slots.extend(meaning.writes.iter().filter_map(|(variable, _)| match variable {
        Variable::Indexing => Some(INDEXING..INDEXING + 1),
        Variable::Skipping => Some(SKIPPING..SKIPPING + 1),
        _ => None,
    }));
    if meaning.relative.contains(Relative::Result) {
        let result = instruction.value_at(0).and_then(Value::register);
        slots.extend(result.map(|result| match instruction.is_resolved {
            true => result.dword_range(),
            false if result.is_vector() => VECTORS,
            false => slot(result)..exec.end,
        }));
    }
    slots
}

/// Whether it is an `s_setreg` that may switch indexing or skipping on.
fn may_set_modes(instruction: &Instruction) -> bool {
    const MODE: u32 = 1;
    const BOTH: u64 = 3 << 27;
    let field = instruction.is(Trait::SetReg).then(|| instruction.immediate());
    field.filter(|field| field & 63 == MODE).is_some_and(|field| {
        let value = instruction.field(Role::Literal).unwrap_or(u32::MAX);
        (u64::from(value) & ((2 << (field >> 11 & 31)) - 1)) << (field >> 6 & 31) & BOTH != 0
    })
}

/// Whether it is a store that may go to the wave's scratch memory.
pub(super) fn may_spill(instruction: &Instruction) -> bool {
    let stores = instruction.is(Trait::Store) && !instruction.is(Trait::LdsDma);
    instruction.is(Trait::Call | Trait::Unknown)
        || (stores && (instruction.is(Trait::Scratch | Trait::Buffer) || instruction.is_flat()))
}

/// Of a plain scratch or buffer access to whole words, with one address for all lanes: its scalar
/// base if it has one, and the bytes from there.
pub(super) fn spill_address(instruction: &Instruction) -> Option<(Option<Value>, u32)> {
    let name = instruction.opcode.name;
    let form = ["SCRATCH_", "BUFFER_"].iter().find_map(|unit| name.strip_prefix(unit))?;
    let is_plain = (form.starts_with("LOAD_DWORD") || form.starts_with("STORE_DWORD"))
        && !instruction.is(Trait::LdsDma)
        && instruction.register(Role::Address).is_none()
        && instruction.field(Role::Tfe).is_none_or(|is_set| is_set == 0);
    let base = instruction.value(Role::ScalarOffset).or(instruction.value(Role::Other));
    is_plain.then_some((base, instruction.field(Role::Offset)?))
}
