//! Who could notice if a wait left more in flight than it does, although no register cares.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::effect::{Observer, WaitEffect, Working};
use super::in_flight::is_plain_load;
use super::{Hold, slots_of};
use crate::flow::{Draft, InstrId, Place};
use crate::ir::{Compiler, Instruction};
use crate::isa::{Counter, Target, Trait};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sought {
    Boundary,
    Access,
    /// Any access but a plain load, which cannot overtake another on this counter.
    AccessBeyondLoads,
}

impl Sought {
    fn is(self, instruction: &Instruction, counter: Counter, target: &Target) -> bool {
        match self {
            Self::Boundary => {
                let barriers = Trait::Barrier | Trait::BarrierSignal | Trait::BarrierWait;
                let exits = Trait::Call | Trait::Return | Trait::Trap;
                let opaque = Trait::InlineAsm | Trait::Unknown;
                instruction.is(barriers | exits | opaque | Trait::CacheControl | Trait::Message)
                    && !instruction.is(Trait::EndProgram)
            }
            Self::Access => instruction.is(Trait::Vmem
                | Trait::Ds
                | Trait::Smem
                | Trait::Export
                | Trait::LdsDma),
            Self::AccessBeyondLoads => {
                let is_queued =
                    || slots_of(instruction, target).iter().all(|it| it.counter == counter);
                Self::Access.is(instruction, counter, target)
                    && !(is_plain_load(instruction) && is_queued())
            }
        }
    }
}

pub(super) struct Observers<'a, 'f> {
    draft: &'a Draft<'f>,
    working: &'a Working,
    /// For each place, the nearest such instruction before the counter is next drained.
    nearest: FxHashMap<(Sought, Counter), Vec<Option<InstrId>>>,
}

impl<'a, 'f> Observers<'a, 'f> {
    pub fn new(draft: &'a Draft<'f>, working: &'a Working) -> Self {
        Self { draft, working, nearest: FxHashMap::default() }
    }

    pub fn of(&mut self, wait: InstrId, effect: &WaitEffect) -> Option<Observer> {
        // A transfer into LDS has no register to show who needs it, whatever the count.
        let may_be_fence = effect.count == 0
            || effect.retired.iter().any(|operation| operation.hold == Hold::LdsDma);
        match self.after(wait, Sought::Boundary, effect.counter) {
            Some(boundary) => Some(Observer::Boundary(boundary)),
            None if may_be_fence => {
                let is_plain = self.is_lone_drain_of_loads(wait, effect);
                let sought = if is_plain { Sought::AccessBeyondLoads } else { Sought::Access };
                self.after(wait, sought, effect.counter).map(Observer::Access)
            }
            None => None,
        }
    }

    /// A fence names several counters, or follows a store or something else that asks for order.
    /// Only LLVM's assembly is sure to show which loads are coherent.
    fn is_lone_drain_of_loads(&self, wait: InstrId, effect: &WaitEffect) -> bool {
        let draft = self.draft;
        let neighbours = [draft.previous(wait), draft.next(wait)].into_iter().flatten();
        let is_on_memory =
            |id: InstrId| draft[id].wait_form().is_some() && draft[id].depctr().is_none();
        draft.function.is_assembly()
            && draft.function.listing.compiler == Compiler::Llvm
            && !effect.gauge.may_need_order
            && draft[wait].built_in_wait(draft.target()).effective(draft.target()).iter().count()
                == 1
            && !neighbours.into_iter().any(is_on_memory)
    }

    fn after(&mut self, wait: InstrId, sought: Sought, counter: Counter) -> Option<InstrId> {
        let Self { draft, working, nearest } = self;
        let drains =
            |id: InstrId| draft[id].wait_form().is_some() && working.at(id).get(counter) == Some(0);
        let search =
            || nearest_ahead(draft, |id| sought.is(&draft[id], counter, draft.target()), drains);
        nearest.entry((sought, counter)).or_insert_with(search)[number(draft, draft.after(wait))]
    }
}

fn number(draft: &Draft<'_>, place: Place) -> usize {
    match place {
        Place::Before(id) => id.index(),
        Place::End(block) => draft.id_count() + block.index(),
    }
}

/// For each place by its [`number`], the nearest sought instruction on a path without a stop. One
/// breadth-first search, backwards from all of them, finds that for every place.
fn nearest_ahead(
    draft: &Draft<'_>,
    is_sought: impl Fn(InstrId) -> bool,
    is_stop: impl Fn(InstrId) -> bool,
) -> Vec<Option<InstrId>> {
    let mut nearest = vec![None; draft.id_count() + draft.function.blocks.len()];
    let sought = draft.ids().filter(|id| is_sought(*id));
    let mut due: VecDeque<_> = sought.map(|id| (Place::Before(id), id)).collect();
    while let Some((place, found)) = due.pop_front() {
        let slot = &mut nearest[number(draft, place)];
        if slot.is_some() {
            continue;
        }
        *slot = Some(found);
        match draft.preceding(place).next() {
            Some(previous) if is_stop(previous) => {}
            Some(previous) => due.push_back((Place::Before(previous), found)),
            None => (draft.function.cfg.predecessors(draft.block_at(place)))
                .for_each(|block| due.push_front((Place::End(block), found))),
        }
    }
    nearest
}
