//! Small kernels, written as one line with ` | ` between instructions, and what is said of them.

use itertools::Itertools;

use crate::engine::{Analysis, Cause, Settings, Verdict, analyse};
use crate::load;

const LOAD_1: &str = "global_load_dword v1, v0, s[0:1]";
const LOAD_2: &str = "global_load_dword v2, v0, s[0:1]";
const LOAD_3: &str = "global_load_dword v3, v0, s[0:1]";
const STORE: &str = "global_store_dword v0, v9, s[0:1]";
const USE_1: &str = "v_mov_b32 v8, v1";
const USE_2: &str = "v_mov_b32 v8, v2";
const EXPERT: &str = "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2)";

fn analysed<T>(target: &str, code: &str, view: impl Fn(&Analysis<'_>) -> T) -> T {
    let code = code.replace(" | ", "\n");
    let text = format!(".amdgcn_target \"amdgcn-amd-amdhsa--{target}\"\n{code}\ns_endpgm\n");
    let loaded = load::from_bytes("kernel.s", text.as_bytes(), &load::Options::default()).unwrap();
    view(&analyse(&loaded.program.functions[0], Settings::default()))
}

/// Each missing wait as its instruction's number from 0, its severity and its rule.
#[track_caller]
fn check(target: &str, code: &str, expected: &str) {
    let found = analysed(target, code, |analysis| {
        let findings = analysis.findings.iter().sorted_by_key(|finding| finding.at);
        let mut lines = findings.filter_map(|finding| {
            let rule = match &finding.cause {
                Cause::InFlight(unmet, _) => unmet[0].rule,
                Cause::Need(needs) => needs[0].rule,
                _ => return None,
            };
            Some(format!("{} {} {}", finding.at.0, finding.severity.name(), rule.text().name))
        });
        lines.join(", ")
    });
    assert_eq!(found, expected, "{target}: {code}");
}

#[track_caller]
fn first_wait(target: &str, code: &str, expected: Verdict) {
    let verdict = analysed(target, code, |analysis| {
        analysis.judgements.values().find(|each| !each.counters.is_empty()).unwrap().verdict
    });
    assert_eq!(verdict, expected, "{target}: {code}");
}

#[test]
fn the_halves_of_a_flat_access_keep_their_order_with_their_like() {
    let (flat, buffer) =
        ("flat_load_dword v1, v[2:3]", "buffer_load_dword v1, v0, s[8:11], 0 offen");
    check("gfx704", &format!("{flat} | s_waitcnt lgkmcnt(0) | {buffer}"), "");
    check("gfx1030", &format!("{flat} | s_waitcnt lgkmcnt(0) | {buffer}"), "");
    check("gfx704", &format!("{flat} | {flat}"), "1 error flat.write-after-load");
    check("gfx1030", &format!("{buffer} | {flat}"), "1 warning vmem.write-after-load");
    check("gfx1030", &format!("ds_read_b32 v1, v0 | {flat}"), "1 error lds.write-after-load");
}

#[test]
fn only_a_compiler_says_that_samples_overtake_each_other() {
    let sample = "image_sample v1, v[2:3], s[4:11], s[12:15] dmask:0x1 dim:SQ_RSRC_IMG_2D";
    let twice = format!("{sample} | {sample}");
    check("gfx1100", &twice, "");
    check("gfx1150", &twice, "1 warning vmem.write-after-load");
    check("gfx11-generic", &twice, "1 warning vmem.write-after-load");
    check("gfx1150", &format!("{LOAD_1} | {sample}"), "1 error vmem.write-after-load");
    check("gfx1150", &format!("{sample} | {LOAD_1}"), "1 error vmem.write-after-load");
}

#[test]
fn loads_into_other_lanes_need_no_order() {
    check("gfx1200", &format!("{LOAD_1} | s_not_b32 exec_lo, exec_lo | {LOAD_1}"), "");
    let mask = "s_mov_b32 exec_lo, s9";
    check("gfx1200", &format!("{LOAD_1} | {LOAD_1}"), "1 error vmem.write-after-load");
    check("gfx1200", &format!("{LOAD_1} | {mask} | {LOAD_1}"), "2 warning vmem.write-after-load");
    check("gfx1200", &format!("{LOAD_1} | {mask} | {USE_1}"), "2 error vmem.read-after-load");
}

#[test]
fn an_access_that_may_be_skipped_is_not_counted_on() {
    let under = |on: &str, count: u32| {
        format!("{LOAD_1} | {on} | {STORE} | s_setvskip 0, 0 | s_waitcnt vmcnt({count}) | {USE_1}")
    };
    let target = "gfx942:xnack-";
    for on in [
        "s_setvskip s8, 0",
        "s_setreg_b32 hwreg(HW_REG_MODE), s8",
        "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 28, 1), 1",
        "s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0x100003f0",
    ] {
        check(target, &under(on, 1), "5 warning vmem.read-after-load");
        check(target, &under(on, 2), "5 error vmem.read-after-load");
        first_wait(target, &under(on, 0), Verdict::Required);
    }
    for off in [
        "s_setvskip 0, 0",
        "s_setreg_b32 hwreg(HW_REG_MODE, 0, 28), s8",
        "s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0x3f0",
    ] {
        check(target, &under(off, 1), "");
    }
}

#[test]
fn accesses_that_are_skipped_together_count_for_each_other() {
    let (on, end) = ("s_setvskip s8, 0", format!("s_waitcnt vmcnt(1) | {USE_1}"));
    check("gfx900:xnack-", &format!("{on} | {LOAD_1} | {LOAD_2} | {end}"), "");
    check(
        "gfx900:xnack-",
        &format!("{on} | {LOAD_1} | s_setvskip s8, 1 | {LOAD_2} | {end}"),
        "5 warning vmem.read-after-load",
    );
    // The first load into v1 is still out if the second never was.
    check(
        "gfx900:xnack-",
        &format!("{LOAD_1} | {on} | {LOAD_1} | {LOAD_2} | s_setvskip 0, 0 | {end}"),
        "6 warning vmem.read-after-load",
    );
}

#[test]
fn the_global_wave_barrier_must_stand_alone_where_a_manual_says_so() {
    let code = "ds_gws_barrier v0 gds | v_mov_b32 v1, 0";
    check("gfx1100", code, "0 error gds.finish-at-once");
    check("gfx1030", code, "0 warning gds.finish-at-once");
}

#[test]
fn exports_are_in_order_only_within_a_kind() {
    let pair = |first, second| {
        let exports = format!("exp {first} v0, off, off, off | exp {second} v1, off, off, off");
        format!("{exports} | s_waitcnt expcnt(1) | v_mov_b32 v0, 0")
    };
    for (target, first, second) in [
        ("gfx1030", "prim", "mrt0"),
        ("gfx1030", "pos0", "param0"),
        ("gfx1100", "mrtz", "mrt0"),
        ("gfx1200", "mrt1", "dual_src_blend0"),
    ] {
        check(target, &pair(first, second), "3 error source.overwritten");
    }
    check("gfx1030", &pair("mrtz", "mrt0"), "");
    check("gfx1100", &pair("pos0", "pos1"), "");
    check("gfx1200", &pair("dual_src_blend0", "dual_src_blend1"), "");
}

#[test]
fn an_answer_is_not_in_order_with_other_messages() {
    let ask = "s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)";
    let end = "s_waitcnt lgkmcnt(1) | s_mov_b32 s2, s0";
    let interrupt = "s_sendmsg sendmsg(MSG_INTERRUPT)";
    check("gfx1100", &format!("{ask} | {interrupt} | {end}"), "3 error message.result");
    check("gfx1100", &format!("{ask} | {} | {end}", ask.replace("s0", "s1")), "");
}

#[test]
fn scratch_memory_is_not_given_away_under_a_store() {
    let (store, message) =
        ("scratch_store_b32 off, v0, s2", "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)");
    let rule = "exit.dealloc-before-scratch-store";
    check("gfx1200", &format!("{store} | {message}"), &format!("1 warning {rule}"));
    check("gfx1250", &format!("{store} | {message}"), &format!("1 error {rule}"));
    check("gfx1200", &format!("{store} | s_wait_storecnt 0 | {message}"), "");
    first_wait("gfx1200", &format!("{store} | s_wait_storecnt 0 | {message}"), Verdict::Required);
    check("gfx1100", &format!("flat_store_b32 v[0:1], v2 | {message}"), &format!("1 note {rule}"));
    check(
        "gfx1100",
        &format!("s_swappc_b64 s[30:31], s[4:5] | {message}"),
        &format!("1 warning {rule}"),
    );
}

#[test]
fn expert_scheduling_is_followed_where_the_code_switches_it_on() {
    let (on, write) = (format!("{EXPERT}, 2"), "v_mov_b32 v9, 1");
    check("gfx1250", &format!("{on} | {write} | {STORE}"), "2 error expert.alu-result");
    check("gfx1200", &format!("{on} | {write} | {STORE}"), "2 warning expert.alu-result");
    let wait = "s_wait_alu depctr_va_vdst(1)";
    check("gfx1250", &format!("{on} | {write} | v_mov_b32 v8, 1 | {wait} | {STORE}"), "");

    let store = "ds_store_b32 v0, v9";
    check("gfx1250", &format!("{on} | {store} | {write}"), "2 error expert.source-overwritten");
    check("gfx1250", &format!("{on} | {store} | s_wait_alu depctr_vm_vsrc(0) | {write}"), "");
    check("gfx1250", &format!("{on} | {store} | s_wait_dscnt 0 | {write}"), "");
}

#[test]
fn an_old_unread_load_is_a_warning_only_where_shipped_code_has_it() {
    let after =
        |later: usize| format!("{LOAD_1} | {}v_mov_b32 v1, 0", format!("{STORE} | ").repeat(later));
    check("gfx942:xnack-", &after(16), "17 warning vmem.unread-load-overwritten");
    check("gfx942:xnack-", &after(15), "16 error vmem.write-after-load");
    check("gfx90a:xnack-", &after(16), "17 error vmem.write-after-load");
}

#[test]
fn one_missing_wait_is_one_finding() {
    let (target, first) = ("gfx900:xnack-", "2 error vmem.read-after-load");
    check(target, &format!("{LOAD_1} | {LOAD_2} | {USE_1} | {USE_2}"), first);
    check(target, &format!("{LOAD_1} | {LOAD_2} | {USE_1} | v_mov_b32 v2, 0"), first);
    check(
        target,
        &format!("{LOAD_1} | {LOAD_2} | v_mov_b32 v1, 0 | {USE_2}"),
        "2 error vmem.write-after-load, 3 error vmem.read-after-load",
    );
    check(
        target,
        &format!("{LOAD_1} | s_cbranch_scc0 .Lelse | {USE_1} | s_endpgm | .Lelse: | {USE_1}"),
        first,
    );
    check(
        target,
        &format!("{LOAD_1} | {LOAD_2} | {USE_1} | s_waitcnt vmcnt(1) | {USE_2}"),
        &format!("{first}, 4 error vmem.read-after-load"),
    );
    check(
        target,
        &format!("{LOAD_1} | {LOAD_3} | {USE_1} | {LOAD_2} | {USE_2}"),
        &format!("{first}, 4 error vmem.read-after-load"),
    );
}

#[test]
fn a_lone_drain_between_plain_loads_is_no_fence() {
    let around = |before: &str, wait: &str, after: &str| {
        format!("{LOAD_1} | {before} | s_waitcnt {wait} | {USE_1} | {after} | s_waitcnt vmcnt(0)")
    };
    let (target, drain) = ("gfx90a:xnack-", "vmcnt(0)");
    first_wait(target, &around(LOAD_2, drain, LOAD_3), Verdict::Strict);
    let (coherent, atomic) = (format!("{LOAD_2} glc"), "global_atomic_add v0, v9, s[0:1]");
    for sign in [STORE, atomic, &coherent, &format!("{LOAD_2} | s_barrier")] {
        first_wait(target, &around(sign, drain, LOAD_3), Verdict::Ordering);
        first_wait(
            target,
            &around(LOAD_2, drain, &format!("{LOAD_3} | {sign}")),
            Verdict::Ordering,
        );
    }
    first_wait(target, &around(LOAD_2, drain, "ds_read_b32 v3, v0"), Verdict::Ordering);
    first_wait(target, &around(LOAD_2, "vmcnt(0) lgkmcnt(0)", LOAD_3), Verdict::Ordering);
}

#[test]
fn a_use_counts_at_any_distance() {
    let far = |end: &str| {
        let way =
            (0..250).map(|at| format!("{}.L{at}: | ", "s_mov_b32 s9, 0 | ".repeat(100))).join("");
        format!("{LOAD_1} | s_waitcnt vmcnt(0) | {way}{end}")
    };
    first_wait("gfx900:xnack-", &far(USE_1), Verdict::Required);
    first_wait("gfx900:xnack-", &far(USE_2), Verdict::Strict);
}
