//! The formulas of `assets/isa/semantics.ron`: reading one, and working it out on terms.

use std::collections::BTreeMap;

use enum_map::Enum;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;

use super::term::{Op, Term, Terms};

/// The low and the high half of a value. In a row of 32 bits the high one means nothing.
pub(super) type Wide = [Term; 2];

/// What a formula can read, and a row can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Variable {
    A,
    B,
    C,
    D,
    Old,
    Chosen,
    Mask,
    Taken,
    Scc,
    Exec,
    Vccz,
    Execz,
    M0,
    /// Whether M0 indexes the registers of vector instructions.
    Indexing,
    /// Whether those are skipped.
    Skipping,
    Lane,
    /// The truth table of `v_bitop3`.
    Table,
    /// 32 or 64.
    Width,
}

/// A shift takes its amount modulo the width, and a comparison gives 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Primitive {
    Add,
    Sub,
    Mul,
    MulHigh,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Sar,
    Eq,
    Lt,
    /// Less, with sign.
    Lts,
    If,
    Ones,
    LeadingZeros,
    TrailingZeros,
    Reverse,
    ReadLane,
    FirstLane,
    IsLane,
}

#[derive(Clone, Debug)]
pub(super) enum Formula {
    Number(i64),
    Variable(Variable),
    Call(Primitive, Vec<Formula>),
}

/// The table's own functions, each by its head, such as `min(x, y)`.
pub(super) type Functions<'a> = BTreeMap<&'a str, &'a str>;

pub(super) fn named<'a, T: Deserialize<'a>>(name: &str) -> Option<T> {
    T::deserialize(IntoDeserializer::<Error>::into_deserializer(name.trim())).ok()
}

impl Formula {
    /// Reads one from the start of `text`, with each of the table's functions written out.
    pub fn read(
        text: &mut &str,
        functions: &Functions<'_>,
        bound: &[(&str, Self)],
    ) -> Option<Self> {
        let (word, rest) = text.split_at(text.find(['(', ',', ')']).unwrap_or(text.len()));
        let word = word.trim();
        *text = rest;
        if !rest.starts_with('(') {
            let hexadecimal = word.strip_prefix("0x").map(|digits| i64::from_str_radix(digits, 16));
            let number = hexadecimal.unwrap_or_else(|| word.parse()).ok().map(Self::Number);
            let parameter = bound.iter().find(|(name, _)| *name == word).map(|it| it.1.clone());
            return number.or(parameter).or_else(|| named(word).map(Self::Variable));
        }
        let mut arguments = Vec::new();
        while let Some(rest) = text.strip_prefix(['(', ',']) {
            *text = rest;
            arguments.push(Self::read(text, functions, bound)?);
        }
        *text = text.strip_prefix(')')?;
        let defined = functions.iter().find_map(|(head, body)| {
            Some((head.strip_prefix(word)?.strip_prefix('(')?.strip_suffix(')')?, *body))
        });
        match defined {
            Some((parameters, mut body)) => {
                let bound: Vec<_> = parameters.split(", ").zip(arguments).collect();
                Self::read(&mut body, functions, &bound)
            }
            None => Some(Self::Call(named(word)?, arguments)),
        }
    }

    pub fn reads(&self, variable: Variable) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Variable(own) => *own == variable,
            Self::Call(_, arguments) => arguments.iter().any(|each| each.reads(variable)),
        }
    }
}

/// Works formulas out.
pub(super) struct Arithmetic<'a> {
    pub terms: &'a mut Terms,
    pub is_wide: bool,
    pub lanes: u32,
    pub exec: Wide,
}

