//! The two workarounds that rearrange code: gfx90a's 64-bit shift and gfx115x's export priority.

use super::rule::Rule;
use super::{Hazard, HazardPass, Search};
use crate::flow::{BlockId, Convention, InstrId, Patch, Place};
use crate::ir::{Instruction, Synthetic};
use crate::isa::{Counter, File, Register, Role, Trait, WaitForm};

const NORMAL_PRIORITY: u32 = 2;
const HIGHEST_PRIORITY: u32 = 3;

fn vgprs(first: u16, count: u32) -> Option<Register> {
    Register::numbered("v", first.into(), count)
}

fn is_lowering(instruction: &Instruction) -> bool {
    instruction.is(Trait::SetPriority) && instruction.immediate() == 0
}

impl Search<'_, '_> {
    pub(super) fn shift64(&self, rule: &'static Rule, shift: InstrId) -> Option<Hazard> {
        const GROUP: u16 = 8;
        const LAST_VGPR: u16 = 255;
        let amount =
            self.draft[shift].register(Role::Src0).filter(|amount| amount.file() == File::Vgpr)?;
        let next = vgprs(amount.number() + 1, 1).filter(|next| next.number() % GROUP == 0)?;
        let is_next_used = amount.number() < LAST_VGPR && self.is_used(next);
        (!is_next_used).then(|| Hazard { register: Some(amount), ..Hazard::at(rule, shift) })
    }

    pub(super) fn export_priority(&self, rule: &'static Rule, id: InstrId) -> Option<Hazard> {
        (!self.priority_edits(id).is_empty()).then(|| Hazard::at(rule, id))
    }

    /// What has to be inserted on account of `id`; an entry without a place replaces it.
    fn priority_edits(&self, id: InstrId) -> Vec<(Option<Place>, Synthetic)> {
        let (draft, instruction) = (self.draft, &self.draft[id]);
        let attributes = &draft.function.attributes;
        if matches!(
            attributes.convention,
            Convention::Kernel | Convention::ComputeShader | Convention::ComputeChain
        ) {
            return Vec::new();
        }
        if instruction.is(Trait::SetPriority) {
            let follows_export =
                draft.previous(id).is_some_and(|previous| draft[previous].is(Trait::Export));
            let is_fine = instruction.immediate() >= NORMAL_PRIORITY
                || (is_lowering(instruction) && follows_export);
            let raised = Synthetic::SetPriority(
                HIGHEST_PRIORITY.min(instruction.immediate() + NORMAL_PRIORITY),
            );
            return if is_fine { Vec::new() } else { vec![(None, raised)] };
        }
        let is_export = instruction.is(Trait::Export);
        let starts_raised =
            draft.first(BlockId::ENTRY).map(|first| &draft[first]).is_some_and(|first| {
                first.is(Trait::SetPriority) && first.immediate() >= NORMAL_PRIORITY
            });
        // A callee may export, and relies on its caller's priority.
        let must_raise = if is_export {
            attributes.convention != Convention::GraphicsCallable
        } else {
            attributes.has_calls
        };
        let raise = (Some(draft.start(BlockId::ENTRY)), Synthetic::SetPriority(NORMAL_PRIORITY));
        let mut edits = Vec::from_iter((must_raise && !starts_raised).then_some(raise));
        if is_export {
            edits.extend(
                self.pause_after(id).into_iter().map(|(place, synthetic)| (Some(place), synthetic)),
            );
        }
        edits
    }

    /// The dip in priority after a run of exports, as far as it is not there.
    fn pause_after(&self, export: InstrId) -> Vec<(Place, Synthetic)> {
        const NOPS: usize = 2;
        let (draft, place) = (self.draft, self.draft.after(export));
        let next = draft.next(export).map(|next| &draft[next]);
        if next.is_some_and(|next| next.is(Trait::Export)) {
            return Vec::new();
        }
        if next.is_some_and(is_lowering) {
            let mut pause = draft
                .following(place)
                .skip(1)
                .take_while(|id| draft[*id].is(Trait::Nop) || draft[*id].wait_form().is_some());
            let (mut states, mut last) = (0, draft.next(export).unwrap_or(export));
            for id in pause.by_ref() {
                states +=
                    if draft[id].is(Trait::Nop) { draft[id].wait_states() as usize } else { 0 };
                last = id;
            }
            let missing = if self.equivalents { NOPS.saturating_sub(states) } else { 0 };
            return vec![(draft.after(last), Synthetic::Nop(1)); missing];
        }
        let goes_on = !next.is_some_and(|next| next.is(Trait::EndProgram));
        let pause = [
            Some(Synthetic::SetPriority(0)),
            goes_on.then_some(Synthetic::Wait(WaitForm::WithRegister(Counter::Export), 0)),
            Some(Synthetic::Nop(1)),
            Some(Synthetic::Nop(1)),
            goes_on.then_some(Synthetic::SetPriority(NORMAL_PRIORITY)),
        ];
        pause.into_iter().flatten().map(|synthetic| (place, synthetic)).collect()
    }
}

impl HazardPass<'_, '_> {
    pub(super) fn adjust_priority(&mut self, hazard: &Hazard) {
        for (place, synthetic) in self.search(super::Asker::Llvm).priority_edits(hazard.consumer) {
            match place {
                Some(place) => _ = self.add(place, synthetic, hazard),
                None => {
                    self.draft.replace(hazard.consumer, synthetic);
                    self.credit(hazard.consumer, hazard);
                }
            }
        }
    }

    pub(super) fn move_shift_amount(&mut self, hazard: &Hazard) {
        let shift = hazard.consumer;
        let original = self.draft[shift].clone();
        let (Some(amount), Some(result)) = (hazard.register, original.register(Role::Dst)) else {
            return;
        };
        self.credit(shift, hazard);
        if original.register(Role::Src1) != Some(result) {
            let copy = self.add(
                Place::Before(shift),
                Synthetic::Move { to: result.low(), from: amount },
                hazard,
            );
            self.guard(copy);
            self.draft.patch(shift, Patch::Register(Role::Src0, result.low()));
            return;
        }

        // The shift works in place, so borrow registers that it does not touch, and give them back.
        let moved = if result.overlaps(amount) { result } else { amount };
        let width = moved.dwords().count();
        let is_free = |spare: &Register| !original.reads(*spare) && !original.writes(*spare);
        let Some(spare) =
            (0..).step_by(width).map_while(|first| vgprs(first, width as u32)).find(is_free)
        else {
            return;
        };
        // A load into the borrowed registers may be pending.
        self.add(Place::Before(shift), Synthetic::Wait(WaitForm::Packed, 0), hazard);
        let after = self.draft.after(shift);
        for (ours, borrowed) in moved.dwords().zip(spare.dwords()) {
            let swap = self.add(Place::Before(shift), Synthetic::Swap(borrowed, ours), hazard);
            self.guard(swap);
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
