//! A few paths through a function that runs can take, and that together stand for all.
//!
//! Each fork is shared out by its odds. Where a free choice turns out to rule out a later way that is
//! wanted, such as a flag that skips the main loop, the tour is made again with the other choice.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::odds::{Odds, Ways, hits};
use crate::flow::{BlockId, Function, Loop, Passing, TripSource};
use crate::values::{Budget, Given, Run, Slice};

const MOST_TOURS: usize = 8;

/// The instructions that further tours and further attempts may run through, in all.
const SPARE_ROWS: usize = 150_000;

/// No tour passes a block more often than this, on average.
const MOST_PASSES: usize = 100;

/// What may go on the conditions that do not settle themselves.
const SEARCH_STEPS: usize = 150_000;

/// How many of the latest free choices are suspected of having closed a way.
const SUSPECTS: usize = 3;

/// A block, and whether it is passed on a loop's last trip.
type Fork = (BlockId, bool);

#[derive(Clone, Default)]
struct Habits {
    /// Ways that are not to be taken.
    shunned: Vec<(Fork, BlockId)>,
    /// By how much each edge has been taken less than its odds ask for.
    owed: FxHashMap<(BlockId, BlockId), f64>,
}

struct Guide<'f> {
    function: &'f Function,
    trips: &'f [(u32, TripSource)],
    odds: Odds<'f>,
    /// `None` where measurements say what is possible, and where there is no choice.
    slice: Option<Slice>,
    given: Given,
    /// The fewest edges from each block to the function's end.
    to_end: Vec<Option<u32>>,
    /// By loop: the rank of the last of its own blocks that can leave it.
    last_exits: Vec<Option<u32>>,
}

/// The weights of each add up to one run of the function.
pub(super) fn tours(function: &Function, trips: &[(u32, TripSource)]) -> Vec<Vec<Passing>> {
    let guide = Guide::new(function, trips);
    let (mut budget, mut rows_left) = (Budget::of(SEARCH_STEPS), SPARE_ROWS);
    let (mut habits, mut all) = (Habits::default(), Vec::new());
    loop {
        let mut best = guide.tour(habits.clone(), &mut budget);
        let mut suspects = best.suspects();
        while let Some(suspect) = suspects.pop().filter(|_| best.rows < rows_left / 2) {
            let mut changed = habits.clone();
            changed.shunned.push(suspect);
            let attempt = guide.tour(changed.clone(), &mut budget);
            rows_left = rows_left.saturating_sub(attempt.rows);
            if (attempt.setbacks, best.rows) < (best.setbacks, attempt.rows) {
                (suspects, habits, best) = (attempt.suspects(), changed, attempt);
            }
        }
        rows_left = rows_left.saturating_sub(best.rows);
        habits = best.habits;
        all.push(best.passings);
        let next_needs = all.len() * best.rows;
        if !best.has_chosen
            || all.len() == MOST_TOURS
            || (all.len().is_power_of_two() && next_needs > rows_left)
        {
            let count = all.len() as f64;
            all.iter_mut().flatten().for_each(|passing| passing.weight /= count);
            return all;
        }
    }
}

/// How many trips each of those that are run stands for. The first two warm up, the next two may
/// alternate, and the last drains. Deep in a nest, where `repeats` is high, there are fewer.
fn shares(trips: u32, repeats: usize) -> SmallVec<[f64; 5]> {
    let all = f64::from(trips);
    match (repeats, trips) {
        (_, 1) | (41.., _) => smallvec![all],
        (_, 2) | (6.., _) => smallvec![all - 1.0, 1.0],
        (_, 3) => smallvec![1.0; 3],
        (_, 4) | (2.., _) => smallvec![1.0, all / 2.0 - 1.0, all / 2.0 - 1.0, 1.0],
        _ => smallvec![1.0, 1.0, (all - 3.0) / 2.0, (all - 3.0) / 2.0, 1.0],
    }
}

/// A loop that a tour is in.
struct Lap<'f> {
    of: &'f Loop,
    shares: SmallVec<[f64; 5]>,
    /// From 0. It passes the last share if that trip finds no way out.
    trip: usize,
    /// The weight around the loop, and how often the tour passes a block within it.
    outer_weight: f64,
    repeats: usize,
    /// How many calls were under way when it was entered.
    calls: usize,
}

