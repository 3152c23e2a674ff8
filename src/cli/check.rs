//! `waitscope check`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::ValueEnum;
use itertools::Itertools;
use walkdir::WalkDir;

use super::listings::functions_of;
use super::options::Shared;
use super::output::{self, Status};
use crate::engine::{Severity, analyse};
use crate::explain::{Level, rule_description};
use crate::ir::TextEncoding;
use crate::load::triton;
use crate::project::Project;
use crate::report::{Baseline, CheckReport, Criteria, Report};
use crate::{load, parallel, report};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    /// One finding a line
    Short,
    Json,
    Sarif,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Least {
    Error,
    Warning,
    Note,
}

/// What `--deny` takes beside the names of rules.
const WARNINGS: &str = "warnings";

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files, or folders to search for AMD GPU code; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Make errors of this rule's findings, or with `warnings` fail on any warning
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = deniable)]
    deny: Vec<String>,
    /// Leave out the findings of this rule; docs/rules.md lists them
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = known_rule)]
    allow: Vec<String>,
    /// An earlier report of --format json; only the findings that it lacks count
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// The least severity to show; what fails the check is always shown
    #[arg(long, default_value = "note")]
    severity: Least,
    /// Show every finding in full, and not only the first few of each rule
    #[arg(long)]
    ungrouped: bool,
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    shared: Shared,
}

impl Args {
    /// How many findings of each rule and severity are needed as text.
    fn shown_in_full(&self) -> usize {
        match self.format {
            Format::Text if self.ungrouped => usize::MAX,
            Format::Text => 3,
            Format::Short | Format::Json | Format::Sarif => 0,
        }
    }

    fn criteria<'a>(
        &self,
        path: &Path,
        baseline: Option<&'a Baseline>,
    ) -> anyhow::Result<Criteria<'a>> {
        let mut levels = Project::of(path)?.levels;
        self.allow.iter().for_each(|rule| levels.set(rule, Level::Allow));
        self.deny.iter().for_each(|rule| levels.set(rule, Level::Error));
        Ok(Criteria { levels, baseline, shown_in_full: self.shown_in_full() })
    }
}

fn deniable(name: &str) -> Result<String, &'static str> {
    if name == WARNINGS { Ok(name.into()) } else { known_rule(name) }
}

fn read_baseline(path: &Path) -> anyhow::Result<Baseline> {
    let read = || Baseline::parse(&TextEncoding::decode(std::fs::read(path)?).0);
    read().with_context(|| format!("--baseline {}", path.display()))
}

fn known_rule(name: &str) -> Result<String, &'static str> {
    rule_description(name)
        .map(|_| name.into())
        .ok_or("no rule has this name; each finding gives its own")
}

/// A file, and how we came by it.
enum Source {
    Named(PathBuf),
    /// Met in a folder, so it need not be GPU code at all.
    Found(PathBuf),
    /// Met in a folder, but hidden, or no plain file.
    Skipped(PathBuf),
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    let baseline = args.baseline.as_deref().map(read_baseline).transpose()?;
    let (sources, unreadable): (Vec<Source>, Vec<String>) =
        args.paths.iter().flat_map(|path| sources_under(path)).partition_result();
    let bar = (sources.len() > 1).then(|| output::progress("files"));
    bar.iter().for_each(|bar| bar.set_length(sources.len() as u64));
    let checked = parallel::map(&sources, |source| {
        let report = source.check(args, baseline.as_ref());
        bar.iter().for_each(|bar| bar.inc(1));
        report
    });
    let mut report = checked.into_iter().fold(CheckReport::default(), CheckReport::merged);
    drop(bar);
    // A fault in the settings is met with every file.
    report.failures = report.failures.into_iter().chain(unreadable).unique().collect();
    if report.instructions == 0 && report.failures.is_empty() {
        report.failures.push("no AMD GPU code was found".into());
    }
    report.settle(baseline.as_ref());
    let denies_warnings = args.deny.iter().any(|it| it == WARNINGS);
    report.hide_below(match args.severity {
        Least::Error if !denies_warnings => Severity::Error,
        Least::Error | Least::Warning => Severity::Warning,
        Least::Note => Severity::Note,
    });

    match args.format {
        Format::Json => output::json(&report)?,
        Format::Sarif => output::json(&report::sarif(&report))?,
        Format::Text => output::text(&report.text(args.shown_in_full()))?,
        Format::Short => output::text(&report.short())?,
    }
    if args.format == Format::Short
        && report.baseline.as_ref().is_some_and(|it| !it.gone.is_empty())
    {
        output::notice(&report.summary());
    }
    let is_faulty = report.count(Severity::Error) > 0
        || report.has_blind_spots()
        || (denies_warnings && report.count(Severity::Warning) > 0);
    Ok(match output::errors(&report.failures) {
        Status::Done if is_faulty => Status::Faulty,
        status => status,
    })
}

impl Source {
    fn check(&self, args: &Args, baseline: Option<&Baseline>) -> CheckReport {
        let (Self::Named(path) | Self::Found(path) | Self::Skipped(path)) = self;
        let passed_over = || CheckReport {
            passed_over: vec![path.display().to_string()],
            ..CheckReport::default()
        };
        if matches!(self, Self::Skipped(_)) {
            return passed_over();
        }
        check_file(path, args, baseline).unwrap_or_else(|error| {
            match (self, error.downcast_ref()) {
                (
                    Self::Found(_),
                    Some(
                        load::Error::Unrecognised
                        | load::Error::Unsupported(_)
                        | load::Error::NoCode,
                    ),
                ) => passed_over(),
                _ => CheckReport {
                    failures: vec![output::describe(&error)],
                    ..CheckReport::default()
                },
            }
        })
    }
}

/// A hidden folder, or a link to a folder, is not entered and counts as one file.
fn sources_under(path: &Path) -> Vec<Result<Source, String>> {
    if !path.is_dir() {
        return vec![Ok(Source::Named(path.into()))];
    }
    let mut entries = WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
    let mut sources = Vec::new();
    while let Some(entry) = entries.next() {
        match entry {
            Err(error) => sources.push(Err(error.to_string())),
            Ok(entry) if entry.file_name().as_encoded_bytes().starts_with(b".") => {
                if entry.file_type().is_dir() {
                    entries.skip_current_dir();
                }
                sources.push(Ok(Source::Skipped(entry.into_path())));
            }
            Ok(entry) if entry.file_type().is_dir() || triton::is_assembled(entry.path()) => {}
            Ok(entry) if entry.path().is_file() => {
                sources.push(Ok(Source::Found(entry.into_path())))
            }
            Ok(entry) => sources.push(Ok(Source::Skipped(entry.into_path()))),
        }
    }
    sources
}

fn check_file(
    path: &Path,
    args: &Args,
    baseline: Option<&Baseline>,
) -> anyhow::Result<CheckReport> {
    let criteria = args.criteria(path, baseline)?;
    let keep = |function| CheckReport::of(&analyse(&function, args.shared.settings()), &criteria);
    let input = args.shared.open_with(path, &keep)?;
    let unread = input.unread().iter().map(|it| format!("{}: {it}", path.display())).collect();
    let (reports, failures) = functions_of(path, input, &keep)?;
    let own = CheckReport { failures, unread, ..CheckReport::default() };
    Ok(reports.into_iter().fold(own, CheckReport::merged))
}
