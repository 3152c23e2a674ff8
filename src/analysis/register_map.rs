//! A value for each part of the register files, kept as a few intervals rather than many cells.

use crate::isa::Register;

/// Disjoint intervals in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RegisterMap<T>(Vec<(Register, T)>);

impl<T> Default for RegisterMap<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy + PartialEq> RegisterMap<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Register, T)> {
        self.0.iter().copied()
    }

    /// The entries that overlap `register`, whole.
    pub fn overlapping(&self, register: Register) -> impl Iterator<Item = (Register, T)> {
        self.0[self.span(register)].iter().copied()
    }

    pub fn touches(&self, register: Register) -> bool {
        !self.span(register).is_empty()
    }

    pub fn insert(&mut self, register: Register, value: T) {
        let at = self.cut_out(register);
        self.0.insert(at, (register, value));
    }

    pub fn remove(&mut self, register: Register) {
        self.cut_out(register);
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        self.0.retain_mut(|(_, value)| keep(value));
    }

    /// Gives every part of `register` the value `combine(present, value)`, or `value` where it
    /// has none; true if that changed anything.
    pub fn merge(&mut self, register: Register, value: T, combine: impl Fn(T, T) -> T) -> bool {
        let mut updates = smallvec::SmallVec::<[(Register, T); 4]>::new();
        let mut rest = Some(register);
        for (present, old) in self.overlapping(register) {
            let [gap, above] = rest.map_or([None; 2], |rest| rest.without(present));
            updates.extend(gap.map(|gap| (gap, value)));
            let new = combine(old, value);
            updates.extend(
                present.intersection(register).filter(|_| new != old).map(|part| (part, new)),
            );
            rest = above;
        }
        updates.extend(rest.map(|rest| (rest, value)));
        updates.iter().for_each(|(part, new)| self.insert(*part, *new));
        !updates.is_empty()
    }

    fn span(&self, register: Register) -> std::ops::Range<usize> {
        let start = self.0.partition_point(|(each, _)| each.precedes(register));
        start
            ..start + self.0[start..].iter().take_while(|(each, _)| each.overlaps(register)).count()
    }

    /// Returns the index at which an entry for `register` now belongs.
    fn cut_out(&mut self, register: Register) -> usize {
        let span = self.span(register);
        let [(first, low), .., (last, high)] = match self.0[span.clone()] {
            [] => return span.start,
            [first, .., last] => [first, last],
            [only] => [only, only],
        };
        let below = first.without(register)[0].map(|part| (part, low));
        let above = last.without(register)[1].map(|part| (part, high));
        let at = span.start + usize::from(below.is_some());
        self.0.splice(span, below.into_iter().chain(above));
        at
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..<_>::default() })]

        #[test]
        fn behaves_like_one_cell_per_register(
            steps in prop::collection::vec((0..3, 0_u32..12, 1_u32..5, 0_u8..4), 0..24)
        ) {
            let (mut map, mut cells) = (RegisterMap::default(), [None; 16]);
            for (operation, first, count, value) in steps {
                let register = Register::numbered("v", first, count).unwrap();
                let before = cells;
                let touched = &mut cells[first as usize..(first + count) as usize];
                match operation {
                    0 => { map.insert(register, value); touched.fill(Some(value)); }
                    1 => { map.remove(register); touched.fill(None); }
                    _ => {
                        touched.iter_mut().for_each(|cell| *cell = (*cell).max(Some(value)));
                        prop_assert_eq!(map.merge(register, value, u8::max), cells != before);
                    }
                }
                for (number, cell) in (0..).zip(cells) {
                    let found = map.overlapping(Register::numbered("v", number, 1).unwrap());
                    prop_assert_eq!(found.map(|(_, value)| value).collect::<Vec<_>>(), Vec::from_iter(cell));
                }
            }
        }
    }
}
