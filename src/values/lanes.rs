//! Between what each lane holds and what the wave does: lane masks, and reading one lane.

use rustc_hash::FxHashMap;

use super::budget::{Budget, Exhausted};
use super::term::{Node, Op, Term, Terms};

/// How deep a condition is taken apart to find the masks that it was made of.
const BALLOT_DEPTH: u32 = 5;

/// How many parts of a value are looked at to find one lane of it. A spill register has one for each
/// of its lanes and each time that it was written.
const LANE_STEPS: u32 = 512;

/// The low and the high half of a lane mask.
pub(crate) type Mask = [Term; 2];

impl Terms {
    pub(super) fn lane_numbers(&mut self) -> Term {
        self.lanes(std::array::from_fn(|lane| lane as u32))
    }

    /// Whether each lane is in the mask.
    pub(super) fn in_mask(&mut self, [low, high]: Mask) -> Term {
        if let (Some(low), Some(high)) = (self.number(low), self.number(high)) {
            let bits = u64::from(high) << 32 | u64::from(low);
            return self.lanes(std::array::from_fn(|lane| (bits >> lane & 1) as u32));
        }
        match self.node(low) {
            // A flag: all lanes or none.
            Node::Select(flag, Term::ALL, Term::ZERO) if low == high => flag,
            Node::Select(flag, Term::ZERO, Term::ALL) if low == high => self.negation(flag),
            _ => self.intern(Node::Apply(Op::InMask, low, high)),
        }
    }

    /// One half of the mask of the lanes in which a condition holds, active or not.
    pub(super) fn ballot(&mut self, condition: Term, half: usize) -> Term {
        self.ballot_within(BALLOT_DEPTH, condition, half)
    }

    fn ballot_within(&mut self, depth: u32, condition: Term, half: usize) -> Term {
        if !self.varies(condition) {
            return self.select(condition, Term::ALL, Term::ZERO);
        } else if let Some(lanes) = self.in_each_lane(condition) {
            let own = lanes[32 * half..][..32].iter().rev();
            return self.constant(own.fold(0, |bits, lane| bits << 1 | lane));
        }
        let is_condition = |term| self.ones(term) <= 1;
        let choice = match self.node(condition) {
            Node::Apply(Op::InMask, low, high) => return [low, high][half],
            _ if depth == 0 => None,
            Node::Apply(op @ (Op::And | Op::Or | Op::Xor), a, b)
                if is_condition(a) && is_condition(b) =>
            {
                let [a, b] = [a, b].map(|each| self.ballot_within(depth - 1, each, half));
                return self.apply(op, a, b);
            }
            Node::Select(chooser, then, otherwise) => Some([chooser, then, otherwise]),
            Node::Apply(op @ (Op::Equal | Op::Less), a, b) => self.by_cases(op, a, b),
            _ => None,
        };
        let Some(choice) = choice else {
            let half = self.constant(half as u32);
            return self.intern(Node::Apply(Op::Ballot, condition, half));
        };
        let [chosen, then, otherwise] = choice.map(|it| self.ballot_within(depth - 1, it, half));
        let others = self.apply(Op::Xor, chosen, Term::ALL);
        let parts = [(chosen, then), (others, otherwise)].map(|(a, b)| self.apply(Op::And, a, b));
        self.any(parts)
    }

    /// A comparison with a choice in it, as a choice between comparisons.
    fn by_cases(&mut self, op: Op, a: Term, b: Term) -> Option<[Term; 3]> {
        let ((Node::Select(chooser, ..), _) | (_, Node::Select(chooser, ..))) =
            (self.node(a), self.node(b))
        else {
            return None;
        };
        let [then, otherwise] = [true, false].map(|holds| {
            let [a, b] = [a, b].map(|each| self.given(chooser, holds, each));
            self.apply(op, a, b)
        });
        Some([chooser, then, otherwise])
    }

    pub(super) fn possible_lanes(&self, [low, high]: Mask) -> u64 {
        u64::from(self.ones(high)) << 32 | u64::from(self.ones(low))
    }

