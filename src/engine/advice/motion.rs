//! How far an instruction may move. This is no scheduler: it stays in its block, and passes no
//! dependency, store or barrier.

use crate::flow::{Draft, InstrId, Place};
use crate::ir::Instruction;
use crate::isa::Trait;

/// Nothing moves past these, and they stay where they are.
fn is_fixed(instruction: &Instruction) -> bool {
    let barriers = Trait::Barrier | Trait::BarrierSignal | Trait::BarrierWait | Trait::CacheControl;
    let stores = Trait::Store | Trait::LdsDma | Trait::Export | Trait::Gds | Trait::Message;
    let modes = Trait::SetReg | Trait::GetReg | Trait::SetVgprMsb | Trait::SetPriority;
    let opaque = Trait::InlineAsm | Trait::FromInlineAsm | Trait::Unknown | Trait::ScalarMovrel;
    let flow = Trait::Terminator | Trait::Call | Trait::Trap | Trait::GetPc;
    let is_clock = instruction.is(Trait::Smem) && instruction.sources().next().is_none();
    let is_control = instruction.is(Trait::Sopp) && !instruction.is_filler();
    instruction.is(barriers | stores | modes | opaque | flow)
        || instruction.wait_form().is_some()
        || is_clock
        || is_control
}

fn depend(one: &Instruction, other: &Instruction) -> bool {
    one.destinations().any(|register| other.reads(register) || other.writes(register))
        || other.destinations().any(|register| one.reads(register))
}

/// Those of `others` that `id` can pass, one after another.
fn passable(
    draft: &Draft<'_>,
    id: InstrId,
    others: impl Iterator<Item = InstrId>,
) -> impl Iterator<Item = InstrId> {
    let stays = |id: InstrId| {
        // The additions that follow `s_getpc` count the bytes from there.
        is_fixed(&draft[id])
            || draft.preceding(Place::Before(id)).take(4).any(|it| draft[it].is(Trait::GetPc))
    };
    let moves = !stays(id) && !draft[id].is(Trait::Bundled | Trait::Bundle);
    others.take_while(move |other| moves && !stays(*other) && !depend(&draft[id], &draft[*other]))
}

fn is_landmark(draft: &Draft<'_>, id: InstrId) -> bool {
    !draft[id].is(Trait::Bundled | Trait::Meta) && !draft[id].is_filler() && !draft.is_inserted(id)
}

/// The instructions that `id` could stand directly before, the nearest first.
pub(super) fn earlier(draft: &Draft<'_>, id: InstrId) -> impl Iterator<Item = InstrId> {
    passable(draft, id, draft.preceding(Place::Before(id))).filter(|each| is_landmark(draft, *each))
}

/// The last instruction that `id` could stand directly after.
pub(super) fn latest(draft: &Draft<'_>, id: InstrId) -> Option<InstrId> {
    let ends_bundle = |each| draft.next(each).is_none_or(|next| !draft[next].is(Trait::Bundled));
    passable(draft, id, draft.following(draft.after(id)))
        .filter(|each| is_landmark(draft, *each) && ends_bundle(*each))
        .last()
}

pub(super) fn moved<'f>(draft: &Draft<'f>, id: InstrId, place: Place) -> Draft<'f> {
    let mut draft = draft.clone();
    draft.remove(id);
    draft.restore(id, place);
    draft
}
