//! Up to gfx9, the VCCZ flag can disagree with VCC until VCC is written whole.

use super::event::Event;
use super::scoreboard::Scoreboard;
use crate::flow::InstrId;
use crate::ir::Instruction;
use crate::isa::{Generation, Register, Target, Trait};

/// Whether a branch can rely on VCCZ, followed through one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Vccz {
    Sound,
    /// Through this instruction, or through whatever came before the block.
    Doubtful(Option<InstrId>),
}

impl Vccz {
    /// `presume_sound` is for assembly, whose blocks are not the ones that its compiler saw.
    pub fn at_block_start(target: &Target, presume_sound: bool) -> Self {
        if presume_sound || target.generation() >= Generation::Gfx10 {
            Self::Sound
        } else {
            Self::Doubtful(None)
        }
    }

    pub fn step(
        &mut self,
        id: InstrId,
        instruction: &Instruction,
        board: &Scoreboard,
        target: &Target,
    ) {
        let matters = instruction.is(Trait::Smem) || instruction.writes(Register::VCC);
        if !matters || target.generation() >= Generation::Gfx10 {
            return;
        }
        // On gfx6 and gfx7 a scalar load may clobber the flag whenever it finishes.
        let loads_clobber = target.generation() <= Generation::Gfx7;
        let written =
            instruction.destinations().filter(|register| register.overlaps(Register::VCC));
        match written.min_by_key(|register| register.bits()) {
            _ if loads_clobber && instruction.is(Trait::Smem) => *self = Self::Doubtful(Some(id)),
            Some(Register::VCC) if loads_clobber && board.has(Event::ScalarMemory) => {
                *self = Self::Doubtful(board.brackets[Event::ScalarMemory.counter(target)].newest);
            }
            Some(Register::VCC) => *self = Self::Sound,
            Some(_) => *self = Self::Doubtful(Some(id)),
            None => {}
        }
    }
}
