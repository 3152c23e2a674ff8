//! The cycles of a whole function, by instruction, block and loop.

use std::ops::Index;

use enum_map::EnumMap;
use itertools::Itertools;

use super::routine::routine;
use super::timing::Timing;
use super::wave::{Crowding, Tick, Wave};
use super::work::{Unit, Work, only_waits};
use crate::flow::{BlockId, Draft, Function, InstrId, Loop, Routine, TripSource};
use crate::ir::SourceLine;
use crate::isa::Trait;

/// How often the crowding is corrected by the run that it gave.
const CORRECTIONS: usize = 2;

/// What one instruction takes, over all of its runs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub runs: f64,
    /// Its stalls; for a wait, a NOP or a barrier also the time that it takes to issue.
    pub cycles: f64,
    /// All of its time.
    pub whole: f64,
    /// The operation that ended its costliest stall.
    pub cause: Option<InstrId>,
    worst: f64,
}

/// Cycles, and how many of them go on stalls and NOPs.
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
    crowding: Crowding,
    /// That are taken to share a SIMD.
    pub waves: u32,
}

impl Estimate {
    pub fn of(draft: &Draft<'_>) -> Self {
        let (routine, timing) = (routine(draft.function), Timing::of(draft.target()));
        let of_block = |block| {
            draft.block(block).map(|id| (id, Work::of(draft, id, routine, timing))).collect_vec()
        };
        let works = draft.function.block_ids().map(of_block).collect_vec();
        let others = f64::from(routine.waves - 1);
        let run = |crowding| Self::run(draft, routine, &works, crowding);
        let corrections = 0..if others > 0.0 { CORRECTIONS } else { 0 };
        let alone = run(EnumMap::from_fn(|_| 1.0));
        let (estimate, _) = corrections.fold(alone, |(last, busy), _| {
            let mut crowding =
                busy.map(|_, busy| 1.0 + others * (busy / last.total.cycles.max(1.0)).min(1.0));
            let (alone, rest) =
                (busy[Unit::Alu] / last.crowding[Unit::Alu], last.total.cycles - busy[Unit::Alu]);
            crowding[Unit::Alu] = alu_crowding(others, alone, rest.max(0.0));
            run(crowding)
        });
        estimate
    }

    /// With how long each unit has the wave's work.
    fn run(
        draft: &Draft<'_>,
        routine: &Routine,
        works: &[Vec<(InstrId, Work)>],
        crowding: Crowding,
    ) -> (Self, EnumMap<Unit, f64>) {
        let (mut costs, mut blocks) =
            (vec![Cost::default(); draft.id_count()], vec![(0.0, Time::default()); works.len()]);
        let mut busy = EnumMap::<Unit, f64>::default();
        for tour in &routine.tours {
            let mut wave = Wave::new(draft.target(), crowding, routine.pioneers);
            for (at, passing) in tour.iter().enumerate() {
                let (weight, (runs, time)) = (passing.weight, &mut blocks[passing.block.index()]);
                *runs += weight;
                for (id, work) in &works[passing.block.index()] {
                    let (tick, cost) = (wave.run(*id, work), &mut costs[id.index()]);
                    let whole = weight * (tick.end - tick.start);
                    let lost = if work.is_idle { whole } else { weight * tick.stall };
                    (time.cycles, time.waiting) = (time.cycles + whole, time.waiting + lost);
                    (cost.runs, cost.whole, cost.cycles) =
                        (cost.runs + weight, cost.whole + whole, cost.cycles + lost);
                    if tick.cause.is_some() && lost > cost.worst {
                        (cost.cause, cost.worst) = (tick.cause, lost);
                    }
                }
                if tour.get(at + 1).is_some_and(|next| next.block.0 != passing.block.0 + 1) {
                    time.cycles += weight * wave.jump();
                }
                std::mem::take(&mut wave.busy)
                    .into_iter()
                    .for_each(|(unit, own)| busy[unit] += weight * own);
            }
        }
        let total = blocks.iter().map(|(_, time)| *time).sum();
        (Self { costs, blocks, total, crowding, waves: routine.waves }, busy)
    }

