//! Code as every loader delivers it: instructions, with their places in the user's text.
//! Nothing here knows about waits beyond how they are encoded.

mod allowance;
mod encoding;
mod expansion;
mod instruction;
mod listing;
mod memory;
mod operand;
mod origin;
mod patch;
mod synthetic;
mod value;

pub(crate) use self::allowance::allowances;
pub(crate) use self::encoding::TextEncoding;
pub(crate) use self::expansion::{Expanded, Expansion, Lies};
pub(crate) use self::instruction::Instruction;
pub(crate) use self::listing::{Compiler, Listing, Reading, Syntax, file_name};
pub(crate) use self::memory::{
    AddressSpace, AliasInfo, MemoryAccess, MemoryAccesses, Pointer, Scope,
};
pub(crate) use self::operand::{Access, Footprints, Operand, OperandList, Presence};
pub(crate) use self::origin::{Origin, SourceLine, Span};
pub(crate) use self::patch::Patch;
pub(crate) use self::synthetic::Synthetic;
pub(crate) use self::value::Value;
