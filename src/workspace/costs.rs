//! What the function's waits cost. Advice and the comparison take many runs of the engine, so they
//! are worked out when they are first looked at.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::host::Host;
use super::job::Token;
use crate::engine::advice::{Advice, advise};
use crate::engine::compare::{Outcome, compare};
use crate::explain::comparison::Difference;
use crate::explain::{Explainer, comparison};
use crate::flow::BlockId;
use crate::ir::SourceLine;
use crate::load::triton;
use crate::model::occupancy::{Occupancy, Overrides};
use crate::model::stalls;
use crate::model::stalls::{Estimate, LoopCost, Time};
use crate::timeline::{RowId, Timeline};

pub(crate) struct Costs {
    pub estimate: Arc<Estimate>,
    /// The time of each line of the source that has any, the costliest first.
    pub lines: Vec<(SourceLine, Time)>,
    /// The costliest first.
    pub loops: Vec<LoopCost>,
    /// With the cycles that each loses, the worst first.
    pub worst: Vec<(RowId, f64)>,
    /// Their sum.
    pub lost: f64,
    /// Whether those come from a thread trace.
    pub is_measured: bool,
    /// The files of that trace's waves.
    pub waves: Vec<PathBuf>,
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
    pub(super) advice: Advice,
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
    pub(super) fn new(host: &Arc<dyn Host>, timeline: &Timeline) -> Self {
        let (draft, function) = (timeline.draft(), timeline.function());
        let estimate = timeline.estimate().clone();
        let ranking = stalls::worst_first(draft, &estimate);
        let worst = ranking.iter().map(|(id, lost)| (timeline.rows.of(*id), *lost)).collect_vec();
        let mut loops = estimate.loops(function);
        loops.sort_by(|a, b| b.cycles.total_cmp(&a.cycles));
        let is_measured = ranking.iter().any(|(id, _)| function.measured(*id).is_some());
        let code = Path::new(&function.listing.name);
        let launch = triton_launch(host, code);
        let overrides = launch.filter(|launch| launch.name == function.name).map(|launch| {
            Overrides::default().launched(launch.num_warps, launch.shared, &function.target)
        });
        Self {
            is_measured,
            waves: if is_measured { host.waves_beside(code) } else { Vec::new() },
            lost: worst.iter().map(|(_, lost)| lost).sum(),
            ranks: worst.iter().enumerate().map(|(rank, (row, _))| (*row, rank)).collect(),
            occupancy: Occupancy::of(function, overrides.unwrap_or_default()),
            tips: OnceLock::new(),
            columns: OnceLock::new(),
            lines: estimate.source_lines(draft),
            estimate,
            loops,
            worst,
        }
    }

    /// A row's place in [`Self::worst`].
    pub fn rank(&self, row: RowId) -> Option<usize> {
        self.ranks.get(&row).copied()
    }

    /// The greatest gain first, once [`Self::find_tips`] has run.
    pub fn tips(&self) -> Option<&[Tip]> {
        self.tips.get().map(Vec::as_slice)
    }

    /// Once [`Self::compare`] has run.
    pub fn columns(&self) -> Option<&[Column]> {
        self.columns.get().map(Vec::as_slice)
    }

    /// A job that takes over from a cancelled one waits for its result, and does not start again.
    pub fn find_tips(&self, timeline: &Timeline) -> &[Tip] {
        self.tips.get_or_init(|| {
            let explainer = Explainer::new(timeline.analysis());
            let tips = advise(timeline.analysis(), &self.estimate).into_iter().map(|advice| Tip {
                row: timeline.rows.of(advice.at),
                kind: advice.remedy.name(),
                gain: advice.gain,
                message: explainer.advice(&advice),
                advice,
            });
            tips.collect()
        })
    }

    pub fn compare(&self, timeline: &Timeline, token: &Token) -> Result<()> {
        let settings = timeline.analysis().settings;
        let outcomes = compare(timeline.function(), settings);
        let is_in_use = |each: &Outcome<'_>| each.policy == Some(settings.policy);
        let baseline = outcomes.iter().find(|each| is_in_use(each)).unwrap_or(&outcomes[0]);
        let column = |outcome: &Outcome<'_>| {
            token.check()?;
            let (waits, nop_states) = outcome.tally();
            Ok(Column {
                name: comparison::name(outcome),
                is_in_use: is_in_use(outcome),
                waits,
                nop_states,
                time: outcome.estimate.total(),
                flushes: comparison::flushes(baseline, outcome),
                differences: comparison::differences(baseline, outcome),
            })
        };
        let columns = outcomes.iter().map(column).collect::<Result<_>>()?;
        self.columns.get_or_init(|| columns);
        Ok(())
    }
}

fn triton_launch(host: &Arc<dyn Host>, code: &Path) -> Option<triton::Launch> {
    // The code of a thread trace is such a file itself, and can be huge.
    let path = code.with_extension("json");
    host.file(&path).filter(|_| path != code)?;
    serde_json::from_slice(&host.read(&path).ok()?).ok()
}
