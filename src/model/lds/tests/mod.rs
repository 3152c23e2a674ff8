//! Small kernels, written as one line with ` | ` between instructions. Each has two waves, and begins
//! with its work-item's own word in v1 and that of the other wave in v2.

mod random;

use itertools::Itertools;

use super::{Lds, Sharing, Unsure};
use crate::flow::{Draft, Function};
use crate::isa::Target;
use crate::load;

const WRITE: &str = "ds_write_b32 v1, v0";
const READ: &str = "ds_read_b32 v9, v2";
const SYNC: &str = "s_waitcnt lgkmcnt(0) | s_barrier";
const STORE: &str = "ds_store_b32 v1, v0 | s_wait_dscnt 0";
const LOAD: &str = "ds_load_b32 v9, v2 | s_wait_dscnt 0";
/// Leaves the number of the wave's first work-item in s20.
const FIRST: &str = "v_readfirstlane_b32 s20, v0";

/// The instructions before a test's own.
const PRELUDE: u32 = 2;

fn function(target: &str, waves: u32, code: &str) -> Function {
    let lanes = Target::parse(target).unwrap().wave.lanes();
    let text =
        format!("v_lshlrev_b32 v1, 2, v0 | v_xor_b32 v2, {}, v1 | {code} | s_endpgm", 4 * lanes);
    let options = load::Options {
        target: Some(target.into()),
        workgroup: Some([waves * lanes, 1, 1]),
        ..load::Options::default()
    };
    let loaded =
        load::from_bytes("kernel.s", text.replace(" | ", "\n").as_bytes(), &options).unwrap();
    loaded.program.functions.into_iter().exactly_one().unwrap()
}

fn lds(target: &str, code: &str) -> Lds {
    Lds::of(&Draft::new(&function(target, 2, code)))
}

/// A race is its two instructions, from 0, and then its wait and the instruction that this goes before.
#[track_caller]
fn check(target: &str, code: &str, expected: &str) {
    let lds = lds(target, code);
    let race = |race: &super::Race| {
        let cure =
            race.cure.map(|it| format!(" wait {} before {}", it.count, it.before.0 - PRELUDE));
        format!(
            "{}{}",
            race.sides.iter().map(|side| side.at.0 - PRELUDE).join("-"),
            cure.unwrap_or_default()
        )
    };
    let found = match (lds.sharing, lds.doubt) {
        (Sharing::Race, _) => lds.races.iter().map(race).join(", "),
        (_, Some(doubt)) => format!("{:?}", doubt.what),
        (sharing, None) => sharing.name().into(),
    };
    assert_eq!(found, expected, "{target}: {code}");
}

#[test]
fn an_access_lasts_until_its_wait() {
    check("gfx942", &format!("{WRITE} | {READ}"), "0-1");
    check("gfx942", &format!("{WRITE} | s_barrier | {READ}"), "0-2 wait 0 before 1");
    check("gfx942", &format!("{WRITE} | {SYNC} | {READ}"), "race-free");
    let behind = "ds_read_b32 v8, v1 offset:1024 | s_waitcnt lgkmcnt(1) | s_barrier";
    check("gfx942", &format!("{WRITE} | {behind} | {READ}"), "race-free");
    let scalar = "s_load_dword s4, s[0:1], 0 | s_waitcnt lgkmcnt(1) | s_barrier";
    check("gfx942", &format!("{WRITE} | {scalar} | {READ}"), "0-4 wait 0 before 3");
}

