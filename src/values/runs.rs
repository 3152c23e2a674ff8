//! All the runs that a function can make, and whether one of them takes given ways.
//!
//! The function is unfolded once, from its entry. A question then starts from the state that this
//! gives its first block, and unfolds only its own ways. What cannot be shown impossible within the
//! budget is undecided.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::budget::{Budget, Exhausted};
use super::circuit::Circuit;
use super::effects::changes_modes;
use super::machine::Machine;
use super::run::{Given, Run};
use super::slice::Slice;
use super::state::{CONTEXT, State};
use super::term::{Input, Op, Term};
use super::unfold::{Arrival, Unfolded, Unfolding};
use super::ways::Ways;
use crate::flow::{BlockId, Convention, Function, InstrId};
use crate::isa::Register;

/// The budget of a function: so many steps, and so many more for each of its instructions.
const BASE_STEPS: usize = 4_000_000;
const STEPS_PER_INSTRUCTION: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    /// No run takes these ways.
    Impossible,
    /// Nothing shows that none does. The path has the blocks of one that may be taken, or none if
    /// there was no need to look.
    Possible {
        path: Vec<BlockId>,
        inputs: Vec<(Input, u32)>,
    },
    Undecided,
}

impl Answer {
    pub const PLAIN: Self = Self::Possible { path: Vec::new(), inputs: Vec::new() };
}

/// How the active lanes at two instructions relate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    Never,
    /// Whenever both have any.
    Always,
    Unknown,
}

pub(crate) struct Runs<'f> {
    pub function: &'f Function,
    budget: RefCell<Budget>,
    slice: OnceCell<Slice>,
    prover: OnceCell<RefCell<Prover>>,
}

struct Prover {
    machine: Machine,
    /// What holds of every run.
    premise: Term,
    /// By block; `None` if the function was too large to unfold.
    entries: Option<Vec<Vec<Arrival>>>,
    answers: FxHashMap<(Ways, Vec<u32>), Answer>,
}

impl<'f> Runs<'f> {
    /// `None` if values prove nothing here: in MIR, and where control goes out of sight.
    pub fn of(function: &'f Function) -> Option<Self> {
        let budget = Budget::of(BASE_STEPS + STEPS_PER_INSTRUCTION * function.instructions.len());
        Self::within(function, budget)
    }

    pub fn within(function: &'f Function, budget: Budget) -> Option<Self> {
        let (slice, prover) = Default::default();
        (function.is_assembly() && function.attributes.unfollowed.is_empty()).then(|| Self {
            function,
            budget: budget.into(),
            slice,
            prover,
        })
    }

    /// For the work that goes into putting a question.
    pub fn spend(&self, steps: usize) -> Result<(), Exhausted> {
        self.budget.borrow_mut().spend(steps)
    }

    pub fn reach(&self, block: BlockId) -> Answer {
        match self.function.cfg.post_dominates(block, BlockId::ENTRY) {
            true => Answer::PLAIN,
            false => self.take(&Ways::at(block), &[0]),
        }
    }

    /// Whether a run goes through just these blocks, one after the other.
    pub fn take_path(&self, path: &[BlockId]) -> Answer {
        let mut goals = Vec::new();
        let pass = |node, block, index: usize| {
            goals.extend((path[index..] == [block]).then_some(node));
            self.spend(4)
                .map(|()| Some(index + 1).filter(|next| path[index] == block && *next < path.len()))
        };
        match path {
            [] => Answer::PLAIN,
            [block] => self.reach(*block),
            [first, ..] => Ways::while_lasting(&self.function.cfg, *first, Some(1), pass)
                .map_or(Answer::Undecided, |ways| self.take(&ways, &goals)),
        }
    }

    /// Whether a run comes to the start of these ways, and follows them to one of these nodes.
    pub fn take(&self, ways: &Ways, goals: &[u32]) -> Answer {
        if goals.is_empty() {
            return Answer::Impossible;
        } else if self.spend(ways.len()).is_err() {
            return Answer::Undecided;
        }
        let question = ways.towards(goals);
        let mut prover = self.prover().borrow_mut();
        if let Some(known) = prover.answers.get(&question) {
            return known.clone();
        }
        let answer =
            self.search(&mut prover, &question.0, &question.1).unwrap_or(Answer::Undecided);
        prover.answers.insert(question, answer.clone());
        answer
    }

