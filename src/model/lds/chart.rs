//! What the waves do with LDS between their barriers, for people to look at.

use std::collections::VecDeque;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::access::Access;
use super::banks::Banks;
use super::barriers::Batch;
use super::bytes::{Bytes, Footprint};
use super::search::Step;
use super::shape::Effect;
use super::workgroup::declared_bytes;
use crate::flow::{Draft, InstrId};
use crate::isa::{Target, Trait};

/// One wave's access.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub wave: u32,
    pub at: InstrId,
    pub effect: Effect,
    pub is_transfer: bool,
    /// Whether it was issued before the last barrier, and is still in flight.
    pub is_carried: bool,
    is_exact: bool,
    footprint: Arc<Footprint>,
}

impl Mark {
    fn of(access: &Access) -> Self {
        let Access { wave, at, shape, is_exact, .. } = *access;
        let (is_carried, footprint) = (!access.passed.is_empty(), access.footprint.clone());
        Self {
            wave,
            at,
            effect: shape.effect,
            is_transfer: shape.is_transfer,
            is_carried,
            is_exact,
            footprint,
        }
    }

    /// All that it may touch.
    pub fn bytes(&self) -> &Bytes {
        &self.footprint.bytes
    }

    pub fn is_known(&self) -> bool {
        self.is_exact && self.footprint.is_known()
    }

    /// `None` if its address is not known, and for a transfer.
    pub fn banks(&self, target: &Target) -> Option<Banks> {
        (self.is_known() && !self.is_transfer)
            .then(|| Banks::of(&self.footprint, self.effect, target))
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        self.wave != other.wave && self.touches_like(other)
    }

    /// Whether their order matters.
    fn touches_like(&self, other: &Self) -> bool {
        self.effect.clashes_with(other.effect) && self.bytes().meets(other.bytes())
    }
}

/// From one barrier instruction of each wave to its next.
#[derive(Clone, Debug)]
pub(crate) struct Interval {
    /// None at the kernel's start, and several where the waves are out of step.
    pub after: Vec<InstrId>,
    /// Whether waves have waited there, and not only signalled.
    pub is_after_wait: bool,
    pub marks: Vec<Mark>,
    /// The intervals that may follow, each with the accesses that a barrier puts in order on the way.
    next: Vec<(usize, Vec<Mark>)>,
    /// Each wait, with an access that it retires.
    retired: Vec<(InstrId, InstrId)>,
}

/// Two accesses of different waves to one byte, with a barrier between them.
#[derive(Clone, Debug)]
pub(crate) struct Separation {
    pub marks: [Mark; 2],
    pub address: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Chart {
    /// In the order in which the search came to them.
    pub intervals: Vec<Interval>,
    /// The end of the bytes that are declared, or known to be touched.
    pub extent: u32,
}

impl Chart {
    /// `successors` has for each visit the one that has come to stand for it.
    pub(super) fn of(draft: &Draft<'_>, steps: &[Step], successors: &[Option<usize>]) -> Self {
        let numbers: FxHashMap<_, _> =
            steps.iter().enumerate().map(|(at, step)| (step.visit, at)).collect();
        let marks = |batches: &[Batch]| {
            batches.iter().flat_map(|batch| &*batch.accesses).map(|it| Mark::of(it)).collect_vec()
        };
        let interval = |step: &Step| {
            let next = step.next.iter().flat_map(|(visit, ordered)| {
                let all = std::iter::successors(Some(*visit), |it| successors[*it]);
                all.filter_map(|it| Some((*numbers.get(&it)?, marks(ordered))))
            });
            Interval {
                after: step.from.iter().map(|(_, barrier)| *barrier).unique().collect(),
                is_after_wait: step
                    .from
                    .iter()
                    .all(|(_, it)| draft[*it].is(Trait::Barrier | Trait::BarrierWait)),
                marks: marks(&step.batches),
                next: next.collect(),
                retired: step.retired.clone(),
            }
        };
        let intervals = steps.iter().map(interval).collect_vec();
        let known = intervals.iter().flat_map(|it| &it.marks).filter(|it| it.is_known());
        let declared =
            declared_bytes(draft.function).filter(|it| *it <= draft.target().compute_unit().lds);
        let extent = known.map(|it| it.bytes().end()).chain(declared).max().filter(|it| *it > 0);
        Self { extent: extent.unwrap_or(draft.target().compute_unit().lds), intervals }
    }

