//! One state of some waves that stands for two, or for all the trips of a loop.
//!
//! Registers that differ in the same way get the same unknown. So what two waves had in common before,
//! such as a loop's counter, they still have.

use rustc_hash::FxHashMap;

use super::relevance::Live;
use super::state::{SPILLS, Slot, Spill, State};
use super::term::{Node, Op, Term, Terms};

/// How deep in a condition a counter is looked for.
const DEEPEST: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Cell {
    Register(Slot),
    Spill(Spill),
}

/// How a cell of a widened state can vary.
#[derive(Clone, Copy, Debug)]
enum Freedom {
    /// By so much for each round of the state's counter.
    Step { first: Term, step: Term },
    /// It is an unknown plus something known.
    Offset { unknown: Term, offset: Term },
    /// It has some of the bits of a lane mask.
    Within { unknown: Term, mask: Term },
}

/// What a widened state leaves open, by wave and cell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Freedoms {
    cells: FxHashMap<(usize, Cell), Freedom>,
    pub(super) counter: Option<Term>,
}

/// A cell in an earlier state and in a later one.
#[derive(Clone, Copy)]
struct Pair {
    at: (usize, Cell),
    old: Term,
    new: Term,
}

/// Which round of the earlier state's counter the later state is.
#[derive(Clone, Copy)]
enum Round {
    Next,
    First,
    Same,
}

/// The same waves at the same places, earlier and later.
pub(super) struct Comparison<'a> {
    pub terms: &'a mut Terms,
    pub live: &'a [&'a Live],
    pub old: &'a [&'a State],
    pub freedoms: &'a Freedoms,
    pub new: &'a [&'a State],
}

