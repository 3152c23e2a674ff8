//! Blocks, and the numbers that blocks and instructions go by.

use std::ops::Range;

use crate::ir::Origin;

/// A block's number in layout order. Block 0 is the entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BlockId(pub u32);

/// An instruction's number in layout order. Inserted instructions are numbered after the file's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct InstrId(pub u32);

impl BlockId {
    pub const ENTRY: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl InstrId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    /// As written, such as `.LBB0_2` or `bb.2`; `None` for a block that only fall-through reaches.
    pub label: Option<String>,
    /// The label's line. The span ends where an instruction added to an empty block would go.
    pub origin: Origin,
    pub instructions: Range<u32>,
}
