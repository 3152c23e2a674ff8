//! The way from a function to its edits and findings.
//!
//! ```text
//! as written    in flight ─► missing waits ─► unguarded           each fault is put to the runs
//!               LDS ───────────┴─────────────────┤                the waves of a workgroup are run
//!                 ┌──────────────────────────────┘
//! `insertion`   waits ─► hazards ─► relaxed                       `insert` stops here
//!                                      │
//! `judged`      in flight ─► judgements                           `compare` stops here
//!                                │
//! `reviewed`    missing fixes ─► weaknesses ─► findings
//! ```
//!
//! The stages of the first two rows hold for every policy. Each of them is worked out once, when it is
//! first asked for.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::passes::{Insertion, Passes};
use super::{
    Finding, Judgement, Pass, Policy, Settings, Weakness, finding, relax, sharing, verdict,
    weakness,
};
use crate::compilers::RegisterWaits;
use crate::compilers::hazards::HazardRecord;
use crate::compilers::waits::{Visit, WaitRecord};
use crate::flow::{Draft, Function, InstrId, Ruling};
use crate::model::hardware::{Hardware, Review};
use crate::model::lds::Lds;
use crate::model::possible::Passage;
use crate::model::stalls;
use crate::values::Runs;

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
    /// How the waves of the file as it stands share LDS.
    pub lds: Arc<Lds>,
    unguarded: Unguarded,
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
    /// `None` where every branch may go either way.
    runs: Option<Rc<Runs<'f>>>,
    in_flight: OnceCell<InFlight<'f>>,
    lds: OnceCell<Arc<Lds>>,
    missing_waits: OnceCell<Vec<Finding>>,
    unguarded: OnceCell<Unguarded>,
}

struct InFlight<'f> {
    hardware: Hardware,
    review: Option<RefCell<Review<'f>>>,
    /// The code as written, with the review's rulings.
    draft: Draft<'f>,
}

/// Where assembly is to get a wait, and where values have settled the matter.
#[derive(Clone, Debug, Default)]
struct Unguarded {
    places: FxHashSet<InstrId>,
    rulings: Arc<FxHashMap<InstrId, Ruling>>,
    /// Whether LDS needs waits too.
    has_lds_cures: bool,
}

impl Unguarded {
    fn cure<'f>(
        &self,
        passes: &Passes<'f>,
        mut draft: Draft<'f>,
        runs: Option<&Runs<'f>>,
    ) -> Insertion<'f> {
        draft.rulings = self.rulings.clone();
        passes.run(draft, &self.places, self.has_lds_cures, runs)
    }
}

impl<'f> Stages<'f> {
    pub fn new(written: Draft<'f>, settings: Settings) -> Self {
        let (in_flight, lds, missing_waits, unguarded) = Default::default();
        let runs = settings.runs(written.function).map(Rc::new);
        Self { written, settings, runs, in_flight, lds, missing_waits, unguarded }
    }

