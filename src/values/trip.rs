//! One trip of a loop that stands for all of them.
//!
//! Its number is an unknown, and so is each register that the loop writes. Once the body has run,
//! those are defined: a counter by the trip's number, and any other by the trip before. That the
//! trip is reached says that every earlier one went round, and that is spelt out for the few which
//! decide most questions. A loop is taken to make fewer than 2³² trips.

use rustc_hash::FxHashSet;

use super::budget::{Budget, Exhausted};
use super::circuit::Circuit;
use super::state::{Slot, State, unknown_for};
use super::substitute::Substitution;
use super::term::{Definition, Node, Op, Term, Terms};
use crate::isa::Register;

/// For how many equations of a loop the trip that would meet them is spelt out.
const MOST_EQUATIONS: usize = 4;

/// What may go on showing that a loop leaves the lane mask as it found it.
const MASK_PROOF_STEPS: usize = 50_000;

/// A register that the loop writes.
struct Carried {
    slot: Slot,
    unknown: Term,
    first: Term,
}

pub(super) struct Trip {
    /// From 0.
    pub number: Term,
    /// Whether the run gets here.
    pub is_reached: Term,
    is_entered: Term,
    /// The unknowns from this age on belong to the trip.
    age: u32,
    carried: Vec<Carried>,
}

impl Trip {
    /// Turns the state on entry into that at the head of any trip. `carried` are the registers to
    /// define later.
    pub fn begin(terms: &mut Terms, is_entered: Term, state: &mut State, carried: &[Slot]) -> Self {
        let firsts: Vec<_> = carried.iter().map(|slot| state.get(terms, *slot)).collect();
        let (age, number, is_reached) = (terms.now(), terms.unknown(), terms.fresh(1, false));
        let carry = |(&slot, first)| {
            let unknown = unknown_for(terms, slot);
            state.set(slot, unknown);
            Carried { slot, unknown, first }
        };
        Self {
            number,
            is_reached,
            is_entered,
            age,
            carried: carried.iter().zip(firsts).map(carry).collect(),
        }
    }

    /// Defines the unknowns, from the state in which the trip goes round and whether it does.
    pub fn end(
        mut self,
        terms: &mut Terms,
        goes_round: Term,
        state: &mut State,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let mut open: Vec<_> = std::mem::take(&mut self.carried)
            .into_iter()
            .map(|each| (state.get(terms, each.slot), each))
            .collect();
        // What one round finds to stay the same may be the step of a counter in the next.
        for round in 0..3 {
            let mut expansion = Substitution::from_age(self.age);
            open.iter_mut().for_each(|(next, _)| *next = expansion.of(terms, *next));
            budget.spend(expansion.len())?;
            open.retain(|(next, each)| {
                let is_mask = round == 1 && Register::EXEC.dword_range().contains(&each.slot);
                let closed = (self.closed_form(terms, each, *next)).or_else(|| {
                    (is_mask && stays(terms, each, *next, goes_round, budget)).then_some(each.first)
                });
                closed
                    .inspect(|&term| {
                        terms.define(each.unknown, Definition { term, is_closed: true })
                    })
                    .is_none()
            });
        }
        let goes_round = Substitution::from_age(self.age)
            .replacing(self.is_reached, Term::ONE)
            .of(terms, goes_round);
        let (previous, is_first) =
            (terms.apply(Op::Sub, self.number, Term::ONE), terms.is_zero(self.number));
        let mut earlier = vec![previous, Term::ZERO, Term::ONE];
        earlier.extend(solutions(terms, goes_round, self.number));
        let (mut facts, mut definitions) = (vec![self.is_entered], Vec::new());
        for number in earlier {
            let mut trip = self.as_trip(terms, number, &open);
            let went_round = trip.with(terms, goes_round, Terms::unknown_like);
            let is_earlier = match number == previous {
                true => terms.negation(is_first),
                false => terms.apply(Op::Less, number, self.number),
            };
            facts.push(terms.select(is_earlier, went_round, Term::ONE));
            for (next, each) in open.iter().filter(|_| number == previous) {
                let handed = trip.with(terms, *next, Terms::unknown_like);
                definitions.push((each.unknown, terms.select(is_first, each.first, handed)));
            }
            budget.spend(trip.len())?;
        }
        definitions.push((self.is_reached, terms.all(facts)));
        for (unknown, term) in definitions {
            terms.define(unknown, Definition { term, is_closed: false });
        }
        Ok(())
    }

