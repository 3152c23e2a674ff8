//! What is said of the user's own text, through the library. Lines are parted by ` | `.

use itertools::Itertools;

use crate::{Analysis, Code, Options, Severity, Verdict};

const LOADS: &str = "global_load_dword v1, v0, s[0:1] | global_load_dword v2, v0, s[0:1]";

fn analysed(target: &str, policy: &str, lines: &[&str]) -> Analysis {
    let code = lines.iter().chain(&["s_endpgm"]).join("\n");
    let options = Options::default().target(target).policy(policy);
    Code::from_bytes("k.s", code.as_bytes(), &options).unwrap().analyse(0).unwrap()
}

/// Each line that is too weak, as `line: cure`. With the cures in, nothing may be left to find.
#[track_caller]
fn cures(target: &str, code: &str) -> String {
    let lines = code.split(" | ").collect_vec();
    let mut weak = analysed(target, "safe", &lines).explanations();
    weak.retain(|each| each.verdict == Verdict::TooWeak);
    let mut cured = lines.iter().map(ToString::to_string).collect_vec();
    for each in &weak {
        assert_eq!(each.written.as_deref(), Some(lines[each.line as usize - 1]));
        assert!(each.reasons[0].consumer_line.is_some());
        cured[each.line as usize - 1] = each.cure.join("\n");
    }
    if !weak.is_empty() {
        let cured = analysed(target, "safe", &cured.iter().map(String::as_str).collect_vec());
        let faults = cured.findings().into_iter().filter(|each| each.severity < Severity::Note);
        assert_eq!(faults.collect_vec(), []);
    }
    weak.iter().map(|each| format!("{}: {}", each.line, each.cure.join("; "))).join(", ")
}

#[test]
fn a_count_that_lets_its_load_through_is_too_weak() {
    let after_loads = |rest: &str| cures("gfx900", &format!("{LOADS} | {rest}"));
    assert_eq!(after_loads("s_waitcnt vmcnt(1) | v_mov_b32 v8, v2"), "3: s_waitcnt vmcnt(0)");
    assert_eq!(after_loads("s_waitcnt vmcnt(5) | v_mov_b32 v8, v1"), "3: s_waitcnt vmcnt(1)");
    assert_eq!(after_loads("s_waitcnt vmcnt(1) | v_mov_b32 v2, 0"), "3: s_waitcnt vmcnt(0)");
    assert_eq!(
        after_loads("s_waitcnt lgkmcnt(0) | v_mov_b32 v8, v2"),
        "3: s_waitcnt vmcnt(0) lgkmcnt(0)"
    );
    assert_eq!(
        after_loads("s_waitcnt vmcnt(1) | s_waitcnt lgkmcnt(0) | v_mov_b32 v8, v2"),
        "3: s_waitcnt vmcnt(0)"
    );
    assert_eq!(after_loads("s_waitcnt vmcnt(1) | v_mov_b32 v8, v2 ; waitscope: allow"), "");
    let split = "global_load_b32 v1, v0, s[0:1] | ds_load_b32 v2, v0 | s_wait_loadcnt 1 \
                 | s_wait_dscnt 0 | v_add_f32 v3, v1, v2";
    assert_eq!(cures("gfx1200", split), "3: s_wait_loadcnt 0x0");
}

#[test]
fn a_wait_further_up_is_too_weak_unless_it_has_other_work() {
    let after_wait =
        |rest: &str| cures("gfx900", &format!("{LOADS} | s_waitcnt vmcnt(1) | {rest}"));
    for between in ["v_mov_b32 v9, 0", "global_load_dword v3, v0, s[0:1]", "s_branch on | on:"] {
        assert_eq!(after_wait(&format!("{between} | v_mov_b32 v8, v2")), "3: s_waitcnt vmcnt(0)");
    }
    assert_eq!(after_wait("v_mov_b32 v8, v1 | v_mov_b32 v8, v2"), "");
    assert_eq!(after_wait("global_load_dword v3, v0, s[0:1] | v_mov_b32 v8, v3"), "");
}

