//! The statements of one function as instructions, blocks and edges.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::jumps::{Jumps, Survey};
use super::outline::{Kind, Statement};
use super::partition::is_padding;
use crate::flow::{Block, BlockId};
use crate::ir::{Instruction, Origin, Span};
use crate::isa::{Opcode, Register, Role, Target, Trait, WaveSize};
use crate::load::Problem;
use crate::syntax::Fault;
use crate::syntax::assembly::Reader;

pub(super) struct Body {
    pub instructions: Vec<Instruction>,
    /// For each instruction, its number among the statements of the whole text.
    pub statements: Vec<u32>,
    pub blocks: Vec<Block>,
    pub successors: Vec<Vec<BlockId>>,
    /// The wave size, if the code shows it.
    pub wave: Option<WaveSize>,
}

/// Statements are numbered from the function's first.
struct Builder<'a> {
    jumps: &'a Jumps<'a>,
    statements: &'a [Statement],
    /// For each branch that stays in the function, the statement that it leads to.
    edges: FxHashMap<usize, usize>,
}

impl Body {
    pub fn read(survey: &Survey<'_>, function: usize, target: Target) -> Result<Self, Problem> {
        let jumps = &survey.jumps(function);
        let statements = &jumps.outline.statements[jumps.within.clone()];
        let mut builder = Builder { jumps, statements, edges: <_>::default() };
        let mut reader = Reader::new(target);
        let instructions = builder.read_instructions(&mut reader)?;
        builder.find_edges(&instructions, survey, function)?;
        Ok(builder.into_body(instructions, reader.wave))
    }
}

impl Builder<'_> {
    fn problem(&self, at: usize, (token, message): Fault<'_>) -> Problem {
        Problem::within(self.jumps.listing, self.statements[at].origin, token, message)
    }

    /// One for each statement that is an instruction or data.
    fn read_instructions(&self, reader: &mut Reader) -> Result<Vec<Instruction>, Problem> {
        let mut instructions = Vec::with_capacity(self.statements.len());
        for (at, statement) in self.statements.iter().enumerate() {
            if statement.is_data() {
                instructions.push(Instruction::new(Opcode::unknown(), statement.origin));
            } else if statement.is_instruction() {
                let (Jumps { outline, listing, .. }, number) =
                    (self.jumps, self.jumps.within.start + at);
                let mut instruction =
                    outline.read(number, listing, reader).map_err(|it| self.problem(at, it))?;
                let stated = outline.stated_size(number).and_then(|size| u8::try_from(size).ok());
                instruction.bytes = stated.unwrap_or(instruction.bytes);
                instructions.push(instruction);
            }
        }
        Ok(instructions)
    }

    fn find_edges(
        &mut self,
        instructions: &[Instruction],
        survey: &Survey<'_>,
        function: usize,
    ) -> Result<(), Problem> {
        let first = self.jumps.within.start;
        let read = self.statements.iter().positions(|each| each.is_instruction() || each.is_data());
        for (at, branch) in read.zip(instructions).filter(|(_, each)| each.is(Trait::Branch)) {
            let to =
                self.jumps.destination_of(branch, first + at).map_err(|it| self.problem(at, it))?;
            self.edges.extend(survey.edge(function, first + at, to).map(|to| (at, to - first)));
        }
        Ok(())
    }

    fn into_body(self, mut instructions: Vec<Instruction>, wave: Option<WaveSize>) -> Body {
        let goals: FxHashSet<usize> = self.edges.values().copied().collect();
        let is_live = |at: &usize| {
            let statement = &self.statements[*at];
            goals.contains(at) || (statement.is_instruction() && !is_padding(statement))
        };
        let last_live = (0..self.statements.len()).rfind(is_live).unwrap_or(0);

        let mut layout = Layout::new(self.entry_origin());
        let mut kept = Vec::with_capacity(instructions.len());
        let mut statements = Vec::with_capacity(instructions.len());
        let mut pending_label = None;
        for (at, statement) in self.statements.iter().enumerate() {
            let Statement { kind, origin, .. } = *statement;
            if goals.contains(&at) {
                let label = matches!(kind, Kind::Label).then(|| self.jumps.listing.text_of(origin));
                layout.open(label, origin);
                layout.blocks_at.insert(at, layout.current());
                pending_label = None;
            } else if matches!(kind, Kind::Label) && self.names_a_block(at) && !layout.is_blank() {
                pending_label = Some(origin);
            }
            if !statement.is_instruction() && !statement.is_data() {
                continue;
            }
            let is_dead = !layout.falls_through && (at > last_live || !statement.is_instruction());
            let instruction = &mut instructions[kept.len()];
            kept.push(!is_dead);
            if is_dead {
                continue;
            }
            if let Some(label) = pending_label.take() {
                layout.open(Some(self.jumps.listing.text_of(label)), label);
            } else if layout.is_closed {
                layout.open(None, origin);
            }
            let to = self.edges.get(&at).copied();
            if instruction.is(Trait::Branch) && to.is_none() {
                leave_function(instruction);
            }
            layout.append(instruction, to);
            statements.push((self.jumps.within.start + at) as u32);
        }
        let mut kept = kept.into_iter();
        instructions.retain(|_| kept.next() == Some(true));
        let successors = layout.successors();
        Body { instructions, statements, blocks: layout.blocks, successors, wave }
    }

    /// The last of the labels that head the function, short of one that a branch leads to.
    fn entry_origin(&self) -> Origin {
        let is_heading = |at: &usize| {
            !self.statements[*at].is_instruction() && !self.edges.values().any(|to| to == at)
        };
        let is_label = |at: &usize| matches!(self.statements[*at].kind, Kind::Label);
        let label = (0..self.statements.len()).take_while(is_heading).find(is_label);
        label.map_or_else(|| start_of(self.statements[0].origin), |at| self.statements[at].origin)
    }

    /// Compilers also label places for the debugger's tables; those begin no block.
    fn names_a_block(&self, label: usize) -> bool {
        let name = self.jumps.listing.text_of(self.statements[label].origin);
        !name.starts_with(".L") || name.starts_with(".LBB")
    }
}

