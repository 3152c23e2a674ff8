//! The findings about counters.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cause, Finding, Severity};
use crate::compilers::waits::{Addition, Basis, Need, Rules, Switches, Task};
use crate::compilers::{Policy, waits};
use crate::flow::{Change, Draft, Function, InstrId};
use crate::ir::{Access, Synthetic};
use crate::isa::{Feature, Wait};
use crate::model::hardware::{Certainty, Dependency, Hardware, Review, Unmet};
use crate::model::possible::{Passage, comes_to};
use crate::model::{WaitRule, hardware};
use crate::values::{Answer, Budget, Runs};

/// What the examples for one function's findings may cost together.
const EXAMPLE_STEPS: usize = 1_000_000;

fn inserting(wait: Wait, function: &Function) -> Vec<Change> {
    Synthetic::waits(wait, &function.target).map(Change::Inserted).collect()
}

fn severity(unmet: &[Dependency], draft: &Draft<'_>) -> Severity {
    match unmet {
        [first, ..] if first.is_proven(draft) => Severity::Error,
        _ if hardware::is_fault(unmet, draft) => Severity::Warning,
        _ => Severity::Note,
    }
}

/// LLVM asks for a wait where a full counter has proved the same, as its counts stop one short.
fn is_met_by_full_counter(need: &Need) -> bool {
    need.basis == Basis::Saturated && need.rule.is_modelled()
}

/// What the hardware model finds, by the instruction that is the first to come too early.
fn hardware_findings(
    draft: &Draft<'_>,
    hardware: &Hardware,
    all: &[Unmet],
    mut review: Option<&mut Review<'_>>,
) -> BTreeMap<InstrId, Finding> {
    let function = draft.function;
    let (mut found, mut noted) = (BTreeMap::<_, Finding>::new(), FxHashSet::default());
    let (mut firsts, mut examples) = (FxHashMap::default(), Budget::of(EXAMPLE_STEPS));
    for (index, Unmet { dependencies, repeats, cure }) in all.iter().enumerate() {
        let Dependency { operation, consumer: at, rule, register } = dependencies[0];
        if operation.certainty == Certainty::Apart {
            continue;
        }
        let group = |rule| (repeats.unwrap_or(index), rule);
        let as_read = WaitRule::for_result(&draft[operation.producer], Access::Read);
        if let Some(first) = firsts.get(&group(rule)).or(firsts.get(&group(as_read))) {
            found.entry(*first).and_modify(|finding| finding.repeats.push(at));
            continue;
        }
        firsts.insert(group(rule), at);
        let severity = severity(dependencies, draft);
        // Before gfx9 all global accesses are flat, and a doubt about each would be only noise.
        let is_routine = !function.target.has(Feature::FlatGlobalInsts)
            && operation.certainty == Certainty::Unshown
            && register.is_some();
        if severity < Severity::Note
            || (!is_routine
                && noted.insert((
                    operation.producer,
                    rule,
                    operation.certainty.max(Certainty::Unshown),
                )))
        {
            let mut route = hardware.route(draft, &dependencies[0], all.len());
            let passage = match &mut review {
                _ if operation.certainty == Certainty::Impossible => Passage::Impossible,
                Some(review) if severity < Severity::Note => {
                    review.example(dependencies[0], &mut route, &mut examples)
                }
                _ => Passage::Open,
            };
            let (cause, fix) =
                (Cause::InFlight(dependencies.clone(), route), inserting(*cure, function));
            found.insert(at, Finding { passage, ..Finding::new(at, severity, cause, fix) });
        }
    }
    found
}

