//! How the lanes of one access share the banks of LDS.

use itertools::Itertools;

use super::access::parts_of;
use super::bytes::Footprint;
use super::shape::{Effect, Shape, names_lds};
use crate::ir::Instruction;
use crate::isa::{Feature, Target};
use crate::values::{Address, Lanes, Term};

/// A bank serves one word in a cycle. Lanes that want the same word share that, unless they are atomic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Banks {
    pub count: u32,
    /// Without any conflict, and as it is.
    pub least_cycles: u32,
    pub cycles: u32,
    /// The bank that the most lanes wait for, and those lanes.
    pub worst: (u32, Vec<u32>),
}

impl Banks {
    pub fn count(target: &Target) -> u32 {
        if target.has(Feature::Gfx950Insts) || target.has(Feature::Gfx1250Insts) { 64 } else { 32 }
    }

    /// Of an access by all lanes; `None` unless it simply goes to these addresses.
    pub fn at(instruction: &Instruction, base: Lanes, target: &Target) -> Option<Self> {
        let shape = names_lds(instruction).then(|| Shape::of(instruction, target))??;
        let address =
            Address { base, strides: <_>::default(), condition: Term::ONE, remainders: None };
        let lanes = u64::MAX >> (64 - target.wave.lanes());
        let footprint = Footprint::new(address, parts_of(instruction, shape)?, lanes, 0);
        Some(Self::of(&footprint, shape.effect, target))
    }

    pub(super) fn of(footprint: &Footprint, effect: Effect, target: &Target) -> Self {
        let count = Self::count(target);
        let parts = (0..footprint.parts.len()).cycle();
        let words = footprint.pieces().zip(parts).flat_map(|((lane, start, width), part)| {
            let turn =
                (part, turn_of(lane, width.next_power_of_two().max(4), effect, count, target));
            (start / 4..=start.saturating_add(width - 1) / 4).map(move |word| (turn, word, lane))
        });
        let mut banks = Self { count, least_cycles: 0, cycles: 0, worst: (0, Vec::new()) };
        for (_, turn) in &words.sorted_unstable().chunk_by(|it| it.0) {
            let wanted = turn.dedup_by(|a, b| a.1 == b.1 && effect != Effect::Atomic);
            let by_bank = wanted.map(|(_, word, lane)| (word % count, lane)).into_group_map();
            let busiest = by_bank
                .into_iter()
                .min_by_key(|(bank, lanes)| (std::cmp::Reverse(lanes.len()), *bank));
            let Some((bank, lanes)) = busiest else { continue };
            banks.least_cycles += 1;
            banks.cycles += lanes.len() as u32;
            if lanes.len() > banks.worst.1.len() {
                banks.worst = (bank, lanes.into_iter().sorted().collect());
            }
        }
        banks
    }
}

/// Lanes are served in turns, as many as can have a word of each bank.
fn turn_of(lane: u32, width: u32, effect: Effect, banks: u32, target: &Target) -> u32 {
    // The widest reads of CDNA take their lanes in fours, from both ends of each half of the wave.
    const OF_32_BANKS: [u32; 8] = [0, 1, 2, 3, 1, 0, 3, 2];
    const OF_64_BANKS: [u32; 8] = [0, 1, 1, 0, 1, 0, 0, 1];
    match (width, effect) {
        (16, Effect::Read) if target.has(Feature::MaiInsts) => {
            lane / 32 * 4
                + (if banks == 64 { OF_64_BANKS } else { OF_32_BANKS })[lane as usize / 4 % 8]
        }
        _ => lane / (4 * banks / width),
    }
}
