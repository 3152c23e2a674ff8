//! Runs all of some ways at once. Each block runs once, under the condition that a run gets there;
//! where paths join, a register becomes a choice between what they bring.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::budget::{Budget, Exhausted};
use super::effects::{may_spill, spill_address, written};
use super::machine::Machine;
use super::slice::Slice;
use super::state::{CONTEXT, MODES, Slot, Slots, State, VECTORS, slot};
use super::term::{Op, Term, Terms};
use super::trip::Trip;
use super::ways::{Part, Ways};
use crate::flow::{BlockId, Function, InstrId};
use crate::ir::Value;
use crate::isa::{Role, Trait};

/// What a block costs of a budget, beside its instructions.
const BLOCK_STEPS: usize = 16;

/// The runs that come to a point.
#[derive(Clone)]
pub(super) struct Arrival {
    /// Whether a run is among them.
    pub guard: Term,
    pub state: State,
}

impl Arrival {
    /// Of arrivals that exclude each other.
    fn merged(terms: &mut Terms, all: Vec<Self>) -> Option<Self> {
        // The latest are the most deeply nested, and their guards add up to simpler ones.
        all.into_iter().rev().reduce(|mut merged, other| {
            merged.state.choose(terms, other.guard, &other.state);
            Self { guard: terms.apply(Op::Or, merged.guard, other.guard), ..merged }
        })
    }

    /// Any of them, although one run may make several.
    pub fn any_of(terms: &mut Terms, mut all: Vec<Self>) -> Option<Self> {
        for (each, is_chosen) in choices(terms, all.len()).into_iter().enumerate() {
            all[each].guard = terms.apply(Op::And, all[each].guard, is_chosen);
        }
        Self::merged(terms, all)
    }
}

/// So many new conditions, of which no two hold together.
pub(super) fn choices(terms: &mut Terms, count: usize) -> SmallVec<[Term; 2]> {
    if count < 2 {
        return SmallVec::from_elem(Term::ONE, count);
    }
    let chooser = terms.fresh((count as u32).next_power_of_two() - 1, false);
    let is_chosen = |number| {
        let number = terms.constant(number);
        terms.apply(Op::Equal, chooser, number)
    };
    (0..count as u32).map(is_chosen).collect()
}

/// Whether the run started in a call from which the start leads on to `next`.
fn is_origin_of(next: u32, ways: &Ways, state: &State, terms: &mut Terms) -> Term {
    let context = state.peek(CONTEXT);
    if ways.origins.is_empty() || context == Term::BLANK {
        return Term::ONE;
    }
    ways.origins.iter().filter(|(node, _)| *node == next).fold(Term::ZERO, |any, (_, copy)| {
        let copy = terms.constant(copy.0);
        let is_it = terms.apply(Op::Equal, context, copy);
        terms.apply(Op::Or, any, is_it)
    })
}

/// The runs that come to an instruction at one node.
pub(super) struct Sample {
    pub node: u32,
    pub at: InstrId,
    pub arrival: Arrival,
}

/// How a loop is left.
pub(super) struct Exits {
    pub head: BlockId,
    pub trip: Term,
    /// The condition of each branch out of it.
    pub conditions: Vec<Term>,
}

#[derive(Default)]
pub(super) struct Unfolded {
    /// Each node that a run may come to, in the order of running. One in a loop that is entered
    /// from the side is there twice.
    pub visits: Vec<(u32, Arrival)>,
    pub samples: Vec<Sample>,
    pub loops: Vec<Exits>,
}

pub(super) struct Unfolding<'a> {
    pub function: &'a Function,
    pub slice: &'a Slice,
    pub machine: &'a mut Machine,
    pub budget: &'a mut Budget,
    pub ways: &'a Ways,
    /// The instructions to take samples at, in order.
    pub probes: &'a [InstrId],
}

/// How far an unfolding has come.
struct Progress {
    /// By node.
    pending: Vec<Vec<Arrival>>,
    /// Each edge that was followed: the node that it leads to, and its own condition.
    edges: Vec<(u32, Term)>,
    result: Unfolded,
}

