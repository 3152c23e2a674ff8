//! gfx11 in wave64: an SGPR is used as a lane mask, then written, then read.

use super::rule::Rule;
use super::walk::{Paths, Step, walk_back};
use super::{Hazard, Search};
use crate::flow::{InstrId, Place};
use crate::ir::{Instruction, Operand};
use crate::isa::{DepctrField, File, Register, Role, Trait};

/// The operands that could hold a mask: explicit SGPRs, and VCC in any form.
fn maskable(instruction: &Instruction) -> impl Iterator<Item = &Operand> {
    instruction.operands.iter().filter(|operand| {
        let exempt = [Register::EXEC, Register::M0, Register::NULL]
            .iter()
            .any(|each| each.overlaps(operand.register));
        let is_scalar = operand.register.file() == File::Scalar && operand.is_explicit();
        Register::VCC.overlaps(operand.register) || (is_scalar && !exempt)
    })
}

pub(crate) fn reads_any(instruction: &Instruction) -> bool {
    maskable(instruction).any(|operand| !operand.is_write())
}

fn written(instruction: &Instruction) -> Option<Register> {
    maskable(instruction).find(|operand| operand.is_write()).map(|operand| operand.register)
}

fn mask_of(instruction: &Instruction) -> Option<Register> {
    let named = instruction.register(Role::Src2).filter(|_| !instruction.is(Trait::DivFmas));
    instruction.is(Trait::MaskReader).then(|| named.unwrap_or(Register::VCC))
}

/// The counter that covers this instruction's write of `register`.
pub(crate) fn field_for(writer: &Instruction, register: Register) -> DepctrField {
    match (writer.is(Trait::Valu), register.overlaps(Register::VCC)) {
        (false, _) => DepctrField::SaSdst,
        (true, false) => DepctrField::VaSdst,
        (true, true) => DepctrField::VaVcc,
    }
}

impl Search<'_, '_> {
    /// The mask read that `writer` is the first to overwrite. With `strictly`, a vector instruction
    /// that reads any other SGPR in between clears the danger, as it does in the hardware.
    fn mask_reader(
        &self,
        writer: InstrId,
        register: Register,
        strictly: bool,
    ) -> Option<(InstrId, Vec<crate::flow::BlockId>)> {
        let mut found = None;
        let halves = [register.dwords().next(), register.dwords().nth(1)];
        let (dead_ends, from) = (&self.surroundings.dead_ends, Place::Before(writer));
        dead_ends.walk_back((register, strictly), self.draft, from, halves, |id, halves, trail| {
            let instruction = &self.draft[id];
            if found.is_none() && mask_of(instruction).is_some_and(|mask| mask.overlaps(register)) {
                found = Some((id, trail.blocks()));
            }
            if !instruction.is(Trait::Meta | Trait::InlineAsm) {
                for operand in maskable(instruction).filter(|operand| operand.is_write()) {
                    halves
                        .iter_mut()
                        .for_each(|half| _ = half.take_if(|half| half.overlaps(operand.register)));
                }
            }
            let is_cleared = strictly && instruction.is(Trait::Valu) && reads_any(instruction);
            if found.is_some() {
                Step::Found
            } else if is_cleared || *halves == [None; 2] {
                Step::Stop
            } else {
                Step::Continue
            }
        });
        found
    }

    /// LLVM's view: the write itself needs a wait after it.
    pub(super) fn mask_write(&self, rule: &'static Rule, writer: InstrId) -> Option<Hazard> {
        let draft = self.draft;
        let register = written(&draft[writer])?;
        let field = field_for(&draft[writer], register);
        let is_cure = |id: InstrId| draft[id].depctr().is_some_and(|depctr| depctr.get(field) == 0);
        let next =
            draft.following(draft.after(writer)).find(|id| is_cure(*id) || reads_any(&draft[*id]));
        if self.accepts_any_cure && next.is_some_and(is_cure) {
            return None;
        }
        let (reader, path) = self.mask_reader(writer, register, false)?;
        Some(Hazard {
            producer: Some(reader),
            register: Some(register),
            path,
            ..Hazard::at(rule, writer)
        })
    }

    /// The hardware's view: a reader of the overwritten mask comes too early.
    pub(super) fn mask_read(&self, rule: &'static Rule, reader: InstrId) -> Option<Hazard> {
        /// LLVM's authors say that distance cures it, without a figure; nearer than this is sure.
        const NEAR: u32 = 8;
        let draft = self.draft;
        let mut found = None;
        for source in maskable(&draft[reader]).filter(|operand| !operand.is_write()) {
            walk_back(draft, Place::Before(reader), Paths::All, 0, |id, distance, trail| {
                let instruction = &draft[id];
                if instruction.writes(source.register) {
                    let register = written(instruction).filter(|_| instruction.is(Trait::Salu));
                    if found.is_none()
                        && register.is_some_and(|each| self.mask_reader(id, each, true).is_some())
                    {
                        found = Some(Hazard {
                            producer: Some(id),
                            register,
                            path: trail.blocks(),
                            ..Hazard::at(rule, reader)
                        });
                    }
                    return Step::Stop;
                }
                *distance += instruction.wait_states();
                let is_cure =
                    instruction.depctr().is_some_and(|depctr| depctr.get(DepctrField::SaSdst) == 0);
                if is_cure || *distance >= NEAR { Step::Stop } else { Step::Continue }
            });
        }
        found
    }
}
