//! A set of registers in one word, for ruling out an overlap without looking at each of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Range};

use super::Register;

/// A bit for each vector and each scalar register, with the numbers taken modulo 32. Footprints
/// that do not meet have no register in common; those that do, may.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Footprint(u64);

impl Footprint {
    pub const ALL: Self = Self(u64::MAX);
    pub const VECTORS: Self = Self(u32::MAX as u64);

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn meets(self, other: impl Into<Self>) -> bool {
        !(self & other.into()).is_empty()
    }

    pub fn has_scalars(self) -> bool {
        self.0 > Self::VECTORS.0
    }
}

impl From<Register> for Footprint {
    fn from(register: Register) -> Self {
        let Range { start, end } = register.dword_range();
        let run = (1_u64 << (end - start).min(u32::BITS)) - 1;
        let bits = u64::from((run as u32).rotate_left(start));
        Self(if register.is_vector() { bits } else { bits << u32::BITS })
    }
}

impl FromIterator<Self> for Footprint {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Self::bitor)
    }
}

impl BitAnd for Footprint {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Footprint {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Footprint {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn registers_that_overlap_always_meet() {
        let tuples = iproduct!(["v", "a", "s"], [0, 1, 30, 33, 64], [1, 4, 32, 40]);
        let tuples =
            tuples.map(|(file, first, count)| Register::numbered(file, first, count).unwrap());
        let all: Vec<_> = tuples.flat_map(|tuple| [tuple, tuple.half(true)]).collect();
        for (one, other) in iproduct!(&all, &all).filter(|(one, other)| one.overlaps(**other)) {
            assert!(Footprint::from(*one).meets(*other), "{one} and {other}");
        }
        let first_of = |file| Register::numbered(file, 0, 1).unwrap();
        assert!(!Footprint::from(first_of("v")).meets(first_of("s")));
    }
}
