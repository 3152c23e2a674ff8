//! Runs the program on each file under tests/filetests, whose README describes the format.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Deserialize;
use similar::TextDiff;
use walkdir::WalkDir;

const RULE_FILES: [&str; 2] = ["assets/rules/waits.ron", "assets/rules/hazards.ron"];
/// These appear only as sentences. The reason is the pending register's own rule, or there is none.
const NEVER_A_REASON: [&str; 2] = ["function.call-target", "memory.order"];

#[derive(Deserialize)]
struct Report {
    waits: Vec<Explanation>,
}

#[derive(Deserialize)]
struct Explanation {
    line: usize,
    text: String,
    inserted: bool,
    changed: bool,
    reasons: Vec<Reason>,
}

#[derive(Deserialize)]
struct Reason {
    rule: String,
    consumer_line: Option<usize>,
}

impl Explanation {
    fn is_edit(&self) -> bool {
        self.inserted || self.changed
    }

    fn rules(&self) -> String {
        self.reasons.iter().map(|reason| &reason.rule).sorted().dedup().join(" ")
    }
}

enum Line<'a> {
    Input(&'a str),
    Inserted { runs: &'a str, text: &'a str, rules: &'a str },
    Removed { runs: &'a str },
    Explained { runs: &'a str, rules: &'a str },
    Spared { rule: &'a str },
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Self {
        let (marker, rest) = line.trim().split_once(' ').unwrap_or_default();
        let (runs, content) = rest.split_once(": ").unwrap_or((rest, ""));
        match marker {
            ";+" => {
                let (text, rules) = content.rsplit_once(" ; ").unwrap_or((content, ""));
                Self::Inserted { runs, text, rules }
            }
            ";-" => Self::Removed { runs },
            ";=" => Self::Explained { runs, rules: content },
            ";!" => Self::Spared { rule: rest },
            _ => Self::Input(line.trim()),
        }
    }

    fn input(&self) -> Option<&'a str> {
        if let Self::Input(text) = self { Some(text) } else { None }
    }
}

struct TestFile {
    path: PathBuf,
    text: String,
}

struct Run<'a> {
    file: &'a TestFile,
    name: &'a str,
    options: &'a str,
}

impl TestFile {
    fn all() -> Result<Vec<Self>> {
        let entries: Vec<_> =
            WalkDir::new("tests/filetests").sort_by_file_name().into_iter().try_collect()?;
        let is_test = |path: &PathBuf| path.extension().is_some_and(|it| it == "mir" || it == "s");
        let paths = entries.into_iter().map(walkdir::DirEntry::into_path).filter(is_test);
        paths.map(|path| Ok(Self { text: fs::read_to_string(&path)?, path })).collect()
    }

    fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.text.lines().map(Line::parse)
    }

    fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.text.lines().filter_map(|line| {
            let (name, options) =
                line.strip_prefix(['#', ';'])?.strip_prefix(" run ")?.split_once(": ")?;
            Some(Run { file: self, name, options })
        })
    }
}

