//! How likely each way out of a block is, where values leave a choice.

use smallvec::SmallVec;

use crate::flow::{BlockId, Function, InstrId};
use crate::isa::{Register, Trait};

/// For how many plain instructions one memory access counts, and for how many runs a block in a loop.
const ACCESS_WEIGHT: f64 = 16.0;
const LOOP_WEIGHT: f64 = 16.0;

pub(super) type Ways = SmallVec<[(BlockId, f64); 2]>;

pub(super) struct Odds<'f> {
    function: &'f Function,
    /// The weight of the heaviest way on from each block that takes no back edge.
    onward: Vec<f64>,
}

/// How often traced waves came to a block.
pub(super) fn hits(function: &Function, block: BlockId) -> Option<u64> {
    let mut ids = function[block].instructions.clone().map(InstrId);
    Some(function.measured(ids.next()?)?.hits)
}

impl<'f> Odds<'f> {
    pub fn new(function: &'f Function) -> Self {
        let (cfg, outline) = (&function.cfg, function.cfg.outline());
        let mut onward = vec![0.0; cfg.len()];
        for &block in outline.order().iter().rev() {
            let weight = |id: u32| match function.instructions[id as usize].may_be_counted() {
                true => ACCESS_WEIGHT,
                false => 1.0,
            };
            let own: f64 = function[block].instructions.clone().map(weight).sum();
            let runs = LOOP_WEIGHT
                .powi(cfg.loops().innermost(block).map_or(0, |it| it.depth.min(4) as i32));
            let later = outline.successors(block).map(|next| onward[next.index()]);
            onward[block.index()] = own * runs + later.fold(0.0, f64::max);
        }
        Self { function, onward }
    }

    /// Those of `ways`, which are some of the block's successors. They add up to 1.
    pub fn of(&self, block: BlockId, ways: &[BlockId]) -> Ways {
        let shares = self.measured(block, ways).unwrap_or_else(|| self.guessed(block, ways));
        let total: f64 = shares.iter().map(|(_, share)| share).sum();
        shares.into_iter().map(|(way, share)| (way, share / total)).collect()
    }

    /// A block that others lead to as well gets what the rest leave over.
    fn measured(&self, block: BlockId, ways: &[BlockId]) -> Option<Ways> {
        let (function, cfg) = (self.function, &self.function.cfg);
        let is_join = |way: &BlockId| cfg.predecessors(*way).nth(1).is_some();
        let own =
            cfg.successors(block).filter(|it| !is_join(it)).filter_map(|it| hits(function, it));
        let rest = own.fold(hits(function, block)?, u64::saturating_sub);
        let share = |way: &BlockId| {
            let count = hits(function, *way).unwrap_or(rest);
            (*way, if is_join(way) { count.min(rest) } else { count } as f64)
        };
        Some(ways.iter().map(share).collect()).filter(|all: &Ways| all.iter().any(|it| it.1 > 0.0))
    }

    /// A branch on the lane mask is taken to find some lane active. One that would skip much
    /// work, or any part of a loop, is taken for a guard that rarely fires. Any other goes either way.
    fn guessed(&self, block: BlockId, ways: &[BlockId]) -> Ways {
        let (function, cfg) = (self.function, &self.function.cfg);
        let last =
            function[block].instructions.clone().map(|id| &function.instructions[id as usize]);
        let is_on_mask =
            last.rev().take(2).any(|it| it.is(Trait::Branch) && it.reads(Register::EXEC));
        // An edge back that is no loop's would lead round and round.
        let weight = |way: BlockId| match cfg.rank(way) <= cfg.rank(block) {
            true => 0.0,
            false => self.onward[way.index()],
        };
        let heaviest = ways.iter().map(|way| weight(*way)).fold(0.0, f64::max);
        let is_in_loop = cfg.loops().innermost(block).is_some();
        let skips = |way: &BlockId| {
            (is_in_loop || heaviest - weight(*way) > LOOP_WEIGHT * ACCESS_WEIGHT)
                && cfg.post_dominates(*way, block)
        };
        let least = if is_on_mask || ways.iter().any(skips) { heaviest } else { heaviest / 2.0 };
        ways.iter().map(|way| (*way, f64::from(weight(*way) >= least))).collect()
    }
}
