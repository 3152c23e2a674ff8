//! Dominators after Lengauer and Tarjan. petgraph's iteration is quadratic in a wide switch and in
//! a deep nest.

use std::ops::Range;

use petgraph::Direction;
use petgraph::graph::NodeIndex;
use petgraph::visit::IntoNeighborsDirected;
use smallvec::SmallVec;

#[derive(Clone, Debug)]
pub(super) struct Dominators {
    /// Where each node's subtree lies in a pre-order of the tree; empty if it is unreachable.
    subtrees: Vec<Range<usize>>,
}

/// The nodes that have been dealt with, by their numbers in the search, each linked to an ancestor.
struct Forest {
    ancestors: Vec<usize>,
    semidominators: Vec<usize>,
    /// The node with the least semidominator on the way that each link skips.
    least: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The node with the least semidominator among `node` and those above it from `linked` on.
    fn least_above(&mut self, node: usize, linked: usize) -> usize {
        let mut top = node;
        while self.ancestors[top] >= linked {
            self.path.push(top);
            top = self.ancestors[top];
        }
        while let Some(below) = self.path.pop() {
            let (own, above) = (self.least[below], self.least[top]);
            if self.semidominators[above] < self.semidominators[own] {
                self.least[below] = above;
            }
            self.ancestors[below] = self.ancestors[top];
            top = below;
        }
        self.least[node]
    }
}

impl Dominators {
    pub fn new<G>(graph: G, len: usize, root: NodeIndex) -> Self
    where
        G: IntoNeighborsDirected<NodeId = NodeIndex>,
    {
        let mut numbers = vec![None; len];
        let (mut nodes, mut parents) = (Vec::with_capacity(len), Vec::with_capacity(len));
        let mut due = vec![(root, 0)];
        while let Some((node, parent)) = due.pop() {
            if numbers[node.index()].is_none() {
                numbers[node.index()] = Some(nodes.len());
                due.extend(graph.neighbors(node).map(|next| (next, nodes.len())));
                nodes.push(node);
                parents.push(parent);
            }
        }
        let predecessors = |number: usize| {
            let all = graph.neighbors_directed(nodes[number], Direction::Incoming);
            all.filter_map(|node| numbers[node.index()])
        };
        let immediate = immediate_dominators(&parents, predecessors);

        let mut sizes = vec![1; nodes.len()];
        (1..nodes.len()).rev().for_each(|number| sizes[immediate[number]] += sizes[number]);
        // Where the next child's subtree begins, for each node.
        let mut free = vec![0; nodes.len()];
        let mut subtrees = vec![0..0; len];
        for (number, node) in nodes.iter().enumerate() {
            let start = free[immediate[number]];
            free[immediate[number]] += sizes[number];
            free[number] = start + 1;
            subtrees[node.index()] = start..start + sizes[number];
        }
        Self { subtrees }
    }

    /// Whether every path from the root to `later` passes `earlier`; false if there is no path.
    pub fn dominates(&self, earlier: NodeIndex, later: NodeIndex) -> bool {
        let later = &self.subtrees[later.index()];
        !later.is_empty() && self.subtrees[earlier.index()].contains(&later.start)
    }
}

/// For nodes that are numbered in the order of a depth-first search, with their parents in it.
fn immediate_dominators<P: Iterator<Item = usize>>(
    parents: &[usize],
    predecessors: impl Fn(usize) -> P,
) -> Vec<usize> {
    let len = parents.len();
    let mut forest = Forest {
        ancestors: parents.to_vec(),
        semidominators: (0..len).collect(),
        least: (0..len).collect(),
        path: Vec::new(),
    };
    let (mut immediate, mut semidominated) = (vec![0; len], vec![SmallVec::<[_; 2]>::new(); len]);
    for node in (1..len).rev() {
        for predecessor in predecessors(node) {
            let least = forest.least_above(predecessor, node + 1);
            let candidate = forest.semidominators[least];
            forest.semidominators[node] = forest.semidominators[node].min(candidate);
        }
        semidominated[forest.semidominators[node]].push(node);
        for other in std::mem::take(&mut semidominated[parents[node]]) {
            let least = forest.least_above(other, node);
            let is_bypassed = forest.semidominators[least] < parents[node];
            immediate[other] = if is_bypassed { least } else { parents[node] };
        }
    }
    for node in 1..len {
        if immediate[node] != forest.semidominators[node] {
            immediate[node] = immediate[immediate[node]];
        }
    }
    immediate
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};
    use petgraph::algo::dominators::simple_fast;
    use petgraph::graph::DiGraph;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::fuzz::seeded(2000))]

        #[test]
        fn agrees_with_the_iteration(edges in prop::collection::vec((0_u32..12, 0_u32..12), 1..30)) {
            let graph = DiGraph::<(), ()>::from_edges(edges);
            let root = NodeIndex::new(0);
            let (ours, theirs) = (Dominators::new(&graph, graph.node_count(), root), simple_fast(&graph, root));
            for (earlier, later) in iproduct!(graph.node_indices(), graph.node_indices()) {
                let expected = theirs.dominators(later).is_some_and(|mut all| all.contains(&earlier));
                prop_assert_eq!(ours.dominates(earlier, later), expected);
            }
        }
    }
}