impl Lap<'_> {
    fn weight(&self) -> f64 {
        self.outer_weight * self.shares.get(self.trip).unwrap_or(&1.0)
    }

    fn is_last(&self) -> bool {
        self.trip + 1 >= self.shares.len()
    }
}

#[derive(Default)]
struct Tour<'f> {
    passings: Vec<Passing>,
    habits: Habits,
    laps: Vec<Lap<'f>>,
    /// Where each call that is under way returns to.
    calls: Vec<BlockId>,
    rows: usize,
    /// Whether any fork had more than one likely way.
    has_chosen: bool,
    /// How often a wanted way was impossible, and the free choices before the first time.
    setbacks: usize,
    choices: Vec<(Fork, BlockId)>,
}

impl Tour<'_> {
    fn suspects(&self) -> Vec<(Fork, BlockId)> {
        if self.setbacks > 0 { self.choices.clone() } else { Vec::new() }
    }
}

impl<'f> Guide<'f> {
    fn new(function: &'f Function, trips: &'f [(u32, TripSource)]) -> Self {
        let (cfg, loops) = (&function.cfg, function.cfg.loops());
        let ways_out = |block: &BlockId| cfg.successors(*block).count();
        let last_exit = |each: &Loop| {
            let leaves = |block: &&BlockId| {
                cfg.outline().successors(**block).any(|next| !loops.contains(each, next))
            };
            each.own_blocks.iter().filter(leaves).filter_map(|block| cfg.rank(*block)).max()
        };
        let has_choice = function.block_ids().any(|block| ways_out(&block) > 1);
        let is_open = has_choice && hits(function, BlockId::ENTRY).is_none();
        Self {
            odds: Odds::new(function),
            slice: is_open.then(|| Slice::of(function, |_| false)),
            given: Given::default(),
            to_end: cfg.distances_to(function.block_ids().filter(|block| ways_out(block) == 0)),
            last_exits: loops.iter().map(last_exit).collect(),
            function,
            trips,
        }
    }

