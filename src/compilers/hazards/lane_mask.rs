//! The wait after a write to an SGPR that was read as a lane mask.

use super::editor::Editor;
use crate::flow::{InstrId, Place};
use crate::ir::Synthetic;
use crate::isa::{Depctr, DepctrField, Trait};
use crate::model::hazards::Hazard;
use crate::model::hazards::lane_mask::{field_for, reads_any};

const FIELDS: [DepctrField; 3] = [DepctrField::SaSdst, DepctrField::VaSdst, DepctrField::VaVcc];

impl Editor<'_, '_> {
    /// Waits after the write. A compiler also moves earlier such waits here, if no SGPR is read in
    /// between.
    pub fn wait_after_mask_write(&mut self, hazard: &Hazard) {
        let (writer, target) = (hazard.consumer, self.draft.target());
        let Some(register) = hazard.register else { return };
        let mut depctr = Depctr::draining([field_for(&self.draft[writer], register)], target);
        let mut absorbed = Vec::new();
        if self.rewrites && !reads_any(&self.draft[writer]) {
            let is_passable = |id: &InstrId| {
                self.draft[*id].is(Trait::Meta | Trait::InlineAsm | Trait::Bundle)
                    || !reads_any(&self.draft[*id])
            };
            let is_movable = |id: &InstrId| {
                let is_alike = |earlier: Depctr| {
                    earlier.waits(target).all(|(field, _)| FIELDS.contains(&field))
                };
                self.draft[*id].depctr().is_some_and(is_alike)
                    && !self.draft[*id].is(Trait::Bundled)
            };
            absorbed.extend(
                self.draft
                    .preceding(Place::Before(writer))
                    .take_while(is_passable)
                    .filter(is_movable),
            );
        }
        let mut hazards = vec![hazard.clone()];
        for id in absorbed {
            depctr = self.draft[id].depctr().map_or(depctr, |earlier| depctr.and(earlier, target));
            hazards.extend(self.record.fixes.remove(&id).unwrap_or_default());
            self.draft.remove(id);
        }
        let wait = self.draft.insert(self.draft.after(writer), Synthetic::depctr(depctr));
        self.record.fixes.insert(wait, hazards);
    }
}
