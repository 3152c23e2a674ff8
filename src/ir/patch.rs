//! The changes that the passes can make within an instruction.

use crate::isa::{Register, Role};

/// A change to one operand of an instruction from the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Patch {
    Field(Role, u32),
    Register(Role, Register),
}

impl Patch {
    pub fn role(self) -> Role {
        let (Self::Field(role, _) | Self::Register(role, _)) = self;
        role
    }
}
