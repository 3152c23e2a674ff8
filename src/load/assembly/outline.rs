//! A text as a row of labels and instructions, before any operand has been read. Each dialect
//! (source, llvm-objdump's listing, Mesa's) makes one, and all share what comes after.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::flow::Convention;
use crate::ir::{Instruction, Listing, Origin, Span};
use crate::isa::{Generation, Mnemonic, Trait, Traits};
use crate::syntax::Fault;
use crate::syntax::assembly::cursor::leading_word;
use crate::syntax::assembly::expression::{Scope, Symbols};
use crate::syntax::assembly::{Reader, vocabulary};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Label,
    /// Without a mnemonic if our tables lack it.
    Instruction(Option<Mnemonic>),
    /// One value of a `.long`, which is an instruction if it can be reached.
    Word(u32),
    /// So many bytes of other data, of which the same holds.
    Data(u32),
    /// So many bytes that never run.
    Fill(u32),
    /// Padding up to a multiple of so many bytes.
    Align(u32),
    /// Bytes that cannot be counted. If they are more than padding, `Data(0)` comes first.
    Unsized,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement {
    pub kind: Kind,
    /// A label's span is its name.
    pub origin: Origin,
    /// The low bits of its address, where a listing shows it.
    pub address: Option<u32>,
    /// The size of an instruction that was decoded from words.
    pub bytes: Option<u8>,
    /// The statements of one section stand together, in the order of their addresses.
    pub section: u16,
    pub from_inline_asm: bool,
}

impl Statement {
    pub fn new(kind: Kind, origin: Origin) -> Self {
        Self { kind, origin, address: None, bytes: None, section: 0, from_inline_asm: false }
    }

    pub fn instruction(code: &str, origin: Origin) -> Self {
        Self::new(Kind::Instruction(vocabulary::mnemonic(leading_word(code))), origin)
    }

    pub fn mnemonic(&self) -> Option<Mnemonic> {
        match self.kind {
            Kind::Instruction(mnemonic) => mnemonic,
            _ => None,
        }
    }

    pub fn is(&self, any_of: impl Into<Traits>) -> bool {
        self.mnemonic().is_some_and(|mnemonic| mnemonic.is(any_of))
    }

    pub fn is_data(&self) -> bool {
        matches!(self.kind, Kind::Word(_) | Kind::Data(_))
    }

    pub fn is_instruction(&self) -> bool {
        matches!(self.kind, Kind::Instruction(_))
    }
}

/// What a file says of a symbol that is a function.
#[derive(Clone, Debug, Default)]
pub(crate) struct Declaration {
    pub convention: Option<Convention>,
    /// By the names of the kernel descriptor's directives and of the metadata's keys.
    pub stated: BTreeMap<String, String>,
}

/// The integers that follow a label, which may say where jumps lead.
#[derive(Debug)]
pub(crate) struct Table {
    pub label: String,
    pub is_in_code: bool,
    /// Each is one directive.
    pub rows: Vec<Span>,
}

#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub tables: Vec<Table>,
    pub statements: Vec<Statement>,
    pub(super) symbols: Symbols,
    pub declarations: FxHashMap<String, Declaration>,
    /// A target ID, such as `gfx90a:xnack+`.
    pub target: Option<String>,
    pub is_disassembly: bool,
    /// Whether instructions go by ACO's names, which are the same for all generations.
    pub has_foreign_names: bool,
    /// Whether other symbols might have given other code: some `.if` was evaluated.
    pub is_conditional: bool,
}

impl Outline {
    /// The number that the next statement will have.
    pub fn position(&self) -> u32 {
        self.statements.len() as u32
    }

    pub fn push_label(&mut self, name: &str, origin: Origin) {
        self.symbols.label(name, self.position());
        self.statements.push(Statement::new(Kind::Label, origin));
    }

    pub fn declare(&mut self, name: &str) -> &mut Declaration {
        self.declarations.entry(name.into()).or_default()
    }

    pub(super) fn definitions_of(&self, label: &str) -> &[u32] {
        self.symbols.definitions_of(label)
    }

    /// The symbols as the next statement will see them.
    pub(super) fn scope(&self) -> Scope<'_> {
        self.symbols.at(self.position())
    }

    /// A statement that is an instruction, with the size that its text gives it.
    pub(super) fn read<'a>(
        &self,
        at: usize,
        listing: &'a Listing,
        reader: &mut Reader,
    ) -> Result<Instruction, Fault<'a>> {
        let statement = &self.statements[at];
        let (code, scope) = (listing.text_of(statement.origin), self.symbols.at(at as u32));
        let mut read = reader.read(code, statement.mnemonic(), scope, statement.origin);
        if let Ok(instruction) = &mut read {
            instruction.set_address(statement.address);
            if statement.from_inline_asm {
                instruction.mark(Trait::FromInlineAsm);
            }
        }
        read
    }

    /// The size of an instruction that was decoded, or that a listing's addresses show.
    pub(super) fn stated_size(&self, at: usize) -> Option<u32> {
        /// The bytes of `s_add_pc_i64` with a literal of 64 bits.
        const LONGEST_JUMP: u32 = 12;
        let statement = &self.statements[at];
        let shown = || {
            statement.address.and_then(|own| self.statements.get(at + 1)?.address?.checked_sub(own))
        };
        // After a jump, a listing may leave out zeros.
        let is_exact = |size: &u32| {
            !statement.is(Trait::NoFallthrough)
                || (statement.is(Trait::SetPc) && *size <= LONGEST_JUMP)
        };
        statement.bytes.map(u32::from).or_else(|| shown().filter(is_exact))
    }

    pub(super) fn ends_in_label(&self) -> bool {
        self.statements.last().is_some_and(|last| matches!(last.kind, Kind::Label))
    }

    /// Puts the statements that have these numbers into this order.
    pub(super) fn reorder(&mut self, order: Vec<u32>) {
        self.statements = order.iter().map(|at| self.statements[*at as usize]).collect();
        self.symbols.reorder(order);
    }
}

/// The generations that the encodings in a listing allow, the oldest and the newest.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Encoded {
    from: Option<Generation>,
    up_to: Option<Generation>,
}

impl Encoded {
    /// `words` is the instruction's encoding in hexadecimal.
    pub fn note(&mut self, statement: &Statement, words: &str) {
        use Generation::{Gfx9, Gfx10, Gfx11};
        if !statement.is(Trait::EndProgram | Trait::Smem) {
            return;
        }
        let starts = |digits: &str| {
            words.get(..digits.len()).is_some_and(|it| it.eq_ignore_ascii_case(digits))
        };
        let (from, up_to) = match statement.mnemonic() {
            Some(it) if it.is(Trait::EndProgram) && starts("bf81") => (None, Some(Gfx10)),
            Some(it) if it.is(Trait::EndProgram) && starts("bfb0") => (Some(Gfx11), None),
            Some(it) if it.is(Trait::Smem) && starts("c") => (None, Some(Gfx9)),
            Some(it) if it.is(Trait::Smem) && starts("f") => (Some(Gfx10), None),
            _ => return,
        };
        self.from = self.from.max(from);
        self.up_to = self.up_to.into_iter().chain(up_to).min();
    }

    pub fn only(generation: Generation) -> Self {
        Self { from: Some(generation), up_to: Some(generation) }
    }

    pub fn allows(self, generation: Generation) -> bool {
        Some(generation) >= self.from && self.up_to.is_none_or(|newest| generation <= newest)
    }
}
