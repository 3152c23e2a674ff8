//! LLVM's machine IR after register allocation: a YAML stream with an optional IR module first,
//! then one document per function.

mod body;
mod caveat;
mod header;
mod memory;
mod module;
mod passes;
mod pointers;
mod run_lines;
mod stream;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use itertools::Itertools;

use self::body::Body;
use self::caveat::Caveat;
use self::header::Header;
use self::memory::MemoryReader;
use self::module::Module;
use self::stream::{DUMP_HEADING, Lines};
use super::{Candidate, Error, Keep, Loaded, Options, Problem, maker};
use crate::flow::{Attributes, Cfg, Convention, Function};
use crate::ir::{Instruction, Listing, Operand, Syntax};
use crate::isa::{Register, Role, Target, Trait, WaveSize};
use crate::parallel;
use crate::syntax::mir::named_counts;

/// A function, and the caveats that hold for its lines.
type Outcome = Result<Option<(Function, Vec<(Caveat, u32)>)>, Error>;

pub(super) fn recognises(text: &str) -> bool {
    let lines = Lines::of(text);
    header::body_key(lines).is_some() || has_dump(lines) || has_instruction(text)
}

fn has_dump(lines: Lines<'_>) -> bool {
    lines.starts(DUMP_HEADING).next().is_some()
}

/// MIR that has lost its frame must not pass for assembly, which it resembles.
fn has_instruction(text: &str) -> bool {
    let mut found = memchr::memmem::find_iter(text.as_bytes(), header::SIGN_OF_CODE);
    found.next().is_some_and(|at| {
        let before = &text[..at];
        let line = before.rsplit('\n').next().unwrap_or(before);
        !line.contains([';', '/', '#', '"']) && before.rfind("/*") <= before.rfind("*/")
    })
}

pub(super) fn load<F: Send>(
    listing: Listing,
    options: &Options,
    keep: Keep<'_, F>,
) -> Result<Loaded<F>, Error> {
    let lines = Lines::of(&listing.text);
    let is_dump = header::body_key(lines).is_none() && has_dump(lines);
    if options.dump.is_some() && !is_dump {
        return Err(Error::Dump("this file has no dumps of `-print-after` to choose from".into()));
    }
    let source_files = module_of(&listing.text, is_dump).source_files();
    let first_body = header::body_key(lines).unwrap_or(0);
    let llvm_release = maker::release(&listing.text[..first_body])
        .max(maker::has_later_waits(&listing.text).then_some(23));
    let listing = Arc::new(Listing { syntax: Syntax::Mir, source_files, llvm_release, ..listing });
    let text = listing.text.as_str();
    let (module, candidates) = (module_of(text, is_dump), run_lines::candidates(text));
    let file = File { listing: &listing, module, options, candidates };
    let with_notes = |(function, caveats): (Function, Vec<_>)| {
        let notice = options.contradiction(function.attributes.get("target-cpu"));
        (keep(function), (notice, caveats))
    };
    let kept = |outcome: Outcome| outcome.map(|it| it.map(with_notes)).transpose();
    let mut caveats = Vec::new();
    let outcomes: Vec<_> = if is_dump {
        // A function is dumped after each pass that was asked for; the last dump is the latest.
        let dumps = Lines::of(text).dumps().filter(|(name, _)| options.wants(name)).collect_vec();
        let dumps = passes::chosen(text, dumps, options.dump.as_deref())?;
        let repeated = dumps.iter().duplicates_by(|(name, _)| *name).next();
        caveats.extend(repeated.map(|(_, dump)| (Caveat::EarlierDump, dump.first)));
        let latest = dumps.into_iter().rev().unique_by(|(name, _)| *name).collect_vec();
        let dumped = parallel::map(latest.into_iter().rev(), |(name, dump)| {
            kept(file.dumped_function(name, dump))
        });
        let headless = Lines::of(text).blocks_between_dumps().map(|blocks| {
            Err(blocks.problem(format!("expected `{DUMP_HEADING}NAME:` before this block")).into())
        });
        headless.chain(dumped.into_iter().flatten()).collect()
    } else {
        // All headers first: taking turns with the bodies keeps either's code out of the cache.
        let headed = parallel::map(Lines::of(text).sections(), |section| {
            section.documents().filter_map(|each| file.header(each).transpose()).collect_vec()
        });
        let function = |each: Result<_, Problem>| file.function(each?);
        let functions = parallel::map(headed.into_iter().flatten(), |each| kept(function(each)));
        functions.into_iter().flatten().collect()
    };
    let (loaded, notes) = Loaded::gathered(listing.clone(), outcomes)?.unzip();
    let (notices, of_functions): (Vec<_>, Vec<_>) = notes.into_iter().unzip();
    let caveats = caveats.into_iter().chain(of_functions.into_iter().flatten());
    let caveats = caveats.unique_by(|(caveat, _)| *caveat).map(|(it, line)| it.notice(line));
    Ok(Loaded {
        notices: notices.into_iter().flatten().unique().chain(caveats).collect(),
        ..loaded
    })
}

