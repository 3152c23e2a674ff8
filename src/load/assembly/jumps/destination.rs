//! Where one branch or call leads, as far as that can be told without addresses.

use std::ops::Range;

use crate::ir::{Instruction, Listing, Span, Value};
use crate::isa::{Register, Role, Target, Trait};
use crate::load::assembly::outline::{Kind, Outline, Statement};
use crate::syntax::Fault;
use crate::syntax::assembly::Reader;
use crate::syntax::assembly::cursor::Cursor;
use crate::syntax::assembly::operands::first_name;

#[derive(Clone, Copy, Debug)]
pub(in crate::load::assembly) enum Destination {
    /// The statement that defines a label.
    Label(usize),
    /// So many bytes from the end of the statement `after`.
    Offset { after: usize, bytes: i64 },
    /// A symbol that the text does not define.
    Undefined,
    /// An address that the text does not show.
    Unknown,
}

/// How far before an `s_setpc` we look for the `s_getpc` that its address comes from.
const LONG_BRANCH_STATEMENTS: usize = 16;

/// They keep a stack of addresses in registers.
const FORKS: [&str; 3] = ["s_cbranch_g_fork", "s_cbranch_i_fork", "s_cbranch_join"];

pub(in crate::load::assembly) struct Jumps<'a> {
    pub outline: &'a Outline,
    pub listing: &'a Listing,
    /// What instructions are read as.
    pub target: Target,
    /// Where a name has several definitions, those among these statements come first.
    pub within: Range<usize>,
}

impl<'a> Jumps<'a> {
    /// `None` if the statement cannot be read.
    pub fn destination(&self, branch: usize) -> Option<Destination> {
        self.destination_of(&self.instruction(branch)?, branch).ok()
    }

