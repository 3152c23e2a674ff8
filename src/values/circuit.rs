//! Decides whether conditions can hold together, by handing their bits to a SAT solver.
//!
//! A product of two unknowns and whatever looks across lanes count as unknowns of their own. So "no"
//! is a proof, and "yes" may not be.

use std::array::from_fn;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;

use super::budget::{Budget, Exhausted};
use super::term::{Input, Node, Op, Term, Terms};

/// What one conflict of the solver costs of a budget: so many steps, and one for so many variables.
const CONFLICT_STEPS: u64 = 50;
const VARIABLES_PER_STEP: u64 = 48;

/// No one question may use up what the others need.
const MOST_CONFLICTS: u64 = 4000;

/// An example is first sought among inputs of so few bits, since people can read those.
const SMALL_BITS: usize = 3;

type Bits = [Lit; 32];

#[derive(Default)]
struct Patience {
    conflicts_left: u64,
}

impl Callbacks for Patience {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        let is_learnt = matches!(kind, ClauseKind::Learnt);
        self.conflicts_left = self.conflicts_left.saturating_sub(is_learnt.into());
    }

    fn stop(&self) -> bool {
        self.conflicts_left == 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    And(Lit, Lit),
    Choose(Lit, Lit, Lit),
}

pub(super) struct Circuit {
    solver: Solver<Patience>,
    truth: Lit,
    gates: FxHashMap<Gate, Lit>,
    bits: FxHashMap<Term, Bits>,
    inputs: Vec<(Input, Term)>,
    clause: Vec<Lit>,
}

impl Default for Circuit {
    fn default() -> Self {
        let mut solver = Solver::new(SolverOpts::default(), Patience::default());
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        let (gates, bits, inputs, clause) = Default::default();
        Self { solver, truth, gates, bits, inputs, clause }
    }
}

impl Circuit {
    pub fn can_hold(
        &mut self,
        terms: &Terms,
        conditions: &[Term],
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        if conditions.contains(&Term::ZERO) {
            return Ok(false);
        }
        let assumed = self.assumptions(terms, conditions, budget)?;
        self.solve(&assumed, budget)
    }

    /// Values for the inputs with which the conditions hold, small ones if such will do.
    pub fn example(
        &mut self,
        terms: &Terms,
        conditions: &[Term],
        is_shown: impl Fn(Input) -> bool,
        budget: &mut Budget,
    ) -> Result<Option<Vec<(Input, u32)>>, Exhausted> {
        let assumed = self.assumptions(terms, conditions, budget)?;
        let shown: Vec<_> = self.inputs.iter().copied().filter(|it| is_shown(it.0)).collect();
        let high = shown.iter().flat_map(|(_, term)| &self.bits[term][SMALL_BITS..]);
        let small: Vec<_> = assumed.iter().copied().chain(high.map(|bit| !*bit)).collect();
        let holds = self.solve(&small, budget)? || self.solve(&assumed, budget)?;
        let value = |(input, term)| Some((input, self.value(term)?));
        Ok(holds.then(|| shown.into_iter().filter_map(value).collect()))
    }

    /// In the last solution; `None` for a term that had no part in it.
    pub fn value(&self, term: Term) -> Option<u32> {
        let is_set = |bit: &Lit| u32::from(self.solver.value_lit(*bit) == lbool::TRUE);
        Some(self.bits.get(&term)?.iter().rev().fold(0, |value, bit| value << 1 | is_set(bit)))
    }

    fn solve(&mut self, assumed: &[Lit], budget: &mut Budget) -> Result<bool, Exhausted> {
        budget.spend(self.solver.num_vars() as usize / 2)?;
        let cost = CONFLICT_STEPS + u64::from(self.solver.num_vars()) / VARIABLES_PER_STEP;
        let allowed = MOST_CONFLICTS.min(budget.left() / cost + 1);
        self.solver.cb_mut().conflicts_left = allowed;
        let outcome = self.solver.solve_limited(assumed);
        budget.spend(((allowed - self.solver.cb().conflicts_left) * cost) as usize)?;
        if outcome == lbool::UNDEF { Err(Exhausted) } else { Ok(outcome == lbool::TRUE) }
    }

    /// Wires up all that the conditions depend on, and gives the bit of each.
    fn assumptions(
        &mut self,
        terms: &Terms,
        conditions: &[Term],
        budget: &mut Budget,
    ) -> Result<Vec<Lit>, Exhausted> {
        // Or each question would still wire up one term more.
        budget.spend(0)?;
        let mut due = conditions.to_vec();
        while let Some(&term) = due.last() {
            let waiting = due.len();
            if self.bits.contains_key(&term) {
                due.pop();
                continue;
            }
            let parts = terms.node(term).operands().filter(|_| !is_opaque(terms, term));
            let parts = parts.chain(terms.definition(term).map(|definition| definition.term));
            due.extend(parts.filter(|part| !self.bits.contains_key(part)));
            if due.len() == waiting {
                let before = self.gates.len();
                let bits = self.wire(terms, term);
                self.bits.insert(term, bits);
                budget.spend(4 + 4 * (self.gates.len() - before))?;
            }
        }
        Ok(conditions.iter().map(|condition| self.bits[condition][0]).collect())
    }

