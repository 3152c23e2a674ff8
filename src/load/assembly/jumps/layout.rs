//! A text as the assembler lays it out. `rewrite` compares two of these to prove a rewrite.

use std::cell::OnceCell;
use std::ops::Range;

use super::addresses::Addresses;
use super::destination::Jumps;
use super::labels::{SHIFT, evaluate};
use crate::flow::Convention;
use crate::ir::{Instruction, Listing, Reading, Span, Value};
use crate::isa::{Target, Trait};
use crate::load::assembly::outline::{Kind, Outline, Statement};
use crate::load::assembly::scan::{Scanned, scan};
use crate::load::{Error, Options, Problem};
use crate::syntax::assembly::with_added;

pub(crate) struct Layout {
    pub listing: Listing,
    pub(super) outline: Outline,
    pub problems: Vec<Problem>,
    pub(super) addresses: Addresses,
    target: Target,
    /// By statement. Few are ever asked for.
    instructions: Vec<OnceCell<Option<Box<Instruction>>>>,
}

/// One operand that goes into a distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    pub statement: usize,
    /// Its index in the instruction.
    pub operand: usize,
    /// The bytes that each unit of it adds: 4 in a branch, -1 in a subtraction.
    pub scale: i64,
}

/// An address that the code gives by its distance from the end of a branch, a call or an `s_getpc`.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub base: usize,
    /// Never empty. The last is the one to change.
    pub terms: Vec<Term>,
}

/// What a reference comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// An address in the same section, by numbers alone.
    Counted(i64),
    /// Such an address, with a label among its terms.
    Labelled(i64),
    /// So many bytes from a symbol of another section or file.
    Elsewhere(i64),
}

/// The value of one operand, and what it draws on.
#[derive(Clone, Copy, Default)]
struct Amount {
    number: i64,
    has_label: bool,
    is_elsewhere: bool,
}

impl Reference {
    /// Whether it is the 16 bits of a branch or a call.
    pub fn is_short(&self) -> bool {
        self.terms[0].scale == 4
    }

    pub fn last_term(&self) -> Term {
        self.terms[self.terms.len() - 1]
    }
}

impl Layout {
    /// Reads `text` as `model` was read.
    pub fn of(text: String, model: &Listing, target: Target) -> Result<Self, Error> {
        let Reading { definitions, include_folders } = model.reading.clone();
        let options = Options { definitions, include_folders, ..Options::default() };
        let Scanned { outline, listing, problems, .. } =
            scan(Listing::new(&model.name, text), &options.pinned_to(&target))?;
        let addresses = Addresses::of(&outline, &listing, target);
        let instructions = vec![OnceCell::new(); outline.statements.len()];
        Ok(Self { listing, outline, problems, addresses, target, instructions })
    }

    /// Section by section, in the order of their addresses.
    pub fn statements(&self) -> &[Statement] {
        &self.outline.statements
    }

    pub fn text_of(&self, statement: usize) -> &str {
        self.listing.text_of(self.statements()[statement].origin)
    }

    /// What stands in the text for a statement: itself, or what it was expanded from.
    pub fn written(&self, statement: usize) -> Span {
        let span = self.statements()[statement].origin.span;
        self.listing.expanded.innermost(span).map_or(span, |(expansion, _)| expansion.root)
    }

    pub fn is_written_out(&self, statement: usize) -> bool {
        self.written(statement) == self.statements()[statement].origin.span
    }

    pub fn bytes(&self, statement: usize) -> Range<i64> {
        let Range { start, end } = self.addresses.bytes[statement];
        start.into()..end.into()
    }

    /// For a listing, whose own figures an edit has made stale.
    pub fn relocate(&mut self, statement: usize, bytes: Range<i64>) {
        self.addresses.bytes[statement] = bytes.start as u32..bytes.end as u32;
    }

    /// Whether the text states addresses, as a disassembler's listing does.
    pub fn states_addresses(&self) -> bool {
        self.statements().iter().any(|statement| statement.address.is_some())
    }

    pub fn section_of(&self, statement: usize) -> Range<usize> {
        self.addresses.section_of(statement)
    }

    /// The statement that holds this address of the section that `beside` is in.
    pub fn holder(&self, beside: usize, address: i64) -> Option<usize> {
        self.addresses.holder(self.section_of(beside), address)
    }

    pub fn is_conditional(&self) -> bool {
        self.outline.is_conditional
    }

