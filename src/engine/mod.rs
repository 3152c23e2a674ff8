//! The engine. It reads a function and returns edits, each with its reason, and never changes its
//! input. It knows nothing of text, files or the terminal.

pub(crate) mod advice;
pub(crate) mod compare;
mod finding;
mod relax;
mod settings;
mod tight;
mod verdict;
#[cfg(test)]
mod verify;
mod weakness;

use std::cell::LazyCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

pub use self::finding::Severity;
pub(crate) use self::finding::{Cause, Finding};
pub(crate) use self::relax::Doubt;
pub(crate) use self::settings::{Pass, Policy, Settings};
pub use self::verdict::Verdict;
pub(crate) use self::verdict::{CounterVerdict, Judgement};
pub(crate) use self::weakness::{Lapse, Weakness};
use crate::compilers::waits;
use crate::compilers::waits::{Mode, Visit, WaitRecord};
use crate::flow::{Draft, Function, InstrId};
use crate::ir::{Compiler, Syntax};
use crate::model::hardware::Hardware;
use crate::model::hazards::HazardRecord;
use crate::model::{hardware, hazards, stalls};

/// One run of the passes over a function.
#[derive(Clone, Debug)]
pub(crate) struct Insertion<'f> {
    /// The code with the passes' edits.
    pub draft: Draft<'f>,
    pub waits: WaitRecord<'f>,
    pub hazards: HazardRecord,
}

/// That run, with everything that can be said about it. `insert`, `check`, `explain` and the
/// debugger all show this.
#[derive(Clone, Debug)]
pub(crate) struct Analysis<'f> {
    pub settings: Settings,
    pub draft: Draft<'f>,
    pub waits: WaitRecord<'f>,
    /// For every wait and hazard fix of the draft.
    pub judgements: BTreeMap<InstrId, Judgement>,
    /// The waits and NOPs of the file that do not do enough.
    pub weaknesses: BTreeMap<InstrId, Weakness>,
    /// About the file as it stands, the gravest and then the nearest miss first.
    pub findings: Vec<Finding>,
}

/// Only the edits, which on MIR is much less work than [`analyse`].
pub(crate) fn insert(function: &Function, settings: Settings) -> Insertion<'_> {
    let draft = Draft::new(function);
    let missing = match function.listing.syntax {
        Syntax::Mir => Vec::new(),
        Syntax::Assembly => finding::missing_waits(&draft, &Hardware::solve(&draft), settings),
    };
    run(draft, settings, &missing)
}

pub(crate) fn analyse(function: &Function, settings: Settings) -> Analysis<'_> {
    analyse_draft(Draft::new(function), settings)
}

fn analyse_draft(draft: Draft<'_>, settings: Settings) -> Analysis<'_> {
    let function = draft.function;
    let as_written = Hardware::solve(&draft);
    let mut findings = finding::missing_waits(&draft, &as_written, settings);
    let Insertion { draft, waits, hazards } = run(draft, settings, &findings);

    let is_edited = draft.is_edited();
    let has_checked_hazards =
        settings.policy == Policy::Safe && settings.passes.contains(Pass::Hazards);
    if is_edited || !has_checked_hazards {
        findings.extend(finding::missing_fixes(function));
    }
    let hardware = if is_edited { Hardware::solve(&draft) } else { as_written };
    let mut judgements = verdict::judge(&draft, &hardware, &waits, &hazards);
    let weaknesses = weakness::find(&draft, &judgements, &findings, settings);
    verdict::judge_as_written(&draft, &waits, &mut judgements);
    let doubt = LazyCell::new(|| Doubt::of(&draft));
    let unseen = LazyCell::new(|| relax::out_of_view(&draft));
    // What does too little does not also do too much.
    let is_sure = |remark: &Finding| {
        !matches!(remark.cause, Cause::Excess)
            || (!weaknesses.contains_key(&remark.at)
                && doubt.is_none()
                && !unseen.contains(&remark.at))
    };
    findings.extend(finding::remarks(&draft, &judgements).into_iter().filter(is_sure));
    findings.sort_by_key(|finding| {
        (finding.severity, finding.distance().unwrap_or(u32::MAX), finding.at)
    });
    Analysis { settings, draft, waits, judgements, weaknesses, findings }
}

impl Analysis<'_> {
    /// The steps by which the wait pass reached its fixed point. They are recorded on demand.
    pub fn visits(&self) -> Vec<Visit> {
        let allowed = finding::actionable(&self.findings);
        let mut visits = Vec::new();
        let mut draft = Draft::new(self.draft.function);
        waits::insert(
            &mut draft,
            self.settings,
            mode_for(self.draft.function, &allowed),
            Some(&mut visits),
        );
        visits
    }
}

