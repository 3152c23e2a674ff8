//! One run of the pass: the draft, and a reason for each edit made to it.

use std::collections::BTreeMap;

use crate::compilers::{Habit, Profile};
use crate::flow::{Draft, InstrId, Loop, Patch, Place};
use crate::ir::Synthetic;
use crate::isa::{Role, Trait};
use crate::model::hazards::{Authority, Hazard, Index, Search, Surroundings};
use crate::values::Runs;

/// What the pass did, and why.
#[derive(Clone, Debug, Default)]
pub(crate) struct HazardRecord {
    /// By the instruction that was inserted or changed.
    pub fixes: BTreeMap<InstrId, Vec<Hazard>>,
    /// Every breach that it met, each as it stood at the time.
    pub found: Vec<Hazard>,
    /// Those that it left alone, since no run makes them.
    pub impossible: Vec<Hazard>,
    /// Those that it left alone, since only a release older than the code's own asks for them.
    pub outdated: Vec<Hazard>,
}

pub(super) struct Editor<'a, 'f> {
    pub draft: &'a mut Draft<'f>,
    pub profile: Profile,
    /// Without them, every branch may go either way.
    pub runs: Option<&'a Runs<'f>>,
    /// Whether to act as a compiler, which moves and rewrites what is there.
    pub rewrites: bool,
    pub surroundings: Surroundings,
    pub index: Index,
    pub record: HazardRecord,
}

impl<'a, 'f> Editor<'a, 'f> {
    pub fn new(draft: &'a mut Draft<'f>, profile: Profile, runs: Option<&'a Runs<'f>>) -> Self {
        let function = draft.function;
        Self {
            draft,
            profile,
            runs,
            rewrites: !function.is_assembly(),
            surroundings: Surroundings::of(function),
            index: Index::new(function, profile.hazards),
            record: HazardRecord::default(),
        }
    }

    pub fn search(&self, authority: Authority) -> Search<'_, 'f> {
        let accepts_any_cure = !self.rewrites || !Authority::LLVM.contains(authority);
        Search::new(self.draft, &self.surroundings, authority, accepts_any_cure)
    }

    pub fn is_allowed(&self, hazard: &Hazard) -> bool {
        self.draft.function.allows(hazard.consumer, &hazard.rule.name)
    }

    /// Whether only a profile asks for it that is older than the compiler of this assembly.
    pub fn is_outdated(&self, hazard: &Hazard) -> bool {
        self.profile.is_outdated
            && !self.rewrites
            && hazard.authority != Authority::Hardware
            && !hazard.rule.asked_by.is_disjoint(Authority::LLVM)
    }

    /// The end of the block before the outermost loop around the consumer that has no producer.
    pub fn place_before_loops(&self, hazard: &Hazard) -> Option<Place> {
        let hoists = self.profile.habits.contains(Habit::HoistsVNops) && self.rewrites;
        let (draft, cfg) = (&*self.draft, &self.draft.function.cfg);
        let search = self.search(hazard.authority);
        let has_producer = |each: &Loop| {
            let mut code =
                cfg.loops().blocks(each, cfg).into_iter().flat_map(|block| draft.block(block));
            code.any(|id| {
                id != hazard.consumer && search.could_clash(hazard.rule, id, hazard.consumer)
            })
        };
        let around = cfg.loops().around(draft.block_of(hazard.consumer));
        let free =
            around.take_while(|each| hoists && hazard.rule.llvm.hoists && !has_producer(each));
        let preheader = free.last()?.preheader?;
        let terminator = draft.block(preheader).find(|id| draft[*id].is(Trait::Terminator));
        Some(terminator.map_or(Place::End(preheader), Place::Before))
    }

    /// In assembly, a clause or a delay hint stays with the instruction that it is for.
    pub fn place_before(&self, id: InstrId) -> Place {
        if self.rewrites { Place::Before(id) } else { self.draft.ahead_of_hints(Place::Before(id)) }
    }

    pub fn set_field(&mut self, role: Role, value: u32, hazard: &Hazard) {
        self.draft.patch(hazard.consumer, Patch::Field(role, value));
        self.note_reason(hazard.consumer, hazard);
    }

    pub fn add(&mut self, place: Place, synthetic: Synthetic, hazard: &Hazard) -> InstrId {
        let id = self.draft.insert(place, synthetic);
        self.note_reason(id, hazard);
        id
    }

    pub fn note_reason(&mut self, fix: InstrId, hazard: &Hazard) {
        self.record.fixes.entry(fix).or_default().push(hazard.clone());
    }
}