impl Run<'_> {
    fn is_among(&self, runs: &str) -> bool {
        runs.split(' ').contains(&self.name)
    }

    fn output_of(&self, command: &[&str]) -> Result<String> {
        let output = Command::new(env!("CARGO_BIN_EXE_waitscope"))
            .args(command)
            .args(self.options.split(' '))
            .arg(&self.file.path)
            .output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }

    fn check_output(&self) -> Result<()> {
        let mut expected = Vec::new();
        for line in self.file.lines() {
            match line {
                Line::Input(text) => expected.push(text),
                Line::Inserted { runs, text, .. } if self.is_among(runs) => expected.push(text),
                Line::Removed { runs } if self.is_among(runs) => _ = expected.pop(),
                _ => {}
            }
        }
        let output = self.output_of(&["insert"])?;
        let actual = output.lines().filter_map(|line| Line::parse(line).input()).join("\n");
        same("`insert` gives other code", &expected.join("\n"), &actual)
    }

    fn check_reasons(&self) -> Result<()> {
        let report: Report =
            serde_json::from_str(&self.output_of(&["explain", "--format", "json"])?)?;
        let edits = || report.waits.iter().filter(|each| each.is_edit());
        let mut expected = Vec::new();
        for (number, line) in (1..).zip(self.file.lines()) {
            match line {
                Line::Inserted { runs, rules, text }
                    if self.is_among(runs) && !rules.is_empty() =>
                {
                    // An explanation quotes the instruction without its debug location.
                    let text = text.split(", debug-location").next().unwrap_or(text);
                    expected.push(format!("{text} ; {rules}"));
                }
                Line::Explained { runs, rules } if self.is_among(runs) => {
                    let above = report.waits.iter().find(|each| each.line == number - 1);
                    let given = above.map(Explanation::rules).unwrap_or_default();
                    ensure!(given == rules, "line {number}: the reasons given are `{given}`");
                }
                Line::Spared { rule } => {
                    let mut reasons = edits().flat_map(|edit| &edit.reasons);
                    if reasons.any(|it| it.rule == rule && it.consumer_line == Some(number + 1)) {
                        bail!("line {number}: {rule} fires");
                    }
                }
                _ => {}
            }
        }
        let explained = edits().filter(|edit| !edit.reasons.is_empty());
        let actual = explained.map(|edit| format!("{} ; {}", edit.text, edit.rules())).join("\n");
        same("`explain` gives other reasons", &expected.join("\n"), &actual)
    }
}

fn same(complaint: &str, expected: &str, actual: &str) -> Result<()> {
    let difference = TextDiff::from_lines(expected, actual);
    ensure!(expected == actual, "{complaint}\n{}", difference.unified_diff());
    Ok(())
}

fn rule_names(path: impl AsRef<Path>) -> Result<Vec<String>> {
    let text = fs::read_to_string(path)?;
    let names = text.lines().filter_map(|line| line.trim().strip_prefix("name: \""));
    let names = names.map(|name| name.trim_end_matches(['"', ',']).to_owned()).collect_vec();
    ensure!(!names.is_empty(), "no rule found");
    Ok(names)
}

#[test]
fn every_run_gives_the_expected_code_and_reasons() -> Result<()> {
    let files = TestFile::all()?;
    let runs = files.iter().flat_map(TestFile::runs).collect_vec();
    let failures: Vec<_> = runs
        .par_iter()
        .filter_map(|run| {
            let outcome = run.check_output().and_then(|()| run.check_reasons());
            outcome.with_context(|| format!("{}, run {}", run.file.path.display(), run.name)).err()
        })
        .map(|error| format!("{error:#}"))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

#[test]
fn every_expectation_belongs_to_a_run() -> Result<()> {
    for file in TestFile::all()? {
        let names = file.runs().map(|run| run.name).collect_vec();
        assert!(!names.is_empty(), "{} has no run", file.path.display());
        for line in file.lines() {
            if let Line::Inserted { runs, .. }
            | Line::Removed { runs }
            | Line::Explained { runs, .. } = line
            {
                let unknown = runs.split(' ').find(|name| !names.contains(name));
                assert_eq!(unknown, None, "in {}", file.path.display());
            }
        }
    }
    Ok(())
}

#[test]
fn every_rule_fires_and_every_hazard_has_a_near_miss() -> Result<()> {
    let files = TestFile::all()?;
    let (mut fired, mut spared) = (BTreeSet::from(NEVER_A_REASON), BTreeSet::new());
    for line in files.iter().flat_map(TestFile::lines) {
        match line {
            Line::Inserted { rules, .. } | Line::Explained { rules, .. } => {
                fired.extend(rules.split(' '));
            }
            Line::Spared { rule } => _ = spared.insert(rule),
            _ => {}
        }
    }
    let [waits, hazards] = RULE_FILES.map(rule_names);
    let (waits, hazards) = (waits?, hazards?);
    let mut silent = waits.iter().chain(&hazards).filter(|rule| !fired.contains(rule.as_str()));
    assert_eq!(silent.join(", "), "", "no file test shows these rules firing");
    let mut unbounded = hazards.iter().filter(|rule| !spared.contains(rule.as_str()));
    assert_eq!(unbounded.join(", "), "", "no file test shows these rules just not firing");
    Ok(())
}
