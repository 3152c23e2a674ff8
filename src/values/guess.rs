//! Tries conditions on some numbers. Most that can hold do so for one of these, which spares the solver.

use std::array::from_fn;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::{Budget, Exhausted};
use super::circuit::is_opaque;
use super::term::{Node, Term, Terms};

const GUESSES: usize = 32;

type Values = [u32; GUESSES];

/// True only where the solver would say so too, since both take the same terms for unknowns.
pub(super) fn happens_to_hold(
    terms: &Terms,
    conditions: &[Term],
    budget: &mut Budget,
) -> Result<bool, Exhausted> {
    let (mut values, mut due) = (FxHashMap::<Term, Values>::default(), conditions.to_vec());
    while let Some(&term) = due.last() {
        let waiting = due.len();
        let parts = terms.node(term).operands().filter(|_| !is_opaque(terms, term));
        let parts = parts.chain(terms.definition(term).map(|definition| definition.term));
        due.extend(parts.filter(|part| !values.contains_key(part)));
        if due.len() == waiting {
            due.pop();
            values.insert(term, values_of(terms, term, &values));
            budget.spend(4)?;
        }
    }
    Ok((0..GUESSES).any(|guess| conditions.iter().all(|it| values[it][guess] & 1 == 1)))
}

fn values_of(terms: &Terms, term: Term, known: &FxHashMap<Term, Values>) -> Values {
    match (terms.node(term), terms.definition(term)) {
        (_, Some(definition)) => known[&definition.term],
        (Node::Constant(number), _) => [number; _],
        (Node::Select(condition, a, b), _) => {
            let [condition, a, b] = [condition, a, b].map(|each| &known[&each]);
            from_fn(|at| if condition[at] & 1 == 1 { a[at] } else { b[at] })
        }
        (Node::Apply(op, a, b), _) if !is_opaque(terms, term) => {
            let (a, b) = (&known[&a], &known[&b]);
            from_fn(|at| op.on_numbers(a[at], b[at]).unwrap_or(0))
        }
        _ => from_fn(|at| guess(term, at) & terms.ones(term)),
    }
}

/// Masks are mostly empty or full, and sizes small. The guesses differ in how many are full.
fn guess(unknown: Term, number: usize) -> u32 {
    let noise = FxBuildHasher.hash_one(FxBuildHasher.hash_one((unknown, number)));
    let (kind, bits) = ((noise >> 32) as usize % GUESSES, noise as u32);
    match kind % 4 {
        _ if kind >= number => u32::MAX,
        0 => 0,
        1 => bits % 4,
        2 => bits % 1024,
        _ => bits,
    }
}
