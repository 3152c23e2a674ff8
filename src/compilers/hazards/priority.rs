//! Supplies what a graphics wave's priority lacks on gfx115x.

use super::editor::Editor;
use crate::flow::BlockId;
use crate::ir::Synthetic;
use crate::isa::{Counter, Trait, WaitForm};
use crate::model::hazards::priority::{DIP, FLOOR, Lack};
use crate::model::hazards::{Authority, Hazard};

const PAUSE: [Synthetic; DIP as usize] = [Synthetic::Nop(1); _];
const DOWN: Synthetic = Synthetic::SetPriority(0);
const UP: Synthetic = Synthetic::SetPriority(FLOOR);
const EXPORTS_DONE: Synthetic = Synthetic::Wait(WaitForm::WithRegister(Counter::Export), 0);

impl Editor<'_, '_> {
    pub fn adjust_priority(&mut self, hazard: &Hazard) {
        for lack in self.search(Authority::Llvm).lacks(hazard.consumer) {
            let (place, code) = match lack {
                Lack::Start => (self.draft.start(BlockId::ENTRY), vec![UP]),
                Lack::Floor(priority) => {
                    self.draft.replace(hazard.consumer, Synthetic::SetPriority(FLOOR + priority));
                    self.note_reason(hazard.consumer, hazard);
                    continue;
                }
                Lack::Pause(place, states) => (place, PAUSE[..states as usize].into()),
                Lack::Dip(place) => match self.draft.following(place).next() {
                    Some(next) if self.draft[next].is(Trait::EndProgram) => {
                        (place, [&[DOWN][..], &PAUSE].concat())
                    }
                    _ => (place, [&[DOWN, EXPORTS_DONE][..], &PAUSE, &[UP]].concat()),
                },
            };
            code.into_iter().for_each(|synthetic| _ = self.add(place, synthetic, hazard));
        }
    }
}
