//! A text's code and tables at addresses of our own choosing. The linker will choose others, and keep
//! true every distance that the text works out.

use itertools::Itertools;

use super::addresses::Addresses;
use super::destination::Jumps;
use super::labels::{SHIFT, evaluate};
use crate::ir::Span;
use crate::load::assembly::outline::{Kind, Table};
use crate::syntax::assembly::cursor::leading_word;
use crate::syntax::assembly::vocabulary::VOCABULARY;
use crate::values::{Place, Surroundings};

/// Between sections, and between tables, so that no sum strays from one into the next.
const GAP: u32 = 1 << 16;
const FIRST_TABLE: u32 = 0xc000_0000;

pub(super) struct Memory {
    pub addresses: Addresses,
    /// The first statement of each section, and what is added to its addresses.
    bases: Vec<(usize, u32)>,
}

impl Memory {
    pub fn new(addresses: Addresses) -> Self {
        let (mut bases, mut first, mut base) = (Vec::new(), 0, 0_u32);
        while first < addresses.bytes.len() {
            bases.push((first, base));
            first = addresses.section_of(first).end;
            base = base.saturating_add(addresses.bytes[first - 1].end).saturating_add(GAP);
        }
        Self { addresses, bases }
    }

    fn base(&self, statement: usize) -> u32 {
        self.bases[self.bases.partition_point(|(first, _)| *first <= statement) - 1].1
    }

    pub fn start(&self, statement: usize) -> u32 {
        self.base(statement).wrapping_add(self.addresses.bytes[statement].start)
    }

    pub fn end(&self, statement: usize) -> u32 {
        self.base(statement).wrapping_add(self.addresses.bytes[statement].end)
    }

    /// A statement of the section that has this address, and the bytes from its end to there.
    pub fn locate(&self, address: u32) -> Option<(usize, i64)> {
        let (first, _) =
            self.bases[..self.bases.partition_point(|(_, base)| *base <= address)].last()?;
        Some((*first, i64::from(address) - i64::from(self.end(*first))))
    }
}

/// One statement, as the values of its operands need it.
pub(super) struct Site<'a> {
    pub memory: &'a Memory,
    pub jumps: Jumps<'a>,
    pub at: usize,
}

impl Site<'_> {
    /// Only sections of code are laid out, so a table elsewhere gets an address to itself.
    fn table_address(&self, index: usize, table: &Table) -> Option<u32> {
        match table.is_in_code {
            true => Some(self.memory.start(self.jumps.label(&table.label, self.at)?)),
            false => FIRST_TABLE.checked_add(GAP.checked_mul(index as u32)?),
        }
    }

    fn address_of(&self, name: &str) -> Option<u32> {
        let name = name.split('@').next().filter(|_| !name.contains("@got"))?;
        let mut tables = self.jumps.outline.tables.iter().enumerate();
        if let Some((index, table)) = tables.find(|(_, table)| table.label == name) {
            return self.table_address(index, table);
        }
        let label = if name == "." { self.at } else { self.jumps.label(name, self.at)? };
        let statements = &self.jumps.outline.statements;
        let mut section = statements[self.memory.addresses.section_of(label)].iter();
        section.any(|each| !matches!(each.kind, Kind::Label)).then(|| self.memory.start(label))
    }

    fn value(&self, expression: &str) -> Option<Place> {
        let scope = self.jumps.outline.symbols.at(self.at as u32);
        let moved =
            |by| evaluate(expression, scope, |name| Some(i64::from(self.address_of(name)?) + by));
        let (number, shifted) = (moved(0)? as u32, moved(SHIFT)? as u32);
        match i64::from(shifted.wrapping_sub(number)) {
            0 => Some(Place::Number(number)),
            SHIFT => Some(Place::Address(number)),
            _ => None,
        }
    }

    /// Each with its bytes.
    fn entries(&self, table: &Table) -> Vec<(u32, &str)> {
        let row = |span: &Span| {
            let text = self.jumps.listing.text_at(*span);
            let directive = leading_word(text);
            let bytes = VOCABULARY.integers.get(directive).map_or(0, |bytes| *bytes as u32);
            text[directive.len()..].split(',').map(move |entry| (bytes, entry.trim()))
        };
        table.rows.iter().flat_map(row).collect()
    }
}

impl Surroundings for Site<'_> {
    fn end(&self) -> u32 {
        self.memory.end(self.at)
    }

    /// The assembler counts a lone label from the literal that holds it.
    fn symbol(&self, span: Span) -> Option<Place> {
        let text = self.jumps.listing.text_at(span);
        match self.value(text)? {
            _ if text.contains("@hi") => None,
            Place::Address(address) if !text.contains("@abs") => Some(Place::Number(
                address.wrapping_sub(self.memory.start(self.at)).wrapping_sub(4),
            )),
            place => Some(place),
        }
    }

    fn data(&self, address: u32, is_exact: bool) -> Option<Vec<Place>> {
        let tables = self.jumps.outline.tables.iter().enumerate();
        let starts =
            tables.filter_map(|(index, table)| Some((self.table_address(index, table)?, table)));
        let (mut next, table) =
            starts.filter(|(start, _)| *start <= address).max_by_key(|it| it.0)?;
        let placed = self.entries(table).into_iter().map(|(bytes, entry)| {
            next = next.wrapping_add(bytes);
            (next.wrapping_sub(bytes), entry)
        });
        let onward = placed.skip_while(|(start, _)| *start < address).collect_vec();
        let wanted = onward.get(..if is_exact { 1 } else { onward.len() })?;
        // A dot would mean the entry's own address.
        let is_plain = |entry: &&str| !entry.ends_with('.');
        let values = wanted.iter().map(|(_, entry)| self.value(Some(*entry).filter(is_plain)?));
        values
            .collect::<Option<_>>()
            .filter(|_| wanted.first().is_some_and(|first| first.0 == address))
    }
}
