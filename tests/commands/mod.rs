//! `explain`, `check` and `insert`, as a script sees them.

#[cfg(unix)]
mod adoption;
#[cfg(unix)]
mod bad_input;
mod disassemble;
mod evidence;
#[cfg(unix)]
mod manual;
mod newer;
mod report;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_waitscope");

struct Outcome {
    status: i32,
    out: String,
    err: String,
}

#[cfg(test)]
fn run(arguments: &[&str], input: &str) -> Outcome {
    finish(Command::new(PROGRAM).args(arguments), input)
}

/// Runs a line of `sh` in this folder, with waitscope on the PATH.
#[cfg(test)]
#[cfg(unix)]
fn shell(line: &str, folder: &Path) -> Outcome {
    let path = format!(
        "{}:{}",
        Path::new(PROGRAM).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    finish(Command::new("sh").args(["-c", line]).env("PATH", path).current_dir(folder), "")
}

#[cfg(test)]
fn finish(command: &mut Command, input: &str) -> Outcome {
    let mut child = command
        .env("NO_COLOR", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that reads no input may be gone before it is written.
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let done = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: done.status.code().unwrap(), out: text(done.stdout), err: text(done.stderr) }
}

#[cfg(test)]
fn json(arguments: &[&str], input: &str) -> Value {
    serde_json::from_str(&run(&[arguments, &["--format", "json"]].concat(), input).out).unwrap()
}

/// The instructions on lines 2 and up of a kernel for this target.
fn kernel(target: &str, code: &str) -> String {
    let lines = code.split(" | ").map(|line| format!("  {line}\n")).collect::<Vec<_>>().concat();
    format!(".amdgcn_target \"amdgcn-amd-amdhsa--{target}\"\n{lines}  s_endpgm\n")
}

/// Each finding as `line severity rule`.
#[cfg(test)]
fn findings(target: &str, code: &str) -> Vec<String> {
    let report = json(&["check", "-"], &kernel(target, code));
    let describe = |each: &Value| {
        format!("{} {} {}", each["line"], each["severity"], each["rule"]).replace('"', "")
    };
    report["findings"].as_array().unwrap().iter().map(describe).collect()
}

#[cfg(test)]
fn verdicts(target: &str, code: &str) -> Vec<String> {
    let report = json(&["explain", "-"], &kernel(target, code));
    let waits = report["waits"].as_array().unwrap();
    waits.iter().map(|wait| wait["verdict"].as_str().unwrap().to_owned()).collect()
}

const LOAD: &str = "global_load_dword v1, v0, s[0:1]";
const RACE: &str = "global_load_dword v1, v0, s[0:1] | v_mov_b32 v2, v1";

#[test]
fn explanations_read_as_they_should() {
    for sample in ["saxpy.s", "saxpy.mir", "loop_flush.s", "scan_dpp.s"] {
        insta::assert_snapshot!(sample, run(&["explain", &format!("samples/{sample}")], "").out);
    }
}

#[test]
fn findings_read_as_they_should() {
    let code = format!(
        "{LOAD} | s_waitcnt vmcnt(0) | .Lloop: | v_mov_b32 v2, v1 | {LOAD} | \
         v_mov_b32_dpp v3, v2 row_shr:1 row_mask:0xf bank_mask:0xf | s_cbranch_scc1 .Lloop"
    );
    insta::assert_snapshot!(run(&["check", "-"], &kernel("gfx900", &code)).out);
}

#[test]
fn llvm_22s_miscompilation_is_found_and_cured() {
    let sample = "samples/lds_dma_race.s";
    let first = &json(&["check", sample], "")["findings"][0];
    assert_eq!(first["rule"], "errata.lds-dma-not-on-lgkmcnt");
    assert_eq!(run(&["check", "-"], &run(&["insert", sample], "").out).status, 0);
    assert_eq!(
        run(&["check", "-"], &run(&["insert", sample, "--policy", "llvm22"], "").out).status,
        1
    );
    assert!(
        run(&["explain", sample], "")
            .out
            .replace("\n        ", "")
            .contains("LLVM 22 has `s_waitcnt")
    );
}

#[test]
fn enough_younger_operations_prove_the_oldest_finished() {
    let after = |reads| {
        let younger = "ds_write_b32 v0, v0 | ".repeat(reads);
        let report = findings("gfx900", &format!("ds_read_b32 v1, v0 | {younger}v_mov_b32 v2, v1"));
        report.concat().split(' ').nth(1).map(str::to_owned)
    };
    assert_eq!(after(14).as_deref(), Some("error"));
    assert_eq!(after(15), None);
}

#[test]
fn other_lanes_of_a_pending_result_are_an_error_from_gfx11_on() {
    let code = format!("{LOAD} | s_mov_b64 exec, s[4:5] | v_mov_b32 v1, 0");
    assert_eq!(findings("gfx900", &code), ["4 warning vmem.write-after-load"]);
    assert_eq!(findings("gfx1100", &code), ["4 error vmem.write-after-load"]);
}

#[test]
fn one_cause_gives_one_finding_and_the_nearest_comes_first() {
    let code = format!(
        "{LOAD} | v_nop | v_mov_b32 v2, v1 | v_mov_b32 v3, v1 | ds_read_b32 v4, v0 | v_mov_b32 v5, v4"
    );
    let errors = findings("gfx900", &code).into_iter().filter(|each| each.contains("error"));
    assert_eq!(
        errors.collect::<Vec<_>>(),
        ["7 error lds.read-after-load", "4 error vmem.read-after-load"]
    );
}

#[test]
fn a_fix_satisfies_the_compiler_too() {
    let code =
        "ds_read_b32 v1, v0 | ds_read_b32 v2, v0 | s_load_dword s4, s[0:1], 0 | v_mov_b32 v3, v1";
    assert_eq!(
        json(&["check", "-"], &kernel("gfx900", code))["findings"][0]["fix"],
        "s_waitcnt lgkmcnt(0)"
    );
}

#[test]
fn an_old_style_wait_on_gfx12_is_never_rewritten() {
    let code = format!("{LOAD} | s_waitcnt lgkmcnt(0) | v_mov_b32 v2, v1");
    let cured = code.replace(" | v_mov", " | s_wait_loadcnt 0x0 | v_mov");
    assert_eq!(
        run(&["insert", "-", "--relax"], &kernel("gfx1200", &code)).out,
        kernel("gfx1200", &cured)
    );
}

#[test]
fn every_verdict_is_given() {
    let (wait, read) = ("s_waitcnt vmcnt(0)", "v_mov_b32 v9, v1");
    let second = "global_load_dword v2, v0, s[0:1]";
    assert_eq!(
        verdicts("gfx1030", &format!("{LOAD} | {wait} | {wait} | {read}")),
        ["required", "idle"]
    );
    assert_eq!(verdicts("gfx1030", &format!("{LOAD} | {second} | {wait} | {read}")), ["strict"]);
    assert_eq!(
        verdicts("gfx1030", "ds_write_b32 v0, v0 | s_waitcnt lgkmcnt(0) | s_barrier"),
        ["ordering"]
    );
    assert_eq!(
        verdicts("gfx1030", "ds_read_b32 v1, v0 | s_waitcnt lgkmcnt(0) | ds_read_b32 v1, v0"),
        ["cautious"]
    );
    assert_eq!(verdicts("gfx1030", "s_nop 0"), ["padding"]);
}

#[test]
fn a_verdict_after_an_unknown_instruction_is_uncertain() {
    let text = kernel(
        "gfx900",
        &format!("{LOAD} | v_frobnicate v4, v5 | s_waitcnt vmcnt(1) | v_mov_b32 v2, v1"),
    );
    assert_eq!(json(&["check", "-"], &text)["unknown_instructions"], 1);
    assert_eq!(json(&["explain", "-"], &text)["waits"][0]["uncertain"], true);
    assert!(
        run(&["insert", "-"], &text).err.contains("<stdin>:3: unknown instruction `v_frobnicate")
    );
}

#[test]
fn relaxing_weakens_but_leaves_memory_ordering() {
    let relaxed = |code: &str| run(&["insert", "-", "--relax"], &kernel("gfx1030", code)).out;
    let loads = format!("{LOAD} | global_load_dword v2, v0, s[0:1]");
    let with_count = |count| format!("{loads} | s_waitcnt vmcnt({count}) | v_mov_b32 v9, v1");
    assert_eq!(relaxed(&with_count(0)), kernel("gfx1030", &with_count(1)));
    let fenced = format!("{} | global_store_dword v0, v9, s[2:3]", with_count(0));
    assert_eq!(relaxed(&fenced), kernel("gfx1030", &fenced));
}

#[test]
fn the_exit_status_follows_the_gravest_finding() {
    let status = |options: &[&str], code| {
        run(&[&["check", "-"], options].concat(), &kernel("gfx900", code)).status
    };
    let only_llvm = "ds_read_b32 v1, v0 | ds_read_b32 v1, v0";
    assert_eq!(
        [status(&[], RACE), status(&[], only_llvm), status(&["--deny", "warnings"], only_llvm)],
        [1, 0, 1]
    );
    assert_eq!(status(&["--allow", "vmem.read-after-load"], RACE), 0);
    assert_eq!(status(&["--allow", "vmem.read"], RACE), 2);
    assert_eq!(run(&["check", "-", "--policy", "aco-2019"], &kernel("gfx1100", RACE)).status, 2);
}

#[test]
fn a_comment_allows_one_finding() {
    let with = |comment| findings("gfx900", &format!("{RACE} ; {comment}")).len();
    assert_eq!(with("waitscope: allow"), 0);
    assert_eq!(with("waitscope: allow vmem.read-after-load, it is stale on purpose."), 0);
    assert_eq!(with("waitscope: allow lds.read-after-load"), 1);
}

#[test]
fn what_is_allowed_is_not_cured_and_hides_nothing_else() {
    let inserted = |target, code: &str, more: &[&str]| {
        run(&[&["insert", "-"], more].concat(), &kernel(target, code)).out
    };
    let stale = format!("{RACE} ; waitscope: allow");
    assert_eq!(inserted("gfx900", &stale, &[]), kernel("gfx900", &stale));

    let again = |wait| format!("{stale} | {wait}v_mov_b32 v3, v1");
    let (bare, cured) = (again(""), again("s_waitcnt vmcnt(0) | "));
    assert_eq!(findings("gfx900", &bare), ["4 error vmem.read-after-load"]);
    assert!(findings("gfx900", &cured).is_empty());
    assert_eq!(inserted("gfx900", &bare, &[]), kernel("gfx900", &cured));
    assert_eq!(inserted("gfx900", &cured, &["--relax"]), kernel("gfx900", &cured));

    let early = |nop| {
        format!(
            "v_readfirstlane_b32 s4, v0 | v_mov_b32 v1, s4 ; waitscope: allow | {nop}v_mov_b32 v2, s4"
        )
    };
    assert_eq!(findings("gfx942", &early("")), ["4 error valu.sgpr-after-valu"]);
    assert_eq!(inserted("gfx942", &early(""), &[]), kernel("gfx942", &early("s_nop 0 | ")));
}

#[test]
fn a_numeric_branch_steps_over_a_literal_of_64_bits() {
    let code =
        "global_load_b32 v1, v0, s[0:1] | s_branch 4 | s_mov_b64 s[4:5], -100 | v_mov_b32 v2, v1";
    assert!(findings("gfx1250", code).is_empty());
}

#[test]
fn a_bad_file_does_not_hide_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("race.s", &kernel("gfx900", RACE));
    write("notes.txt", "Dear reader, this is no kernel.\n");
    let folder = folder.path().to_str().unwrap();
    assert_eq!(run(&["check", folder], "").status, 1);

    let outcome = run(&["check", "absent.s", folder], "");
    assert_eq!(outcome.status, 2);
    assert!(
        outcome.err.contains("absent.s") && outcome.out.contains("race.s:3"),
        "{}",
        outcome.err
    );
}

