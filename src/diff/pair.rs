//! One function as each side has it, and the places where the two wait differently.

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

use super::align::{self, Counterparts};
use super::cause::Causes;
use super::place::{Kind, Place, Places, compared};
use crate::flow::demangled;
use crate::trace::Function;

pub(crate) struct Pair {
    pub functions: [Function; 2],
    /// The rows of both, side by side.
    pub lines: Vec<[Option<usize>; 2]>,
    pub changes: Vec<Change>,
    /// At how many places the two wait alike.
    pub(super) same: usize,
}

pub(crate) struct Change {
    pub kind: Kind,
    pub places: Places,
    pub cause: String,
    /// The first of [`Pair::lines`] that it is about.
    pub line: usize,
}

impl Change {
    /// As in `vmcnt(2) → vmcnt(0)`.
    pub fn summary(&self) -> String {
        compared(&self.places).iter().dedup().join(" → ")
    }
}

impl Pair {
    pub(super) fn new(functions: [Function; 2], policies: [&str; 2]) -> Self {
        let (mut lines, mut all, mut aligned) = (Vec::new(), Vec::new(), Vec::new());
        for groups in align::align(functions.each_ref()) {
            let groups: [_; 2] = groups.left_and_right().into();
            let both = [0, 1].map(|side| Some(Place::new(&functions[side], groups[side].clone()?)));
            if both.iter().flatten().any(Place::pauses) {
                all.push(Candidate { line: lines.len(), places: both, has_moved: false });
            }
            // From the end, so that the instructions stand on one line.
            let [a, b] = groups.map(|rows| rows.unwrap_or_default().rev());
            let backwards = a.zip_longest(b).collect_vec();
            if let Some(EitherOrBoth::Both(a, b)) = backwards.first() {
                aligned.push((*a, *b));
            }
            lines.extend(backwards.into_iter().rev().map(|it| <[_; 2]>::from(it.left_and_right())));
        }
        let counterparts = align::counterparts(&functions, &aligned);
        join_halves(&mut all, &functions, &counterparts);
        let causes = Causes::new(&functions, policies, counterparts);
        let change = |Candidate { line, places, has_moved }| {
            let kind = Kind::of(&places).or(has_moved.then_some(Kind::Moved))?;
            Some(Change { cause: causes.of(kind, &places), kind, places, line })
        };
        let count = all.len();
        let changes = all.into_iter().filter_map(change).collect_vec();
        Self { same: count - changes.len(), functions, lines, changes }
    }

    /// The estimate for each; `None` for a trace that has none.
    pub fn cycles(&self) -> Option<[u64; 2]> {
        Some([self.functions[0].cycles?, self.functions[1].cycles?])
    }

    pub fn name(&self) -> String {
        self.functions.iter().map(|each| demangled(&each.name)).dedup().join(" / ")
    }
}

/// A place where either side waits.
struct Candidate {
    line: usize,
    places: Places,
    has_moved: bool,
}

/// Joins a pause that only A has to the one of B that it has become: the one before the same
/// instruction, or else an equal one for the same operation, which has then moved.
fn join_halves(all: &mut Vec<Candidate>, functions: &[Function; 2], counterparts: &Counterparts) {
    for by_producer in [false, true] {
        let key = |Candidate { places, .. }: &Candidate, side: usize| {
            let pausing = |side: usize| places[side].as_ref().filter(|place| place.pauses());
            let place = pausing(side).filter(|_| pausing(1 - side).is_none())?;
            match by_producer {
                true => Some((place.producer(&functions[side])?, place.pause.to_string())),
                false => Some((place.instruction(), String::new())),
            }
        };
        let mut in_b: FxHashMap<_, _> =
            (0..all.len()).rev().filter_map(|at| Some((key(&all[at], 1)?, at))).collect();
        for at in 0..all.len() {
            let partner = key(&all[at], 0)
                .and_then(|(row, pause)| in_b.remove(&(*counterparts[0].get(&row)?, pause)));
            if let Some(partner) = partner {
                let [_, theirs] = std::mem::take(&mut all[partner].places);
                (all[at].places[1], all[at].has_moved) = (theirs, by_producer);
            }
        }
    }
    all.retain(|each| each.places.iter().any(Option::is_some));
}
