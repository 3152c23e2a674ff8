//! Which few addresses or numbers each scalar register may hold, to tell where jumps lead before
//! there is a graph to unfold.
//!
//! Only the low half of an address is followed. Code that gets the high half wrong is beyond help.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::machine::Machine;
use super::slice::carry_back;
use super::state::{Slot, Slots, State, slot};
use super::term::{Node, Op, Term, Terms};
use crate::ir::{Instruction, Span, Value};
use crate::isa::{Register, Role, Target, Trait};

/// Beyond these a register may hold anything. A counter soon does.
const MOST_ADDRESSES: usize = 1024;
const MOST_NUMBERS: usize = 4;

/// An index that is cut to so few values is taken to have each of them. As many distances between
/// instructions are kept apart.
const MOST_INDEXES: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Place {
    /// Made of a register that nothing has written. No program means to jump there.
    Unset,
    Number(u32),
    /// So many bytes into the text's code or data.
    Address(u32),
    /// Where the function's caller goes on.
    Caller,
}

impl Place {
    fn combined(self, op: Op, other: Self) -> Option<Self> {
        use Place::{Address, Number};
        Some(match (self, op, other) {
            (Self::Unset, ..) | (.., Self::Unset) => Self::Unset,
            (Number(a), _, Number(b)) | (Address(a), Op::Sub, Address(b)) => {
                Number(op.on_numbers(a, b)?)
            }
            (Address(a), Op::Add | Op::Sub, Number(b)) | (Number(a), Op::Add, Address(b)) => {
                Address(op.on_numbers(a, b)?)
            }
            _ => return None,
        })
    }
}

/// What is known at one point. Each list is in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Places(BTreeMap<Slot, Vec<Place>>);

/// The registers that some later jump depends on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Needed(Slots);

impl Needed {
    pub fn add(&mut self, other: &Self) {
        self.0.add(&other.0);
    }
}

impl Places {
    pub fn set(&mut self, register: Register, place: Place) {
        self.0.insert(slot(register), vec![place]);
    }

    /// Makes it cover `other` too; true if that changes it.
    pub fn join(&mut self, other: &Self) -> bool {
        let mut has_changed = false;
        self.0.retain(|slot, own| {
            let all = other
                .0
                .get(slot)
                .map(|theirs| own.iter().merge(theirs).dedup().copied().collect_vec());
            let is_distance =
                |it: &Place| !matches!(it, Place::Number(it) if it % 4 != 0 || *it == 0);
            let most = |all: &[Place]| match all.last() {
                Some(Place::Number(_)) if all.iter().all(is_distance) => MOST_INDEXES as usize,
                Some(Place::Number(_)) => MOST_NUMBERS,
                _ => MOST_ADDRESSES,
            };
            let all = all.filter(|all| all.len() <= most(all).max(own.len()));
            has_changed |= all.as_ref() != Some(own);
            all.map(|all| *own = all).is_some()
        });
        has_changed
    }

    /// Forgets all but what is needed, and gives the addresses among that, which tell one call of a
    /// subroutine from another.
    pub fn context(&mut self, needed: &Needed) -> Vec<(u32, Place)> {
        self.0.retain(|slot, _| needed.0.has(*slot));
        self.addresses()
    }

    /// The registers that hold just one.
    pub fn addresses(&self) -> Vec<(u32, Place)> {
        let single = |(slot, places): (&Slot, &Vec<Place>)| match places[..] {
            [place @ (Place::Address(_) | Place::Caller)] => Some((*slot, place)),
            _ => None,
        };
        self.0.iter().filter_map(single).collect()
    }
}

/// What only the text around an instruction can tell.
pub(crate) trait Surroundings {
    /// The address that follows it.
    fn end(&self) -> u32;

    fn symbol(&self, span: Span) -> Option<Place>;

    /// The word of data at an address or, unless `is_exact`, any entry of the table there.
    fn data(&self, address: u32, is_exact: bool) -> Option<Vec<Place>>;
}

/// Carries [`Places`] through straight code.
pub(crate) struct Tracker {
    machine: Machine,
    state: State,
    /// The unknowns that stand for lists.
    lists: FxHashMap<Term, Vec<Place>>,
}

impl Tracker {
    pub fn new(target: Target) -> Self {
        Self { machine: Machine::new(target), state: State::default(), lists: FxHashMap::default() }
    }

    pub fn begin(&mut self, places: &Places) {
        (self.machine.terms, self.state) = (Terms::default(), State::with_plain_modes());
        self.lists.clear();
        for (slot, places) in &places.0 {
            let term = self.any_of(places.clone());
            self.state.set(*slot, term);
        }
    }

