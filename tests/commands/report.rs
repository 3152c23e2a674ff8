//! What `check` says of a whole run.

use super::{RACE, json, kernel, run};

#[test]
fn repeats_are_grouped_and_counted_by_rule_with_errors_last() {
    let select = "v_cmp_lt_u32 vcc, v0, v9 | v_cndmask_b32 v2, v3, v4, vcc | ";
    let text = kernel("gfx942", &(select.repeat(20) + RACE));
    let out = run(&["check", "-"], &text).out;
    assert!(out.starts_with("error[vmem.read-after-load]"), "{out}");
    assert_eq!(out.matches("warning[").count(), 3);
    expect_test::expect![[r#"
        17 more warnings of valu.sgpr-after-valu:
          <stdin>:9, 11, 13, 15, 17, 19, 21, 23, 25, 27 in main
          and 7 more; --ungrouped shows each

        20 warning valu.sgpr-after-valu
         1 error   vmem.read-after-load
        1 error and 20 warnings in 43 instructions
    "#]]
    .assert_eq(&out[out.find("17 more").unwrap()..]);
    assert_eq!(run(&["check", "-", "--ungrouped"], &text).out.matches("warning[").count(), 20);
}

#[test]
fn code_that_was_not_judged_shows_in_the_status() {
    for (code, rule) in [
        ("s_cbranch_scc1 .Lelsewhere", "input.not-followed"),
        ("v_frobnicate v1", "input.unknown-instruction"),
    ] {
        let text = kernel("gfx900", code);
        let outcome = run(&["check", "-"], &text);
        assert_eq!(outcome.status, 1, "{code}");
        assert!(outcome.out.ends_with("some of the code could not be judged\n"), "{}", outcome.out);
        assert_eq!(run(&["check", "-", "--allow", rule], &text).status, 0);
    }
}

#[test]
fn inline_assembly_in_mir_is_not_judged() {
    let status = |code: &str| {
        let head = "name: f\nmachineFunctionInfo: { isEntryFunction: true }\nbody: |\n  bb.0:";
        let text = format!("---\n{head}\n    INLINEASM &\"{code}\", 1\n    S_ENDPGM 0\n...\n");
        run(&["check", "-", "--target", "gfx900"], &text).status
    };
    assert_eq!([status("; a comment"), status("v_mov_b32 v0, v1")], [0, 1]);
}

#[test]
fn a_folder_run_names_what_it_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    std::fs::create_dir(path(".git")).unwrap();
    for name in ["clean.s", ".hidden.s", ".git/inner.s"] {
        std::fs::write(path(name), kernel("gfx900", "v_mov_b32 v0, 0")).unwrap();
    }
    std::fs::write(path("notes.txt"), "Dear reader, this is no kernel.\n").unwrap();
    let out = run(&["check", &path("")], "").out;
    assert_eq!(
        out,
        "no findings in 2 instructions; passed over 3 files (hidden, or not GPU code)\n"
    );
    let passed = [".git", ".hidden.s", "notes.txt"].map(path);
    assert_eq!(json(&["check", &path("")], "")["passed_over"], serde_json::json!(passed));
}

#[test]
fn a_finding_in_an_included_file_names_that_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let (load, add) = RACE.split_once(" | ").unwrap();
    std::fs::write(path("body.inc"), format!("\n\n\n\n{add}\n")).unwrap();
    std::fs::write(path("k.s"), kernel("gfx900", &format!("{load} | .include \"body.inc\"")))
        .unwrap();

    let finding = &json(&["check", &path("k.s")], "")["findings"][0];
    assert_eq!((&finding["file"], &finding["line"]), (&path("body.inc").into(), &5.into()));
    assert_eq!(
        (&finding["producer_file"], &finding["producer_line"]),
        (&path("k.s").into(), &2.into())
    );
    let text = run(&["check", &path("k.s")], "").out;
    assert!(text.contains("body.inc:5:1") && text.contains("Line 5 of body.inc"), "{text}");
    let sarif = run(&["check", &path("k.s"), "--format", "sarif"], "").out;
    let result =
        &serde_json::from_str::<serde_json::Value>(&sarif).unwrap()["runs"][0]["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert!(place["artifactLocation"]["uri"].as_str().unwrap().ends_with("body.inc"));
    assert_eq!(place["region"]["startLine"], 5);
}

#[test]
fn waves_in_different_code_each_need_the_barrier() {
    let cure = |after_write: &str| {
        let code = format!(
            "v_readfirstlane_b32 s4, v0 | v_and_b32 v1, 63, v0 | v_lshlrev_b32 v1, 2, v1 | s_cmp_eq_u32 s4, 0 \
             | s_cbranch_scc0 1f | ds_write_b32 v1, v0 | {after_write} | 1: | ds_read_b32 v2, v1"
        );
        let report = json(&["check", "-", "--workgroup", "128"], &kernel("gfx90a", &code));
        report["findings"][0]["details"][1].as_str().unwrap().to_owned()
    };
    assert!(
        cure("s_endpgm").ends_with("each needs one: after a wait for line 7, and before line 10.")
    );
    assert!(cure("s_nop 0").ends_with("One before line 10 would do, after a wait for line 7."));
}
