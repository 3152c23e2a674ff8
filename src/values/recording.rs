//! What each register holds at each point of one path, for a person to look at.

use std::collections::BTreeMap;

use super::effects::written;
use super::launch::Launch;
use super::machine::Machine;
use super::run::{Given, forget_writes};
use super::state::{SLOTS, Slot, State, VECTORS, slot};
use super::term::{Input, Lanes, Node, Op, Term, Terms};
use crate::flow::{BlockId, Function, InstrId};
use crate::isa::Register;

/// A formula with more parts than this tells a reader nothing.
const LONGEST_FORMULA: u32 = 12;

/// A point of a path: the number of a block on it, and an instruction that is about to run there.
pub(crate) type Moment = (usize, InstrId);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Number(u32),
    /// Known in each of the lanes that have a value here, and not the same in all.
    Lanes(Vec<Option<u32>>),
    /// The same in all lanes, in terms of what the run is given.
    Formula(String),
    Unknown,
}

#[derive(Debug)]
pub(crate) struct Recording {
    terms: Terms,
    launch: Launch,
    lanes: u32,
    /// For each register, what it holds from after each moment on. The first is from the start.
    changes: BTreeMap<Slot, Vec<(Option<Moment>, Term)>>,
}

impl Recording {
    /// Each block of the path comes with those through which trips are left out before it.
    pub fn of(
        function: &Function,
        given: &Given,
        path: impl Iterator<Item = (BlockId, Vec<BlockId>)>,
    ) -> Self {
        let mut machine = Machine::for_function(function);
        machine.given.clone_from(&given.inputs);
        let (mut state, mut changes) = (State::with_plain_modes(), BTreeMap::<_, Vec<_>>::new());
        let mut note = |state: &State, slots: &mut dyn Iterator<Item = Slot>, moment| {
            for place in slots {
                let last = changes.get(&place).and_then(|all: &Vec<(_, Term)>| all.last());
                if last.map_or(Term::BLANK, |(_, term)| *term) != state.peek(place) {
                    changes.entry(place).or_default().push((moment, state.peek(place)));
                }
            }
        };
        for (leg, (block, skipped)) in path.enumerate().filter(|_| function.is_assembly()) {
            if leg == 0 && block == BlockId::ENTRY {
                state = machine.entry_of_wave(function, given.wave);
                note(&state, &mut (0..SLOTS), None);
            } else if !skipped.is_empty() {
                forget_writes(function, skipped, &mut machine, &mut state);
                note(&state, &mut (0..SLOTS), Some((leg.saturating_sub(1), InstrId(u32::MAX))));
            }
            for id in function[block].instructions.clone().map(InstrId) {
                let instruction = &function.instructions[id.index()];
                let is_plain = state.is_plain();
                machine.step(&mut state, instruction);
                given.impose(id, &mut machine, &mut state);
                let slots = written(instruction, machine.semantics.of(instruction.opcode)[0]);
                let mut slots =
                    slots.into_iter().flatten().chain(if is_plain { 0..0 } else { VECTORS });
                note(&state, &mut slots, Some((leg, id)));
            }
        }
        Self {
            terms: machine.terms,
            launch: machine.launch,
            lanes: function.target.wave.lanes(),
            changes,
        }
    }

    fn change(&self, register: Register, moment: Moment) -> Option<(Option<Moment>, Term)> {
        let all = self.changes.get(&slot(register))?;
        all[..all.partition_point(|(after, _)| *after < Some(moment))].last().copied()
    }

    /// When a register of 32 bits last changed.
    pub fn changed(&self, register: Register, moment: Moment) -> Option<Moment> {
        self.change(register, moment)?.0
    }

    /// The input that it holds just as it was given.
    pub fn input(&self, register: Register, moment: Moment) -> Option<Input> {
        match self.terms.node(self.change(register, moment)?.1) {
            Node::Input(input) => Some(input),
            _ => None,
        }
    }

    /// The registers that have changed by then, the latest first.
    pub fn written_by(&self, moment: Moment) -> Vec<Register> {
        let registers = self
            .changes
            .keys()
            .filter(|it| **it <= slot(Register::SCC))
            .map(|it| Register::at_place(*it));
        let mut all: Vec<_> =
            registers.filter_map(|it| Some((self.changed(it, moment)?, it))).collect();
        all.sort_by_key(|(when, register)| (std::cmp::Reverse(*when), *register));
        all.into_iter().map(|(_, register)| register).collect()
    }

    pub fn content(&self, register: Register, moment: Moment) -> Content {
        let term = self.change(register, moment).map_or(Term::BLANK, |(_, term)| term);
        let lanes: Vec<_> = (0..self.lanes as usize).map(|lane| self.in_lane(term, lane)).collect();
        match self.terms.number(term) {
            Some(number) => Content::Number(number),
            None if lanes.iter().any(Option::is_some) => Content::Lanes(lanes),
            None => self
                .formula(term, &mut { LONGEST_FORMULA })
                .map_or(Content::Unknown, Content::Formula),
        }
    }

    /// Looks through the writes that left this lane alone.
    fn in_lane(&self, mut term: Term, lane: usize) -> Option<u32> {
        let known = |term| self.terms.in_each_lane(term).map(|all: Lanes| all[lane]);
        while let Node::Select(condition, then, otherwise) = self.terms.node(term) {
            term = if known(condition)? == 0 { otherwise } else { then };
        }
        known(term)
    }

    fn formula(&self, term: Term, parts: &mut u32) -> Option<String> {
        *parts = parts.checked_sub(1)?;
        let mut operand = |part| {
            let text = self.formula(part, parts)?;
            Some(if self.terms.node(part).operands().next().is_some() {
                format!("({text})")
            } else {
                text
            })
        };
        Some(match self.terms.node(term) {
            Node::Constant(number @ ..1024) => number.to_string(),
            Node::Constant(number) if number > 1024_u32.wrapping_neg() => {
                (number as i32).to_string()
            }
            Node::Constant(number) => format!("{number:#x}"),
            Node::Lanes(_) => {
                let all = self.terms.in_each_lane(term)?;
                format!("[{}, {}, {}, ...]", all[0], all[1], all[2])
            }
            Node::Input(input) => self.launch.name(input),
            Node::Select(condition, a, b) => {
                format!("{} ? {} : {}", operand(condition)?, operand(a)?, operand(b)?)
            }
            Node::Apply(Op::Xor, condition, Term::ONE) if self.terms.ones(condition) == 1 => {
                format!("!{}", operand(condition)?)
            }
            Node::Apply(op, a, b) => {
                format!("{} {} {}", operand(a)?, sign(op)?, operand(b)?).replace("+ -", "- ")
            }
            Node::Unknown(_) => return None,
        })
    }
}

fn sign(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::And => "&",
        Op::Or => "|",
        Op::Xor => "^",
        Op::Shl => "<<",
        Op::Shr => ">>",
        Op::Equal => "==",
        Op::Less => "<",
        _ => return None,
    })
}
