//! Where each branch leads: to a label, by a number, or by arithmetic on the program counter.

use std::ops::Range;

use super::cursor::{Cursor, Fault};
use super::operands::{Item, Operands};
use super::outline::Outline;
use crate::isa::{Register, Trait};
use crate::program::Listing;

#[derive(Clone, Copy, Debug)]
pub(super) enum Destination {
    /// The statement that defines a label.
    Label(usize),
    /// So many bytes from the end of the statement `after`.
    Offset { after: usize, bytes: i64 },
}

/// How far before an `s_setpc` we look for the `s_getpc` that its address comes from.
const LONG_BRANCH_STATEMENTS: usize = 16;

pub(super) struct Jumps<'a> {
    pub outline: &'a Outline,
    pub listing: &'a Listing,
    /// Where a name has several definitions, those among these statements come first.
    pub within: Range<usize>,
}

impl<'a> Jumps<'a> {
    /// `None` for a jump to an address that the text does not show.
    pub fn destination(&self, branch: usize) -> Result<Option<Destination>, Fault<'a>> {
        let operands = self.operands(branch)?;
        let Some(last) = operands.arguments.last() else { return Ok(None) };
        let is_long = self.outline.statements[branch].is(Trait::SetPc);
        Ok(match last.item {
            Item::Register(address) => self.computed(branch, address),
            Item::Number(Ok(bytes)) if is_long => Some(offset(branch, bytes)),
            Item::Number(Ok(words)) => Some(offset(branch, 4 * i64::from(words as i16))),
            Item::Number(Err(name)) if is_long => self.label(name, branch).map(Destination::Label),
            _ => {
                let mut cursor = Cursor::new(last.text.trim_matches(['(', ')']));
                let name = cursor.name();
                if !cursor.is_at_end() || name == "." {
                    let advice = "a branch needs a label or a number; put a label where this leads";
                    return Err((last.text, advice.into()));
                }
                let missing = || (last.text, format!("the label `{name}` is not defined"));
                Some(Destination::Label(self.label(name, branch).ok_or_else(missing)?))
            }
        })
    }

    fn operands(&self, statement: usize) -> Result<Operands<'a>, Fault<'a>> {
        let mut cursor =
            Cursor::new(self.listing.text_of(self.outline.statements[statement].origin));
        cursor.word();
        let mut operands = Operands::default();
        operands.read(&mut cursor, self.outline.symbols.at(statement as u32))?;
        Ok(operands)
    }

    /// The first label, or else the first constant, that is added to the program counter.
    fn computed(&self, branch: usize, address: Register) -> Option<Destination> {
        let statements = &self.outline.statements;
        let writes_address = |operands: &Operands<'_>| {
            let first = operands.arguments.first().map(|argument| argument.item);
            matches!(first, Some(Item::Register(register)) if register.low() == address.low())
        };
        let start = (self.within.start..branch)
            .rev()
            .take(LONG_BRANCH_STATEMENTS)
            .take_while(|at| !statements[*at].is(Trait::NoFallthrough | Trait::Call))
            .filter(|at| statements[*at].is(Trait::GetPc))
            .find(|at| self.operands(*at).is_ok_and(|operands| writes_address(&operands)))?;
        let mut constant = None;
        for at in (start + 1..branch).filter(|at| statements[*at].is(Trait::Salu)) {
            let operands = self.operands(at).ok()?;
            for argument in operands.arguments.iter().skip(1) {
                let name = match argument.item {
                    Item::Number(Err(name)) => name,
                    Item::Word => argument.text,
                    Item::Number(Ok(bytes)) if writes_address(&operands) => {
                        constant = constant.or(Some(bytes));
                        continue;
                    }
                    _ => continue,
                };
                let name = name.split('@').next().unwrap_or(name);
                return self.label(name, at).map(Destination::Label);
            }
        }
        // An object that is not linked yet has 0 where a function's address will be.
        constant.filter(|bytes| *bytes != 0).map(|bytes| offset(start, bytes))
    }

    fn label(&self, name: &str, from: usize) -> Option<usize> {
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
}

/// A literal has 32 bits, and so may show a negative number as a large one.
fn offset(after: usize, bytes: i64) -> Destination {
    Destination::Offset { after, bytes: (bytes as i32).into() }
}
