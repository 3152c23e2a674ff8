//! What `check` reports about a function as it stands in the file.

mod missing_waits;

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

pub(super) use self::missing_waits::missing_waits;
use super::verdict::Judgement;
use super::{Policy, relax};
use crate::compilers::waits::{Addition, Need};
use crate::flow::{Change, Draft, Function, InstrId, Way};
use crate::isa::Trait;
use crate::model::hardware::{Dependency, Route};
use crate::model::hazards;
use crate::model::hazards::{Asker, Hazard};

/// How grave a finding is. The gravest is the least in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The hardware needs it, by a manual or a report.
    Error,
    /// A compiler would insert it, or some code could not be judged.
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
    /// Control goes from here to a place that the analysis does not follow.
    Unfollowed(Way),
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    /// An instruction of the file.
    pub at: InstrId,
    pub severity: Severity,
    pub cause: Cause,
    /// What to insert there, or what to change the instruction to.
    pub fix: Vec<Change>,
    /// The later instructions that come too early for the same cause.
    pub repeats: Vec<InstrId>,
}

impl Finding {
    fn new(at: InstrId, severity: Severity, cause: Cause, fix: Vec<Change>) -> Self {
        Self { at, severity, cause, fix, repeats: Vec::new() }
    }

    /// How far the producer is from the consumer. The nearer, the likelier that it goes wrong.
    pub fn distance(&self) -> Option<u32> {
        match &self.cause {
            Cause::InFlight(_, route) => route.as_ref().map(|route| route.distance),
            Cause::Hazard(hazard) => hazard.producer.map(|_| hazard.present),
            _ => None,
        }
    }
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
        let is_clean = record.found.is_empty();
        let hazards = record.found.into_iter().filter(is_in_file);
        for hazard in hazards.unique_by(|hazard| hazard.consumer) {
            let severity = match hazard.asker {
                _ if askers == Asker::Hardware => Severity::Error,
                Asker::Hardware => continue,
                _ => Severity::Warning,
            };
            let (at, fix) = (hazard.consumer, fixes.remove(&hazard.consumer).unwrap_or_default());
            found.insert(at, Finding::new(at, severity, Cause::Hazard(hazard), fix));
        }
        if is_clean {
            break;
        }
    }
    found.into_values().collect()
}

/// What we do not know or do not follow, and the file's waits and NOPs that do too much.
pub(super) fn remarks(
    draft: &Draft<'_>,
    judgements: &BTreeMap<InstrId, Judgement>,
) -> Vec<Finding> {
    let unknown = (0..).map(InstrId).zip(&draft.function.instructions).filter(|(_, each)| {
        each.is(Trait::Unknown) || each.traits.is_superset(Trait::InlineAsm | Trait::FromInlineAsm)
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
            .flat_map(|each| &each.duty.credits)
            .filter_map(|credit| credit.backup);
        backups.any(|backup| draft.change(backup).is_some())
    };
    let excess = judgements.iter().filter(|(id, each)| {
        each.verdict.is_excess() && draft.change(**id).is_none() && !leans_on_edit(each)
    });
    let excess = excess.map(|(&at, judgement)| {
        let fix = relax::weaker(draft, at, judgement).into_iter().collect();
        Finding::new(at, Severity::Note, Cause::Excess, fix)
    });
    unknown.chain(unfollowed).chain(excess).collect()
}

/// The instructions that an edit may be made for: a note alone causes none.
pub(super) fn actionable(findings: &[Finding]) -> FxHashSet<InstrId> {
    findings
        .iter()
        .filter(|finding| finding.severity < Severity::Note)
        .flat_map(|finding| finding.repeats.iter().copied().chain([finding.at]))
        .collect()
}
