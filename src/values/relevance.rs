//! What goes into addresses and branches: which registers matter at each place, and in which lanes.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::budget::{Budget, Exhausted};
use super::digest::{Tracing, crosses_lanes, keeps_part};
use super::effects::{changes_modes, may_spill, spill_address, written};
use super::formula::Variable;
use super::machine::Need;
use super::semantics::Semantics;
use super::state::{ERA, MODES, SLOTS, SPILLS, Slots, VECTORS, slot};
use crate::flow::{BlockId, Draft, InstrId, Place};
use crate::ir::{Instruction, Value};
use crate::isa::{Register, Role, Trait};

/// What an instruction needs a register for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Address,
    /// An address in the inactive lanes too.
    AddressInAllLanes,
    Other,
}

pub(crate) type Uses = SmallVec<[(Register, Use); 3]>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Live {
    pub all: Slots,
    pub addresses: Slots,
    /// Those that go into branches and the lane mask.
    steering: Slots,
    /// The vector registers of which inactive lanes matter too.
    wide: Slots,
}

pub(super) struct Relevance {
    pub needs: Vec<Need>,
    pub at_block: Vec<Live>,
    /// Just after each barrier instruction.
    pub after: FxHashMap<InstrId, Live>,
    pub at_end: Live,
    /// The loads that go into branches or the lane mask.
    pub steering: FxHashSet<InstrId>,
}

impl Relevance {
    pub fn of(
        draft: &Draft<'_>,
        tracing: Tracing,
        uses: &dyn Fn(InstrId) -> Option<Uses>,
        budget: &mut Budget,
    ) -> Result<Self, Exhausted> {
        let (cfg, mut semantics, is_whole) =
            (&draft.function.cfg, Semantics::default(), under_first_mask(draft));
        let mut relevance = Self {
            needs: vec![Need::None; draft.id_count()],
            at_block: vec![Live::default(); cfg.len()],
            after: FxHashMap::default(),
            at_end: Live::default(),
            steering: FxHashSet::default(),
        };
        let mut is_due = vec![true; cfg.len()];
        while cfg.order().iter().any(|block| is_due[block.index()]) {
            for &block in cfg.order().iter().rev() {
                if !std::mem::take(&mut is_due[block.index()]) {
                    continue;
                }
                let mut live = Live::always(tracing);
                cfg.successors(block).for_each(|next| live.add(&relevance.at_block[next.index()]));
                for id in draft.preceding(Place::End(block)) {
                    let instruction = &draft[id];
                    if instruction.is(Trait::Salu) && uses(id).is_some() {
                        relevance.after.insert(id, live.clone());
                    }
                    if instruction.is(Trait::Ds)
                        && instruction
                            .results()
                            .any(|it| it.dword_range().any(|it| live.steering.has(it)))
                    {
                        relevance.steering.insert(id);
                    }
                    relevance.needs[id.index()] =
                        live.carry_back(instruction, is_whole[id.index()], tracing, &mut semantics);
                    uses(id).into_iter().flatten().for_each(|(it, how)| live.read(it, how));
                }
                budget.spend(2 + draft.function[block].instructions.len() / 8)?;
                if live != relevance.at_block[block.index()] {
                    relevance.at_block[block.index()] = live;
                    cfg.predecessors(block).for_each(|it| is_due[it.index()] = true);
                }
            }
        }
        Ok(relevance)
    }
}

impl Live {
    fn always(tracing: Tracing) -> Self {
        let mut live = Self::default();
        live.keep_masks();
        live.all.set(ERA..ERA + 1, tracing == Tracing::Data);
        live
    }

    fn keep_masks(&mut self) {
        self.all.set(Register::EXEC.dword_range(), true);
        self.all.set(MODES, true);
    }

    fn add(&mut self, other: &Self) {
        self.all.add(&other.all);
        self.addresses.add(&other.addresses);
        self.steering.add(&other.steering);
        self.wide.add(&other.wide);
    }

    fn read(&mut self, register: Register, how: Use) {
        if register.precedes(Register::FLAT_SCRATCH) || register == Register::SCC {
            let (slots, is_mask) = (register.dword_range(), register.overlaps(Register::EXEC));
            self.all.set(slots.clone(), true);
            if how != Use::Other && !is_mask {
                self.addresses.set(slots.clone(), true);
            }
            if how == Use::AddressInAllLanes && register.is_vector() {
                self.wide.set(slots, true);
            }
        } else if register == Register::VCCZ {
            self.read(Register::VCC, how);
        }
    }