impl Arithmetic<'_> {
    pub fn value(&mut self, formula: &Formula, variables: &dyn Fn(Variable) -> Wide) -> Wide {
        let (primitive, arguments) = match formula {
            Formula::Number(number) => {
                return [*number as u32, (number >> 32) as u32].map(|it| self.terms.constant(it));
            }
            Formula::Variable(variable) => return variables(*variable),
            Formula::Call(primitive, arguments) => (*primitive, arguments),
        };
        let a = self.value(&arguments[0], variables);
        if let (Primitive::If, Some(holds)) = (primitive, self.terms.number(a[0])) {
            return self.value(&arguments[if holds == 0 { 2 } else { 1 }], variables);
        }
        let [b, c] = [1, 2]
            .map(|at| arguments.get(at).map_or([Term::ZERO; 2], |it| self.value(it, variables)));
        match self.is_wide {
            true => self.wide(primitive, a, b, c),
            false => [self.narrow(primitive, a[0], b[0], c[0]), Term::ZERO],
        }
    }

    fn narrow(&mut self, primitive: Primitive, a: Term, b: Term, c: Term) -> Term {
        let op = match primitive {
            Primitive::Add => Op::Add,
            Primitive::Sub => Op::Sub,
            Primitive::Mul => Op::Mul,
            Primitive::MulHigh => Op::MulHigh,
            Primitive::And => Op::And,
            Primitive::Or => Op::Or,
            Primitive::Xor => Op::Xor,
            Primitive::Shl => Op::Shl,
            Primitive::Shr => Op::Shr,
            Primitive::Sar => Op::Sar,
            Primitive::Eq => Op::Equal,
            Primitive::Lt => Op::Less,
            Primitive::Ones => Op::Ones,
            Primitive::LeadingZeros => Op::LeadingZeros,
            Primitive::TrailingZeros => Op::TrailingZeros,
            Primitive::Reverse => Op::Reverse,
            Primitive::Lts => {
                let sign = self.terms.constant(1 << 31);
                let [a, b] = [a, b].map(|each| self.terms.apply(Op::Xor, each, sign));
                return self.terms.apply(Op::Less, a, b);
            }
            Primitive::If => return self.terms.select(a, b, c),
            Primitive::ReadLane => return self.read_lane(a, self.terms.number(b)),
            Primitive::FirstLane => return self.first_lane(a),
            Primitive::IsLane => {
                let (all, last) = (self.terms.lane_numbers(), self.terms.constant(self.lanes - 1));
                let [own, wanted] = [all, a].map(|each| self.terms.apply(Op::And, each, last));
                return self.terms.apply(Op::Equal, own, wanted);
            }
        };
        self.terms.apply(op, a, b)
    }

    fn read_lane(&mut self, value: Term, lane: Option<u32>) -> Term {
        match lane {
            Some(lane) => self.terms.lane(value, lane % self.lanes),
            None if self.terms.varies(value) => self.terms.fresh(self.terms.ones(value), false),
            None => value,
        }
    }

    /// `value` is what the active lanes hold. With none of those, it is not known what is read.
    fn first_lane(&mut self, value: Term) -> Term {
        let known = self.terms.number(self.exec[0]).filter(|mask| *mask != 0);
        let first = self.read_lane(value, known.map(u32::trailing_zeros));
        let active = self.terms.any(self.exec);
        let (is_idle, other) = (self.terms.is_zero(active), self.terms.unknown());
        self.terms.select(is_idle, other, first)
    }

    fn wide(&mut self, primitive: Primitive, a: Wide, b: Wide, c: Wide) -> Wide {
        use Primitive::*;
        let mut op = |primitive, a, b| self.narrow(primitive, a, b, Term::ZERO);
        let [low, high] = [0, 1].map(|half| op(primitive, a[half], b[half]));
        match primitive {
            Add | Sub => {
                let carry = if primitive == Add { op(Lt, low, a[0]) } else { op(Lt, a[0], b[0]) };
                [low, op(primitive, high, carry)]
            }
            Mul => {
                let parts = [op(MulHigh, a[0], b[0]), op(Mul, a[0], b[1]), op(Mul, a[1], b[0])];
                [low, parts.into_iter().fold(Term::ZERO, |sum, part| op(Add, sum, part))]
            }
            Eq => [op(And, low, high), Term::ZERO],
            Lt | Lts => {
                let (is_tied, below) = (op(Eq, a[1], b[1]), op(Lt, a[0], b[0]));
                [self.terms.select(is_tied, below, high), Term::ZERO]
            }
            Ones => [op(Add, low, high), Term::ZERO],
            LeadingZeros | TrailingZeros => {
                let (near, first) =
                    if primitive == LeadingZeros { (a[1], high) } else { (a[0], low) };
                let (is_empty, both) = (op(Eq, near, Term::ZERO), op(Add, low, high));
                [self.terms.select(is_empty, both, first), Term::ZERO]
            }
            Reverse => [high, low],
            Shl | Shr | Sar => self.shifted(primitive, a, b[0]),
            If => [0, 1].map(|half| self.terms.select(a[0], b[half], c[half])),
            _ => [low, high],
        }
    }

    fn shifted(&mut self, shift: Primitive, [low, high]: Wide, amount: Term) -> Wide {
        use Primitive::{And, Or, Sar, Shl, Shr, Xor};
        let [last, half] = [31, 32].map(|number| self.terms.constant(number));
        let mut op = |primitive, a, b| self.narrow(primitive, a, b, Term::ZERO);
        // Bits leave `from` for `to`.
        let (from, to, along, against) =
            if shift == Shl { (low, high, Shl, Shr) } else { (high, low, Shr, Shl) };
        let (rest, once) = (op(Xor, amount, last), op(against, from, Term::ONE));
        let (crossing, staying) = (op(against, once, rest), op(along, to, amount));
        let (source, goal) = (op(shift, from, amount), op(Or, staying, crossing));
        let fill = if shift == Sar { op(Sar, high, last) } else { Term::ZERO };
        let far = op(And, amount, half);
        let is_near = self.terms.is_zero(far);
        let [source, goal] = [(source, fill), (goal, source)]
            .map(|(near, far)| self.terms.select(is_near, near, far));
        if shift == Shl { [source, goal] } else { [goal, source] }
    }
}
