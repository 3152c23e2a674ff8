//! Which way to go through a function when nobody has said.
//!
//! Where the values of registers leave a choice, the route takes the side with the most to show, and
//! goes round each loop twice: the second trip is the first to meet what the back edge brings.

use itertools::Itertools;

use crate::flow::{BlockId, Cfg, Function};
use crate::isa::Trait;
use crate::values::{Budget, Given, Run, Slice};

/// For how many plain instructions one memory access counts.
const MEMORY_WEIGHT: u64 = 16;

/// A route that is this many times as long as its function, and [`SPARE_ROWS`] more, heads for an
/// exit. Two trips round each loop of a deep nest would make it quadratic.
const MOST_TIMES: usize = 4;
const SPARE_ROWS: usize = 10_000;

/// After so many more blocks it no longer keeps to what is possible.
const SPARE_BLOCKS: usize = 200;

/// Of a loop that must go on, the trips after these are left out.
const MOST_TRIPS: u32 = 64;

/// What a route may spend on the conditions that do not settle themselves.
const SEARCH_STEPS: usize = 150_000;

/// How a route comes to a block, where no run with its values would.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Departure {
    Impossible,
    /// It leaves out the last trips of a loop.
    LastTrips,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    pub block: BlockId,
    pub departure: Option<Departure>,
}

#[derive(Debug)]
pub(super) struct Planner {
    slice: Slice,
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
        for &block in cfg.outline().order().iter().rev() {
            let own = function[block].instructions.clone().map(|id| {
                let memory = Trait::Vmem | Trait::Smem | Trait::Ds | Trait::Export;
                if function.instructions[id as usize].is(memory) { MEMORY_WEIGHT } else { 1 }
            });
            let onward = cfg.outline().successors(block).map(|next| interest[next.index()]).max();
            interest[block.index()] = own.sum::<u64>() + onward.unwrap_or(0);
        }
        let exits = function.block_ids().filter(|block| cfg.successors(*block).next().is_none());
        let sizes = function.blocks.iter().map(|block| 1 + block.instructions.len()).collect();
        Self {
            slice: Slice::of(function, |_| false),
            sizes,
            interest,
            to_exit: cfg.distances_to(exits),
        }
    }

    /// Follows `route`, and continues it to an exit or, in a loop that has none, for a third trip.
    pub fn complete(&self, function: &Function, given: &Given, route: &[BlockId]) -> Vec<Stage> {
        let mut journey = Journey::along(self, function, given, route);
        while journey.go_on(&self.preferred(&function.cfg, &journey)) {}
        journey.stages
    }

    /// The ways on, the most wanted first.
    fn preferred(&self, cfg: &Cfg, journey: &Journey<'_>) -> Vec<BlockId> {
        let (at, loops) = (journey.at(), cfg.loops());
        let (visits, innermost) = (journey.visits[at.index()], loops.innermost(at));
        if visits > 2 || journey.rows_left == 0 {
            return nearest_first(cfg, at, &self.to_exit);
        }
        let mut ways: Vec<_> = cfg.successors(at).collect();
        ways.sort_by_key(|next| {
            let stays = innermost.is_some_and(|each| loops.contains(each, *next));
            (stays == (visits == 1), self.interest[next.index()])
        });
        ways.reverse();
        ways
    }

    /// Cuts `route` as late as possible and leads it on to `goal`, along at least one new edge. If no
    /// run goes on like that, one is sought from the entry. A goal that nothing on the route leads to
    /// becomes the start of a new one.
    pub fn divert(
        &self,
        function: &Function,
        given: &Given,
        mut route: Vec<BlockId>,
        goal: BlockId,
    ) -> Vec<BlockId> {
        let (cfg, to_goal) = (&function.cfg, function.cfg.distances_to([goal]));
        let towards = |from| nearest_first(cfg, from, &to_goal);
        while route.pop_if(|last| towards(*last).is_empty()).is_some() {}
        if route.is_empty() {
            route.push(to_goal[BlockId::ENTRY.index()].map_or(goal, |_| BlockId::ENTRY));
            if route[0] == goal {
                return route;
            }
        }
        let attempt = |start: &[BlockId]| {
            let mut journey = Journey::along(self, function, given, start);
            while journey.go_on(&towards(journey.at())) && journey.at() != goal {}
            let is_possible = journey.stages[start.len()..]
                .iter()
                .all(|it| it.departure != Some(Departure::Impossible));
            (is_possible, journey.stages.iter().map(|stage| stage.block).collect())
        };
        let (is_possible, onward) = attempt(&route);
        let anew =
            (!is_possible && route.len() > 1 && goal != route[0]).then(|| attempt(&route[..1]));
        anew.filter(|(is_possible, _)| *is_possible).map_or(onward, |(_, route)| route)
    }
}

/// The successors from which a goal can be reached.
fn nearest_first(cfg: &Cfg, from: BlockId, distances: &[Option<u32>]) -> Vec<BlockId> {
    let ways = cfg.successors(from).filter_map(|next| Some((distances[next.index()]?, next)));
    ways.sorted_unstable().map(|(_, next)| next).collect()
}