    fn wire(&mut self, terms: &Terms, term: Term) -> Bits {
        match (terms.node(term), terms.definition(term)) {
            (_, Some(definition)) => self.bits[&definition.term],
            (Node::Constant(number), _) => from_fn(|at| self.fixed(number >> at & 1 == 1)),
            (Node::Select(condition, a, b), _) => {
                let [condition, a, b] = [condition, a, b].map(|each| self.bits[&each]);
                from_fn(|at| self.choose(condition[0], a[at], b[at]))
            }
            (Node::Apply(op, a, b), _) if !is_opaque(terms, term) => {
                self.operation(op, self.bits[&a], self.bits[&b])
            }
            (node, _) => {
                self.inputs.extend(if let Node::Input(it) = node {
                    Some((it, term))
                } else {
                    None
                });
                from_fn(
                    |at| if terms.ones(term) >> at & 1 == 1 { self.free() } else { !self.truth },
                )
            }
        }
    }

    fn operation(&mut self, op: Op, a: Bits, b: Bits) -> Bits {
        let (yes, no) = (self.truth, !self.truth);
        let flag = |bit| from_fn(|at| if at == 0 { bit } else { no });
        match op {
            Op::Add => self.sum(a, b, no),
            Op::Sub => self.sum(a, b.map(|bit| !bit), yes),
            Op::And => from_fn(|at| self.and(a[at], b[at])),
            Op::Or => from_fn(|at| !self.and(!a[at], !b[at])),
            Op::Xor => from_fn(|at| self.xor(a[at], b[at])),
            Op::Equal => flag((0..32).fold(yes, |same, at| {
                let differs = self.xor(a[at], b[at]);
                self.and(same, !differs)
            })),
            Op::Less => flag((0..32).fold(no, |is_less, at| {
                let differs = self.xor(a[at], b[at]);
                self.choose(differs, b[at], is_less)
            })),
            Op::Mul => {
                // A small negative factor has many bits, and its negation few.
                let is_negative = b[31] == yes;
                let factor =
                    if is_negative { self.sum(b.map(|bit| !bit), [no; _], yes) } else { b };
                (0..32).filter(|by| factor[*by] == yes).fold([no; _], |sum, by| {
                    let part: Bits = from_fn(|at| at.checked_sub(by).map_or(no, |from| a[from]));
                    self.sum(sum, part.map(|bit| bit ^ is_negative), self.fixed(is_negative))
                })
            }
            _ => (0..5).fold(a, |bits, stage| {
                let fill = if op == Op::Sar { bits[31] } else { no };
                let by = if op == Op::Shl { -1 << stage } else { 1 << stage };
                from_fn(|at| {
                    let moved = at.checked_add_signed(by).and_then(|from| bits.get(from));
                    self.choose(b[stage], moved.copied().unwrap_or(fill), bits[at])
                })
            }),
        }
    }

    fn sum(&mut self, a: Bits, b: Bits, mut carry: Lit) -> Bits {
        from_fn(|at| {
            let differs = self.xor(a[at], b[at]);
            let bit = self.xor(differs, carry);
            carry = self.choose(differs, carry, b[at]);
            bit
        })
    }

    fn fixed(&self, is_set: bool) -> Lit {
        self.truth ^ !is_set
    }

    fn free(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        self.choose(a.min(b), !a.max(b), a.max(b))
    }

    fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if a == self.truth || a == b {
            b
        } else if a == !self.truth || a == !b {
            !self.truth
        } else {
            self.gate(Gate::And(a, b))
        }
    }

    fn choose(&mut self, condition: Lit, a: Lit, b: Lit) -> Lit {
        let (yes, no) = (self.truth, !self.truth);
        match () {
            () if condition == yes || a == b => a,
            () if condition == no => b,
            () if a == yes || a == condition => !self.and(!condition, !b),
            () if a == no || a == !condition => self.and(!condition, b),
            () if b == yes || b == !condition => !self.and(condition, !a),
            () if b == no || b == condition => self.and(condition, a),
            () => self.gate(Gate::Choose(condition, a, b)),
        }
    }

    fn gate(&mut self, gate: Gate) -> Lit {
        if let Some(out) = self.gates.get(&gate) {
            return *out;
        }
        let out = self.free();
        let clauses: &[&[Lit]] = match gate {
            Gate::And(a, b) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            // The last two follow from the others, and spare the solver most of its work on carries.
            Gate::Choose(it, a, b) if a != !b => &[
                &[!it, !a, out],
                &[!it, a, !out],
                &[it, !b, out],
                &[it, b, !out],
                &[!a, !b, out],
                &[a, b, !out],
            ],
            Gate::Choose(it, a, b) => {
                &[&[!it, !a, out], &[!it, a, !out], &[it, !b, out], &[it, b, !out]]
            }
        };
        for clause in clauses {
            self.clause.clear();
            self.clause.extend_from_slice(clause);
            self.solver.add_clause_reuse(&mut self.clause);
        }
        self.gates.insert(gate, out);
        out
    }
}

pub(super) fn is_opaque(terms: &Terms, term: Term) -> bool {
    use Op::{Add, And, Equal, Less, Mul, Or, Sar, Shl, Shr, Sub, Xor};
    match terms.node(term) {
        Node::Apply(Mul, _, factor) => terms.number(factor).is_none(),
        Node::Apply(op, ..) => {
            !matches!(op, Add | Sub | And | Or | Xor | Shl | Shr | Sar | Equal | Less)
        }
        _ => false,
    }
}
