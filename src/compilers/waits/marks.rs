//! Transfers that the program itself waits for. `ASYNCMARK` closes a group of them, and
//! `WAIT_ASYNCMARK n` asks for all but the newest `n` groups.

use itertools::{EitherOrBoth, Itertools};

use crate::ir::{Instruction, Value};
use crate::isa::Transfer;

/// Beyond this many groups, the oldest are taken for one.
const MOST_GROUPS: usize = 16;

/// `None` stands for vmcnt.
const COUNTERS: [Option<Transfer>; 3] = [None, Some(Transfer::Async), Some(Transfer::Tensor)];

/// For each of [`COUNTERS`], how many operations have followed the group's last, if that is pending.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Group([Option<u32>; 3]);

impl Group {
    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].into_iter().chain(other.0[index]).min()))
    }

    fn on(&mut self, counter: Option<Transfer>) -> &mut Option<u32> {
        &mut self.0[counter.map_or(0, |transfer| 1 + transfer as usize)]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Marks {
    open: Group,
    /// The newest first.
    closed: Vec<Group>,
}

/// Whether it has the flag that LLVM 23 puts after a DMA's other operands.
pub(super) fn is_asynchronous_dma(instruction: &Instruction) -> bool {
    let flag = instruction.opcode.facts.operands.roles.len();
    instruction.writes_lds_by_dma()
        && instruction.transfer().is_none()
        && instruction.value_at(flag) == Some(Value::Constant(1))
}

impl Marks {
    fn ages(&mut self, counter: Option<Transfer>) -> impl Iterator<Item = &mut Option<u32>> {
        self.closed.iter_mut().chain([&mut self.open]).map(move |group| group.on(counter))
    }

    pub fn issue(&mut self, instruction: &Instruction, is_on_vmcnt: bool) {
        for transfer in Transfer::ALL {
            instruction.wait_for(transfer).inspect(|count| self.retire(Some(transfer), *count));
        }
        let counter = instruction.transfer();
        if counter.is_some() || is_on_vmcnt {
            self.ages(counter).flatten().for_each(|age| *age = (*age + 1).min(Transfer::LIMIT - 1));
        }
        if counter.is_some() || is_asynchronous_dma(instruction) {
            *self.open.on(counter) = Some(0);
        }
    }

    pub fn retire(&mut self, counter: Option<Transfer>, count: u32) {
        self.ages(counter).for_each(|age| _ = age.take_if(|age| *age >= count));
    }

    pub fn close(&mut self) {
        self.closed.insert(0, std::mem::take(&mut self.open));
        let oldest = self.closed.split_off(self.closed.len().min(MOST_GROUPS - 1));
        self.closed.extend(oldest.into_iter().reduce(Group::and));
    }

    /// Forgets all but the newest groups, and gives the counts that finish the rest, or with
    /// `only_one` just the newest of the rest.
    pub fn finish(&mut self, kept: usize, only_one: bool) -> Vec<(Option<Transfer>, u32)> {
        let due = self.closed.split_off(kept.min(self.closed.len()));
        let due = due.into_iter().take(if only_one { 1 } else { MOST_GROUPS });
        let Group(counts) = due.fold(Group::default(), Group::and);
        COUNTERS.into_iter().zip(counts).filter_map(|(on, count)| Some((on, count?))).collect()
    }

    /// Lines the two up at their newest groups. True if that changes anything.
    pub fn join(&mut self, other: &Self) -> bool {
        let pairs = self.closed.iter().copied().zip_longest(other.closed.iter().copied());
        let closed = pairs.map(|pair: EitherOrBoth<Group>| pair.reduce(Group::and)).collect();
        let joined = Self { open: self.open.and(other.open), closed };
        std::mem::replace(self, joined) != *self
    }
}
