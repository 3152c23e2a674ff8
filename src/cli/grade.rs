//! `waitscope grade`.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;

use super::output::{self, Status};
use crate::ir::TextEncoding;
use crate::lesson::{self, Marks, Progress};
use crate::{load, parallel};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The files that students have handed in
    #[arg(required = true, value_name = "RESULTS")]
    files: Vec<PathBuf>,
    /// A lesson that counts, by its name, number or file; by default the whole course
    #[arg(long)]
    lesson: Vec<String>,
    /// Write the CSV here instead of to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    let find = |name: &String| {
        lesson::find(name, |path| path.exists().then(|| load::read_all(File::open(path)?)))
    };
    let lessons = if args.lesson.is_empty() {
        lesson::all().to_vec()
    } else {
        args.lesson.iter().map(find).try_collect()?
    };
    let exercises = parallel::try_map(&lessons, |it| it.exercises().context(it.name.clone()))?;
    let mut table = csv::Writer::from_writer(Vec::new());
    let headings = [
        "student",
        "file",
        "tasks",
        "solved",
        "solved after the answer was shown",
        "rejected",
        "hints",
    ];
    table.write_record(
        headings.map(String::from).into_iter().chain(lessons.iter().map(|it| as_text(&it.name))),
    )?;
    let mut failures = Vec::new();
    for file in &args.files {
        anyhow::ensure!(
            !output::replaces(args.output.as_deref(), file),
            "the table must not replace {}",
            file.display()
        );
        let Ok(results) =
            read(file).map_err(|error| failures.push(format!("{}: {error:#}", file.display())))
        else {
            continue;
        };
        let others = results
            .lesson_names()
            .filter(|name| lessons.iter().all(|it| it.name != *name))
            .join(", ");
        if !others.is_empty() && args.lesson.is_empty() {
            output::notice(&format!("{}: not counted without --lesson: {others}", file.display()));
        }
        let marks = parallel::map(lessons.iter().zip(&exercises), |(lesson, own)| {
            results.marks(lesson, own)
        });
        let fields: [fn(&Marks) -> usize; 5] =
            [|it| it.tasks, |it| it.solved, |it| it.shown, |it| it.rejected, |it| it.hints];
        let counts = fields
            .map(|field| marks.iter().map(field).sum())
            .into_iter()
            .chain(marks.iter().map(|it| it.solved));
        let names = [as_text(&results.student), as_text(&file.to_string_lossy())];
        table
            .write_record(names.into_iter().chain(counts.map(|count: usize| count.to_string())))?;
    }
    output::bytes(args.output.as_deref(), [table.into_inner()?])?;
    Ok(output::errors(&failures))
}

fn read(file: &Path) -> anyhow::Result<Progress> {
    Progress::parse(&TextEncoding::decode(load::read_all(File::open(file)?)?).0)
}

/// A spreadsheet would take what begins with one of these for a formula.
fn as_text(cell: &str) -> String {
    let mark = if cell.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) {
        "'"
    } else {
        ""
    };
    format!("{mark}{cell}")
}
