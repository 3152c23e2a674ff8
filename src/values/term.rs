//! Terms: what a register holds, as a formula over unknowns.
//!
//! Each has 32 bits, and a condition is one that is 0 or 1. Equal formulas are one term, so that two
//! values are known to be the same when their numbers are.

use std::fmt;

use rustc_hash::FxHashMap;

use crate::isa::Register;

/// A value for each lane. A wave of 32 uses the first half.
pub(crate) type Lanes = [u32; 64];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u32);

impl Term {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const ALL: Self = Self(2);
    /// Stands in a register of which nothing is known, until that is read and gets an unknown.
    pub(super) const BLANK: Self = Self(3);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Add,
    Sub,
    Mul,
    MulHigh,
    And,
    Or,
    Xor,
    /// The shifts take the low five bits of their amount.
    Shl,
    Shr,
    Sar,
    Equal,
    /// Without sign.
    Less,
    /// These four ignore their second operand.
    Ones,
    LeadingZeros,
    TrailingZeros,
    Reverse,
    /// Whether the lane's bit is set in the mask with these two halves.
    InMask,
    /// The first or second half of the mask of the lanes in which a condition holds.
    Ballot,
    /// What a value is in the lane of this number.
    Lane,
    /// Some function of the two, in each lane by itself.
    Digest,
    /// Some function of all their lanes.
    Across,
}

/// Something that a run is given, and that is the same for all lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Input {
    /// What a scalar register holds on entry.
    Register(Register),
    /// The word of the kernel's arguments that begins at this byte.
    Argument(u32),
}

impl fmt::Display for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Register(register) => register.fmt(out),
            Self::Argument(byte) => write!(out, "arg[{byte}]"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Constant(u32),
    /// Known for each lane, and not the same in all. The number is that of its table.
    Lanes(u32),
    Input(Input),
    /// Any other unknown, by its age.
    Unknown(u32),
    Apply(Op, Term, Term),
    Select(Term, Term, Term),
}

impl Node {
    pub fn operands(self) -> impl Iterator<Item = Term> {
        let all = match self {
            Self::Apply(_, a, b) => [Some(a), Some(b), None],
            Self::Select(condition, a, b) => [condition, a, b].map(Some),
            _ => [None; 3],
        };
        all.into_iter().flatten()
    }
}

/// What is known of a term without a look at its operands.
#[derive(Clone, Copy, Debug)]
struct Entry {
    node: Node,
    /// The bits that can be set.
    ones: u32,
    /// Whether it can differ from lane to lane.
    varies: bool,
    /// Whether it has an unknown that each lane has of its own.
    has_data: bool,
    /// That of its newest unknown. Inputs have 1, and what is known has 0.
    age: u32,
}

/// What an unknown has turned out to be, after other terms were built on it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Definition {
    pub term: Term,
    /// Whether it is simple enough to stand in the unknown's place.
    pub is_closed: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Terms {
    entries: Vec<Entry>,
    numbers: FxHashMap<Node, Term>,
    tables: Vec<Lanes>,
    table_numbers: FxHashMap<Lanes, u32>,
    definitions: FxHashMap<Term, Definition>,
    /// How many terms have been asked for, old or new.
    pub(super) work: usize,
}

impl Default for Terms {
    fn default() -> Self {
        let (entries, numbers, tables, table_numbers, definitions) = Default::default();
        let mut terms = Self { entries, numbers, tables, table_numbers, definitions, work: 0 };
        for number in [0, 1, u32::MAX] {
            terms.constant(number);
        }
        terms.unknown_lanes();
        terms
    }
}

/// All bits up to the highest that `most` has.
fn up_to(most: u64) -> u32 {
    u64::MAX.unbounded_shr(most.leading_zeros()).min(u32::MAX.into()) as u32
}

impl Terms {
    pub(super) fn node(&self, term: Term) -> Node {
        self.entries[term.0 as usize].node
    }

    pub(super) fn ones(&self, term: Term) -> u32 {
        self.entries[term.0 as usize].ones
    }

    pub(super) fn varies(&self, term: Term) -> bool {
        self.entries[term.0 as usize].varies
    }

    pub(super) fn has_data(&self, term: Term) -> bool {
        self.entries[term.0 as usize].has_data
    }

    pub(super) fn age(&self, term: Term) -> u32 {
        self.entries[term.0 as usize].age
    }

    /// The age of the next unknown. A term that is younger than this has none of those that follow.
    pub(super) fn now(&self) -> u32 {
        self.entries.len() as u32
    }

