//! One run of the pass: what it is asked to do, and what it has decided so far.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::demands::ScalarLoads;
use super::flush::Flushes;
use super::{FlushDecision, Need, Rules, Scoreboard};
use crate::flow::solver::Solution;
use crate::flow::{BlockId, Draft, InstrId, Place};
use crate::ir::Synthetic;
use crate::isa::Transfer;
use crate::model::WaitRule;

/// Only `Compile` weakens or drops a wait. The others also work on assembly, which lacks address
/// spaces, alias scopes and soft waits, and differ in what they assume of those.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Task<'a> {
    /// As the compiler: merge, weaken and drop waits, and add what belongs at entries and exits.
    Compile,
    /// Assume the best, and add whatever is still missing.
    Complete,
    /// Assume the worst, and add what these instructions then need.
    Cure(&'a FxHashSet<InstrId>),
    /// Assume the worst and add nothing: only keep the scoreboard.
    Observe,
}

/// An inserted instruction that is no wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Addition {
    pub rule: WaitRule,
    pub cause: Option<InstrId>,
}

/// What the pass decided, and why.
#[derive(Clone, Debug)]
pub(crate) struct WaitRecord<'f> {
    pub rules: Rules<'f>,
    pub scoreboards: Solution<Scoreboard>,
    /// By the instruction that does the waiting, whether it was in the file or not.
    pub needs: FxHashMap<InstrId, Vec<Need>>,
    pub additions: BTreeMap<InstrId, Addition>,
    /// By preheader.
    pub flushes: BTreeMap<BlockId, FlushDecision>,
    /// Unless it compiles, the needs that the code did not meet.
    pub missing: Vec<Need>,
}

pub(super) struct WaitPass<'a, 'f> {
    pub rules: Rules<'f>,
    pub task: Task<'a>,
    pub draft: &'a mut Draft<'f>,
    pub record: WaitRecord<'f>,
    pub scalar_loads: ScalarLoads,
    pub flushes: Flushes,
    /// The soft waits that have had nothing to do so far. They go once no round can change that.
    pub idle_fences: FxHashSet<InstrId>,
    /// The waits that each `WAIT_ASYNCMARK` has been given on gfx125x's own counters.
    pub transfer_waits: BTreeMap<(InstrId, Transfer), InstrId>,
    /// The ends of the program that stores may outlive, and the newest such store.
    pub ends_with_stores: BTreeMap<InstrId, Option<InstrId>>,
}

impl<'a, 'f> WaitPass<'a, 'f> {
    pub fn new(draft: &'a mut Draft<'f>, mut rules: Rules<'f>, task: Task<'a>) -> Self {
        rules.lenient = rules.function.is_assembly() && matches!(task, Task::Complete);
        rules.force_zero &= !matches!(task, Task::Observe);
        let (scoreboards, needs, additions, flushes, missing) = Default::default();
        let record = WaitRecord { rules, scoreboards, needs, additions, flushes, missing };
        let (scalar_loads, flushes, ends_with_stores) = Default::default();
        let (idle_fences, transfer_waits) = Default::default();
        Self {
            rules,
            task,
            draft,
            record,
            scalar_loads,
            flushes,
            idle_fences,
            transfer_waits,
            ends_with_stores,
        }
    }

    pub fn compiles(&self) -> bool {
        matches!(self.task, Task::Compile)
    }

    pub fn may_add(&self, rule: WaitRule, consumer: InstrId) -> bool {
        let is_wanted = || {
            !self.rules.function.allows(consumer, &rule.text().name)
                && !self.draft.is_cleared(consumer)
        };
        match self.task {
            Task::Compile => true,
            Task::Observe => false,
            _ if rule == WaitRule::ForceZero => true,
            Task::Complete => is_wanted(),
            Task::Cure(chosen) => chosen.contains(&consumer) && is_wanted(),
        }
    }

    pub fn add_other(
        &mut self,
        place: Place,
        synthetic: Synthetic,
        rule: WaitRule,
        cause: Option<InstrId>,
    ) {
        let id = self.draft.insert(place, synthetic);
        self.record.additions.insert(id, Addition { rule, cause });
    }
}
