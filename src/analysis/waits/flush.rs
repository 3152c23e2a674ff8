//! Whether to drain the load counters just before a loop.
//!
//! A loop that reads a value loaded before it needs a wait for that value on the first trip only.
//! Placed inside the loop, the wait also holds up every later trip for the loop's own accesses.

use super::Model;
use super::scoreboard::Scoreboard;
use crate::analysis::register_map::RegisterMap;
use crate::analysis::{Draft, Policy};
use crate::isa::{Counter, Feature, Register, Trait};
use crate::program::{BlockId, InstrId, Loop};

/// An instruction in a loop that reads a register which another instruction loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LoadedRead {
    pub reader: InstrId,
    pub register: Register,
    pub load: InstrId,
}

/// The condition for a flush that a loop does not meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// It reads no register that is pending from before it.
    NothingPending,
    /// It reads a register that it loads itself, and so has to wait on each trip anyway.
    ReadsOwnLoad(LoadedRead),
    /// It has no access on the same counter, so a wait inside it costs nothing after the first trip.
    NothingToDelay,
    /// From gfx12 on, a load waits for the previous trip's load into the same register anyway.
    LoadsOutOfOrder,
    /// This LDS write has no barrier after it in its block.
    UnfencedLdsWrite(InstrId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FlushDecision {
    pub header: BlockId,
    /// For the vector load counters: the read that a flush serves, or why there is none.
    pub loads: Result<LoadedRead, Refusal>,
    /// Under `flush-unused`: the load, and its register that the loop never reads, on account of
    /// which the loop may read its other loads.
    pub unused: Option<(InstrId, Register)>,
    /// As `loads`, for the LDS counter, which is flushed from gfx12 on only.
    pub lds: Option<Result<LoadedRead, Refusal>>,
}

/// What one kind of load does in a loop.
#[derive(Default)]
struct Traffic {
    loaded: RegisterMap<InstrId>,
    from_outside: Option<LoadedRead>,
    own: Option<LoadedRead>,
}

impl Traffic {
    fn note_read(&mut self, reader: InstrId, register: Register, pending: Option<InstrId>) {
        let read = |load| LoadedRead { reader, register, load };
        self.from_outside = self.from_outside.or(pending.map(read));
        self.own =
            self.own.or(self.loaded.overlapping(register).next().map(|(_, load)| read(load)));
    }

    fn first_conditions(&self) -> Result<LoadedRead, Refusal> {
        let read = self.from_outside.ok_or(Refusal::NothingPending)?;
        self.own.map_or(Ok(read), |own| Err(Refusal::ReadsOwnLoad(own)))
    }
}

/// Everything about a loop that the decision depends on.
#[derive(Default)]
struct Survey {
    vector: Traffic,
    lds: Traffic,
    read: RegisterMap<InstrId>,
    has_load: bool,
    has_store: bool,
    unfenced_lds_write: Option<InstrId>,
}

impl Survey {
    /// A read anywhere in the loop counts, since one before the load sees it on the next trip.
    fn unused_load(&self) -> Option<(InstrId, Register)> {
        self.vector.loaded.iter().find_map(|(result, load)| {
            Some((load, result.dwords().find(|dword| !self.read.touches(*dword))?))
        })
    }
}

impl Model<'_> {
    /// Decides for a loop, given the scoreboard at the end of its preheader.
    pub(super) fn decide_flush(
        &self,
        board: &Scoreboard,
        draft: &Draft<'_>,
        the_loop: &Loop,
    ) -> FlushDecision {
        let cfg = &self.function.cfg;
        let mut survey = Survey::default();
        if board.brackets.values().any(|bracket| !bracket.scores.is_empty()) {
            for block in cfg.loops().blocks(the_loop, cfg) {
                self.survey_block(board, draft, block, &mut survey);
            }
        }
        let is_eased = self.settings.policy == Policy::FlushUnused && survey.vector.own.is_some();
        let unused = survey.unused_load().filter(|_| is_eased);
        survey.vector.own.take_if(|_| unused.is_some());
        let loads = survey.vector.first_conditions().and_then(|read| match survey {
            Survey { has_load: true, .. } if self.target.has(Feature::VmemWriteVgprInOrder) => {
                Ok(read)
            }
            Survey { has_load: true, .. } => Err(Refusal::LoadsOutOfOrder),
            Survey { has_store: true, .. } if !self.target.has(Feature::Vscnt) => Ok(read),
            _ => Err(Refusal::NothingToDelay),
        });
        let lds = survey.lds.first_conditions().and_then(|read| {
            survey
                .unfenced_lds_write
                .map_or(Ok(read), |write| Err(Refusal::UnfencedLdsWrite(write)))
        });
        FlushDecision {
            header: the_loop.header,
            loads,
            unused,
            lds: self.target.has_split_counters().then_some(lds),
        }
    }

    fn survey_block(
        &self,
        board: &Scoreboard,
        draft: &Draft<'_>,
        block: BlockId,
        survey: &mut Survey,
    ) {
        let pending = |counter: Counter, register| {
            Some(board.brackets[counter].score_of(register)?.1.producer)
        };
        let mut lds_write = None;
        // LLVM sees only the header of a bundle here, which is no memory instruction.
        for id in draft.block(block).filter(|id| !draft[*id].is(Trait::Bundled)) {
            let instruction = &draft[id];
            for register in instruction.sources().filter(|register| register.is_vector()) {
                for dword in register.dwords().filter_map(|dword| dword.intersection(register)) {
                    let load = [Counter::Load, Counter::Sample, Counter::Bvh]
                        .iter()
                        .find_map(|each| pending(*each, dword));
                    survey.vector.note_read(id, dword, load);
                    survey.lds.note_read(
                        id,
                        dword,
                        pending(Counter::Ds, dword).filter(|_| load.is_none()),
                    );
                }
                survey.read.insert(register, id);
            }
            let (loads, stores) = (instruction.is(Trait::Load), instruction.is(Trait::Store));
            if self.reaches_memory(instruction) {
                survey.has_load |= loads;
                survey.has_store |= stores;
                for result in instruction.destinations().filter(|_| loads) {
                    // A read earlier in the loop sees this load on the next trip.
                    let next_trip = survey.read.overlapping(result).next();
                    let read = |(register, reader)| LoadedRead { reader, register, load: id };
                    survey.vector.own = survey.vector.own.or(next_trip.map(read));
                    survey.vector.loaded.insert(result, id);
                }
            } else if instruction.is(Trait::Ds) && stores {
                lds_write = Some(id);
            } else if instruction.is(Trait::Ds) && loads {
                instruction.destinations().for_each(|result| survey.lds.loaded.insert(result, id));
            } else if instruction.is(Trait::Barrier) {
                lds_write = None;
            }
        }
        survey.unfenced_lds_write = survey.unfenced_lds_write.or(lds_write);
    }
}
