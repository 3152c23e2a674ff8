//! A value for each part of the register files, kept as a few intervals rather than many cells.

use crate::isa::{Footprint, Register};

/// Disjoint intervals in ascending order.
#[derive(Clone, Debug)]
pub(crate) struct RegisterMap<T> {
    entries: Vec<(Register, T)>,
    /// Covers the entries, and perhaps some that have been removed.
    footprint: Footprint,
}

impl<T> Default for RegisterMap<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), footprint: Footprint::default() }
    }
}

impl<T: PartialEq> PartialEq for RegisterMap<T> {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

impl<T: Eq> Eq for RegisterMap<T> {}

impl<T: Copy + PartialEq> RegisterMap<T> {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn footprint(&self) -> Footprint {
        self.footprint
    }

    pub fn iter(&self) -> impl Iterator<Item = (Register, T)> {
        self.entries.iter().copied()
    }

    /// The entries that overlap `register`, whole.
    pub fn overlapping(&self, register: Register) -> impl Iterator<Item = (Register, T)> {
        let span = if self.footprint.meets(register) { self.span(register) } else { 0..0 };
        self.entries[span].iter().copied()
    }

    pub fn touches(&self, register: Register) -> bool {
        self.overlapping(register).next().is_some()
    }

    pub fn insert(&mut self, register: Register, value: T) {
        self.replace(register, Some(value));
        self.footprint |= register.into();
    }

    pub fn remove(&mut self, register: Register) {
        if self.touches(register) {
            self.replace(register, None);
            self.refresh_footprint();
        }
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        self.entries.retain_mut(|(_, value)| keep(value));
        self.refresh_footprint();
    }

    fn refresh_footprint(&mut self) {
        self.footprint = self.entries.iter().map(|(held, _)| Footprint::from(*held)).collect();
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
        let start = self.entries.partition_point(|(each, _)| each.precedes(register));
        start
            ..start
                + self.entries[start..]
                    .iter()
                    .take_while(|(each, _)| each.overlaps(register))
                    .count()
    }

    fn replace(&mut self, register: Register, value: Option<T>) {
        let (span, new) = (self.span(register), value.map(|value| (register, value)));
        let (below, above) = match (&mut self.entries[span.clone()], new) {
            // The usual cases move as little as they can.
            ([], Some(new)) => return self.entries.insert(span.start, new),
            ([only], Some(new)) if only.0 == register => return *only = new,
            ([only], None) if only.0 == register => {
                self.entries.remove(span.start);
                return;
            }
            (cut, _) => {
                let rest = |(held, value): &(Register, T), side: usize| {
                    Some((held.without(register)[side]?, *value))
                };
                (cut.first().and_then(|it| rest(it, 0)), cut.last().and_then(|it| rest(it, 1)))
            }
        };
        self.entries.splice(span, below.into_iter().chain(new).chain(above));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::fuzz::seeded(256))]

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