#[test]
fn the_wait_before_a_loop_is_too_weak_and_not_its_neighbour_inside() {
    let code = "global_load_dword v1, v0, s[0:1] | s_waitcnt vmcnt(1) | again: | ds_read_b32 v2, v0 \
                | s_waitcnt lgkmcnt(0) | v_add_f32 v3, v1, v2 | global_store_dword v0, v3, s[0:1] \
                | s_cbranch_scc1 again";
    assert_eq!(cures("gfx900:xnack-", code), "2: s_waitcnt vmcnt(0)");
}

#[test]
fn a_flat_load_takes_both_counts() {
    let code = "flat_load_dword v1, v[2:3] | s_waitcnt vmcnt(0) | v_mov_b32 v4, v1";
    assert_eq!(cures("gfx900", code), "2: s_waitcnt vmcnt(0) lgkmcnt(0)");
}

#[test]
fn a_wait_that_only_llvm_would_tighten_is_changed_and_not_too_weak() {
    let code = "s_load_dword s4, s[0:1], 0 | ds_read_b32 v1, v0 | ds_read_b32 v2, v0 \
                | s_waitcnt lgkmcnt(1) | v_mov_b32 v3, v1";
    assert_eq!(cures("gfx900", code), "");
    let wait =
        analysed("gfx900", "safe", &code.split(" | ").collect_vec()).explanations().remove(0);
    assert_eq!(wait.written.as_deref(), Some("s_waitcnt lgkmcnt(1)"));
    assert!(wait.message.starts_with("The passes make this `s_waitcnt lgkmcnt(0)`."));
}

#[test]
fn the_verdict_is_about_the_file_under_any_policy() {
    let code = include_str!("../../samples/lds_dma_race.s");
    for policy in ["safe", "llvm22", "tight"] {
        let code = Code::from_bytes("k.s", code.as_bytes(), &Options::default().policy(policy));
        let waits = code.unwrap().analyse(0).unwrap().explanations();
        let weak = waits.iter().filter(|each| each.verdict == Verdict::TooWeak).collect_vec();
        assert_eq!(weak.iter().map(|each| each.line).collect_vec(), [107, 112, 114, 116, 118, 120]);
        assert_eq!(weak[1].written.as_deref(), Some("s_waitcnt lgkmcnt(6)"));
        assert_eq!(weak[1].cure, ["s_waitcnt lgkmcnt(4)"]);
    }
}

#[test]
fn a_short_nop_a_weak_depctr_and_a_weak_field_are_too_weak() {
    let dpp = "v_add_f32 v1, v0, v0 | s_nop 0 | v_mov_b32_dpp v2, v1 row_shr:1";
    assert_eq!(cures("gfx900", dpp), "2: s_nop 1");
    let matrix = "v_mfma_f32_32x32x2f32 a[0:15], v0, v1, a[0:15] | s_nop 7 | v_mov_b32 v9, 0 \
                  | v_accvgpr_read_b32 v2, a0";
    assert_eq!(cures("gfx90a", matrix), "2: s_nop 15; s_nop 1");
    for fix in ["s_waitcnt_depctr depctr_va_vdst(1)", "s_nop 3"] {
        let code = format!("v_exp_f32 v1, v0 | {fix} | v_add_f32 v2, v1, v1");
        assert_eq!(cures("gfx1100", &code), "2: s_waitcnt_depctr depctr_va_vdst(0)");
    }
    let interpolation = "lds_param_load v1, attr0.x | lds_param_load v2, attr0.y \
                         | v_interp_p10_f32 v3, v2, v0, v2 wait_exp:1";
    assert_eq!(cures("gfx1100", interpolation), "3: v_interp_p10_f32 v3, v2, v0, v2 wait_exp:0");
    let parameter = "v_add_f32 v3, v1, v1 | lds_param_load v1, attr0.x wait_vdst:15";
    assert_eq!(cures("gfx1100", parameter), "2: lds_param_load v1, attr0.x wait_vdst:0");
}

