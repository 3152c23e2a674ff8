//! The control-flow graph: its edges, and what is worked out from them when first asked for.

use std::cell::LazyCell;
use std::ops::Deref;
use std::sync::OnceLock;

use itertools::Itertools;
use petgraph::Direction;
use petgraph::visit::Reversed;
use rustc_hash::FxHashSet;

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
    /// The edges in which loops are sought, if those differ.
    outline: Option<Box<Edges>>,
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
        Self { edges: Edges::new(successors), copies: None, outline: None, loops, post_dominators }
    }

    /// With these copies of its blocks, each with the copies that follow it. They are in the order of
    /// their blocks, and the first is the entry.
    pub fn with_copies(self, copies: Vec<(BlockId, Vec<BlockId>)>) -> Self {
        let (blocks, successors): (_, Vec<_>) = copies.into_iter().unzip();
        Self { copies: Some((Edges::new(&successors), blocks).into()), ..self }
    }

    /// With these blocks ending in calls, whose returns come to the next block. A loop is then found as
    /// its author sees it: a call goes on after itself, and a return leads nowhere.
    pub fn with_calls(self, calls: &FxHashSet<BlockId>) -> Self {
        let is_after_call = |block: BlockId| calls.contains(&BlockId(block.0.wrapping_sub(1)));
        let successors = |block: BlockId| {
            let is_call = calls.contains(&block) && block.index() + 1 < self.len();
            let is_return = !is_call
                && self.contexts().of(block).nth(1).is_some()
                && self.successors(block).all(is_after_call);
            let own = self.successors(block).filter(|_| !is_return);
            own.chain(is_call.then_some(BlockId(block.0 + 1))).collect()
        };
        let outline = (0..self.len() as u32).map(BlockId).map(successors).collect_vec();
        Self { outline: (!calls.is_empty()).then(|| Edges::new(&outline).into()), ..self }
    }

    /// The edges as [`Self::with_calls`] has left them.
    pub fn outline(&self) -> &Edges {
        self.outline.as_deref().unwrap_or(&self.edges)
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
            let edges = self.outline();
            // Most functions have no edge back, and so need no dominators.
            let tree =
                LazyCell::new(|| Dominators::new(&edges.graph, self.len(), node(BlockId::ENTRY)));
            Loops::find(edges, |header, latch| {
                edges.rank(header) <= edges.rank(latch)
                    && tree.dominates(node(header), node(latch))
                    && (self.outline.is_some() || self.contexts().goes_round(latch, header))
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
