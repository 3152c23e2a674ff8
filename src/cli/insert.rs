//! `waitscope insert`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use itertools::Itertools;

use super::listings::{functions_of, unknown_instructions, with_notices};
use super::options::Shared;
use super::output::{self, Status};
use crate::engine;
use crate::engine::{Doubt, Pass, Settings};
use crate::flow::{Draft, Function, InstrId};
use crate::load::thread_trace;
use crate::rewrite::{Edited, Edits};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Assembly, MIR or a binary; `-` is standard input
    file: PathBuf,
    /// Write here instead of to standard output; this may be FILE itself
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The passes to run
    #[arg(long, value_delimiter = ',', default_value = "waits,hazards")]
    passes: Vec<Pass>,
    /// Also weaken or drop the waits and NOPs that are provably too strict
    #[arg(long)]
    relax: bool,
    #[command(flatten)]
    shared: Shared,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    let passes = args.passes.iter().copied().collect();
    let settings = Settings { passes, relax: args.relax, ..args.shared.settings() };
    let edit = |function| {
        let draft = engine::insert(&function, settings);
        let doubt = args.relax.then(|| Doubt::of(&draft)).flatten();
        let mut notices = unknown_instructions(&function);
        notices.extend(unfollowed(&function));
        notices.extend(doubt.map(|doubt| not_relaxed(&draft, doubt)));
        (Edits::of(&draft), notices)
    };
    let input = args.shared.open_with(&args.file, &edit)?;
    let source = thread_trace::code_in(&args.file).unwrap_or_else(|_| args.file.clone());
    ensure!(
        !(input.is_derived() && output::replaces(args.output.as_deref(), &source)),
        "the result for a binary or a trace is its code as text, which must not replace {}",
        args.file.display()
    );

    let (functions, problems) = functions_of(&args.file, input, &edit)?;
    let functions = with_notices(functions);
    // A function that could not be read would be left without its waits.
    if !problems.is_empty() {
        return Ok(output::errors(&problems));
    }
    let listings = functions.process_results(|functions| Edited::by_listing(functions)).flatten();
    let expanded = if args.shared.expand { ", as expanded" } else { "" };
    let listings = listings.context(format!("{}{expanded}", args.file.display()))?;
    output::bytes(args.output.as_deref(), listings.iter().flat_map(Edited::pieces))?;
    Ok(Status::Done)
}

/// The result lacks whatever is needed only on a way that was not followed.
fn unfollowed(function: &Function) -> Option<String> {
    let places = &function.attributes.unfollowed;
    let origin = function.instructions[places.first()?.at.index()].origin;
    let (file, line) = function.listing.place_of(origin);
    let others = match places.len() - 1 {
        0 => String::new(),
        1 => " and at one more place".into(),
        more => format!(" and at {more} more places"),
    };
    Some(format!(
        "{}:{line}: control is not followed here{others}, so waits may still be missing",
        file.name
    ))
}

fn not_relaxed(draft: &Draft<'_>, doubt: Doubt) -> String {
    let line = |id: InstrId| draft[id].origin.line;
    let reason = match doubt {
        Doubt::Unfollowed(id) => format!("control is not followed at line {}", line(id)),
        Doubt::Entered => "another function may come to some of its code".into(),
        Doubt::OpenEnded => "it runs on past its last instruction".into(),
        Doubt::Conditional => {
            "other values of its symbols may assemble other code; --expand settles them".into()
        }
        Doubt::Expanded(id) => format!(
            "line {} stands for other code; --expand writes out macros, repeats and includes",
            line(id)
        ),
        Doubt::Unknown(id) => format!("the instruction at line {} is unknown", line(id)),
        Doubt::Vskip(id) => format!("line {} may make it skip vector instructions", line(id)),
        Doubt::ExpertMode(id) => format!("line {} may turn on expert scheduling", line(id)),
    };
    format!("{}: `{}` is not relaxed: {reason}", draft.function.listing.name, draft.function.name)
}
