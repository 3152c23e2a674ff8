//! A function's `body:`: its blocks, their successors and its bundles.

use rustc_hash::FxHashMap;

use super::instruction::Reader;
use super::module::Module;
use super::{Lines, tokens};
use crate::isa::Trait;
use crate::load::{Problem, count_newlines, numbered_lines};
use crate::program::{Block, BlockId, Instruction, Origin, Span};

#[derive(Default)]
pub(super) struct Body {
    pub instructions: Vec<Instruction>,
    pub blocks: Vec<Block>,
    pub successors: Vec<Vec<BlockId>>,
}

/// A mention of a block, kept with its line in case no such block turns up.
struct Reference<'a> {
    line: u32,
    text: &'a str,
    token: &'a str,
}

#[derive(Default)]
struct Exits<'a> {
    /// Whether a `successors:` line lists them. If not, they are inferred from the branches.
    stated: bool,
    references: Vec<Reference<'a>>,
}

impl Body {
    pub fn parse(lines: Lines<'_>, file: &str, module: &Module<'_>) -> Result<Self, Problem> {
        let instructions = Vec::with_capacity(count_newlines(lines.text));
        let mut body = Self { instructions, ..Self::default() };
        let mut reader = Reader::new(module);
        let mut numbers = FxHashMap::default();
        let mut exits: Vec<Exits<'_>> = Vec::new();
        let mut bundle_header: Option<usize> = None;
        let has_comments = memchr::memchr(b';', lines.text.as_bytes()).is_some();
        for (line, text) in numbered_lines(lines.text, lines.first) {
            let code = if has_comments { without_comment(text) } else { text }.trim_ascii();
            let origin = Origin { line, span: Span::locate(code, file), source: None };
            let mentions = |text_with_blocks| {
                block_mentions(text_with_blocks).map(move |token| Reference { line, text, token })
            };
            if code.is_empty() {
                continue;
            }
            if let Some(number) = block_number(code) {
                if numbers.insert(number, BlockId(body.blocks.len() as u32)).is_some() {
                    return Err(Problem::at(
                        line,
                        text,
                        code,
                        format!("bb.{number} is defined twice"),
                    ));
                }
                let start = body.instructions.len() as u32;
                let label = Some(format!("bb.{number}"));
                body.blocks.push(Block { label, origin, instructions: start..start });
                exits.push(Exits::default());
                continue;
            }
            let (Some(block), Some(exit)) = (body.blocks.last_mut(), exits.last_mut()) else {
                return Err(Problem::at(
                    line,
                    text,
                    code,
                    "expected a block label such as `bb.0:`",
                ));
            };
            if code == "}" {
                bundle_header = None;
            } else if code.starts_with("successors:") || code.starts_with("liveins:") {
                exit.stated |= code.starts_with("successors:");
                exit.references.extend(mentions(code));
                block.origin.span = origin.span;
            } else {
                let (code, opens_bundle) =
                    code.strip_suffix('{').map_or((code, false), |c| (c.trim_end(), true));
                let origin = Origin { line, span: Span::locate(code, file), source: None };
                let place = body.instructions.len();
                let instruction = reader
                    .read(code, origin, &mut body.instructions)
                    .map_err(|(token, message)| Problem::at(line, text, token, message))?;
                let source = &mut instruction.origin.source;
                *source = source.or_else(|| module.commented_source_line(text));
                if !exit.stated && instruction.is(Trait::Terminator | Trait::Unknown) {
                    exit.references.extend(mentions(code));
                }
                if let Some(header) = bundle_header {
                    instruction.traits |= Trait::Bundled;
                    // A header answers for its members where LLVM asks whether it touches memory.
                    let touches = instruction.traits & (Trait::Load | Trait::Store);
                    body.instructions[header].traits |= touches;
                }
                if opens_bundle {
                    bundle_header = Some(place);
                }
                block.instructions.end += 1;
            }
        }
        for (index, exit) in exits.iter().enumerate() {
            let successors = body.resolve(index, exit, &numbers)?;
            body.successors.push(successors);
        }
        Ok(body)
    }

    fn resolve(
        &self,
        index: usize,
        exit: &Exits<'_>,
        numbers: &FxHashMap<u32, BlockId>,
    ) -> Result<Vec<BlockId>, Problem> {
        let find = |&Reference { line, text, token }: &Reference<'_>| {
            let found = block_number(token).and_then(|number| numbers.get(&number).copied());
            found.ok_or_else(|| Problem::at(line, text, token, "this block is not defined"))
        };
        let mut successors = exit.references.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let range = self.blocks[index].instructions.clone();
        let code = &self.instructions[range.start as usize..range.end as usize];
        let last = code.iter().rfind(|instruction| !instruction.is(Trait::Debug));
        let falls_through = last.is_none_or(|last| !last.is(Trait::NoFallthrough));
        if !exit.stated && falls_through && index + 1 < self.blocks.len() {
            successors.push(BlockId(index as u32 + 1));
        }
        Ok(successors)
    }
}

fn without_comment(line: &str) -> &str {
    &line[..tokens::find_rare(line, b';').unwrap_or(line.len())]
}

/// The 3 of `bb.3.exit (align 4):`.
fn block_number(text: &str) -> Option<u32> {
    super::module::leading_number(text.strip_prefix("bb.")?)
}

/// The text from each `%bb.` on, without the percent sign.
fn block_mentions(code: &str) -> impl Iterator<Item = &str> {
    let after_signs = memchr::memchr_iter(b'%', code.as_bytes()).map(|at| &code[at + 1..]);
    after_signs.filter(|rest| rest.starts_with("bb."))
}
