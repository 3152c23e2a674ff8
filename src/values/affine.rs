//! An address as a number for each lane, plus multiples of what is not known.

use std::array::from_fn;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::lanes::Mask;
use super::term::{Lanes, Node, Op, Term, Terms};

/// A loop is summed up over so many trips, and an argument is split by its remainder of it. That
/// covers rings of two, three, four and six buffers.
pub(crate) const PERIOD: u32 = 12;

const MOST_CASES: usize = 16;
const DEEPEST: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stride {
    pub of: Term,
    pub step: u32,
    /// The largest multiple. A loop's counter has none, but is taken not to wrap round.
    pub most: Option<u32>,
    pub is_uniform: bool,
}

/// One of the forms that an address takes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub base: Lanes,
    pub strides: SmallVec<[Stride; 1]>,
    /// When it has this form, and in which lanes.
    pub condition: Term,
    /// An unknown, and a bit for each remainder of [`PERIOD`] that gives this form.
    pub remainders: Option<(Term, u16)>,
}

#[derive(Clone, Debug)]
struct Affine {
    base: Lanes,
    /// In the order of the terms, and none zero.
    steps: SmallVec<[(Term, u32); 2]>,
}

impl Affine {
    fn known(base: Lanes) -> Self {
        Self { base, steps: SmallVec::new() }
    }

    fn multiple(of: Term, step: u32, first: u32) -> Self {
        Self { base: [first; _], steps: [(of, step)].into_iter().collect() }
    }

    fn number(&self) -> Option<u32> {
        let is_same = self.base.iter().all(|each| *each == self.base[0]);
        (self.steps.is_empty() && is_same).then_some(self.base[0])
    }

    fn times(mut self, factor: u32) -> Self {
        let all = self.base.iter_mut().chain(self.steps.iter_mut().map(|(_, step)| step));
        all.for_each(|each| *each = each.wrapping_mul(factor));
        self.steps.retain(|(_, step)| *step != 0);
        self
    }

    fn plus(mut self, other: &Self) -> Self {
        self.base = from_fn(|lane| self.base[lane].wrapping_add(other.base[lane]));
        for &(of, step) in &other.steps {
            match self.steps.binary_search_by_key(&of, |(own, _)| *own) {
                Ok(at) => self.steps[at].1 = self.steps[at].1.wrapping_add(step),
                Err(at) => self.steps.insert(at, (of, step)),
            }
        }
        self.steps.retain(|(_, step)| *step != 0);
        self
    }

    /// The low bits, in which no step makes a difference.
    fn steady_bits(&self) -> u32 {
        let all = self.steps.iter().fold(0, |all, (_, step)| all | step);
        all.wrapping_sub(1) & !all
    }
}

/// Takes terms apart, as far as the active lanes are concerned.
pub(super) struct Reader<'a> {
    terms: &'a mut Terms,
    counters: &'a FxHashSet<Term>,
    exec: Mask,
    /// The unknown that has been split by its remainder, and now stands for the quotient.
    quotient: Option<Term>,
    done: FxHashMap<Term, Affine>,
    /// The first choice that it could not see through.
    choice: Option<Term>,
    pub steps: usize,
}

impl<'a> Reader<'a> {
    pub fn new(terms: &'a mut Terms, counters: &'a FxHashSet<Term>, exec: Mask) -> Self {
        let (quotient, done, choice, steps) = Default::default();
        Self { terms, counters, exec, quotient, done, choice, steps }
    }

    pub fn number(&mut self, term: Term) -> Option<u32> {
        self.read(term, DEEPEST).number()
    }

    /// The same term in the form that widening gives it, if it depends on counters alone.
    pub fn plainest(&mut self, term: Term) -> Option<Term> {
        let affine = Some(self.read(term, DEEPEST)).filter(|it| self.counts(it))?;
        let first = self.terms.lanes(affine.base);
        Some(affine.steps.into_iter().fold(first, |sum, (counter, step)| {
            let step = self.terms.constant(step);
            let gone = self.terms.apply(Op::Mul, counter, step);
            self.terms.apply(Op::Add, sum, gone)
        }))
    }

