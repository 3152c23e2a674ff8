//! What each register and each spill slot holds at one point.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::term::{Term, Terms};
use crate::isa::Register;

/// Registers go by their places on the number line of all files, up to SCC.
pub(super) type Slot = u32;

const CHUNK: usize = 32;
pub(super) const SLOTS: Slot = 1472;
pub(super) const VECTORS: Range<Slot> = 0..Register::VECTOR_COUNT as Slot;

/// Beyond the registers: whether vector instructions are indexed by M0, and whether they are skipped.
pub(super) const INDEXING: Slot = SLOTS - 3;
pub(super) const SKIPPING: Slot = SLOTS - 2;
pub(super) const MODES: Range<Slot> = INDEXING..SKIPPING + 1;

/// Where a question starts: the number of the copy of its first block that the run is in.
pub(super) const CONTEXT: Slot = SLOTS - 4;

/// What tells a load from one of the same address at another time.
pub(super) const ERA: Slot = SLOTS - 5;

/// In a set of slots, all of scratch memory.
pub(super) const SPILLS: Slot = SLOTS - 1;

pub(super) fn slot(register: Register) -> Slot {
    register.dword_range().start
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Slots([u64; SLOTS as usize / 64]);

impl Slots {
    pub fn has(&self, slot: Slot) -> bool {
        self.0.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    pub fn set(&mut self, slots: Range<Slot>, is_in: bool) {
        for slot in slots.start..slots.end.min(SLOTS) {
            let word = &mut self.0[slot as usize / 64];
            *word = *word & !(1 << (slot % 64)) | u64::from(is_in) << (slot % 64);
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own |= other);
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & !other.0[at]))
    }

    pub fn iter(&self) -> impl Iterator<Item = Slot> {
        (0..).zip(self.0).flat_map(|(index, word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|rest| *rest != 0).map(move |rest| 64 * index + rest.trailing_zeros())
        })
    }
}

/// A word of scratch memory: an unknown base or zero, and the bytes from there.
pub(super) type Spill = (Term, u32);

/// Copies share what neither has changed, so a state for each block costs little.
#[derive(Clone, Debug)]
pub(super) struct State {
    chunks: Vec<Rc<[Term; CHUNK]>>,
    spills: Rc<BTreeMap<Spill, Term>>,
}

impl Default for State {
    fn default() -> Self {
        let blank = Rc::new([Term::BLANK; _]);
        Self { chunks: vec![blank; SLOTS as usize / CHUNK], spills: Rc::default() }
    }
}

impl State {
    /// Nothing is known but that vector instructions do what they say.
    pub fn with_plain_modes() -> Self {
        let mut state = Self::default();
        MODES.for_each(|mode| state.set(mode, Term::ZERO));
        state
    }

    pub fn is_plain(&self) -> bool {
        MODES.into_iter().all(|mode| self.peek(mode) == Term::ZERO)
    }

    /// [`Term::BLANK`] if nothing is known.
    pub fn peek(&self, slot: Slot) -> Term {
        self.chunks[slot as usize / CHUNK][slot as usize % CHUNK]
    }

    pub fn get(&mut self, terms: &mut Terms, slot: Slot) -> Term {
        if self.peek(slot) == Term::BLANK {
            self.set(slot, unknown_for(terms, slot));
        }
        self.peek(slot)
    }

    pub fn set(&mut self, slot: Slot, term: Term) {
        if self.peek(slot) != term {
            Rc::make_mut(&mut self.chunks[slot as usize / CHUNK])[slot as usize % CHUNK] = term;
        }
    }

    pub fn forget(&mut self, slots: impl IntoIterator<Item = Slot>) {
        slots.into_iter().for_each(|slot| self.set(slot, Term::BLANK));
    }

    pub fn spilled(&self, place: Spill) -> Option<Term> {
        self.spills.get(&place).copied()
    }

    pub fn spills(&self) -> impl Iterator<Item = (Spill, Term)> {
        self.spills.iter().map(|(place, term)| (*place, *term))
    }

    pub fn spill(&mut self, place: Spill, term: Term) {
        Rc::make_mut(&mut self.spills).insert(place, term);
    }

    pub fn keep_spills(&mut self, is_kept: impl Fn(Spill) -> bool) {
        if !self.spills.keys().all(|place| is_kept(*place)) {
            Rc::make_mut(&mut self.spills).retain(|place, _| is_kept(*place));
        }
    }

    /// Becomes `other` where `condition` holds.
    pub fn choose(&mut self, terms: &mut Terms, condition: Term, other: &Self) {
        for (own, theirs) in self.chunks.iter_mut().zip(&other.chunks) {
            if !Rc::ptr_eq(own, theirs) && own != theirs {
                *own = Rc::new(std::array::from_fn(|at| {
                    chosen(terms, condition, own[at], theirs[at])
                }));
            }
        }
        self.choose_spills(terms, condition, other);
    }

    /// The same, where only these slots matter.
    pub fn choose_among(
        &mut self,
        slots: &Slots,
        terms: &mut Terms,
        condition: Term,
        other: &Self,
    ) {
        for slot in slots.iter() {
            self.set(slot, chosen(terms, condition, self.peek(slot), other.peek(slot)));
        }
        self.choose_spills(terms, condition, other);
    }

    fn choose_spills(&mut self, terms: &mut Terms, condition: Term, other: &Self) {
        if !Rc::ptr_eq(&self.spills, &other.spills) {
            let shared = |(place, own): (&Spill, &Term)| {
                Some((*place, chosen(terms, condition, *own, other.spilled(*place)?)))
            };
            self.spills = Rc::new(self.spills.iter().filter_map(shared).collect());
        }
    }
}

fn chosen(terms: &mut Terms, condition: Term, own: Term, theirs: Term) -> Term {
    if [own, theirs].contains(&Term::BLANK) {
        Term::BLANK
    } else {
        terms.select(condition, theirs, own)
    }
}

pub(super) fn unknown_for(terms: &mut Terms, place: Slot) -> Term {
    terms.fresh(if place == slot(Register::SCC) { 1 } else { u32::MAX }, VECTORS.contains(&place))
}