fn module_of(text: &str, is_dump: bool) -> Module<'_> {
    if is_dump {
        return Module::of_dump(text);
    }
    let first = Lines::of(text).sections().flat_map(Lines::documents).next();
    first.filter(|document| document.is_module()).map(Module::parse).unwrap_or_default()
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
    /// `None` for the IR module.
    fn header<'t>(&self, document: Lines<'t>) -> Result<Option<(Header, Lines<'t>)>, Problem> {
        if !document.is_module() {
            return Header::read(document).map(Some);
        }
        if Some(document.first) != self.module.first_line {
            return Err(document.problem(
                "an IR module must be the file's first document; if files were joined, give each \
                 by itself",
            ));
        }
        let indented = |text: &str| text.starts_with([' ', '\t']);
        match document.content().skip(1).find(|(_, text)| !indented(text)) {
            Some((line, text)) => {
                Err(Problem::at(line, text, text, "expected `---` after the IR module"))
            }
            None => Ok(None),
        }
    }

    fn function(&self, (header, body): (Header, Lines<'_>)) -> Outcome {
        if !self.options.wants(&header.name) {
            return Ok(None);
        }
        let mut attributes = self.module.attributes_of(&header.name);
        header.amend(&mut attributes);
        self.complete(header.name, attributes, body)
    }

    /// A dump has no attributes, so they are taken from the code.
    fn dumped_function(&self, name: &str, dump: Lines<'_>) -> Outcome {
        let Some((_, blocks)) = dump.split_before("bb.") else {
            let message = "this dump has no line that begins with a block label such as `bb.0:`";
            return Err(Problem { line: dump.first, column: 1, message: message.into() }.into());
        };
        let body = blocks.split_at_dump_end().map(|(body, _)| body);
        let mut parsed =
            self.complete(name.into(), Attributes::default(), body.unwrap_or(blocks))?;
        if let Some((Function { attributes, instructions, .. }, caveats)) = &mut parsed {
            caveats.extend(body.is_none().then_some((Caveat::UnfinishedDump, dump.first)));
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

    fn complete(&self, name: String, attributes: Attributes, body: Lines<'_>) -> Outcome {
        // Virtual registers are the graver fault, and no choice of target would cure them.
        let memory = MemoryReader::new(&self.module, &name);
        let Body { mut instructions, blocks, successors, caveats } =
            Body::parse(body, &self.listing.text, &self.module, memory)?;
        if blocks.is_empty() {
            return Ok(None);
        }
        let only_run = self.candidates.iter().exactly_one().ok();
        let id = attributes.get("target-cpu").or(only_run.map(|run| run.target.as_str()));
        let id = id.or(self.module.architecture);
        let run_features = only_run.into_iter().flat_map(|run| &run.features).map(String::as_str);
        let features =
            run_features.chain(attributes.get("target-features").unwrap_or_default().split(','));
        let features = features.chain(attributes.get("amdgpu-tg-split").map(|_| "+tgsplit"));
        let target = self.options.settle_target(id, features).map_err(|error| match error {
            Error::NoTarget(_) => Error::NoTarget(self.candidates.clone()),
            other => other,
        })?;
        if target.wave == WaveSize::Wave32 {
            instructions.iter_mut().for_each(narrow_implicit_vcc);
        }
        if self.listing.llvm_release >= Some(23) {
            instructions.iter_mut().try_for_each(|each| self.read_counts(each, &target))?;
        }
        let (listing, cfg) = (self.listing.clone(), Cfg::new(&successors));
        let attributes = self.options.overruling(attributes);
        let function = Function { name, listing, target, attributes, instructions, blocks, cfg };
        Ok(Some((function, caveats)))
    }

    /// Turns the names in a wait into its constant.
    fn read_counts(&self, wait: &mut Instruction, target: &Target) -> Result<(), Problem> {
        let names = |form| Some((form, wait.value(Role::Immediate)?.symbol()?));
        if let Some((form, span)) = wait.wait_form().and_then(names) {
            let text = self.listing.text_at(span);
            let constant = named_counts::constant(text, form, target)
                .map_err(|message| Problem::within(self.listing, wait.origin, text, message))?;
            wait.set_field(Role::Immediate, constant.into());
        }
        Ok(())
    }
}

/// Opcodes declare all of VCC whatever the wave size, and llc reads that as the lane mask in it.
fn narrow_implicit_vcc(instruction: &mut Instruction) {
    if instruction.may_touch(Register::VCC) && !instruction.is(Trait::InlineAsm) {
        let is_vcc = |it: &Operand| !it.is_explicit() && it.register == Register::VCC;
        instruction.operands.rename(|it| is_vcc(it).then_some(Register::VCC.low()));
    }
}
