//! `waitscope check`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use itertools::Itertools;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::listings::each_function;
use super::options::Shared;
use super::{Status, output};
use crate::analysis::{Severity, analyse};
use crate::emit::report::{self, CheckReport, Report};
use crate::explain::rule_description;
use crate::load;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Denied {
    Warnings,
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files, or folders to search for AMD GPU code; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Fail on warnings as well as on errors
    #[arg(long)]
    deny: Option<Denied>,
    /// Leave out the findings of this rule; docs/rules.md lists them
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = known_rule)]
    allow: Vec<String>,
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    shared: Shared,
}

fn known_rule(name: &str) -> Result<String, &'static str> {
    rule_description(name)
        .map(|_| name.into())
        .ok_or("no rule has this name; each finding gives its own")
}

/// A file to check. One that was only met in a folder need not be GPU code at all.
struct Job {
    path: PathBuf,
    is_named: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    let (jobs, unreadable): (Vec<Job>, Vec<String>) =
        args.paths.iter().flat_map(|path| jobs_under(path)).partition_result();
    let bar = (jobs.len() > 1).then(|| output::progress("files"));
    bar.iter().for_each(|bar| bar.set_length(jobs.len() as u64));
    let checked = jobs.par_iter().map(|job| {
        let report = check_file(&job.path, args).unwrap_or_else(|error| {
            let is_foreign = matches!(
                error.downcast_ref(),
                Some(load::Error::Unrecognised | load::Error::Unsupported(_) | load::Error::NoCode)
            );
            let failures =
                Vec::from_iter((job.is_named || !is_foreign).then(|| output::describe(&error)));
            CheckReport { failures, ..CheckReport::default() }
        });
        bar.iter().for_each(|bar| bar.inc(1));
        report
    });
    let mut report = checked.reduce(CheckReport::default, CheckReport::merged);
    drop(bar);
    report.failures.extend(unreadable);
    if report.instructions == 0 && report.failures.is_empty() {
        report.failures.push("no AMD GPU code was found".into());
    }
    report.findings.retain(|finding| !args.allow.iter().any(|rule| rule == finding.rule));
    report.rank();

    match args.format {
        Format::Json => output::json(&report)?,
        Format::Sarif => output::json(&report::sarif(&report))?,
        Format::Text => {
            let findings = report
                .findings
                .iter()
                .format_with("", |finding, write| write(&format_args!("{}\n\n", finding.rendered)));
            let summary =
                if report.instructions > 0 { report.summary() + "\n" } else { String::new() };
            output::text(&format_args!("{findings}{summary}"))?;
        }
    }
    let is_faulty = report.count(Severity::Error) > 0
        || (args.deny.is_some() && report.count(Severity::Warning) > 0);
    Ok(match output::errors(&report.failures) {
        Status::Done if is_faulty => Status::Faulty,
        status => status,
    })
}

/// Hidden files and folders are passed over.
fn jobs_under(path: &Path) -> Vec<Result<Job, String>> {
    if !path.is_dir() {
        return vec![Ok(Job { path: path.into(), is_named: true })];
    }
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible);
    let files = entries.filter_ok(|entry| entry.path().is_file());
    files
        .map(|entry| {
            entry
                .map(|entry| Job { path: entry.into_path(), is_named: false })
                .map_err(|error| error.to_string())
        })
        .collect()
}

fn check_file(path: &Path, args: &Args) -> anyhow::Result<CheckReport> {
    let (reports, failures) = each_function(path, &args.shared, |function| {
        CheckReport::of(&analyse(function, args.shared.settings()), args.format == Format::Text)
    })?;
    Ok(reports
        .into_iter()
        .fold(CheckReport { failures, ..CheckReport::default() }, CheckReport::merged))
}
