//! What a library's CI needs of `check`: baselines, settings, levels and short forms.
#![cfg(test)]

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use super::{LOAD, RACE, json, kernel, run, shell};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[test]
fn a_baseline_follows_moved_lines_and_folders_and_accepts_nothing_new() {
    let faulty = kernel("gfx900", RACE);
    let root = folder(&[("a/k.s", &faulty), ("b/k.s", &kernel("gfx900", LOAD))]);
    shell("waitscope check \"$PWD\" --format json > .base", root.path());
    let after = |a: &str, b: &str| {
        fs::write(root.path().join("a/k.s"), kernel("gfx900", a)).unwrap();
        fs::write(root.path().join("b/k.s"), kernel("gfx900", b)).unwrap();
        let outcome = shell("waitscope check a b --baseline .base --format json", root.path());
        let report: Value = serde_json::from_str(&outcome.out).unwrap();
        let count = |list: &Value| list.as_array().unwrap().len();
        (outcome.status, count(&report["findings"]), count(&report["baseline"]["gone"]))
    };
    assert_eq!(after(&format!("v_mov_b32 v9, 0 | ; moved | {RACE}"), LOAD), (0, 0, 0));
    assert_eq!(after(&format!("{RACE} | {RACE}"), LOAD), (1, 1, 0));
    assert_eq!(after(&RACE.replace("v2", "v3"), LOAD), (1, 1, 1));
    assert_eq!(after(LOAD, LOAD), (0, 0, 1));
    assert_eq!(after(LOAD, RACE), (1, 1, 1));
    let alone = shell("waitscope check b/k.s --baseline .base", root.path());
    assert!(
        alone.status == 1 && alone.out.contains("b/k.s:3:3: error") && alone.out.contains("0 gone")
    );
    let wrong = shell("waitscope check a --baseline a/k.s", root.path());
    assert!(wrong.status == 2 && wrong.err.contains("no report"), "{}", wrong.err);
}

#[test]
fn stored_baselines_still_match() {
    for stored in [
        "tests/commands/baselines/without-fingerprints.json",
        "tests/commands/baselines/version-1.json",
    ] {
        let outcome = run(&["check", "samples/too_weak.s", "--baseline", stored], "");
        assert!(
            outcome.status == 0 && outcome.out.contains("1 in the baseline, 0 gone"),
            "{stored}"
        );
    }
}

#[test]
fn sarif_keeps_the_errors_and_says_what_it_leaves_out() {
    let code = kernel("gfx900", &format!("{}{RACE}", "s_nop 0 | v_nop | ".repeat(5001)));
    let sarif: Value =
        serde_json::from_str(&run(&["check", "-", "--format=sarif"], &code).out).unwrap();
    let (results, notices) = (
        &sarif["runs"][0]["results"],
        &sarif["runs"][0]["invocations"][0]["toolExecutionNotifications"],
    );
    assert_eq!((results.as_array().unwrap().len(), &results[0]["level"]), (5000, &"error".into()));
    assert_eq!(
        results[0]["partialFingerprints"]["waitscope/v1"],
        json(&["check", "-"], &code)["findings"][0]["fingerprint"]
    );
    assert!(notices[0]["message"]["text"].as_str().unwrap().contains("leaves out"));
}

#[test]
fn a_rule_is_denied_and_lesser_findings_are_hidden() {
    let code = kernel("gfx900", "s_waitcnt vmcnt(0)");
    let short = |flags: &[&str], code: &str| {
        let outcome = run(&[&["check", "-", "--format=short"], flags].concat(), code);
        (outcome.status, outcome.out.split(": ").take(2).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(short(&[], &code), (0, "<stdin>:2:3 note".into()));
    assert_eq!(short(&["--severity=warning"], &code), (0, String::new()));
    assert_eq!(
        short(&["--severity=error", "--deny=excess.wait"], &code),
        (1, "<stdin>:2:3 error".into())
    );
    assert_eq!(
        short(&["--severity=error"], &kernel("gfx900", "v_frob v1")),
        (1, "<stdin>:2:3 warning".into())
    );
    assert_eq!(short(&["--deny=excess"], &code).0, 2);
}

#[test]
fn settings_are_found_upward_and_flags_overrule_them() {
    let code = ".include \"n.inc\"\nds_read_b32 v1, v0\ns_waitcnt lgkmcnt(N)\nv_mov_b32 v2, v1\ns_endpgm\n";
    let settings = include_str!("settings-1.toml");
    let root = folder(&[
        ("waitscope.toml", settings),
        ("inc/n.inc", "\n"),
        ("new/k.s", code),
        ("old/deep/k.s", code),
    ]);
    let first = |line: &str, field: &str| {
        let outcome = shell(&format!("cd new; waitscope check {line} --format json"), root.path());
        serde_json::from_str::<Value>(&outcome.out)
            .unwrap()
            .pointer(field)
            .cloned()
            .unwrap_or_default()
    };
    assert_eq!(first("k.s", "/functions/0/target"), "gfx942");
    assert_eq!(first("k.s", "/findings/0"), Value::Null);
    assert_eq!(first("k.s --defsym N=1", "/findings/0/severity"), "error");
    assert_eq!(first("k.s --target gfx90a", "/functions/0/target"), "gfx90a");
    assert_eq!(first("../old", "/functions/0/target"), "gfx908");
    assert_eq!(first("../old", "/findings/0/severity"), "warning");
    assert_eq!(first("../old --deny lds.read-after-load", "/findings/0/severity"), "error");
    assert_eq!(shell("waitscope explain new/k.s", root.path()).status, 0);
}

#[test]
fn a_fault_in_the_settings_is_named_once() {
    let cases = [
        ("\u{feff}target = \"gfx942\"\r\ntraget = 1", ":2:1: unknown field `traget`"),
        (
            "[[files]]\nglob = \"other/*\"\n[files.rules]\n\"excess.wiat\" = \"allow\"",
            ":4:1: no rule is called",
        ),
        ("[[files]]\ntarget = \"gfx942\"", "needs a `glob`"),
        ("workgroup = [64, 64]", ":1:13: a workgroup has"),
        ("target = \"gfx1\"", ":1:10: "),
        ("version = 2\nlater = 1", "format version 2"),
        ("include = [", ":1:"),
    ];
    for (settings, expected) in cases {
        let code = kernel("gfx900", LOAD);
        let root = folder(&[("waitscope.toml", settings), ("a.s", &code), ("b.s", &code)]);
        let outcome = shell("waitscope check .", root.path());
        assert_eq!(
            (outcome.status, outcome.err.matches(expected).count()),
            (2, 1),
            "{}",
            outcome.err
        );
    }
}

#[test]
fn only_a_comment_with_nothing_to_allow_is_stale() {
    let allowed = |code: &str| super::findings("gfx900", &code.replace('!', "; waitscope: allow"));
    assert_eq!(allowed("v_mov_b32 v2, v1 !"), ["2 note input.stale-allow"]);
    for needed in [
        &*format!("{RACE} ! | v_mov_b32 v3, v1 !"),
        "v_mov_b32 v1, v0 | v_mov_b32_dpp v2, v1 row_shr:1 !",
        "s_waitcnt vmcnt(0) !",
    ] {
        assert_eq!(allowed(needed), [""; 0], "{needed}");
    }
}
