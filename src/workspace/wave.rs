//! A wave of a thread trace, laid along a walk.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::host::Host;
use super::snapshot::Snapshot;
use crate::explain::words::counted;
use crate::flow::{BlockId, InstrId};
use crate::load::thread_trace::Executed;
use crate::timeline::{LONGEST_WALK, Walk};

pub(crate) struct Recording {
    pub name: String,
    route: Vec<BlockId>,
    /// How many of this function's instructions it ran.
    executed: usize,
    /// In the order of the walk.
    by_step: Vec<(usize, Executed)>,
}

impl Recording {
    /// The walk along the path that the first wave with this in its name took.
    pub fn read(host: &Arc<dyn Host>, snapshot: &Snapshot, name: &str) -> Result<(Walk, Self)> {
        let files = &snapshot.costs.waves;
        ensure!(!files.is_empty(), "no recorded waves lie beside this file");
        let file = files.iter().find(|path| wave_name(path).contains(name));
        let file = file.with_context(|| format!("no wave is called {name}; Tab lists them"))?;
        let executed = host.read_wave(file).with_context(|| file.display().to_string())?;
        let (timeline, function) = (&snapshot.timeline, snapshot.function());
        let ids = (0..function.instructions.len() as u32).map(InstrId);
        let ids: FxHashMap<_, _> =
            ids.filter_map(|id| Some((function.measured(id)?.row, id))).collect();
        let own =
            executed.iter().filter_map(|each| Some((*ids.get(&each.row)?, *each))).collect_vec();
        ensure!(!own.is_empty(), "{} ran none of this function", wave_name(file));
        // A new block begins with the first instruction, and wherever the wave does not just go on.
        let block = |id| timeline.draft().block_of(id);
        let later = own.iter().tuple_windows().filter_map(|((from, _), (to, _))| {
            (block(*from) != block(*to) || to <= from).then_some(block(*to))
        });
        let route = [block(own[0].0)].into_iter().chain(later).collect_vec();

        let steps: usize = route.iter().map(|block| timeline.rows.span(*block).len()).sum();
        ensure!(steps <= LONGEST_WALK, "a walk may have {LONGEST_WALK} steps at most");
        let walk = Walk::new(timeline, route.clone());
        let mut due = own.iter().peekable();
        let by_step: Vec<_> = (0..walk.len())
            .filter_map(|step| {
                let id = timeline.rows[walk.row(step)].instruction()?;
                Some((step, due.next_if(|(next, _)| *next == id)?.1))
            })
            .collect();
        Ok((walk, Self { name: wave_name(file), route, executed: own.len(), by_step }))
    }

    /// How far the walk follows it.
    pub fn summary(&self) -> String {
        let (name, ran) = (&self.name, counted(self.executed, "instruction"));
        match self.by_step.len() {
            all if all == self.executed => format!("the walk now follows wave {name}: {ran}"),
            some => format!("wave {name} leaves this code's paths after {some} of its {ran}"),
        }
    }

    /// `None` once the walk has left the wave's path.
    pub fn at(&self, walk: &Walk, step: usize) -> Option<Executed> {
        let legs = walk.leg_at(step) + 1;
        let follows = walk.route().take(legs).eq(self.route.iter().copied().take(legs));
        let at = self.by_step.binary_search_by_key(&step, |(step, _)| *step).ok()?;
        follows.then_some(self.by_step[at].1)
    }

    /// Whether it stood still at this cycle of its own; `None` if it had ended.
    pub fn is_stalled(&self, cycle: u64) -> Option<bool> {
        let next = self.by_step.partition_point(|(_, it)| it.time <= cycle);
        let (_, last) =
            self.by_step.get(next.checked_sub(1)?).filter(|_| next < self.by_step.len())?;
        Some(cycle - last.time.min(cycle) < last.stall)
    }
}

pub(crate) fn wave_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}
