//! The edges between blocks. They keep the compiler's order, because LLVM's results depend on it.

use std::collections::VecDeque;

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

use super::BlockId;

#[derive(Clone, Debug)]
pub(crate) struct Edges {
    pub(super) graph: DiGraph<(), ()>,
    order: Vec<BlockId>,
    rank: Vec<Option<u32>>,
}

pub(super) fn node(block: BlockId) -> NodeIndex {
    NodeIndex::new(block.index())
}

fn block(node: NodeIndex) -> BlockId {
    BlockId(node.index() as u32)
}

impl Edges {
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
        Self { graph, order, rank }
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

    /// The fewest edges from each block to any of `goals`.
    pub fn distances_to(&self, goals: impl IntoIterator<Item = BlockId>) -> Vec<Option<u32>> {
        let mut distances = vec![None; self.len()];
        let mut due: VecDeque<_> = goals.into_iter().map(|goal| (goal, 0)).collect();
        while let Some((block, distance)) = due.pop_front() {
            if distances[block.index()].is_none() {
                distances[block.index()] = Some(distance);
                due.extend(self.predecessors(block).map(|earlier| (earlier, distance + 1)));
            }
        }
        distances
    }

    /// A block's position in [`Self::order`]; `None` if it is unreachable.
    pub fn rank(&self, of: BlockId) -> Option<u32> {
        self.rank[of.index()]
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