    /// The interval that a wave is in once it has run these instructions.
    pub fn after(&self, passed: impl Iterator<Item = InstrId>) -> Option<&Interval> {
        let barriers: FxHashSet<_> = self.intervals.iter().flat_map(|it| &it.after).collect();
        passed.filter(|id| barriers.contains(id)).try_fold(
            self.intervals.first()?,
            |from, barrier| {
                let mut all =
                    from.next.iter().map(|(next, _)| &self.intervals[*next]).chain(&self.intervals);
                all.find(|next| next.after.contains(&barrier))
            },
        )
    }

    /// The accesses from this interval on, until the next barrier has put them in order. With `is_far`,
    /// all later ones.
    fn onwards(&self, first: usize, is_far: bool) -> impl Iterator<Item = &Mark> {
        let (mut due, mut seen) = (VecDeque::from([first]), FxHashSet::from_iter([first]));
        std::iter::from_fn(move || {
            let interval = &self.intervals[due.pop_front()?];
            let is_open = |(next, _): &&(usize, _)| is_far || !self.intervals[*next].is_after_wait;
            due.extend(
                interval.next.iter().filter(is_open).map(|it| it.0).filter(|it| seen.insert(*it)),
            );
            Some(&interval.marks)
        })
        .flatten()
    }

    /// The pairs of instructions that a barrier instruction keeps apart, one for each earlier one.
    pub fn separated_by(&self, barrier: InstrId) -> Vec<Separation> {
        let mut all = Vec::new();
        for interval in &self.intervals {
            let is_signal = !interval.is_after_wait && interval.after.contains(&barrier);
            for (next, ordered) in &interval.next {
                if is_signal || self.intervals[*next].after.contains(&barrier) {
                    let later = self.onwards(*next, false).filter(|it| !it.is_carried);
                    add_separations(&mut all, ordered, &later.collect_vec());
                }
            }
        }
        all.sort_by_key(|it| it.marks[0].at);
        all
    }

    /// The nearest access that must come after one which this wait retires.
    pub fn reliance_on(&self, wait: InstrId) -> Option<Separation> {
        self.intervals.iter().find_map(|interval| {
            let is_retired =
                |mark: &&Mark| interval.retired.binary_search(&(wait, mark.at)).is_ok();
            let retired = Some(interval.marks.iter().filter(is_retired).collect_vec())
                .filter(|it| !it.is_empty())?;
            let own = interval.marks.iter().filter(|it| it.at > wait);
            let later = interval.next.iter().flat_map(|(next, _)| self.onwards(*next, true));
            let relies = |later: &Mark| {
                let is_overtaken =
                    |it: &Mark| it.is_transfer && !later.is_transfer && it.touches_like(later);
                Separation::of(
                    retired.iter().find(|it| it.clashes_with(later) || is_overtaken(it))?,
                    later,
                )
            };
            own.chain(later).filter(|it| !it.is_carried).find_map(relies)
        })
    }
}

impl Separation {
    fn of(first: &Mark, second: &Mark) -> Option<Self> {
        let address = first.bytes().shared_with(second.bytes()).next()?.start;
        Some(Self { marks: [first.clone(), second.clone()], address })
    }
}

/// For each earlier instruction that has none yet, the first later access that it clashes with.
fn add_separations(found: &mut Vec<Separation>, earlier: &[Mark], later: &[&Mark]) {
    let writes = later.iter().filter(|it| it.effect != Effect::Read).copied().collect_vec();
    for mark in earlier {
        if found.iter().all(|it| it.marks[0].at != mark.at) {
            let rivals = if mark.effect == Effect::Read { &writes } else { later };
            found.extend(
                rivals
                    .iter()
                    .find(|it| mark.clashes_with(it))
                    .and_then(|it| Separation::of(mark, it)),
            );
        }
    }
}
