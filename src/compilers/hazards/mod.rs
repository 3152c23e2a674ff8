//! The hazard pass: holds each instruction against the rules of a profile, and applies the cures.

mod editor;
mod lane_mask;
mod priority;
mod sgpr;
mod shift;

use itertools::Itertools;

use self::editor::Editor;
pub(crate) use self::editor::HazardRecord;
use super::Profile;
use crate::flow::{Draft, InstrId};
use crate::ir::Synthetic;
use crate::isa::{Counter, Depctr, DepctrField, Role, Trait, WaitForm};
use crate::model::hazards::{Cure, Hazard, Rule, Special};
use crate::model::possible::Passage;
use crate::values::Runs;

pub(crate) fn cure(draft: &mut Draft<'_>, profile: Profile) -> HazardRecord {
    cure_possible(draft, profile, None)
}

/// Only what one of `runs` may do.
pub(crate) fn cure_possible<'f>(
    draft: &mut Draft<'f>,
    profile: Profile,
    runs: Option<&Runs<'f>>,
) -> HazardRecord {
    let mut editor = Editor::new(draft, profile, runs);
    for block in editor.draft.function.block_ids() {
        editor.index.enter(editor.draft, block);
        let mut cursor = editor.draft.first(block);
        while let Some(id) = cursor {
            editor.guard(id);
            cursor = editor.draft.next(id);
        }
    }
    editor.wait_for_watched_sgprs();
    editor.record
}

impl Editor<'_, '_> {
    /// The worst breach among the authorities; the hardware's, where it is as bad as any.
    fn check(&mut self, rule: &'static Rule, id: InstrId) -> Option<Hazard> {
        let (mut impossible, mut outdated) = (None, None);
        let breach = |authority| {
            let search = self.search(authority);
            let hazard = search.check(rule, id).filter(|hazard| !self.is_allowed(hazard))?;
            if self.is_outdated(&hazard) {
                outdated.get_or_insert(hazard);
                return None;
            }
            let Some(runs) = self.runs else { return Some(hazard) };
            let possible = search.possible(&hazard, runs);
            impossible.get_or_insert(Hazard { passage: Passage::Impossible, ..hazard });
            possible
        };
        let worst =
            (rule.asked_by & self.profile.hazards).iter().filter_map(breach).reduce(Hazard::worse);
        self.record.impossible.extend(impossible.filter(|_| worst.is_none()));
        self.record.outdated.extend(outdated.filter(|_| worst.is_none()));
        worst
    }

    /// Gives one instruction everything that it needs.
    fn guard(&mut self, id: InstrId) {
        let rules = self.index.candidates(&self.draft[id]);
        if !rules.is_empty() {
            self.enforce(id, &rules);
        }
        self.index.advance(&self.draft[id]);
    }

    fn enforce(&mut self, id: InstrId, rules: &[&'static Rule]) {
        let is_padded = |rule: &&Rule| matches!(rule.cure, Cure::Nop);
        // As in LLVM, the NOPs are counted before the other cures go in, and stand after them.
        let mut padded = rules
            .iter()
            .copied()
            .filter(is_padded)
            .filter_map(|rule| self.check(rule, id))
            .collect_vec();
        for rule in rules.iter().copied().filter(|rule| !is_padded(rule)) {
            if let Some(hazard) = self.check(rule, id) {
                self.cure(&hazard);
                self.record.found.push(hazard);
            }
        }
        if !padded.is_empty() {
            padded.sort_by_key(|hazard| {
                (std::cmp::Reverse(hazard.shortfall()), hazard.authority as u8)
            });
            self.pad(id, &padded);
            self.record.found.extend(padded);
        }
    }

    fn pad(&mut self, id: InstrId, hazards: &[Hazard]) {
        let shorter =
            self.profile.longest_nop_in_bundle.filter(|_| self.draft[id].is(Trait::Bundled));
        let longest = shorter.unwrap_or(self.draft.target().longest_nop());
        let (place, mut missing) = (self.place_before(id), hazards[0].shortfall());
        while missing > 0 {
            let nop = self.draft.insert(place, Synthetic::Nop(missing.min(longest)));
            self.record.fixes.insert(nop, hazards.to_vec());
            missing -= missing.min(longest);
        }
    }

    fn cure(&mut self, hazard: &Hazard) {
        // A move is a producer itself, and a field may stop being a cure.
        if matches!(hazard.rule.cure, Cure::MoveFirstSource | Cure::Field(_)) {
            self.surroundings.forget_searches();
        }
        let (consumer, target) = (hazard.consumer, self.draft.target());
        let draining = |fields: &[DepctrField]| {
            Synthetic::depctr(Depctr::draining(fields.iter().copied(), target))
        };
        let source = self.draft[consumer].register(Role::Src0);
        let (synthetic, copies) = match (&hazard.rule.cure, hazard.rule.special) {
            (Cure::Nop, _) => return,
            (Cure::VNop, _) => (Synthetic::VNop, hazard.shortfall()),
            (Cure::Depctr(fields), _) => (draining(fields), 1),
            (Cure::Idle, _) => (Synthetic::depctr(Depctr::from_bits(0)), 1),
            (Cure::StoreWait, _) => (Synthetic::Wait(WaitForm::WithRegister(Counter::Store), 0), 1),
            (Cure::ScalarNop, _) => (Synthetic::ScalarNop, 1),
            (Cure::MoveFirstSource, _) => {
                (source.map_or(Synthetic::VNop, |from| Synthetic::Move { to: from, from }), 1)
            }
            (Cure::SourceWait, _) if self.draft[consumer].field(Role::WaitVsrc).is_some() => {
                return self.set_field(Role::WaitVsrc, 0, hazard);
            }
            (Cure::SourceWait, _) => (draining(&[DepctrField::VmVsrc]), 1),
            (Cure::SourceWaitAround, _) => {
                self.add(self.draft.after(consumer), draining(&[DepctrField::VmVsrc]), hazard);
                (draining(&[DepctrField::VmVsrc]), 1)
            }
            (Cure::Field(role), _) => return self.set_field(*role, hazard.present, hazard),
            (Cure::Rewrite, Some(Special::Shift64)) => {
                return self.move_shift_amount(hazard, Self::guard);
            }
            (Cure::Rewrite, Some(Special::MaskWrite)) => return self.wait_after_mask_write(hazard),
            (Cure::Rewrite, _) => return self.adjust_priority(hazard),
        };
        let place = self.place_before_loops(hazard).unwrap_or_else(|| self.place_before(consumer));
        for _ in 0..copies {
            self.add(place, synthetic, hazard);
        }
    }
}
