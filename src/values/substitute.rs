//! Terms with other terms in place of some of their unknowns.

use rustc_hash::FxHashMap;

use super::term::{Node, Op, Term, Terms};

/// Replaces the unknowns from some age on, and remembers each part that it has rebuilt.
pub(super) struct Substitution {
    from_age: u32,
    done: FxHashMap<Term, Term>,
}

impl Substitution {
    /// Until told otherwise, it puts only closed definitions in place of their unknowns.
    pub fn from_age(from_age: u32) -> Self {
        Self { from_age, done: FxHashMap::default() }
    }

    pub fn replacing(mut self, unknown: Term, replacement: Term) -> Self {
        self.done.insert(unknown, replacement);
        self
    }

    /// How many parts it has rebuilt.
    pub fn len(&self) -> usize {
        self.done.len()
    }

    pub fn of(&mut self, terms: &mut Terms, term: Term) -> Term {
        self.with(terms, term, |_, unknown| unknown)
    }

    /// `other` says what becomes of each unknown that has no replacement and no closed definition.
    pub fn with(
        &mut self,
        terms: &mut Terms,
        term: Term,
        mut other: impl FnMut(&mut Terms, Term) -> Term,
    ) -> Term {
        // A guard is as deep as its function is long, so this cannot be recursive.
        let mut due = vec![term];
        while let Some(&next) = due.last() {
            if self.result(terms, next).is_some() {
                due.pop();
                continue;
            }
            let (node, waiting) = (terms.node(next), due.len());
            let closed = terms.definition(next).filter(|it| it.is_closed).map(|it| it.term);
            due.extend(
                node.operands().chain(closed).filter(|it| self.result(terms, *it).is_none()),
            );
            if due.len() > waiting {
                continue;
            }
            let new = |part| self.result(terms, part).unwrap_or(part);
            let rebuilt = match (node, closed) {
                (_, Some(definition)) => new(definition),
                (Node::Apply(op, a, b), _) => {
                    let (a, b) = (new(a), new(b));
                    let index = terms.number(b).unwrap_or(0);
                    match op {
                        Op::InMask => terms.in_mask([a, b]),
                        Op::Ballot => terms.ballot(a, index as usize),
                        Op::Lane => terms.lane(a, index),
                        _ => terms.apply(op, a, b),
                    }
                }
                (Node::Select(condition, a, b), _) => {
                    let [condition, a, b] = [condition, a, b].map(new);
                    terms.select(condition, a, b)
                }
                _ => other(terms, next),
            };
            self.done.insert(next, rebuilt);
        }
        self.result(terms, term).unwrap_or(term)
    }

    fn result(&self, terms: &Terms, term: Term) -> Option<Term> {
        if terms.age(term) < self.from_age { Some(term) } else { self.done.get(&term).copied() }
    }
}
