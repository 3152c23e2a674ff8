//! Where one branch or call leads, as far as that can be told without addresses.

use std::ops::Range;

use crate::ir::Listing;
use crate::isa::{Register, Trait};
use crate::load::assembly::outline::{Kind, Outline, Statement};
use crate::syntax::Fault;
use crate::syntax::assembly::cursor::Cursor;
use crate::syntax::assembly::operands::{Argument, Item, Operands};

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
    /// Where a name has several definitions, those among these statements come first.
    pub within: Range<usize>,
}

impl<'a> Jumps<'a> {
    pub fn destination(&self, branch: usize) -> Result<Destination, Fault<'a>> {
        let operands = self.operands(branch)?;
        let Some(last) = operands.arguments.last() else { return Ok(Destination::Unknown) };
        let is_long = self.outline.statements[branch].is(Trait::SetPc);
        Ok(match last.item {
            Item::Register(address) => {
                self.computed(branch, address).unwrap_or(Destination::Unknown)
            }
            Item::Number(Ok(bytes)) if is_long => offset(branch, bytes),
            Item::Number(Ok(words)) => offset(branch, 4 * i64::from(words as i16)),
            Item::Number(Err(name)) if is_long => self.symbol(name, branch),
            _ => {
                let mut cursor = Cursor::new(last.text.trim_matches(['(', ')']));
                let name = cursor.name();
                if !cursor.is_at_end() {
                    let advice = "a branch needs a label or a number; put a label where this leads";
                    return Err((last.text, advice.into()));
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

    pub(super) fn operands(&self, statement: usize) -> Result<Operands<'a>, Fault<'a>> {
        let mut cursor =
            Cursor::new(self.listing.text_of(self.outline.statements[statement].origin));
        cursor.word();
        let mut operands = Operands::default();
        let scope = self.outline.symbols.at(statement as u32);
        operands.read(&mut cursor, scope)?;
        // `lit()` changes only how a number is encoded.
        for argument in &mut operands.arguments {
            let is_literal = ["lit(", "lit64("].iter().any(|it| argument.text.starts_with(it));
            if let (true, Item::Number(Err(text))) = (is_literal, argument.item) {
                let item = Item::Number(scope.evaluate(&mut Cursor::new(text))?);
                *argument = Argument { item, text };
            }
        }
        Ok(operands)
    }

    /// The register that a statement names first.
    pub(super) fn first_register(&self, statement: usize) -> Option<Register> {
        register_of(self.operands(statement).ok()?.arguments.first()?)
    }

    /// The one symbol or constant that is added to the program counter on the way to `branch`.
    fn computed(&self, branch: usize, address: Register) -> Option<Destination> {
        let (getpc, steps) = self.way_from_getpc(branch, address)?;
        // Tensile puts the distance in a register first.
        let (mut sum, mut held) = (None, None);
        for at in steps {
            let Some(mnemonic) = self.outline.statements[at].mnemonic() else { continue };
            let operands = self.operands(at).ok()?;
            let Some((first, sources)) = operands.arguments.split_first() else { continue };
            let has_result = mnemonic.opcode().facts.results > 0;
            let Some(result) = register_of(first).filter(|_| has_result) else { continue };
            let named =
                sources.iter().find_map(symbol_of).map(|name| (name, self.symbol(name, at)));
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
            let term = sources.iter().find(|it| register_of(it) != Some(result))?;
            let to = match term.item {
                // An object that is not linked yet has 0 where a function's address will be.
                Item::Number(Ok(0)) => Destination::Undefined,
                Item::Number(Ok(bytes)) => offset(getpc, bytes.wrapping_mul(sign)),
                Item::Register(register) => held.filter(|(it, _)| *it == register)?.1,
                _ => named?.1,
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
                        && matches!(self.destination(*from), Ok(Destination::Label(to)) if to == at + 1)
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

pub(super) fn register_of(argument: &Argument<'_>) -> Option<Register> {
    match argument.item {
        Item::Register(register) => Some(register),
        _ => None,
    }
}

/// The first name in an argument that has no value.
fn symbol_of<'a>(argument: &Argument<'a>) -> Option<&'a str> {
    match argument.item {
        Item::Number(Err(name)) => Some(name),
        Item::Word => Some(argument.text),
        _ => None,
    }
}

/// A literal has 32 bits, and so may show a negative number as a large one.
fn offset(after: usize, bytes: i64) -> Destination {
    Destination::Offset { after, bytes: (bytes as i32).into() }
}
