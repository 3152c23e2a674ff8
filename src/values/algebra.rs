//! Builds terms, and simplifies each as it does. What is known comes out as a number.

use super::term::{Node, Op, Term, Terms};

/// A search through a term looks at so many parts.
const MOST_PARTS: usize = 256;

impl Op {
    /// `None` for those that look across lanes.
    pub(super) fn on_numbers(self, a: u32, b: u32) -> Option<u32> {
        Some(match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::MulHigh => ((u64::from(a) * u64::from(b)) >> 32) as u32,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a.wrapping_shl(b),
            Self::Shr => a.wrapping_shr(b),
            Self::Sar => (a as i32).wrapping_shr(b) as u32,
            Self::Equal => (a == b).into(),
            Self::Less => (a < b).into(),
            Self::Ones => a.count_ones(),
            Self::LeadingZeros => a.leading_zeros(),
            Self::TrailingZeros => a.trailing_zeros(),
            Self::Reverse => a.reverse_bits(),
            Self::InMask | Self::Ballot | Self::Lane | Self::Digest | Self::Across => return None,
        })
    }

    fn commutes(self) -> bool {
        use Op::{Add, And, Equal, Mul, MulHigh, Or, Xor};
        matches!(self, Add | Mul | MulHigh | And | Or | Xor | Equal)
    }
}

impl Terms {
    /// For an operation that each lane does by itself.
    pub(super) fn apply(&mut self, op: Op, a: Term, b: Term) -> Term {
        if let Some(known) = self.folded(op, a, b) {
            return known;
        }
        // What is known goes to the right, where the rules look for it.
        let is_swapped = op.commutes() && (self.is_known(a), a) > (self.is_known(b), b);
        let (a, b) = if is_swapped { (b, a) } else { (a, b) };
        if let Node::Select(condition, then, otherwise) = self.node(a)
            && [then, otherwise, b].iter().all(|each| self.is_known(*each))
        {
            let [then, otherwise] = [then, otherwise].map(|arm| self.apply(op, arm, b));
            return self.select(condition, then, otherwise);
        }
        if let Some(part) = self.surviving_part(op, a, b) {
            return self.apply(op, part, b);
        }
        let simpler = match op {
            Op::Add => self.simpler_sum(a, b),
            Op::Sub => self.simpler_difference(a, b),
            Op::And | Op::Or | Op::Xor => self.simpler_logic(op, a, b),
            Op::Equal => self.simpler_equation(a, b),
            Op::Less if a == b || b == Term::ZERO => Some(Term::ZERO),
            Op::Less => self.number(b).filter(|limit| self.ones(a) < *limit).map(|_| Term::ONE),
            Op::Mul | Op::MulHigh if b == Term::ZERO => Some(b),
            Op::Mul if b == Term::ONE => Some(a),
            Op::Shl | Op::Shr | Op::Sar => (a == Term::ZERO || self.ones(b) & 31 == 0).then_some(a),
            _ => None,
        };
        let term = simpler.unwrap_or_else(|| self.intern(Node::Apply(op, a, b)));
        if self.ones(term) == 0 { Term::ZERO } else { term }
    }

    pub(super) fn select(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        if condition == Term::ZERO || then == otherwise {
            return otherwise;
        } else if self.number(condition).is_some() {
            return then;
        } else if let Node::Apply(Op::Xor, opposite, Term::ONE) = self.node(condition) {
            return self.select(opposite, otherwise, then);
        }
        if let [Some(holds), Some(a), Some(b)] = [condition, then, otherwise]
            .map(|each| self.is_known(condition).then(|| self.in_each_lane(each)).flatten())
        {
            return self
                .lanes(std::array::from_fn(|at| if holds[at] == 0 { b[at] } else { a[at] }));
        }
        // Two writes under known masks, as in the two arms of an `if`.
        if let Node::Select(earlier, written, rest) = self.node(otherwise)
            && self.is_known(condition)
            && self.is_known(earlier)
        {
            let either = self.apply(Op::Or, condition, earlier);
            if either == Term::ONE || (self.is_known(then) && self.is_known(written)) {
                let both = self.select(condition, then, written);
                return self.select(either, both, rest);
            }
        }
        match (self.given(condition, true, then), self.given(condition, false, otherwise)) {
            (Term::ONE, Term::ZERO) => condition,
            (Term::ZERO, Term::ONE) => self.negation(condition),
            (then, otherwise) if then == otherwise => then,
            (then, otherwise) => self.intern(Node::Select(condition, then, otherwise)),
        }
    }

