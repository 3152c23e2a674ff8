//! LLVM's machine IR after register allocation: a YAML stream with an optional IR module first,
//! then one document per function.

mod body;
mod header;
mod instruction;
mod memory;
mod module;
mod register;
mod run_lines;
pub(crate) mod tokens;

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use self::body::Body;
use self::header::Header;
use self::module::Module;
use super::{Candidate, Error, Keep, Loaded, Options, Problem, count_newlines, one_by_one};
use crate::isa::Trait;
use crate::program::{Attributes, Cfg, Convention, Function, Listing, Syntax};

/// Whole lines of the file, and the number of the first.
#[derive(Clone, Copy)]
struct Lines<'a> {
    first: u32,
    text: &'a str,
}

impl<'a> Lines<'a> {
    fn split_at(self, offset: usize) -> (Self, Self) {
        let (before, after) = self.text.split_at(offset);
        let first = self.first + count_newlines(before) as u32;
        (Self { text: before, ..self }, Self { first, text: after })
    }

    /// Cuts before the next line that starts with `prefix`, not counting the first line.
    fn split_before(self, prefix: &str) -> Option<(Self, Self)> {
        let found = memchr::memmem::find(self.text.as_bytes(), format!("\n{prefix}").as_bytes());
        found.map(|newline| self.split_at(newline + 1))
    }
}

/// What begins a function in the output of `-print-after`.
const DUMP_HEADING: &str = "# Machine code for function ";

pub(super) fn recognises(text: &str) -> bool {
    has_body(text) || has_line(text, DUMP_HEADING)
}

/// Assembly may have a label called `body`, but none with a block scalar after it.
fn has_body(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), "body:").any(|at| {
        let (before, key) = text.split_at(at);
        (at == 0 || before.ends_with('\n')) && key["body:".len()..].trim_start().starts_with('|')
    })
}

fn has_line(text: &str, start: &str) -> bool {
    text.starts_with(start)
        || memchr::memmem::find(text.as_bytes(), format!("\n{start}").as_bytes()).is_some()
}

pub(super) fn load<F: Send>(
    listing: Listing,
    options: &Options,
    keep: Keep<'_, F>,
) -> Result<Loaded<F>, Error> {
    let is_dump = !has_body(&listing.text);
    let source_files = module_of(&listing.text, is_dump).source_files();
    let listing = Arc::new(Listing { syntax: Syntax::Mir, source_files, ..listing });
    let text = listing.text.as_str();
    let (module, candidates) = (module_of(text, is_dump), run_lines::candidates(text));
    let file = File { listing: &listing, module, options, candidates };
    let with_notice = |function: Function| {
        let notice = options.contradiction(function.attributes.get("target-cpu"));
        (keep(function), notice)
    };
    let kept = |outcome: Result<Option<_>, _>| outcome.map(|it| it.map(with_notice)).transpose();
    let outcomes: Vec<_> = if !is_dump {
        let functions = documents(text, "---").filter(|each| !is_module(each.text)).collect_vec();
        // All headers first: taking turns with the bodies keeps either's code out of the cache.
        let headed: Vec<_> = functions.into_par_iter().filter_map(Header::read).collect();
        let function = |each: Result<_, Problem>| file.function(each?);
        one_by_one(headed).filter_map(|each| kept(function(each))).collect()
    } else {
        // A function is dumped after each pass that was asked for; the last dump is the latest.
        let dumps =
            documents(text, DUMP_HEADING).filter_map(|dump| Some((dumped_name(dump.text)?, dump)));
        let latest =
            dumps.collect_vec().into_iter().rev().unique_by(|(name, _)| *name).collect_vec();
        let in_order = one_by_one(latest).rev();
        in_order.filter_map(|(name, dump)| kept(file.dumped_function(name, dump))).collect()
    };
    let (loaded, notices) = Loaded::gathered(listing.clone(), outcomes)?.unzip();
    Ok(Loaded { notices: notices.into_iter().flatten().unique().collect(), ..loaded })
}

