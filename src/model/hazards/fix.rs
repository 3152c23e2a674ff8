//! The instructions that cure hazards.

use crate::ir::Instruction;
use crate::isa::{Counter, Register, Role, Trait, WaitForm};

/// Whether this instruction can have no purpose but to cure a hazard.
pub(crate) fn is_fix(instruction: &Instruction) -> bool {
    let is_null_move = instruction.is(Trait::ScalarMove)
        && instruction.register(Role::ScalarDst) == Some(Register::NULL);
    instruction.is(Trait::Nop | Trait::VNop) || instruction.depctr().is_some() || is_null_move
}

pub(crate) fn is_wait_or_fix(instruction: &Instruction) -> bool {
    instruction.wait_form().is_some() || is_fix(instruction)
}

/// Whether it may cure one, besides whatever else it does.
pub(super) fn may_be_fix(instruction: &Instruction) -> bool {
    let is_idle_move = instruction.is(Trait::VectorMove)
        && instruction.register(Role::Dst) == instruction.register(Role::Src0);
    is_fix(instruction)
        || is_idle_move
        || instruction.wait_form() == Some(WaitForm::WithRegister(Counter::Store))
}
