//! Whether to drain the load counters just before a loop.
//!
//! A loop that reads a value loaded before it needs a wait for that value on the first trip only.
//! Placed inside the loop, the wait also holds up every later trip for the loop's own accesses.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::Rules;
use super::demands::LOAD_COUNTERS;
use super::loop_code::LoopCode;
use super::need::{Need, Needs};
use super::scoreboard::Scoreboard;
use crate::compilers::profile::{Flush, Habit};
use crate::flow::{BlockId, Draft, InstrId, Loop};
use crate::ir::Instruction;
use crate::isa::{Counter, Feature, Footprint, Register, Trait};
use crate::model::WaitRule;
use crate::model::register_map::RegisterMap;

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
    /// It has this LDS write. LLVM 22 minds only if no barrier follows that in its block.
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
}

impl Survey {
    /// A read anywhere in the loop counts, since one before the load sees it on the next trip.
    fn unused_load(&self) -> Option<(InstrId, Register)> {
        self.vector.loaded.iter().find_map(|(result, load)| {
            Some((load, result.dwords().find(|dword| !self.read.touches(*dword))?))
        })
    }
}

/// The decisions of one run of the pass.
#[derive(Default)]
pub(super) struct Flushes {
    /// By preheader.
    pub decisions: BTreeMap<BlockId, FlushDecision>,
    /// By loop, once any has to be looked at.
    loop_code: OnceCell<Vec<LoopCode>>,
}

impl Flushes {
    /// The needs at the end of `block`, if it leads into a loop that is better entered drained.
    pub fn needs(
        &mut self,
        rules: &Rules<'_>,
        draft: &Draft<'_>,
        board: &Scoreboard,
        block: BlockId,
    ) -> Vec<Need> {
        let cfg = &rules.function.cfg;
        let may_flush = !rules.lenient && rules.profile.flush != Flush::Never;
        let next = cfg.successors(block).next().filter(|_| may_flush);
        let entered = next.and_then(|next| cfg.loops().innermost(next));
        let Some(the_loop) = entered.filter(|each| each.preheader == Some(block)) else {
            return Vec::new();
        };
        // Decided once, in the first round, so that it cannot flip back and forth.
        let decision = *self.decisions.entry(block).or_insert_with(|| {
            let has_vectors =
                board.brackets.values().any(|it| it.scores.footprint().meets(Footprint::VECTORS));
            let code = if has_vectors {
                &self.loop_code.get_or_init(|| rules.loop_code(draft))[the_loop.index]
            } else {
                &LoopCode::default()
            };
            rules.decide_flush(board, draft, the_loop, code)
        });
        let flushes: [(_, &[Counter], _); 2] = [
            (decision.loads.ok(), &LOAD_COUNTERS, WaitRule::LoopFlush),
            (decision.lds.and_then(Result::ok), &[Counter::Ds], WaitRule::LoopFlushLds),
        ];
        let mut all = Vec::new();
        for (read, counters, rule) in flushes {
            let Some(LoadedRead { reader, register, load }) = read else { continue };
            let mut needs = Needs::new(rules.target, reader);
            let is_pending = |counter: &Counter| !board.brackets[*counter].events.is_empty();
            needs.drain(board, counters.iter().copied().filter(is_pending), rule);
            let (producer, register) = (Some(load), Some(register));
            all.extend(needs.list.iter().map(|need| Need { producer, register, ..*need }));
        }
        all
    }
}

/// Whether a block's last LDS read is still pending at its end, since nothing touches the result.
fn reads_ahead(draft: &Draft<'_>, code: &LoopCode) -> bool {
    let code = code.instructions().map(|id| &draft[id]).collect_vec();
    let is_read =
        |it: &&Instruction| it.is(Trait::Ds) && it.is(Trait::Load) && !it.is(Trait::Store);
    code.iter().rposition(is_read).is_some_and(|last| {
        let is_touched =
            |result| code[last + 1..].iter().any(|it| it.reads(result) || it.writes(result));
        !code[last].destinations().any(is_touched)
    })
}

impl Rules<'_> {
    /// Decides for a loop, given the scoreboard at the end of its preheader.
    fn decide_flush(
        &self,
        board: &Scoreboard,
        draft: &Draft<'_>,
        the_loop: &Loop,
        code: &LoopCode,
    ) -> FlushDecision {
        let mut survey = Survey::default();
        code.instructions().for_each(|id| self.survey(board, draft, id, &mut survey));
        let is_eased = self.profile.flush == Flush::AlsoUnused && survey.vector.own.is_some();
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
        let (header, cfg) = (the_loop.header, &self.function.cfg);
        let is_one_block = || cfg.loops().blocks(the_loop, cfg).len() == 1;
        survey.lds.own.take_if(|_| {
            self.follows(Habit::FlushesLdsReadsAhead) && is_one_block() && reads_ahead(draft, code)
        });
        let lds = survey.lds.first_conditions().and_then(|read| {
            code.unfenced_lds_write()
                .map_or(Ok(read), |write| Err(Refusal::UnfencedLdsWrite(write)))
        });
        FlushDecision {
            header,
            loads,
            unused,
            lds: self.target.has_split_counters().then_some(lds),
        }
    }

    fn survey(&self, board: &Scoreboard, draft: &Draft<'_>, id: InstrId, survey: &mut Survey) {
        let pending = |counter: Counter, register| {
            Some(board.brackets[counter].score_of(register)?.1.producer)
        };
        let instruction = &draft[id];
        for register in instruction.sources().filter(|register| register.is_vector()) {
            for dword in register.dwords().filter_map(|dword| dword.intersection(register)) {
                let load = LOAD_COUNTERS.iter().find_map(|each| pending(*each, dword));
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
        } else if instruction.is(Trait::Ds) && loads && !stores {
            instruction.destinations().for_each(|result| survey.lds.loaded.insert(result, id));
        }
    }
}
