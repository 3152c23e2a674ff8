//! A second opinion: random loops, judged by counting each wave's barriers for a few numbers of trips.

use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;

use super::function;
use crate::flow::Draft;
use crate::model::lds::{Lds, Sharing};

const WAVES: usize = 4;

#[derive(Clone, Copy, Debug)]
enum Op {
    /// To the part of this wave, or of the one whose number differs in these bits.
    Access {
        writes: bool,
        partner: usize,
        buffer: usize,
    },
    Wait(usize),
    Barrier,
    /// A wait for everything, and a barrier.
    Sync,
    /// Only the later two waves pass this one.
    ExtraBarrier,
    /// The ring of three buffers moves on.
    Turn,
}

fn ops(has_extra: bool) -> impl Strategy<Value = Vec<Op>> {
    let access = (any::<bool>(), prop_oneof![3 => Just(0), 1 => 1..WAVES], 0..3_usize);
    let op = prop_oneof![
        6 => access.prop_map(|(writes, partner, buffer)| Op::Access { writes, partner, buffer }),
        2 => (0..3_usize).prop_map(Op::Wait),
        2 => Just(Op::Barrier),
        3 => Just(Op::Sync),
        1 => Just(if has_extra { Op::ExtraBarrier } else { Op::Turn }),
        1 => Just(Op::Turn),
    ];
    prop::collection::vec(op, 0..7)
}

fn text(op: &Op) -> String {
    match *op {
        Op::Access { writes, partner, buffer } => {
            let access = if writes { "ds_write_b32 v3, v0" } else { "ds_read_b32 v9, v3" };
            format!(
                "v_xor_b32 v3, {}, v1 | v_add_u32 v3, s{}, v3 | {access}",
                256 * partner,
                10 + buffer
            )
        }
        Op::Wait(count) => format!("s_waitcnt lgkmcnt({count})"),
        Op::Barrier => "s_barrier".into(),
        Op::Sync => "s_waitcnt lgkmcnt(0) | s_barrier".into(),
        Op::ExtraBarrier => "s_cmpk_lt_u32 s20, 128 | s_cbranch_scc1 2f | s_barrier | 2:".into(),
        Op::Turn => {
            "s_mov_b32 s13, s10 | s_mov_b32 s10, s11 | s_mov_b32 s11, s12 | s_mov_b32 s12, s13"
                .into()
        }
    }
}

/// Whether it writes, its 256 bytes, and the barriers passed at its start and at its end.
type Life = (bool, usize, usize, usize);

fn lives(wave: usize, run: &[Op]) -> Vec<Life> {
    const COUNTER_LIMIT: usize = 15;
    let (mut all, mut retired, mut passed, mut turns) = (Vec::<Life>::new(), 0, 0, 0);
    for op in run {
        let left = match *op {
            Op::Access { writes, partner, buffer } => {
                all.push((writes, (buffer + turns) % 3 * WAVES + (wave ^ partner), passed, passed));
                COUNTER_LIMIT
            }
            Op::Wait(count) => count,
            Op::Sync => 0,
            _ => COUNTER_LIMIT,
        };
        retired = retired.max(all.len().saturating_sub(left));
        turns += usize::from(matches!(op, Op::Turn));
        passed += usize::from(
            matches!(op, Op::Barrier | Op::Sync) || (matches!(op, Op::ExtraBarrier) && wave >= 2),
        );
        all[retired..].iter_mut().for_each(|life| life.3 = passed);
    }
    all
}

/// Each as its part of LDS and its two waves.
fn races([before, body, after]: &[Vec<Op>; 3]) -> BTreeSet<(usize, usize, usize)> {
    let mut found = BTreeSet::new();
    for trips in 1..20 {
        let run = [before.clone(), body.repeat(trips), after.clone()].concat();
        let all = (0..WAVES).map(|wave| (wave, lives(wave, &run))).collect_vec();
        for [(one, own), (other, theirs)] in all.iter().array_combinations() {
            let clash =
                |(a, b): &(&Life, &Life)| (a.0 || b.0) && a.1 == b.1 && a.2 <= b.3 && b.2 <= a.3;
            found.extend(
                own.iter()
                    .cartesian_product(theirs)
                    .filter(clash)
                    .map(|(a, _)| (a.1, *one, *other)),
            );
        }
    }
    found
}

proptest! {
    #![proptest_config(crate::fuzz::seeded(120))]

    #[test]
    fn verdicts_and_witnesses_are_those_of_plain_counting(parts in (ops(true), ops(false), ops(true))) {
        let parts: [_; 3] = parts.into();
        let [before, body, after] = parts.each_ref().map(|ops| ops.iter().map(|op| text(op) + " | ").join(""));
        let code = format!(
            "v_readfirstlane_b32 s20, v0 | s_mov_b32 s10, 0 | s_movk_i32 s11, 1024 | s_movk_i32 s12, 2048 | \
             s_mov_b32 s5, 0 | {before}1: | {body}s_add_u32 s5, s5, 1 | s_cmp_lt_u32 s5, s4 | \
             s_cbranch_scc1 1b | {after}ds_read_b32 v9, v1 offset:4096"
        );
        let (lds, truth) = (Lds::of(&Draft::new(&function("gfx942", WAVES as u32, &code))), races(&parts));
        let expected = if truth.is_empty() { Sharing::RaceFree } else { Sharing::Race };
        // A proof may lose track of a turning ring, if no barrier keeps the waves' trips in step.
        let is_in_step = parts[1].iter().any(|op| matches!(op, Op::Barrier | Op::Sync))
            && !parts[0].iter().any(|op| matches!(op, Op::ExtraBarrier));
        let turns = parts[1].iter().any(|op| matches!(op, Op::Turn));
        prop_assume!(is_in_step || !turns || lds.sharing != Sharing::Undecided);
        prop_assert_eq!(lds.sharing, expected, "{:?} {}", lds.doubt, code);
        for race in &lds.races {
            let [a, b] = race.sides.map(|side| side.wave as usize);
            prop_assert!(truth.contains(&(race.address as usize / 256, a.min(b), a.max(b))), "{:?} {}", race, code);
        }
    }
}
