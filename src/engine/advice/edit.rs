//! A piece of advice as edits to the file's own code.

use itertools::Itertools;

use super::remedy::{Advice, Remedy};
use crate::compilers::hazards;
use crate::engine::compare::stripped;
use crate::engine::{Analysis, tight};
use crate::flow::{Draft, InstrId, Place};
use crate::model::hardware::{self, slots_of};

/// Only the waits that the edit bears on are placed anew. `None` for advice that rests on what the
/// code does not show, or needs a register that it does not have.
pub(crate) fn carried_out<'f>(
    analysis: &Analysis<'f>,
    &Advice { at, remedy, .. }: &Advice,
) -> Option<Draft<'f>> {
    let (mut draft, bare) = (analysis.draft.clone(), stripped(analysis));
    let counters = analysis.judgements[&at].counters.iter().map(|it| it.effect.counter);
    let movement = match remedy {
        Remedy::OtherRegister { .. } | Remedy::GlobalAccesses => return None,
        Remedy::EarlierLoad { load, before } => {
            Some((load, draft.ahead_of_hints(Place::Before(before))))
        }
        Remedy::LaterUse { user, after } => Some((user, draft.after(after))),
        Remedy::FillNop { filler } => Some((filler, Place::Before(at))),
        Remedy::ScalarLoad { .. } | Remedy::SeparateLds { .. } => None,
        Remedy::Flush { header, .. } => {
            let preheader = draft.function.cfg.loops().innermost(header)?.preheader?;
            tight::flush(&mut draft, preheader, counters.clone().map(|it| (it, 0)).collect());
            None
        }
    };
    let mut stale = Vec::from_iter((movement.is_none() || bare.is_removed(at)).then_some(at));
    if let Some((id, place)) = movement {
        // An access that moves changes the counts of the waits that follow it.
        let moved = slots_of(&draft[id], draft.target());
        let is_affected = |wait: &InstrId| {
            let counts = draft[*wait].built_in_wait(draft.target()).effective(draft.target());
            bare.is_removed(*wait) && moved.iter().any(|slot| counts.get(slot.counter).is_some())
        };
        stale.extend(draft.following(place).filter(is_affected));
        draft.relocate(id, place);
    }
    stale.into_iter().unique().for_each(|id| draft.remove(id));
    hardware::repair(&mut draft);
    hazards::cure(&mut draft, analysis.settings.policy.profile(analysis.draft.function));
    Some(draft)
}
