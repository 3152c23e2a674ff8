//! What the pass adds at a function's entry and exits, apart from the fixed point.

use itertools::Itertools;

use super::event::Event;
use super::guard::{ENTRY_GUARD, lacks_entry_guard};
use super::need::Needs;
use super::pass::WaitPass;
use super::scoreboard::Scoreboard;
use crate::compilers::profile::Bug;
use crate::flow::{BlockId, InstrId, Place};
use crate::ir::{Instruction, Synthetic};
use crate::isa::{Counter, Feature, File, Generation, Trait, Traits, WaitForm};
use crate::model::{WaitRule, occupancy};

impl WaitPass<'_, '_> {
    /// The counters that a callee drains on entry, since it cannot know what its caller left.
    pub(super) fn entry_needs(&self, consumer: InstrId) -> Vec<super::Need> {
        let target = self.rules.target;
        let absent = |counter: &Counter| {
            target.has_split_counters()
                && !target.has(Feature::ImageInsts)
                && matches!(counter, Counter::Export | Counter::Sample | Counter::Bvh)
        };
        let counters =
            self.rules.drain().iter().map(|(counter, _)| counter).filter(|each| !absent(each));
        let mut needs = Needs::new(target, consumer);
        needs.drain(&Scoreboard::default(), counters, WaitRule::FunctionEntry);
        needs.list
    }

    /// The start of the entry block, after any meta instructions.
    fn entry_place(&self) -> Place {
        let first = self.draft.block(BlockId::ENTRY).find(|id| !self.draft[*id].is(Trait::Meta));
        first.map_or(Place::End(BlockId::ENTRY), Place::Before)
    }

    pub(super) fn add_entry_waits(&mut self) {
        let (place, target) = (self.entry_place(), self.rules.target);
        let wait = super::need::wait_for(&self.entry_needs(InstrId(0)));
        for synthetic in Synthetic::waits(wait, target) {
            let id = self.draft.insert(place, synthetic);
            let form = self.draft[id].wait_form().unwrap_or(WaitForm::Idle);
            let needs =
                self.entry_needs(id).into_iter().filter(|need| form.carries(need.counter, target));
            self.record.needs.insert(id, needs.collect());
        }
    }

    /// Notes whether this end of the program could let its VGPRs go while its stores finish.
    /// As in LLVM, a wait directly before it has not been applied to `board` yet.
    pub(super) fn note_program_end(&mut self, board: &Scoreboard, id: InstrId) {
        let stores = &board.brackets[Counter::Store];
        if stores.events.contains(Event::ScratchStore) {
            if !self.rules.has(Bug::ScratchStoreInLoopMissed) {
                self.ends_with_stores.remove(&id);
            }
        } else if stores.pending() > 0 {
            self.ends_with_stores.insert(id, stores.newest);
        }
    }

    pub(super) fn finish_exits(&mut self) {
        if self.rules.target.has(Feature::ScalarStores) {
            self.write_back_scalar_stores();
        }
        if self.rules.expert {
            self.switch_expert_mode();
        }
        if !self.rules.unoptimised {
            self.release_vgprs();
        }
        if !self.rules.has(Bug::EntryUnguarded) && lacks_entry_guard(self.draft) {
            let place = self.draft.start(BlockId::ENTRY);
            for synthetic in ENTRY_GUARD {
                self.add_other(place, synthetic, WaitRule::EntryUnguarded, None);
            }
        }
    }

    fn with_trait(&self, wanted: impl Into<Traits> + Copy) -> Vec<InstrId> {
        self.draft.ids().filter(|id| self.draft[*id].is(wanted)).collect_vec()
    }

    fn write_back_scalar_stores(&mut self) {
        let sees_all = !self.rules.has(Bug::BundledScalarStoreMissed);
        let is_seen = |each: &Instruction, wanted: Traits| {
            each.is(wanted) && (sees_all || !each.is(Trait::Bundled))
        };
        let mut code = self.rules.function.instructions.iter();
        let Some(store) = code.position(|each| is_seen(each, Trait::ScalarStore.into())) else {
            return;
        };
        for exit in self.with_trait(Trait::EndProgram | Trait::ReturnToEpilog) {
            let matters = |id: &InstrId| {
                is_seen(&self.draft[*id], Trait::ScalarStore | Trait::DcacheWriteback)
            };
            let last = self.draft.preceding(Place::Before(exit)).find(matters);
            if last.is_none_or(|last| self.draft[last].is(Trait::ScalarStore)) {
                self.add_other(
                    Place::Before(exit),
                    Synthetic::DcacheWriteback,
                    WaitRule::ScalarWriteback,
                    Some(InstrId(store as u32)),
                );
            }
        }
    }

    /// Callers and callees may be built without expert scheduling, so it is off between functions.
    fn switch_expert_mode(&mut self) {
        let mut switches = vec![(self.entry_place(), true)];
        for id in self.with_trait(Trait::Call | Trait::Return) {
            if !self.draft[id].is(Trait::EndProgram) {
                switches.push((Place::Before(id), false));
            }
            if self.draft[id].is(Trait::Call) {
                switches.push((self.draft.after(id), true));
            }
        }
        for (place, on) in switches {
            self.add_other(place, Synthetic::SetExpertMode(on), WaitRule::ExpertMode, None);
        }
    }

    fn release_vgprs(&mut self) {
        let (function, target) = (self.rules.function, self.rules.target);
        if function.attributes.dynamic_vgprs {
            for end in self.with_trait(Trait::EndProgram) {
                self.add_other(
                    Place::Before(end),
                    Synthetic::ReleaseVgprs,
                    WaitRule::DynamicVgprs,
                    None,
                );
            }
            return;
        }
        if target.generation() < Generation::Gfx11 || self.ends_with_stores.is_empty() {
            return;
        }
        let used = occupancy::registers_named(function, File::Vgpr);
        if function.attributes.has_calls
            || occupancy::waves_by_vgprs(used, target) < target.processor.max_waves
        {
            for (end, store) in std::mem::take(&mut self.ends_with_stores) {
                let is_recent =
                    target.has(Feature::Gfx1250Insts) || target.has(Feature::Gfx13Insts);
                let nop = (!is_recent).then_some(Synthetic::Nop(1));
                for synthetic in nop.into_iter().chain([Synthetic::DeallocMessage]) {
                    self.add_other(Place::Before(end), synthetic, WaitRule::DeallocVgprs, store);
                }
            }
        }
    }
}
