//! Code from later compilers, for later chips, in later containers.

use super::{findings, json, kernel, run, verdicts};

const NEWER: &str = ".ident \"AMD clang version 24.0.0git\"";

#[test]
fn what_only_an_old_release_asks_for_is_a_note_on_newer_code() {
    for (code, rule) in [
        ("v_mov_b32 v1, 0 | v_mov_b32_dpp v1, v2 row_shr:1", "dpp.any-operand"),
        ("ds_read_b32 v1, v0 | ds_read_b32 v1, v2", "lds.write-after-load"),
    ] {
        assert_eq!(findings("gfx942", code), [format!("3 warning {rule}")]);
        let newer = format!("{code} | {NEWER}");
        assert_eq!(findings("gfx942", &newer), [format!("3 note {rule}")]);
        assert_eq!(run(&["insert", "-"], &kernel("gfx942", &newer)).out, kernel("gfx942", &newer));
    }
    let race = format!("ds_read_b32 v1, v0 | v_mov_b32 v2, v1 | {NEWER}");
    assert_eq!(findings("gfx942", &race), ["3 error lds.read-after-load"]);
}

#[test]
fn only_llvm_23_is_trusted_on_conditional_branches() {
    let code = "global_store_b32 v[0:1], v2, off | s_cbranch_scc1 .La | .La: | v_mov_b32 v0, 0";
    assert_eq!(findings("gfx1250", code), ["5 warning replay.source-overwritten"]);
    assert_eq!(findings("gfx1250", &format!("{code} | .ident \"clang version 23.1.3\"")), [""; 0]);
}

#[test]
fn the_model_follows_translations() {
    let store = "global_store_b32 v[0:1], v2, off | global_store_b32 v[4:5], v6, off";
    let with = |between: &str| format!("{store} | {between} | v_mov_b32 v0, 0 | {NEWER}");
    assert_eq!(findings("gfx1250", &with("s_sleep 1")), ["5 warning replay.source-overwritten"]);
    assert_eq!(
        findings("gfx1250", &with("s_wait_xcnt 2"))[0],
        "5 warning replay.source-overwritten"
    );
    for cure in ["s_wait_xcnt 1", "s_wait_storecnt 0", "s_barrier_wait -1", "s_load_b32 s4, s[0:1]"]
    {
        assert!(
            findings("gfx1250", &with(cure)).iter().all(|it| !it.contains("warning")),
            "{cure}"
        );
    }
}

#[test]
fn halves_are_apart_for_memory_and_one_for_the_alu() {
    let loads = "global_load_d16_b16 v3, v5, s[4:5] | global_load_d16_hi_b16 v3, v5, s[4:5] | \
                 s_waitcnt vmcnt(1)";
    let then = |user: &str| findings("gfx1100", &format!("{loads} | {user}"));
    assert_eq!(then("ds_store_b16 v5, v3"), [""; 0]);
    for user in ["ds_store_b16_d16_hi v5, v3", "ds_store_b32 v5, v3", "v_mov_b16 v4.l, v3.l"] {
        assert_eq!(then(user)[0], "5 error vmem.read-after-load", "{user}");
    }
}

#[test]
fn an_invalidation_counts_on_gfx942() {
    let code =
        "global_load_dword v1, v0, s[0:1] | buffer_inv sc1 | s_waitcnt vmcnt(1) | v_mov_b32 v2, v1";
    assert_eq!(findings("gfx942", code), [""; 0]);
    assert_eq!(verdicts("gfx942", code), ["required"]);
}

#[test]
fn a_whole_kernel_for_gfx1250_needs_either_guard() {
    let descriptor = ".amdhsa_kernel k | .amdhsa_next_free_vgpr 1 | .amdhsa_next_free_sgpr 2 | \
                      .end_amdhsa_kernel";
    let starting = |code: &str| findings("gfx1250", &format!("{descriptor} | k: | {code}"));
    assert_eq!(starting("v_mov_b32 v0, 0"), ["7 warning errata.entry-unguarded"]);
    assert_eq!(starting("global_wb | v_nop"), [""; 0]);
    assert_eq!(
        starting("s_mov_b64 s[64:65], 0 | v_nop | global_prefetch_b8 v0, s[64:65]"),
        [""; 0]
    );
}

#[test]
fn operands_that_only_llvm_23_writes_are_read() {
    for (target, code) in
        [("gfx1200", "s_wait_event { export_ready: 1 }"), ("gfx1310", "s_barrier_leave 3")]
    {
        assert_eq!(run(&["check", "-"], &kernel(target, code)).status, 0, "{code}");
    }
}

#[test]
fn the_dropped_fence_is_named_and_cured() {
    let sample = "samples/fence_in_loop.s";
    let found = &json(&["check", sample], "")["findings"];
    assert_eq!(found[0]["rule"], "errata.fence-dropped-in-loop");
    assert_eq!((&found[0]["kind"], &found[0]["severity"]), (&"lds-race".into(), &"error".into()));
    assert_eq!(run(&["check", "-"], &run(&["insert", sample], "").out).status, 0);
}

#[test]
fn a_log_gives_the_dump_that_is_asked_for() {
    let dump = |banner: &str, wait: &str| {
        format!(
            "# *** IR Dump {banner} ***:\n# Machine code for function f: NoPHIs\n\nbb.0:\n  \
             $vgpr0 = DS_READ_B32_gfx9 $vgpr1, 0, 0, implicit $exec\n  {wait}\n  \
             $vgpr2 = V_MOV_B32_e32 $vgpr0, implicit $exec\n  S_ENDPGM 0\n\n\
             # End machine code for function f.\n\n"
        )
    };
    let log = dump("After SI Memory Legalizer (si-memory-legalizer)", "S_NOP 0")
        + &dump("After SI insert wait instructions (si-insert-waitcnts)", "S_WAITCNT .Lgkmcnt_0");
    let check = |more: &[&str]| run(&[&["check", "-", "--target", "gfx942"], more].concat(), &log);
    assert_eq!(check(&[]).status, 0);
    assert_eq!(check(&["--dump", "after:si-insert-waitcnts"]).status, 0);
    assert_eq!(check(&["--dump", "si-memory-legalizer"]).status, 1);
    let wrong = check(&["--dump", "greedy"]);
    assert_eq!(wrong.status, 2);
    assert!(
        wrong.err.contains("after:si-memory-legalizer, after:si-insert-waitcnts"),
        "{}",
        wrong.err
    );
}
