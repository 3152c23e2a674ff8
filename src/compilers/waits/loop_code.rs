//! As much of each loop's code as the decision to flush depends on.
//!
//! That decision looks at inner loops too, which in a deep nest would be quadratic. But it asks only
//! whether each register is read or loaded, and which comes first. So an inner loop hands on just
//! the first and the last instruction that does either to each register.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Rules;
use crate::compilers::Habit;
use crate::flow::{BlockId, Draft, InstrId};
use crate::isa::Trait;

/// A block's rank, a place in that block, and the instruction there.
type Placed = (Option<u32>, u32, InstrId);

#[derive(Clone, Default)]
pub(super) struct LoopCode {
    instructions: Vec<Placed>,
    unfenced_lds_write: Option<Placed>,
}

impl LoopCode {
    /// In the graph's order.
    pub fn instructions(&self) -> impl Iterator<Item = InstrId> {
        self.instructions.iter().map(|(.., id)| *id)
    }

    /// The last LDS write of the first block in which no barrier follows that.
    pub fn unfenced_lds_write(&self) -> Option<InstrId> {
        self.unfenced_lds_write.map(|(.., id)| id)
    }

    fn note_unfenced(&mut self, write: Option<Placed>) {
        self.unfenced_lds_write = self.unfenced_lds_write.into_iter().chain(write).min();
    }

    fn add_block(&mut self, draft: &Draft<'_>, block: BlockId, trusts_barriers: bool) {
        let (rank, mut lds_write) = (draft.function.cfg.rank(block), None);
        // LLVM sees only the header of a bundle here, which is no memory instruction.
        for (place, id) in (0..).zip(draft.block(block).filter(|id| !draft[*id].is(Trait::Bundled)))
        {
            self.instructions.push((rank, place, id));
            if draft[id].is(Trait::Ds) && draft[id].is(Trait::Store) {
                lds_write = Some((rank, place, id));
            } else if draft[id].is(Trait::Barrier) && trusts_barriers {
                lds_write = None;
            }
        }
        self.note_unfenced(lds_write);
    }
}

impl Rules<'_> {
    /// For each loop of the function.
    pub(super) fn loop_code(&self, draft: &Draft<'_>) -> Vec<LoopCode> {
        let loops = self.function.cfg.loops();
        let mut all = vec![LoopCode::default(); loops.iter().len()];
        let trusts_barriers = !self.follows(Habit::FlushesLdsReadsAhead);
        for each in loops.iter() {
            let mut code = std::mem::take(&mut all[each.index]);
            each.own_blocks.iter().for_each(|block| code.add_block(draft, *block, trusts_barriers));
            code.instructions.sort_unstable();
            if let Some(parent) = each.parent {
                let firsts = self.firsts_among(draft, code.instructions.iter());
                let lasts = self.firsts_among(draft, code.instructions.iter().rev());
                all[parent].instructions.extend(firsts.chain(lasts).sorted_unstable().dedup());
                all[parent].note_unfenced(code.unfenced_lds_write);
            }
            all[each.index] = code;
        }
        all
    }

    /// Those that do something which none before them did.
    fn firsts_among<'a>(
        &self,
        draft: &Draft<'_>,
        code: impl Iterator<Item = &'a Placed>,
    ) -> impl Iterator<Item = Placed> {
        let mut seen = FxHashSet::default();
        code.copied().filter(move |(.., id)| {
            let (instruction, before) = (&draft[*id], seen.len());
            let reads = instruction.sources().filter(|register| register.is_vector());
            seen.extend(reads.map(|register| (None, Some(register))));
            if self.reaches_memory(instruction) || instruction.is(Trait::Ds) {
                let kind = Some(instruction.traits() & (Trait::Ds | Trait::Load | Trait::Store));
                let results = instruction.destinations().map(Some).chain([None]);
                seen.extend(results.map(|register| (kind, register)));
            }
            seen.len() > before
        })
    }
}
