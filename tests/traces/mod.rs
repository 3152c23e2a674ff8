//! `record`, `replay`, `diff` and `learn` as a script would run them.

use std::process::Command;

use anyhow::Result;
use serde_json::Value;

const KERNEL: &str = "tests/traces/prefetch.s";

/// The exit status, standard output and standard error.
fn run(arguments: &[&str]) -> Result<(Option<i32>, String, String)> {
    let output = Command::new(env!("CARGO_BIN_EXE_waitscope")).args(arguments).output()?;
    Ok((output.status.code(), output.stdout.try_into()?, output.stderr.try_into()?))
}

fn json(arguments: &[&str]) -> Result<Value> {
    Ok(serde_json::from_str(&run(&[arguments, &["--format", "json"]].concat())?.1)?)
}

#[test]
fn a_trace_stands_in_for_its_file_and_is_never_written_over_by_its_code() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let trace = &folder.path().join("trace.ron").display().to_string();
    assert_eq!(run(&["record", KERNEL, "-o", trace, "--target", "gfx1030"])?.0, Some(0));
    for command in ["explain", "insert"] {
        assert_eq!(run(&[command, trace])?.1, run(&[command, KERNEL, "--target", "gfx1030"])?.1);
    }
    assert_eq!(run(&["check", trace])?.0, Some(1));
    assert_eq!(run(&["insert", trace, "-o", trace])?.0, Some(2));
    assert_eq!(run(&["record", trace, "-o", trace])?.0, Some(2));
    assert_eq!(json(&["replay", trace])?["current"], true);
    let changes = &json(&["diff", KERNEL, trace])?["changes"];
    assert_eq!(
        [&changes[0]["a"]["after_passes"], &changes[0]["b"]["after_passes"]],
        ["vmcnt(1)", "vmcnt(0)"]
    );
    Ok(())
}

#[test]
fn replay_keeps_to_the_record_and_says_when_this_version_would_not() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let trace = &folder.path().join("trace.ron").display().to_string();
    let text = run(&["record", KERNEL])?.1.replace("s_waitcnt vmcnt(1)", "s_waitcnt vmcnt(0)");
    std::fs::write(trace, text.replace(r#"("vmcnt", 1)"#, r#"("vmcnt", 0)"#))?;
    let (status, report, notice) = run(&["replay", trace])?;
    assert_eq!(status, Some(0));
    assert!(report.contains("s_waitcnt vmcnt(0)  [required, inserted]"), "{report}");
    assert!(notice.contains("would decide otherwise: 1 weaker"), "{notice}");

    std::fs::write(trace, &text[..400])?;
    let (status, _, error) = run(&["replay", trace])?;
    assert!(status == Some(2) && error.contains("cut short"), "{error}");
    Ok(())
}

#[test]
fn off_a_terminal_learn_lists_prints_and_checks() -> Result<()> {
    assert!(run(&["learn"])?.1.lines().count() >= 15);
    assert!(run(&["learn", "in-order"])?.1.contains("Answer to page 3: 2"));
    assert_eq!(run(&["learn", "assets/lessons/flat.ron", "--check"])?.0, Some(0));
    assert_eq!(run(&["learn", KERNEL, "--check"])?.0, Some(2));
    Ok(())
}
