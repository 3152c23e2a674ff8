//! An estimate of where one wave, alone on its SIMD, spends its cycles.
//!
//! Every reachable block runs, as in a wave whose lanes diverge. Where paths join, the wave that
//! arrives last goes on. A loop runs for a few trips, of which the later ones stand for all the
//! rest, so the work does not grow with the trip count.

mod timing;
mod wave;

use std::ops::Index;

use self::timing::Timing;
use self::wave::Wave;
use crate::flow::{BlockId, Draft, Function, InstrId, Loop};
use crate::ir::Instruction;
use crate::isa::Trait;
use crate::values::trip_counts;

/// For a loop of which nothing is known.
const ASSUMED_TRIPS: u32 = 16;

/// What one instruction loses, over all of its runs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub runs: f64,
    /// Its stalls; for a wait or a NOP also the time that it takes to issue.
    pub cycles: f64,
    /// The operation that it waited for in its costliest run.
    pub cause: Option<InstrId>,
    worst: f64,
}

/// Cycles, and how many of them go on waits and NOPs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Time {
    pub cycles: f64,
    pub waiting: f64,
}

impl std::iter::Sum for Time {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            cycles: sum.cycles + part.cycles,
            waiting: sum.waiting + part.waiting,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TripSource {
    Given,
    Measured,
    /// The code itself settles it.
    Known,
    Assumed,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LoopCost {
    pub header: BlockId,
    pub trips: u32,
    pub source: TripSource,
    /// The mean of its trips, inner loops included.
    pub each_trip: Time,
    /// All of its trips and its preheader, which is where a flush would stand.
    pub cycles: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Estimate {
    costs: Vec<Cost>,
    /// For each block, how often it runs and how long that takes in all.
    blocks: Vec<(f64, Time)>,
    total: Time,
}

impl Estimate {
    pub fn of(draft: &Draft<'_>) -> Self {
        let blocks = draft.function.blocks.len();
        let estimate = Self {
            costs: vec![Cost::default(); draft.id_count()],
            blocks: vec![<_>::default(); blocks],
            total: Time::default(),
        };
        let timing = Timing::of(draft.target());
        let mut run = Run { draft, timing, arrivals: vec![None; blocks], estimate };
        run.arrivals[BlockId::ENTRY.index()] = Some(Wave::default());
        run.through(draft.function.cfg.order(), 0, 1.0);
        Self { total: run.estimate.blocks.iter().map(|(_, time)| *time).sum(), ..run.estimate }
    }

    pub fn total(&self) -> Time {
        self.total
    }

    /// In layout order.
    pub fn loops(&self, function: &Function) -> Vec<LoopCost> {
        let (cfg, time) = (&function.cfg, |block: BlockId| self.blocks[block.index()].1);
        let mut inner_loops = vec![Time::default(); cfg.loops().iter().len()];
        let cost = |each: &Loop| {
            let own = each.own_blocks.iter().copied().map(time);
            let whole @ Time { cycles, waiting } = own.chain([inner_loops[each.index]]).sum();
            if let Some(parent) = each.parent {
                inner_loops[parent] = [inner_loops[parent], whole].into_iter().sum();
            }
            let (runs, (trips, source)) =
                (self.blocks[each.header.index()].0, trips(function, each));
            LoopCost {
                header: each.header,
                trips,
                source,
                each_trip: Time { cycles: cycles / runs, waiting: waiting / runs },
                cycles: cycles + each.preheader.map_or(0.0, |block| time(block).cycles),
            }
        };
        let mut loops: Vec<_> = cfg.loops().iter().map(cost).collect();
        loops.sort_by_key(|each| each.header);
        loops
    }

    /// The instructions that lose any time, the worst first.
    pub fn ranking(&self) -> Vec<InstrId> {
        let all = (0..self.costs.len() as u32).map(InstrId);
        let mut costly: Vec<_> = all.filter(|id| self[*id].cycles > 0.0).collect();
        costly.sort_by(|a, b| self[*b].cycles.total_cmp(&self[*a].cycles));
        costly
    }
}

impl Index<InstrId> for Estimate {
    type Output = Cost;

    fn index(&self, id: InstrId) -> &Cost {
        &self.costs[id.index()]
    }
}

/// The estimated cycles of the whole, to the nearest one.
pub(crate) fn cycles(draft: &Draft<'_>) -> u64 {
    Estimate::of(draft).total().cycles.round() as u64
}

/// What loses time and how many cycles, the worst first. Where there are measurements they decide,
/// and barriers are among the rest; the estimate knows of no other wave to wait for.
pub(crate) fn worst_first(draft: &Draft<'_>, estimate: &Estimate) -> Vec<(InstrId, f64)> {
    let measured = |id| draft.function.measured(id).map(|each| each.stall as f64);
    if !draft.ids().any(|id| measured(id).is_some()) {
        return estimate.ranking().into_iter().map(|id| (id, estimate[id].cycles)).collect();
    }
    let may_stall = |id: &InstrId| {
        only_waits(&draft[*id]) || draft[*id].is(Trait::Barrier | Trait::BarrierWait)
    };
    let mut all: Vec<_> =
        draft.ids().filter(may_stall).map(|id| (id, measured(id).unwrap_or(0.0))).collect();
    all.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    all
}

/// Whether it is a wait or a NOP.
pub(crate) fn only_waits(instruction: &Instruction) -> bool {
    instruction.wait_form().is_some() || instruction.is(Trait::Nop | Trait::VNop | Trait::DsNop)
}

/// How often a loop goes round each time that it is entered.
fn trips(function: &Function, the_loop: &Loop) -> (u32, TripSource) {
    let (given, header) = (&function.attributes.trips, the_loop.header);
    let hits = |block: BlockId| {
        let range = function[block].instructions.clone();
        let mut measured = range.filter_map(|id| function.measured(InstrId(id)));
        measured.next().map(|each| each.hits)
    };
    let measured = || {
        let outside = |block: &BlockId| !function.cfg.loops().contains(the_loop, *block);
        let entries = function.cfg.predecessors(header).filter(outside).filter_map(hits);
        let entries = entries.fold(0, u64::saturating_add).max(1);
        Some((hits(header)? as f64 / entries as f64).round().max(1.0) as u32)
    };
    let known = || {
        function.attributes.fixed_trips.get_or_init(|| trip_counts(function)).get(&header).copied()
    };
    (given.of(&function[header]).map(|trips| (trips, TripSource::Given)))
        .or_else(|| measured().map(|trips| (trips, TripSource::Measured)))
        .or_else(|| known().map(|trips| (trips, TripSource::Known)))
        .unwrap_or((ASSUMED_TRIPS, TripSource::Assumed))
}

struct Run<'a, 'f> {
    draft: &'a Draft<'f>,
    timing: &'static Timing,
    /// The wave that is about to enter each block.
    arrivals: Vec<Option<Wave>>,
    estimate: Estimate,
}

impl Run<'_, '_> {
    /// One trip through the blocks of a loop of this depth, which counts as `weight` trips.
    fn through(&mut self, blocks: &[BlockId], depth: u32, weight: f64) {
        let loops = self.draft.function.cfg.loops();
        for &block in blocks {
            match loops.innermost(block).filter(|inner| inner.depth > depth) {
                None => self.block(block, weight),
                Some(inner) if inner.header == block && inner.depth == depth + 1 => {
                    self.round(inner, weight);
                }
                Some(_) => {}
            }
        }
    }

    fn round(&mut self, the_loop: &Loop, weight: f64) {
        /// Deeper loops count as straight code, so that no nest exhausts the stack.
        const DEEPEST: u32 = 32;
        let function = self.draft.function;
        let blocks = function.cfg.loops().blocks(the_loop, &function.cfg);
        let (trips, _) = trips(function, the_loop);
        // Two trips to warm up, and two more since a prefetch often alternates.
        let run = trips.min(match the_loop.depth {
            ..=2 => 4,
            3..=5 => 2,
            _ => 1,
        });
        let warming = run / 2;
        for trip in 0..run {
            let share = f64::from(trips - warming) / f64::from(run - warming);
            let depth = if the_loop.depth < DEEPEST { the_loop.depth } else { u32::MAX };
            self.through(&blocks, depth, if trip < warming { weight } else { weight * share });
        }
        self.arrivals[the_loop.header.index()] = None;
    }

    fn block(&mut self, block: BlockId, weight: f64) {
        let draft = self.draft;
        let mut wave = self.arrivals[block.index()].take().unwrap_or_default();
        let (runs, time) = &mut self.estimate.blocks[block.index()];
        *runs += weight;
        for id in draft.block(block) {
            let start = wave.now;
            let stall = wave.run(draft, id, self.timing);
            let lost = if only_waits(&draft[id]) { wave.now - start } else { stall.cycles };
            let lost = weight * lost as f64;
            time.cycles += weight * (wave.now - start) as f64;
            time.waiting += lost;
            let cost = &mut self.estimate.costs[id.index()];
            cost.runs += weight;
            cost.cycles += lost;
            if stall.cause.is_some() && lost > cost.worst {
                (cost.cause, cost.worst) = (stall.cause, lost);
            }
        }
        for successor in draft.function.cfg.successors(block) {
            let arrival = &mut self.arrivals[successor.index()];
            if arrival.as_ref().is_none_or(|rival| rival.now <= wave.now) {
                *arrival = Some(wave.clone());
            }
        }
    }
}
