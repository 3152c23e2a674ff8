//! The hazard pass: NOPs and the other fixes for what the hardware does not interlock.
//!
//! Each [`Rule`] is a record. At each instruction the pass asks which rules it may break (`index`),
//! searches backwards for their producers (`matcher`, or `special` and its siblings for the few that
//! need code), and applies the cures.

mod clock;
mod credit;
mod index;
mod lane_mask;
mod matcher;
mod rewrites;
mod rule;
mod search;
mod sgpr;
mod special;
mod walk;
mod windows;

use std::collections::BTreeMap;

use enumset::EnumSet;
use itertools::Itertools;

pub(crate) use self::credit::{is_fix, is_wait_or_fix, services};
use self::index::Index;
#[cfg(test)]
pub(crate) use self::rule::Distance;
use self::rule::Special;
pub(crate) use self::rule::{Asker, Cure, Measure, Rule};
use self::search::{Search, Surroundings};
pub(crate) use self::windows::Windows;
use super::evidence::Breach;
use crate::engine::Policy;
use crate::flow::{BlockId, Draft, Function, InstrId, Patch, Place};
use crate::ir::{Compiler, Synthetic};
use crate::isa::{Counter, Depctr, DepctrField, Register, Role, Trait, WaitForm};

/// One breach of a rule.
#[derive(Clone, Debug)]
pub(crate) struct Hazard {
    pub rule: &'static Rule,
    /// Whose reading of the rule this is.
    pub asker: Asker,
    pub producer: Option<InstrId>,
    pub consumer: InstrId,
    pub register: Option<Register>,
    pub needed: u32,
    pub present: u32,
    /// How much of that is time in which the matrix unit holds the wave up.
    pub stalled: u32,
    /// The blocks from the producer's to the consumer's; may be empty if that is one block.
    pub path: Vec<BlockId>,
}

impl Hazard {
    fn at(rule: &'static Rule, consumer: InstrId) -> Self {
        Self {
            rule,
            asker: Asker::Llvm,
            producer: None,
            consumer,
            register: None,
            needed: 1,
            present: 0,
            stalled: 0,
            path: Vec::new(),
        }
    }

    pub fn shortfall(&self) -> u32 {
        self.needed.saturating_sub(self.present)
    }

    fn worse(self, other: Self) -> Self {
        if other.shortfall() > self.shortfall() { other } else { self }
    }

    pub fn breach<'a>(&self, draft: &'a Draft<'_>) -> Breach<'a> {
        let producer = self.producer.map(|id| &draft[id]);
        Breach { target: draft.target(), producer, consumer: &draft[self.consumer] }
    }

    /// The instructions from the producer to the consumer, without either.
    pub fn between(&self, draft: &Draft<'_>) -> Vec<InstrId> {
        let Some(producer) = self.producer else { return Vec::new() };
        let before_consumer = draft.preceding(Place::Before(self.consumer));
        let mut backwards = match &self.path[..] {
            [_, inner @ .., _] => {
                let inner =
                    inner.iter().rev().flat_map(|block| draft.preceding(Place::End(*block)));
                let last = draft
                    .preceding(Place::End(draft.block_of(producer)))
                    .take_while(|id| *id != producer);
                before_consumer.chain(inner).chain(last).collect_vec()
            }
            _ => before_consumer.take_while(|id| *id != producer).collect(),
        };
        backwards.reverse();
        backwards
    }
}

/// What the pass did, and why.
#[derive(Clone, Debug, Default)]
pub(crate) struct HazardRecord {
    /// By the instruction that was inserted or changed.
    pub fixes: BTreeMap<InstrId, Vec<Hazard>>,
    /// Every breach that it met, each as it stood at the time.
    pub found: Vec<Hazard>,
}