    pub fn step(&mut self, instruction: &Instruction, around: &dyn Surroundings) {
        if !instruction.is(Trait::Salu | Trait::Smem) {
            return self.machine.skip(&mut self.state, instruction);
        }
        // An object that is not linked yet adds 0 where the distance to a function will be.
        let is_unlinked = instruction.opcode.name.starts_with("S_ADD_U")
            && instruction.value(Role::Src1) == Some(Value::Constant(0))
            && matches!(
                instruction.register(Role::Src0).and_then(|it| self.held(it)).as_deref(),
                Some([Place::Address(_)])
            );
        if is_unlinked {
            return self.machine.skip(&mut self.state, instruction);
        }
        let result = match instruction.is(Trait::GetPc | Trait::Call | Trait::Branch) {
            true => Some(vec![Place::Address(around.end())]),
            false => self.loaded(instruction, around),
        };
        self.machine.symbols.clear();
        for span in instruction.values().filter_map(|(_, value)| value.symbol()) {
            let known = around.symbol(span).map(|place| (span, self.any_of(vec![place])));
            self.machine.symbols.extend(known);
        }
        self.machine.step(&mut self.state, instruction);
        if let Some((places, register)) = result.zip(instruction.results().next()) {
            let term = self.any_of(places);
            self.state.set(slot(register), term);
        }
    }

    /// `None` if it may hold anything.
    pub fn held(&self, register: Register) -> Option<Vec<Place>> {
        self.cases(
            self.state.peek(slot(Some(register).filter(|it| it.precedes(Register::EXEC))?)),
            &mut 256,
        )
    }

    pub fn end(&self) -> Places {
        let scalars = Register::VECTOR_COUNT as Slot..slot(Register::NULL);
        Places(
            scalars
                .filter_map(|slot| Some((slot, self.cases(self.state.peek(slot), &mut 256)?)))
                .collect(),
        )
    }

    /// Carries what is needed backwards over an instruction, which is a computed jump if `is_jump`.
    pub fn carry_back(&mut self, needed: &mut Needed, instruction: &Instruction, is_jump: bool) {
        carry_back(&mut needed.0, instruction, is_jump, &mut self.machine.semantics);
    }

    fn any_of(&mut self, places: Vec<Place>) -> Term {
        if let [Place::Number(number)] = places[..] {
            return self.machine.terms.constant(number);
        }
        let unknown = self.machine.terms.unknown();
        self.lists.insert(unknown, places);
        unknown
    }

    /// What a scalar load finds first, if it reads the text's own data.
    fn loaded(&mut self, load: &Instruction, around: &dyn Surroundings) -> Option<Vec<Place>> {
        load.opcode.name.starts_with("S_LOAD_DWORD").then_some(())?;
        let address = self.machine.scalar_address(&mut self.state, load)?;
        let read = |places: Vec<Place>, is_exact| {
            let words = places.into_iter().map(|place| match place {
                Place::Address(address) => around.data(address, is_exact),
                _ => None,
            });
            Some(
                words.collect::<Option<Vec<_>>>()?.into_iter().flatten().sorted().dedup().collect(),
            )
        };
        let exact = self.cases(address, &mut 256).and_then(|places| read(places, true));
        exact.or_else(|| read(self.table_in(address, 8)?, false))
    }

    /// The address to which a sum adds an index.
    fn table_in(&self, sum: Term, depth: u32) -> Option<Vec<Place>> {
        let whole =
            self.cases(sum, &mut 256).filter(|places| matches!(places[..], [Place::Address(_)]));
        let Node::Apply(Op::Add, a, b) = self.machine.terms.node(sum) else { return whole };
        whole.or_else(|| {
            let depth = depth.checked_sub(1)?;
            let table = self.table_in(a, depth).or_else(|| self.table_in(b, depth))?;
            let offset = Place::Number(self.machine.terms.number(b).unwrap_or(0));
            Some(vec![table[0].combined(Op::Add, offset)?])
        })
    }

    fn cases(&self, term: Term, steps: &mut u32) -> Option<Vec<Place>> {
        *steps = steps.checked_sub(1)?;
        let terms = &self.machine.terms;
        let below = |limit: u32| (limit <= MOST_INDEXES).then(|| (0..limit).map(Place::Number));
        let all: Vec<_> = match terms.node(term) {
            Node::Constant(number) => vec![Place::Number(number)],
            Node::Select(condition, then, otherwise) => {
                let least = || match terms.node(condition) {
                    Node::Apply(Op::Less, index, limit) if index == then => {
                        Some(below(terms.number(limit)?)?.collect())
                    }
                    _ => None,
                };
                [self.cases(then, steps).or_else(least)?, self.cases(otherwise, steps)?].concat()
            }
            Node::Apply(op, a, b) => {
                let masked = || {
                    Some(
                        below(terms.number(b).filter(|_| op == Op::And)?.checked_add(1)?)?
                            .collect(),
                    )
                };
                let (a, b) = (self.cases(a, steps).or_else(masked)?, self.cases(b, steps)?);
                (a.len() * b.len() <= MOST_ADDRESSES).then_some(())?;
                a.iter()
                    .cartesian_product(&b)
                    .map(|(a, b)| a.combined(op, *b))
                    .collect::<Option<_>>()?
            }
            _ => return self.lists.get(&term).cloned(),
        };
        Some(all.into_iter().sorted().dedup().collect())
    }
}
