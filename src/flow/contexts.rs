//! A function's blocks, each once for every return address that it can run under.
//!
//! A subroutine has one body, and an edge back to each of its calls. Here it has a copy for each
//! call, which returns to that call alone. Without subroutines this is the control-flow graph itself.

use super::BlockId;
use super::edges::Edges;

/// The edges join copies, whose numbers have the type of a block's.
#[derive(Clone, Copy)]
pub(crate) struct Contexts<'a> {
    pub edges: &'a Edges,
    /// The block of each copy, in order; empty if each block is its own one copy.
    pub(super) blocks: &'a [BlockId],
}

impl Contexts<'_> {
    pub fn block(&self, copy: BlockId) -> BlockId {
        self.blocks.get(copy.index()).copied().unwrap_or(copy)
    }

    /// Each block has at least one copy.
    pub fn of(&self, block: BlockId) -> impl Iterator<Item = BlockId> + Clone + use<> {
        let bound = |block: u32| match self.blocks {
            [] => block,
            all => all.partition_point(|each| each.0 < block) as u32,
        };
        (bound(block.0)..bound(block.0 + 1)).map(BlockId)
    }

    /// Whether a run can come back to `header` by this edge in one and the same call.
    pub(super) fn goes_round(&self, latch: BlockId, header: BlockId) -> bool {
        self.of(latch).any(|from| {
            let is_back = |to: BlockId| {
                self.block(to) == header && self.edges.rank(to) <= self.edges.rank(from)
            };
            self.edges.successors(from).any(is_back)
        })
    }
}