    /// What turns the terms of this trip into those of another, once its other unknowns get twins.
    fn as_trip(&self, terms: &mut Terms, number: Term, open: &[(Term, Carried)]) -> Substitution {
        let is_first = terms.is_zero(number);
        let trip = Substitution::from_age(self.age).replacing(self.number, number);
        open.iter().fold(trip, |trip, (_, each)| {
            let later = terms.unknown_like(each.unknown);
            trip.replacing(each.unknown, terms.select(is_first, each.first, later))
        })
    }

    /// A register by the trip's number alone, if each trip keeps it, sets it, steps it or flips it.
    fn closed_form(&self, terms: &mut Terms, carried: &Carried, next: Term) -> Option<Term> {
        let Carried { unknown, first, .. } = *carried;
        let [step, flip] = [Op::Sub, Op::Xor].map(|op| terms.apply(op, next, unknown));
        let (op, times, change) = if terms.age(next) < self.age {
            let is_first = terms.is_zero(self.number);
            return Some(terms.select(is_first, first, next));
        } else if terms.age(step) < self.age {
            (Op::Add, self.number, step)
        } else if terms.age(flip) < self.age {
            (Op::Xor, terms.apply(Op::And, self.number, Term::ONE), flip)
        } else {
            return None;
        };
        let whole = terms.apply(Op::Mul, times, change);
        Some(terms.apply(op, first, whole))
    }
}

/// Whether a half of the lane mask is back to what it was, after the branches in the loop.
fn stays(
    terms: &mut Terms,
    half: &Carried,
    next: Term,
    goes_round: Term,
    budget: &mut Budget,
) -> bool {
    let is_same = terms.apply(Op::Equal, next, half.unknown);
    let (differs, mut own) = (terms.negation(is_same), Budget::of(MASK_PROOF_STEPS));
    let outcome = Circuit::default().can_hold(terms, &[goes_round, differs], &mut own);
    budget.spend(MASK_PROOF_STEPS - own.left() as usize).is_ok() && outcome == Ok(false)
}

/// For the equations in a condition whose sides draw nearer by a fixed step, the trip on which they
/// meet, if they ever do. A test for equality says nothing of a trip beyond that one.
pub(super) fn solutions(terms: &mut Terms, condition: Term, trip: Term) -> Vec<Term> {
    let (age, mut due, mut seen) = (terms.age(trip), vec![condition], FxHashSet::default());
    let mut found = Vec::new();
    while let Some(term) = due.pop().filter(|_| found.len() < MOST_EQUATIONS) {
        if terms.age(term) < age || !seen.insert(term) {
            continue;
        }
        due.extend(terms.node(term).operands());
        if let Node::Apply(Op::Equal, a, b) = terms.node(term)
            && terms.age(term) == age
        {
            let gap = terms.apply(Op::Sub, a, b);
            let [first, second] = [Term::ZERO, Term::ONE]
                .map(|number| Substitution::from_age(age).replacing(trip, number).of(terms, gap));
            let step = terms.apply(Op::Sub, second, first);
            let step = terms.number(step).map(|step| step as i32).filter(|step| *step != 0);
            found.extend(
                step.map(|step| trips_to_close(terms, first, step))
                    .filter(|it| !found.contains(it)),
            );
        }
    }
    found
}

fn trips_to_close(terms: &mut Terms, gap: Term, step: i32) -> Term {
    let distance = if step < 0 { gap } else { terms.apply(Op::Sub, Term::ZERO, gap) };
    let (twos, odd) = (step.trailing_zeros(), step.unsigned_abs() >> step.trailing_zeros());
    // Newton's method: each round doubles the bits in which this is the inverse of `odd`.
    let inverse =
        (0..4).fold(odd, |it, _| it.wrapping_mul(2_u32.wrapping_sub(odd.wrapping_mul(it))));
    let [twos, inverse] = [twos, inverse].map(|each| terms.constant(each));
    let halved = terms.apply(Op::Shr, distance, twos);
    terms.apply(Op::Mul, halved, inverse)
}
