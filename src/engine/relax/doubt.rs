//! Where a verdict of "more than enough" rests on an assumption, so that nothing may be removed on
//! the strength of it, and no removal advised.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::flow::{Draft, InstrId};
use crate::ir::{Instruction, Synthetic};
use crate::isa::{Counter, Generation, Target, Trait, Wait};
use crate::model::hazards::{is_fix, is_wait_or_fix};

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
            each => {
                function.listing.expanded.innermost(each.origin.span).map(|_| Self::Expanded(id))
            }
        };
        (attributes.unfollowed.first().map(|first| Self::Unfollowed(first.at)))
            .or(attributes.has_other_entries.then_some(Self::Entered))
            .or(attributes.is_conditional.then_some(Self::Conditional))
            .or_else(|| draft.ids().find_map(of_instruction))
            .or_else(|| is_open_ended(draft).then_some(Self::OpenEnded))
    }
}

/// The waits and NOPs that may serve code out of view, even in a function without a [`Doubt`].
pub(in crate::engine) fn out_of_view(draft: &Draft<'_>) -> FxHashSet<InstrId> {
    let function = draft.function;
    if !function.is_assembly() {
        return FxHashSet::default();
    }
    let ids = draft.ids().collect_vec();
    // What nothing reaches is padding that aligns something, or is reached unseen.
    let unreached = ids.iter().filter(|id| function.cfg.rank(draft.block_of(**id)).is_none());
    (unreached.copied())
        .chain(fixes_near_boundaries(draft, ids.iter().copied(), !function.attributes.is_entry))
        .chain(fixes_near_boundaries(draft, ids.iter().copied().rev(), false))
        .chain(first_waits_after_calls(draft))
        .collect()
}

/// Those that come soon after a call or a return in this order. They may keep a caller's instruction
/// apart from its callee's.
fn fixes_near_boundaries(
    draft: &Draft<'_>,
    ids: impl Iterator<Item = InstrId>,
    starts_at_one: bool,
) -> impl Iterator<Item = InstrId> {
    let mut reach = if starts_at_one { HAZARD_REACH } else { 0 };
    ids.filter(move |id| {
        let each = &draft[*id];
        if each.is(Trait::Call | Trait::Return) && !each.is(Trait::EndProgram) {
            reach = HAZARD_REACH;
        } else if !is_wait_or_fix(each) {
            // Other waits and NOPs are not counted, since they may go.
            reach = reach.saturating_sub(1);
        }
        reach > 0 && is_fix(each)
    })
}

/// They may be for a load that the callee left in flight, against the convention.
fn first_waits_after_calls(draft: &Draft<'_>) -> impl Iterator<Item = InstrId> {
    let (target, mut undrained) = (draft.target(), Wait::default());
    draft.ids().filter(move |id| {
        if draft[*id].is(Trait::Call) {
            undrained = Counter::all().map(|counter| (counter, 0)).collect();
        }
        let wait = draft[*id].built_in_wait(target).effective(target);
        let is_first = wait.iter().any(|(counter, _)| undrained.get(counter).is_some());
        wait.iter()
            .filter(|(_, count)| *count == 0)
            .for_each(|(counter, _)| _ = undrained.take(counter));
        is_first
    })
}

fn is_open_ended(draft: &Draft<'_>) -> bool {
    let function = draft.function;
    // Compiled code may end in a trap, or in a call that never returns.
    let ends = |id: InstrId| draft[id].is(Trait::NoFallthrough | Trait::Trap | Trait::Call);
    let mut lasts =
        function.cfg.order().iter().filter(|it| function.cfg.successors(**it).next().is_none());
    function.is_assembly() && lasts.any(|last| !draft.last(*last).is_some_and(ends))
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
