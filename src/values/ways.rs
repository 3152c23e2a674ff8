//! The ways through a function that a question is about, as a graph whose nodes are blocks.

use std::collections::VecDeque;
use std::hash::Hash;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::budget::{Budget, Exhausted};
use crate::flow::{BlockId, Cfg};

/// Deeper loops would exhaust the stack before they exhaust a budget.
const DEEPEST: usize = 48;

/// Node 0 is the start, and nothing leads to it. A block may stand at several nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Ways {
    pub(super) blocks: Vec<BlockId>,
    pub(super) successors: Vec<SmallVec<[u32; 2]>>,
    /// If the start is in a subroutine: each of its successors, with a copy of it that leads there.
    pub(super) origins: Vec<(u32, BlockId)>,
}

/// Nodes in an order in which each edge goes forward, or to the head of a loop around it.
pub(super) enum Part {
    Node(u32),
    Loop { head: u32, nodes: Vec<u32>, body: Vec<Part> },
}

/// An order for the copies of a function's blocks, in which a loop is done before what follows it.
pub(crate) struct Order {
    ranks: Vec<u32>,
    /// For the head of a loop, the rank of a return to it: just after the loop's last block.
    rounds: Vec<u32>,
}

impl Order {
    pub fn of(cfg: &Cfg, budget: &mut Budget) -> Result<Self, Exhausted> {
        let ways = Ways::from_entry(cfg);
        let mut order = Self { ranks: vec![0; ways.len()], rounds: vec![0; ways.len()] };
        order.number(&ways.parts(cfg, budget)?, &mut 0);
        Ok(order)
    }

    fn number(&mut self, parts: &[Part], next: &mut u32) {
        for part in parts {
            let (Part::Node(node) | Part::Loop { head: node, .. }) = part;
            self.ranks[*node as usize] = *next;
            *next += 1;
            if let Part::Loop { body, .. } = part {
                self.number(body, next);
                self.rounds[*node as usize] = *next;
                *next += 1;
            }
        }
    }

    pub fn rank(&self, copy: BlockId) -> u32 {
        self.ranks[copy.index() + 1]
    }

    /// The rank of going round a loop again, if this is the head of one.
    pub fn round(&self, copy: BlockId) -> Option<u32> {
        Some(self.rounds[copy.index() + 1]).filter(|rank| *rank > 0)
    }
}

impl Ways {
    /// All the ways on from `start` for as long as something lasts, such as a load in flight.
    /// `first` is that thing as it leaves `start`. `pass` carries it through the block of a node, and
    /// gives `None` where it ends.
    pub fn while_lasting<T: Clone + Eq + Hash>(
        cfg: &Cfg,
        start: BlockId,
        first: Option<T>,
        mut pass: impl FnMut(u32, BlockId, T) -> Result<Option<T>, Exhausted>,
    ) -> Result<Self, Exhausted> {
        let (mut ways, mut numbers) = (Self::at(start), FxHashMap::default());
        let contexts = cfg.contexts();
        let mut due = Vec::from_iter(first.map(|first| (0, contexts.of(start).collect(), first)));
        while let Some((node, places, lasting)) = due.pop() {
            let places: SmallVec<[_; 1]> = places;
            let edges =
                |&place: &BlockId| contexts.edges.successors(place).map(move |next| (place, next));
            for (place, next) in places.iter().flat_map(edges) {
                let (number, block) = (ways.blocks.len() as u32, contexts.block(next));
                let found = *numbers.entry((next, lasting.clone())).or_insert(number);
                ways.origins.extend((places.len() > 1).then_some((found, place)));
                if node > 0 || !ways.successors[0].contains(&found) {
                    ways.successors[node].push(found);
                }
                if found == number {
                    ways.blocks.push(block);
                    ways.successors.push(SmallVec::new());
                    let after = pass(number, block, lasting.clone())?;
                    due.extend(after.map(|after| (number as usize, [next].into(), after)));
                }
            }
        }
        Ok(ways)
    }

    /// A block alone.
    pub(super) fn at(block: BlockId) -> Self {
        Self { blocks: vec![block], successors: vec![SmallVec::new()], origins: Vec::new() }
    }

