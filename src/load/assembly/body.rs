//! The statements of one function as instructions, blocks and edges.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::jumps::{Course, Exit, Jumps, Survey, make_jump};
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
    /// The blocks that jumps lead to, by their statements.
    pub goals: FxHashMap<usize, BlockId>,
    pub successors: Vec<Vec<BlockId>>,
    /// The wave size, if the code shows it.
    pub wave: Option<WaveSize>,
}

/// For each branch and call that is followed, the statements that it leads to.
type Edges = FxHashMap<usize, Vec<usize>>;

/// One of the runs of statements that a function is made of.
struct Piece<'a> {
    extent: usize,
    jumps: Jumps<'a>,
    /// One for each statement that is an instruction or data.
    instructions: Vec<Instruction>,
}

impl Body {
    pub fn read(survey: &Survey<'_>, course: &Course, target: Target) -> Result<Self, Problem> {
        let (mut reader, mut edges, mut pieces) =
            (Reader::new(target), Edges::default(), Vec::new());
        for &extent in &course.extents {
            let piece = Piece::read(extent, survey.jumps(extent), &mut reader)?;
            piece.find_edges(survey, &mut edges)?;
            pieces.push(piece);
        }
        edges.extend(course.goals.iter().map(|(at, goals)| (*at, goals.iter().copied().collect())));
        let starts = pieces[1..].iter().map(|piece| piece.jumps.within.start);
        let run_into = course.runs_on.iter().map(|extent| survey.jumps(extent + 1).within.start);
        let goals: FxHashSet<_> =
            edges.values().flatten().copied().chain(starts).chain(run_into).collect();
        let mut layout = Layout::new(pieces[0].entry_origin(&goals));
        let (mut instructions, mut statements) = (Vec::new(), Vec::new());
        for mut piece in pieces {
            piece.lay_out(&mut layout, course, &edges, &goals, &mut statements);
            layout.end_piece(
                course
                    .runs_on
                    .contains(&piece.extent)
                    .then(|| survey.jumps(piece.extent + 1).within.start),
            );
            match instructions.is_empty() {
                true => instructions = piece.instructions,
                false => instructions.append(&mut piece.instructions),
            }
        }
        let (successors, wave) = (layout.successors(), reader.wave);
        Ok(Self {
            instructions,
            statements,
            blocks: layout.blocks,
            goals: layout.blocks_at,
            successors,
            wave,
        })
    }
}

impl<'a> Piece<'a> {
    fn read(extent: usize, jumps: Jumps<'a>, reader: &mut Reader) -> Result<Self, Problem> {
        let (outline, listing, instructions) =
            (jumps.outline, jumps.listing, Vec::with_capacity(jumps.within.len()));
        let mut piece = Self { extent, jumps, instructions };
        for at in piece.jumps.within.clone() {
            let statement = &outline.statements[at];
            if statement.is_data() {
                piece.instructions.push(Instruction::new(Opcode::unknown(), statement.origin));
            } else if statement.is_instruction() {
                let mut instruction =
                    outline.read(at, listing, reader).map_err(|it| piece.problem(at, it))?;
                let stated = outline.stated_size(at).and_then(|size| u8::try_from(size).ok());
                instruction.bytes = stated.unwrap_or(instruction.bytes);
                piece.instructions.push(instruction);
            }
        }
        Ok(piece)
    }