    /// The clock of such a wave, which is to be given the instructions of one path in turn.
    pub fn clock<'a>(&self, draft: &'a Draft<'_>) -> impl FnMut(InstrId) -> Tick + use<'a> {
        let (routine, timing) = (routine(draft.function), Timing::of(draft.target()));
        let (mut wave, mut last) =
            (Wave::new(draft.target(), self.crowding, routine.pioneers), None);
        move |id| {
            let (block, previous) = (draft.block_of(id), last.replace(id));
            let from = previous.filter(|it| draft.next(*it).is_none()).map(|it| draft.block_of(it));
            if from.is_some_and(|from| from.0 + 1 != block.0) {
                wave.jump();
            }
            wave.run(id, &Work::of(draft, id, routine, timing))
        }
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
            let runs = self.blocks[each.header.index()].0.max(f64::MIN_POSITIVE);
            let (trips, source) = routine(function).trips[each.index];
            LoopCost {
                header: each.header,
                trips,
                source,
                each_trip: Time { cycles: cycles / runs, waiting: waiting / runs },
                cycles: cycles + each.preheader.map_or(0.0, |block| time(block).cycles),
            }
        };
        cfg.loops().iter().map(cost).sorted_by_key(|each| each.header).collect()
    }

    /// By file and line of the source, the costliest first.
    pub fn source_lines(&self, draft: &Draft<'_>) -> Vec<(SourceLine, Time)> {
        let timed = draft.ids().filter_map(|id| {
            let place = draft[id].origin.source?;
            Some((
                (place.file, place.line),
                (place, Time { cycles: self[id].whole, waiting: self[id].cycles }),
            ))
        });
        let lines = timed.into_group_map().into_iter().sorted_by_key(|(key, _)| *key);
        let summed =
            lines.map(|(_, own)| (own[0].0, own.iter().map(|(_, time)| *time).sum::<Time>()));
        summed
            .filter(|(_, time)| time.cycles > 0.0)
            .sorted_by(|a, b| b.1.cycles.total_cmp(&a.1.cycles))
            .collect()
    }

    /// The instructions that lose any time, the worst first.
    pub fn ranking(&self) -> Vec<InstrId> {
        let all = (0..self.costs.len() as u32).map(InstrId);
        let mut costly: Vec<_> = all.filter(|id| self[*id].cycles > 0.0).collect();
        costly.sort_by(|a, b| self[*b].cycles.total_cmp(&self[*a].cycles));
        costly
    }
}

/// The ALU's time is part of the wave's own, so its crowding `c` can be solved for, where corrections
/// would only creep up on it: `c = 1 + others * c * alone / (c * alone + rest)`.
fn alu_crowding(others: f64, alone: f64, rest: f64) -> f64 {
    if alone == 0.0 {
        return 1.0;
    }
    let half = ((1.0 + others) * alone - rest) / (2.0 * alone);
    half + (half * half + rest / alone).sqrt()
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

/// What loses time and how many cycles of an average wave, the worst first. Where there are
/// measurements, they decide.
pub(crate) fn worst_first(draft: &Draft<'_>, estimate: &Estimate) -> Vec<(InstrId, f64)> {
    let Some(waves) =
        draft.ids().find_map(|id| draft.function.measured(id)).map(|first| first.hits.max(1))
    else {
        return estimate.ranking().into_iter().map(|id| (id, estimate[id].cycles)).collect();
    };
    let measured =
        |id| draft.function.measured(id).map_or(0.0, |each| each.stall as f64 / waves as f64);
    let may_stall = |id: &InstrId| {
        only_waits(&draft[*id]) || draft[*id].is(Trait::Barrier | Trait::BarrierWait)
    };
    let all = draft.ids().filter(may_stall).map(|id| (id, measured(id)));
    all.sorted_by(|(_, a), (_, b)| b.total_cmp(a)).collect()
}
