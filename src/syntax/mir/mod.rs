//! The instructions of LLVM's machine IR, after register allocation.

mod instruction;
pub(crate) mod named_counts;
mod operand;
mod register;
mod spelling;
pub(crate) mod tokens;

pub(crate) use self::instruction::read;
pub(crate) use self::operand::CUT_OFF;
pub(super) use self::spelling::{patched, spell};