    fn statement(&self, at: usize) -> &'a Statement {
        &self.jumps.outline.statements[at]
    }

    fn problem(&self, at: usize, (token, message): Fault<'_>) -> Problem {
        Problem::within(self.jumps.listing, self.statement(at).origin, token, message)
    }

    fn find_edges(&self, survey: &Survey<'_>, edges: &mut Edges) -> Result<(), Problem> {
        let read = self
            .jumps
            .within
            .clone()
            .filter(|at| self.statement(*at).is_instruction() || self.statement(*at).is_data());
        for (at, branch) in read.zip(&self.instructions).filter(|(_, each)| each.is(Trait::Branch))
        {
            let to = self.jumps.destination_of(branch, at).map_err(|it| self.problem(at, it))?;
            edges.extend(survey.edge(self.extent, at, to).map(|to| (at, vec![to])));
        }
        Ok(())
    }

    /// Adds its blocks and the numbers of its statements, and drops what only pads.
    fn lay_out(
        &mut self,
        layout: &mut Layout,
        course: &Course,
        edges: &Edges,
        goals: &FxHashSet<usize>,
        statements: &mut Vec<u32>,
    ) {
        let (listing, within) = (self.jumps.listing, self.jumps.within.clone());
        let is_live = |at: &usize| {
            goals.contains(at)
                || (self.statement(*at).is_instruction() && !is_padding(self.statement(*at)))
        };
        let last_live = within.clone().rfind(is_live).unwrap_or(within.start);
        let (mut kept, mut pending_label) = (Vec::with_capacity(self.instructions.len()), None);
        for at in within {
            let statement @ &Statement { kind, origin, .. } = self.statement(at);
            if goals.contains(&at) {
                layout.open(matches!(kind, Kind::Label).then(|| listing.text_of(origin)), origin);
                layout.blocks_at.insert(at, layout.current());
                pending_label = None;
            } else if matches!(kind, Kind::Label)
                && names_a_block(listing.text_of(origin))
                && !layout.is_blank()
            {
                pending_label = Some(origin);
            }
            if !statement.is_instruction() && !statement.is_data() {
                continue;
            }
            let is_dead = !layout.falls_through && (at > last_live || !statement.is_instruction());
            let instruction = &mut self.instructions[kept.len()];
            kept.push(!is_dead);
            if is_dead {
                continue;
            }
            if let Some(label) = pending_label.take() {
                layout.open(Some(listing.text_of(label)), label);
            } else if layout.is_closed {
                layout.open(None, origin);
            }
            let to = instruction.is(Trait::Branch | Trait::Call).then(|| edges.get(&at)).flatten();
            if instruction.is(Trait::Branch)
                && (to.is_none() || course.exits.get(&at) == Some(&Exit::Conventional))
            {
                leave_function(instruction);
            } else if to.is_some() {
                make_jump(instruction);
            }
            layout.append(instruction, to.map_or(&[], Vec::as_slice));
            statements.push(at as u32);
        }
        let mut kept = kept.into_iter();
        self.instructions.retain(|_| kept.next() == Some(true));
    }

    /// The last of the labels that head the function, short of one that a branch leads to.
    fn entry_origin(&self, goals: &FxHashSet<usize>) -> Origin {
        let is_heading = |at: &usize| !self.statement(*at).is_instruction() && !goals.contains(at);
        let mut heading =
            self.jumps.within.clone().take_while(is_heading).map(|at| self.statement(at));
        let label = heading.find(|each| matches!(each.kind, Kind::Label));
        label.map_or_else(
            || start_of(self.statement(self.jumps.within.start).origin),
            |it| it.origin,
        )
    }
}

/// Compilers also label places for the debugger's tables; those begin no block.
fn names_a_block(label: &str) -> bool {
    !label.starts_with(".L") || label.starts_with(".LBB")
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

type Goals = SmallVec<[usize; 1]>;

/// The blocks so far.
struct Layout {
    blocks: Vec<Block>,
    /// For each block but the current: the statements that it branches to, and whether it goes on.
    exits: Vec<(Goals, bool)>,
    blocks_at: FxHashMap<usize, BlockId>,
    branches_to: Goals,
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
            branches_to: Goals::new(),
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
        self.exits.push((std::mem::take(&mut self.branches_to), self.falls_through));
        (self.falls_through, self.is_closed) = (true, false);
        let origin = if label.is_some() { origin } else { start_of(origin) };
        self.blocks.push(Block {
            label: label.map(Into::into),
            origin,
            instructions: start..start,
        });
    }

    fn append(&mut self, instruction: &Instruction, branches_to: &[usize]) {
        self.blocks[self.exits.len()].instructions.end += 1;
        self.branches_to = Goals::from_slice(branches_to);
        self.falls_through = !instruction.is(Trait::NoFallthrough);
        self.is_closed = instruction.is(Trait::Branch | Trait::NoFallthrough);
    }

    /// What is laid out next does not follow from here, unless it is `next`.
    fn end_piece(&mut self, next: Option<usize>) {
        self.branches_to.extend(next.filter(|_| self.falls_through));
        self.falls_through = false;
    }

    /// In LLVM's order: where the branch leads, then the next block.
    fn successors(&self) -> Vec<Vec<BlockId>> {
        let exits = self.exits.iter().cloned().chain([(self.branches_to.clone(), false)]);
        let successors = |(next, (to, goes_on)): (u32, (Goals, bool))| {
            let taken = to.iter().filter_map(|to| self.blocks_at.get(to).copied());
            taken.chain(goes_on.then_some(BlockId(next))).collect()
        };
        (1..).zip(exits).map(successors).collect()
    }
}
