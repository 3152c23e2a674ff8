//! The waves of one workgroup, each on its own ids and all on the same unknowns.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::affine::{Address, PERIOD, Reader};
use super::budget::{Budget, Exhausted};
use super::circuit::Circuit;
use super::digest::{Digests, Tracing};
use super::effects::changes_modes;
use super::guard::Guard;
use super::guess::happens_to_hold;
use super::lanes::Mask;
use super::machine::{Machine, Need};
use super::relevance::{Live, Relevance, Uses};
use super::state::{ERA, INDEXING, SKIPPING, State, VECTORS};
use super::term::{Input, Node, Op, Term};
use super::widen::{Comparison, Freedoms};
use crate::flow::{BlockId, Draft, InstrId};
use crate::isa::Register;

/// What running an instruction costs of a budget, beside the terms that it makes.
const INSTRUCTION_STEPS: usize = 2;

/// No one question to the solver may take more.
const QUESTION_STEPS: usize = 100_000;

/// What one wave holds.
#[derive(Clone, Debug)]
pub(crate) struct Registers(State);

impl Registers {
    /// Whether `MODE.vskip` may be set.
    pub fn may_skip(&self) -> bool {
        self.0.peek(SKIPPING) != Term::ZERO
    }
}

/// A place at which states can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Station {
    Before(BlockId),
    /// A scalar instruction that has uses.
    After(InstrId),
    Ended,
}

/// Some waves at their stations, earlier and later.
pub(crate) struct Revisit<'a> {
    pub waves: Vec<(Station, &'a Registers, &'a Registers)>,
    /// Those of the earlier state.
    pub freedoms: &'a Freedoms,
}

pub(crate) struct Group<'a> {
    pub draft: &'a Draft<'a>,
    pub budget: Budget,
    machine: Machine,
    digests: Digests,
    relevance: Relevance,
    /// The unknowns that count the rounds of a loop.
    counters: FxHashSet<Term>,
    /// How often what memory holds may have changed.
    eras: u32,
    answers: FxHashMap<SmallVec<[Term; 4]>, bool>,
}

impl<'a> Group<'a> {
    /// It works out the lane mask, the branches, and the registers that an instruction `uses`.
    pub fn new(
        draft: &'a Draft<'a>,
        size: [u32; 3],
        tracing: Tracing,
        uses: &dyn Fn(InstrId) -> Option<Uses>,
        mut budget: Budget,
    ) -> Result<Self, Exhausted> {
        let mut machine = Machine::for_workgroup(draft.function, size);
        let relevance = Relevance::of(draft, tracing, uses, &mut budget)?;
        let digests = Digests::new(tracing, machine.terms.unknown());
        let (counters, answers) = Default::default();
        Ok(Self { draft, budget, machine, digests, relevance, counters, eras: 0, answers })
    }

    /// Also counts the terms that have been made since the last time.
    pub fn spend(&mut self, steps: usize) -> Result<(), Exhausted> {
        self.budget.spend(steps + std::mem::take(&mut self.machine.terms.work) / 2)
    }

    pub fn start(&mut self, wave: u32) -> Registers {
        let mut state = self.machine.entry_of_wave(self.draft.function, wave);
        state.forget(self.machine.launch.per_wave.clone());
        Registers(state)
    }

    pub fn traces_data(&self) -> bool {
        self.digests.tracing == Tracing::Data
    }

