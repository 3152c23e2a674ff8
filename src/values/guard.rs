//! The condition under which a wave comes to a place. It forgets a branch once both ways have met again.

use std::cell::Cell;
use std::iter::successors;
use std::rc::Rc;

use super::term::{Op, Term, Terms};

/// There is one guard for each path that is under way, so a branch that only one guard remembers has
/// no other side left.
pub(crate) struct Guard {
    pub term: Term,
    fork: Option<Rc<Fork>>,
}

struct Fork {
    before: Guard,
    /// Whether one of its sides has joined a path that did not come through it.
    has_leaked: Cell<bool>,
}

impl Drop for Fork {
    // A chain is as long as a path, and so cannot be dropped by recursion.
    fn drop(&mut self) {
        let mut next = self.before.fork.take();
        while let Some(mut fork) = next.and_then(Rc::into_inner) {
            next = fork.before.fork.take();
        }
    }
}

impl Guard {
    pub const ALWAYS: Self = Self { term: Term::ONE, fork: None };

    pub(super) fn split(self, terms: &mut Terms, conditions: &[Term]) -> Vec<Self> {
        let (whole, fork) = (self.term, Rc::new(Fork { before: self, has_leaked: false.into() }));
        let side =
            |it: &Term| Self { term: terms.apply(Op::And, whole, *it), fork: Some(fork.clone()) };
        conditions.iter().map(side).collect()
    }

    fn forks(&self) -> impl Iterator<Item = &Rc<Fork>> {
        successors(self.fork.as_ref(), |fork| fork.before.fork.as_ref())
    }

    /// Forgets the branches whose other sides have ended, or joined this one.
    pub fn settle(&mut self) {
        let own = self.forks().take_while(|fork| Rc::strong_count(fork) == 1);
        if let Some(oldest) = own.filter(|fork| !fork.has_leaked.get()).last() {
            *self = Self { term: oldest.before.term, fork: oldest.before.fork.clone() };
        }
    }

    /// Takes in a guard that excludes it. Gives the length of the chains that it had to look at.
    pub(super) fn join(&mut self, terms: &mut Terms, other: Self) -> usize {
        let [own, theirs] = [&*self, &other].map(|guard| Vec::from_iter(guard.forks()));
        let pairs = own.iter().rev().zip(theirs.iter().rev());
        let shared = pairs.take_while(|(a, b)| Rc::ptr_eq(a, b)).count();
        let apart = own.iter().rev().skip(shared).chain(theirs.iter().rev().skip(shared));
        apart.for_each(|fork| fork.has_leaked.set(true));
        let (fork, length) = (own.get(own.len() - shared).map(|it| Rc::clone(it)), own.len());
        *self = Self { term: terms.apply(Op::Or, self.term, other.term), fork };
        drop(other);
        self.settle();
        length
    }
}