    /// `instruction` is what the statement `branch` has been read as.
    pub fn destination_of(
        &self,
        instruction: &Instruction,
        branch: usize,
    ) -> Result<Destination, Fault<'a>> {
        let is_long = instruction.is(Trait::SetPc);
        Ok(match goal_operand(instruction).map(|(_, value)| value) {
            None => Destination::Unknown,
            Some(Value::Register(address)) => {
                self.computed(branch, address).unwrap_or(Destination::Unknown)
            }
            Some(Value::Constant(bytes)) if is_long => offset(branch, bytes),
            Some(Value::Constant(words)) => offset(branch, 4 * i64::from(words as i16)),
            Some(Value::Symbol(span)) => {
                let text = self.listing.text_at(span);
                let in_sum = is_long.then(|| self.first_name(span, branch)).flatten();
                if let Some(name) = in_sum.filter(|name| name.len() < text.len()) {
                    return Ok(self.symbol(name, branch));
                }
                let mut cursor = Cursor::new(text.trim_matches(['(', ')']));
                let name = cursor.name();
                if !cursor.is_at_end() {
                    let advice = "a branch needs a label or a number; put a label where this leads";
                    return Err((text, advice.into()));
                }
                match name {
                    "." => offset(branch, -4),
                    _ => {
                        self.label(name, branch).map_or(Destination::Undefined, Destination::Label)
                    }
                }
            }
        })
    }

    /// A known instruction that can be read.
    pub(super) fn instruction(&self, at: usize) -> Option<Instruction> {
        self.outline.statements[at].mnemonic()?;
        self.outline.read(at, self.listing, &mut Reader::new(self.target)).ok()
    }

    fn first_name(&self, symbol: Span, at: usize) -> Option<&'a str> {
        first_name(self.listing.text_at(symbol), self.outline.symbols.at(at as u32))
    }

    /// The register that a statement names first.
    pub(super) fn first_register(&self, statement: usize) -> Option<Register> {
        self.instruction(statement)?.value_at(0)?.register()
    }

    /// The one symbol or constant that is added to the program counter on the way to `branch`.
    fn computed(&self, branch: usize, address: Register) -> Option<Destination> {
        let (getpc, steps) = self.way_from_getpc(branch, address)?;
        // Tensile puts the distance in a register first.
        let (mut sum, mut held) = (None, None);
        for at in steps {
            let Some(mnemonic) = self.outline.statements[at].mnemonic() else { continue };
            let instruction = self.instruction(at)?;
            let Some(result) = instruction.results().next() else { continue };
            let sources = || instruction.values().skip(1).map(|(_, value)| value);
            let name = sources().find_map(|source| self.first_name(source.symbol()?, at));
            let named = name.map(|name| (name, self.symbol(name, at)));
            if !result.overlaps(address.low()) {
                let is_kept = |(register, _): &(Register, _)| {
                    !register.overlaps(result) || mnemonic.stem() == "s_abs_i32"
                };
                let loaded = named.filter(|_| !result.overlaps(address));
                held = loaded.map(|(_, to)| (result, to)).or(held.filter(is_kept));
                continue;
            }
            let sign = match (sum, mnemonic.stem()) {
                // The global offset table holds the address of the symbol that was named.
                (Some((_, true)), _) if mnemonic.is(Trait::Smem) => continue,
                (None, stem) if stem.starts_with("s_add_") => 1,
                (None, stem) if stem.starts_with("s_sub_") => -1,
                _ => return None,
            };
            let to = match sources().find(|source| *source != Value::Register(result))? {
                // An object that is not linked yet has 0 where a function's address will be.
                Value::Constant(0) => Destination::Undefined,
                Value::Constant(bytes) => offset(getpc, bytes.wrapping_mul(sign)),
                Value::Register(register) => held.filter(|(it, _)| *it == register)?.1,
                Value::Symbol(_) => named?.1,
            };
            sum = Some((to, named.is_some_and(|(name, _)| name.contains("@gotpcrel"))));
        }
        sum.map(|(to, _)| to)
    }

    /// The `s_getpc` of `address` shortly before `branch`, and the statements that run in between.
    fn way_from_getpc(&self, branch: usize, address: Register) -> Option<(usize, Vec<usize>)> {
        let statements = &self.outline.statements;
        let mut earlier = (self.within.start..branch).rev().take(LONG_BRANCH_STATEMENTS);
        let mut steps = Vec::new();
        loop {
            let at = earlier.next().filter(|at| !statements[*at].is(Trait::Call))?;
            if statements[at].is(Trait::NoFallthrough) {
                // What follows it is reached by a branch from further up.
                let leads_here = |from: &usize| {
                    statements[*from].is(Trait::Branch)
                        && !statements[*from].is(Trait::NoFallthrough)
                        && matches!(self.destination(*from), Some(Destination::Label(to)) if to == at + 1)
                };
                earlier.find(leads_here)?;
            } else if statements[at].is(Trait::GetPc) && self.first_register(at) == Some(address) {
                steps.reverse();
                return Some((at, steps));
            } else if statements[at].is(Trait::Salu | Trait::Smem | Trait::ReadLane) {
                steps.push(at);
            }
        }
    }

    /// `name` may end in a relocation, as `f@rel32@lo` does.
    fn symbol(&self, name: &str, from: usize) -> Destination {
        let name = name.split('@').next().unwrap_or(name);
        match self.label(name, from) {
            Some(at) => Destination::Label(at),
            // It stands for an expression over labels.
            None if self.outline.symbols.at(from as u32).defines(name) => Destination::Unknown,
            None => Destination::Undefined,
        }
    }

    pub(super) fn label(&self, name: &str, from: usize) -> Option<usize> {
        let numbered = name.strip_suffix(['b', 'f']).filter(|stem| stem.parse::<u32>().is_ok());
        let definitions = self.outline.definitions_of(numbered.unwrap_or(name));
        let next = |after: usize| definitions.partition_point(|at| (*at as usize) < after);
        let found = match numbered {
            Some(_) if name.ends_with('b') => definitions.get(next(from).checked_sub(1)?),
            Some(_) => definitions.get(next(from)),
            None => definitions.get(next(self.within.start)).or(definitions.first()),
        };
        found.map(|at| *at as usize)
    }

    pub(super) fn label_name(&self, at: usize) -> Option<&'a str> {
        let statement = &self.outline.statements[at];
        matches!(statement.kind, Kind::Label).then(|| self.listing.text_of(statement.origin))
    }
}

pub(super) fn is_fork(statement: &Statement) -> bool {
    statement.mnemonic().is_some_and(|mnemonic| FORKS.contains(&mnemonic.stem()))
}

/// The operand of a branch or a call that says where it leads, with its index.
pub(super) fn goal_operand(jump: &Instruction) -> Option<(usize, Value)> {
    let signature = &jump.opcode.facts.operands;
    let index = signature.index(Role::Immediate).or(signature.roles.len().checked_sub(1))?;
    Some((index, jump.value_at(index)?))
}

/// A literal has 32 bits, and so may show a negative number as a large one.
fn offset(after: usize, bytes: i64) -> Destination {
    Destination::Offset { after, bytes: (bytes as i32).into() }
}
