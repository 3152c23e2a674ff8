//! The waits for SGPRs that gfx120x watches.

use super::editor::Editor;
use crate::flow::{InstrId, Place};
use crate::ir::Synthetic;
use crate::isa::{Depctr, DepctrField, Trait};
use crate::model::hazards::sgpr::{Demand, Watches, nops_to_forget};
use crate::model::hazards::{Authority, Hazard};

impl Editor<'_, '_> {
    pub fn wait_for_watched_sgprs(&mut self) {
        let Some(watches) = Watches::solve(self.draft) else { return };
        for (id, Demand { mut waits, forgetting }) in watches.demands(self.draft) {
            if let Some(hazard) = forgetting.filter(|_| self.rewrites) {
                for _ in 0..nops_to_forget(self.draft.target()) {
                    self.add(Place::Before(id), Synthetic::DsNop, &hazard);
                }
            }
            waits.retain(|(_, hazard)| {
                !self.profile.hazards.is_disjoint(Authority::Llvm | hazard.authority)
                    && !self.is_allowed(hazard)
            });
            self.add_alu_wait(id, waits);
        }
    }

    /// Joins a wait that stands directly before `consumer`, if there is one.
    fn add_alu_wait(&mut self, consumer: InstrId, hazards: Vec<(DepctrField, Hazard)>) {
        if hazards.is_empty() {
            return;
        }
        let target = self.draft.target();
        let wanted = Depctr::draining(hazards.iter().map(|(field, _)| *field), target);
        let place = self.place_before(consumer);
        let previous = self.draft.preceding(place).find(|id| !self.draft[*id].is(Trait::Debug));
        let wait = match previous.and_then(|id| Some((id, self.draft[id].depctr()?))) {
            Some((id, present)) => {
                self.draft.replace(id, Synthetic::depctr(present.and(wanted, target)));
                id
            }
            None => self.draft.insert(place, Synthetic::depctr(wanted)),
        };
        for (_, hazard) in hazards {
            self.note_reason(wait, &hazard);
            self.record.found.push(hazard);
        }
    }
}
