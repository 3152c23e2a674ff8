//! The way from a function to its edits and findings.
//!
//! ```text
//! as written   in flight ─► missing waits        missing fixes
//!                                │                     │
//! by policy    waits ─► hazards ─► relaxed             │      `insert` stops here
//!                                │                     │
//!              in flight ─► judgements ─► weaknesses ─► findings
//! ```
//!
//! The stages of the code as written hold for every policy. Each is worked out when it is first
//! asked for, and only once.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::passes::{Insertion, Passes};
use super::{
    Finding, Judgement, Pass, Policy, Settings, Weakness, finding, relax, verdict, weakness,
};
use crate::compilers::RegisterWaits;
use crate::compilers::waits::{Visit, WaitRecord};
use crate::flow::{Draft, Function, InstrId};
use crate::model::hardware::Hardware;
use crate::model::stalls;

/// What the passes make of a function, with everything that can be said about it.
#[derive(Clone, Debug)]
pub(crate) struct Analysis<'f> {
    pub settings: Settings,
    /// The code with the passes' edits.
    pub draft: Draft<'f>,
    pub waits: WaitRecord<'f>,
    /// For every wait and hazard fix of the draft.
    pub judgements: BTreeMap<InstrId, Judgement>,
    /// The waits and NOPs of the file that do not do enough.
    pub weaknesses: BTreeMap<InstrId, Weakness>,
    /// About the file as it stands, the gravest and then the nearest miss first.
    pub findings: Vec<Finding>,
    unguarded: FxHashSet<InstrId>,
}

/// Only the edits, which on MIR is much less work than [`analyse`].
pub(crate) fn insert(function: &Function, settings: Settings) -> Draft<'_> {
    Stages::new(Draft::new(function), settings).insertion(settings.policy).draft
}

pub(crate) fn analyse(function: &Function, settings: Settings) -> Analysis<'_> {
    Stages::new(Draft::new(function), settings).analysis(settings.policy)
}

pub(super) struct Stages<'f> {
    written: Draft<'f>,
    settings: Settings,
    in_flight: OnceCell<Hardware>,
    missing_waits: OnceCell<Vec<Finding>>,
    missing_fixes: OnceCell<Vec<Finding>>,
}

impl<'f> Stages<'f> {
    pub fn new(written: Draft<'f>, settings: Settings) -> Self {
        let (in_flight, missing_waits, missing_fixes) = Default::default();
        Self { written, settings, in_flight, missing_waits, missing_fixes }
    }

    fn in_flight(&self) -> &Hardware {
        self.in_flight.get_or_init(|| Hardware::solve(&self.written))
    }

    fn missing_waits(&self) -> &[Finding] {
        let find =
            || finding::missing_waits(&self.written, self.in_flight(), self.settings.switches());
        self.missing_waits.get_or_init(find)
    }

    fn missing_fixes(&self) -> &[Finding] {
        self.missing_fixes.get_or_init(|| finding::missing_fixes(self.written.function))
    }

    /// Assembly gets a wait only where `check` has more than a note, and so correct code gets none.
    fn unguarded(&self) -> FxHashSet<InstrId> {
        let is_assembly = self.written.function.is_assembly();
        finding::actionable(if is_assembly { self.missing_waits() } else { &[] })
    }

    fn insertion(&self, policy: Policy) -> Insertion<'f> {
        let passes = Passes::new(self.written.function, Settings { policy, ..self.settings });
        let mut own = passes.run(self.written.clone(), &self.unguarded());
        if self.settings.relax {
            relax::relax(&mut own.draft, &passes);
            own.waits = passes.observe_waits(&mut own.draft);
        }
        // The fewest waits are not always the fastest.
        let is_least = passes.profile().register_waits == RegisterWaits::Model;
        let safe = is_least.then(|| self.insertion(Policy::safe()));
        safe.filter(|safe| stalls::cycles(&safe.draft) < stalls::cycles(&own.draft)).unwrap_or(own)
    }

    pub fn analysis(&self, policy: Policy) -> Analysis<'f> {
        let settings = Settings { policy, ..self.settings };
        let mut findings = self.missing_waits().to_vec();
        let Insertion { draft, waits, hazards } = self.insertion(policy);
        let edited = draft.is_edited().then(|| Hardware::solve(&draft));
        // If the rules that `check` uses have changed nothing, they have found nothing.
        if edited.is_some() || policy != Policy::safe() || !settings.passes.contains(Pass::Hazards)
        {
            findings.extend_from_slice(self.missing_fixes());
        }
        let in_flight = edited.as_ref().unwrap_or(self.in_flight());
        let mut judgements = verdict::judge(&draft, in_flight, &waits, &hazards.fixes);
        let weaknesses = weakness::find(&draft, &judgements, &findings, settings.passes.is_empty());
        verdict::judge_as_written(&draft, &waits, &mut judgements);
        findings.extend(finding::remarks(&draft, &judgements, |id| weaknesses.contains_key(&id)));
        findings.sort_by_key(|it| (it.severity, it.distance().unwrap_or(u32::MAX), it.at));
        let unguarded = self.unguarded();
        Analysis { settings, draft, waits, judgements, weaknesses, findings, unguarded }
    }
}

impl<'f> Analysis<'f> {
    /// The steps by which the wait pass reached its fixed point, which it keeps only on demand.
    pub fn visits(&self) -> Vec<Visit> {
        let function = self.draft.function;
        Passes::new(function, self.settings).visits(Draft::new(function), &self.unguarded)
    }

    /// What a compiler's policy makes of the same function.
    pub fn edits_of(&self, policy: Policy) -> Draft<'f> {
        let (function, settings) = (self.draft.function, Settings { policy, ..self.settings });
        Passes::new(function, settings).run(Draft::new(function), &self.unguarded).draft
    }
}
