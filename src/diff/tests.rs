use itertools::Itertools;

use super::*;
use crate::engine::Settings;
use crate::load::{self, Options};
use crate::timeline::Timeline;
use crate::trace::Function;

const LOAD_1: &str = "global_load_dword v1, v0, s[0:1]";
const LOAD_2: &str = "global_load_dword v2, v0, s[2:3]";
const USE_1: &str = "v_mul_f32 v5, v1, v1";
const OTHER: &str = "v_mov_b32 v6, 0";

fn side(lines: &[&str]) -> Side {
    side_of(&(lines.join("\n") + "\ns_endpgm\n"))
}

fn side_of(text: &str) -> Side {
    let options = Options { target: Some("gfx900".into()), ..Options::default() };
    let functions = load::from_bytes("code", text.as_bytes(), &options).unwrap().program.functions;
    let record = |function| Function::of(&Timeline::new(function, Settings::default()));
    let functions = functions.into_iter().map(record).collect();
    Side { name: "code".into(), policy: "safe".into(), functions }
}

#[track_caller]
fn check(a: &[&str], b: &[&str], expected: &[&str]) {
    let diff = Diff::between(side(a), side(b));
    let changes = diff.pairs[0].changes.iter();
    assert_eq!(
        changes.map(|it| format!("{} {}. {}", it.kind, it.summary(), it.cause)).collect_vec(),
        expected
    );
    for (side, function) in diff.pairs[0].functions.iter().enumerate() {
        assert!(
            diff.pairs[0].lines.iter().filter_map(|rows| rows[side]).eq(0..function.rows.len())
        );
    }
}

#[test]
fn other_registers_and_other_spellings_are_no_change() {
    check(
        &[LOAD_1, "s_waitcnt vmcnt(0)", "s_nop 1", USE_1],
        &[
            "global_load_dword v7, v0, s[0:1]",
            "s_waitcnt 0x0f70",
            "s_nop 0",
            "s_nop 0",
            "v_mul_f32_e32 v8, v7, v7",
        ],
        &[],
    );
}

#[test]
fn registers_that_take_each_others_names_are_no_change() {
    let code = |[a, b]: [&str; 2]| {
        let step = |it| {
            format!(
                "global_load_dword {it}, v0, s[0:1]\ns_waitcnt vmcnt(0)\nv_mul_f32 v5, {it}, {it}"
            )
        };
        [step(a), OTHER.into(), step(b)].join("\n")
    };
    check(&[&code(["v1", "v2"])], &[&code(["v2", "v1"])], &[]);
}

#[test]
fn mir_has_no_difference_from_its_own_assembly() {
    let mir = "name: k\nmachineFunctionInfo:\n  isEntryFunction: true\nbody: |\n  bb.0:\n    \
               $vgpr1 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr0, 0, 0, implicit $exec\n    \
               $vgpr5 = V_MUL_F32_e32 $vgpr1, $vgpr1, implicit $mode, implicit $exec\n    S_ENDPGM 0\n";
    let diff = Diff::between(side_of(mir), side(&[LOAD_1, "s_waitcnt vmcnt(0)", USE_1]));
    assert_eq!(diff.summary(), "no wait or NOP differs; 1 place the same");
}

#[test]
fn a_count_that_follows_the_schedule_is_put_down_to_it() {
    check(
        &[LOAD_1, "s_waitcnt vmcnt(0)", USE_1],
        &[LOAD_1, LOAD_2, "s_waitcnt vmcnt(1)", USE_1],
        &["weaker vmcnt(0) → vmcnt(1). Both wait for the same instruction, in B line 1 \
           (`global_load_dword v1, v0, s[0:1]`). A has 0 instructions (0 on vmcnt) after it, and B \
           1 instruction (1 on vmcnt)."],
    );
}

#[test]
fn a_needlessly_strict_wait_is_named() {
    check(
        &[LOAD_1, LOAD_2, "s_waitcnt vmcnt(1)", USE_1],
        &[LOAD_1, LOAD_2, "s_waitcnt vmcnt(0)", USE_1],
        &["stricter vmcnt(1) → vmcnt(0). B waits more than it needs to (strict)."],
    );
}

#[test]
fn a_wait_that_the_passes_would_put_back_is_still_missing() {
    check(
        &[LOAD_1, "s_waitcnt vmcnt(0)", USE_1],
        &[LOAD_1, USE_1],
        &[
            "removed vmcnt(0) → nothing. B's file falls short here: the passes would make it vmcnt(0).",
        ],
    );
}

#[test]
fn a_wait_that_has_moved_is_one_change() {
    let (early, late) = (
        [LOAD_1, "s_waitcnt vmcnt(0)", OTHER, USE_1],
        [LOAD_1, OTHER, "s_waitcnt vmcnt(0)", USE_1],
    );
    let diff = Diff::between(side(&early), side(&late));
    assert_eq!(diff.summary(), "1 moved; 0 places the same");
}

#[test]
fn functions_pair_up_by_name() {
    let file = |first: &str| {
        let named = |name: &str| format!(".type {name},@function\n{name}:\n{OTHER}");
        side(&[&named(first), "s_endpgm", &named("shared")])
    };
    let json = serde_json::to_value(Diff::between(file("old"), file("new"))).unwrap();
    assert_eq!([&json["only_in_a"][0], &json["only_in_b"][0]], ["old", "new"]);
}
