//! Finds out what each NOP or hazard wait in the code is there for.
//!
//! All of them are taken out. Then, wherever a rule is broken, the nearest one that helps is put
//! back, as short as it can be. What stays out was needless; so of two alike, just one is.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Hazard;
use super::fix::{is_fix, may_be_fix};
use super::index::Index;
use super::rule::{Authority, Cure};
use super::search::{Search, Surroundings};
use super::sgpr::Watches;
use crate::flow::{Draft, InstrId, Place};
use crate::ir::Synthetic;
use crate::isa::Trait;

/// What one fix does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Purpose {
    /// The hazards that it helps to cure, as they would be without it.
    pub hazards: Vec<Hazard>,
    /// For an `s_nop`, how many of its wait states are needed.
    pub states: u32,
}

/// A purpose for every fix in `full`, and for every other instruction that turns out to be one.
pub(crate) fn purposes(full: &Draft<'_>) -> BTreeMap<InstrId, Purpose> {
    let fixes = full.ids().filter(|id| may_be_fix(&full[*id])).collect_vec();
    if fixes.is_empty() {
        return BTreeMap::new();
    }
    let mut audit = Audit {
        full,
        bare: full.clone(),
        purposes: BTreeMap::new(),
        surroundings: Surroundings::of(full.function),
    };
    for &id in &fixes {
        audit.bare.remove(id);
    }
    audit.restore_for(Authority::Hardware.into());
    audit.restore_for(Authority::LLVM | Authority::Unproven | Authority::Aco);
    for (id, hazard) in Watches::solve(full).iter().flat_map(|watches| watches.purposes(full)) {
        audit.purposes.entry(id).or_default().hazards.push(hazard);
    }
    for id in fixes.into_iter().filter(|id| is_fix(&full[*id])) {
        audit.purposes.entry(id).or_default();
    }
    audit.purposes
}

struct Audit<'a, 'f> {
    full: &'a Draft<'f>,
    bare: Draft<'f>,
    purposes: BTreeMap<InstrId, Purpose>,
    surroundings: Surroundings,
}

impl Audit<'_, '_> {
    fn restore_for(&mut self, authorities: enumset::EnumSet<Authority>) {
        let mut index = Index::new(self.full.function, authorities);
        for block in self.full.function.block_ids() {
            index.enter(self.full, block);
            for id in self.full.block(block) {
                // If it is put back, it may be a producer too.
                if may_be_fix(&self.full[id]) {
                    index.note(&self.full[id]);
                    continue;
                }
                for rule in index.candidates(&self.full[id]) {
                    for authority in rule.asked_by & authorities {
                        let find = |audit: &Self| audit.search(authority).check(rule, id);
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

    fn search(&self, authority: Authority) -> Search<'_, '_> {
        Search::new(
            &self.bare,
            &self.surroundings,
            authority,
            Authority::MODEL.contains(authority) || self.full.function.is_assembly(),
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
        let granted = self.purposes.get(&fix).map_or(0, |purpose| purpose.states);
        let states = self.full[fix].wait_states().min(granted + hazard.shortfall());
        if states == granted {
            return false;
        }
        if granted == 0 {
            let next =
                self.full.following(self.full.after(fix)).find(|id| !self.bare.is_removed(*id));
            self.bare.restore(fix, next.map_or(Place::End(self.full.block_of(fix)), Place::Before));
            if self.full[fix].is(Trait::VectorMove | Trait::ScalarMove) {
                self.surroundings.forget_searches();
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
        let purpose = self.purposes.entry(fix).or_default();
        purpose.states = states;
        purpose.hazards.push(hazard.clone());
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
