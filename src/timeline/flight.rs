//! The operations in flight before any instruction of the code as it is written.

use rustc_hash::FxHashMap;

use crate::flow::{BlockId, Draft, InstrId};
use crate::model::hardware::{Dependency, Hardware, InFlight};

const SPACING: u32 = 64;

pub(crate) struct Flight {
    hardware: Hardware,
    /// Inside long blocks, before these instructions.
    checkpoints: FxHashMap<InstrId, InFlight>,
}

impl Flight {
    pub(super) fn of(written: &Draft<'_>) -> Self {
        let (hardware, mut checkpoints) = (Hardware::solve(written), FxHashMap::default());
        for block in written.function.block_ids() {
            let mut state = hardware.at_entry(block);
            for id in written.block(block) {
                checkpoints.extend(id.0.is_multiple_of(SPACING).then(|| (id, state.clone())));
                hardware.step(written, &mut state, id);
            }
        }
        Self { hardware, checkpoints }
    }

    /// The state before `next`, which may be the block's end, and what that instruction runs into.
    pub(super) fn before(
        &self,
        written: &Draft<'_>,
        block: BlockId,
        next: InstrId,
    ) -> (InFlight, Vec<Dependency>) {
        let all = written.function[block].instructions.clone();
        let kept = InstrId(next.0.min(all.end.saturating_sub(1)) / SPACING * SPACING);
        let (first, mut state) = match self.checkpoints.get(&kept).filter(|_| all.contains(&kept.0))
        {
            Some(state) => (kept.0, state.clone()),
            None => (all.start, self.hardware.at_entry(block)),
        };
        (first..next.0).for_each(|id| drop(self.hardware.step(written, &mut state, InstrId(id))));
        let unmet =
            all.contains(&next.0).then(|| self.hardware.step(written, &mut state.clone(), next));
        (state, unmet.unwrap_or_default())
    }
}