    /// For a kernel's label: at how many places the hardware may start it. One whose arguments are
    /// preloaded has a second entry, 256 bytes on.
    pub fn entries(&self, statement: usize) -> Option<u32> {
        let declared = |name| self.outline.declarations.get(name);
        let declaration = self.jumps(statement).label_name(statement).and_then(declared);
        let stated = &declaration.filter(|it| it.convention == Some(Convention::Kernel))?.stated;
        let preloaded = stated.get(".amdhsa_user_sgpr_kernarg_preload_length");
        Some(1 + u32::from(preloaded.is_some_and(|length| length != "0")))
    }

    /// A known instruction that can be read, with the size that its text gives it.
    pub fn instruction(&self, at: usize) -> Option<&Instruction> {
        self.instructions[at]
            .get_or_init(|| self.jumps(at).instruction(at).map(Box::new))
            .as_deref()
    }

    pub(super) fn jumps(&self, statement: usize) -> Jumps<'_> {
        let Range { start, end } = self.section_of(statement);
        Jumps {
            outline: &self.outline,
            listing: &self.listing,
            target: self.target,
            within: start..end,
        }
    }

    pub(super) fn operand(&self, term: Term) -> Option<Value> {
        self.instruction(term.statement)?.value_at(term.operand)
    }

    /// The text of a term that is no number.
    pub(super) fn symbol(&self, term: Term) -> Option<&str> {
        Some(self.listing.text_at(self.operand(term)?.symbol()?))
    }

    /// The text of a term's statement, with `more` added to the term.
    pub fn corrected(&self, Term { statement, operand, .. }: Term, more: i64) -> Option<String> {
        let scope = self.outline.symbols.at(statement as u32);
        with_added(self.text_of(statement), self.instruction(statement)?, operand, more, scope)
    }

    /// `None` if some term has a value that only the assembler knows.
    pub fn goal(&self, reference: &Reference) -> Option<Goal> {
        let (mut distance, mut has_label, mut is_elsewhere) = (0_i64, false, false);
        for &term in &reference.terms {
            let value = self.amount(term)?;
            distance = distance.wrapping_add(value.number.wrapping_mul(term.scale));
            has_label |= value.has_label;
            is_elsewhere |= value.is_elsewhere;
        }
        // A literal has 32 bits, and so may show a negative number as a large one.
        let address = self.bytes(reference.base).end + i64::from(distance as i32);
        Some(match (is_elsewhere, has_label) {
            (true, _) => Goal::Elsewhere(address),
            (false, true) => Goal::Labelled(address),
            (false, false) => Goal::Counted(address),
        })
    }

    /// The assembler counts a lone label from where it is used: from the end of a branch, in words,
    /// and otherwise from the literal. It leaves a difference of labels as it is.
    fn amount(&self, term: Term) -> Option<Amount> {
        let (text, bytes) = (self.symbol(term).unwrap_or_default(), self.bytes(term.statement));
        let value = match self.operand(term)?.constant() {
            Some(number) => Amount { number, ..Amount::default() },
            None => self.evaluate(text, term.statement, 0)?,
        };
        let has_symbol = value.has_label || value.is_elsewhere;
        let shifted = || self.evaluate(text, term.statement, SHIFT).map(|it| it.number);
        let growth = if has_symbol { shifted()?.wrapping_sub(value.number) as i32 } else { 0 };
        let is_short = !self.statements()[term.statement].is(Trait::SetPc) && term.scale == 4;
        let number = match (i64::from(growth), is_short) {
            (0, true) => (value.number as i16).into(),
            (0, false) => value.number,
            (SHIFT, true) => value.number.wrapping_sub(bytes.end) / 4,
            (SHIFT, false) if !text.contains("@abs") => value.number.wrapping_sub(bytes.start + 4),
            _ => return None,
        };
        Some(Amount { number, ..value })
    }

    /// With each label at its address and each other symbol at 0, all of them moved by `shift`.
    fn evaluate(&self, expression: &str, statement: usize, shift: i64) -> Option<Amount> {
        let (jumps, scope) = (self.jumps(statement), self.outline.symbols.at(statement as u32));
        let mut value = Amount::default();
        let number = evaluate(expression, scope, |name| {
            let label = match name.split('@').next() {
                Some(".") => Some(statement),
                _ if name.contains("@got") => None,
                bare => jumps.label(bare?, statement).filter(|at| jumps.within.contains(at)),
            };
            value.has_label |= label.is_some();
            value.is_elsewhere |= label.is_none();
            Some(label.map_or(0, |at| self.bytes(at).start) + shift)
        })?;
        Some(Amount { number, ..value })
    }

    pub(super) fn is_word(&self, statement: usize) -> bool {
        matches!(self.statements()[statement].kind, Kind::Word(_))
    }
}