#[test]
fn what_is_too_weak_is_not_also_called_needless() {
    let lines = format!("{LOADS} | s_waitcnt vmcnt(2) | v_mov_b32 v9, 0 | v_mov_b32 v8, v1");
    let findings = analysed("gfx900", "safe", &lines.split(" | ").collect_vec()).findings();
    assert_eq!(findings.iter().map(|each| each.line).collect_vec(), [5]);
}

#[test]
fn the_only_wait_for_a_load_is_not_idle_because_the_passes_would_add_another() {
    let code =
        "global_load_dword v1, v0, s[0:1] | s_barrier | s_waitcnt vmcnt(0) | v_mov_b32 v3, v1";
    let analysis = analysed("gfx900", "safe", &code.split(" | ").collect_vec());
    let waits = analysis.explanations().into_iter().map(|it| (it.line, it.inserted, it.verdict));
    assert!(waits.into_iter().contains(&(3, false, Verdict::Required)));
    assert!(analysis.findings().iter().all(|finding| finding.line != 3));
}

#[test]
fn a_write_is_never_called_a_read() {
    let load = "global_load_dword v1, v0, s[0:1]";
    let cases = [
        ("gfx900", load, "v_add_f32 v1, v1, v0", "reads v1"),
        ("gfx900", load, "v_mov_b32 v1, 0", "overwrites v1"),
        ("gfx900", load, "v_mac_f32 v1, v0, v0", "reads and overwrites v1"),
        ("gfx900", load, "buffer_atomic_add v1, off, s[4:7], 0 glc", "reads and overwrites v1"),
        (
            "gfx900",
            "ds_read_b32 v1, v0",
            "global_atomic_add v1, v0, v2, s[0:1] glc",
            "overwrites v1",
        ),
        ("gfx900", load, "v_mov_b32_dpp v1, v2 row_shr:1", "overwrites v1"),
        ("gfx900", load, "v_writelane_b32 v1, s0, 0", "overwrites v1"),
        ("gfx900", load, "v_mad_mixhi_f16 v1, v0, v0, v0", "overwrites v1"),
        ("gfx900", load, "ds_read_u16_d16_hi v1, v0", "overwrites v1"),
        ("gfx900", load, "global_store_dword v0, v1, s[0:1]", "reads v1"),
        ("gfx803", "ds_read_b32 v1, v0", "v_movreld_b32 v1, v0", "overwrites v1"),
        ("gfx900", "s_load_dword s4, s[0:1], 0", "s_bitset1_b32 s4, 3", "overwrites s4"),
        ("gfx900", "s_load_dword s4, s[0:1], 0", "s_movreld_b32 s4, s5", "overwrites s4"),
        ("gfx900", "exp mrt0 v1, v1, v1, v1", "v_add_f32 v1, v1, v0", "overwrites v1"),
        ("gfx900", "exp mrt0 v1, v1, v1, v1", "s_not_b64 exec, exec", "overwrites exec"),
        (
            "gfx600",
            "buffer_store_dword v1, off, s[4:7], 0",
            "v_mac_f32 v1, v0, v0",
            "overwrites v1",
        ),
        ("gfx942", "global_load_lds_dword v0, s[0:1]", "ds_write_b32 v1, v2", "writes LDS"),
        ("gfx942", "global_load_lds_dword v0, s[0:1]", "ds_add_u32 v1, v2", "updates LDS"),
    ];
    for (target, producer, consumer, access) in cases {
        let message = &analysed(target, "safe", &[producer, consumer]).findings()[0].reason.message;
        assert!(message.starts_with(&format!("Line 2 {access}")), "{consumer}: {message}");
    }
}