/// A jump to elsewhere is a return if it takes the return address, and otherwise a tail call.
fn leave_function(jump: &mut Instruction) {
    if jump.is(Trait::NoFallthrough) {
        jump.mark(Trait::Return);
        if jump.register(Role::Src0) != Register::numbered("s", 30, 2) {
            jump.mark(Trait::Call);
        }
    }
}

fn start_of(origin: Origin) -> Origin {
    Origin { span: Span { end: origin.span.start, ..origin.span }, ..origin }
}

/// The blocks so far.
struct Layout {
    blocks: Vec<Block>,
    /// For each block but the current: the statement that it branches to, and whether it goes on.
    exits: Vec<(Option<usize>, bool)>,
    blocks_at: FxHashMap<usize, BlockId>,
    branches_to: Option<usize>,
    falls_through: bool,
    /// Whether the current block has had its terminator.
    is_closed: bool,
}

impl Layout {
    fn new(entry: Origin) -> Self {
        Self {
            blocks: vec![Block { label: None, origin: entry, instructions: 0..0 }],
            exits: Vec::new(),
            blocks_at: <_>::default(),
            branches_to: None,
            falls_through: true,
            is_closed: false,
        }
    }

    fn current(&self) -> BlockId {
        BlockId(self.exits.len() as u32)
    }

    fn is_blank(&self) -> bool {
        self.blocks[self.exits.len()].instructions.is_empty()
    }

    fn open(&mut self, label: Option<&str>, origin: Origin) {
        let start = self.blocks[self.exits.len()].instructions.end;
        self.exits.push((self.branches_to.take(), self.falls_through));
        (self.falls_through, self.is_closed) = (true, false);
        let origin = if label.is_some() { origin } else { start_of(origin) };
        self.blocks.push(Block {
            label: label.map(Into::into),
            origin,
            instructions: start..start,
        });
    }

    fn append(&mut self, instruction: &Instruction, branches_to: Option<usize>) {
        self.blocks[self.exits.len()].instructions.end += 1;
        self.branches_to = branches_to;
        self.falls_through = !instruction.is(Trait::NoFallthrough);
        self.is_closed = instruction.is(Trait::Branch | Trait::NoFallthrough);
    }

    /// In LLVM's order: where the branch leads, then the next block.
    fn successors(&self) -> Vec<Vec<BlockId>> {
        let exits = self.exits.iter().copied().chain([(self.branches_to, false)]);
        let successors = |(next, (to, goes_on)): (u32, (Option<usize>, bool))| {
            let taken = to.and_then(|to| self.blocks_at.get(&to).copied());
            taken.into_iter().chain(goes_on.then_some(BlockId(next))).collect()
        };
        (1..).zip(exits).map(successors).collect()
    }
}