/// Only comments can come before the module.
fn module_of(text: &str, is_dump: bool) -> Module<'_> {
    if is_dump {
        return Module::of_dump(text);
    }
    let document = documents(text, "---").take(2).find(|each| is_module(each.text));
    document.map(|document| Module::parse(document.text)).unwrap_or_default()
}

fn documents<'a>(text: &'a str, separator: &'static str) -> impl Iterator<Item = Lines<'a>> {
    let mut rest = Some(Lines { first: 1, text });
    std::iter::from_fn(move || {
        let remaining = rest.take()?;
        let Some((document, after)) = remaining.split_before(separator) else {
            return Some(remaining);
        };
        rest = Some(after);
        Some(document)
    })
}

fn is_module(document: &str) -> bool {
    document.strip_prefix("---").is_some_and(|rest| rest.trim_start().starts_with('|'))
}

fn dumped_name(dump: &str) -> Option<&str> {
    Some(dump.lines().next()?.strip_prefix(DUMP_HEADING)?.rsplit_once(':')?.0)
}

/// What the functions of one file share.
struct File<'a> {
    listing: &'a Arc<Listing>,
    module: Module<'a>,
    options: &'a Options,
    /// From the `RUN:` lines.
    candidates: Vec<Candidate>,
}

impl File<'_> {
    fn function(&self, (header, body): (Header, Lines<'_>)) -> Result<Option<Function>, Error> {
        if !self.options.wants(&header.name) {
            return Ok(None);
        }
        let mut attributes = self.module.attributes_of(&header.name);
        header.amend(&mut attributes);
        self.complete(header.name, attributes, body)
    }

    /// A dump has no attributes, so they are taken from the code.
    fn dumped_function(&self, name: &str, dump: Lines<'_>) -> Result<Option<Function>, Error> {
        let Some((_, blocks)) = dump.split_before("bb.").filter(|_| self.options.wants(name))
        else {
            return Ok(None);
        };
        let body = blocks.split_before("# End machine code").map_or(blocks, |(body, _)| body);
        let mut parsed = self.complete(name.into(), Attributes::default(), body)?;
        if let Some(Function { attributes, instructions, .. }) = &mut parsed {
            let has = |traits| instructions.iter().any(|each| each.is(traits));
            attributes.is_entry = has(Trait::EndProgram | Trait::ReturnToEpilog);
            attributes.has_calls = has(Trait::Call.into());
            attributes.convention = match (attributes.is_entry, has(Trait::Export.into())) {
                (false, _) => Convention::Callable,
                (true, false) => Convention::Kernel,
                (true, true) => Convention::GraphicsShader,
            };
        }
        Ok(parsed)
    }

    fn complete(
        &self,
        name: String,
        attributes: Attributes,
        body: Lines<'_>,
    ) -> Result<Option<Function>, Error> {
        // Virtual registers are the graver fault, and no choice of target would cure them.
        let body = Body::parse(body, &self.listing.text, &self.module)?;
        let only_run = self.candidates.iter().exactly_one().ok();
        let id = attributes.get("target-cpu").or(only_run.map(|run| run.target.as_str()));
        let run_features = only_run.into_iter().flat_map(|run| &run.features).map(String::as_str);
        let features =
            run_features.chain(attributes.get("target-features").unwrap_or_default().split(','));
        let target = self.options.settle_target(id, features).map_err(|error| match error {
            Error::NoTarget(_) => Error::NoTarget(self.candidates.clone()),
            other => other,
        })?;
        let Body { instructions, blocks, successors } = body;
        let (listing, cfg) =
            (self.listing.clone(), (!blocks.is_empty()).then(|| Cfg::new(&successors)));
        Ok(cfg.map(|cfg| Function { name, listing, target, attributes, instructions, blocks, cfg }))
    }
}