/// Whether a run may come to where only LLVM wants a wait, with any of what it wants that for.
fn passage_of(needs: &[Need], draft: &Draft<'_>, runs: &Runs<'_>) -> Passage {
    let (consumer, target) = (needs[0].consumer, draft.target());
    let reached = runs.reach(draft.block_of(consumer));
    let is_local = |need: &Need| {
        need.producer
            .is_none_or(|it| it < consumer && draft.block_of(it) == draft.block_of(consumer))
    };
    let registers: Option<Vec<_>> =
        needs.iter().map(|it| it.register.filter(|_| !is_local(it))).collect();
    let (Answer::Possible { .. }, Some(registers)) = (&reached, registers) else {
        return (&reached).into();
    };
    let mut answers = needs.iter().zip(registers).flat_map(|(need, register)| {
        let may_hold = move |id: &InstrId| {
            let is_counted = draft[*id].may_be_counted()
                || Some(*id) == need.producer
                || !need.counter.counts_accesses();
            is_counted && (draft[*id].writes(register) || draft[*id].reads(register))
        };
        let lasts = move |(): &mut (), id| {
            !(draft[id].may_wait() && draft[id].built_in_wait(target).satisfies(need.counter, 0))
        };
        // The scoreboard remembers one producer for all paths, so it may be any of these.
        let producers = need.producer.into_iter().chain(draft.ids().filter(may_hold));
        producers.map(move |producer| comes_to(runs, draft, [producer, consumer], (), lasts))
    });
    match answers.find(|answer| *answer != Answer::Impossible) {
        Some(answer) => (&answer).into(),
        None if runs.spend(draft.id_count() / 8).is_ok() => Passage::Impossible,
        None => Passage::Undecided,
    }
}

/// The waits that `draft` lacks, one finding for each cause.
pub(crate) fn missing_waits(
    draft: &Draft<'_>,
    hardware: &Hardware,
    switches: Switches,
    runs: Option<&Runs<'_>>,
    mut review: Option<&mut Review<'_>>,
) -> Vec<Finding> {
    let function = draft.function;
    let all = hardware.unmet_by(draft, review.as_deref_mut());
    let mut found = hardware_findings(draft, hardware, &all, review);
    let mut additions = Vec::new();
    let profile = Policy::safe().profile(function);
    let wish = if profile.is_outdated { Severity::Note } else { Severity::Warning };
    if waits::lacks_entry_guard(draft) {
        let cause = Cause::Addition(Addition { rule: WaitRule::EntryUnguarded, cause: None });
        let fix = waits::ENTRY_GUARD.map(Change::Inserted).into();
        additions.push(Finding::new(InstrId(0), wish, cause, fix));
    }
    if profile.has_wait_pass {
        // LLVM's wishes are judged with the faults already cured, or one cause would show twice.
        let (mut scratch, mut faults) = (draft.clone(), FxHashMap::default());
        let is_settled = |unmet: &&Unmet| {
            hardware::is_fault(&unmet.dependencies, draft)
                || draft.is_cleared(unmet.dependencies[0].consumer)
        };
        for unmet in all.iter().filter(is_settled) {
            let at = unmet.dependencies[0].consumer;
            scratch.require_wait(at, hardware::wait_for(&unmet.dependencies));
            faults.insert(at, unmet.cure);
        }
        let rules = Rules::new(function, profile, Switches { force_zero: false, ..switches });
        let record = waits::run(&mut scratch, rules, Task::Complete);
        let missing = record.missing.into_iter().filter(|need| !is_met_by_full_counter(need));
        for (at, mut needs) in missing.into_group_map_by(|need| need.consumer) {
            let is_proven = |need: &Need| need.rule.is_literal(&function.target);
            needs.sort_by_key(|need| (!is_proven(need), need.count));
            let wanted = waits::wait_for(&needs);
            if let Some(cure) = faults.get(&at) {
                // The fix for a fault should not leave a warning in its place.
                found.entry(at).and_modify(|it| it.fix = inserting(cure.and(wanted), function));
            } else {
                let passage = runs.map_or(Passage::Open, |runs| passage_of(&needs, draft, runs));
                let severity = match passage {
                    Passage::Impossible => Severity::Note,
                    _ if is_proven(&needs[0]) => Severity::Error,
                    _ => wish,
                };
                let (cause, fix) = (Cause::Need(needs), inserting(wanted, function));
                found.insert(at, Finding { passage, ..Finding::new(at, severity, cause, fix) });
            }
        }
        additions.extend(record.additions.into_iter().filter_map(|(id, addition)| {
            let fix = scratch.change(id).cloned().into_iter().collect();
            Some(Finding::new(scratch.next(id)?, wish, Cause::Addition(addition), fix))
        }));
    }
    found.into_values().chain(additions).collect()
}
