//! Assembly, as assemblers take it and disassemblers print it.
//!
//! A statement is cut into `operands`, these choose one of the mnemonic's `forms`, and the form says
//! which operand of its opcode each of them is.

pub(crate) mod aco;
pub(crate) mod control;
pub(crate) mod cursor;
mod dual;
pub(crate) mod expression;
mod fields;
mod forms;
mod instruction;
pub(crate) mod lines;
mod modifiers;
mod names;
pub(crate) mod operands;
mod patch;
mod sizes;
mod spelling;
mod suitability;
pub(crate) mod vocabulary;

pub(crate) use self::instruction::Reader;
pub(super) use self::patch::patched;
pub(crate) use self::patch::with_added;
pub(super) use self::spelling::spell;
