//! Which waits and NOPs differ between two versions of some code, and why. Both come as a trace's
//! functions, so that a file, a binary and a trace from any version compare alike.

mod align;
mod cause;
mod pause;
mod report;
mod rerun;
#[cfg(test)]
mod tests;

use itertools::{EitherOrBoth, Itertools};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use self::align::Group;
use self::pause::Pause;
pub(crate) use self::rerun::Rerun;
use crate::trace::{Decision, Function, Trace};

/// What the two sides are called.
pub(crate) const NAMES: [&str; 2] = ["A", "B"];

pub(crate) struct Side {
    pub name: String,
    pub policy: String,
    pub functions: Vec<Function>,
}

impl Side {
    pub fn recorded(name: &str, trace: &Trace) -> Self {
        let (policy, functions) = (trace.options.policy.clone(), trace.functions.clone());
        Self { name: name.into(), policy, functions }
    }
}

pub(crate) struct Diff {
    pub names: [String; 2],
    pub pairs: Vec<Pair>,
    /// The functions that only one side has.
    unpaired: [Vec<String>; 2],
}

/// One function, as each side has it.
pub(crate) struct Pair {
    pub functions: [Function; 2],
    /// The rows of both, side by side.
    pub lines: Vec<[Option<usize>; 2]>,
    pub changes: Vec<Change>,
    /// At how many places the two pause alike.
    same: usize,
}

/// How B differs from A at one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Added,
    Removed,
    Stricter,
    Weaker,
    /// Stricter in one way and weaker in another.
    Changed,
    /// The same wait for the same operation, before another instruction.
    Moved,
}

pub(crate) struct Change {
    pub kind: Kind,
    pub places: [Option<Place>; 2],
    pub cause: String,
    /// The first of [`Pair::lines`] that it is about.
    pub line: usize,
}

/// An instruction with the waits and NOPs before it.
#[derive(Clone)]
pub(crate) struct Place {
    pub rows: Group,
    /// What it has: in a finished file as written, and otherwise after the passes.
    pub pause: Pause,
    /// What it has after the passes.
    result: Pause,
}

impl Place {
    fn new(function: &Function, rows: Group) -> Self {
        let decisions = || rows.clone().filter_map(|row| function.decision(row));
        let result: Pause = decisions().filter_map(|each| each.effect.as_ref()).collect();
        let pause = match function.finished {
            true => decisions().filter_map(Decision::written).collect(),
            false => result.clone(),
        };
        Self { rows, pause, result }
    }

    pub fn decisions<'f>(
        &self,
        function: &'f Function,
    ) -> impl Iterator<Item = &'f Decision> + use<'f> {
        self.rows.clone().filter_map(|row| function.decision(row))
    }

    fn instruction(&self) -> usize {
        self.rows.end - 1
    }

    /// The row that its first wait is chiefly for.
    fn producer(&self, function: &Function) -> Option<usize> {
        self.decisions(function).find_map(|each| each.reasons.first()?.producer)
    }

    fn pauses(&self) -> bool {
        !self.pause.is_empty() || !self.result.is_empty()
    }

    fn is_like(&self, other: &Self) -> bool {
        self.pause == other.pause && self.result == other.result
    }
}

impl Diff {
    /// Functions pair up by name and, of several with one name, by target. Two lone ones always do.
    pub fn between(a: Side, b: Side) -> Self {
        let are_lone = a.functions.len() == 1 && b.functions.len() == 1;
        let key =
            |function: &Function| if are_lone { String::new() } else { function.name.clone() };
        let mut others = b.functions.into_iter().into_group_map_by(key);
        let (mut paired, mut only_a) = (Vec::new(), Vec::new());
        for function in a.functions {
            let namesakes = others.entry(key(&function)).or_default();
            match namesakes.iter().position_min_by_key(|each| each.target != function.target) {
                Some(at) => paired.push([function, namesakes.remove(at)]),
                None => only_a.push(function.name),
            }
        }
        let only_b = others.into_values().flatten().map(|each| each.name).sorted().collect();
        let policies = [a.policy.as_str(), &b.policy];
        Self {
            pairs: paired.into_par_iter().map(|both| Pair::new(both, policies)).collect(),
            names: [a.name, b.name],
            unpaired: [only_a, only_b],
        }
    }

    pub fn has_changes(&self) -> bool {
        self.pairs.iter().any(|pair| !pair.changes.is_empty())
    }
}

impl Pair {
    fn new(functions: [Function; 2], policies: [&str; 2]) -> Self {
        let (mut lines, mut places) = (Vec::new(), Vec::new());
        let mut counterparts = FxHashMap::default();
        for groups in align::align(functions.each_ref()) {
            let groups: [_; 2] = groups.left_and_right().into();
            let both = [0, 1].map(|side| Some(Place::new(&functions[side], groups[side].clone()?)));
            if both.iter().flatten().any(Place::pauses) {
                places.push((lines.len(), both));
            }
            // From the end, so that the instructions stand on one line.
            let [a, b] = groups.map(|rows| rows.unwrap_or_default().rev());
            let backwards = a.zip_longest(b).collect_vec();
            if let Some(EitherOrBoth::Both(a, b)) = backwards.first() {
                counterparts.insert(*a, *b);
            }
            lines.extend(backwards.into_iter().rev().map(|it| <[_; 2]>::from(it.left_and_right())));
        }
        let context = cause::Context::new(&functions, policies, counterparts);
        let (mut changes, mut same) = (Vec::new(), 0);
        for (line, places, has_moved) in context.reunited(places) {
            match context.kind(&places).or(has_moved.then_some(Kind::Moved)) {
                Some(kind) => {
                    changes.push(Change {
                        cause: context.cause(kind, &places),
                        kind,
                        places,
                        line,
                    });
                }
                None => same += 1,
            }
        }
        Self { functions, lines, changes, same }
    }
}
