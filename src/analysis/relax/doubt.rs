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
/// is in view. What nothing reaches is padding that aligns something, or is reached unseen; and a
/// NOP may keep a caller's instruction apart from its callee's.
pub(in crate::analysis) fn is_in_view(draft: &Draft<'_>, id: InstrId) -> bool {
    let function = draft.function;
    if !function.is_assembly() {
        return true;
    }
    let block = draft.block_of(id);
    let leaves =
        |id: InstrId| draft[id].is(Trait::Call | Trait::Return) && !draft[id].is(Trait::EndProgram);
    // Other NOPs are not counted, since they may go.
    let is_work = |id: &InstrId| !is_fix(&draft[*id]) && draft[*id].wait_form().is_none();
    let is_near_boundary = || {
        let earlier_blocks = (0..block.0).rev().map(|earlier| Place::End(BlockId(earlier)));
        let places = [Place::Before(id)].into_iter().chain(earlier_blocks);
        let earlier = places.flat_map(|place| draft.preceding(place));
        let earlier = earlier.filter(is_work).take(HAZARD_REACH);
        let later = draft.onwards(draft.after(id)).filter(is_work).take(HAZARD_REACH);
        (!function.attributes.is_entry && earlier.clone().count() < HAZARD_REACH)
            || earlier.chain(later).any(leaves)
    };
    function.cfg.rank(block).is_some() && !(is_fix(&draft[id]) && is_near_boundary())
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
