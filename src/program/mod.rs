//! Code as every loader delivers it: functions, blocks and instructions, with their places in
//! the user's text. Nothing here knows about waits beyond how they are encoded.

mod allowance;
mod cfg;
mod dominators;
mod encoding;
mod expansion;
mod function;
mod instruction;
mod listing;
mod loops;
mod memory;
mod operand;
mod profile;
mod synthetic;

pub(crate) use cfg::Cfg;
pub(crate) use encoding::TextEncoding;
pub(crate) use expansion::{Expanded, Expansion, Lies};
pub(crate) use function::{
    Attributes, Block, BlockId, Convention, Function, InstrId, Unfollowed, Way, demangled,
};
pub(crate) use instruction::Instruction;
pub(crate) use listing::{Compiler, Listing, Origin, Reading, SourceLine, Span, Syntax, file_name};
pub(crate) use loops::Loop;
pub(crate) use memory::{AddressSpace, AliasInfo, MemoryAccess, Pointer, Scope};
pub(crate) use operand::{Access, Footprints, Operand, OperandList, Presence};
pub(crate) use profile::{Measured, TripCount, TripCounts};
pub(crate) use synthetic::Synthetic;

use std::sync::Arc;

/// The functions of one input, or whatever has been kept of each.
#[derive(Debug)]
pub(crate) struct Program<F = Function> {
    pub listing: Arc<Listing>,
    pub functions: Vec<F>,
}
