//! The control-flow graph. Edges keep the compiler's order, because LLVM's results depend on it.

use std::cell::LazyCell;
use std::sync::OnceLock;

use itertools::Itertools;
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Reversed;

use super::BlockId;
use super::dominators::Dominators;
use super::loops::Loops;

#[derive(Clone, Debug)]
pub(crate) struct Cfg {
    graph: DiGraph<(), ()>,
    order: Vec<BlockId>,
    rank: Vec<Option<u32>>,
    loops: OnceLock<Loops>,
    post_dominators: OnceLock<Dominators>,
}

fn node(block: BlockId) -> NodeIndex {
    NodeIndex::new(block.index())
}

fn block(node: NodeIndex) -> BlockId {
    BlockId(node.index() as u32)
}

impl Cfg {
    /// From each block's successors, for at least one block.
    pub fn new(successors: &[Vec<BlockId>]) -> Self {
        let mut graph = DiGraph::with_capacity(successors.len(), 2 * successors.len());
        for _ in successors {
            graph.add_node(());
        }
        let (mut last_from, mut distinct) = (vec![None; successors.len()], Vec::new());
        // petgraph lists a node's newest edge first.
        for (from, targets) in successors.iter().enumerate().rev() {
            let is_new = |to: &&BlockId| last_from[to.index()].replace(from) != Some(from);
            distinct.extend(targets.iter().filter(is_new));
            for to in distinct.drain(..).rev() {
                graph.add_edge(NodeIndex::new(from), node(to), ());
            }
        }
        let order = reverse_post_order(&graph);
        let mut rank = vec![None; successors.len()];
        for (position, block) in order.iter().enumerate() {
            rank[block.index()] = Some(position as u32);
        }
        Self { graph, order, rank, loops: OnceLock::new(), post_dominators: OnceLock::new() }
    }

    pub fn len(&self) -> usize {
        self.rank.len()
    }

    pub fn successors(&self, of: BlockId) -> impl Iterator<Item = BlockId> + Clone {
        self.graph.neighbors(node(of)).map(block)
    }

    /// In layout order.
    pub fn predecessors(&self, of: BlockId) -> impl Iterator<Item = BlockId> + Clone {
        self.graph.neighbors_directed(node(of), Direction::Incoming).map(block)
    }

    /// The reachable blocks, each before its successors except along back edges.
    pub fn order(&self) -> &[BlockId] {
        &self.order
    }

    /// A block's position in [`Self::order`]; `None` if it is unreachable.
    pub fn rank(&self, of: BlockId) -> Option<u32> {
        self.rank[of.index()]
    }

    pub fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| {
            // Most functions have no edge back, and so need no dominators.
            let tree =
                LazyCell::new(|| Dominators::new(&self.graph, self.len(), node(BlockId::ENTRY)));
            Loops::find(self, |header, latch| {
                self.rank(header) <= self.rank(latch) && tree.dominates(node(header), node(latch))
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

/// petgraph's own post-order takes successors last to first.
fn reverse_post_order(graph: &DiGraph<(), ()>) -> Vec<BlockId> {
    let entry = node(BlockId::ENTRY);
    let mut seen = vec![false; graph.node_count()];
    seen[entry.index()] = true;
    let mut path = vec![(entry, graph.neighbors(entry))];
    let mut order = Vec::new();
    while let Some((current, successors)) = path.last_mut() {
        match successors.find(|next| !seen[next.index()]) {
            Some(next) => {
                seen[next.index()] = true;
                path.push((next, graph.neighbors(next)));
            }
            None => {
                order.push(block(*current));
                path.pop();
            }
        }
    }
    order.reverse();
    order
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
