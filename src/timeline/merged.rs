//! The state before any row, over all the paths that lead there.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::flight::Flight;
use super::route::Planner;
use super::rows::{RowId, Rows};
use super::state::State;
use crate::engine::{self, Analysis, Settings};
use crate::flow::{BlockId, Draft, Function, InstrId};
use crate::model::hardware::{Dependency, InFlight};
use crate::model::stalls::Estimate;

/// The most steps that are ever replayed to reach a state.
pub(super) const CHECKPOINT_SPACING: usize = 64;

/// With the code as it is written.
type Views<'f> = (Analysis<'f>, Draft<'f>);

self_cell::self_cell!(
    struct Analysed {
        owner: Function,
        #[covariant]
        dependent: Views,
    }
);

/// A function with its analysis, ready to be stepped through.
pub(crate) struct Timeline {
    analysed: Analysed,
    pub rows: Rows,
    pub(super) planner: Planner,
    /// Merged states inside long blocks.
    checkpoints: FxHashMap<RowId, State>,
    estimate: OnceLock<Arc<Estimate>>,
    flight: OnceLock<Flight>,
}

impl Timeline {
    pub fn new(function: Function, settings: Settings) -> Self {
        let planner = Planner::new(&function);
        let analysed = Analysed::new(function, |function| {
            let analysis = engine::analyse(function, settings);
            let written = analysis.as_written();
            (analysis, written)
        });
        let rows = Rows::new(&analysed.borrow_dependent().0.draft);
        let (checkpoints, estimate, flight) = Default::default();
        let mut timeline = Self { analysed, rows, planner, checkpoints, estimate, flight };
        for block in timeline.function().block_ids() {
            for row in timeline.rows.span(block).step_by(CHECKPOINT_SPACING).skip(1).map(RowId) {
                timeline.checkpoints.insert(row, timeline.merged_after_row(RowId(row.0 - 1)));
            }
        }
        timeline
    }

    pub fn function(&self) -> &Function {
        self.analysed.borrow_owner()
    }

    pub fn analysis(&self) -> &Analysis<'_> {
        &self.analysed.borrow_dependent().0
    }

    pub fn estimate(&self) -> &Arc<Estimate> {
        self.estimate.get_or_init(|| Estimate::of(self.draft()).into())
    }

    /// Works out what [`Self::in_flight_before`] needs.
    pub fn follow_flight(&self) {
        self.flight.get_or_init(|| Flight::of(&self.analysed.borrow_dependent().1));
    }

    pub fn has_flight(&self) -> bool {
        self.flight.get().is_some()
    }

    /// By the hardware model, over all paths through the code as written; and what the row runs into.
    pub fn in_flight_before(&self, row: RowId) -> Option<(InFlight, Vec<Dependency>)> {
        let (block, next) = (self.rows.block_of(row), self.next_written(row));
        let (state, mut unmet) =
            self.flight.get()?.before(&self.analysed.borrow_dependent().1, block, next);
        unmet.retain(|_| self.rows[row].instruction().is_some());
        Some((state, unmet))
    }

    /// The first of the file's own instructions from this row on, or else the end of its block.
    pub fn next_written(&self, row: RowId) -> InstrId {
        let block = self.rows.block_of(row);
        let mut ahead = (row.0..self.rows.span(block).end)
            .filter_map(|row| self.rows[RowId(row)].instruction());
        ahead
            .find(|id| !self.draft().is_inserted(*id))
            .unwrap_or(InstrId(self.function()[block].instructions.end))
    }

    pub fn draft(&self) -> &Draft<'_> {
        &self.analysis().draft
    }

    /// The state that the pass decided on, which covers every path to `row`.
    pub fn merged_before(&self, row: RowId) -> State {
        let block = self.rows.block_of(row);
        let checkpoint = row.0 - (row.0 - self.rows.label(block).0) % CHECKPOINT_SPACING;
        let at_label = || State::new(self.analysis().waits.scoreboards.at_entry(block));
        let mut state = self.checkpoints.get(&RowId(checkpoint)).cloned().unwrap_or_else(at_label);
        (checkpoint..row.0).for_each(|earlier| self.advance(&mut state, RowId(earlier)));
        state
    }

    /// What a block hands to its successors.
    pub fn merged_after(&self, block: BlockId) -> State {
        self.merged_after_row(self.rows.last(block))
    }

    fn merged_after_row(&self, row: RowId) -> State {
        let mut state = self.merged_before(row);
        self.advance(&mut state, row);
        state
    }

    /// The instruction that runs at a row; `None` at a label, and for one that was removed.
    pub(super) fn runs(&self, row: RowId) -> Option<InstrId> {
        self.rows[row].instruction().filter(|id| !self.draft().is_removed(*id))
    }

    /// Carries a state over one row.
    pub fn advance(&self, state: &mut State, row: RowId) {
        if let Some(id) = self.runs(row) {
            state.advance(self.analysis(), id);
        }
    }
}