impl Unfolding<'_> {
    /// Begins at node `first`.
    pub fn run(&mut self, first: u32, start: Arrival) -> Result<Unfolded, Exhausted> {
        let parts = self.ways.parts(&self.function.cfg, self.budget)?;
        let pending = vec![Vec::new(); self.ways.len()];
        let mut progress = Progress { pending, edges: Vec::new(), result: Unfolded::default() };
        progress.pending[first as usize].push(start);
        self.run_parts(&parts, &mut progress)?;
        Ok(progress.result)
    }

    fn run_parts(&mut self, parts: &[Part], progress: &mut Progress) -> Result<(), Exhausted> {
        self.budget.spend(parts.len())?;
        parts.iter().try_for_each(|part| match part {
            Part::Node(node) => match self.arrival_at(*node, progress) {
                Some(arrival) => self.run_node(*node, arrival, progress),
                None => Ok(()),
            },
            Part::Loop { head, nodes, body } => self.run_loop(*head, nodes, body, progress),
        })
    }

    fn arrival_at(&mut self, node: u32, progress: &mut Progress) -> Option<Arrival> {
        Arrival::merged(
            &mut self.machine.terms,
            std::mem::take(&mut progress.pending[node as usize]),
        )
    }

    fn run_node(
        &mut self,
        node: u32,
        arrival: Arrival,
        progress: &mut Progress,
    ) -> Result<(), Exhausted> {
        let Self { function, ways, probes, .. } = *self;
        let (block, before) = (ways.blocks[node as usize], self.machine.terms.now());
        progress.result.visits.push((node, arrival.clone()));
        let Arrival { guard, mut state } = arrival;
        let taken =
            self.slice.run(function, block, self.machine, &mut state, |at, machine, state| {
                if probes.binary_search(&at).is_ok() {
                    machine.exec(state);
                    let arrival = Arrival { guard, state: state.clone() };
                    progress.result.samples.push(Sample { node, at, arrival });
                }
            });
        let (terms, successors) = (&mut self.machine.terms, &ways.successors[node as usize]);
        let goes_to = |next: &u32| ways.blocks[*next as usize];
        let branch = taken.zip(function.cfg.fork(block));
        let is_decided = branch.is_some()
            && successors.len() == 2
            && goes_to(&successors[0]) != goes_to(&successors[1]);
        let chosen = choices(terms, if is_decided { 0 } else { successors.len() });
        for (index, next) in successors.iter().enumerate() {
            let own = match branch {
                Some((taken, [goal, _])) if goal == goes_to(next) => taken,
                Some((taken, _)) => terms.negation(taken),
                None => Term::ONE,
            };
            let is_chosen = chosen.get(index).copied().unwrap_or(Term::ONE);
            let is_in_call =
                if node == 0 { is_origin_of(*next, ways, &state, terms) } else { Term::ONE };
            let guard = terms.all([own, is_chosen, is_in_call, guard]);
            progress.edges.push((*next, own));
            if guard != Term::ZERO {
                progress.pending[*next as usize].push(Arrival { guard, state: state.clone() });
            }
        }
        let made = (terms.now() - before) as usize;
        self.budget.spend(
            BLOCK_STEPS * (1 + successors.len()) + function[block].instructions.len() / 4 + made,
        )
    }

    fn run_loop(
        &mut self,
        head: u32,
        nodes: &[u32],
        body: &[Part],
        progress: &mut Progress,
    ) -> Result<(), Exhausted> {
        // The runs that enter from the side first finish their trip.
        if nodes.iter().any(|node| *node != head && !progress.pending[*node as usize].is_empty()) {
            self.run_parts(body, progress)?;
        }
        let Some(Arrival { guard, mut state }) = self.arrival_at(head, progress) else {
            return Ok(());
        };
        let block = self.ways.blocks[head as usize];
        let ((written, lanes), live) =
            (self.writes(nodes, &mut state)?, &self.slice.live[block.index()]);
        let is_carried =
            |place: &u32| !VECTORS.contains(place) && (live.has(*place) || MODES.contains(place));
        let (carried, lost): (Vec<_>, Vec<_>) = written.iter().partition(is_carried);
        state.forget(lost);
        let trip = Trip::begin(&mut self.machine.terms, guard, &mut state, &carried);
        let (terms, wave) = (&mut self.machine.terms, self.function.target.wave.lanes());
        for (place, lane) in lanes {
            let is_it =
                terms.lanes(std::array::from_fn(|at| (at as u32 % wave == lane % wave).into()));
            let (new, old) = (terms.unknown(), state.get(terms, place));
            state.set(place, terms.select(is_it, new, old));
        }
        let first_edge = progress.edges.len();
        self.run_node(head, Arrival { guard: trip.is_reached, state }, progress)?;
        self.run_parts(body, progress)?;

        let leaving =
            progress.edges[first_edge..].iter().filter(|(to, _)| nodes.binary_search(to).is_err());
        let conditions = leaving.map(|(_, condition)| *condition).collect();
        progress.result.loops.push(Exits { head: block, trip: trip.number, conditions });
        let never = || Arrival { guard: Term::ZERO, state: State::default() };
        let mut back = self.arrival_at(head, progress).unwrap_or_else(never);
        trip.end(&mut self.machine.terms, back.guard, &mut back.state, self.budget)
    }

    /// The registers and the single lanes that a loop may write. Such spills are forgotten at once.
    fn writes(
        &mut self,
        nodes: &[u32],
        state: &mut State,
    ) -> Result<(Slots, BTreeSet<(Slot, u32)>), Exhausted> {
        let (function, semantics) = (self.function, &mut self.machine.semantics);
        let (mut whole, mut lanes, mut has_vector_alu) = (Slots::default(), BTreeSet::new(), false);
        for node in nodes {
            let range = function[self.ways.blocks[*node as usize]].instructions.clone();
            self.budget.spend(1 + range.len() / 4)?;
            for instruction in &function.instructions[range.start as usize..range.end as usize] {
                has_vector_alu |= instruction.is(Trait::Valu);
                if instruction.is(Trait::WriteLane)
                    && let Some(Value::Constant(lane)) = instruction.value(Role::Src1)
                {
                    lanes.extend(instruction.results().map(|result| (slot(result), lane as u32)));
                    continue;
                }
                let meaning = semantics.of(instruction.opcode)[0];
                written(instruction, meaning).into_iter().for_each(|slots| whole.set(slots, true));
                if may_spill(instruction) {
                    let bytes =
                        instruction.register(Role::Data).map_or(u32::MAX, |it| it.bits() / 8);
                    let fixed = spill_address(instruction)
                        .filter(|(base, _)| matches!(base, None | Some(Value::Constant(0))));
                    state.keep_spills(|(base, at)| {
                        fixed.is_some_and(|(_, first)| {
                            base == Term::ZERO && at.wrapping_sub(first) >= bytes
                        })
                    });
                }
            }
        }
        if has_vector_alu && (MODES.into_iter().any(|mode| whole.has(mode)) || !state.is_plain()) {
            whole.set(VECTORS, true);
        }
        Ok((whole, lanes))
    }
}
