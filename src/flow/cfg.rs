//! The control-flow graph: its edges, and what is worked out from them when first asked for.

use std::cell::LazyCell;
use std::ops::Deref;
use std::sync::OnceLock;

use itertools::Itertools;
use petgraph::Direction;
use petgraph::visit::Reversed;

use super::BlockId;
use super::contexts::Contexts;
use super::dominators::Dominators;
use super::edges::{Edges, node};
use super::loops::Loops;

#[derive(Clone, Debug)]
pub(crate) struct Cfg {
    edges: Edges,
    /// The edges between the copies of blocks, and the block of each copy.
    copies: Option<Box<(Edges, Vec<BlockId>)>>,
    loops: OnceLock<Loops>,
    post_dominators: OnceLock<Dominators>,
}

impl Deref for Cfg {
    type Target = Edges;

    fn deref(&self) -> &Edges {
        &self.edges
    }
}

impl Cfg {
    pub fn new(successors: &[Vec<BlockId>]) -> Self {
        let (loops, post_dominators) = Default::default();
        Self { edges: Edges::new(successors), copies: None, loops, post_dominators }
    }

    /// With these copies of its blocks, each with the copies that follow it. They are in the order of
    /// their blocks, and the first is the entry.
    pub fn with_copies(self, copies: Vec<(BlockId, Vec<BlockId>)>) -> Self {
        let (blocks, successors): (_, Vec<_>) = copies.into_iter().unzip();
        Self { copies: Some((Edges::new(&successors), blocks).into()), ..self }
    }

    pub fn contexts(&self) -> Contexts<'_> {
        match self.copies.as_deref() {
            Some((edges, blocks)) => Contexts { edges, blocks },
            None => Contexts { edges: &self.edges, blocks: &[] },
        }
    }

    /// In assembly: where a block's branch leads, and where it goes on otherwise.
    pub fn fork(&self, block: BlockId) -> Option<[BlockId; 2]> {
        self.successors(block).collect_array()
    }

    pub fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| {
            // Most functions have no edge back, and so need no dominators.
            let tree =
                LazyCell::new(|| Dominators::new(&self.graph, self.len(), node(BlockId::ENTRY)));
            Loops::find(self, |header, latch| {
                self.rank(header) <= self.rank(latch)
                    && tree.dominates(node(header), node(latch))
                    && self.contexts().goes_round(latch, header)
            })
        })
    }

    /// Whether every path from `earlier` to an exit passes through `later`.
    pub fn post_dominates(&self, later: BlockId, earlier: BlockId) -> bool {
        let tree = || {
            let mut graph = self.graph.clone();
            let exits = graph.externals(Direction::Outgoing).collect_vec();
            let end = graph.add_node(());
            graph.extend_with_edges(exits.into_iter().map(|exit| (exit, end)));
            Dominators::new(Reversed(&graph), graph.node_count(), end)
        };
        later == earlier
            || self.post_dominators.get_or_init(tree).dominates(node(later), node(earlier))
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn cfg(successors: &[&[u32]]) -> Cfg {
        let blocks = |targets: &&[u32]| targets.iter().copied().map(BlockId).collect();
        Cfg::new(&successors.iter().map(blocks).collect_vec())
    }

    #[test]
    fn edges_keep_their_order_and_unreachable_blocks_have_no_rank() {
        let diamond = cfg(&[&[2, 1], &[3], &[3], &[], &[3]]);
        assert_eq!(diamond.successors(BlockId(0)).collect_vec(), [2, 1].map(BlockId));
        assert_eq!(diamond.predecessors(BlockId(3)).collect_vec(), [1, 2, 4].map(BlockId));
        assert_eq!(diamond.order(), [0, 1, 2, 3].map(BlockId));
        assert_eq!(diamond.rank(BlockId(4)), None);
    }

    #[test]
    fn a_second_exit_ends_post_dominance() {
        assert!(cfg(&[&[1, 2], &[2], &[]]).post_dominates(BlockId(2), BlockId(0)));
        assert!(!cfg(&[&[1, 2], &[], &[]]).post_dominates(BlockId(2), BlockId(0)));
    }
}
