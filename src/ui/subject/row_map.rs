//! Where each row of one version of a function is in the next.

use std::time::{Duration, Instant};

use similar::Algorithm;

use super::Subject;
use crate::timeline::RowId;

/// After this, the rest is matched up roughly.
const EFFORT: Duration = Duration::from_millis(200);

pub(crate) struct RowMap(Vec<RowId>);

impl RowMap {
    /// A row that is gone maps to what stands in its place.
    pub fn between(old: &Subject, new: &Subject) -> Self {
        let (old, new, deadline) = (&old.texts, &new.texts, Instant::now() + EFFORT);
        let runs =
            similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline));
        let rows = runs.iter().flat_map(|run| {
            let there = run.new_range();
            let last = there.end.saturating_sub(1).max(there.start).min(new.len() - 1);
            (0..run.old_range().len()).map(move |offset| RowId((there.start + offset).min(last)))
        });
        Self(rows.collect())
    }

    pub fn get(&self, old: RowId) -> RowId {
        self.0[old.0]
    }
}
