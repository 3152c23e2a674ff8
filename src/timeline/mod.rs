//! The state before any instruction: merged over all paths, along one walk, or in one round of
//! the fixed point. Nothing here draws.
//!
//! States are kept at checkpoints and replayed from there, so that a step back costs what a step
//! forward does, in a block of any size.

mod history;
mod rounds;
mod route;
mod rows;
mod state;
#[cfg(test)]
mod tests;
mod walk;

use rustc_hash::FxHashMap;

pub(crate) use self::history::{History, Life, Retirement};
pub(crate) use self::rounds::{Amendment, Arrival, Rounds};
use self::route::Planner;
pub(crate) use self::rows::{Row, RowId, Rows};
pub(crate) use self::state::{Pending, State};
pub(crate) use self::walk::{Direction, Walk};
use crate::engine;
use crate::engine::{Analysis, Settings};
use crate::flow::{BlockId, Draft, Function};

/// The most steps that are ever replayed to reach a state.
const CHECKPOINT_SPACING: usize = 64;

/// The most steps of a walk that a file may ask for.
pub(crate) const LONGEST_WALK: usize = 1 << 24;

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
    planner: Planner,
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
                let mut state = timeline.merged_before(RowId(row.0 - 1));
                timeline.advance(&mut state, RowId(row.0 - 1));
                timeline.checkpoints.insert(row, state);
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
        let mut state = match self.checkpoints.get(&RowId(checkpoint)) {
            Some(state) => state.clone(),
            None => State::new(self.analysis().waits.scoreboards.at_entry(block)),
        };
        (checkpoint..row.0).for_each(|earlier| self.advance(&mut state, RowId(earlier)));
        state
    }

    /// What a block hands to its successors.
    pub fn merged_after(&self, block: BlockId) -> State {
        let last = self.rows.last(block);
        let mut state = self.merged_before(last);
        self.advance(&mut state, last);
        state
    }

    /// Carries a state over one row.
    pub fn advance(&self, state: &mut State, row: RowId) {
        if let Some(id) = self.rows[row].instruction().filter(|id| !self.draft().is_removed(*id)) {
            state.advance(self.analysis(), id);
        }
    }
}
