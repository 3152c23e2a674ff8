//! What values and calls make of findings. A line of each text ends at a `|`.

use itertools::Itertools;

use crate::engine::{Settings, Severity, analyse, insert};
use crate::explain::Explainer;
use crate::flow::Function;
use crate::load::{Options, from_bytes};
use crate::rewrite::{Edited, Edits};

const LOAD: &str = "global_load_dword v1, v[8:9], off";
const USE: &str = "v_mov_b32 v2, v1";
const WAIT: &str = "s_waitcnt vmcnt(0)";
const ALL_PATHS: fn() -> Settings = || Settings { all_paths: true, ..Settings::default() };

fn functions(target: &str, code: &str) -> Vec<Function> {
    let text =
        code.replace('|', "\n").replace("LOAD", LOAD).replace("USE", USE).replace("WAIT", WAIT);
    let options = Options { target: Some(format!("{target}:xnack-")), ..Options::default() };
    from_bytes("k.s", text.as_bytes(), &options).unwrap().program.functions
}

/// As in `error 7`, but for what is only too strict.
fn found_with(settings: Settings, target: &str, code: &str) -> String {
    let of_function = |function: &Function| {
        let findings = analyse(function, settings).findings.into_iter();
        let missing = findings.filter(|it| !matches!(it.cause, super::Cause::Excess));
        missing
            .map(|it| {
                format!(
                    "{} {}",
                    it.severity.name(),
                    function.instructions[it.at.index()].origin.line
                )
            })
            .collect_vec()
    };
    functions(target, code).iter().flat_map(of_function).join(", ")
}

fn found(code: &str) -> String {
    found_with(Settings::default(), "gfx906", code)
}

fn details(code: &str) -> String {
    let function = &functions("gfx906", code)[0];
    let findings = Explainer::new(&analyse(function, Settings::default())).findings();
    findings.iter().find(|it| it.severity == Severity::Error).unwrap().details.join(" ")
}

fn inserted(settings: Settings, code: &str) -> Result<String, String> {
    let functions = functions("gfx906", code);
    let edits = functions.iter().map(|function| Edits::of(&insert(function, settings)).unwrap());
    let edited = Edited::by_listing(edits).map_err(|refusal| refusal.to_string())?;
    let text = String::from_utf8(edited[0].pieces().collect_vec().concat()).unwrap();
    Ok(text.replace('\n', "|").replace(LOAD, "LOAD").replace(USE, "USE").replace(WAIT, "WAIT"))
}

const RELATED: &str = "s_cmp_gt_u32 s4, 1|s_cbranch_scc0 .La|LOAD|.La:|s_cmp_eq_u32 s4, 0|s_cbranch_scc0 .Lb|USE|.Lb:|s_endpgm";

#[test]
fn a_fault_on_impossible_paths_is_a_note_and_gets_no_edit() {
    assert_eq!(found(RELATED), "note 7");
    assert_eq!(found_with(ALL_PATHS(), "gfx906", RELATED), "error 7");
    assert_eq!(inserted(Settings::default(), RELATED).unwrap(), RELATED);
    assert_eq!(inserted(ALL_PATHS(), RELATED).unwrap(), RELATED.replace("USE", "WAIT|USE"));
    let beside_a_fault = RELATED.replace("s_endpgm", "v_mov_b32 v3, v1|s_endpgm");
    assert_eq!(found(&beside_a_fault), "error 9, note 7");
    assert_eq!(
        inserted(Settings::default(), &beside_a_fault).unwrap(),
        beside_a_fault.replace(".Lb:|", ".Lb:|WAIT|")
    );
}

#[test]
fn relaxing_keeps_a_wait_that_only_an_impossible_path_needs() {
    let guarded = RELATED.replace("USE", "WAIT|USE");
    assert_eq!(
        inserted(Settings { relax: true, ..Settings::default() }, &guarded).unwrap(),
        guarded
    );
}

#[test]
fn a_producer_that_a_join_forgets_is_still_asked_about() {
    let case = |n| format!("s_cmp_lg_u32 s4, {n}|s_cbranch_scc1 .L{n}|LOAD|.L{n}:|");
    for wanted in 0..8 {
        let code = format!(
            "{}s_cmp_lg_u32 s4, {wanted}|s_cbranch_scc1 .Le|USE|.Le:|s_endpgm",
            (0..7).map(case).join("")
        );
        assert_eq!(found(&code), if wanted < 7 { "error 31" } else { "note 31" });
        assert!(wanted == 7 || details(&code).contains(&format!("when s4 is {wanted}.")));
    }
}