    /// The forms of an address where all the `facts` hold.
    pub fn forms(&mut self, term: Term, facts: &[Term]) -> Vec<Address> {
        let (mut forms, mut due) = (Vec::new(), vec![SmallVec::<[(Term, u32); 4]>::new()]);
        while let Some(chosen) = due.pop() {
            self.restart(&chosen, None);
            let affine = self.read(term, DEEPEST);
            let is_open = !affine.steps.is_empty();
            if let Some(choice) =
                self.choice.filter(|_| is_open && forms.len() + due.len() + 2 <= MOST_CASES)
            {
                due.extend(
                    [0, 1].map(|way| chosen.iter().copied().chain([(choice, way)]).collect()),
                );
                continue;
            }
            let ways = chosen.iter().map(|&(choice, way)| match way {
                0 => self.terms.negation(choice),
                _ => choice,
            });
            let ways: SmallVec<[_; 4]> = ways.collect();
            let condition = self.terms.all(ways);
            match self.by_remainders(term, &affine, &chosen, facts) {
                Some(cases) => {
                    forms.extend(cases.into_iter().map(|it| Address { condition, ..it }))
                }
                None => forms.push(Address { condition, ..self.address(affine) }),
            }
        }
        forms
    }

    fn restart(&mut self, chosen: &[(Term, u32)], remainder: Option<(Term, u32)>) {
        self.done.clear();
        self.done.extend(chosen.iter().map(|&(term, way)| (term, Affine::known([way; _]))));
        self.done.extend(remainder.map(|(of, rest)| (of, Affine::multiple(of, PERIOD, rest))));
        (self.quotient, self.choice) = (remainder.map(|(of, _)| of), None);
    }

    fn address(&self, Affine { base, steps }: Affine) -> Address {
        let stride = |(of, step)| Stride {
            of,
            step,
            most: (!self.counters.contains(&of)).then(|| self.terms.ones(of)),
            is_uniform: !self.terms.varies(of),
        };
        let strides = steps.into_iter().map(stride).collect();
        Address { base, strides, condition: Term::ONE, remainders: None }
    }

    /// For an index such as `n % 3`, which is known once the remainder of one unknown is.
    fn by_remainders(
        &mut self,
        term: Term,
        affine: &Affine,
        chosen: &[(Term, u32)],
        facts: &[Term],
    ) -> Option<Vec<Address>> {
        let unknown = self.only_unknown(affine.steps.iter().map(|(of, _)| *of).collect())?;
        let mut forms = Vec::<Address>::new();
        for rest in 0..PERIOD {
            self.restart(chosen, Some((unknown, rest)));
            let form = Some(self.read(term, DEEPEST)).filter(|it| it.steps.is_empty())?;
            if facts.iter().any(|fact| self.number(*fact) == Some(0)) {
                continue;
            }
            match forms.iter_mut().find(|it| it.base == form.base) {
                Some(same) => same.remainders.iter_mut().for_each(|(_, bits)| *bits |= 1 << rest),
                None => forms
                    .push(Address { remainders: Some((unknown, 1 << rest)), ..self.address(form) }),
            }
        }
        Some(forms)
    }

    fn only_unknown(&self, mut due: Vec<Term>) -> Option<Term> {
        let mut found = None;
        for _ in 0..DEEPEST {
            let Some(term) = due.pop() else { return found };
            match self.terms.node(term) {
                Node::Constant(_) | Node::Lanes(_) => {}
                _ if self.counters.contains(&term) => {}
                Node::Input(_) | Node::Unknown(_) | Node::Apply(Op::Digest | Op::Lane, ..) => {
                    if self.terms.varies(term) || *found.get_or_insert(term) != term {
                        return None;
                    }
                }
                node => due.extend(node.operands()),
            }
        }
        None
    }

    fn read(&mut self, term: Term, depth: u32) -> Affine {
        if let Some(known) = self.terms.in_each_lane(term) {
            return Affine::known(known);
        } else if let Some(done) = self.done.get(&term) {
            return done.clone();
        }
        self.steps += 2;
        let parts = depth.checked_sub(1).and_then(|depth| match self.terms.node(term) {
            Node::Apply(op, a, b) => self.operation(op, [a, b], depth),
            Node::Select(condition, a, b) => self.selection(condition, [a, b], depth),
            _ => None,
        });
        let affine = parts.unwrap_or_else(|| Affine::multiple(term, 1, 0));
        self.done.insert(term, affine.clone());
        affine
    }