    /// Whether its make shows that it has no bit that `mask` lacks.
    pub(super) fn is_within(&self, term: Term, mask: Term) -> bool {
        self.lies_within(&mut { LANE_STEPS / 4 }, term, mask)
    }

    fn lies_within(&self, steps: &mut u32, term: Term, mask: Term) -> bool {
        if term == mask || self.ones(term) & !self.number(mask).unwrap_or(0) == 0 {
            return true;
        }
        *steps = steps.saturating_sub(1);
        let has_steps = *steps > 0;
        let mut within = |part| has_steps && self.lies_within(steps, part, mask);
        match self.node(term) {
            Node::Apply(Op::And, a, b) => within(a) || within(b),
            Node::Apply(Op::Or | Op::Xor, a, b) | Node::Select(_, a, b) => within(a) && within(b),
            _ => false,
        }
    }

    /// A term that is the same in all lanes, with each mask in it spelt out lane by lane.
    pub(super) fn without_masks(
        &mut self,
        term: Term,
        done: &mut FxHashMap<Term, Term>,
        budget: &mut Budget,
    ) -> Result<Term, Exhausted> {
        let (mut due, mut counted) = (vec![term], self.work);
        while let Some(&next) = due.last() {
            budget.spend(1 + self.work - std::mem::replace(&mut counted, self.work))?;
            if done.contains_key(&next) {
                due.pop();
                continue;
            }
            let node = self.node(next);
            let parts: Vec<_> = match node {
                Node::Apply(Op::Ballot, condition, half) => {
                    let first = 32 * u32::from(half == Term::ONE);
                    (first..first + 32).map(|lane| self.lane(condition, lane)).collect()
                }
                Node::Apply(Op::Digest | Op::Lane, ..) => Vec::new(),
                _ => node.operands().collect(),
            };
            let Some(spelt) =
                parts.iter().map(|it| done.get(it).copied()).collect::<Option<Vec<_>>>()
            else {
                due.extend(parts.into_iter().filter(|it| !done.contains_key(it)));
                continue;
            };
            let whole = match (node, &spelt[..]) {
                (Node::Apply(Op::Ballot, ..), _) => {
                    (0..).zip(spelt).fold(Term::ZERO, |mask, (at, bit)| {
                        let at = self.constant(at);
                        let bit = self.apply(Op::Shl, bit, at);
                        self.apply(Op::Or, mask, bit)
                    })
                }
                (Node::Apply(op, ..), &[a, b]) => self.apply(op, a, b),
                (_, &[condition, a, b]) => self.select(condition, a, b),
                _ => next,
            };
            done.insert(next, whole);
            due.pop();
        }
        Ok(done[&term])
    }

    /// What a value is in one lane.
    pub(super) fn lane(&mut self, value: Term, lane: u32) -> Term {
        self.lane_within(&mut { LANE_STEPS }, value, lane)
    }

    fn lane_within(&mut self, steps: &mut u32, value: Term, lane: u32) -> Term {
        if !self.varies(value) {
            return value;
        } else if let Some(lanes) = self.in_each_lane(value) {
            return self.constant(lanes[lane as usize]);
        }
        *steps = steps.saturating_sub(1);
        match self.node(value) {
            Node::Apply(Op::InMask, low, high) => {
                let place = self.constant(lane);
                let shifted = self.apply(Op::Shr, if lane < 32 { low } else { high }, place);
                self.apply(Op::And, shifted, Term::ONE)
            }
            Node::Apply(op, a, b) if *steps > 0 && op != Op::Across => {
                let [a, b] = [a, b].map(|each| self.lane_within(steps, each, lane));
                self.apply(op, a, b)
            }
            Node::Select(condition, then, otherwise) if *steps > 0 => {
                match self.lane_within(steps, condition, lane) {
                    Term::ONE => self.lane_within(steps, then, lane),
                    Term::ZERO => self.lane_within(steps, otherwise, lane),
                    holds => {
                        let [a, b] = [then, otherwise].map(|it| self.lane_within(steps, it, lane));
                        self.select(holds, a, b)
                    }
                }
            }
            _ => {
                let lane = self.constant(lane);
                self.intern(Node::Apply(Op::Lane, value, lane))
            }
        }
    }
}
