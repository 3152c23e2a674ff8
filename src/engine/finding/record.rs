//! A finding, as data.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::compilers::Policy;
use crate::compilers::waits::{Addition, Need};
use crate::flow::{Change, Function, InstrId, Way};
use crate::model::WaitRule;
use crate::model::hardware::{Dependency, Route};
use crate::model::hazards::Hazard;
use crate::model::lds::{Cure, Doubt, Early, Race, Uneven};
use crate::model::possible::Passage;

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
pub(crate) enum Shared {
    Race(Box<Race>),
    Early(Early),
    Uneven(Uneven),
    Undecided(Doubt),
}

impl Shared {
    pub fn cure(&self) -> Option<Cure> {
        match self {
            Self::Race(race) => race.cure,
            Self::Early(early) => Some(early.cure),
            Self::Uneven(_) | Self::Undecided(_) => None,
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
    /// How the waves share LDS.
    Lds(Shared),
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
    pub passage: Passage,
}

impl Finding {
    pub fn new(at: InstrId, severity: Severity, cause: Cause, fix: Vec<Change>) -> Self {
        Self { at, severity, cause, fix, repeats: Vec::new(), passage: Passage::Open }
    }

    /// Whether it looks like the fence that LLVM drops: in code that LLVM made, an access to LDS
    /// is still in flight when it comes round a loop to a barrier.
    pub fn may_be_dropped_fence(&self, function: &Function) -> bool {
        let (access, barrier) = match &self.cause {
            Cause::InFlight(unmet, _) if unmet[0].rule == WaitRule::BarrierOrder => {
                (unmet[0].operation.producer, self.at)
            }
            Cause::Lds(Shared::Race(race)) => match race.cure {
                Some(cure) if !race.sides[0].is_transfer => (race.sides[0].at, cure.before),
                _ => return false,
            },
            _ => return false,
        };
        let (listing, cfg) = (&function.listing, &function.cfg);
        let [from, to] = [access, barrier].map(|id| function.block_of(id));
        (listing.has_compiler_marks || listing.llvm_release.is_some())
            && !Policy::safe().profile(function).is_outdated
            && (cfg.rank(from), access) > (cfg.rank(to), barrier)
            && cfg.loops().around(to).any(|each| cfg.loops().contains(each, from))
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

/// The instructions that an edit may be made for: a note alone causes none.
pub(crate) fn actionable(findings: &[Finding]) -> FxHashSet<InstrId> {
    findings
        .iter()
        .filter(|finding| finding.severity < Severity::Note)
        .flat_map(|finding| finding.repeats.iter().copied().chain([finding.at]))
        .collect()
}
