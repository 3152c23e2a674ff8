//! The commands of README.md and docs/. A block that has only waitscope's commands is run, and one
//! that begins with `$` must print what follows. In the rest, each option must exist.
#![cfg(test)]

use std::path::Path;

use super::{run, shell};

fn pages() -> Vec<String> {
    let docs = Path::new("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let all = docs
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain(["README.md".into()]);
    all.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// Each run of indented lines, without the indentation.
fn blocks(page: &str) -> Vec<String> {
    let lines: Vec<_> = page.lines().collect();
    let runs = lines.split(|line| !line.is_empty() && !line.starts_with("    "));
    let runs = runs.map(|run| textwrap::dedent(&run.join("\n")).trim().to_owned());
    runs.filter(|block| !block.is_empty()).collect()
}

#[test]
fn the_examples_run() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["samples", "tests"] {
        std::os::unix::fs::symlink(
            Path::new(name).canonicalize().unwrap(),
            folder.path().join(name),
        )
        .unwrap();
    }
    let mut count = 0;
    for block in pages().iter().flat_map(|page| blocks(page)) {
        let is_example = |line: &str| line.starts_with("waitscope") && !line.contains("FILE");
        if let Some((line, printed)) = block.strip_prefix("$ ").and_then(|it| it.split_once('\n')) {
            assert_eq!(shell(line, folder.path()).out.trim(), printed, "{line}");
            count += 1;
        } else if block.lines().all(is_example) {
            for line in block.lines() {
                let outcome = shell(line, folder.path());
                let expected = i32::from(line.contains("exits with 1"));
                assert_eq!(outcome.status, expected, "{line}\n{}", outcome.err);
                count += 1;
            }
        }
    }
    assert!(count >= 14, "only {count} examples were found");
}

#[test]
fn every_option_that_follows_a_command_is_one_of_its_own() {
    for line in pages().iter().flat_map(|page| page.lines()) {
        let Some((_, words)) = line.rsplit_once("waitscope ") else { continue };
        let words = words.split(['`', '#']).next().unwrap().split([' ', '[', ']']);
        let command = words.clone().next().filter(|it| it.chars().all(char::is_alphabetic));
        for option in words.filter(|word| word.starts_with("--")) {
            let help = run(&[command.unwrap_or("-"), "--help"], "").out;
            assert!(help.split_whitespace().any(|word| word == option), "{option} in: {line}");
        }
    }
}

#[test]
fn completions_and_the_manual_page_cover_the_commands() {
    for arguments in [&["man"][..], &["completions", "bash"], &["completions", "zsh"]] {
        let text = run(arguments, "").out.replace('\\', "");
        assert!(["occupancy", "--relax", "--waves-per-eu"].iter().all(|word| text.contains(word)));
    }
}