    /// `first` is in the block at the start of the ways, and `second` in that of each goal.
    pub fn overlap(
        &self,
        ways: &Ways,
        goals: &[u32],
        first: InstrId,
        second: InstrId,
    ) -> Result<Overlap, Exhausted> {
        self.spend(ways.len())?;
        let ((ways, goals), prover) = (ways.towards(goals), &mut *self.prover().borrow_mut());
        let samples = self.unfold(prover, &ways, &[first.min(second), first.max(second)])?.samples;
        let (mut earlier, mut meets, mut misses) = ([Term::ZERO; 2], Vec::new(), Vec::new());
        for mut sample in samples {
            let mask = prover.machine.exec(&mut sample.arrival.state);
            let terms = &mut prover.machine.terms;
            if sample.node == 0 && sample.at == first {
                earlier = mask;
            } else if sample.at == second && goals.contains(&sample.node) {
                let shared = [0, 1].map(|half| terms.apply(Op::And, earlier[half], mask[half]));
                let [had_any, has_any, shares] = [earlier, mask, shared].map(|halves| {
                    let both = terms.any(halves);
                    terms.is_not_zero(both)
                });
                let is_apart = terms.negation(shares);
                meets.push(terms.all([shares, sample.arrival.guard]));
                misses.push(terms.all([had_any, has_any, is_apart, sample.arrival.guard]));
            }
        }
        let [meets, misses] = [meets, misses].map(|each| prover.machine.terms.any(each));
        let (mut circuit, budget) = (Circuit::default(), &mut self.budget.borrow_mut());
        let mut can = |it| circuit.can_hold(&prover.machine.terms, &[prover.premise, it], budget);
        Ok(match can(meets)? {
            false => Overlap::Never,
            true if can(misses)? => Overlap::Unknown,
            true => Overlap::Always,
        })
    }

    /// A single run with these inputs.
    pub fn run<'a>(&'a self, given: &'a Given) -> Run<'a> {
        Run::new(self.function, self.slice(), given, BlockId::ENTRY)
    }

    fn slice(&self) -> &Slice {
        self.slice.get_or_init(|| Slice::of(self.function, |_| false))
    }

    fn prover(&self) -> &RefCell<Prover> {
        self.prover.get_or_init(|| {
            let (function, mut machine) = (self.function, Machine::for_function(self.function));
            let mut state = machine.entry();
            let halves = machine.exec(&mut state);
            let active = machine.terms.any(halves);
            // A fragment of code, or a part of a shader, may begin with no lane.
            let has_lanes =
                matches!(function.attributes.convention, Convention::Kernel | Convention::Callable);
            let premise = if has_lanes { machine.terms.is_not_zero(active) } else { Term::ONE };
            // Half is kept for questions, which can do without the way from the entry.
            let share = self.budget.borrow().left() as usize / 2;
            let (ways, budget) = (Ways::from_entry(&function.cfg), &mut Budget::of(share));
            let mut unfolding = Unfolding {
                function,
                slice: self.slice(),
                machine: &mut machine,
                budget,
                ways: &ways,
                probes: &[],
            };
            let entries =
                unfolding.run(1, Arrival { guard: Term::ONE, state }).ok().map(|unfolded| {
                    let mut entries = vec![Vec::new(); function.blocks.len()];
                    for (node, mut arrival) in unfolded.visits {
                        if function.cfg.contexts().of(ways.blocks[node as usize]).nth(1).is_some() {
                            arrival.state.set(CONTEXT, machine.terms.constant(node - 1));
                        }
                        entries[ways.blocks[node as usize].index()].push(arrival);
                    }
                    entries
                });
            _ = self.spend(share - budget.left() as usize);
            Prover { machine, premise, entries, answers: FxHashMap::default() }.into()
        })
    }

    fn unfold(
        &self,
        prover: &mut Prover,
        ways: &Ways,
        probes: &[InstrId],
    ) -> Result<Unfolded, Exhausted> {
        let (function, Prover { machine, entries, .. }) = (self.function, prover);
        let first = ways.blocks[0];
        // Code that no edge leads to may be reached by a way that the text does not show.
        let start = match entries.as_ref().filter(|_| function.cfg.rank(first).is_some()) {
            Some(entries) => Arrival::any_of(&mut machine.terms, entries[first.index()].clone()),
            None => {
                let switches = function.instructions.iter().any(changes_modes);
                self.spend(function.instructions.len() / 16)?;
                Some(Arrival {
                    guard: Term::ONE,
                    state: if switches { State::default() } else { State::with_plain_modes() },
                })
            }
        };
        let (slice, budget) = (self.slice(), &mut self.budget.borrow_mut());
        let mut unfolding = Unfolding { function, slice, machine, budget, ways, probes };
        start.map_or(Ok(Unfolded::default()), |start| unfolding.run(0, start))
    }

    fn search(&self, prover: &mut Prover, ways: &Ways, goals: &[u32]) -> Result<Answer, Exhausted> {
        let visits = self.unfold(prover, ways, &[])?.visits;
        let guards = visits.iter().filter(|(node, _)| goals.contains(node)).map(|(_, it)| it.guard);
        let arrives = prover.machine.terms.any(guards);
        if arrives == Term::ZERO {
            return Ok(Answer::Impossible);
        }
        let (mut circuit, budget) = (Circuit::default(), &mut self.budget.borrow_mut());
        let is_shown = |input| !matches!(input, Input::Register(it) if it.overlaps(Register::EXEC));
        let found =
            circuit.example(&prover.machine.terms, &[prover.premise, arrives], is_shown, budget)?;
        Ok(found.map_or(Answer::Impossible, |inputs| {
            // A guard that has no value in the solution had no say in it.
            let may_be_on = |arrival: &Arrival| circuit.value(arrival.guard) != Some(0);
            let mut is_on = vec![false; ways.len()];
            visits.iter().for_each(|(node, arrival)| is_on[*node as usize] |= may_be_on(arrival));
            Answer::Possible { path: ways.shortest(goals, &is_on), inputs }
        }))
    }
}
