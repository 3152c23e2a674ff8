//! One wave's clock, and when each of its outstanding operations will finish.

use enum_map::EnumMap;

use super::timing::Timing;
use crate::flow::{Draft, InstrId};
use crate::isa::{Counter, Trait};
use crate::model::hardware::{Queue, slots_of};

#[derive(Clone, Copy, Debug)]
struct Pending {
    finish: u64,
    queue: Queue,
    producer: InstrId,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Wave {
    pub now: u64,
    /// In the order in which they finish.
    pending: EnumMap<Counter, Vec<Pending>>,
    matrix_free: u64,
}

/// The time that a wave stood still, and the operation that it waited for last.
#[derive(Clone, Copy, Default)]
pub(super) struct Stall {
    pub cycles: u64,
    pub cause: Option<InstrId>,
}

impl Wave {
    /// Runs one instruction. A full counter or a busy matrix core takes time too, but is no stall
    /// in this sense, as no wait causes it.
    pub fn run(&mut self, draft: &Draft<'_>, id: InstrId, timing: &Timing) -> Stall {
        let (instruction, target, start) = (&draft[id], draft.target(), self.now);
        let mut stall = Stall::default();
        if instruction.may_wait() {
            for (counter, count) in instruction.built_in_wait(target).iter() {
                stall.cause = self.wait(counter, count).or(stall.cause);
            }
            stall.cycles = self.now - start;
        } else if instruction.is(Trait::Call) {
            // The callee begins with a wait for all but stores.
            for counter in Counter::all().filter(|counter| *counter != Counter::Store) {
                self.wait(counter, 0);
            }
        } else if instruction.is(Trait::Mfma | Trait::Wmma | Trait::Swmmac) {
            self.now = self.now.max(self.matrix_free);
            self.matrix_free = self.now + timing.matrix(instruction, target);
        }
        for slot in slots_of(instruction, target) {
            self.wait(slot.counter, slot.counter.limit(target).saturating_sub(1));
            let (queue, pending) = (slot.queue, &mut self.pending[slot.counter]);
            let previous = pending.iter().rfind(|each| each.queue == queue);
            let in_turn = previous.map_or(0, |each| each.finish + timing.gap(instruction, queue));
            let finish = in_turn.max(self.now + timing.latency(instruction, queue));
            let place = pending.partition_point(|each| each.finish <= finish);
            pending.insert(place, Pending { finish, queue, producer: id });
        }
        self.now += timing.issue(instruction, target);
        stall
    }

    /// Lets time pass until at most `count` are outstanding. If any did, says for whom.
    fn wait(&mut self, counter: Counter, count: u32) -> Option<InstrId> {
        let pending = &mut self.pending[counter];
        let excess = pending.len().saturating_sub(count as usize);
        let last = pending.drain(..excess).next_back().filter(|last| last.finish > self.now)?;
        self.now = last.finish;
        Some(last.producer)
    }
}