    fn carry_back(
        &mut self,
        instruction: &Instruction,
        is_whole: bool,
        tracing: Tracing,
        semantics: &mut Semantics,
    ) -> Need {
        let is_live = |register: Register| register.dword_range().any(|slot| self.all.has(slot));
        let is_spill = self.all.has(SPILLS) && may_spill(instruction);
        let is_root = instruction.is(Trait::Branch) || is_spill || changes_modes(instruction);
        if !is_root
            && !instruction.may_touch(Register::M0)
            && !instruction.destinations().any(is_live)
        {
            return Need::None;
        }
        let halves = semantics.of(instruction.opcode);
        let results = written(instruction, halves[0]);
        let is_among = |set: &Slots| results.iter().cloned().flatten().any(|slot| set.has(slot));
        if !is_root && !is_among(&self.all) {
            return Need::None;
        }
        let is_relative = halves[0].is_some_and(|it| !it.relative.is_empty());
        let keeps_old = is_relative
            || keeps_part(instruction)
            || halves[0].is_some_and(|it| it.is_half || it.reads.contains(&Variable::Old));
        let need = match is_among(&self.wide) || is_spill {
            false => Need::AllLanes,
            true if is_whole && !keeps_old && !is_spill => Need::ActiveLanes,
            true => Need::Merged,
        };
        let is_address = is_among(&self.addresses) || (is_spill && self.addresses.has(SPILLS));
        let steers = instruction.is(Trait::Branch)
            || instruction.writes(Register::EXEC)
            || is_among(&self.steering);
        for slots in results.iter().filter(|_| !keeps_old) {
            if need != Need::Merged || !VECTORS.contains(&slots.start) {
                for set in [&mut self.all, &mut self.addresses, &mut self.steering, &mut self.wide]
                {
                    set.set(slots.clone(), false);
                }
            }
        }
        self.keep_masks();
        if instruction.writes(Register::EXEC) && !narrows_mask(instruction) {
            self.wide = self.all;
            self.wide.set(VECTORS.end..SLOTS, false);
        }
        let is_reload = instruction.is(Trait::Vmem) && spill_address(instruction).is_some();
        let is_computed = is_reload || halves.iter().any(Option::is_some);
        if is_root || is_computed || tracing.covers(instruction) {
            let how = if is_address && is_computed { Use::Address } else { Use::Other };
            for source in instruction.sources() {
                self.read(source, how);
                if steers && source != Register::EXEC {
                    self.steering.set(source.dword_range(), true);
                }
                if source.is_vector() && crosses_lanes(instruction) {
                    self.wide.set(source.dword_range(), true);
                }
            }
        }
        if is_reload {
            self.all.set(SPILLS..SPILLS + 1, true);
            self.addresses.set(SPILLS..SPILLS + 1, is_address || self.addresses.has(SPILLS));
        }
        if is_relative {
            // Its source may be any register from the one that it names.
            let first = instruction.register(Role::Src0).map_or(0, slot);
            let end = if VECTORS.contains(&first) { VECTORS.end } else { slot(Register::EXEC) };
            self.all.set(first..end, true);
        }
        need
    }
}

/// Whether it can only switch lanes off.
fn narrows_mask(instruction: &Instruction) -> bool {
    let name = instruction.opcode.name;
    let is_mask = |role| instruction.register(role).is_some_and(|it| it.overlaps(Register::EXEC));
    instruction.is(Trait::Compare)
        || name.starts_with("S_AND_SAVEEXEC")
        || (name.starts_with("S_AND_B") && (is_mask(Role::Src0) || is_mask(Role::Src1)))
        || (name.starts_with("S_ANDN2_B") && is_mask(Role::Src0))
}

/// By instruction: whether the lane mask seems to be the one that the wave began with. A wrong guess
/// costs only precision.
pub(super) fn under_first_mask(draft: &Draft<'_>) -> Vec<bool> {
    let (cfg, exec) = (&draft.function.cfg, slot(Register::EXEC));
    let (mut is_whole, mut ends) = (vec![false; draft.id_count()], vec![None; cfg.len()]);
    for &block in cfg.order() {
        let earlier = cfg.predecessors(block).find_map(|it: BlockId| ends[it.index()].clone());
        // The scalar registers that hold it.
        let mut holders: SmallVec<[_; 4]> = earlier.unwrap_or_else(|| [exec].into_iter().collect());
        for id in draft.block(block) {
            let instruction = &draft[id];
            is_whole[id.index()] = holders.contains(&exec);
            if !instruction.is(Trait::Salu | Trait::Compare) {
                continue;
            }
            let name = instruction.opcode.name;
            let holds = |role| match instruction.value(role) {
                Some(Value::Register(source)) => holders.contains(&slot(source)),
                other => other == Some(Value::Constant(-1)),
            };
            let passes_on = (name.starts_with("S_MOV_B") || name.starts_with("S_OR_"))
                && (holds(Role::Src0) || holds(Role::Src1));
            for place in instruction.destinations().map(slot) {
                let is_saved = place != exec && name.contains("SAVEEXEC");
                holders.retain(|it| *it != place);
                holders.extend(
                    (if is_saved { is_whole[id.index()] } else { passes_on }).then_some(place),
                );
            }
        }
        ends[block.index()] = Some(holders);
    }
    is_whole
}
