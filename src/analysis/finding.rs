//! What `check` reports about a function as it stands in the file.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::hardware::{self, Certainty, Dependency, Hardware, Route};
use super::hazards::{self, Asker, Hazard};
use super::verdict::Judgement;
use super::waits::{self, Addition, Mode, Need};
use super::{Change, Draft, Policy, Settings, relax};
use crate::isa::{Feature, Trait, Wait};
use crate::program::{Compiler, Function, InstrId, Synthetic};

/// How grave a finding is. The gravest is the least in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The hardware needs it.
    Error,
    /// The compiler that made the file would insert it.
    Warning,
    /// Advice, or it depends on what the text cannot show.
    Note,
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// The hardware's operations that the instruction runs into, the most pressing first.
    InFlight(Vec<Dependency>, Option<Route>),
    /// What only LLVM's rules ask for, the strictest first.
    Need(Vec<Need>),
    /// An instruction other than a wait that LLVM's wait pass would add.
    Addition(Addition),
    Hazard(Hazard),
    /// The instruction is a wait or a NOP that does more than is needed; see its judgement.
    Excess,
    Unknown,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    /// An instruction of the file.
    pub at: InstrId,
    pub severity: Severity,
    pub cause: Cause,
    /// What to insert there, or what to change the instruction to.
    pub fix: Vec<Change>,
}

impl Finding {
    /// How far the producer is from the consumer. The nearer, the likelier that it goes wrong.
    pub fn distance(&self) -> Option<u32> {
        match &self.cause {
            Cause::InFlight(_, route) => route.as_ref().map(|route| route.distance),
            Cause::Hazard(hazard) => hazard.producer.map(|_| hazard.present),
            _ => None,
        }
    }
}

fn inserting(wait: Wait, function: &Function) -> Vec<Change> {
    Synthetic::waits(wait, &function.target).map(Change::Inserted).collect()
}

/// The waits that `draft` lacks, one finding for each instruction that comes too early.
pub(super) fn missing_waits(
    draft: &Draft<'_>,
    hardware: &Hardware,
    settings: Settings,
) -> Vec<Finding> {
    let function = draft.function;
    let mut found: BTreeMap<InstrId, Finding> = BTreeMap::new();
    let mut noted = FxHashSet::default();
    for unmet in hardware.unmet(draft) {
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
            let route = hardware::route(draft, &unmet[0]);
            found.insert(
                consumer,
                Finding { at: consumer, severity, cause: Cause::InFlight(unmet, route), fix },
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
                    found.insert(at, Finding { at, severity: Severity::Warning, cause, fix });
                }
            }
        }
        additions.extend(record.additions.into_iter().filter_map(|(id, addition)| {
            let fix = scratch.change(id).cloned().into_iter().collect();
            Some(Finding {
                at: scratch.next(id)?,
                severity: Severity::Warning,
                cause: Cause::Addition(addition),
                fix,
            })
        }));
    }
    found.into_values().chain(additions).collect()
}

/// The hazards of a function, one finding for each instruction that comes too early.
pub(super) fn missing_fixes(function: &Function) -> Vec<Finding> {
    let mut found = BTreeMap::new();
    // A compiler's extra NOP could hide a real hazard further on, so errors get a run of their own.
    for askers in [hazards::askers(Policy::Safe, function), Asker::Hardware.into()] {
        let mut scratch = Draft::new(function);
        let record = hazards::insert(&mut scratch, askers);
        let mut fixes: BTreeMap<InstrId, Vec<Change>> = BTreeMap::new();
        for (id, hazards) in record.fixes.iter().filter(|(id, _)| !scratch.is_removed(**id)) {
            for consumer in hazards.iter().map(|hazard| hazard.consumer).dedup() {
                fixes.entry(consumer).or_default().extend(scratch.change(*id).cloned());
            }
        }
        let is_in_file = |hazard: &Hazard| {
            hazard.producer.iter().chain([&hazard.consumer]).all(|id| !scratch.is_inserted(*id))
        };
        for hazard in
            record.found.into_iter().filter(is_in_file).unique_by(|hazard| hazard.consumer)
        {
            let severity =
                if askers == Asker::Hardware { Severity::Error } else { Severity::Warning };
            let (at, fix) = (hazard.consumer, fixes.remove(&hazard.consumer).unwrap_or_default());
            found.insert(at, Finding { at, severity, cause: Cause::Hazard(hazard), fix });
        }
        if found.is_empty() {
            break;
        }
    }
    found.into_values().collect()
}

/// The instructions that we do not know, and the file's waits and NOPs that do too much.
pub(super) fn remarks(
    draft: &Draft<'_>,
    judgements: &BTreeMap<InstrId, Judgement>,
) -> Vec<Finding> {
    let unknown = (0..)
        .map(InstrId)
        .zip(&draft.function.instructions)
        .filter(|(_, each)| each.is(Trait::Unknown));
    let unknown = unknown.map(|(at, _)| Finding {
        at,
        severity: Severity::Warning,
        cause: Cause::Unknown,
        fix: Vec::new(),
    });
    // A wait is not too strict on account of one that the file does not have yet.
    let leans_on_edit = |judgement: &Judgement| {
        let mut backups = judgement
            .counters
            .iter()
            .flat_map(|each| &each.duty.credits)
            .filter_map(|credit| credit.backup);
        backups.any(|backup| draft.change(backup).is_some())
    };
    let excess = judgements.iter().filter(|(id, each)| {
        each.verdict.is_excess() && draft.change(**id).is_none() && !leans_on_edit(each)
    });
    let excess = excess.map(|(&at, judgement)| {
        let fix = relax::weaker(draft, at, judgement).into_iter().collect();
        Finding { at, severity: Severity::Note, cause: Cause::Excess, fix }
    });
    unknown.chain(excess).collect()
}

/// The instructions that an edit may be made for: a note alone causes none.
pub(super) fn actionable(findings: &[Finding]) -> FxHashSet<InstrId> {
    findings
        .iter()
        .filter(|finding| finding.severity < Severity::Note)
        .map(|finding| finding.at)
        .collect()
}
