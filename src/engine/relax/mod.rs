//! Weakens or drops what the verdicts call more than enough.
//!
//! A verdict assumes that all else stays, and a wait also fills a wait state and may end a hazard.
//! So waits and NOPs take turns, each turn is checked as a whole, and a change that would call for
//! a new cure is not made. Turns go on while they lighten the code, and depend on nothing but the
//! code, which is why relaxing a second time changes nothing.

mod doubt;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use itertools::Itertools;

pub(crate) use self::doubt::Doubt;
pub(super) use self::doubt::out_of_view;
use super::passes::Passes;
use super::verdict::{Judgement, Verdict};
use super::{Policy, verdict};
use crate::compilers::{self, Profile};
use crate::flow::{Change, Draft, InstrId, Patch, Place};
use crate::ir::Synthetic;
use crate::isa::{Counter, Role, Trait, Wait};
use crate::model::hardware::Hardware;
use crate::model::hazards;
use crate::model::hazards::Hazard;

/// What is to become of some waits or NOPs; `None` for one that is to go.
type Changes = BTreeMap<InstrId, Option<Change>>;

pub(super) fn relax<'f>(draft: &mut Draft<'f>, passes: &Passes<'f>) {
    if Doubt::of(draft).is_some() {
        return;
    }
    loop {
        // Waits first: the NOPs can then be cut to what is left to need them.
        let (fixes, waits): (Changes, Changes) =
            excess(draft, passes).into_iter().partition(|(id, _)| hazards::is_fix(&draft[*id]));
        match [waits, fixes].into_iter().find_map(|turn| with_safe_changes(draft, turn, passes)) {
            Some(lighter) => *draft = lighter,
            None => return,
        }
    }
}

fn excess<'f>(draft: &mut Draft<'f>, passes: &Passes<'f>) -> Changes {
    let waits = passes.observe_waits(draft);
    let judgements = verdict::judge(draft, &Hardware::solve(draft), &waits, &BTreeMap::new());
    let unseen = out_of_view(draft);
    let may_change = |id: InstrId| !draft[id].is(Trait::FromInlineAsm) && !unseen.contains(&id);
    let excess =
        judgements.iter().filter(|(id, each)| each.verdict.is_excess() && may_change(**id));
    excess.map(|(id, judgement)| (*id, weaker(draft, *id, judgement))).collect()
}

/// The draft with those of the changes that expose no hazard, if that is a gain.
fn with_safe_changes<'f>(
    draft: &Draft<'f>,
    mut changes: Changes,
    passes: &Passes<'f>,
) -> Option<Draft<'f>> {
    if changes.is_empty() {
        return None;
    }
    let known =
        breaches(draft, passes.profile()).into_iter().into_group_map_by(|hazard| hazard.consumer);
    let is_new = |new: &Hazard| {
        let is_as_bad =
            |old: &Hazard| std::ptr::eq(old.rule, new.rule) && old.shortfall() >= new.shortfall();
        !known.get(&new.consumer).is_some_and(|old| old.iter().any(is_as_bad))
    };
    loop {
        let mut trial = draft.clone();
        changes.iter().for_each(|(id, change)| apply(&mut trial, *id, change.as_ref()));
        passes.complete_waits(&mut trial);
        let exposed = breaches(&trial, passes.profile()).into_iter().filter(is_new).collect_vec();
        if exposed.is_empty() {
            return (weight(&trial) < weight(draft)).then_some(trial);
        }
        let cures = exposed.iter().flat_map(|hazard| cures_of(draft, hazard));
        if cures.filter_map(|id| changes.remove(&id)).count() == 0 || changes.is_empty() {
            return None;
        }
    }
}

fn apply(draft: &mut Draft<'_>, id: InstrId, change: Option<&Change>) {
    match change {
        Some(Change::Replaced(new) | Change::Inserted(new)) => draft.replace(id, *new),
        Some(Change::Patched(patches)) => patches.iter().for_each(|patch| draft.patch(id, *patch)),
        None => draft.remove(id),
    }
}

/// Under the policy's rules and under those of `check`.
fn breaches(draft: &Draft<'_>, mut profile: Profile) -> Vec<Hazard> {
    profile.hazards |= Policy::safe().profile(draft.function).hazards;
    compilers::hazards::cure(&mut draft.clone(), profile).found
}

/// The instructions that may have kept a hazard away.
fn cures_of(draft: &Draft<'_>, hazard: &Hazard) -> Vec<InstrId> {
    /// A rule without a producer is about what stands right beside its instruction.
    const BESIDE: usize = 4;
    let is_present = |id: &InstrId| id.index() < draft.id_count();
    match hazard.producer.filter(is_present) {
        _ if !is_present(&hazard.consumer) => Vec::new(),
        Some(_) => hazard.between(draft),
        None => {
            let before = draft.preceding(Place::Before(hazard.consumer)).take(BESIDE);
            before.chain(draft.following(draft.after(hazard.consumer)).take(BESIDE)).collect()
        }
    }
}

/// Falls with each wait or wait state that goes, and with each count that is raised.
fn weight(draft: &Draft<'_>) -> u64 {
    let target = draft.target();
    let of_instruction = |id: InstrId| {
        let counts = draft[id].built_in_wait(target).effective(target).iter();
        let strictness = counts.map(|(counter, count)| counter.limit(target).saturating_sub(count));
        u64::from(draft[id].wait_states() + strictness.sum::<u32>())
    };
    draft.ids().map(of_instruction).sum()
}

/// What could stand in place of an excessive wait or NOP; `None` if it can go.
pub(super) fn weaker(draft: &Draft<'_>, id: InstrId, judgement: &Judgement) -> Option<Change> {
    let target = draft.target();
    let kept: Wait = (judgement.counters.iter())
        .filter_map(|each| match each.verdict {
            Verdict::Strict => Some((each.effect.counter, each.sufficient()?)),
            Verdict::Idle => None,
            _ => Some((each.effect.counter, each.effect.count)),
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