/// Whose rules a policy follows in this function.
pub(crate) fn askers(policy: Policy, function: &Function) -> EnumSet<Asker> {
    match (policy, function.listing.compiler) {
        (Policy::Llvm22, _) => Asker::Llvm.into(),
        (Policy::Aco2019, _) => Asker::Aco2019.into(),
        (Policy::Tight, _) => Asker::MODEL,
        (_, Compiler::Llvm) => Asker::MODEL | Asker::Llvm,
        (_, Compiler::Aco) => Asker::MODEL | Asker::Aco,
    }
}

/// Cures every breach of these askers' rules.
pub(crate) fn insert(draft: &mut Draft<'_>, askers: EnumSet<Asker>) -> HazardRecord {
    let function = draft.function;
    let surroundings = Surroundings::of(function);
    let mut pass = HazardPass {
        rewrites: !surroundings.is_text,
        index: Index::new(function, askers),
        record: HazardRecord::default(),
        draft,
        askers,
        surroundings,
    };
    for block in function.block_ids() {
        crate::cancel::checkpoint();
        pass.index.enter(pass.draft, block);
        let mut cursor = pass.draft.first(block);
        while let Some(id) = cursor {
            pass.guard(id);
            cursor = pass.draft.next(id);
        }
    }
    pass.wait_for_watched_sgprs();
    pass.record
}

struct HazardPass<'a, 'f> {
    draft: &'a mut Draft<'f>,
    askers: EnumSet<Asker>,
    /// Whether to act as a compiler, which moves and rewrites what is there.
    rewrites: bool,
    surroundings: Surroundings,
    index: Index,
    record: HazardRecord,
}

impl<'f> HazardPass<'_, 'f> {
    fn search(&self, asker: Asker) -> Search<'_, 'f> {
        Search::new(self.draft, &self.surroundings, asker, !self.rewrites || asker != Asker::Llvm)
    }

    /// The worst breach among the askers; the hardware's, where it is as bad as any.
    fn check(&self, rule: &'static Rule, id: InstrId) -> Option<Hazard> {
        (rule.asked_by & self.askers)
            .iter()
            .filter_map(|asker| self.search(asker).check(rule, id))
            .reduce(Hazard::worse)
            .filter(|hazard| !self.is_allowed(hazard))
    }

    fn is_allowed(&self, hazard: &Hazard) -> bool {
        self.draft.function.allows(hazard.consumer, &hazard.rule.name)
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
            padded
                .sort_by_key(|hazard| (std::cmp::Reverse(hazard.shortfall()), hazard.asker as u8));
            self.pad(id, &padded);
            self.record.found.extend(padded);
        }
    }

    fn pad(&mut self, id: InstrId, hazards: &[Hazard]) {
        const LONGEST_IN_BUNDLE: u32 = 8;
        let longest = if self.draft[id].is(Trait::Bundled) {
            LONGEST_IN_BUNDLE
        } else {
            self.draft.target().longest_nop()
        };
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
            self.surroundings.dead_ends.forget();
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
            (Cure::Rewrite, Some(Special::Shift64)) => return self.move_shift_amount(hazard),
            (Cure::Rewrite, Some(Special::MaskWrite)) => return self.wait_after_mask_write(hazard),
            (Cure::Rewrite, _) => return self.adjust_priority(hazard),
        };
        let place = self.place_before(consumer);
        for _ in 0..copies {
            self.add(place, synthetic, hazard);
        }
    }

    /// In assembly, a clause or a delay hint stays with the instruction that it is for.
    fn place_before(&self, id: InstrId) -> Place {
        if self.rewrites { Place::Before(id) } else { self.draft.ahead_of_hints(Place::Before(id)) }
    }

    fn set_field(&mut self, role: Role, value: u32, hazard: &Hazard) {
        self.draft.patch(hazard.consumer, Patch::Field(role, value));
        self.credit(hazard.consumer, hazard);
    }

    fn add(&mut self, place: Place, synthetic: Synthetic, hazard: &Hazard) -> InstrId {
        let id = self.draft.insert(place, synthetic);
        self.credit(id, hazard);
        id
    }

    fn credit(&mut self, fix: InstrId, hazard: &Hazard) {
        self.record.fixes.entry(fix).or_default().push(hazard.clone());
    }
}
