//! A plain rule as LLVM reads it, which a record's [`LlvmSearch`](super::rule::LlvmSearch) describes.
//!
//! It enters each block once, by the first path to get there, and so can miss a producer. It also
//! sets one distance for all paths, by one instruction that need not be the producer.

use super::matcher::{Progress, Query, footprint};
use super::rule::Blame;
use super::walk::{Paths, Step, Trail, walk_back};
use super::{Hazard, Search};
use crate::flow::{InstrId, Place};

impl Search<'_, '_> {
    pub(super) fn nearest_on_first_paths(&self, query: Query<'_>) -> Option<Hazard> {
        let Query { rule, consumer, probes, .. } = query;
        let (draft, target) = (self.draft, self.target());
        let probed = footprint(probes).filter(|_| rule.llvm.blames == Blame::LastFound);
        let (mut nearest, mut blamed) = (None::<Hazard>, None::<InstrId>);
        // What stands between the two on one path counts for all later ones.
        let mut has_between = false;
        let visit = |id: InstrId, progress: &mut Progress, trail: Trail<'_>| {
            let instruction = &draft[id];
            if probed.is_none_or(|it| instruction.may_touch(it))
                && query.admits(instruction, target)
            {
                let link = self.link(instruction, probes);
                let is_found = (link.is_some() || probes.is_empty())
                    && (has_between || progress.is_apart(rule));
                let is_as_slow =
                    |other: InstrId| instruction.passes(target) >= draft[other].passes(target);
                let takes_blame = match rule.llvm.blames {
                    Blame::LastFound => is_found,
                    Blame::LastSeen => true,
                    Blame::SlowestSeen => blamed.is_none_or(is_as_slow),
                };
                blamed = takes_blame.then_some(id).or(blamed);
                if is_found {
                    let found = progress.hazard(query, id, link);
                    if nearest.as_ref().is_none_or(|other| found.present < other.present) {
                        nearest = Some(Hazard { path: trail.blocks(), ..found });
                    }
                    return Step::Found;
                }
            }
            let step = self.pass(query, instruction, progress);
            has_between |= progress.between > 0;
            step
        };
        if query.reach > Some(1) {
            let from = Place::Before(consumer);
            walk_back(draft, from, Paths::FirstToArrive, Progress::default(), visit);
        } else {
            // All paths arrive alike, so the first hides no other.
            self.walk_all_paths(query, visit);
        }
        let through = Some((&draft[consumer], probes.first().map(|(register, _)| *register)));
        let needed = rule.needed(&draft[blamed?], through, target, self.authority);
        Some(Hazard { needed, ..nearest? }).filter(|hazard| hazard.shortfall() > 0)
    }
}
