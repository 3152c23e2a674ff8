//! Where each statement of a text lies in machine code.

use std::ops::Range;

use crate::ir::Listing;
use crate::isa::{Target, Trait};
use crate::load::assembly::outline::{Kind, Outline};
use crate::syntax::assembly::Reader;

pub(super) struct Addresses {
    /// By statement, counted from the start of its section unless a listing states it.
    pub bytes: Vec<Range<u32>>,
    /// The statements whose size is only a guess.
    pub uncounted: Vec<usize>,
    /// The first statement of each section.
    sections: Vec<usize>,
}

impl Addresses {
    pub fn of(outline: &Outline, listing: &Listing, target: Target) -> Self {
        let statements = &outline.statements;
        let mut reader = Reader::new(target);
        let (mut bytes, mut sections) = (Vec::with_capacity(statements.len()), vec![0]);
        let (mut address, mut stated, mut uncounted) = (0, None, Vec::new());
        for (at, statement) in statements.iter().enumerate() {
            // A listing of several sections shows them only by starting anew.
            let goes_back = statement.address.is_some_and(|own| Some(own) < stated);
            if at > 0 && (statement.section != statements[at - 1].section || goes_back) {
                sections.push(at);
                address = 0;
            }
            stated = statement.address.or(stated);
            address = statement.address.unwrap_or(address);
            let size = match (statement.kind, outline.stated_size(at)) {
                (Kind::Label, _) => 0,
                (Kind::Unsized, _) => {
                    uncounted.push(at);
                    0
                }
                (Kind::Word(_), _) => 4,
                (Kind::Data(size) | Kind::Fill(size), _) => size,
                (Kind::Align(unit), _) => address.wrapping_neg() % unit.max(1),
                (Kind::Instruction(_), Some(size)) => size,
                (Kind::Instruction(_), _) => {
                    let read = outline.read(at, listing, &mut reader).ok();
                    let known = read.filter(|instruction| !instruction.is(Trait::Unknown));
                    uncounted.extend(known.is_none().then_some(at));
                    known.map_or(4, |instruction| instruction.bytes.into())
                }
            };
            bytes.push(address..address.saturating_add(size));
            address = address.saturating_add(size);
        }
        let mut addresses = Self { bytes, uncounted, sections };
        if outline.is_disassembly {
            addresses.attach_to_stated(outline);
        }
        addresses
    }

    /// A listing's labels, and lines that were added to it, belong to what follows them.
    fn attach_to_stated(&mut self, outline: &Outline) {
        let mut next = None;
        for (at, statement) in outline.statements.iter().enumerate().rev() {
            if let (None, Some(end)) = (statement.address, next) {
                self.bytes[at] = u32::saturating_sub(end, self.bytes[at].len() as u32)..end;
                if let Ok(section) = self.sections.binary_search(&(at + 1)) {
                    self.sections[section] = at;
                }
            }
            next = statement.address.or(next.map(|_| self.bytes[at].start));
        }
    }

    /// The statements of the section that this one is in.
    pub fn section_of(&self, statement: usize) -> Range<usize> {
        let next = self.sections.partition_point(|first| *first <= statement);
        self.sections[next - 1]..self.sections.get(next).copied().unwrap_or(self.bytes.len())
    }

    /// The statement of `section` that holds the byte at this address.
    pub fn holder(&self, section: Range<usize>, address: i64) -> Option<usize> {
        let address = u32::try_from(address).ok()?;
        let before = self.bytes[section.clone()].partition_point(|bytes| bytes.end <= address);
        Some(section.start + before)
            .filter(|at| section.contains(at) && self.bytes[*at].contains(&address))
    }
}
