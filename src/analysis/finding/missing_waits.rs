//! The findings about counters.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Cause, Finding, Severity};
use crate::analysis::hardware::{self, Certainty, Dependency, Hardware};
use crate::analysis::waits::{self, Mode};
use crate::analysis::{Change, Draft, Policy, Settings};
use crate::isa::{Feature, Wait};
use crate::program::{Compiler, Function, InstrId, Synthetic};

fn inserting(wait: Wait, function: &Function) -> Vec<Change> {
    Synthetic::waits(wait, &function.target).map(Change::Inserted).collect()
}

/// The waits that `draft` lacks, one finding for each instruction that comes too early.
pub(crate) fn missing_waits(
    draft: &Draft<'_>,
    hardware: &Hardware,
    settings: Settings,
) -> Vec<Finding> {
    let function = draft.function;
    let mut found: BTreeMap<InstrId, Finding> = BTreeMap::new();
    let mut noted = FxHashSet::default();
    let all_unmet = hardware.unmet(draft);
    let searches = all_unmet.len();
    for unmet in all_unmet {
        let Dependency { operation, consumer, rule, .. } = unmet[0];
        let severity = match operation.certainty {
            Certainty::Certain => Severity::Error,
            _ if hardware::is_fault(&unmet, draft) => Severity::Warning,
            _ => Severity::Note,
        };
        // Before gfx9 all global accesses are flat, and a doubt about each would be only noise.
        let is_routine = !function.target.has(Feature::FlatGlobalInsts)
            && operation.certainty == Certainty::Unshown
            && unmet[0].register.is_some();
        if severity < Severity::Note || (!is_routine && noted.insert((operation.producer, rule))) {
            let fix = inserting(hardware::wait_for(&unmet), function);
            let route = hardware::route(draft, &unmet[0], searches);
            found.insert(
                consumer,
                Finding::new(consumer, severity, Cause::InFlight(unmet, route), fix),
            );
        }
    }
    let mut additions = Vec::new();
    if function.listing.compiler == Compiler::Llvm {
        // LLVM's wishes are judged with the faults already cured, or one cause would show twice.
        let mut scratch = draft.clone();
        for finding in found.values().filter(|finding| finding.severity < Severity::Note) {
            if let Cause::InFlight(unmet, _) = &finding.cause {
                scratch.require_wait(finding.at, hardware::wait_for(unmet));
            }
        }
        let settings = Settings { policy: Policy::Safe, force_zero: false, ..settings };
        let record = waits::insert(&mut scratch, settings, Mode::Amend(None), None);
        for (at, mut needs) in record.missing.into_iter().into_group_map_by(|need| need.consumer) {
            needs.sort_by_key(|need| need.count);
            let wanted = waits::wait_for(&needs);
            match found.get_mut(&at).filter(|finding| finding.severity < Severity::Note) {
                // The fix for a fault should not leave a warning in its place.
                Some(Finding { cause: Cause::InFlight(unmet, _), fix, .. }) => {
                    *fix = inserting(hardware::wait_for(unmet).and(wanted), function);
                }
                _ => {
                    let (cause, fix) = (Cause::Need(needs), inserting(wanted, function));
                    found.insert(at, Finding::new(at, Severity::Warning, cause, fix));
                }
            }
        }
        additions.extend(record.additions.into_iter().filter_map(|(id, addition)| {
            let fix = scratch.change(id).cloned().into_iter().collect();
            Some(Finding::new(scratch.next(id)?, Severity::Warning, Cause::Addition(addition), fix))
        }));
    }
    found.into_values().chain(additions).collect()
}
