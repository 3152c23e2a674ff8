use itertools::Itertools;
use proptest::prelude::*;

use super::circuit::Circuit;
use super::substitute::Substitution;
use super::term::{Op, Term, Terms};
use super::*;
use crate::flow::{BlockId, Function, InstrId};
use crate::isa::Register;
use crate::load::{Options, from_bytes};

fn function(target: &str, code: &str) -> Function {
    let options = Options { target: Some(target.into()), ..Options::default() };
    from_bytes("k.s", code.replace('|', "\n").as_bytes(), &options)
        .unwrap()
        .program
        .functions
        .remove(0)
}

/// What a register holds at the end of straight code, in a kernel whose arguments s[0:1] points to.
fn held(target: &str, code: &str, name: &str) -> Content {
    let descriptor = ".amdhsa_kernel k|.amdhsa_user_sgpr_kernarg_segment_ptr 1|.end_amdhsa_kernel";
    let function = function(target, &format!("k:|{code}|s_endpgm|{descriptor}"));
    let recording =
        Recording::of(&function, &Given::default(), [(BlockId::ENTRY, Vec::new())].into_iter());
    let numbered = || Register::numbered(&name[..1], name[1..].parse().unwrap(), 1);
    recording.content(Register::named(name).or_else(numbered).unwrap(), (0, InstrId(u32::MAX)))
}

fn by_lane(value: impl Fn(u32) -> Option<u32>) -> Content {
    Content::Lanes((0..64).map(value).collect())
}

#[test]
fn a_swizzled_address_is_known_in_each_lane() {
    let code = "v_lshrrev_b32 v1, 3, v0|v_xor_b32 v1, v0, v1|v_lshlrev_b32 v1, 4, v1";
    assert_eq!(held("gfx942", code, "v1"), by_lane(|lane| Some((lane ^ lane >> 3) << 4)));
}

#[test]
fn only_active_lanes_are_written() {
    let code = "v_cmp_gt_u32 vcc, 5, v0|s_and_saveexec_b64 s[8:9], vcc|v_mov_b32 v1, 7";
    assert_eq!(held("gfx900", code, "v1"), by_lane(|lane| (lane < 5).then_some(7)));
    assert_eq!(held("gfx900", code, "exec_lo"), Content::Number(31));
}

#[test]
fn arguments_and_workgroups_have_names() {
    let code = "s_load_dwordx2 s[4:5], s[0:1], 8|s_lshl_b32 s6, s2, 6|s_add_u32 s6, s6, s5|s_sub_u32 s6, s6, 1";
    assert_eq!(
        held("gfx900", code, "s6"),
        Content::Formula("(arg[12] + (workgroup.x << 6)) - 1".into())
    );
    assert_eq!(
        held("gfx700", "s_load_dword s4, s[0:1], 2", "s4"),
        Content::Formula("arg[8]".into())
    );
}

#[test]
fn a_value_comes_back_from_a_lane_and_from_scratch() {
    let lanes = "s_movk_i32 s4, 77|v_writelane_b32 v9, s4, 40|v_writelane_b32 v9, s5, 3|v_readlane_b32 s8, v9, 40";
    assert_eq!(held("gfx942", lanes, "s8"), Content::Number(77));
    let spill = |between: &str| {
        let code = format!(
            "scratch_store_dwordx2 off, v[0:1], off offset:8|{between}|scratch_load_dword v5, off, off offset:8"
        );
        held("gfx942", &code, "v5")
    };
    assert_eq!(spill("scratch_store_dword off, v2, off offset:4"), by_lane(Some));
    assert_eq!(spill("scratch_store_dwordx2 off, v[2:3], off offset:4"), Content::Unknown);
    assert_eq!(spill("scratch_store_dword v3, v2, off"), Content::Unknown);
    assert_eq!(spill("flat_store_dword v[2:3], v4"), Content::Unknown);
}

#[test]
fn what_the_table_does_not_speak_of_is_unknown() {
    for change in [
        "v_rcp_f32 v1, v1",
        "v_add_u32_e64 v1, v1, v1 clamp",
        "v_mov_b32_dpp v1, v1 row_shr:1",
        "v_cndmask_b32_e64 v1, -v1, -v1, vcc",
        "s_set_gpr_idx_on s9, gpr_idx(DST)|v_mov_b32 v0, 1",
        "s_setvskip s9, 0|v_mov_b32 v1, 1",
        "s_swappc_b64 s[30:31], s[8:9]",
    ] {
        assert_eq!(
            held("gfx900", &format!("v_mov_b32 v1, 3|{change}"), "v1"),
            Content::Unknown,
            "{change}"
        );
    }
    let selected = "v_mov_b32 v1, 0x1234|v_add_u32_sdwa v1, v1, v1 src0_sel:BYTE_1";
    assert_eq!(held("gfx900", selected, "v1"), Content::Number(0x1246));
}