#[test]
fn each_form_has_its_own_bytes() {
    let lone = |access: &str| {
        format!("v_mov_b32 v3, 0 | v_cmpx_eq_u32 vcc, 0, v0 | {access} | s_mov_b64 exec, -1")
    };
    for (access, touched, spared) in [
        ("ds_write_b8 v3, v0 offset:3", 3, 4),
        ("ds_write_b16_d16_hi v3, v0 offset:2", 3, 1),
        ("ds_write_b96 v3, v[4:6]", 11, 12),
        ("ds_write2_b64 v3, v[4:5], v[6:7] offset0:1 offset1:3", 31, 16),
        ("ds_write2st64_b32 v3, v4, v5 offset0:1 offset1:2", 515, 4),
        ("ds_pk_add_f16 v3, v0", 3, 4),
        ("s_mov_b32 m0, 8 | ds_write_addtid_b32 v0 offset:4", 15, 16),
        ("s_mov_b32 m0, 16 | buffer_load_dwordx3 v0, s[0:3], 0 offen lds", 27, 28),
    ] {
        let is_race = |byte| {
            lds("gfx950", &format!("{} | ds_read_u8 v9, v3 offset:{byte}", lone(access))).sharing
                == Sharing::Race
        };
        assert_eq!((is_race(touched), is_race(spared)), (true, false), "{access}");
    }
    check("gfx942", "ds_bpermute_b32 v9, v2, v0 | ds_swizzle_b32 v8, v0", "unused");
}

#[test]
fn atomics_and_broadcasts_are_no_race() {
    check("gfx942", "ds_add_u32 v1, v0 | ds_add_u32 v2, v0", "race-free");
    check("gfx942", &format!("ds_add_u32 v1, v0 | {READ}"), "0-1");
    let store = |value: &str| format!("v_mov_b32 v3, 0 | {value} | ds_write_b32 v3, v4");
    check("gfx942", &store("v_mov_b32 v4, s4"), "race-free");
    check("gfx942", &store("global_load_dword v4, v3, s[0:1]"), "race-free");
    check("gfx942", &store("v_mov_b32 v4, v0"), "2-2");
    check("gfx942", &store("global_load_dword v4, v1, s[0:1]"), "2-2");
    check("gfx942", &store("v_accvgpr_read_b32 v4, a0"), "Value");
}

#[test]
fn a_flat_access_counts_if_its_address_is_in_the_aperture() {
    let flat = |high| {
        format!(
            "s_mov_b64 s[4:5], src_shared_base | v_mov_b32 v3, {high} | flat_load_dword v9, v[2:3]"
        )
    };
    check("gfx942", &format!("{WRITE} | {}", flat("s5")), "0-3");
    check("gfx942", &format!("{WRITE} | {}", flat("s7")), "race-free");
    check("gfx942", &format!("{WRITE} | {}", flat("v7")), "Address");
}

#[test]
fn an_unknown_address_matters_only_beside_a_write() {
    let gather = "global_load_dword v3, v1, s[0:1] | ds_read_b32 v9, v3";
    check("gfx942", &format!("{WRITE} | {SYNC} | {gather}"), "race-free");
    check("gfx942", &format!("{WRITE} | {gather}"), "Address");
    let bounded =
        "global_load_dword v3, v1, s[0:1] | v_and_b32 v3, 60, v3 | v_and_or_b32 v3, v1, s9, v3";
    check(
        "gfx942",
        &format!("s_movk_i32 s9, 256 | {WRITE} | {bounded} | ds_read_b32 v9, v3"),
        "race-free",
    );
    let shifted = "v_add_u32 v1, s4, v1 | v_add_u32 v2, s4, v2";
    check("gfx942", &format!("{shifted} | {WRITE} | ds_read_b32 v9, v1"), "race-free");
    check("gfx942", &format!("{shifted} | {WRITE} | {READ}"), "2-3");
}

#[test]
fn all_waves_take_a_common_branch_alike() {
    let either = format!(
        "s_cmp_eq_u32 s4, 0 | s_cbranch_scc1 1f | {WRITE} | s_branch 2f | 1: | {READ} | 2:"
    );
    check("gfx942", &either, "race-free");
    check("gfx942", &format!("v_readfirstlane_b32 s4, v0 | {either}"), "3-5");
    check("gfx942", &format!("v_readfirstlane_b32 s4, v7 | {either}"), "Path");
    let only =
        |lane| format!("v_cmpx_eq_u32 vcc, {lane}, v0 | v_mov_b32 v3, 0 | ds_write_b32 v3, v0");
    check("gfx942", &only("s4"), "race-free");
    check("gfx942", &format!("v_cmpx_gt_u32 vcc, s4, v0 | {WRITE} | {READ}"), "1-2");
}