    /// From here on, what these waves load may differ from all that was loaded before.
    pub fn begin_era<'r>(&mut self, waves: impl Iterator<Item = &'r mut Registers>) {
        self.eras += 1;
        let number = self.machine.terms.constant(self.eras);
        let era =
            self.machine.terms.intern(Node::Apply(Op::Digest, self.digests.beyond_launch, number));
        waves.for_each(|Registers(state)| state.set(ERA, era));
    }

    /// So may what one wave loads on the next trip of a loop.
    pub fn go_round(&mut self, Registers(state): &mut Registers) {
        let era = state.get(&mut self.machine.terms, ERA);
        state.set(ERA, self.machine.terms.apply(Op::Add, era, Term::ONE));
    }

    pub fn needs(&self, id: InstrId) -> bool {
        self.relevance.needs[id.index()] != Need::None
    }

    /// Whether a branch or the lane mask may depend on its result.
    pub fn steers(&self, id: InstrId) -> bool {
        self.relevance.steering.contains(&id)
    }

    /// For an instruction that it [needs](Self::needs). Gives whether a branch is taken.
    pub fn step(
        &mut self,
        Registers(state): &mut Registers,
        id: InstrId,
    ) -> Result<Option<Term>, Exhausted> {
        let (instruction, need) = (&self.draft[id], self.relevance.needs[id.index()]);
        let (machine, was_plain) = (&mut self.machine, state.peek(INDEXING) == Term::ZERO);
        machine.inactive = need;
        let taken = machine.step_or(state, instruction, |machine, state, writes| {
            self.digests.add(machine, state, instruction, writes);
        });
        if !(was_plain && state.peek(INDEXING) == Term::ZERO) && changes_modes(instruction) {
            // Those in between may write any, and are not run.
            state.forget(VECTORS);
        }
        self.spend(INSTRUCTION_STEPS)?;
        Ok(taken.map(|taken| self.simplest(taken)))
    }

    /// A test of a loop's counter may come out the same in every round.
    fn simplest(&mut self, condition: Term) -> Term {
        let terms = &mut self.machine.terms;
        if self.counters.is_empty() || terms.age(condition) <= 1 || terms.has_data(condition) {
            return condition;
        }
        let mut reader = Reader::new(terms, &self.counters, [Term::ALL; 2]);
        let (number, steps) = (reader.number(condition), reader.steps);
        _ = self.budget.spend(steps);
        number.map_or(condition, |number| terms.constant(number))
    }

    /// Works out what goes into addresses as far as counters allow, so that states can be compared.
    pub fn tidy(&mut self, station: Station, Registers(state): &mut Registers) {
        let terms = &mut self.machine.terms;
        let slots = live_at(&self.relevance, station)
            .addresses
            .iter()
            .filter(|_| !self.counters.is_empty());
        let open: Vec<_> = slots
            .filter(|it| state.peek(*it) != Term::BLANK && terms.age(state.peek(*it)) > 1)
            .collect();
        let mut reader = Reader::new(terms, &self.counters, [Term::ALL; 2]);
        for slot in open {
            reader.plainest(state.peek(slot)).into_iter().for_each(|plain| state.set(slot, plain));
        }
        _ = self.budget.spend(reader.steps);
    }

    /// Its first word.
    pub fn value(&mut self, Registers(state): &mut Registers, register: Register) -> Term {
        self.machine.register(state, register)[0]
    }

    /// Whether vector instructions are issued, and not skipped.
    pub fn is_issued(&mut self, Registers(state): &mut Registers) -> Term {
        let skips = state.get(&mut self.machine.terms, SKIPPING);
        self.machine.terms.is_zero(skips)
    }

    pub fn exec(&mut self, Registers(state): &mut Registers) -> Mask {
        self.machine.exec(state)
    }

    /// A guard and a lane mask, narrowed to where a condition holds.
    pub fn narrowed(&mut self, guard: Term, exec: Mask, condition: Term) -> (Term, Mask) {
        if !self.machine.terms.varies(condition) {
            return (self.both(guard, condition), exec);
        }
        let lanes = [0, 1].map(|half| self.machine.terms.ballot(condition, half));
        (guard, [0, 1].map(|half| self.both(exec[half], lanes[half])))
    }

    /// The lanes that may be in a mask.
    pub fn possible_lanes(&self, mask: Mask) -> u64 {
        self.machine.terms.possible_lanes(mask)
    }

    pub fn constant(&mut self, number: u32) -> Term {
        self.machine.terms.constant(number)
    }

    pub fn field(&self, term: Term, at: u32, bits: u32) -> Option<u32> {
        let (set, known) = self.machine.terms.known_bits(term)?;
        let ones = u32::MAX >> (32 - bits);
        (known >> at & ones == ones).then_some(set >> at & ones)
    }

    /// The bits of `base` under a mask, and `stride` more for each lane.
    pub fn spread(&mut self, base: Term, mask: u32, stride: u32) -> Term {
        let (terms, lanes) = (&mut self.machine.terms, self.draft.target().wave.lanes());
        let (mask, steps) = (
            terms.constant(mask),
            terms.lanes(std::array::from_fn(|at| at as u32 % lanes * stride)),
        );
        let base = terms.apply(Op::And, base, mask);
        terms.apply(Op::Add, base, steps)
    }

    pub fn has_any_of(&mut self, term: Term, bits: u32) -> Term {
        let bits = self.constant(bits);
        let part = self.machine.terms.apply(Op::And, term, bits);
        self.machine.terms.is_not_zero(part)
    }

    /// Whether the high word of a flat address is that of LDS, if that shows.
    pub fn is_in_lds(&mut self, high: Term, exec: Mask) -> Option<bool> {
        let aperture = self.machine.terms.input(Input::Register(Register::SHARED_BASE));
        let forms = self.addresses(high, exec, &[]);
        let is_it = |form: &Address| match form.strides[..] {
            [only] if only.of == aperture => Some(true),
            _ => {
                let is_other = |part, node| part != aperture && !matches!(node, Node::Unknown(_));
                form.strides
                    .iter()
                    .all(|it| self.machine.terms.has_only(it.of, is_other))
                    .then_some(false)
            }
        };
        let first = is_it(forms.first()?)?;
        forms.iter().all(|form| is_it(form) == Some(first)).then_some(first)
    }

    /// The forms that an address takes in the active lanes, where the `conditions` hold.
    pub fn addresses(&mut self, term: Term, exec: Mask, conditions: &[Term]) -> Vec<Address> {
        let terms = &mut self.machine.terms;
        let mut facts = if terms.is_known(term) { Vec::new() } else { terms.conjuncts(conditions) };
        facts.retain(|fact| matches!(terms.node(*fact), Node::Apply(Op::Equal, ..)));
        let mut reader = Reader::new(terms, &self.counters, exec);
        let forms = reader.forms(term, &facts);
        _ = self.budget.spend(reader.steps);
        forms
    }

    pub fn is_known(&self, term: Term) -> bool {
        self.machine.terms.is_known(term)
    }

    /// Whether the launch alone settles it: the arguments, and what scalar loads find through them.
    pub fn is_settled_by_launch(&self, term: Term) -> bool {
        self.machine.terms.age(term) <= 1
    }

    /// Whether it depends on an unknown that each lane has of its own.
    pub fn is_from_data(&self, term: Term) -> bool {
        self.machine.terms.has_data(term)
    }

    /// Whether it is made only of numbers, inputs and loaded words, lane by lane.
    pub fn is_traced(&self, term: Term) -> bool {
        self.machine.terms.has_only(term, |part, node| match node {
            Node::Unknown(_) => part == self.digests.beyond_launch,
            node => !matches!(node, Node::Apply(Op::Lane | Op::Across | Op::Ballot, ..)),
        })
    }

    /// The conditions that it joins.
    pub fn conjuncts(&self, condition: Term) -> Vec<Term> {
        self.machine.terms.conjuncts(&[condition])
    }

    /// That it is a small number with one of these remainders of the period.
    pub fn has_remainder(&mut self, term: Term, bits: u16) -> Term {
        let numbers = (0..2 * PERIOD).filter(|number| bits >> (number % PERIOD) & 1 == 1);
        numbers.fold(Term::ZERO, |any, number| {
            let is_it = self.equals(term, number);
            self.either(any, is_it)
        })
    }

    pub fn in_lane(&mut self, term: Term, lane: u32) -> Term {
        self.machine.terms.lane(term, lane)
    }

    pub fn both(&mut self, a: Term, b: Term) -> Term {
        self.machine.terms.apply(Op::And, a, b)
    }

    pub fn either(&mut self, a: Term, b: Term) -> Term {
        self.machine.terms.apply(Op::Or, a, b)
    }

    pub fn negation(&mut self, condition: Term) -> Term {
        self.machine.terms.negation(condition)
    }

    pub fn equals(&mut self, term: Term, number: u32) -> Term {
        let number = self.constant(number);
        self.machine.terms.apply(Op::Equal, term, number)
    }

    /// Whether any of these lanes is in the mask.
    pub fn has_any_lane(&mut self, mask: Mask, lanes: u64) -> Term {
        let [low, high] =
            [0, 1].map(|half| self.has_any_of(mask[half], (lanes >> (32 * half)) as u32));
        self.either(low, high)
    }

    /// One guard for each of these conditions, which exclude each other.
    pub fn split(&mut self, guard: Guard, conditions: &[Term]) -> Vec<Guard> {
        guard.split(&mut self.machine.terms, conditions)
    }

    /// So many conditions of which nothing is known, but that just one holds.
    pub fn choices(&mut self, count: usize) -> SmallVec<[Term; 2]> {
        super::unfold::choices(&mut self.machine.terms, count)
    }

    /// Makes one path of two that exclude each other.
    pub fn join(
        &mut self,
        station: Station,
        (guard, Registers(state)): (&mut Guard, &mut Registers),
        (other, Registers(theirs)): (Guard, &Registers),
    ) -> Result<(), Exhausted> {
        let (live, terms) = (live_at(&self.relevance, station), &mut self.machine.terms);
        state.choose_among(&live.all, terms, other.term, theirs);
        let length = guard.join(terms, other);
        self.spend(4 + length / 8)
    }

    fn compare<T>(
        &mut self,
        revisit: &Revisit<'_>,
        ask: impl FnOnce(&mut Comparison<'_>) -> T,
    ) -> T {
        let waves = || revisit.waves.iter();
        let live: Vec<_> = waves().map(|wave| live_at(&self.relevance, wave.0)).collect();
        let (old, new): (Vec<_>, Vec<_>) = waves().map(|(_, old, new)| (&old.0, &new.0)).unzip();
        _ = self.budget.spend(4 * live.len());
        let (terms, freedoms) = (&mut self.machine.terms, revisit.freedoms);
        ask(&mut Comparison { terms, live: &live, old: &old, freedoms, new: &new })
    }

    /// Whether one state for both would keep all that is known of addresses.
    pub fn has_same_addresses(&mut self, revisit: &Revisit<'_>) -> bool {
        self.compare(revisit, |it| it.has_same_addresses())
    }

    /// One state for both; `None` if the earlier one will do. `is_round` if that led to the later one.
    pub fn widened(
        &mut self,
        revisit: &Revisit<'_>,
        is_round: bool,
    ) -> Option<(Vec<Registers>, Freedoms)> {
        let (states, freedoms) = self.compare(revisit, |it| it.widened(is_round))?;
        self.counters.extend(freedoms.counter);
        Some((states.into_iter().map(Registers).collect(), freedoms))
    }

    /// False only on a proof that the conditions cannot hold together.
    pub fn may_hold(&mut self, conditions: &[Term]) -> bool {
        let mut open: SmallVec<_> =
            conditions.iter().copied().filter(|it| *it != Term::ONE).collect();
        open.sort_unstable();
        open.dedup();
        if open.is_empty() || open.contains(&Term::ZERO) {
            return open.is_empty();
        } else if let Some(answer) = self.answers.get(&open) {
            return *answer;
        }
        let outcome = self.ask(|Machine { terms, .. }, budget| {
            Ok(happens_to_hold(terms, &open, budget)?
                || Circuit::default().can_hold(terms, &open, budget)?)
        });
        *self.answers.entry(open).or_insert(outcome != Ok::<_, Exhausted>(false))
    }

    /// Inputs with which the conditions hold, lane by lane; `None` if there are none.
    pub fn example(&mut self, conditions: &[Term]) -> Result<Option<Vec<(Input, u32)>>, Exhausted> {
        self.ask(|Machine { terms, .. }, budget| {
            let (mut done, mut spelt) = (FxHashMap::default(), Vec::new());
            for &condition in conditions {
                spelt.push(match terms.age(condition) <= 1 {
                    true => terms.without_masks(condition, &mut done, budget)?,
                    false => condition,
                });
            }
            let mut circuit = Circuit::default();
            let Some(inputs) = circuit.example(terms, &spelt, |_| true, budget)? else {
                return Ok(None);
            };
            // An argument is mostly a size, and nobody believes in one of zero.
            for (input, _) in inputs.iter().filter(|(input, _)| matches!(input, Input::Argument(_)))
            {
                let argument = terms.input(*input);
                spelt.push(terms.is_not_zero(argument));
            }
            Ok(circuit.example(terms, &spelt, |_| true, budget).ok().flatten().or(Some(inputs)))
        })
    }

    fn ask<T>(&mut self, question: impl FnOnce(&mut Machine, &mut Budget) -> T) -> T {
        _ = self.spend(0);
        let share = QUESTION_STEPS.min(3 * self.budget.left() as usize);
        let mut budget = Budget::of(share);
        let answer = question(&mut self.machine, &mut budget);
        // The solver's steps are shorter than ours.
        self.machine.terms.work = 0;
        _ = self.budget.spend(16 + (share - budget.left() as usize) / 3);
        answer
    }
}

fn live_at(relevance: &Relevance, station: Station) -> &Live {
    match station {
        Station::Before(block) => &relevance.at_block[block.index()],
        Station::After(id) => &relevance.after[&id],
        Station::Ended => &relevance.at_end,
    }
}