    /// What a term comes to where `condition` has this truth, as far as its outside shows.
    pub(super) fn given(&self, condition: Term, holds: bool, term: Term) -> Term {
        match self.node(term) {
            Node::Select(own, then, _) if own == condition && holds => then,
            Node::Select(own, _, otherwise) if own == condition => otherwise,
            _ => term,
        }
    }

    pub(super) fn negation(&mut self, condition: Term) -> Term {
        self.apply(Op::Xor, condition, Term::ONE)
    }

    pub(super) fn is_zero(&mut self, term: Term) -> Term {
        self.apply(Op::Equal, term, Term::ZERO)
    }

    pub(super) fn is_not_zero(&mut self, term: Term) -> Term {
        let is_zero = self.is_zero(term);
        self.negation(is_zero)
    }

    pub(super) fn all(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(Term::ONE, |all, each| self.apply(Op::And, all, each))
    }

    pub(super) fn any(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(Term::ZERO, |any, each| self.apply(Op::Or, any, each))
    }

    /// Its bits as far as masks show them, and which those are.
    pub(super) fn known_bits(&self, term: Term) -> Option<(u32, u32)> {
        let (rest, set) = self.with_known(Op::Or, term).unwrap_or((term, Term::ZERO));
        let set = self.number(set)? | self.number(rest).unwrap_or(0);
        Some((set, set | !self.ones(rest)))
    }

    /// The conditions that these join.
    pub(super) fn conjuncts(&self, conditions: &[Term]) -> Vec<Term> {
        let (mut due, mut found) = (conditions.to_vec(), Vec::new());
        for _ in 0..MOST_PARTS {
            let Some(term) = due.pop() else { break };
            match self.node(term) {
                Node::Apply(Op::And, a, b) if self.ones(a) | self.ones(b) == 1 => {
                    due.extend([a.min(b), a.max(b)])
                }
                _ => found.extend((term != Term::ONE).then_some(term)),
            }
        }
        found.extend(due);
        found
    }

    /// Whether all of its parts are sure to pass a test.
    pub(super) fn has_only(&self, term: Term, passes: impl Fn(Term, Node) -> bool) -> bool {
        let mut due = vec![term];
        for _ in 0..MOST_PARTS {
            match due.pop() {
                None => return true,
                Some(term) if !passes(term, self.node(term)) => return false,
                Some(term) => due.extend(self.node(term).operands()),
            }
        }
        false
    }

    fn folded(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        if let (Some(a), Some(b)) = (self.number(a), self.number(b)) {
            return Some(self.constant(op.on_numbers(a, b)?));
        } else if !self.is_known(a) || !self.is_known(b) {
            return None;
        }
        let (mut lanes, others) = (self.in_each_lane(a)?, self.in_each_lane(b)?);
        for (lane, other) in lanes.iter_mut().zip(others) {
            *lane = op.on_numbers(*lane, other)?;
        }
        Some(self.lanes(lanes))
    }

    /// Of a word that was put together from two parts, the one that a mask or a shift leaves.
    fn surviving_part(&self, op: Op, whole: Term, by: Term) -> Option<Term> {
        let (Op::And | Op::Shl | Op::Shr, Node::Apply(Op::Or, a, b)) = (op, self.node(whole))
        else {
            return None;
        };
        let by = self.number(by)?;
        let is_lost = |(part, _): &(Term, Term)| op.on_numbers(self.ones(*part), by) == Some(0);
        [(a, b), (b, a)].into_iter().find(is_lost).map(|(_, rest)| rest)
    }

    /// The two operands, if the term is this operation with a known second one.
    pub(super) fn with_known(&self, op: Op, term: Term) -> Option<(Term, Term)> {
        match self.node(term) {
            Node::Apply(own, rest, known) if own == op && self.is_known(known) => {
                Some((rest, known))
            }
            _ => None,
        }
    }

    /// The operand beside `one`, if the term is this operation on it.
    fn beside(&self, op: Op, term: Term, one: Term) -> Option<Term> {
        match self.node(term) {
            Node::Apply(own, a, b) if own == op && a == one => Some(b),
            Node::Apply(own, a, b) if own == op && b == one => Some(a),
            _ => None,
        }
    }

