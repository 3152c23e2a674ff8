//! The stages that edit: the compiler's passes and the model's repairs, as a profile combines them.

use enumset::EnumSet;
use rustc_hash::FxHashSet;

use super::{Pass, Settings, sharing, tight};
use crate::compilers::hazards::HazardRecord;
use crate::compilers::waits::{Rules, Task, Visit, WaitRecord};
use crate::compilers::{Habit, Profile, RegisterWaits, hazards, waits};
use crate::flow::{Draft, Function, InstrId};
use crate::model::hardware;
use crate::values::Runs;

/// The edits, and why each was made.
pub(super) struct Insertion<'f> {
    pub draft: Draft<'f>,
    pub waits: WaitRecord<'f>,
    pub hazards: HazardRecord,
}

/// The settings, resolved for one function.
pub(super) struct Passes<'f> {
    rules: Rules<'f>,
    chosen: EnumSet<Pass>,
}

/// MIR is compiled, and assembly is cured.
fn first_task<'a>(function: &Function, unguarded: &'a FxHashSet<InstrId>) -> Task<'a> {
    if function.is_assembly() { Task::Cure(unguarded) } else { Task::Compile }
}

impl<'f> Passes<'f> {
    pub fn new(function: &'f Function, settings: Settings) -> Self {
        let rules = Rules::new(function, settings.policy.profile(function), settings.switches());
        Self { rules, chosen: settings.passes }
    }

    pub fn profile(&self) -> Profile {
        self.rules.profile
    }

    /// `unguarded` has the instructions of assembly that are to get a wait.
    pub fn run(
        &self,
        mut draft: Draft<'f>,
        unguarded: &FxHashSet<InstrId>,
        has_lds_cures: bool,
        runs: Option<&Runs<'f>>,
    ) -> Insertion<'f> {
        draft.names_counts |= self.profile().habits.contains(Habit::NamesCounts);
        let mut waits = match self.chosen.contains(Pass::Waits) {
            true => self.place_waits(&mut draft, unguarded),
            false => self.observe_waits(&mut draft),
        };
        if has_lds_cures && self.chosen.contains(Pass::Waits) {
            sharing::cure(&mut draft);
            waits = WaitRecord { additions: waits.additions, ..self.observe_waits(&mut draft) };
        }
        let has_hazards = self.chosen.contains(Pass::Hazards);
        let hazards = has_hazards.then(|| hazards::cure_possible(&mut draft, self.profile(), runs));
        Insertion { draft, waits, hazards: hazards.unwrap_or_default() }
    }

    fn place_waits(&self, draft: &mut Draft<'f>, unguarded: &FxHashSet<InstrId>) -> WaitRecord<'f> {
        let (task, profile) = (first_task(draft.function, unguarded), self.profile());
        let is_enough = match task {
            Task::Compile => profile.register_waits != RegisterWaits::Model,
            _ => unguarded.is_empty(),
        };
        if is_enough {
            return waits::run(draft, self.rules, task);
        }
        let first = profile.has_wait_pass.then(|| waits::run(draft, self.rules, task));
        match task {
            Task::Compile => tight::complete(draft),
            _ => self.complete_waits(draft),
        }
        let mut record = self.observe_waits(draft);
        record.additions.extend(first.into_iter().flat_map(|first| first.additions));
        record
    }

    /// Adds whatever the model and the compiler's rules still miss.
    pub fn complete_waits(&self, draft: &mut Draft<'f>) {
        match self.profile().register_waits {
            RegisterWaits::Scoreboard => {}
            RegisterWaits::Both => _ = hardware::repair(draft),
            RegisterWaits::Model => tight::complete(draft),
        }
        if self.profile().has_wait_pass {
            waits::run(draft, self.rules, Task::Complete);
        }
    }

    /// The scoreboards and needs of the code as it stands.
    pub fn observe_waits(&self, draft: &mut Draft<'f>) -> WaitRecord<'f> {
        waits::run(draft, self.rules, Task::Observe)
    }

    pub fn visits(&self, draft: Draft<'f>, unguarded: &FxHashSet<InstrId>) -> Vec<Visit> {
        let task = first_task(draft.function, unguarded);
        waits::visits(draft, self.rules, task)
    }
}
