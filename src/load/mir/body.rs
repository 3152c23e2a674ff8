//! A function's `body:`: its blocks, their successors and its bundles.

use rustc_hash::FxHashMap;

use super::caveat::Caveat;
use super::memory::MemoryReader;
use super::module::Module;
use super::stream::Lines;
use crate::flow::{Block, BlockId};
use crate::ir::{Instruction, Origin, Span};
use crate::isa::Trait;
use crate::load::Problem;
use crate::load::lines::{count_newlines, numbered_lines};
use crate::syntax::mir::{self, tokens};

#[derive(Default)]
pub(super) struct Body {
    pub instructions: Vec<Instruction>,
    pub blocks: Vec<Block>,
    pub successors: Vec<Vec<BlockId>>,
    /// Each with the first line that it holds for.
    pub caveats: Vec<(Caveat, u32)>,
}

/// A token with its line, kept in case it turns out to be at fault.
#[derive(Clone, Copy)]
struct Mention<'a> {
    line: u32,
    text: &'a str,
    token: &'a str,
}

impl Mention<'_> {
    fn problem(self, message: impl Into<String>) -> Problem {
        Problem::at(self.line, self.text, self.token, message)
    }
}

#[derive(Default)]
struct Exits<'a> {
    /// Whether a `successors:` line lists them. If not, they are inferred from the code.
    stated: bool,
    mentions: Vec<Mention<'a>>,
}

impl Body {
    pub fn parse<'a>(
        lines: Lines<'a>,
        file: &str,
        module: &Module<'_>,
        mut memory: MemoryReader<'a>,
    ) -> Result<Self, Problem> {
        const UNCLOSED: &str = "this bundle has no `}`";
        let instructions = Vec::with_capacity(count_newlines(lines.text));
        let mut body = Self { instructions, ..Self::default() };
        let mut numbers = FxHashMap::default();
        let mut exits: Vec<Exits<'_>> = Vec::new();
        let mut bundle: Option<(usize, Mention<'_>)> = None;
        let has_comments = memchr::memchr(b';', lines.text.as_bytes()).is_some();
        for (line, text) in numbered_lines(lines.text, lines.first) {
            let code = if has_comments { without_comment(text) } else { text }.trim_ascii();
            let origin = Origin { line, span: Span::locate(code, file), source: None };
            let mention = |token| Mention { line, text, token };
            if matches!(code.as_bytes(), [] | [b'#', ..]) {
                continue;
            }
            if let Some(number) = block_number(code) {
                if let Some((_, header)) = bundle {
                    return Err(header.problem(UNCLOSED));
                }
                if tokens::find_outside_brackets(code, b':') != Some(code.len() - 1) {
                    return Err(mention(code).problem("expected a label's line to end in its `:`"));
                }
                if numbers.insert(number, BlockId(body.blocks.len() as u32)).is_some() {
                    return Err(mention(code).problem(format!("bb.{number} is defined twice")));
                }
                let start = body.instructions.len() as u32;
                let label = Some(format!("bb.{number}"));
                body.blocks.push(Block { label, origin, instructions: start..start });
                exits.push(Exits::default());
                continue;
            }
            let (Some(block), Some(exit)) = (body.blocks.last_mut(), exits.last_mut()) else {
                return Err(mention(code).problem("expected a block label such as `bb.0:`"));
            };
            if code == "}" {
                bundle.take().ok_or_else(|| mention(code).problem("this `}` closes no bundle"))?;
            } else if code.starts_with("successors:") || code.starts_with("liveins:") {
                if let Some(opcode) = tokens::find_opcode(code).map(|at| &code[at..]) {
                    return Err(mention(opcode).problem("expected a new line after the list"));
                }
                exit.stated |= code.starts_with("successors:");
                exit.mentions.extend(block_mentions(code).map(mention));
                block.origin.span = origin.span;
            } else {
                let (code, opens_bundle) =
                    code.strip_suffix('{').map_or((code, false), |c| (c.trim_end(), true));
                let origin = Origin { line, span: Span::locate(code, file), source: None };
                let place = body.instructions.len();
                let located = |(token, message): (_, String)| mention(token).problem(message);
                let (instruction, annotations) =
                    mir::read(code, origin, &mut body.instructions).map_err(located)?;
                if let Some(list) = annotations.memory {
                    instruction.memory = memory.read_all(list).map_err(located)?;
                }
                instruction.origin.source = (annotations.location)
                    .and_then(|location| module.source_line(location))
                    .or_else(|| module.commented_source_line(text));
                if instruction.is(Trait::FromInlineAsm) {
                    note(&mut body.caveats, Caveat::InlineAssembly, line);
                }
                if annotations.has_virtual_register {
                    note(&mut body.caveats, Caveat::VirtualRegister, line);
                }
                // A list that lacks the goal of a branch is one that an edit has left behind.
                if annotations.names_block && (!exit.stated || instruction.is(Trait::Branch)) {
                    exit.mentions.extend(block_mentions(code).map(mention));
                }
                if let Some((header, opening)) = bundle {
                    if opens_bundle {
                        return Err(opening.problem(UNCLOSED));
                    }
                    instruction.mark(Trait::Bundled);
                    // A header answers for its members where LLVM asks whether it touches memory.
                    let touches = instruction.traits() & (Trait::Load | Trait::Store);
                    body.instructions[header].mark(touches);
                } else if opens_bundle {
                    bundle = Some((place, mention(code)));
                }
                block.instructions.end += 1;
            }
        }
        if let Some((_, header)) = bundle {
            return Err(header.problem(UNCLOSED));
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
        let find = |mention: &Mention<'_>| {
            let found = block_number(mention.token).and_then(|number| numbers.get(&number));
            found.copied().ok_or_else(|| mention.problem("this block is not defined"))
        };
        let mut successors = exit.mentions.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let range = self.blocks[index].instructions.clone();
        let code = &self.instructions[range.start as usize..range.end as usize];
        let last = code.iter().rfind(|instruction| !instruction.is(Trait::Debug));
        let falls_through = last.is_none_or(|last| !last.is(Trait::NoFallthrough));
        // An empty list says that the block's end is never reached.
        let is_dead_end = exit.stated && successors.is_empty();
        if falls_through && !is_dead_end && index + 1 < self.blocks.len() {
            successors.push(BlockId(index as u32 + 1));
        }
        Ok(successors)
    }
}

fn note(caveats: &mut Vec<(Caveat, u32)>, caveat: Caveat, line: u32) {
    if caveats.iter().all(|(known, _)| *known != caveat) {
        caveats.push((caveat, line));
    }
}

fn without_comment(line: &str) -> &str {
    &line[..tokens::find_rare(line, b';').unwrap_or(line.len())]
}

/// The 3 of `bb.3.exit (align 4):`.
pub(super) fn block_number(text: &str) -> Option<u32> {
    super::module::leading_number(text.strip_prefix("bb.")?)
}

/// The text from each `%bb.` on, without the percent sign.
fn block_mentions(code: &str) -> impl Iterator<Item = &str> {
    let after_signs = memchr::memchr_iter(b'%', code.as_bytes()).map(|at| &code[at + 1..]);
    after_signs.filter(|rest| rest.starts_with("bb."))
}