    /// A sum keeps its known part outermost, so that counters and addresses stay `base + offset`.
    fn simpler_sum(&mut self, a: Term, b: Term) -> Option<Term> {
        if b == Term::ZERO {
            return Some(a);
        }
        for (one, other) in [(a, b), (b, a)] {
            if let Some((rest, known)) = self.with_known(Op::Add, one) {
                let (inner, outer) =
                    if self.is_known(other) { (known, rest) } else { (rest, known) };
                let inner = self.apply(Op::Add, inner, other);
                return Some(self.apply(Op::Add, inner, outer));
            } else if let Node::Apply(Op::Sub, whole, taken) = self.node(one)
                && taken == other
            {
                return Some(whole);
            }
        }
        None
    }

    fn simpler_difference(&mut self, a: Term, b: Term) -> Option<Term> {
        let split = |terms: &Self, term| match terms.is_known(term) {
            true => (Term::ZERO, term),
            false => terms.with_known(Op::Add, term).unwrap_or((term, Term::ZERO)),
        };
        let ((a_rest, a_known), (b_rest, b_known)) = (split(self, a), split(self, b));
        if a_known != Term::ZERO || b_known != Term::ZERO {
            let rest = self.apply(Op::Sub, a_rest, b_rest);
            let known = self.apply(Op::Sub, a_known, b_known);
            return Some(self.apply(Op::Add, rest, known));
        }
        if let Node::Apply(Op::Sub, whole, taken) = self.node(b)
            && whole == a
        {
            return Some(taken);
        }
        match self.node(a) {
            _ if a == b => Some(Term::ZERO),
            _ if b == Term::ZERO => Some(a),
            Node::Apply(Op::Sub, whole, taken) if whole == b => {
                Some(self.apply(Op::Sub, Term::ZERO, taken))
            }
            _ => self.beside(Op::Add, a, b),
        }
    }

    fn simpler_logic(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        let covers_a = self.number(b).is_some_and(|mask| self.ones(a) & !mask == 0);
        let dual = if op == Op::And { Op::Or } else { Op::And };
        if let Some((rest, known)) = self.with_known(op, a).filter(|_| self.is_known(b)) {
            let known = self.apply(op, known, b);
            return Some(self.apply(op, rest, known));
        }
        for (one, other) in [(a, b), (b, a)] {
            let flipped = self.opposites(one, other);
            let simpler = match op {
                Op::Xor if one == other => Some(Term::ZERO),
                Op::Xor => self.beside(op, one, other),
                _ if one == other || self.beside(op, one, other).is_some() => Some(one),
                _ if self.beside(dual, one, other).is_some() => Some(other),
                Op::And => flipped.map(|_| Term::ZERO),
                _ => flipped,
            };
            if simpler.is_some() {
                return simpler;
            }
        }
        match op {
            Op::And => covers_a.then_some(a),
            _ if b == Term::ZERO => Some(a),
            Op::Or if covers_a => Some(b),
            Op::Or => self.whole_of(a, b),
            _ => None,
        }
    }

    /// If `one` is `other` with all its bits flipped, those bits.
    fn opposites(&self, one: Term, other: Term) -> Option<Term> {
        let (rest, bits) = self.with_known(Op::Xor, one)?;
        (rest == other && self.ones(other) & !self.number(bits)? == 0).then_some(bits)
    }

    /// What a branch has split into these two, so that its join forgets the condition.
    fn whole_of(&mut self, a: Term, b: Term) -> Option<Term> {
        let Node::Apply(Op::And, first, second) = self.node(a) else { return None };
        let (whole, bits) =
            [(first, second), (second, first)].into_iter().find_map(|(whole, one)| {
                let other = self.beside(Op::And, b, whole)?;
                Some((whole, self.opposites(one, other).or(self.opposites(other, one))?))
            })?;
        Some(self.apply(Op::And, whole, bits))
    }

    fn simpler_equation(&mut self, a: Term, b: Term) -> Option<Term> {
        let base = |term| self.with_known(Op::Add, term).map_or(term, |(rest, _)| rest);
        if base(a) == base(b) {
            let difference = self.apply(Op::Sub, a, b);
            return Some(self.is_zero(difference));
        }
        let number = self.number(b)?;
        if number & !self.ones(a) != 0 {
            return Some(Term::ZERO);
        } else if self.ones(a) == 1 {
            return Some(if number == 1 { a } else { self.negation(a) });
        }
        let (rest, known) = self.with_known(Op::Add, a)?;
        let moved = self.apply(Op::Sub, b, known);
        Some(self.apply(Op::Equal, rest, moved))
    }
}
