//! The way from a producer to the instruction that comes too early, to show beside a finding.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{Dependency, Hardware};
use crate::flow::{BlockId, Draft};

/// The instructions that the searches in one function may look at together, and the least that
/// each may. A finding does not depend on its route, and says so if it has none.
const SHARED_BUDGET: usize = 1_000_000;
const LEAST_BUDGET: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Route {
    /// How many instructions lie in between.
    pub distance: u32,
    /// From the producer's block to the consumer's.
    pub blocks: Vec<BlockId>,
}

impl Route {
    pub(super) fn along(draft: &Draft<'_>, dependency: &Dependency, blocks: Vec<BlockId>) -> Self {
        let first = draft.following(draft.after(dependency.operation.producer));
        let later = blocks.iter().skip(1).flat_map(|block| draft.block(*block));
        let between = first.chain(later).take_while(|id| *id != dependency.consumer);
        Self { distance: between.filter(|id| draft[*id].wait_states() > 0).count() as u32, blocks }
    }
}

impl Hardware {
    /// The shortest way on which the operation may stay in flight; `None` if it lies beyond the reach
    /// of one search among so many.
    pub fn route(
        &self,
        draft: &Draft<'_>,
        dependency: &Dependency,
        searches: usize,
    ) -> Option<Route> {
        let (target, unmet) = (draft.target(), dependency.operation);
        let mut budget = LEAST_BUDGET.max(SHARED_BUDGET / searches);
        // Each place entered, with the operation as it stood there and the entry that led to it.
        let mut entries = vec![(draft.after(unmet.producer), unmet.as_issued(), None)];
        let mut due = BinaryHeap::from([Reverse((0, 0))]);
        let mut fewest_younger = FxHashMap::default();
        'paths: while let Some(Reverse((mut distance, index))) = due.pop() {
            let (place, mut operation, _) = entries[index];
            // A longer way in is of use only if the operation is further from finishing on it.
            let fewest = fewest_younger.entry(place).or_insert(u8::MAX);
            if operation.younger >= *fewest {
                continue;
            }
            *fewest = operation.younger;
            for id in draft.following(place) {
                budget = budget.checked_sub(1)?;
                let instruction = &draft[id];
                if instruction.may_wait()
                    && operation.is_retired_by(instruction.built_in_wait(target))
                {
                    continue 'paths;
                } else if id == dependency.consumer {
                    let trail = std::iter::successors(Some(index), |index| entries[*index].2);
                    let mut blocks: Vec<_> =
                        trail.map(|at| draft.block_at(entries[at].0)).collect();
                    blocks.reverse();
                    return Some(Route { distance, blocks });
                } else if self
                    .modes
                    .issue(draft, id)
                    .is_some_and(|it| operation.is_outrun_by(draft, &it))
                {
                    continue 'paths;
                }
                distance += u32::from(instruction.wait_states() > 0);
            }
            for block in draft.function.cfg.successors(draft.block_at(place)) {
                budget = budget.checked_sub(1)?;
                due.push(Reverse((distance, entries.len())));
                entries.push((draft.start(block), operation, Some(index)));
            }
        }
        None
    }
}