/// MIR is compiled. Assembly is amended, and only where `check` has something to say.
fn mode_for<'a>(function: &Function, allowed: &'a FxHashSet<InstrId>) -> Mode<'a> {
    match function.listing.syntax {
        Syntax::Mir => Mode::Compile,
        Syntax::Assembly => Mode::Amend(Some(allowed)),
    }
}

/// Fewer waits are not always faster, so `tight` gives way to `safe` where the estimate says so.
fn run<'f>(draft: Draft<'f>, settings: Settings, missing: &[Finding]) -> Insertion<'f> {
    let safe = (settings.policy == Policy::Tight)
        .then(|| run_passes(draft.clone(), Settings { policy: Policy::Safe, ..settings }, missing));
    let own = run_passes(draft, settings, missing);
    safe.filter(|safe| stalls::cycles(&safe.draft) < stalls::cycles(&own.draft)).unwrap_or(own)
}

fn run_passes<'f>(mut draft: Draft<'f>, settings: Settings, missing: &[Finding]) -> Insertion<'f> {
    let mut waits = place_waits(&mut draft, settings, missing);
    let hazards = cure_hazards(&mut draft, settings);
    if settings.relax {
        relax::relax(&mut draft, settings);
        waits = observe_waits(&mut draft, settings);
    }
    Insertion { draft, waits, hazards }
}

fn place_waits<'f>(
    draft: &mut Draft<'f>,
    settings: Settings,
    missing: &[Finding],
) -> WaitRecord<'f> {
    let allowed = finding::actionable(missing);
    match mode_for(draft.function, &allowed) {
        _ if !settings.passes.contains(Pass::Waits) => observe_waits(draft, settings),
        Mode::Compile if settings.policy == Policy::Tight => {
            let first = waits::insert(draft, settings, Mode::Compile, None);
            tight::complete(draft);
            WaitRecord { additions: first.additions, ..observe_waits(draft, settings) }
        }
        Mode::Compile => waits::insert(draft, settings, Mode::Compile, None),
        amend if allowed.is_empty() => waits::insert(draft, settings, amend, None),
        amend => {
            let first = follows_llvm(draft.function, settings)
                .then(|| waits::insert(draft, settings, amend, None));
            let mut record = complete_waits(draft, settings);
            record.additions.extend(first.into_iter().flat_map(|first| first.additions));
            record
        }
    }
}

/// Adds whatever the policy's rules still miss, and records the outcome.
fn complete_waits<'f>(draft: &mut Draft<'f>, settings: Settings) -> WaitRecord<'f> {
    if settings.policy == Policy::Tight {
        tight::complete(draft);
    } else if settings.policy.corrects_errata() {
        hardware::repair(draft);
    }
    if follows_llvm(draft.function, settings) {
        waits::insert(draft, settings, Mode::Amend(None), None);
    }
    observe_waits(draft, settings)
}

/// Keeps the scoreboard without adding anything.
fn observe_waits<'f>(draft: &mut Draft<'f>, settings: Settings) -> WaitRecord<'f> {
    waits::insert(
        draft,
        Settings { force_zero: false, ..settings },
        Mode::Amend(Some(&FxHashSet::default())),
        None,
    )
}

/// ACO's code is right by ACO's rules, so only the hardware's are held against it.
fn follows_llvm(function: &Function, settings: Settings) -> bool {
    function.listing.compiler == Compiler::Llvm || settings.policy == Policy::Llvm22
}

fn cure_hazards(draft: &mut Draft<'_>, settings: Settings) -> HazardRecord {
    if !settings.passes.contains(Pass::Hazards) {
        return HazardRecord::default();
    }
    hazards::insert(draft, hazards::askers(settings.policy, draft.function))
}
