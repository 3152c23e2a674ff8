//! The state before any row, over all the paths that lead there.

use rustc_hash::FxHashMap;

use super::route::Planner;
use super::rows::{RowId, Rows};
use super::state::State;
use crate::engine::{self, Analysis, Settings};
use crate::flow::{BlockId, Draft, Function, InstrId};

/// The most steps that are ever replayed to reach a state.
pub(super) const CHECKPOINT_SPACING: usize = 64;

self_cell::self_cell!(
    struct Analysed {
        owner: Function,
        #[covariant]
        dependent: Analysis,
    }
);

/// A function with its analysis, ready to be stepped through.
pub(crate) struct Timeline {
    analysed: Analysed,
    pub rows: Rows,
    pub(super) planner: Planner,
    /// Merged states inside long blocks.
    checkpoints: FxHashMap<RowId, State>,
}

impl Timeline {
    pub fn new(function: Function, settings: Settings) -> Self {
        let planner = Planner::new(&function);
        let analysed = Analysed::new(function, |function| engine::analyse(function, settings));
        let rows = Rows::new(&analysed.borrow_dependent().draft);
        let mut timeline = Self { analysed, rows, planner, checkpoints: FxHashMap::default() };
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
        self.analysed.borrow_dependent()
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
