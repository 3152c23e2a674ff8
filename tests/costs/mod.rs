//! The files beside this one, each with its commands and what their JSON must hold:
//!
//!     ; run: occupancy --lds 16384
//!     ; expect: /kernels/0/waves_per_simd {"min": 4, "max": 4}
//!
//! The first word of an expectation is a JSON pointer, and `null` also stands for nothing there.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

fn here(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/costs").join(name)
}

fn waitscope(words: &str, file: &Path) -> Result<Output> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_waitscope"));
    Ok(command.args(words.split_whitespace()).arg(file).output()?)
}

fn report(words: &str, file: &Path) -> Result<Value> {
    let output = waitscope(&format!("{words} --format json"), file)?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

#[test]
fn every_file_gives_what_it_expects() -> Result<()> {
    let mut failures = Vec::new();
    for entry in here("").read_dir()? {
        let file = entry?.path();
        if !file.extension().is_some_and(|kind| kind == "s" || kind == "mir") {
            continue;
        }
        let (mut last, mut expectations) = (Value::Null, 0);
        for (number, line) in (1..).zip(std::fs::read_to_string(&file)?.lines()) {
            let place = format!("{}:{number}", file.display());
            let line = line.trim_start_matches([';', '#', ' ']);
            if let Some(words) = line.strip_prefix("run: ") {
                last = report(words, &file).context(place)?;
            } else if let Some(expectation) = line.strip_prefix("expect: ") {
                let (pointer, wanted) = expectation.split_once(' ').context(place.clone())?;
                let found = last.pointer(pointer).unwrap_or(&Value::Null);
                if *found != serde_json::from_str::<Value>(wanted).context(place.clone())? {
                    failures.push(format!("{place}: {pointer} is {found}"));
                }
                expectations += 1;
            }
        }
        ensure!(expectations > 0, "{} expects nothing", file.display());
    }
    ensure!(failures.is_empty(), "\n{}", failures.join("\n"));
    Ok(())
}

/// The figures in `trace` are made up.
#[test]
fn a_thread_trace_ranks_by_its_measurements_and_gives_the_trips() -> Result<()> {
    for file in ["trace", "trace/code.json", ""] {
        let function = &report("explain --costs --target gfx942", &here(file))?["functions"][0];
        let stall = |rank: usize, field| &function["stalls"][rank][field];
        assert_eq!(stall(0, "text"), "s_barrier");
        assert_eq!(stall(1, "text"), "s_waitcnt vmcnt(0)");
        assert_eq!(stall(1, "measured"), &json!({"hits": 3, "stall": 1500}));
        assert_eq!(function["loops"][0]["trips"], 3);
        assert_eq!(function["loops"][0]["trips_source"], "measured");
    }
    Ok(())
}

#[test]
fn a_thread_trace_is_never_overwritten_and_a_damaged_one_is_named() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (code, original) =
        (folder.path().join("code.json"), std::fs::read(here("trace/code.json"))?);
    let refusal = |output: Output| {
        assert_eq!(output.status.code(), Some(2));
        String::from_utf8_lossy(&output.stderr).into_owned()
    };
    assert!(refusal(waitscope("explain", folder.path())?).contains("has no code.json"));

    std::fs::write(&code, &original)?;
    for input in [&code, folder.path()] {
        let mut insert = Command::new(env!("CARGO_BIN_EXE_waitscope"));
        insert.args(["insert", "--target", "gfx942"]).arg(input).arg("-o").arg(&code);
        assert!(refusal(insert.output()?).contains("must not replace"));
        assert_eq!(std::fs::read(&code)?, original);
    }

    std::fs::write(&code, &original[..200])?;
    assert!(refusal(waitscope("explain", &code)?).contains("no code.json of a thread trace"));
    Ok(())
}

#[test]
fn the_gemm_sample_blames_its_loads() -> Result<()> {
    let (file, text) = (Path::new("samples/gemm.s"), std::fs::read_to_string("samples/gemm.s")?);
    let function = &report("explain --costs", file)?["functions"][0];
    let cause = function["stalls"][0]["cause_line"].as_u64().context("no cause")? as usize;
    assert!(text.lines().nth(cause - 1).is_some_and(|line| line.contains("global_load")));
    let lines = function["source_lines"].as_array().context("no lines")?;
    let sum: u64 = lines.iter().filter_map(|line| line["estimated_cycles"].as_u64()).sum();
    assert!(sum * 10 > function["estimated_cycles"].as_u64().context("no cycles")? * 9);
    Ok(())
}

#[test]
fn advice_that_is_taken_passes_the_check_and_the_diff_shows_its_gain() -> Result<()> {
    let (folder, original) = (tempfile::tempdir()?, here("advice.s"));
    let (better, name) = (folder.path().join("better.s"), original.display());
    let output =
        waitscope(&format!("improve {name} --target gfx900 --function earlier_load -o"), &better)?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(
        waitscope("check --deny warnings --target gfx900 --function earlier_load", &better)?
            .status
            .code(),
        Some(0)
    );
    let time = &report(&format!("diff --target gfx900 --function earlier_load {name}"), &better)?["times"]
        [0];
    assert!(time["b"].as_u64() < time["a"].as_u64(), "{time}");
    Ok(())
}

#[test]
fn a_diff_fails_on_a_difference_only_if_it_is_asked_to() -> Result<()> {
    let status = |words| {
        Ok::<_, anyhow::Error>(waitscope(words, Path::new("samples/saxpy.s"))?.status.code())
    };
    assert_eq!(status("diff samples/gemm.s")?, Some(0));
    assert_eq!(status("diff samples/gemm.s --exit-code")?, Some(1));
    assert_eq!(status("diff samples/saxpy.s --exit-code")?, Some(0));
    Ok(())
}
