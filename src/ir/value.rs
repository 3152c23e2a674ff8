//! What an explicit operand is, and the store of those that are no registers.

use smallvec::SmallVec;

use super::Span;
use crate::isa::Register;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Register(Register),
    /// Its bits in the operand's own type, extended by their sign: `1.0` is `0x3c00` as a half.
    Constant(i64),
    /// A label, a relocation or anything else that has no number yet, by its place in the text.
    Symbol(Span),
}

impl Value {
    pub fn register(self) -> Option<Register> {
        if let Self::Register(register) = self { Some(register) } else { None }
    }

    pub fn constant(self) -> Option<i64> {
        if let Self::Constant(bits) = self { Some(bits) } else { None }
    }

    pub fn symbol(self) -> Option<Span> {
        if let Self::Symbol(span) = self { Some(span) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Constant,
    Symbol,
    /// A field that the opcode has and the instruction does not.
    Absent,
    /// The upper half of the entry before: of a wide constant, or the end of a symbol.
    Upper,
}

/// Six bytes, so that the four of a DPP or SDWA instruction need no allocation.
#[derive(Clone, Copy, Debug)]
struct Entry {
    index: u8,
    kind: Kind,
    bits: [u8; 4],
}

/// By the operands' numbers, in no order. Most fields are zero, and those are left out.
#[derive(Clone, Debug, Default)]
pub(super) struct Constants(SmallVec<[Entry; 4]>);

impl Constants {
    /// `None` if nothing was stored, and `Some(None)` for an absent field.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Option<Value>> {
        let at = self.0.iter().position(|entry| usize::from(entry.index) == index)?;
        let lower = u32::from_le_bytes(self.0[at].bits);
        let upper = self.0.get(at + 1).filter(|next| next.kind == Kind::Upper);
        Some(match (self.0[at].kind, upper.map(|upper| u32::from_le_bytes(upper.bits))) {
            (Kind::Constant, None) => Some(Value::Constant((lower as i32).into())),
            (Kind::Constant, Some(upper)) => {
                Some(Value::Constant(i64::from(upper) << 32 | i64::from(lower)))
            }
            (Kind::Symbol, Some(end)) => Some(Value::Symbol(Span { start: lower, end })),
            _ => None,
        })
    }

    pub fn indexes(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|entry| entry.index.into())
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        if self.indexes().any(|present| present == index) {
            self.0.retain(|entry| usize::from(entry.index) != index);
        }
    }

    #[inline]
    pub fn add_constant(&mut self, index: usize, bits: i64) {
        self.push(index, Kind::Constant, bits as u32);
        if i32::try_from(bits).is_err() {
            self.push(index, Kind::Upper, (bits >> 32) as u32);
        }
    }

    pub fn add_symbol(&mut self, index: usize, span: Span) {
        self.push(index, Kind::Symbol, span.start);
        self.push(index, Kind::Upper, span.end);
    }

    pub fn add_absence(&mut self, index: usize) {
        self.push(index, Kind::Absent, 0);
    }

    #[inline]
    fn push(&mut self, index: usize, kind: Kind, bits: u32) {
        self.0.push(Entry { index: index as u8, kind, bits: bits.to_le_bytes() });
    }
}
