//! The findings that are about nothing missing.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::{Cause, Finding, Severity};
use crate::engine::{Doubt, Judgement, relax};
use crate::flow::{Draft, InstrId};
use crate::isa::Trait;

/// What we do not know or do not follow, and the file's waits and NOPs that do too much.
pub(crate) fn remarks(
    draft: &Draft<'_>,
    judgements: &BTreeMap<InstrId, Judgement>,
    is_too_weak: impl Fn(InstrId) -> bool,
) -> Vec<Finding> {
    let unknown = (0..).map(InstrId).zip(&draft.function.instructions).filter(|(_, each)| {
        each.is(Trait::Unknown)
            || each.traits().is_superset(Trait::InlineAsm | Trait::FromInlineAsm)
    });
    let unknown =
        unknown.map(|(at, _)| Finding::new(at, Severity::Warning, Cause::Unknown, Vec::new()));
    let unfollowed = draft.function.attributes.unfollowed.iter().map(|each| {
        Finding::new(each.at, Severity::Warning, Cause::Unfollowed(each.way), Vec::new())
    });
    // A wait is not too strict on account of one that the file does not have yet.
    let leans_on_edit = |judgement: &Judgement| {
        let mut backups = judgement
            .counters
            .iter()
            .flat_map(|each| &each.effect.dependents)
            .filter_map(|dependent| dependent.backup);
        backups.any(|backup| draft.change(backup).is_some())
    };
    let excess = judgements.iter().filter(|(id, each)| {
        each.verdict.is_excess() && draft.change(**id).is_none() && !leans_on_edit(each)
    });
    let doubt = LazyCell::new(|| Doubt::of(draft));
    let unseen = LazyCell::new(|| relax::out_of_view(draft));
    // What does too little does not also do too much.
    let is_sure = |id: InstrId| !is_too_weak(id) && doubt.is_none() && !unseen.contains(&id);
    let excess = excess.filter(|(id, _)| is_sure(**id)).map(|(&at, judgement)| {
        let fix = relax::weaker(draft, at, judgement).into_iter().collect();
        Finding::new(at, Severity::Note, Cause::Excess, fix)
    });
    unknown.chain(unfollowed).chain(excess).collect()
}