#[test]
fn a_race_on_a_late_trip_is_never_proved_away() {
    let late = format!(
        "s_mov_b32 s5, 0 | 1: | {WRITE} | {SYNC} | {READ} | s_add_u32 s5, s5, 1 | s_cmpk_eq_u32 s5, 5000 | \
         s_cbranch_scc1 1b | {SYNC} | s_cmp_lt_u32 s5, s4 | s_cbranch_scc1 1b"
    );
    check("gfx942", &late, "Path");
    let drifting = format!(
        "s_mov_b32 s5, 0 | 1: | s_lshr_b32 s6, s5, 10 | v_add_u32 v3, s6, v1 | ds_write_b32 v3, v0 | \
         ds_read_b32 v9, v1 | {SYNC} | s_add_u32 s5, s5, 1 | s_cmp_lt_u32 s5, s4 | s_cbranch_scc1 1b"
    );
    check("gfx942", &drifting, "Address");
}

#[test]
fn what_follows_a_loop_is_the_later_access() {
    let again = "s_add_u32 s5, s5, 1 | s_cmp_lt_u32 s5, s4 | s_cbranch_scc1 1b";
    check("gfx942", &format!("s_mov_b32 s5, 0 | 1: | {WRITE} | {again} | {READ}"), "1-5");
}

#[test]
fn a_read_ahead_counts_only_where_it_is_used() {
    let pipeline = |epilogue| {
        format!(
            "1: | v_add_u32 v8, v8, v9 | {READ} | s_sub_u32 s4, s4, 1 | s_cmp_lg_u32 s4, 0 | \
             s_cbranch_scc0 2f | {SYNC} | s_branch 1b | 2: | {epilogue} | {WRITE}"
        )
    };
    check("gfx942", &pipeline("s_nop 0"), "race-free");
    check("gfx942", &pipeline("v_add_u32 v8, v8, v9"), "1-9");
}

#[test]
fn a_mask_that_float_arithmetic_makes_of_numbers_is_no_witness() {
    let divided = |number| {
        format!(
            "v_rcp_f32 v3, {number} | v_cvt_u32_f32 v3, v3 | v_readfirstlane_b32 s5, v3 | \
             v_cmpx_gt_u32 vcc, s5, v0 | {WRITE} | {READ}"
        )
    };
    check("gfx942", &divided("0.5"), "Path");
    check("gfx942", &divided("s4"), "4-5");
}

#[test]
fn a_split_barrier_orders_what_ends_before_the_signal_and_starts_after_the_wait() {
    let (signal, wait) = ("s_barrier_signal -1", "s_barrier_wait -1");
    check("gfx1200", &format!("{STORE} | {signal} | {wait} | {LOAD}"), "race-free");
    check("gfx1200", &format!("{signal} | {STORE} | {wait} | {LOAD}"), "1-4");
    check("gfx1200", &format!("{STORE} | {signal} | {LOAD} | {wait}"), "0-3");
    let late = format!("ds_store_b32 v1, v0 | {signal} | s_wait_dscnt 0 | {wait} | {LOAD}");
    check("gfx1200", &late, "0-4 wait 0 before 1");
    check("gfx1200", &format!("{STORE} | {wait} | {LOAD}"), "Meeting");
}

#[test]
fn a_named_barrier_orders_only_its_own_waves() {
    let pairs = |partner: u32| {
        let code = format!(
            "v_xor_b32 v2, {partner}, v1 | {FIRST} | s_lshr_b32 s20, s20, 6 | s_add_co_u32 m0, s20, 0x20001 | \
             s_barrier_init m0 | s_barrier_join m0 | s_barrier_signal -1 | s_barrier_wait -1 | \
             {STORE} | s_barrier_signal m0 | s_barrier_wait 1 | {LOAD}"
        );
        Lds::of(&Draft::new(&function("gfx1250", 4, &code))).sharing
    };
    assert_eq!([pairs(128), pairs(256)], [Sharing::RaceFree, Sharing::Race]);
}

