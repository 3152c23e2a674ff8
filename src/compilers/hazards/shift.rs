//! Moves the amount of a 64-bit shift out of the register that gfx90a misreads.

use super::editor::Editor;
use crate::flow::{InstrId, Patch, Place};
use crate::ir::Synthetic;
use crate::isa::{Register, Role, WaitForm};
use crate::model::hazards::Hazard;

impl Editor<'_, '_> {
    /// `guard` gives each new instruction what it needs itself.
    pub fn move_shift_amount(&mut self, hazard: &Hazard, guard: fn(&mut Self, InstrId)) {
        let shift = hazard.consumer;
        let original = self.draft[shift].clone();
        let (Some(amount), Some(result)) = (hazard.register, original.register(Role::Dst)) else {
            return;
        };
        self.note_reason(shift, hazard);
        if original.register(Role::Src1) != Some(result) {
            let copy = self.add(
                Place::Before(shift),
                Synthetic::Move { to: result.low(), from: amount },
                hazard,
            );
            guard(self, copy);
            self.draft.patch(shift, Patch::Register(Role::Src0, result.low()));
            return;
        }

        // The shift works in place, so borrow registers that it does not touch, and give them back.
        let moved = if result.overlaps(amount) { result } else { amount };
        let width = moved.dwords().count();
        let is_free = |spare: &Register| !original.reads(*spare) && !original.writes(*spare);
        let Some(spare) = (0..)
            .step_by(width)
            .map_while(|first| Register::numbered("v", first, width as u32))
            .find(is_free)
        else {
            return;
        };
        // A load into the borrowed registers may be pending.
        self.add(Place::Before(shift), Synthetic::Wait(WaitForm::Packed, 0), hazard);
        let after = self.draft.after(shift);
        for (ours, borrowed) in moved.dwords().zip(spare.dwords()) {
            let swap = self.add(Place::Before(shift), Synthetic::Swap(borrowed, ours), hazard);
            guard(self, swap);
            self.add(after, Synthetic::Swap(ours, borrowed), hazard);
            if ours == amount {
                self.draft.patch(shift, Patch::Register(Role::Src0, borrowed));
            }
        }
        if moved == result {
            self.draft.patch(shift, Patch::Register(Role::Dst, spare));
            self.draft.patch(shift, Patch::Register(Role::Src1, spare));
        }
    }
}
