//! The registers that an instruction reads and writes.

use std::ops::Deref;

use smallvec::SmallVec;

use crate::isa::{Footprint, Register, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
}

/// How an operand comes to be there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Explicit,
    /// An explicit source that shares its register with a result.
    Tied,
    /// Implied by the opcode, like EXEC, or added by the compiler to keep a register alive.
    Implicit,
}

/// A register operand. One that is both read and written is two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Operand {
    pub register: Register,
    pub role: Role,
    pub access: Access,
    pub presence: Presence,
    /// Its number among the opcode's operands, if it is explicit.
    pub index: u8,
}

impl Operand {
    pub fn implicit(register: Register, access: Access) -> Self {
        Self { register, role: Role::Other, access, presence: Presence::Implicit, index: 0 }
    }

    /// The tables have the destination of a relative move as read, since it names another register.
    pub fn as_its_role_says(self) -> Self {
        let is_result = matches!(self.role, Role::Dst | Role::ScalarDst);
        Self { access: if is_result { Access::Write } else { self.access }, ..self }
    }

    pub fn is_write(&self) -> bool {
        self.access == Access::Write
    }

    pub fn is_explicit(&self) -> bool {
        self.presence != Presence::Implicit
    }
}

/// Where some operands lie in the register files.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footprints {
    pub touched: Footprint,
    /// Also a destination that is only read, as that of a relative move is.
    pub written: Footprint,
}

impl Footprints {
    pub const ALL: Self = Self { touched: Footprint::ALL, written: Footprint::ALL };

    pub fn add(&mut self, other: Self) {
        self.touched |= other.touched;
        self.written |= other.written;
    }
}

/// A list that keeps its footprints up to date.
#[derive(Clone, Debug, Default)]
pub(crate) struct OperandList {
    list: SmallVec<[Operand; 6]>,
    footprints: Footprints,
}

impl OperandList {
    pub fn footprints(&self) -> Footprints {
        self.footprints
    }

    #[inline(always)]
    pub fn push(&mut self, operand: Operand) {
        let touched = operand.register.into();
        let is_written = operand.is_write() || operand.role == Role::Dst;
        let written = if is_written { touched } else { Footprint::default() };
        self.footprints.add(Footprints { touched, written });
        self.list.push(operand);
    }

    /// Gives another register to each operand that `new` has one for.
    pub fn rename(&mut self, new: impl Fn(&Operand) -> Option<Register>) {
        let renamed =
            |old: &Operand| Operand { register: new(old).unwrap_or(old.register), ..*old };
        if self.iter().any(|operand| new(operand).is_some()) {
            *self = self.iter().map(renamed).collect();
        }
    }
}

impl Deref for OperandList {
    type Target = [Operand];

    fn deref(&self) -> &[Operand] {
        &self.list
    }
}

impl FromIterator<Operand> for OperandList {
    fn from_iter<I: IntoIterator<Item = Operand>>(operands: I) -> Self {
        let mut list = Self::default();
        operands.into_iter().for_each(|operand| list.push(operand));
        list
    }
}

impl<'a> IntoIterator for &'a OperandList {
    type Item = &'a Operand;
    type IntoIter = std::slice::Iter<'a, Operand>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
