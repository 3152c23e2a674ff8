//! Where each row of one version of a function is in the next.

use similar::Algorithm;

use crate::timeline::RowId;

pub(crate) struct RowMap(Vec<RowId>);

impl RowMap {
    /// By their texts. A row that is gone maps to what stands in its place.
    pub(super) fn between(old: &[String], new: &[String]) -> Self {
        let runs = similar::capture_diff_slices(Algorithm::Myers, old, new);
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
