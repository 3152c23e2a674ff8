//! What the function's waits cost. Advice and the comparison take many runs of the engine, so they
//! are worked out when they are first looked at.

use std::path::Path;
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Subject;
use crate::engine::advice::advise;
use crate::engine::compare::{Outcome, compare};
use crate::explain::comparison::Difference;
use crate::explain::{Explainer, comparison};
use crate::flow::BlockId;
use crate::load::triton;
use crate::model::occupancy::{Occupancy, Overrides};
use crate::model::stalls;
use crate::model::stalls::{Estimate, Time};
use crate::timeline::{RowId, Timeline};

pub(crate) struct Costs {
    pub estimate: Estimate,
    /// With the cycles that each loses, the worst first.
    pub worst: Vec<(RowId, f64)>,
    /// Their sum.
    pub lost: f64,
    /// Whether those come from a thread trace.
    pub is_measured: bool,
    pub occupancy: Occupancy,
    ranks: FxHashMap<RowId, usize>,
    tips: OnceLock<Vec<Tip>>,
    columns: OnceLock<Vec<Column>>,
}

pub(crate) struct Tip {
    pub row: RowId,
    pub kind: &'static str,
    pub gain: u64,
    pub message: String,
}

/// One policy's outcome, against that of the policy in use.
pub(crate) struct Column {
    pub name: String,
    pub is_in_use: bool,
    pub waits: u32,
    pub nop_states: u32,
    pub time: Time,
    pub flushes: Vec<(BlockId, String)>,
    pub differences: Vec<Difference>,
}

impl Costs {
    pub(super) fn new(timeline: &Timeline) -> Self {
        let (draft, function) = (timeline.draft(), timeline.function());
        let estimate = Estimate::of(draft);
        let ranking = stalls::worst_first(draft, &estimate);
        let worst = ranking.iter().map(|(id, lost)| (timeline.rows.of(*id), *lost)).collect_vec();
        let launch = triton::Launch::beside(Path::new(&function.listing.name));
        let overrides = launch.filter(|launch| launch.name == function.name).map(|launch| {
            Overrides::default().launched(launch.num_warps, launch.shared, &function.target)
        });
        Self {
            is_measured: ranking.iter().any(|(id, _)| function.measured(*id).is_some()),
            lost: worst.iter().map(|(_, lost)| lost).sum(),
            ranks: worst.iter().enumerate().map(|(rank, (row, _))| (*row, rank)).collect(),
            occupancy: Occupancy::of(function, overrides.unwrap_or_default()),
            tips: OnceLock::new(),
            columns: OnceLock::new(),
            estimate,
            worst,
        }
    }

    /// A row's place in [`Self::worst`].
    pub fn rank(&self, row: RowId) -> Option<usize> {
        self.ranks.get(&row).copied()
    }
}

impl Subject {
    /// The greatest gain first, once [`Self::find_tips`] has run.
    pub fn tips(&self) -> Option<&[Tip]> {
        self.costs.tips.get().map(Vec::as_slice)
    }

    /// Once [`Self::compare`] has run.
    pub fn columns(&self) -> Option<&[Column]> {
        self.costs.columns.get().map(Vec::as_slice)
    }

    pub fn find_tips(&self) {
        self.costs.tips.get_or_init(|| {
            let analysis = self.timeline.analysis();
            let explainer = Explainer::new(analysis);
            let tips = advise(analysis, &self.costs.estimate).into_iter().map(|advice| Tip {
                row: self.timeline.rows.of(advice.at),
                kind: advice.remedy.name(),
                gain: advice.gain,
                message: explainer.advice(&advice),
            });
            tips.collect()
        });
    }

    pub fn compare(&self) {
        self.costs.columns.get_or_init(|| {
            let settings = self.recipe.settings;
            let outcomes = compare(self.function(), settings);
            let is_in_use = |each: &Outcome<'_>| each.policy == Some(settings.policy);
            let baseline = outcomes.iter().find(|each| is_in_use(each)).unwrap_or(&outcomes[0]);
            let column = |outcome: &Outcome<'_>| {
                let (waits, nop_states) = outcome.tally();
                Column {
                    name: comparison::name(outcome),
                    is_in_use: is_in_use(outcome),
                    waits,
                    nop_states,
                    time: outcome.estimate.total(),
                    flushes: comparison::flushes(baseline, outcome),
                    differences: comparison::differences(baseline, outcome),
                }
            };
            outcomes.iter().map(column).collect()
        });
    }
}
