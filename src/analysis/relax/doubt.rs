//! Where a verdict of "more than enough" rests on an assumption, so that nothing may be removed on
//! the strength of it, and no removal advised.

use crate::analysis::hazards::is_fix;
use crate::analysis::{Draft, Place};
use crate::isa::{Generation, Target, Trait};
use crate::program::{BlockId, InstrId, Instruction, Synthetic};

/// No hazard lasts longer than this many instructions without a wait to end it.
const HAZARD_REACH: usize = 20;

/// Why the analysis may not have seen all that a function's waits are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// Control goes from here to somewhere that is not followed.
    Unfollowed(InstrId),
    /// Control may arrive from another function with operations in flight.
    Entered,
    /// It runs off its end, as a fragment or the part of a shader does.
    OpenEnded,
    /// Other values of the assembler's symbols could give other code.
    Conditional,
    /// This comes from a macro, a repeat, an included file or machine code.
    Expanded(InstrId),
    Unknown(InstrId),
    /// This may make the wave skip vector instructions.
    Vskip(InstrId),
    /// This may turn off the hardware's own interlocks.
    ExpertMode(InstrId),
}

impl Doubt {
    /// The first doubt that hangs over the whole function.
    pub fn of(draft: &Draft<'_>) -> Option<Self> {
        let (function, target) = (draft.function, draft.target());
        let attributes = &function.attributes;
        let of_instruction = |id: InstrId| match &draft[id] {
            each if each.is(Trait::Unknown) => Some(Self::Unknown(id)),
            each if may_set_vskip(each, target) => Some(Self::Vskip(id)),
            each if sets_scheduling_mode(each, target) => Some(Self::ExpertMode(id)),
            each => function.listing.expanded.text_of(each.origin.span).map(|_| Self::Expanded(id)),
        };
        (attributes.unfollowed.first().map(|first| Self::Unfollowed(first.at)))
            .or(attributes.has_unfollowed_entry.then_some(Self::Entered))
            .or(attributes.is_conditional.then_some(Self::Conditional))
            .or_else(|| draft.ids().find_map(of_instruction))
            .or_else(|| is_open_ended(draft).then_some(Self::OpenEnded))
    }
}

/// In a function without a [`Doubt`]: whether all that can come before and after this wait or NOP
/// is in view. What nothing reaches is padding that aligns something, or is reached unseen.
pub(in crate::analysis) fn is_in_view(draft: &Draft<'_>, id: InstrId) -> bool {
    let is_for_another_function = || match is_fix(&draft[id]) {
        true => is_near_boundary(draft, id),
        false => draft.function.attributes.has_calls && is_first_after_call(draft, id),
    };
    !draft.function.is_assembly()
        || (draft.function.cfg.rank(draft.block_of(id)).is_some() && !is_for_another_function())
}

/// From before `id` back to the start of the function, in layout order.
fn earlier(draft: &Draft<'_>, id: InstrId) -> impl Iterator<Item = InstrId> + Clone {
    let blocks = (0..draft.block_of(id).0).rev().map(|block| Place::End(BlockId(block)));
    [Place::Before(id)].into_iter().chain(blocks).flat_map(|place| draft.preceding(place))
}

/// A NOP there may keep a caller's instruction apart from its callee's.
fn is_near_boundary(draft: &Draft<'_>, id: InstrId) -> bool {
    let leaves =
        |id: InstrId| draft[id].is(Trait::Call | Trait::Return) && !draft[id].is(Trait::EndProgram);
    // Other NOPs are not counted, since they may go.
    let is_work = |id: &InstrId| !is_fix(&draft[*id]) && draft[*id].wait_form().is_none();
    let before = earlier(draft, id).filter(is_work).take(HAZARD_REACH);
    let after = draft.onwards(draft.after(id)).filter(is_work).take(HAZARD_REACH);
    (!draft.function.attributes.is_entry && before.clone().count() < HAZARD_REACH)
        || before.chain(after).any(leaves)
}

/// Such a wait may be for a load that the callee left in flight, against the convention.
fn is_first_after_call(draft: &Draft<'_>, id: InstrId) -> bool {
    let target = draft.target();
    let mut undrained = draft[id].built_in_wait(target).effective(target);
    for each in earlier(draft, id).map(|each| &draft[each]) {
        if undrained.is_empty() || each.is(Trait::Call) {
            return !undrained.is_empty();
        }
        for (counter, _) in each.built_in_wait(target).iter().filter(|(_, count)| *count == 0) {
            undrained.take(counter);
        }
    }
    false
}

fn is_open_ended(draft: &Draft<'_>) -> bool {
    let function = draft.function;
    let last = BlockId(function.blocks.len() as u32 - 1);
    // Compiled code may end in a trap, or in a call that never returns.
    let ends = |id: InstrId| draft[id].is(Trait::NoFallthrough | Trait::Trap | Trait::Call);
    function.is_assembly()
        && function.cfg.rank(last).is_some()
        && !draft.last(last).is_some_and(ends)
}

/// The hardware register that an `s_setreg` writes, and which of its bits.
fn written_bits(instruction: &Instruction) -> Option<(u32, std::ops::Range<u32>)> {
    let field = instruction.is(Trait::SetReg).then(|| instruction.immediate())?;
    let (offset, size) = (field >> 6 & 31, (field >> 11) + 1);
    Some((field & 63, offset..offset + size))
}

fn may_set_vskip(instruction: &Instruction, target: &Target) -> bool {
    const MODE: u32 = 1;
    const VSKIP: u32 = 28;
    let covers =
        |(register, bits): (u32, std::ops::Range<u32>)| register == MODE && bits.contains(&VSKIP);
    instruction.is(Trait::SetVskip)
        || (target.generation() < Generation::Gfx10
            && written_bits(instruction).is_some_and(covers))
}

fn sets_scheduling_mode(instruction: &Instruction, target: &Target) -> bool {
    let is_mode = |(register, _)| register == Synthetic::SCHEDULING_MODE & 63;
    target.generation() >= Generation::Gfx12 && written_bits(instruction).is_some_and(is_mode)
}