    /// Those of a whole function. Its entry may be a loop's head, so the start stands for no code.
    pub(super) fn from_entry(cfg: &Cfg) -> Self {
        let contexts = cfg.contexts();
        let places = (0..contexts.edges.len() as u32).map(BlockId);
        let successors =
            places.clone().map(|it| contexts.edges.successors(it).map(|it| it.0 + 1).collect());
        Self {
            blocks: [BlockId::ENTRY]
                .into_iter()
                .chain(places.map(|it| contexts.block(it)))
                .collect(),
            successors: [SmallVec::from_iter([1])].into_iter().chain(successors).collect(),
            origins: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    /// Only the ways that lead to one of these nodes, and the numbers that those then have.
    pub(super) fn towards(&self, goals: &[u32]) -> (Self, Vec<u32>) {
        let mut predecessors = vec![SmallVec::<[u32; 2]>::new(); self.len()];
        for (node, successors) in (0..).zip(&self.successors) {
            successors.iter().for_each(|next| predecessors[*next as usize].push(node));
        }
        let (mut is_kept, mut due) = (vec![false; self.len()], goals.to_vec());
        while let Some(node) = due.pop() {
            if !std::mem::replace(&mut is_kept[node as usize], true) {
                due.extend(&predecessors[node as usize]);
            }
        }
        let kept: Vec<u32> = (0..self.len() as u32).filter(|it| is_kept[*it as usize]).collect();
        let number = |node: &u32| kept.binary_search(node).ok().map(|at| at as u32);
        let successors =
            |node: &u32| self.successors[*node as usize].iter().filter_map(number).collect();
        let ways = Self {
            blocks: kept.iter().map(|node| self.blocks[*node as usize]).collect(),
            successors: kept.iter().map(successors).collect(),
            origins: self
                .origins
                .iter()
                .filter_map(|(node, copy)| Some((number(node)?, *copy)))
                .collect(),
        };
        (ways, goals.iter().filter_map(number).collect())
    }

    /// The blocks of the shortest way to a goal, through the nodes that are allowed. Empty if there is
    /// none.
    pub(super) fn shortest(&self, goals: &[u32], is_allowed: &[bool]) -> Vec<BlockId> {
        let (mut before, mut due) = (vec![None; self.len()], VecDeque::from([0]));
        while let Some(node) = due.pop_front() {
            if goals.contains(&node) {
                let back = std::iter::successors(Some(node), |node| before[*node as usize]);
                let mut path: Vec<_> = back.map(|node| self.blocks[node as usize]).collect();
                path.reverse();
                return path;
            }
            for &next in
                self.successors[node as usize].iter().filter(|it| is_allowed[**it as usize])
            {
                if before[next as usize].is_none() {
                    before[next as usize] = Some(node);
                    due.push_back(next);
                }
            }
        }
        Vec::new()
    }

    pub(super) fn parts(&self, cfg: &Cfg, budget: &mut Budget) -> Result<Vec<Part>, Exhausted> {
        self.parts_among(cfg, &Vec::from_iter(0..self.len() as u32), DEEPEST, budget)
    }

    /// `nodes` are in order.
    fn parts_among(
        &self,
        cfg: &Cfg,
        nodes: &[u32],
        depth: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Part>, Exhausted> {
        budget.spend(4 * nodes.len())?;
        let mut graph = DiGraph::<u32, ()>::default();
        nodes.iter().for_each(|node| _ = graph.add_node(*node));
        for (from, node) in nodes.iter().enumerate() {
            for to in self.successors[*node as usize].iter().flat_map(|it| nodes.binary_search(it))
            {
                graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
            }
        }
        let part = |cycle: Vec<NodeIndex>| {
            if cycle.len() == 1 && !graph.contains_edge(cycle[0], cycle[0]) {
                return Ok(Part::Node(graph[cycle[0]]));
            }
            let mut nodes: Vec<_> = cycle.iter().map(|index| graph[*index]).collect();
            nodes.sort_unstable();
            let rank = |node: &u32| cfg.rank(self.blocks[*node as usize]);
            let head = nodes.iter().copied().min_by_key(rank).unwrap_or_default();
            let rest: Vec<_> = nodes.iter().copied().filter(|node| *node != head).collect();
            let body =
                self.parts_among(cfg, &rest, depth.checked_sub(1).ok_or(Exhausted)?, budget)?;
            Ok(Part::Loop { head, nodes, body })
        };
        kosaraju_scc(&graph).into_iter().rev().map(part).collect()
    }
}