#[test]
fn sarif_locates_each_result_and_describes_its_rule() {
    let text = run(&["check", "-", "--format", "sarif"], &kernel("gfx900", RACE)).out;
    let log = &serde_json::from_str::<Value>(&text).unwrap()["runs"][0];
    let (result, rule) = (&log["results"][0], &log["tool"]["driver"]["rules"][0]);
    assert_eq!((&result["ruleId"], &result["level"]), (&rule["id"], &Value::from("error")));
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], 3);
    assert_eq!(result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 2);
    assert!(rule["fullDescription"]["text"].is_string());
}

#[test]
fn insert_can_replace_its_input_and_leaves_it_if_it_cannot() {
    let folder = tempfile::tempdir().unwrap();
    let in_place = |path: &Path, text: &str| {
        std::fs::write(path, text).unwrap();
        let name = path.to_str().unwrap();
        (run(&["insert", name, "-o", name], "").status, std::fs::read_to_string(path).unwrap())
    };
    let path = folder.path().join("kernel.s");
    let cured = kernel("gfx900", &format!("{LOAD} | s_waitcnt vmcnt(0) | v_mov_b32 v2, v1"));
    assert_eq!(in_place(&path, &kernel("gfx900", RACE)), (0, cured));
    let broken = kernel("gfx900", &format!("{RACE} | v_mov_b32 v[1"));
    assert_eq!(in_place(&path, &broken), (2, broken));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn no_control_character_of_a_file_reaches_the_terminal() {
    let text = kernel("gfx900", &format!("{RACE} ; \u{1b}]0;title\u{7} \u{9b}2J"));
    for command in ["check", "explain"] {
        let shown = run(&[command, "-"], &text).out;
        assert!(!shown.contains(|each: char| each.is_control() && each != '\n'), "{shown:?}");
    }
}

#[test]
fn an_sgpr_hazard_is_an_error_only_after_a_read_that_the_text_shows() {
    let status = |body: &str| run(&["check", "-", "--target", "gfx1200"], body).status;
    for write in ["v_readfirstlane_b32 s0, v0", "s_mov_b32 s0, 1"] {
        let rest = format!("{write}\nv_add_f32 v2, s0, v2\ns_endpgm\n");
        assert_eq!(status(&rest), 0);
        assert_eq!(status(&format!("v_mov_b32 v3, ttmp9\n{rest}")), 0);
        assert_eq!(status(&format!("v_mov_b32 v3, s1\n{rest}")), 1);
    }
}

#[test]
fn a_wait_that_only_a_counted_writeback_asks_for_is_an_erratum() {
    let fence = "buffer_wbl2 | buffer_wbinvl1_vol";
    assert_eq!(findings("gfx90a", fence), ["3 warning errata.writeback-uncounted"]);
    let after_a_load = findings("gfx90a", &format!("{LOAD} | {fence}"));
    assert!(matches!(&after_a_load[..], [only] if !only.contains("errata")), "{after_a_load:?}");
}

#[test]
fn a_cure_can_be_the_producer_of_a_hazard_far_behind_it() {
    let code = format!(
        ".Lloop: | v_add_f32 v2, v0, v1 | v_cmpx_eq_u32 v8, v9 | v_permlane16_b32 v5, v0, s0, s1 | \
         {}s_mov_b64 exec, s[4:5] | v_mov_b32 v1, 0 | s_cbranch_scc1 .Lloop | v_add_f32 v3, v0, v1",
        "s_mov_b32 s2, 0 | ".repeat(80)
    );
    let cured = run(&["insert", "-", "--wave", "64"], &kernel("gfx1100", &code)).out;
    assert!(cured.contains("depctr_va_vdst(0)\n  v_add_f32 v3"), "{cured}");
}

#[test]
fn a_nop_after_a_move_that_pads_is_still_required() {
    let code = "v_add_f32 v1, v2, v3 | s_nop 0 | v_mov_b32 v0, v0 | v_mov_b32_dpp v4, v1 row_shr:1 | \
                s_nop 0 | v_mov_b32_dpp v5, v0 row_shr:1";
    assert_eq!(verdicts("gfx900", code), ["required"; 3]);
}

#[test]
fn a_hazard_is_found_on_any_one_of_the_ways_into_a_join() {
    for (ways, faulty) in [(3, 0), (3, 2), (300, 0), (300, 150), (300, 299)] {
        let way = |at| {
            let result = if at == faulty { 1 } else { 7 };
            format!("s_nop 1 | v_add_f32 v{result}, v2, v3 | s_cbranch_scc1 .Ljoin | ")
        };
        let branches: String = (0..ways).map(way).collect();
        let code = format!("{branches}s_nop 1 | .Ljoin: | v_mov_b32_dpp v4, v1 row_shr:1");
        let found = findings("gfx900", &code).into_iter().filter(|each| each.contains("error"));
        let expected = format!("{} error dpp.source-after-valu", 3 * ways + 4);
        assert_eq!(found.collect::<Vec<_>>(), [expected], "way {faulty} of {ways}");
    }
}
