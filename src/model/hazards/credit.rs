//! Finds out what each NOP or hazard wait in the code is there for.
//!
//! All of them are taken out. Then, wherever a rule is broken, the nearest one that helps is put
//! back, as short as it can be. What stays out was needless; so of two alike, just one is.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Hazard;
use super::index::Index;
use super::rule::{Asker, Cure};
use super::search::{Search, Surroundings};
use super::sgpr::Watches;
use crate::flow::{Draft, InstrId, Place};
use crate::ir::{Instruction, Synthetic};
use crate::isa::{Counter, Register, Role, Trait, WaitForm};

/// What one fix does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Service {
    /// The hazards that it helps to cure, as they would be without it.
    pub hazards: Vec<Hazard>,
    /// For an `s_nop`, how many of its wait states are needed.
    pub states: u32,
}

/// Whether this instruction can have no purpose but to cure a hazard.
pub(crate) fn is_fix(instruction: &Instruction) -> bool {
    let is_null_move = instruction.is(Trait::ScalarMove)
        && instruction.register(Role::ScalarDst) == Some(Register::NULL);
    instruction.is(Trait::Nop | Trait::VNop) || instruction.depctr().is_some() || is_null_move
}

pub(crate) fn is_wait_or_fix(instruction: &Instruction) -> bool {
    instruction.wait_form().is_some() || is_fix(instruction)
}

/// Whether it may cure one, besides whatever else it does.
pub(super) fn may_be_fix(instruction: &Instruction) -> bool {
    let is_idle_move = instruction.is(Trait::VectorMove)
        && instruction.register(Role::Dst) == instruction.register(Role::Src0);
    is_fix(instruction)
        || is_idle_move
        || instruction.wait_form() == Some(WaitForm::WithRegister(Counter::Store))
}

/// A service for every fix in `full`, and for every other instruction that turns out to be one.
pub(crate) fn services(full: &Draft<'_>) -> BTreeMap<InstrId, Service> {
    let fixes = full.ids().filter(|id| may_be_fix(&full[*id])).collect_vec();
    if fixes.is_empty() {
        return BTreeMap::new();
    }
    let mut audit = Audit {
        full,
        bare: full.clone(),
        services: BTreeMap::new(),
        surroundings: Surroundings::of(full.function),
    };
    for &id in &fixes {
        audit.bare.remove(id);
    }
    audit.restore_for(Asker::Hardware.into());
    audit.restore_for(Asker::Unproven | Asker::Llvm | Asker::Aco);
    for (id, hazard) in Watches::solve(full).iter().flat_map(|watches| watches.credit_waits(full)) {
        audit.services.entry(id).or_default().hazards.push(hazard);
    }
    for id in fixes.into_iter().filter(|id| is_fix(&full[*id])) {
        audit.services.entry(id).or_default();
    }
    audit.services
}

struct Audit<'a, 'f> {
    full: &'a Draft<'f>,
    bare: Draft<'f>,
    services: BTreeMap<InstrId, Service>,
    surroundings: Surroundings,
}

impl Audit<'_, '_> {
    fn restore_for(&mut self, askers: enumset::EnumSet<Asker>) {
        let mut index = Index::new(self.full.function, askers);
        for block in self.full.function.block_ids() {
            crate::cancel::checkpoint();
            index.enter(self.full, block);
            for id in self.full.block(block) {
                // If it is put back, it may be a producer too.
                if may_be_fix(&self.full[id]) {
                    index.note(&self.full[id]);
                    continue;
                }
                for rule in index.candidates(&self.full[id]) {
                    for asker in rule.asked_by & askers {
                        let find = |audit: &Self| audit.search(asker).check(rule, id);
                        while let Some(hazard) = find(self) {
                            let fixes = self.fixes_near(&hazard);
                            if !fixes.into_iter().any(|fix| self.try_restore(fix, &hazard, find)) {
                                break;
                            }
                        }
                    }
                }
                index.advance(&self.full[id]);
            }
        }
    }

    fn search(&self, asker: Asker) -> Search<'_, '_> {
        Search::new(
            &self.bare,
            &self.surroundings,
            asker,
            Asker::MODEL.contains(asker) || self.surroundings.is_text,
        )
    }

    /// The fixes that could help, the nearest to the consumer first.
    fn fixes_near(&self, hazard: &Hazard) -> Vec<InstrId> {
        let full = self.full;
        let is_idle = |id: &InstrId| {
            may_be_fix(&full[*id])
                || full[*id].is_filler()
                || full[*id].is(Trait::SetPriority)
                || full[*id].wait_form().is_some()
        };
        let mut near = match hazard.producer {
            Some(_) => hazard.between(full).into_iter().rev().collect_vec(),
            None => full.preceding(Place::Before(hazard.consumer)).take_while(is_idle).collect(),
        };
        if matches!(hazard.rule.cure, Cure::Rewrite | Cure::SourceWaitAround) {
            near.extend(
                full.following(full.after(hazard.consumer))
                    .filter(|id| may_be_fix(&full[*id]))
                    .take(2),
            );
        }
        near.retain(|id| may_be_fix(&full[*id]));
        near
    }

    /// Puts back as much of `fix` as helps against `hazard`; false if none does.
    fn try_restore(
        &mut self,
        fix: InstrId,
        hazard: &Hazard,
        find: impl Fn(&Self) -> Option<Hazard>,
    ) -> bool {
        let granted = self.services.get(&fix).map_or(0, |service| service.states);
        let states = self.full[fix].wait_states().min(granted + hazard.shortfall());
        if states == granted {
            return false;
        }
        if granted == 0 {
            let next =
                self.full.following(self.full.after(fix)).find(|id| !self.bare.is_removed(*id));
            self.bare.restore(fix, next.map_or(Place::End(self.full.block_of(fix)), Place::Before));
            if self.full[fix].is(Trait::VectorMove | Trait::ScalarMove) {
                self.surroundings.dead_ends.forget();
            }
        }
        self.set_states(fix, states);
        let is_unchanged = |now: Hazard| {
            (now.producer, now.present, &now.path)
                == (hazard.producer, hazard.present, &hazard.path)
        };
        // A pair of fixes around the consumer helps only together.
        if find(self).is_some_and(is_unchanged)
            && !matches!(hazard.rule.cure, Cure::SourceWaitAround)
            && !self.is_pause(fix, hazard)
        {
            if granted == 0 {
                self.bare.remove(fix)
            } else {
                self.set_states(fix, granted)
            }
            return false;
        }
        let service = self.services.entry(fix).or_default();
        service.states = states;
        service.hazards.push(hazard.clone());
        true
    }

    /// The NOPs of a rewrite are not measured as a distance.
    fn is_pause(&self, fix: InstrId, hazard: &Hazard) -> bool {
        matches!(hazard.rule.cure, Cure::Rewrite)
            && hazard.producer.is_none()
            && self.full[fix].is(Trait::Nop)
    }

    fn set_states(&mut self, fix: InstrId, states: u32) {
        if self.full[fix].is(Trait::Nop) {
            self.bare.replace(fix, Synthetic::Nop(states));
        }
    }
}
