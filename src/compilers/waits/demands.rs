//! What an instruction needs to have finished before it runs, and after.

use itertools::iproduct;
use rustc_hash::FxHashMap;

use super::Rules;
use super::event::Event;
use super::need::{Need, Needs, wait_for};
use super::scoreboard::Scoreboard;
use crate::compilers::RegisterWaits;
use crate::flow::{BlockId, Draft, InstrId};
use crate::ir::{AddressSpace, Instruction, Operand, Pointer, Presence};
use crate::isa::{Counter, Feature, File, Generation, Register, Role, Trait};
use crate::model::WaitRule;
use crate::model::hardware::LoadClass;

pub(super) const LOAD_COUNTERS: [Counter; 3] = [Counter::Load, Counter::Sample, Counter::Bvh];

/// The IR pointers that scalar loads have read through, and in which block. As in LLVM this is one
/// record for the whole function, and all unknown pointers are alike.
pub(super) type ScalarLoads = FxHashMap<Option<Pointer>, BlockId>;

impl Rules<'_> {
    /// Carries a scoreboard over one instruction of a finished draft.
    pub fn replay(&self, board: &mut Scoreboard, draft: &Draft<'_>, id: InstrId) {
        if let Some(wait) = draft[id].wait(self.target) {
            board.apply(wait);
        } else if !draft[id].is(Trait::Meta) && !self.is_unaffected(board, &draft[id]) {
            self.needs_of(board, draft, &mut ScalarLoads::default(), id);
            self.issue(board, draft, id);
        }
    }

    /// Whether it is arithmetic that neither needs anything nor changes the scoreboard. Most is.
    pub(super) fn is_unaffected(&self, board: &Scoreboard, instruction: &Instruction) -> bool {
        let others = Trait::Sopp | Trait::Terminator | Trait::Call | Trait::Return | Trait::Meta;
        let barriers = Trait::Barrier | Trait::BarrierWait | Trait::CacheInvalidate;
        instruction.is(Trait::Valu | Trait::Salu)
            && !instruction.is(others | barriers | Trait::Load | Trait::Store | Trait::Vinterp)
            && !(self.expert || self.force_zero || instruction.may_be_counted())
            && instruction.memory.is_empty()
            && !instruction.may_touch(board.footprint())
            && !instruction.writes(Register::EXEC)
            && !self.stops_translation(instruction)
    }

    /// What `id` needs and does not have yet.
    pub(super) fn needs_of(
        &self,
        board: &mut Scoreboard,
        draft: &Draft<'_>,
        scalar_loads: &mut ScalarLoads,
        id: InstrId,
    ) -> Vec<Need> {
        let instruction = &draft[id];
        let mut needs = Needs::new(self.target, id);
        self.needs_before(board, draft, scalar_loads, &mut needs);
        if self.profile.register_waits == RegisterWaits::Model {
            needs.list.retain(|need| !need.rule.is_modelled());
        }
        if !needs.list.is_empty() {
            let mut open = board.simplify(wait_for(&needs.list));
            if instruction.is(Trait::Valu) {
                // Between ALU instructions the hardware keeps watch even in expert mode.
                open.take(Counter::VaVdst);
            }
            if instruction.is(Trait::Vmem)
                && let Some(count) = open.take(Counter::X)
            {
                // Vector addresses are translated in order, so this access waits by itself.
                board.retire(Counter::X, count);
            }
            needs.list.retain(|need| open.get(need.counter).is_some());
            for need in &mut needs.list {
                if board.brackets[need.counter].events == Event::Writeback {
                    need.rule = WaitRule::WritebackUncounted;
                }
            }
        }
        if self.force_zero && !instruction.is(Trait::Terminator) {
            needs.list.clear();
            needs.drain(
                board,
                self.drain().iter().map(|(counter, _)| counter),
                WaitRule::ForceZero,
            );
        }
        needs.list
    }

    /// Adds what `needs.consumer` requires. Some needs may turn out to hold already.
    fn needs_before(
        &self,
        board: &mut Scoreboard,
        draft: &Draft<'_>,
        scalar_loads: &mut ScalarLoads,
        needs: &mut Needs<'_>,
    ) {
        let instruction = &draft[needs.consumer];
        if instruction.is(Trait::Call) {
            // The callee waits for its arguments, so only the jump itself matters here.
            for register in [Role::Src0, Role::ScalarDst]
                .into_iter()
                .filter_map(|role| instruction.register(role))
            {
                needs.register(board, Counter::scalar(self.target), register, |_| {
                    WaitRule::CallTarget
                });
            }
        } else if instruction.is(Trait::EndProgram) {
            // The hardware waits by itself.
        } else if instruction.is(Trait::Return) {
            // An invalidation has no result that the caller could read too early.
            let has_loads = match self.target.has_split_counters() {
                true => board.has(Event::VectorMemory),
                false => board.brackets[Counter::Load].events != Event::Invalidate,
            };
            let counters = self.drain().iter().map(|(counter, _)| counter);
            needs.drain(
                board,
                counters.filter(|counter| *counter != Counter::Load || has_loads),
                WaitRule::FunctionReturn,
            );
        } else if self.is_gs_done(instruction) {
            needs.drain(board, [Counter::Load], WaitRule::GsDone);
        } else if instruction.is(Trait::BarrierWait) {
            settle_barrier_scc(board, draft, instruction);
        } else {
            self.needs_of_kind(board, instruction, needs);
            self.needs_of_memory(board, draft, scalar_loads, needs);
            let known = board.footprint();
            for operand in instruction.operands.iter().filter(|each| known.meets(each.register)) {
                self.needs_of_operand(board, draft, operand, needs);
            }
        }
    }

    fn is_gs_done(&self, instruction: &Instruction) -> bool {
        const GS_DONE: u32 = 3;
        instruction.is(Trait::Message)
            && self.target.generation() < Generation::Gfx11
            && instruction.immediate() & 0xf == GS_DONE
    }

    fn needs_of_kind(&self, board: &Scoreboard, instruction: &Instruction, needs: &mut Needs<'_>) {
        let reading_exec =
            Event::Export | Event::PositionExport | Event::ParameterExport | Event::GdsSources;
        if !board.brackets[Counter::Export].events.is_disjoint(reading_exec)
            && instruction.writes(Register::EXEC)
        {
            needs.drain(board, [Counter::Export], WaitRule::ExecHeld);
        }
        if instruction.is(Trait::CacheInvalidate) {
            needs.drain(board, [Counter::Load], WaitRule::CacheInvalidate);
        }
        if let Some(gds) =
            board.brackets[Counter::Ds].gds.filter(|_| instruction.is(Trait::AlwaysGds))
        {
            needs.event(board, Counter::Ds, gds, WaitRule::GdsOrder);
        }
        let survives_traps = [Feature::BackOffBarrier, Feature::AutoWaitcntBeforeBarrier];
        if instruction.is(Trait::Barrier)
            && !survives_traps.iter().any(|each| self.target.has(*each))
        {
            let counters = self.drain().iter().map(|(counter, _)| counter).chain([Counter::Store]);
            needs.drain(board, counters, WaitRule::BarrierDrain);
        }
        if instruction.is(Trait::VcczBranch)
            && self.target.generation() <= Generation::Gfx7
            && board.has(Event::ScalarMemory)
        {
            needs.drain(board, [Counter::Ds], WaitRule::VcczScalarLoad);
        }
    }

    fn needs_of_memory(
        &self,
        board: &Scoreboard,
        draft: &Draft<'_>,
        scalar_loads: &mut ScalarLoads,
        needs: &mut Needs<'_>,
    ) {
        let (id, instruction) = (needs.consumer, &draft[needs.consumer]);
        let alias = |_| WaitRule::LdsDmaAlias;
        let is_text = self.function.is_assembly();
        if is_text
            && !self.lenient
            && instruction.is(Trait::Ds)
            && instruction.is(Trait::Load | Trait::Store)
        {
            needs.register(board, Counter::Load, Register::LDS, alias);
        }
        for access in instruction.memory.iter() {
            if let Some(&load_block) = scalar_loads.get(&access.pointer).filter(|_| access.stores) {
                needs.drain(board, [Counter::scalar(self.target)], WaitRule::StoreAfterScalarLoad);
                if self.function.cfg.post_dominates(draft.block_of(id), load_block) {
                    scalar_loads.remove(&access.pointer);
                }
            }
            if !matches!(access.space, AddressSpace::Lds | AddressSpace::Flat)
                || instruction.writes_lds_by_dma()
            {
                continue;
            }
            if access.pointer.is_none() || access.alias.is_none() {
                needs.register(board, Counter::Load, Register::LDS, alias);
                continue;
            }
            for (index, write) in board.lds_regions.iter().enumerate() {
                if may_alias(instruction, &draft[*write]) {
                    needs.register(
                        board,
                        Counter::Load,
                        Register::lds_region(index).unwrap_or(Register::LDS),
                        alias,
                    );
                }
            }
        }
        if instruction.is(Trait::Smem) {
            for access in instruction.memory.iter().filter(|access| !access.invariant) {
                scalar_loads.entry(access.pointer).or_insert(draft.block_of(id));
            }
        }
    }

    fn needs_of_operand(
        &self,
        board: &mut Scoreboard,
        draft: &Draft<'_>,
        operand: &Operand,
        needs: &mut Needs<'_>,
    ) {
        let instruction = &draft[needs.consumer];
        let (register, writes) = (self.tracked(instruction, operand), operand.is_write());
        let unread = operand.presence == Presence::Tied && instruction.is(Trait::TiedSourceUnread);
        // On a memory instruction such an operand only keeps a wider register alive.
        let nominal = !operand.is_explicit()
            && register.is_vector()
            && instruction.is(Trait::Load | Trait::Store);
        if unread || nominal {
            return;
        }
        let result = |producer: InstrId| WaitRule::for_result(&draft[producer], operand.access);
        match register.file() {
            File::Vgpr | File::Agpr => {
                if self.expert {
                    needs.register(board, Counter::VaVdst, register, |_| WaitRule::AluResult);
                }
                if self.expert && writes {
                    needs.register(board, Counter::VmVsrc, register, |_| WaitRule::SourceUnread);
                }
                if !(writes && self.overwrites_in_order(board, instruction, register)) {
                    for counter in LOAD_COUNTERS {
                        needs.register(board, counter, register, result);
                    }
                    board.load_classes.remove(register);
                }
                if writes || board.brackets[Counter::Export].events.contains(Event::ParameterLoad) {
                    needs.register(board, Counter::Export, register, |producer| {
                        if draft[producer].is(Trait::LdsDirect) {
                            result(producer)
                        } else {
                            WaitRule::SourceHeld
                        }
                    });
                }
                needs.register(board, Counter::Ds, register, result);
            }
            _ => needs.register(board, Counter::scalar(self.target), register, result),
        }
        if writes {
            needs.register(board, Counter::X, register, |_| WaitRule::AddressReplay);
        }
    }

    /// Whether this load's result is sure to land after those of the loads pending on `register`.
    fn overwrites_in_order(
        &self,
        board: &Scoreboard,
        instruction: &Instruction,
        register: Register,
    ) -> bool {
        let classes = LoadClass::possible(instruction, self.target);
        let is_same_class = |(_, earlier)| classes.len() == 1 && earlier == classes;
        self.target.has(Feature::VmemWriteVgprInOrder)
            && !classes.is_empty()
            && board.load_classes.overlapping(register).all(is_same_class)
    }

    /// Adds the waits that must follow `instruction` at once.
    pub(super) fn needs_after(
        &self,
        board: &Scoreboard,
        instruction: &Instruction,
        needs: &mut Needs<'_>,
    ) {
        if self.target.has(Feature::PreciseMemory) && instruction.is(Trait::Load | Trait::Store) {
            let is_store = instruction.is(Trait::Store) && !instruction.is(Trait::AtomicReturn);
            let counters = self.drain().iter().map(|(counter, _)| counter);
            needs.drain(
                board,
                counters.chain(is_store.then_some(Counter::Store)),
                WaitRule::PreciseMemory,
            );
        }
        if instruction.is(Trait::AlwaysGds) {
            needs.drain(board, [Counter::Ds], WaitRule::GdsComplete);
        }
    }
}

/// Waiting at a barrier proves that the signal sent to that same barrier has written SCC.
fn settle_barrier_scc(board: &mut Scoreboard, draft: &Draft<'_>, wait: &Instruction) {
    let same_barrier = |writer: &mut InstrId| {
        let writer = &draft[*writer];
        writer.is(Trait::BarrierSignal) && writer.field(Role::Immediate) == Some(wait.immediate())
    };
    if board.scc_writer.take_if(same_barrier).is_some() {
        let bracket = &mut board.brackets[Counter::Km];
        if bracket.events == Event::BarrierScc {
            bracket.raise_lower_bound(bracket.upper);
        }
        bracket.events -= Event::BarrierScc;
    }
}

fn may_alias(one: &Instruction, other: &Instruction) -> bool {
    /// LLVM gives up on more pairs than this.
    const MOST_PAIRS: usize = 16;
    let mut pairs = iproduct!(one.memory.iter(), other.memory.iter());
    one.memory.len() * other.memory.len() > MOST_PAIRS
        || pairs.any(|(here, there)| (here.stores || there.stores) && here.may_alias(there))
}