    fn tour(&self, habits: Habits, budget: &mut Budget) -> Tour<'f> {
        let (function, cfg) = (self.function, &self.function.cfg);
        let mut run =
            self.slice.as_ref().map(|it| Run::new(function, it, &self.given, BlockId::ENTRY));
        let (mut tour, mut block) = (Tour { habits, ..Tour::default() }, BlockId::ENTRY);
        let most_rows = MOST_PASSES * (function.instructions.len() + cfg.len());
        loop {
            self.enter(&mut tour, block);
            let lap = tour.laps.last().filter(|lap| lap.calls == tour.calls.len());
            // A loop that is still not left has no way out.
            if tour.rows > most_rows || lap.is_some_and(|lap| lap.trip > lap.shares.len() + 1) {
                return tour;
            }
            let mut is_possible = |next| run.as_mut().is_none_or(|run| run.can_go_to(next, budget));
            let Some((next, is_possible)) = self.choose(&mut tour, block, &mut is_possible) else {
                return tour;
            };
            // The trips that are left out lie before the last one.
            let skipped = tour.laps.last().filter(|lap| {
                let is_short = self.trips[lap.of.index].0 as usize > lap.shares.len();
                !is_possible
                    || (is_short && lap.of.header == next && lap.trip + 2 == lap.shares.len())
            });
            if let Some(run) = &mut run {
                let forgotten = skipped
                    .filter(|lap| lap.shares.len() > 1)
                    .map(|lap| cfg.loops().blocks(lap.of, cfg));
                forgotten.into_iter().for_each(|blocks| run.skip_trips(blocks));
                run.go_to(next, is_possible);
            }
            let after = BlockId(block.0 + 1);
            if cfg.outline().successors(block).contains(&after)
                && !cfg.successors(block).contains(&after)
            {
                tour.calls.push(after);
            }
            block = next;
        }
    }

    fn enter(&self, tour: &mut Tour<'f>, block: BlockId) {
        let loops = self.function.cfg.loops();
        tour.calls.pop_if(|back| *back == block);
        let calls = tour.calls.len();
        let is_left = |lap: &mut Lap<'_>| {
            lap.calls > calls || (lap.calls == calls && !loops.contains(lap.of, block))
        };
        while tour.laps.pop_if(is_left).is_some() {}
        match (loops.headed_by(block), tour.laps.last_mut()) {
            (Some(own), Some(lap)) if lap.of.index == own.index && lap.calls == calls => {
                lap.trip += 1
            }
            (Some(of), outer) => {
                let (outer_weight, repeats) =
                    outer.map_or((1.0, 1), |it| (it.weight(), it.repeats));
                let shares = shares(self.trips[of.index].0, repeats);
                tour.laps.push(Lap {
                    of,
                    trip: 0,
                    outer_weight,
                    repeats: repeats * shares.len(),
                    calls,
                    shares,
                });
            }
            (None, _) => {}
        }
        // A nest of thousands of loops would overflow.
        let weight = tour.laps.last().map_or(1.0, Lap::weight).min(1e18);
        tour.passings.push(Passing { block, weight });
        tour.rows += 1 + self.function[block].instructions.len();
    }

    /// The next block, and whether a run can go there. `None` at the end.
    fn choose(
        &self,
        tour: &mut Tour<'f>,
        block: BlockId,
        is_possible: &mut impl FnMut(BlockId) -> bool,
    ) -> Option<(BlockId, bool)> {
        let cfg = &self.function.cfg;
        let all: SmallVec<[_; 2]> = cfg.successors(block).collect();
        if all.len() < 2 {
            return Some((*all.first()?, true));
        } else if let Some(back) = tour.calls.last().filter(|back| all.contains(back)) {
            return Some((*back, true));
        }
        let lap = tour.laps.last().filter(|lap| lap.calls == tour.calls.len());
        let fork = (block, lap.is_some_and(Lap::is_last));
        let (wanted, insists) =
            lap.map_or((all.clone(), false), |lap| self.in_loop(lap, block, &all));
        let mut ways: Ways = self.odds.of(block, &wanted);
        let is_shunned = |way| tour.habits.shunned.contains(&(fork, way));
        let owed = |(way, odds): &(BlockId, f64)| {
            odds + tour.habits.owed.get(&(block, *way)).unwrap_or(&0.0)
        };
        let rank = |it: &(BlockId, f64)| (is_shunned(it.0), it.1 == 0.0, -owed(it));
        ways.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));

        let unwanted =
            all.iter().filter(|way| !insists && !wanted.contains(way)).map(|way| (*way, 0.0));
        let mut possible =
            ways.iter().copied().chain(unwanted).filter(|(way, _)| is_possible(*way));
        let (found, has_other) = (possible.next(), possible.next().is_some());
        let next = found.map_or(ways[0].0, |(way, _)| way);
        if found.is_none_or(|(_, odds)| odds == 0.0) && !is_shunned(ways[ways.len() - 1].0) {
            tour.setbacks += 1;
        } else if has_other && wanted.len() > 1 && tour.setbacks == 0 {
            tour.choices.push((fork, next));
            tour.choices.drain(..tour.choices.len().saturating_sub(SUSPECTS));
        }
        if has_other && ways.iter().filter(|(_, odds)| *odds > 0.0).count() > 1 {
            tour.has_chosen = true;
            for (way, odds) in ways {
                *tour.habits.owed.entry((block, way)).or_default() += odds - f64::from(way == next);
            }
        }
        Some((next, found.is_some()))
    }

    /// The ways that suit the trip, and whether to take one of them even if values forbid that.
    fn in_loop(
        &self,
        lap: &Lap<'_>,
        block: BlockId,
        all: &[BlockId],
    ) -> (SmallVec<[BlockId; 2]>, bool) {
        let (cfg, loops) = (&self.function.cfg, self.function.cfg.loops());
        if lap.trip >= lap.shares.len() {
            let nearest = all.iter().min_by_key(|way| self.to_end[way.index()].unwrap_or(u32::MAX));
            return (nearest.copied().into_iter().collect(), true);
        }
        let (inside, outside): (SmallVec<_>, SmallVec<_>) =
            all.iter().copied().partition(|way| loops.contains(lap.of, *way));
        // A lone trip stands for all, and so must not miss the body.
        let has_more = cfg.rank(block) < self.last_exits[lap.of.index]
            || (lap.shares[lap.trip] > 1.0 && !inside.contains(&lap.of.header));
        let is_seen = |way: &BlockId| hits(self.function, *way) != Some(0);
        let stays = !lap.is_last()
            || (has_more && (inside.iter().any(is_seen) || !outside.iter().any(is_seen)));
        match (stays && !inside.is_empty()) || outside.is_empty() {
            true => (inside, self.trips[lap.of.index].1 == TripSource::Given),
            false => (outside, true),
        }
    }
}