#[test]
fn a_flag_in_a_mask_is_the_condition_that_made_it() {
    let code = "k: s_cmp_eq_u32 s4, 0|s_cselect_b64 s[6:7], -1, 0|v_cndmask_b32_e64 v5, 0, 1, s[6:7]|s_cbranch_scc1 .La|LOAD|.La:|v_cmp_ne_u32 vcc, 1, v5|s_cbranch_vccnz .Lb|USE|.Lb:|s_endpgm|.amdhsa_kernel k|.end_amdhsa_kernel";
    assert_eq!(found(code), "note 9");
    assert_eq!(found(&code.replace("v_cmp_ne", "v_cmp_eq")), "error 9");
}

#[test]
fn a_flag_that_nothing_sets_may_go_either_way_each_time() {
    assert_eq!(
        found("s_cbranch_scc1 .La|LOAD|.La:|s_cbranch_scc0 .Lb|USE|.Lb:|s_endpgm"),
        "error 5"
    );
    assert_eq!(found("LOAD|s_cbranch_execz .La|WAIT|.La:|USE|s_endpgm"), "error 5");
}

#[test]
fn first_trips_last_trips_and_parity_are_told_apart() {
    let looping = |body: &str, after: &str| {
        format!(
            "s_mov_b32 s5, 0|.L:|{body}|s_add_u32 s5, s5, 1|s_cmp_lt_u32 s5, s4|s_cbranch_scc1 .L|{after}|s_endpgm"
        )
    };
    let unless = |test: &str, code: &str, label: &str| {
        format!("{test}|s_cbranch_scc1 {label}|{code}|{label}:")
    };
    let first = [unless("s_cmp_lg_u32 s5, 0", "USE", ".La"), LOAD.into()].join("|");
    assert_eq!(found(&looping(&first, "")), "note 5");
    let second = looping(&first.replace("s5, 0", "s5, 1"), "");
    assert!(details(&second).contains(", on the second trip."), "{}", details(&second));
    let last = format!("WAIT|s_add_u32 s6, s5, 1|{}", unless("s_cmp_ge_u32 s6, s4", "LOAD", ".La"));
    assert_eq!(found(&looping(&last, "USE")), "note 12");
    let parity = |bit| {
        [unless("s_bitcmp1_b32 s5, 0", "USE|LOAD", ".La"), unless(bit, "WAIT", ".Lb")].join("|")
    };
    assert_eq!(found(&looping(&parity("s_bitcmp0_b32 s5, 0"), "")), "note 5");
    assert_eq!(found(&looping(&parity("s_bitcmp0_b32 s5, 1"), "")), "error 5");
}

#[test]
fn a_hazard_on_impossible_paths_is_a_note_too() {
    let code = RELATED
        .replace("LOAD", "v_readfirstlane_b32 s8, v0")
        .replace("USE", "buffer_load_dword v1, off, s[8:11], 0");
    assert_eq!(found(&code), "note 7");
    assert_eq!(inserted(Settings::default(), &code).unwrap(), code);
    assert_eq!(found(&code.replace("s4, 0", "s4, 2")), "error 7");
}

#[test]
fn the_masks_say_whether_the_pending_lanes_are_touched() {
    let code = |then: &str, access: &str| {
        format!(
            "v_cmp_lt_f32 vcc, v3, v4|s_and_saveexec_b64 s[6:7], vcc|LOAD|{then}|{access}|s_endpgm"
        )
    };
    let (other_side, join) = ("s_andn2_b64 exec, s[6:7], exec", "s_or_b64 exec, exec, s[6:7]");
    assert_eq!(found(&code(other_side, "v_mov_b32 v1, 0")), "");
    assert_eq!(found(&code(join, "USE")), "error 5");
    assert_eq!(found_with(ALL_PATHS(), "gfx906", &code(join, "USE")), "warning 5");
    assert_eq!(found(&code("s_mov_b64 exec, s[10:11]", "USE")), "warning 5");
    assert_eq!(found(&code(other_side, "v_readlane_b32 s9, v1, 0")), "warning 5");
}

#[test]
fn a_count_in_a_register_counts_if_it_is_known() {
    let code = |set: &str| {
        format!("{set}|LOAD|global_load_dword v3, v[8:9], off|s_waitcnt_vmcnt s4, 0|USE|s_endpgm")
    };
    let outcomes = ["s_mov_b32 s4, 1", "s_mov_b32 s4, 2", "s_nop 0"]
        .map(|set| found_with(Settings::default(), "gfx1010", &code(set)));
    assert_eq!(outcomes, ["", "error 5", "error 5"]);
}

