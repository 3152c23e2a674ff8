//! The findings about counters.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cause, Finding, Severity};
use crate::compilers::waits::{Basis, Need, Rules, Switches, Task};
use crate::compilers::{Policy, waits};
use crate::flow::{Change, Draft, Function, InstrId};
use crate::ir::{Access, Synthetic};
use crate::isa::{Feature, Wait};
use crate::model::hardware::{Certainty, Dependency, Hardware, Unmet};
use crate::model::{WaitRule, hardware};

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
) -> BTreeMap<InstrId, Finding> {
    let function = draft.function;
    let (mut found, mut noted) = (BTreeMap::<_, Finding>::new(), FxHashSet::default());
    let mut firsts = FxHashMap::default();
    for (index, Unmet { dependencies, repeats, cure }) in all.iter().enumerate() {
        let Dependency { operation, consumer: at, rule, register } = dependencies[0];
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
                    operation.certainty == Certainty::Allowed,
                )))
        {
            let route = hardware.route(draft, &dependencies[0], all.len());
            let (cause, fix) =
                (Cause::InFlight(dependencies.clone(), route), inserting(*cure, function));
            found.insert(at, Finding::new(at, severity, cause, fix));
        }
    }
    found
}

/// The waits that `draft` lacks, one finding for each cause.
pub(crate) fn missing_waits(
    draft: &Draft<'_>,
    hardware: &Hardware,
    switches: Switches,
) -> Vec<Finding> {
    let function = draft.function;
    let all = hardware.unmet(draft);
    let mut found = hardware_findings(draft, hardware, &all);
    let mut additions = Vec::new();
    let profile = Policy::safe().profile(function);
    if profile.has_wait_pass {
        // LLVM's wishes are judged with the faults already cured, or one cause would show twice.
        let (mut scratch, mut faults) = (draft.clone(), FxHashMap::default());
        for unmet in all.iter().filter(|unmet| hardware::is_fault(&unmet.dependencies, draft)) {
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
                let severity =
                    if is_proven(&needs[0]) { Severity::Error } else { Severity::Warning };
                let (cause, fix) = (Cause::Need(needs), inserting(wanted, function));
                found.insert(at, Finding::new(at, severity, cause, fix));
            }
        }
        additions.extend(record.additions.into_iter().filter_map(|(id, addition)| {
            let fix = scratch.change(id).cloned().into_iter().collect();
            Some(Finding::new(scratch.next(id)?, Severity::Warning, Cause::Addition(addition), fix))
        }));
    }
    found.into_values().chain(additions).collect()
}
