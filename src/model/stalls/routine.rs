//! The facts about a function that no wait changes: trips, paths, addresses and neighbours.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::odds::hits;
use super::tours::tours;
use super::work::{LINE_BYTES, bytes_moved};
use crate::flow::{BlockId, Function, InstrId, Loop, Routine, TripSource};
use crate::isa::{Role, Trait};
use crate::model::lds::Banks;
use crate::model::occupancy::{Occupancy, Overrides};
use crate::values::{Lanes, trip_counts, typical_addresses};

/// For a loop of which nothing is known.
const ASSUMED_TRIPS: u32 = 16;

/// A thread trace watches so many SIMDs. If it saw few waves, they had those to themselves.
const TRACED_SIMDS: u64 = 16;

/// Without a trace, a launch is taken to fill the chip this many times over.
const ASSUMED_ROUNDS: f64 = 8.0;

pub(super) fn routine(function: &Function) -> &Routine {
    function.attributes.routine.get_or_init(|| {
        let loops = function.cfg.loops().iter();
        let known = std::cell::LazyCell::new(|| trip_counts(function));
        let trips = loops
            .map(|each| trips(function, each, |header| known.get(&header).copied()))
            .collect_vec();
        let tours = tours(function, &trips);
        let addresses = typical_addresses(function, tours.iter().flatten().map(|it| it.block));
        let room = Occupancy::of(function, Overrides::default()).waves().max;
        let traced =
            hits(function, BlockId::ENTRY).map(|waves| waves.div_ceil(TRACED_SIMDS).max(1));
        let waves = traced.map_or(room, |each| each.min(room.into()) as u32);
        let rounds = traced.map_or(ASSUMED_ROUNDS, |each| each as f64 / f64::from(waves));
        Routine {
            spreads: spreads(function, &addresses),
            trips,
            tours,
            waves,
            pioneers: 1.0 / rounds,
        }
        .into()
    })
}

fn trips(
    function: &Function,
    of: &Loop,
    known: impl Fn(BlockId) -> Option<u32>,
) -> (u32, TripSource) {
    let (cfg, header) = (&function.cfg, of.header);
    let measured = || {
        let entries = cfg.predecessors(header).filter(|block| !cfg.loops().contains(of, *block));
        let entries =
            entries.filter_map(|block| hits(function, block)).fold(0, u64::saturating_add);
        Some((hits(function, header)? as f64 / entries.max(1) as f64).round().max(1.0) as u32)
    };
    (function.attributes.trips.of(&function[header]).map(|trips| (trips, TripSource::Given)))
        .or_else(|| measured().map(|trips| (trips, TripSource::Measured)))
        .or_else(|| known(header).map(|trips| (trips, TripSource::Known)))
        .unwrap_or((ASSUMED_TRIPS, TripSource::Assumed))
}

fn spreads(function: &Function, addresses: &FxHashMap<InstrId, Lanes>) -> FxHashMap<InstrId, u32> {
    let (target, lanes) = (&function.target, function.target.wave.lanes() as usize);
    // Most accesses differ from another only by an offset.
    let mut known = FxHashMap::default();
    let spread = |(id, addresses): (&InstrId, &Lanes)| {
        let instruction = &function.instructions[id.index()];
        // These lay their lanes out by a descriptor.
        let is_indirect = instruction.is(Trait::Image | Trait::Scratch)
            || instruction.field(Role::Idxen) == Some(1);
        let count = known.entry((instruction.opcode.name, *addresses)).or_insert_with(|| {
            if instruction.is(Trait::Ds) {
                return Some(Banks::at(instruction, *addresses, target)?.cycles);
            }
            let last = bytes_moved(instruction) - 1;
            let ends =
                addresses[..lanes].iter().flat_map(|first| [*first, first.wrapping_add(last)]);
            Some(ends.map(|byte| byte / LINE_BYTES).sorted_unstable().dedup().count() as u32)
        });
        Some((*id, count.filter(|_| !is_indirect)?))
    };
    addresses.iter().sorted_unstable_by_key(|(id, _)| **id).filter_map(spread).collect()
}
