//! LLVM's machine IR after register allocation: a YAML stream with an optional IR module first,
//! then one document per function.

mod body;
mod instruction;
mod memory;
mod module;
pub(crate) mod tokens;

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Deserialize;

use self::body::Body;
use self::module::Module;
use super::{Error, Loaded, Options, Problem};
use crate::isa::Target;
use crate::program::{Attributes, Cfg, Compiler, Function, Listing, Program, Syntax};

/// Whole lines of the file, and the number of the first.
#[derive(Clone, Copy)]
struct Lines<'a> {
    first: u32,
    text: &'a str,
}

impl<'a> Lines<'a> {
    fn numbered(self) -> impl Iterator<Item = (u32, &'a str)> {
        (self.first..).zip(self.text.lines())
    }

    fn split_at(self, offset: usize) -> (Self, Self) {
        let (before, after) = self.text.split_at(offset);
        let first = self.first + memchr::memchr_iter(b'\n', before.as_bytes()).count() as u32;
        (Self { text: before, ..self }, Self { first, text: after })
    }

    /// Cuts before the next line that starts with `prefix`, not counting the first line.
    fn split_before(self, prefix: &str) -> Option<(Self, Self)> {
        let found = memchr::memmem::find(self.text.as_bytes(), format!("\n{prefix}").as_bytes());
        found.map(|newline| self.split_at(newline + 1))
    }
}

/// The keys before `body:` that some rule depends on.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Header {
    name: String,
    frame_info: FrameInfo,
    machine_function_info: FunctionInfo,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FrameInfo {
    has_calls: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FunctionInfo {
    is_entry_function: bool,
    #[serde(rename = "dynamicVGPRBlockSize")]
    dynamic_vgpr_block_size: u32,
}

struct Parsed {
    name: String,
    target: Target,
    attributes: Attributes,
    body: Body,
}

pub(super) fn recognises(text: &str) -> bool {
    text.starts_with("body:") || memchr::memmem::find(text.as_bytes(), b"\nbody:").is_some()
}

pub(super) fn load(name: &str, text: String, options: &Options) -> Result<Loaded, Error> {
    let (modules, functions): (Vec<_>, Vec<_>) =
        documents(&text).partition(|document| is_module(document.text));
    let module = modules.first().map(|document| Module::parse(document.text)).unwrap_or_default();
    let results: Vec<_> = functions
        .into_par_iter()
        .map(|each| parse_function(each, &text, &module, options))
        .collect();
    let source_files = module.source_files();

    let (syntax, compiler) = (Syntax::Mir, Compiler::Llvm);
    let listing = Arc::new(Listing { name: name.into(), text, syntax, compiler, source_files });
    let (mut functions, mut problems) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(None) => {}
            Ok(Some(Parsed { name, target, attributes, body })) => functions.push(Function {
                name,
                listing: listing.clone(),
                target,
                attributes,
                cfg: Cfg::new(&body.successors),
                instructions: body.instructions,
                blocks: body.blocks,
            }),
            Err(Error::Syntax(problem)) => problems.push(problem),
            Err(fatal) => return Err(fatal),
        }
    }
    Ok(Loaded { program: Program { listing, functions }, problems })
}

fn documents(text: &str) -> impl Iterator<Item = Lines<'_>> {
    let mut rest = Some(Lines { first: 1, text });
    std::iter::from_fn(move || {
        let remaining = rest.take()?;
        let Some((document, after)) = remaining.split_before("---") else { return Some(remaining) };
        rest = Some(after);
        Some(document)
    })
}

fn is_module(document: &str) -> bool {
    document.strip_prefix("---").is_some_and(|rest| rest.trim_start().starts_with('|'))
}

fn parse_function(
    document: Lines<'_>,
    file: &str,
    module: &Module<'_>,
    options: &Options,
) -> Result<Option<Parsed>, Error> {
    let Some((before, rest)) = document.split_before("body:") else { return Ok(None) };
    // The body is a block scalar; it is cut out by line so that every position survives.
    let is_inside = |line: &&str| line.starts_with([' ', '\t']) || line.trim().is_empty();
    let mut lines = rest.text.split_inclusive('\n');
    let key = lines.next().map_or(0, str::len);
    let (body, after) =
        rest.split_at(key).1.split_at(lines.take_while(is_inside).map(str::len).sum());
    let trailing_keys = after.text.lines().take_while(|line| !line.starts_with("...")).join("\n");

    let header: Header = serde_saphyr::from_str(&format!("{}{trailing_keys}", before.text))
        .map_err(|error| {
            let place = error.location().map_or((1, 1), |at| (at.line(), at.column()));
            let cause = error.without_snippet().to_string();
            let message =
                format!("malformed YAML: {}", cause.split(" at line").next().unwrap_or(&cause));
            Problem { line: before.first + place.0 as u32 - 1, column: place.1 as u32, message }
        })?;
    if !options.wants(&header.name) {
        return Ok(None);
    }
    let mut attributes = module.attributes_of(&header.name);
    attributes.is_entry = header.machine_function_info.is_entry_function;
    attributes.has_calls = header.frame_info.has_calls;
    attributes.dynamic_vgprs = header.machine_function_info.dynamic_vgpr_block_size > 0
        || attributes.get("amdgpu-dynamic-vgpr-block-size").is_some_and(|size| size != "0");
    let features = attributes.get("target-features").unwrap_or_default().split(',');
    let target = options.settle_target(attributes.get("target-cpu"), features)?;
    let body = Body::parse(body, file, module)?;
    Ok((!body.blocks.is_empty()).then_some(Parsed { name: header.name, target, attributes, body }))
}