    fn in_flight(&self) -> &InFlight<'f> {
        self.in_flight.get_or_init(|| {
            let (hardware, review) = Review::solve(&self.written, self.runs.as_ref());
            let mut draft = self.written.clone();
            draft.rulings = review.as_ref().map(|it| it.rulings.clone()).unwrap_or_default().into();
            InFlight { hardware, review: review.map(RefCell::new), draft }
        })
    }

    fn lds(&self) -> &Arc<Lds> {
        self.lds.get_or_init(|| Lds::of(&self.written).into())
    }

    fn missing_waits(&self) -> &[Finding] {
        self.missing_waits.get_or_init(|| {
            let InFlight { hardware, review, draft } = self.in_flight();
            let (mut review, runs) =
                (review.as_ref().map(RefCell::borrow_mut), self.runs.as_deref());
            let mut all = finding::missing_waits(
                draft,
                hardware,
                self.settings.switches(),
                runs,
                review.as_deref_mut(),
            );
            all.retain(|each| !sharing::is_settled(each, self.lds()));
            all
        })
    }

    /// Assembly gets a wait only where `check` has more than a note, and so correct code gets none.
    fn unguarded(&self) -> &Unguarded {
        self.unguarded.get_or_init(|| {
            if !self.written.function.is_assembly() {
                return Unguarded::default();
            }
            let (findings, mut rulings) =
                (self.missing_waits(), (*self.in_flight().draft.rulings).clone());
            let impossible = findings.iter().filter(|each| each.passage == Passage::Impossible);
            rulings.extend(impossible.map(|each| (each.at, Ruling::Impossible)));
            let has_lds_cures = !sharing::cures(self.lds(), self.written.function).is_empty();
            Unguarded {
                places: finding::actionable(findings),
                rulings: rulings.into(),
                has_lds_cures,
            }
        })
    }

    fn insertion(&self, policy: Policy) -> Insertion<'f> {
        let passes = Passes::new(self.written.function, Settings { policy, ..self.settings });
        let is_least = passes.profile().register_waits == RegisterWaits::Model;
        // A ruling holds for the waits as they are, so what takes waits away must keep every path safe.
        if self.runs.is_some() && (is_least || self.settings.relax) {
            let settings = Settings { all_paths: true, ..self.settings };
            return Self { lds: self.lds.clone(), ..Self::new(self.written.clone(), settings) }
                .insertion(policy);
        }
        let mut own = self.unguarded().cure(&passes, self.written.clone(), self.runs.as_deref());
        if self.settings.relax {
            relax::relax(&mut own.draft, &passes);
            own.waits = passes.observe_waits(&mut own.draft);
        }
        // The fewest waits are not always the fastest.
        let safe = is_least.then(|| self.insertion(Policy::safe()));
        safe.filter(|safe| stalls::cycles(&safe.draft) < stalls::cycles(&own.draft)).unwrap_or(own)
    }

    /// The edits and a judgement on each wait and fix, but no findings.
    pub fn judged(&self, policy: Policy) -> Analysis<'f> {
        self.judge(policy, self.insertion(policy))
    }

    fn judge(
        &self,
        policy: Policy,
        Insertion { draft, waits, hazards }: Insertion<'f>,
    ) -> Analysis<'f> {
        let is_as_written = !draft.is_edited() && draft.rulings == self.in_flight().draft.rulings;
        let edited = (!is_as_written).then(|| Hardware::solve(&draft));
        let in_flight = edited.as_ref().unwrap_or_else(|| &self.in_flight().hardware);
        Analysis {
            settings: Settings { policy, ..self.settings },
            judgements: verdict::judge(&draft, in_flight, &waits, &hazards.fixes),
            weaknesses: BTreeMap::new(),
            findings: Vec::new(),
            lds: self.lds().clone(),
            unguarded: self.unguarded().clone(),
            draft,
            waits,
        }
    }

    /// All that can be said, of a function as its file has it.
    fn reviewed(&self) -> Analysis<'f> {
        let Settings { policy, passes, .. } = self.settings;
        let (insertion, InFlight { hardware, draft: written, .. }) =
            (self.insertion(policy), self.in_flight());
        let HazardRecord { impossible, outdated, .. } = &insertion.hazards;
        let has_hazards =
            insertion.draft.is_edited() || !(impossible.is_empty() && outdated.is_empty());
        let mut analysis = self.judge(policy, insertion);
        let Analysis { draft, waits, judgements, weaknesses, findings, .. } = &mut analysis;
        findings.extend_from_slice(self.missing_waits());
        findings.extend(sharing::findings(self.lds(), draft.function));
        // If the rules that `check` uses have changed nothing, they have found nothing.
        if has_hazards || policy != Policy::safe() || !passes.contains(Pass::Hazards) {
            findings.extend(finding::missing_fixes(draft.function, self.runs.as_deref()));
        }
        *weaknesses = weakness::find(draft, judgements, findings, passes.is_empty());
        verdict::judge_as_written(draft, written, hardware, waits, judgements);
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
        Passes::new(function, self.settings).visits(Draft::new(function), &self.unguarded.places)
    }

    /// What a compiler's policy makes of the same function.
    pub fn edits_of(&self, policy: Policy) -> Draft<'f> {
        let (function, settings) = (self.draft.function, Settings { policy, ..self.settings });
        let (passes, runs) = (Passes::new(function, settings), settings.runs(function));
        self.unguarded.cure(&passes, Draft::new(function), runs.as_ref()).draft
    }

    /// The code as `check` sees it.
    pub fn as_written(&self) -> Draft<'f> {
        let mut draft = Draft::new(self.draft.function);
        draft.rulings = self.unguarded.rulings.clone();
        draft
    }

    /// What values prove of an instruction of the file.
    pub fn ruling(&self, id: InstrId) -> Option<Ruling> {
        self.unguarded.rulings.get(&id).copied()
    }
}