#[test]
fn a_wave_that_has_ended_holds_up_no_barrier() {
    let code = format!(
        "{FIRST} | {WRITE} | s_cmp_eq_u32 s20, 0 | s_cbranch_scc1 1f | s_endpgm | 1: | {SYNC} | {READ}"
    );
    let lds = lds("gfx942", &code);
    assert_eq!(
        (lds.sharing, lds.uneven.map(|it| (it.present, it.absent))),
        (Sharing::RaceFree, Some((1, 2)))
    );
}

#[test]
fn waves_that_poll_a_flag_are_not_accused() {
    let poll = format!(
        "{WRITE} | 1: | {READ} | s_waitcnt lgkmcnt(0) | v_cmp_eq_u32 vcc, 0, v9 | s_cbranch_vccnz 1b"
    );
    assert_eq!(lds("gfx942", &poll).doubt.map(|it| it.what), Some(Unsure::Handshake));
}

#[test]
fn a_wave_waits_for_its_own_transfers() {
    let early = |wait: &str, offset: u32| {
        let copies = "global_load_async_to_lds_b32 v1, v1, s[0:1] | global_load_async_to_lds_b32 v1, v1, s[0:1] offset:512";
        let lds =
            lds("gfx1250", &format!("{copies} | {wait} | ds_load_b32 v9, v1 offset:{offset}"));
        lds.early.iter().map(|it| (it.is_certain, it.cure.count)).collect_vec()
    };
    assert_eq!(early("s_wait_loadcnt 0", 0), [(true, 1)]);
    assert_eq!(early("s_wait_asynccnt 1", 0), []);
    assert_eq!(early("s_wait_asynccnt 1", 512), [(true, 0)]);
    assert_eq!(early("s_nop 0", 1024), []);
}

#[test]
fn a_later_transfer_into_lds_shows_that_a_store_has_read_its_data() {
    let store = "global_store_async_from_lds_b32 v1, v1, s[0:1]";
    let load = "global_load_async_to_lds_b32 v1, v1, s[0:1]";
    let early = |first: &str, second: &str| {
        let code =
            format!("{first} | {second} offset:512 | s_wait_asynccnt 1 | ds_store_b32 v1, v0");
        lds("gfx1250", &code).early.len()
    };
    assert_eq!([early(store, load), early(load, store)], [0, 1]);
}

#[test]
fn a_tile_leaves_its_padding_alone() {
    // Two rows of 16 bytes, each followed by 8 of padding, which wave 0 alone fetches.
    let descriptor = "s_cmp_eq_u32 s20, 0 | s_cselect_b32 s4, 1, 0 | s_mov_b32 s5, 0 | s_mov_b32 s8, 0x2520000 | \
                      s_mov_b32 s11, 0x40000 | s_mov_b32 s12, 2 | tensor_load_to_lds s[4:7], s[8:15]";
    let is_race = |byte: u32| {
        let code = format!(
            "{FIRST} | {descriptor} | s_wait_tensorcnt 0 | v_mov_b32 v3, {byte} | ds_load_u8 v9, v3"
        );
        lds("gfx1250", &code).sharing == Sharing::Race
    };
    assert_eq!([15, 16, 23, 24, 39, 40].map(is_race), [true, false, false, true, true, false]);
}

#[test]
fn banks_conflict_by_the_stride() {
    let cycles = |code: &str| {
        let (function, lds) = (function("gfx942", 2, code), lds("gfx942", code));
        let banks =
            lds.chart(&function).unwrap().intervals[0].marks[0].banks(&function.target).unwrap();
        (banks.least_cycles, banks.cycles)
    };
    assert_eq!(cycles("ds_read_b32 v9, v1"), (2, 2));
    assert_eq!(cycles("v_mov_b32 v1, 0 | ds_read_b32 v9, v1"), (2, 2));
    assert_eq!(cycles("v_lshlrev_b32 v1, 3, v0 | ds_read_b32 v9, v1"), (2, 4));
    assert_eq!(cycles("v_lshlrev_b32 v1, 7, v0 | ds_read_b32 v9, v1"), (2, 64));
    assert_eq!(cycles("v_lshlrev_b32 v1, 4, v0 | ds_read_b128 v[8:11], v1"), (8, 8));
}