impl Comparison<'_> {
    fn pairs(&self, only_addresses: bool) -> Vec<Pair> {
        let mut pairs = Vec::new();
        for (wave, ((live, old), new)) in self.live.iter().zip(self.old).zip(self.new).enumerate() {
            let slots = if only_addresses { &live.addresses } else { &live.all };
            let registers = slots.iter().map(|it| (Cell::Register(it), old.peek(it), new.peek(it)));
            let spills = old.spills().filter(|_| slots.has(SPILLS)).map(|(place, term)| {
                (Cell::Spill(place), term, new.spilled(place).unwrap_or(Term::BLANK))
            });
            let all =
                registers.chain(spills).map(|(cell, old, new)| Pair { at: (wave, cell), old, new });
            pairs.extend(
                all.filter(|it| it.old != it.new || self.freedoms.cells.contains_key(&it.at)),
            );
        }
        pairs
    }

    fn is_in_round(&mut self, pair: Pair, round: Round) -> bool {
        let Some(&Freedom::Step { first, step }) = self.freedoms.cells.get(&pair.at) else {
            return false;
        };
        match round {
            Round::Next => self
                .stepping(pair.old, pair.new, Term::ZERO, DEEPEST)
                .is_some_and(|(own, _)| own == step),
            Round::First => pair.new == first,
            Round::Same => pair.new == pair.old,
        }
    }

    /// If one part of the two differs by a known step: that step, and `old` after so many of them. A
    /// counter may have been compared long before the branch that uses the outcome.
    fn stepping(&mut self, old: Term, new: Term, times: Term, depth: u32) -> Option<(Term, Term)> {
        let gap = self.terms.apply(Op::Sub, new, old);
        if self.terms.is_known(gap) {
            let gone = self.terms.apply(Op::Mul, times, gap);
            return Some((gap, self.terms.apply(Op::Add, old, gone)));
        }
        let depth = depth.checked_sub(1)?;
        match (self.terms.node(old), self.terms.node(new)) {
            (Node::Apply(Op::Equal, a, b), Node::Apply(Op::Equal, c, d)) => {
                let [old, new] = [(a, b), (c, d)].map(|(a, b)| self.terms.apply(Op::Sub, a, b));
                let (step, gap) = self.stepping(old, new, times, 0)?;
                Some((step, self.terms.is_zero(gap)))
            }
            (Node::Apply(op @ (Op::Xor | Op::Less | Op::And), a, b), Node::Apply(other, c, d))
                if op == other =>
            {
                let (step, part) = match (a == c, b == d) {
                    (true, _) => self.stepping(b, d, times, depth)?,
                    (_, true) => self.stepping(a, c, times, depth)?,
                    _ => return None,
                };
                Some((
                    step,
                    if a == c {
                        self.terms.apply(op, a, part)
                    } else {
                        self.terms.apply(op, part, b)
                    },
                ))
            }
            (Node::Select(own, a, b), Node::Select(other, c, d)) if (a, b) == (c, d) => {
                let (step, condition) = self
                    .stepping(own, other, times, depth)
                    .filter(|it| self.terms.ones(it.1) <= 1)?;
                Some((step, self.terms.select(condition, a, b)))
            }
            _ => None,
        }
    }

    fn round(&mut self, pairs: &[Pair]) -> Round {
        let agreeing =
            |round: &Round| pairs.iter().filter(|it| self.is_in_round(**it, *round)).count();
        [Round::Same, Round::First, Round::Next]
            .into_iter()
            .max_by_key(agreeing)
            .unwrap_or(Round::Next)
    }

    /// Whether widening would keep all that is known of addresses.
    pub fn has_same_addresses(&mut self) -> bool {
        let pairs = self.pairs(true);
        let round = self.round(&pairs);
        pairs.into_iter().all(|pair| match self.freedoms.cells.get(&pair.at) {
            Some(Freedom::Step { .. }) => self.is_in_round(pair, round),
            Some(_) => true,
            None => {
                let gap = self.terms.apply(Op::Sub, pair.new, pair.old);
                ![pair.old, pair.new, gap].iter().any(|it| self.terms.is_known(*it))
            }
        })
    }

    /// `None` if the earlier state stands for the later one already. `is_round` if the later one came
    /// from the earlier.
    pub fn widened(&mut self, is_round: bool) -> Option<(Vec<State>, Freedoms)> {
        let mut pairs = self.pairs(false);
        pairs.retain(|pair| pair.old != Term::BLANK);
        let (round, mut matched) = (self.round(&pairs), FxHashMap::default());
        if pairs.iter().all(|pair| self.is_covered(*pair, round, &mut matched)) {
            return None;
        }
        let mut states: Vec<_> = self.old.iter().copied().cloned().collect();
        let (mut freedoms, mut unknowns) = (Freedoms::default(), FxHashMap::default());
        freedoms.counter = self.freedoms.counter;
        let counter = (is_round && freedoms.counter.is_none()).then(|| self.terms.unknown());
        for pair in pairs {
            let before = self.freedoms.cells.get(&pair.at).copied();
            let (term, freedom) = if pair.new == Term::BLANK {
                (Term::BLANK, None)
            } else if self.is_in_round(pair, round) {
                (pair.old, before)
            } else if let Some(counter) = counter
                && before.is_none()
                && let Some((step, term)) = self.stepping(pair.old, pair.new, counter, DEEPEST)
            {
                freedoms.counter = Some(counter);
                (term, Some(Freedom::Step { first: pair.old, step }))
            } else {
                let (term, freedom) = self.unknown_for(pair, before, &mut unknowns);
                (term, Some(freedom))
            };
            freedoms.cells.extend(freedom.map(|freedom| (pair.at, freedom)));
            match pair.at {
                (wave, Cell::Register(slot)) => states[wave].set(slot, term),
                (wave, Cell::Spill(place)) if term == Term::BLANK => {
                    states[wave].keep_spills(|it| it != place)
                }
                (wave, Cell::Spill(place)) => states[wave].spill(place, term),
            }
        }
        Some((states, freedoms))
    }

    /// `matched` has what each unknown has stood for so far.
    fn is_covered(
        &mut self,
        pair: Pair,
        round: Round,
        matched: &mut FxHashMap<Term, Term>,
    ) -> bool {
        let (unknown, value) = match self.freedoms.cells.get(&pair.at) {
            _ if pair.new == Term::BLANK => return false,
            Some(&Freedom::Offset { unknown, offset }) => {
                (unknown, self.terms.apply(Op::Sub, pair.new, offset))
            }
            Some(&Freedom::Within { unknown, mask }) if self.terms.is_within(pair.new, mask) => {
                (unknown, pair.new)
            }
            _ => return self.is_in_round(pair, round),
        };
        *matched.entry(unknown).or_insert(value) == value
            && self.terms.ones(value) & !self.terms.ones(unknown) == 0
            && self.terms.varies(value) <= self.terms.varies(unknown)
    }

    fn unknown_for(
        &mut self,
        Pair { old, new, .. }: Pair,
        before: Option<Freedom>,
        unknowns: &mut FxHashMap<[Term; 2], Term>,
    ) -> (Term, Freedom) {
        let terms = &mut *self.terms;
        let mask = match before {
            Some(Freedom::Within { mask, .. }) => Some(mask),
            None if !terms.varies(old) && !terms.is_known(old) => Some(old),
            _ => None,
        };
        let mask = mask.filter(|mask| terms.is_within(new, *mask));
        let known_part = |it| terms.with_known(Op::Add, it).map_or(it, |(_, known)| known);
        let offset = Some(known_part(new))
            .filter(|it| mask.is_none() && terms.is_known(*it) && known_part(old) == *it)
            .unwrap_or(Term::ZERO);
        let rests = [old, new].map(|each| terms.apply(Op::Sub, each, offset));
        let unknown = *unknowns.entry(rests).or_insert_with(|| {
            let [had, has] = rests.map(|rest| terms.ones(rest));
            let ones = if before.is_some() && has & !had != 0 { u32::MAX } else { had | has };
            terms.fresh(ones, rests.iter().any(|rest| terms.varies(*rest)))
        });
        match mask {
            Some(mask) => (terms.apply(Op::And, unknown, mask), Freedom::Within { unknown, mask }),
            None => (terms.apply(Op::Add, unknown, offset), Freedom::Offset { unknown, offset }),
        }
    }
}