    pub fn number(&self, term: Term) -> Option<u32> {
        if let Node::Constant(number) = self.node(term) { Some(number) } else { None }
    }

    /// Its value in each lane, if that is known.
    pub fn in_each_lane(&self, term: Term) -> Option<Lanes> {
        match self.node(term) {
            Node::Constant(number) => Some([number; _]),
            Node::Lanes(table) => Some(self.tables[table as usize]),
            _ => None,
        }
    }

    pub(super) fn is_known(&self, term: Term) -> bool {
        matches!(self.node(term), Node::Constant(_) | Node::Lanes(_))
    }

    pub fn constant(&mut self, number: u32) -> Term {
        self.intern(Node::Constant(number))
    }

    pub(super) fn lanes(&mut self, lanes: Lanes) -> Term {
        if lanes.iter().all(|each| *each == lanes[0]) {
            return self.constant(lanes[0]);
        }
        self.work += 2;
        let table = *self.table_numbers.entry(lanes).or_insert_with(|| {
            self.tables.push(lanes);
            self.tables.len() as u32 - 1
        });
        self.intern(Node::Lanes(table))
    }

    pub(super) fn input(&mut self, input: Input) -> Term {
        self.intern(Node::Input(input))
    }

    /// A new unknown, which can have only the bits of `ones`.
    pub(super) fn fresh(&mut self, ones: u32, varies: bool) -> Term {
        let age = self.now();
        self.entries.push(Entry { node: Node::Unknown(age), ones, varies, has_data: varies, age });
        Term(age)
    }

    pub(super) fn unknown(&mut self) -> Term {
        self.fresh(u32::MAX, false)
    }

    pub(super) fn unknown_lanes(&mut self) -> Term {
        self.fresh(u32::MAX, true)
    }

    pub(super) fn unknown_like(&mut self, term: Term) -> Term {
        self.fresh(self.ones(term), self.varies(term))
    }

    pub(super) fn define(&mut self, unknown: Term, definition: Definition) {
        self.definitions.insert(unknown, definition);
    }

    pub(super) fn definition(&self, unknown: Term) -> Option<Definition> {
        self.definitions.get(&unknown).copied()
    }

    /// The term for a node just as it is. `algebra` simplifies first.
    pub(super) fn intern(&mut self, node: Node) -> Term {
        self.work += 1;
        if let Some(term) = self.numbers.get(&node) {
            return *term;
        }
        let varies = match node {
            Node::Lanes(_) | Node::Apply(Op::InMask | Op::Across, ..) => true,
            Node::Apply(Op::Ballot | Op::Lane, ..) => false,
            _ => node.operands().any(|operand| self.varies(operand)),
        };
        let age = node.operands().map(|operand| self.age(operand)).max();
        let age = age.unwrap_or(matches!(node, Node::Input(_)).into());
        let has_data = node.operands().any(|operand| self.has_data(operand));
        let term = Term(self.now());
        self.entries.push(Entry { node, ones: self.ones_of(node), varies, has_data, age });
        self.numbers.insert(node, term);
        term
    }

    fn ones_of(&self, node: Node) -> u32 {
        match node {
            Node::Constant(number) => number,
            Node::Lanes(table) => self.tables[table as usize].iter().fold(0, |all, it| all | it),
            Node::Input(Input::Register(Register::SCC)) => 1,
            Node::Input(_) | Node::Unknown(_) => u32::MAX,
            Node::Select(_, a, b) => self.ones(a) | self.ones(b),
            Node::Apply(op, a, b) => {
                let (left, right) = (self.ones(a), self.ones(b));
                match (op, self.number(b)) {
                    (Op::And, _) => left & right,
                    (Op::Or | Op::Xor, _) => left | right,
                    (Op::Add, _) => up_to(u64::from(left) + u64::from(right)),
                    (Op::Mul, _) => up_to(u64::from(left) * u64::from(right)),
                    (Op::Shl, Some(amount)) => left.wrapping_shl(amount),
                    (Op::Shr, Some(amount)) => left.wrapping_shr(amount),
                    (Op::Shr, None) => up_to(left.into()),
                    (Op::Equal | Op::Less | Op::InMask, _) => 1,
                    (Op::Ones | Op::LeadingZeros | Op::TrailingZeros, _) => 63,
                    (Op::Lane, _) => left,
                    _ => u32::MAX,
                }
            }
        }
    }
}
