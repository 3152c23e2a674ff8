use super::Estimate;
use crate::flow::{Draft, InstrId};
use crate::load::{Options, from_bytes};

/// Instructions and labels have `|` between them.
fn estimate(target: &str, code: &str) -> Estimate {
    let options = Options { target: Some(target.into()), ..Options::default() };
    let text = format!("{code}|s_endpgm").replace('|', "\n");
    let program = from_bytes("k.s", text.as_bytes(), &options).unwrap().program;
    Estimate::of(&Draft::new(&program.functions[0]))
}

const LOAD: &str = "global_load_dword v1, v0, s[0:1]";

#[test]
fn a_stall_is_put_down_to_the_load_and_not_to_an_invalidation_behind_it() {
    for (target, invalidation) in [("gfx1030", "buffer_gl0_inv"), ("gfx942", "buffer_inv sc0")] {
        let cost =
            estimate(target, &format!("{LOAD}|{invalidation}|s_waitcnt vmcnt(0)"))[InstrId(2)];
        assert_eq!(cost.cause, Some(InstrId(0)), "{target}");
    }
}

#[test]
fn related_branches_go_the_same_way() {
    let test = "s_cmp_eq_u32 s4, 0";
    let code = format!(
        "{test}|s_cbranch_scc1 .La|{LOAD}|s_branch .Lb|.La:|s_load_dword s5, s[0:1], 0|s_nop 0|.Lb:|\
         {test}|s_cbranch_scc1 .Lc|s_waitcnt vmcnt(0) lgkmcnt(0)|s_endpgm|.Lc:|s_waitcnt vmcnt(0) lgkmcnt(0)"
    );
    let estimate = estimate("gfx900", &code);
    let costs = [8, 10].map(|id| estimate[InstrId(id)]);
    assert_eq!(
        costs.map(|it| (it.runs, it.cause)),
        [(0.5, Some(InstrId(2))), (0.5, Some(InstrId(4)))]
    );
}

#[test]
fn a_flag_that_would_skip_the_loop_is_left_clear() {
    let code = format!(
        "s_cmp_eq_u32 s4, 0|s_cbranch_scc1 .La|s_mov_b32 s5, 0|s_branch .Lb|.La:|s_mov_b32 s5, 1|.Lb:|\
         s_cmp_eq_u32 s5, 0|s_cbranch_scc1 .Lend|s_mov_b32 s6, 0|.Lloop:|{LOAD}|s_add_i32 s6, s6, 1|\
         s_cmp_lt_u32 s6, 100|s_cbranch_scc1 .Lloop|.Lend:"
    );
    assert_eq!(estimate("gfx900", &code)[InstrId(8)].runs, 100.0);
}

#[test]
fn scattered_lanes_and_bank_conflicts_take_longer() {
    for access in [LOAD, "ds_read_b32 v1, v0"] {
        let time = |shift: u32| {
            let code = format!(
                ".amdhsa_kernel k|.end_amdhsa_kernel|k:|v_lshlrev_b32 v0, {shift}, v0|{access}|s_waitcnt vmcnt(0) lgkmcnt(0)"
            );
            estimate("gfx900", &code).total().cycles
        };
        assert!(time(7) > time(2) + 30.0, "{access}: {} and {}", time(7), time(2));
    }
}

#[test]
fn waves_that_share_a_simd_slow_its_alu_down() {
    let time = |register: &str| {
        estimate("gfx900", &[format!("v_mov_b32 {register}, 0").as_str(); 50].join("|"))
            .total()
            .cycles
    };
    assert_eq!(time("v255"), 204.0);
    assert!(time("v1") > 9.0 * time("v255"));
}
