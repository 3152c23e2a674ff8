//! Weakens or drops what the verdicts call more than enough.

use std::collections::BTreeMap;

use super::verdict::{Judgement, Verdict};
use super::{Change, Draft, Patch};
use crate::isa::{Counter, Role, Trait, Wait};
use crate::program::{InstrId, Synthetic};

/// Each verdict assumes that the other waits stay, so the result has to be checked as a whole.
pub(super) fn weaken(draft: &mut Draft<'_>, judgements: &BTreeMap<InstrId, Judgement>) {
    let is_ours = |id: InstrId| !draft[id].is(Trait::FromInlineAsm);
    let excess: Vec<_> =
        judgements.iter().filter(|(id, each)| each.verdict.is_excess() && is_ours(**id)).collect();
    for (&id, judgement) in excess {
        match weaker(draft, id, judgement) {
            Some(Change::Replaced(synthetic) | Change::Inserted(synthetic)) => {
                draft.replace(id, synthetic)
            }
            Some(Change::Patched(patches)) => {
                patches.into_iter().for_each(|patch| draft.patch(id, patch))
            }
            None => draft.remove(id),
        }
    }
}

/// What could stand in place of an excessive wait or NOP; `None` if it can go.
pub(super) fn weaker(draft: &Draft<'_>, id: InstrId, judgement: &Judgement) -> Option<Change> {
    let target = draft.target();
    let kept: Wait = (judgement.counters.iter())
        .filter_map(|each| match each.verdict {
            Verdict::Strict => Some((each.duty.counter, each.sufficient()?)),
            Verdict::Idle => None,
            _ => Some((each.duty.counter, each.duty.count)),
        })
        .collect();
    if draft[id].is(Trait::Vinterp) {
        let count = kept.get(Counter::Export).unwrap_or(Counter::Export.limit(target));
        Some(Change::Patched(vec![Patch::Field(Role::WaitExp, count)]))
    } else if draft[id].is(Trait::Nop) && judgement.states > 0 {
        Some(Change::Replaced(Synthetic::Nop(judgement.states)))
    } else {
        Synthetic::waits(kept, target).next().map(Change::Replaced)
    }
}
