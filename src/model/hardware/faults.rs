//! The instructions that come too early, and which of them have one cause.

use enum_map::EnumMap;
use rustc_hash::FxHashMap;

use super::conflict::deallocates;
use super::{Certainty, Dependency, Hardware, InFlight, Operation, Review, is_fault, wait_for};
use crate::flow::{Draft, InstrId};
use crate::isa::{Counter, Trait, Wait};

/// An instruction that may come too early.
#[derive(Clone, Debug)]
pub(crate) struct Unmet {
    /// What it runs into, the most pressing first. Never empty.
    pub dependencies: Vec<Dependency>,
    /// The place in the list of an earlier fault that is as grave and has the same cause.
    pub repeats: Option<usize>,
    /// The wait before it that also covers its repeats, as far as they come after it.
    pub cure: Wait,
}

/// Whether a fault is proven, and how certain it is. None hides behind one that differs in this.
type Gravity = (bool, Certainty);

/// The first fault on a counter since it was last waited for.
struct Lapse {
    first: usize,
    gravity: Gravity,
    /// For each producer that was in flight there, the count that would have retired it.
    counts: FxHashMap<InstrId, u8>,
}

/// The faults so far, in layout order. A later one repeats an earlier one if it is over the same
/// producer, or over one that was in flight there and whose counter has had no wait since.
#[derive(Default)]
struct Faults {
    all: Vec<Unmet>,
    lapses: EnumMap<Counter, Option<Lapse>>,
    by_producer: FxHashMap<(InstrId, Counter, Gravity), usize>,
}

impl Faults {
    /// The earlier fault, and the count that would have covered this operation there.
    fn earlier(&self, operation: Operation, gravity: Gravity) -> Option<(usize, Option<u8>)> {
        let Operation { producer, counter, .. } = operation;
        let lapse = self.lapses[counter].as_ref().filter(|lapse| lapse.gravity == gravity);
        lapse
            .and_then(|lapse| Some((lapse.first, Some(*lapse.counts.get(&producer)?))))
            .or_else(|| Some((*self.by_producer.get(&(producer, counter, gravity))?, None)))
    }

    /// Takes in the fault that is about to be listed, and returns the one that it repeats.
    fn trace(
        &mut self,
        draft: &Draft<'_>,
        unmet: &[Dependency],
        state: &InFlight,
    ) -> Option<usize> {
        let gravity = (unmet[0].is_proven(draft), unmet[0].operation.certainty);
        let gravest =
            unmet.iter().map(|each| each.operation).filter(|it| it.certainty == gravity.1);
        let earlier: Option<Vec<_>> =
            gravest.clone().map(|it| Some((it.counter, self.earlier(it, gravity)?))).collect();
        if let Some(earlier) = earlier {
            for &(counter, (first, count)) in &earlier {
                if let Some(count) = count {
                    self.all[first].cure.tighten(counter, count.into());
                }
            }
            return earlier.first().map(|(_, (first, _))| *first);
        }
        let first = self.all.len();
        for Operation { producer, counter, .. } in gravest {
            self.by_producer.entry((producer, counter, gravity)).or_insert(first);
            if self.lapses[counter].as_ref().is_none_or(|lapse| lapse.first != first) {
                // Where a producer is in flight twice, the newer comes last.
                let pending = state.operations.iter().filter(|each| each.counter == counter);
                let counts = pending.map(|each| (each.producer, each.younger)).collect();
                self.lapses[counter] = Some(Lapse { first, gravity, counts });
            }
        }
        None
    }
}

impl Hardware {
    /// Each instruction that may come too early, in layout order.
    pub fn unmet(&self, draft: &Draft<'_>) -> Vec<Unmet> {
        self.unmet_by(draft, None)
    }

    /// The same, each with a dependency at its head that the review has let stand.
    pub fn unmet_by(&self, draft: &Draft<'_>, mut review: Option<&mut Review<'_>>) -> Vec<Unmet> {
        let mut faults = Faults::default();
        if !self.has_unmet.contains(&true) {
            return faults.all;
        }
        for block in draft.function.block_ids() {
            let mut state = self.has_unmet[block.index()].then(|| self.at_entry(block));
            for id in draft.block(block) {
                if draft[id].may_wait() {
                    let wait = draft[id].built_in_wait(draft.target()).effective(draft.target());
                    wait.iter().for_each(|(counter, _)| faults.lapses[counter] = None);
                }
                let Some(state) = &mut state else { continue };
                let mut dependencies = state.arrive(draft, id);
                dependencies.sort_by_key(|each| each.gravity(draft));
                if let Some(review) = review.as_mut().filter(|_| is_fault(&dependencies, draft)) {
                    review.lead(&mut dependencies);
                }
                let repeats = is_fault(&dependencies, draft)
                    .then(|| faults.trace(draft, &dependencies, state))
                    .flatten();
                state.leave(draft, &self.modes, id, &dependencies);
                if !dependencies.is_empty() {
                    let cure = wait_for(&dependencies);
                    faults.all.push(Unmet { dependencies, repeats, cure });
                }
            }
        }
        faults.all
    }
}

/// Adds the least that cures every fault. Returns whether there was any.
pub(crate) fn repair(draft: &mut Draft<'_>) -> bool {
    let mut faults = Hardware::solve(draft).unmet(draft);
    faults.retain(|unmet| is_fault(&unmet.dependencies, draft));
    for Unmet { dependencies, .. } in &faults {
        let consumer = dependencies[0].consumer;
        // The message that frees the VGPRs keeps its NOP directly before it.
        let is_freeing = deallocates(&draft[consumer], draft.target());
        let nop = draft.previous(consumer).filter(|id| is_freeing && draft[*id].is(Trait::Nop));
        draft.require_wait(nop.unwrap_or(consumer), wait_for(dependencies));
    }
    !faults.is_empty()
}
