//! One wave along one path: what its registers hold, and which ways it can take.

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::circuit::Circuit;
use super::effects::written;
use super::machine::Machine;
use super::slice::Slice;
use super::state::{MODES, State, slot};
use super::term::{Input, Term};
use crate::flow::{BlockId, Function, InstrId};
use crate::isa::Register;

/// Without a budget, a condition is held only against so many of the latest ones.
const REMEMBERED: usize = 64;

/// What is taken for granted of a run, beyond what the code shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Given {
    pub inputs: FxHashMap<Input, u32>,
    /// What an instruction leaves in a register, each time that it runs.
    pub results: FxHashMap<InstrId, Vec<(Register, u32)>>,
    /// Which wave of its workgroup it is.
    pub wave: u32,
}

impl Given {
    pub(super) fn impose(&self, after: InstrId, machine: &mut Machine, state: &mut State) {
        for (register, number) in self.results.get(&after).into_iter().flatten() {
            state.set(slot(*register), machine.terms.constant(*number));
        }
    }
}

pub(crate) struct Run<'a> {
    function: &'a Function,
    given: &'a Given,
    slice: &'a Slice,
    machine: Machine,
    state: State,
    /// The block that has just run, and that among the function's contexts.
    block: BlockId,
    context: Option<BlockId>,
    /// Whether its branch is taken.
    taken: Option<Term>,
    /// What the ways so far say of the unknowns.
    assumed: Vec<Term>,
    circuit: Circuit,
}

impl<'a> Run<'a> {
    /// A run that has just been through `first`. If that is not the entry, nothing is known before it.
    pub fn new(function: &'a Function, slice: &'a Slice, given: &'a Given, first: BlockId) -> Self {
        let mut machine = Machine::for_function(function);
        machine.given.clone_from(&given.inputs);
        let state = match first {
            BlockId::ENTRY => machine.entry_of_wave(function, given.wave),
            _ => State::with_plain_modes(),
        };
        let context = function.cfg.contexts().of(first).next();
        let (taken, assumed, circuit) = Default::default();
        let mut run = Self {
            function,
            given,
            slice,
            machine,
            state,
            block: first,
            context,
            taken,
            assumed,
            circuit,
        };
        run.pass();
        run
    }

    /// `budget` is for the conditions that do not settle themselves.
    pub fn can_go_to(&mut self, next: BlockId, budget: &mut Budget) -> bool {
        let condition = self.condition_for(next);
        if self.context.is_some() && self.context_for(next).is_none() {
            return false;
        } else if let Some(holds) = self.machine.terms.number(condition) {
            return holds == 1;
        }
        self.assumed.push(condition);
        let outcome = (budget.spend(0))
            .and_then(|()| self.circuit.can_hold(&self.machine.terms, &self.assumed, budget));
        self.assumed.pop();
        let opposite = self.machine.terms.negation(condition);
        outcome.unwrap_or_else(|_| {
            !self.assumed.iter().rev().take(REMEMBERED).any(|it| *it == opposite)
        })
    }

    /// Goes on through `next`, and from then on takes for granted what that needs, if it `is_possible`.
    pub fn go_to(&mut self, next: BlockId, is_possible: bool) {
        let condition = self.condition_for(next);
        if is_possible && condition != Term::ONE {
            self.assumed.push(condition);
        }
        self.context = self.context_for(next).or(self.function.cfg.contexts().of(next).next());
        self.block = next;
        self.pass();
    }

    /// Stands for any number of further trips through these blocks.
    pub fn skip_trips(&mut self, blocks: impl IntoIterator<Item = BlockId>) {
        forget_writes(self.function, blocks, &mut self.machine, &mut self.state);
        self.taken = None;
    }

    fn condition_for(&mut self, next: BlockId) -> Term {
        match self.taken.zip(self.function.cfg.fork(self.block)) {
            Some((taken, [goal, _])) if goal == next => taken,
            Some((taken, _)) => self.machine.terms.negation(taken),
            None => Term::ONE,
        }
    }

    fn context_for(&self, next: BlockId) -> Option<BlockId> {
        let contexts = self.function.cfg.contexts();
        contexts.edges.successors(self.context?).find(|each| contexts.block(*each) == next)
    }

    fn pass(&mut self) {
        let Self { function, given, slice, machine, state, block, .. } = self;
        let ids = function[*block].instructions.clone();
        // MIR has blocks with several branches, and instructions that stand for others.
        if function.is_assembly() {
            self.taken = slice.run(function, *block, machine, state, |id, machine, state| {
                if id.0 > ids.start {
                    given.impose(InstrId(id.0 - 1), machine, state);
                }
            });
            ids.last().into_iter().for_each(|last| given.impose(InstrId(last), machine, state));
        }
    }
}

/// All but the lane mask, which a loop is taken to leave as its last trip here did.
pub(super) fn forget_writes(
    function: &Function,
    blocks: impl IntoIterator<Item = BlockId>,
    machine: &mut Machine,
    state: &mut State,
) {
    for id in blocks.into_iter().flat_map(|block| function[block].instructions.clone()) {
        let instruction = &function.instructions[id as usize];
        let slots = written(instruction, machine.semantics.of(instruction.opcode)[0]);
        let is_kept =
            |place: &u32| Register::EXEC.dword_range().contains(place) || MODES.contains(place);
        state.forget(slots.into_iter().flatten().filter(|place| !is_kept(place)));
    }
    state.keep_spills(|_| false);
}