#[test]
fn the_halves_of_a_dual_instruction_read_before_either_writes() {
    let code =
        "v_mov_b32 v1, 1|v_mov_b32 v2, 2|v_dual_mov_b32 v1, v2 :: v_dual_add_nc_u32 v2, 10, v1";
    assert_eq!(["v1", "v2"].map(|name| held("gfx1100", code, name)), [2, 11].map(Content::Number));
}

#[test]
fn a_loop_has_a_trip_count_where_the_code_settles_it() {
    let trips = |start: &str, step: &str| {
        let function =
            function("gfx900", &format!("{start}|.L:|{step}|s_cbranch_scc1 .L|s_endpgm"));
        trip_counts(&function).into_values().exactly_one().ok()
    };
    assert_eq!(trips("s_mov_b32 s4, 0", "s_add_i32 s4, s4, 1|s_cmp_lt_i32 s4, 100"), Some(100));
    assert_eq!(trips("s_movk_i32 s4, 3000", "s_add_i32 s4, s4, -12|s_cmp_lg_u32 s4, 0"), Some(250));
    assert_eq!(trips("s_add_u32 s5, s4, 256", "s_add_u32 s4, s4, 4|s_cmp_lg_u32 s4, s5"), Some(64));
    assert_eq!(trips("s_mov_b32 s4, 0", "s_add_i32 s4, s4, 1|s_cmp_lt_i32 s4, s5"), None);
}

#[test]
fn a_question_that_the_budget_does_not_cover_is_undecided() {
    let function = function("gfx900", "s_cmp_eq_u32 s4, s4|s_cbranch_scc1 .L|s_nop 0|.L:|s_endpgm");
    let answer = |steps| Runs::within(&function, Budget::of(steps)).unwrap().reach(BlockId(1));
    assert_eq!([answer(10_000), answer(2)], [Answer::Impossible, Answer::Undecided]);
}

/// Each step applies an operation to earlier values, or chooses between two by a third.
type Steps = Vec<(Option<Op>, usize, usize, usize)>;

fn formulas() -> impl Strategy<Value = (Vec<u32>, Steps)> {
    use Op::*;
    let number = prop_oneof![0..3_u32, Just(u32::MAX), Just(1 << 31), any::<u32>()];
    let op = prop::option::weighted(
        0.85,
        prop::sample::select(&[Add, Sub, Mul, And, Or, Xor, Shl, Shr, Sar, Equal, Less][..]),
    );
    let earlier = || 0..20_usize;
    (
        prop::collection::vec(number, 5),
        prop::collection::vec((op, earlier(), earlier(), earlier()), 1..14),
    )
}

proptest! {
    #![proptest_config(crate::fuzz::seeded(1500))]

    #[test]
    fn simplifying_and_wiring_keep_the_value((mut numbers, steps) in formulas()) {
        let (mut terms, mut substitution, mut pinned) = (Terms::default(), Substitution::from_age(2), Vec::new());
        let mut all: Vec<Term> = numbers.iter().map(|number| terms.constant(*number)).collect();
        for term in &mut all[..3] {
            let unknown = terms.unknown();
            pinned.push(terms.apply(Op::Equal, unknown, *term));
            (substitution, *term) = (substitution.replacing(unknown, *term), unknown);
        }
        for (op, a, b, c) in steps {
            let [a, b, c] = [a, b, c].map(|each| each % all.len());
            let (term, number) = match op {
                Some(op) => (terms.apply(op, all[a], all[b]), op.on_numbers(numbers[a], numbers[b]).unwrap()),
                None => {
                    let is_zero = terms.is_zero(all[c]);
                    (terms.select(is_zero, all[a], all[b]), numbers[if numbers[c] == 0 { a } else { b }])
                }
            };
            let worked_out = substitution.of(&mut terms, term);
            prop_assert_eq!(terms.number(worked_out), Some(number));
            all.push(term);
            numbers.push(number);
        }
        let expected = terms.constant(numbers[numbers.len() - 1]);
        pinned.push(terms.apply(Op::Equal, all[all.len() - 1], expected));
        prop_assert_eq!(Circuit::default().can_hold(&terms, &pinned, &mut Budget::of(1 << 24)), Ok(true));
    }
}