    fn selection(&mut self, condition: Term, arms: [Term; 2], depth: u32) -> Option<Affine> {
        if let Node::Apply(Op::InMask, low, high) = self.terms.node(condition)
            && (0..2).all(|half| self.terms.is_within(self.exec[half], [low, high][half]))
        {
            return Some(self.read(arms[0], depth));
        }
        let holds = self.read(condition, depth);
        if !holds.steps.is_empty() {
            self.choice = self.choice.or(Some(condition));
            return None;
        }
        let active = self.terms.possible_lanes(self.exec);
        let mut ways = (0..64).filter(|lane| active >> lane & 1 == 1).map(|lane| holds.base[lane]);
        let first = ways.next()?;
        if ways.all(|way| way == first) {
            return Some(self.read(arms[usize::from(first == 0)], depth));
        }
        let [a, b] = arms.map(|arm| self.read(arm, depth));
        let base = from_fn(|lane| if holds.base[lane] == 0 { b.base[lane] } else { a.base[lane] });
        (a.steps == b.steps).then_some(Affine { base, ..a })
    }

    fn operation(&mut self, op: Op, [left, right]: [Term; 2], depth: u32) -> Option<Affine> {
        op.on_numbers(0, 0)?;
        if op == Op::Shr
            && let Some((dividend, divisor)) = self.division(left, right)
        {
            let dividend = self.read(dividend, depth);
            return self.divided(dividend, divisor);
        }
        let (a, b) = (self.read(left, depth), self.read(right, depth));
        let by_lanes = || from_fn(|lane| op.on_numbers(a.base[lane], b.base[lane]).unwrap_or(0));
        if a.steps.is_empty() && b.steps.is_empty() {
            return Some(Affine::known(by_lanes()));
        }
        let (open, known) = if a.steps.is_empty() { (&b, &a) } else { (&a, &b) };
        let is_low = |flip: u32| {
            known.steps.is_empty()
                && known.base.iter().all(|it| (it ^ flip) & !open.steady_bits() == 0)
        };
        let is_apart = self.terms.ones(left) & self.terms.ones(right) == 0;
        match op {
            Op::Add => Some(a.plus(&b)),
            Op::Or | Op::Xor if is_apart => Some(a.plus(&b)),
            Op::Sub => Some(a.plus(&b.times(u32::MAX))),
            Op::Mul => Some(open.clone().times(known.number()?)),
            Op::Shl => Some(a.times(1_u32.wrapping_shl(b.number()?))),
            Op::Shr => self.divided(a, 1_u32.wrapping_shl(b.number()?)),
            Op::And if is_low(0) => Some(Affine::known(by_lanes())),
            Op::And if is_low(u32::MAX) => {
                Some(Affine { base: by_lanes(), steps: open.steps.clone() })
            }
            Op::Or | Op::Xor if is_low(0) => {
                Some(Affine { base: by_lanes(), steps: open.steps.clone() })
            }
            Op::Xor if is_low(u32::MAX) => {
                Some(Affine { base: by_lanes(), ..open.clone().times(u32::MAX) })
            }
            Op::Equal => {
                self.never_zero(&a.plus(&b.times(u32::MAX))).then(|| Affine::known([0; _]))
            }
            _ => None,
        }
    }

    /// Compilers divide by a constant with the high half of a product, and a shift.
    fn division(&self, shifted: Term, amount: Term) -> Option<(Term, u32)> {
        let (dividend, factor) = self.terms.with_known(Op::MulHigh, shifted)?;
        let (factor, amount) =
            (u64::from(self.terms.number(factor)?), self.terms.number(amount)? & 31);
        let divisor = (1_u64 << (32 + amount)).div_ceil(factor);
        let is_exact = divisor * factor - (1 << (32 + amount)) <= 1 << amount;
        u32::try_from(divisor).ok().filter(|_| is_exact).map(|divisor| (dividend, divisor))
    }

    fn counts(&self, affine: &Affine) -> bool {
        affine.steps.iter().all(|(of, _)| self.counters.contains(of) || self.quotient == Some(*of))
    }

    fn divided(&self, mut affine: Affine, divisor: u32) -> Option<Affine> {
        let divides =
            |(_, step): &(Term, u32)| (*step as i32).unsigned_abs().is_multiple_of(divisor);
        (self.counts(&affine) && affine.steps.iter().all(divides)).then(|| {
            affine.base.iter_mut().for_each(|each| *each /= divisor);
            for (_, step) in &mut affine.steps {
                *step = (i64::from(*step as i32) / i64::from(divisor)) as u32;
            }
            affine
        })
    }

    /// Whether counters that move by these steps pass zero by.
    fn never_zero(&self, gap: &Affine) -> bool {
        let size = |number: u32| (number as i32).unsigned_abs();
        let common = gap.steps.iter().fold(0, |mut a, (_, step)| {
            let mut b = size(*step);
            while b != 0 {
                (a, b) = (b, a % b);
            }
            a
        });
        self.counts(gap) && gap.base.iter().all(|first| !size(*first).is_multiple_of(common))
    }
}
