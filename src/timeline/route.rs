//! Which way to go through a function when nobody has said.
//!
//! No register holds a value here, so a branch cannot be evaluated. The route takes the side with
//! the most to show, and goes round each loop twice: the second trip is the first to meet what the
//! back edge brings.

use std::collections::VecDeque;

use crate::flow::{BlockId, Cfg, Function};
use crate::isa::Trait;

/// For how many plain instructions one memory access counts.
const MEMORY_WEIGHT: u64 = 16;

/// A route that is this many times as long as its function, and [`SPARE_ROWS`] more, heads for an
/// exit. Two trips round each loop of a deep nest would make it quadratic.
const MOST_TIMES: usize = 4;
const SPARE_ROWS: usize = 10_000;

#[derive(Debug)]
pub(super) struct Planner {
    /// The rows of each block.
    sizes: Vec<usize>,
    /// The weight of the heaviest way on from each block that takes no back edge.
    interest: Vec<u64>,
    /// The fewest edges from each block to an exit.
    to_exit: Vec<Option<u32>>,
}

impl Planner {
    pub fn new(function: &Function) -> Self {
        let cfg = &function.cfg;
        let mut interest = vec![0; cfg.len()];
        for &block in cfg.order().iter().rev() {
            let own = function[block].instructions.clone().map(|id| {
                let memory = Trait::Vmem | Trait::Smem | Trait::Ds | Trait::Export;
                if function.instructions[id as usize].is(memory) { MEMORY_WEIGHT } else { 1 }
            });
            let onward = cfg.successors(block).map(|next| interest[next.index()]).max();
            interest[block.index()] = own.sum::<u64>() + onward.unwrap_or(0);
        }
        let exits = function.block_ids().filter(|block| cfg.successors(*block).next().is_none());
        let sizes = function.blocks.iter().map(|block| 1 + block.instructions.len()).collect();
        Self { sizes, interest, to_exit: distances(cfg, exits) }
    }

    /// Continues `route` to an exit or, in a loop that has none, for a third trip.
    pub fn complete(&self, cfg: &Cfg, route: &mut Vec<BlockId>) {
        let mut visits = vec![0_u32; cfg.len()];
        route.iter().for_each(|block| visits[block.index()] += 1);
        let mut left = MOST_TIMES * self.sizes.iter().sum::<usize>() + SPARE_ROWS;
        while let Some(&at) = route.last()
            && let Some(next) =
                self.choose(cfg, at, if left > 0 { visits[at.index()] } else { u32::MAX })
        {
            visits[next.index()] += 1;
            left = left.saturating_sub(self.sizes[next.index()]);
            route.push(next);
        }
    }

    fn choose(&self, cfg: &Cfg, at: BlockId, visits: u32) -> Option<BlockId> {
        if visits > 2 {
            return nearest_successor(cfg, at, &self.to_exit);
        }
        let loops = cfg.loops();
        let innermost = loops.innermost(at);
        cfg.successors(at).max_by_key(|next| {
            let stays = innermost.is_some_and(|each| loops.contains(each, *next));
            (stays == (visits == 1), self.interest[next.index()])
        })
    }

    /// Cuts `route` as late as possible and leads it on to `goal`, along at least one new edge. A
    /// goal that nothing on the route leads to becomes the start of a new one.
    pub fn divert(&self, cfg: &Cfg, route: &mut Vec<BlockId>, goal: BlockId) {
        let to_goal = distances(cfg, [goal]);
        let towards = |from| nearest_successor(cfg, from, &to_goal);
        while route.pop_if(|last| towards(*last).is_none()).is_some() {}
        if route.is_empty() {
            route.push(to_goal[BlockId::ENTRY.index()].map_or(goal, |_| BlockId::ENTRY));
            if route[0] == goal {
                return;
            }
        }
        while let Some(next) = route.last().and_then(|last| towards(*last)) {
            route.push(next);
            if next == goal {
                break;
            }
        }
    }
}

fn nearest_successor(cfg: &Cfg, from: BlockId, distances: &[Option<u32>]) -> Option<BlockId> {
    let ways = cfg.successors(from).filter_map(|next| Some((distances[next.index()]?, next)));
    ways.min().map(|(_, next)| next)
}

/// The fewest edges from each block to any of `goals`.
fn distances(cfg: &Cfg, goals: impl IntoIterator<Item = BlockId>) -> Vec<Option<u32>> {
    let mut distances = vec![None; cfg.len()];
    let mut due: VecDeque<_> = goals.into_iter().map(|goal| (goal, 0)).collect();
    while let Some((block, distance)) = due.pop_front() {
        if distances[block.index()].is_none() {
            distances[block.index()] = Some(distance);
            due.extend(cfg.predecessors(block).map(|earlier| (earlier, distance + 1)));
        }
    }
    distances
}

#[cfg(test)]
mod tests {
    use super::*;

    fn planned(successors: &[&[u32]]) -> (Cfg, Planner) {
        let blocks = |targets: &&[u32]| targets.iter().copied().map(BlockId).collect();
        let cfg = Cfg::new(&successors.iter().map(blocks).collect::<Vec<_>>());
        let exits = (0..).zip(successors).filter(|(_, next)| next.is_empty());
        let to_exit = distances(&cfg, exits.map(|(block, _)| BlockId(block)));
        let (sizes, interest) = (vec![1; cfg.len()], vec![0; cfg.len()]);
        (cfg, Planner { sizes, interest, to_exit })
    }

    fn route(successors: &[&[u32]]) -> Vec<u32> {
        let (cfg, planner) = planned(successors);
        let mut route = vec![BlockId::ENTRY];
        planner.complete(&cfg, &mut route);
        route.iter().map(|block| block.0).collect()
    }

    #[test]
    fn a_loop_is_taken_twice() {
        assert_eq!(route(&[&[1], &[1, 2], &[]]), [0, 1, 1, 2]);
    }

    #[test]
    fn a_deep_nest_is_left_before_the_route_grows_quadratic() {
        let depth = 1000;
        let headers = (0..depth).map(|at| vec![at + 1]);
        let latches = (depth..2 * depth).map(|at| vec![2 * depth - 1 - at, at + 1]);
        let nest: Vec<_> = headers.chain(latches).chain([vec![]]).collect();
        let route = route(&nest.iter().map(Vec::as_slice).collect::<Vec<_>>());
        assert!(route.len() < 25_000 && route.last() == Some(&(2 * depth)), "{}", route.len());
    }

    #[test]
    fn a_route_ends_in_endless_and_in_irreducible_flow() {
        assert_eq!(route(&[&[1], &[1]]), [0, 1, 1, 1]);
        assert_eq!(route(&[&[1, 2], &[2], &[3, 1], &[]]).last(), Some(&3));
    }

    #[test]
    fn a_diversion_keeps_as_much_of_the_route_as_leads_to_its_goal() {
        let (cfg, planner) = planned(&[&[1], &[2, 3], &[4], &[4], &[], &[4]]);
        let mut route = [0, 1, 2, 4].map(BlockId).to_vec();
        planner.divert(&cfg, &mut route, BlockId(3));
        assert_eq!(route, [0, 1, 3].map(BlockId));
        planner.divert(&cfg, &mut route, BlockId(5));
        assert_eq!(route, [BlockId(5)]);
    }
}
