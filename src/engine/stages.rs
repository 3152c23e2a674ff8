//! The way from a function to its edits and findings.
//!
//! ```text
//! as written    in flight ─► missing waits ─► unguarded
//!                 ┌──────────────────────────────┘
//! `insertion`   waits ─► hazards ─► relaxed                       `insert` stops here
//!                                      │
//! `judged`      in flight ─► judgements                           `compare` stops here
//!                                │
//! `reviewed`    missing fixes ─► weaknesses ─► findings
//! ```
//!
//! The stages of the first row hold for every policy. Each of them is worked out once, when it is
//! first asked for.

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
    Stages::new(Draft::new(function), settings).reviewed()
}

pub(super) struct Stages<'f> {
    written: Draft<'f>,
    settings: Settings,
    in_flight: OnceCell<Hardware>,
    missing_waits: OnceCell<Vec<Finding>>,
    unguarded: OnceCell<FxHashSet<InstrId>>,
}

impl<'f> Stages<'f> {
    pub fn new(written: Draft<'f>, settings: Settings) -> Self {
        let (in_flight, missing_waits, unguarded) = Default::default();
        Self { written, settings, in_flight, missing_waits, unguarded }
    }

    fn in_flight(&self) -> &Hardware {
        self.in_flight.get_or_init(|| Hardware::solve(&self.written))
    }

    fn missing_waits(&self) -> &[Finding] {
        let find =
            || finding::missing_waits(&self.written, self.in_flight(), self.settings.switches());
        self.missing_waits.get_or_init(find)
    }

    /// Assembly gets a wait only where `check` has more than a note, and so correct code gets none.
    fn unguarded(&self) -> &FxHashSet<InstrId> {
        let is_assembly = self.written.function.is_assembly();
        let find = || finding::actionable(if is_assembly { self.missing_waits() } else { &[] });
        self.unguarded.get_or_init(find)
    }

    fn insertion(&self, policy: Policy) -> Insertion<'f> {
        let passes = Passes::new(self.written.function, Settings { policy, ..self.settings });
        let mut own = passes.run(self.written.clone(), self.unguarded());
        if self.settings.relax {
            relax::relax(&mut own.draft, &passes);
            own.waits = passes.observe_waits(&mut own.draft);
        }
        // The fewest waits are not always the fastest.
        let is_least = passes.profile().register_waits == RegisterWaits::Model;
        let safe = is_least.then(|| self.insertion(Policy::safe()));
        safe.filter(|safe| stalls::cycles(&safe.draft) < stalls::cycles(&own.draft)).unwrap_or(own)
    }

    /// The edits and a judgement on each wait and fix, but no findings.
    pub fn judged(&self, policy: Policy) -> Analysis<'f> {
        let Insertion { draft, waits, hazards } = self.insertion(policy);
        let edited = draft.is_edited().then(|| Hardware::solve(&draft));
        let in_flight = edited.as_ref().unwrap_or_else(|| self.in_flight());
        Analysis {
            settings: Settings { policy, ..self.settings },
            judgements: verdict::judge(&draft, in_flight, &waits, &hazards.fixes),
            weaknesses: BTreeMap::new(),
            findings: Vec::new(),
            unguarded: self.unguarded().clone(),
            draft,
            waits,
        }
    }

    /// All that can be said, of a function as its file has it.
    fn reviewed(&self) -> Analysis<'f> {
        let Settings { policy, passes, .. } = self.settings;
        let mut analysis = self.judged(policy);
        let Analysis { draft, waits, judgements, weaknesses, findings, .. } = &mut analysis;
        findings.extend_from_slice(self.missing_waits());
        // If the rules that `check` uses have changed nothing, they have found nothing.
        if draft.is_edited() || policy != Policy::safe() || !passes.contains(Pass::Hazards) {
            findings.extend(finding::missing_fixes(draft.function));
        }
        *weaknesses = weakness::find(draft, judgements, findings, passes.is_empty());
        verdict::judge_as_written(draft, &self.written, self.in_flight(), waits, judgements);
        findings.extend(finding::remarks(draft, judgements, |id| weaknesses.contains_key(&id)));
        findings.sort_by_key(|it| (it.severity, it.distance().unwrap_or(u32::MAX), it.at));
        analysis
    }
}

impl<'f> Analysis<'f> {
    /// The steps by which the first run of the wait pass reached its fixed point. Only the debugger
    /// wants them, so they come from a run of their own.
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
