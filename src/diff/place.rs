//! One instruction with the waits and NOPs before it, and how two such places differ.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::align::Group;
use super::pause::Pause;
use crate::trace::{Decision, Function};

/// What the two sides are called.
pub(crate) const NAMES: [&str; 2] = ["A", "B"];

/// One place as each side has it, if it does.
pub(super) type Places = [Option<Place>; 2];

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

impl Kind {
    /// `None` if the two wait alike.
    pub(super) fn of(places: &Places) -> Option<Self> {
        let [a, b] = compared(places);
        Some(match (a.covers(&b), b.covers(&a)) {
            _ if a == b => return None,
            _ if a.is_empty() => Self::Added,
            _ if b.is_empty() => Self::Removed,
            (false, true) => Self::Stricter,
            (true, false) => Self::Weaker,
            _ => Self::Changed,
        })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What the two sides have at a place.
pub(super) fn own_pauses(places: &Places) -> [Pause; 2] {
    places.each_ref().map(|place| place.as_ref().map(|it| it.pause.clone()).unwrap_or_default())
}

/// The same or, if they have the same, what the passes make of that.
pub(super) fn compared(places: &Places) -> [Pause; 2] {
    let result = |place: &Option<Place>| place.as_ref().map(|it| it.result.clone());
    match own_pauses(places) {
        [a, b] if a == b => places.each_ref().map(|place| result(place).unwrap_or_default()),
        different => different,
    }
}

pub(crate) struct Place {
    pub rows: Group,
    /// What it has: in a finished file as written, and otherwise after the passes.
    pub(super) pause: Pause,
    /// What it has after the passes.
    pub(super) result: Pause,
}

impl Place {
    pub(super) fn new(function: &Function, rows: Group) -> Self {
        let decisions = || rows.clone().filter_map(|row| function.decision(row));
        // Run on its own output, LLVM's pass would end the program with a second message.
        let is_repeat = |each: &Decision| {
            function.finished
                && each.is_inserted()
                && each.reasons.iter().any(|it| it.rule.starts_with("exit."))
        };
        let result: Pause = decisions()
            .filter(|each| !is_repeat(each))
            .filter_map(|each| each.effect.as_ref())
            .collect();
        let pause = match function.finished {
            true => decisions().filter_map(Decision::written).collect(),
            false => result.clone(),
        };
        Self { rows, pause, result }
    }

    pub fn decisions<'f>(&self, function: &'f Function) -> impl Iterator<Item = &'f Decision> {
        self.rows.clone().filter_map(|row| function.decision(row))
    }

    pub(super) fn instruction(&self) -> usize {
        self.rows.end - 1
    }

    /// The row that its first wait is chiefly for.
    pub(super) fn producer(&self, function: &Function) -> Option<usize> {
        self.decisions(function).find_map(|each| each.reasons.first()?.producer)
    }

    pub(super) fn pauses(&self) -> bool {
        !self.pause.is_empty() || !self.result.is_empty()
    }

    /// The line of its first wait, or else of its instruction.
    pub fn line(&self, function: &Function) -> u32 {
        let first = self.decisions(function).next().map_or(self.instruction(), |each| each.row);
        function.rows[first].line
    }

    /// What its side says of each of its waits.
    pub fn why(&self, function: &Function) -> String {
        self.decisions(function).map(|each| &each.why).unique().join(" ")
    }
}