#[test]
fn a_relative_index_counts_if_it_is_known() {
    let relative = |index: u32, access: &str| {
        let code = format!("LOAD|s_mov_b32 m0, {index}|{access}|s_endpgm");
        found_with(Settings::default(), "gfx1010", &code)
    };
    assert_eq!([1, 2].map(|index| relative(index, "v_movrels_b32 v5, v0")), ["error 3", ""]);
    assert_eq!([0, 1].map(|index| relative(index, "v_movreld_b32 v1, v5")), ["error 3", ""]);
    let indexed = |index| {
        found(&format!(
            "LOAD|s_set_gpr_idx_on {index}, gpr_idx(SRC0)|v_mov_b32 v5, v0|s_set_gpr_idx_off|s_endpgm"
        ))
    };
    assert_eq!([1, 2].map(indexed), ["error 3", ""]);
}

#[test]
fn a_subroutine_returns_to_the_call_that_it_came_from() {
    let code = "s_call_b64 s[10:11], .Ls|USE|LOAD|s_call_b64 s[10:11], .Ls|WAIT|USE|s_endpgm|.Ls:|s_setpc_b64 s[10:11]";
    assert_eq!(found_with(ALL_PATHS(), "gfx906", code), "");
    assert_eq!(found(&code.replace("WAIT", "s_nop 0")), "error 6");
    assert_eq!(functions("gfx906", code)[0].loop_headers().count(), 0);
}

#[test]
fn computed_calls_coroutines_and_tables_are_followed() {
    let pointer = "s_getpc_b64 s[4:5]|.Lp:|s_add_u32 s4, s4, .Lg-.Lp|s_addc_u32 s5, s5, 0";
    let coroutine = format!(
        "{pointer}|s_swappc_b64 s[4:5], s[4:5]|LOAD|s_swappc_b64 s[4:5], s[4:5]|s_endpgm|.Lg:|USE|s_swappc_b64 s[4:5], s[4:5]|USE|s_setpc_b64 s[4:5]"
    );
    assert_eq!(found(&coroutine), "error 12");
    let table = format!(
        "{pointer}|s_load_dword s6, s[4:5], s9|s_waitcnt lgkmcnt(0)|s_add_u32 s4, s4, s6|LOAD|s_setpc_b64 s[4:5]|.La:|WAIT|.Lb:|USE|s_endpgm|.Lg:|.long .La-.Lg, .Lb-.Lg"
    );
    assert_eq!(found(&table), "error 13");
    assert_eq!(found(&table.replace(", .Lb-.Lg", "")), "");
    let stride = format!(
        "{pointer}|s_and_b32 s6, s9, 1|s_lshl_b32 s6, s6, 2|s_add_u32 s4, s4, s6|LOAD|s_setpc_b64 s[4:5]|.Lg:|WAIT|USE|s_endpgm"
    );
    assert_eq!(found(&stride), "error 12");
    assert_eq!(found(&stride.replace("s_and_b32", "s_or_b32")), "warning 9");
}

#[test]
fn a_callee_is_trusted_only_if_it_keeps_the_convention() {
    let code = |callee: &str| {
        format!(
            ".type k,@function|k:|s_call_b64 s[30:31], f|USE|s_endpgm|.type f,@function|f:|s_waitcnt 0|LOAD|{callee}|s_setpc_b64 s[30:31]"
        )
    };
    assert!(!functions("gfx906", &code("WAIT"))[0].attributes.borrows_code);
    assert!(found(&code("s_cbranch_scc1 .Lx|WAIT|.Lx:")).starts_with("error 4"));
}

#[test]
fn recursion_ends() {
    let code = "s_call_b64 s[10:11], .Lf|USE|s_endpgm|.Lf:|s_cbranch_scc1 .Lr|v_writelane_b32 v9, s10, m0|s_call_b64 s[10:11], .Lf|v_readlane_b32 s10, v9, m0|LOAD|.Lr:|s_setpc_b64 s[10:11]";
    assert_eq!(found(code), "error 2");
}

#[test]
fn a_shared_subroutine_is_edited_once_or_not_at_all() {
    let kernel = |name: &str, more: &str| {
        format!(".type {name},@function|{name}:|LOAD|{more}|s_call_b64 s[10:11], shared|s_endpgm")
    };
    let code = |more, wait| {
        format!("{}|{}|shared:|{wait}USE|s_setpc_b64 s[10:11]", kernel("a", ""), kernel("b", more))
    };
    assert_eq!(found(&code("", "")), "error 14, error 14");
    assert_eq!(inserted(Settings::default(), &code("", "")).unwrap(), code("", "WAIT|"));
    let differing = code("global_load_dword v3, v[8:9], off", "s_waitcnt vmcnt(2)|");
    assert!(
        inserted(Settings::default(), &differing)
            .unwrap_err()
            .starts_with("line 14 belongs to several")
    );
    let strict = code("global_load_dword v3, v[8:9], off", "WAIT|");
    assert_eq!(inserted(Settings { relax: true, ..Settings::default() }, &strict).unwrap(), strict);
}