/// A route in the making, with the run that takes it.
struct Journey<'a> {
    planner: &'a Planner,
    cfg: &'a Cfg,
    run: Run<'a>,
    budget: Budget,
    stages: Vec<Stage>,
    /// By block: how often it was passed, and for a loop's header how often since the loop was entered.
    visits: Vec<u32>,
    trips: Vec<u32>,
    rows_left: usize,
    /// The blocks since no rows were left.
    blocks_over: usize,
}

impl<'a> Journey<'a> {
    /// `route` is a path, and not empty.
    fn along(
        planner: &'a Planner,
        function: &'a Function,
        given: &'a Given,
        route: &[BlockId],
    ) -> Self {
        let (cfg, run) = (&function.cfg, Run::new(function, &planner.slice, given, route[0]));
        let (budget, counts) = (Budget::of(SEARCH_STEPS), vec![0; cfg.len()]);
        let (visits, trips, stages) = (counts.clone(), counts, Vec::new());
        let mut journey =
            Self { planner, cfg, run, budget, stages, visits, trips, rows_left: 0, blocks_over: 0 };
        journey.note(Stage { block: route[0], departure: None });
        for &next in &route[1..] {
            let is_possible = journey.run.can_go_to(next, &mut journey.budget);
            journey.enter(next, is_possible);
        }
        journey.rows_left = MOST_TIMES * planner.sizes.iter().sum::<usize>() + SPARE_ROWS;
        journey
    }

    fn at(&self) -> BlockId {
        self.stages[self.stages.len() - 1].block
    }

    fn trip(&self) -> u32 {
        self.cfg.loops().innermost(self.at()).map_or(0, |it| self.trips[it.header.index()])
    }

    /// Takes the first of these ways that is possible, or the very first if it has gone on for too
    /// long. False if there is none.
    fn go_on(&mut self, ways: &[BlockId]) -> bool {
        let Some(&first) = ways.first() else { return false };
        let loops = self.cfg.loops();
        let leaves_loop = loops.innermost(self.at()).is_some_and(|it| !loops.contains(it, first));
        let is_long = self.rows_left == 0 || self.trip() >= MOST_TRIPS;
        // A cycle that is no loop has no way out to wait for.
        let insists = (is_long && leaves_loop) || self.blocks_over > SPARE_BLOCKS;
        self.blocks_over += usize::from(self.rows_left == 0);
        let mut tried = ways.iter().take(if insists { 1 } else { ways.len() });
        let possible = tried.find(|next| self.run.can_go_to(**next, &mut self.budget));
        self.enter(possible.copied().unwrap_or(first), possible.is_some());
        true
    }

    fn enter(&mut self, block: BlockId, is_possible: bool) {
        let loops = self.cfg.loops();
        let left =
            loops.innermost(self.at()).filter(|it| !loops.contains(it, block) && self.trip() > 1);
        let departure =
            (!is_possible).then(|| left.map_or(Departure::Impossible, |_| Departure::LastTrips));
        if let Some(left) = left.filter(|_| !is_possible) {
            self.run.skip_trips(loops.blocks(left, self.cfg));
        }
        self.run.go_to(block, is_possible);
        self.note(Stage { block, departure });
    }

    fn note(&mut self, stage: Stage) {
        let (loops, index) = (self.cfg.loops(), stage.block.index());
        let from = self.stages.last().zip(loops.headed_by(stage.block));
        let goes_round = from.is_some_and(|(last, own)| loops.contains(own, last.block));
        self.trips[index] = if goes_round { self.trips[index] + 1 } else { 1 };
        self.visits[index] += 1;
        self.rows_left = self.rows_left.saturating_sub(self.planner.sizes[index]);
        self.stages.push(stage);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flow::Block;
    use crate::load::{Options, from_bytes};

    /// Blocks without code, so that every way is possible.
    fn planned(successors: &[&[u32]]) -> (Function, Planner) {
        let options = Options { target: Some("gfx900".into()), ..Options::default() };
        let mut function =
            from_bytes("k.s", b"s_endpgm", &options).unwrap().program.functions.remove(0);
        let blocks = |targets: &&[u32]| targets.iter().copied().map(BlockId).collect();
        function.cfg = Cfg::new(&successors.iter().map(blocks).collect_vec());
        function.blocks =
            vec![Block { instructions: 0..0, ..function.blocks[0].clone() }; successors.len()];
        let planner = Planner::new(&function);
        (function, planner)
    }

    fn route(successors: &[&[u32]]) -> Vec<u32> {
        let (function, planner) = planned(successors);
        let stages = planner.complete(&function, &Given::default(), &[BlockId::ENTRY]);
        stages.iter().map(|stage| stage.block.0).collect()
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
        let (function, planner) = planned(&[&[1], &[2, 3], &[4], &[4], &[], &[4]]);
        let divert = |route: &[BlockId], goal| {
            planner.divert(&function, &Given::default(), route.into(), BlockId(goal))
        };
        let route = divert(&[0, 1, 2, 4].map(BlockId), 3);
        assert_eq!(route, [0, 1, 3].map(BlockId));
        assert_eq!(divert(&route, 5), [BlockId(5)]);
    }
}
