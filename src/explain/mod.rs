//! Reasons and findings as plain sentences. Every fact in them was recorded by the analysis; this
//! module only words them, and does not know where they are shown. The one exception is what LLVM 22
//! has in place of an edit, for which that policy is run on demand.

mod catalogue;
pub(crate) mod comparison;
pub(crate) mod cost;
mod finding;
mod flush;
mod hazard;
pub(crate) mod instruction;
pub(crate) mod occupancy;
mod wait;
pub(crate) mod words;

use std::cell::OnceCell;

use itertools::Itertools;

pub(crate) use self::catalogue::{rule_description, rules};
pub(crate) use self::finding::{Diagnosis, Kind, REMARK_RULES};
use crate::analysis::hazards::{Asker, Hazard};
use crate::analysis::{self, Analysis, Change, Draft, Place, Policy, Settings, Verdict, WaitRule};
use crate::emit;
use crate::isa::{Counter, Register};
use crate::program::InstrId;

/// One dependency or hazard.
#[derive(Clone, Debug)]
pub(crate) struct Reason {
    pub rule: &'static str,
    pub producer: Option<InstrId>,
    pub consumer: Option<InstrId>,
    pub register: Option<Register>,
    pub message: String,
}

/// How an instruction of the result relates to the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Present,
    Inserted,
    Changed,
    Removed,
}

/// Why a wait, a NOP or another fix is there.
#[derive(Clone, Debug)]
pub(crate) struct Explanation {
    pub id: InstrId,
    /// For an inserted instruction, the line of the one that it goes before.
    pub line: u32,
    pub text: String,
    pub status: Status,
    pub verdict: Verdict,
    pub counters: Vec<(Counter, u32, Verdict)>,
    /// Whether an unknown instruction may have misled the verdict.
    pub is_uncertain: bool,
    pub sentences: Vec<String>,
    /// The binding one first.
    pub reasons: Vec<Reason>,
}

pub(crate) struct Explainer<'a, 'f> {
    analysis: &'a Analysis<'f>,
    /// What LLVM 22 makes of the same function, once a difference from it has to be told.
    llvm22: OnceCell<Draft<'f>>,
}

/// The hazard that a fix is most needed for.
fn binding(hazards: &[Hazard]) -> Option<&Hazard> {
    hazards.iter().min_by_key(|hazard| {
        (hazard.asker != Asker::Hardware, std::cmp::Reverse(hazard.shortfall()))
    })
}

impl<'a, 'f> Explainer<'a, 'f> {
    pub fn new(analysis: &'a Analysis<'f>) -> Self {
        Self { analysis, llvm22: OnceCell::new() }
    }

    fn draft(&self) -> &'a Draft<'f> {
        &self.analysis.draft
    }

    /// The line that stands for an instruction: its own, or that of the next one in the file.
    pub fn line_number(&self, id: InstrId) -> u32 {
        let draft = self.draft();
        let in_file = draft.onwards(Place::Before(id)).find(|each| !draft.is_inserted(*each));
        draft[in_file.unwrap_or(id)].origin.line
    }

    /// Every wait and fix, whether present, inserted or removed, in layout order.
    pub fn explanations(&self) -> Vec<Explanation> {
        let draft = self.draft();
        let removed = (0..draft.function.instructions.len() as u32)
            .map(InstrId)
            .filter(|id| draft.is_removed(*id));
        let standing = draft.ids().filter_map(|id| self.explanation(id));
        standing
            .merge_by(removed.filter_map(|id| self.explanation(id)), |a, b| a.line <= b.line)
            .collect()
    }

    /// `None` for an instruction that is neither a wait nor a fix.
    pub fn explanation(&self, id: InstrId) -> Option<Explanation> {
        let mut explanation = self.by_itself(id)?;
        if explanation.status != Status::Removed {
            explanation.sentences.extend(self.difference_from_llvm22(id));
        }
        Some(explanation)
    }

    /// The same, without a comparison with LLVM 22.
    fn by_itself(&self, id: InstrId) -> Option<Explanation> {
        let draft = self.draft();
        let mut explanation = Explanation {
            id,
            line: self.line_number(id),
            text: String::new(),
            status: Status::Removed,
            verdict: Verdict::Idle,
            counters: Vec::new(),
            is_uncertain: false,
            sentences: Vec::new(),
            reasons: Vec::new(),
        };
        if draft.is_removed(id) {
            explanation.text = draft
                .function
                .listing
                .text_of(draft.function.instructions.get(id.index())?.origin)
                .into();
            explanation.sentences.push(self.removal(id).into());
            return Some(explanation);
        }
        let judgement = self.analysis.judgements.get(&id)?;
        explanation.text = emit::text_of(draft, id);
        explanation.verdict = judgement.verdict;
        explanation.status = match draft.change(id) {
            None => Status::Present,
            Some(Change::Inserted(_)) => Status::Inserted,
            Some(_) => Status::Changed,
        };
        explanation.counters = judgement
            .counters
            .iter()
            .map(|each| (each.duty.counter, each.duty.count, each.verdict))
            .collect();
        explanation.is_uncertain =
            judgement.counters.iter().any(|each| each.duty.gauge.unknown.is_some());

        // Counts that add nothing to a cure, or to a wait that has other work, go unmentioned.
        let tells = |verdict: Verdict| {
            if verdict == Verdict::Idle {
                judgement.verdict == Verdict::Idle
            } else {
                judgement.hazards.is_empty() || !verdict.is_excess()
            }
        };
        let told = judgement
            .counters
            .iter()
            .filter(|each| tells(each.verdict))
            .sorted_by_key(|each| each.verdict);
        let addition = judgement
            .addition
            .map(|(rule, cause)| self.addition_reason(rule, cause, draft.next(id)));
        explanation.sentences = (self.fix_sentences(id, judgement).into_iter())
            .chain(told.flat_map(|each| self.counter_sentences(each)))
            .chain(addition.iter().map(|reason| reason.message.clone()))
            .chain(self.form_sentences(id))
            .unique()
            .collect();
        let hazards = binding(&judgement.hazards)
            .into_iter()
            .chain(&judgement.hazards)
            .unique_by(|each| (&each.rule.name, each.producer, each.consumer));
        explanation.reasons = hazards
            .map(|hazard| self.hazard_reason(hazard))
            .chain(self.wait_reasons(&judgement.counters))
            .chain(addition)
            .collect();
        Some(explanation)
    }

    fn addition_reason(
        &self,
        rule: WaitRule,
        cause: Option<InstrId>,
        consumer: Option<InstrId>,
    ) -> Reason {
        let because =
            cause.map(|cause| format!(" Here that is on account of {}.", self.operation(cause)));
        let message = rule.text().why.clone() + &because.unwrap_or_default();
        Reason { rule: &rule.text().name, producer: cause, consumer, register: None, message }
    }

    /// What LLVM 22 has in place of an edit that another policy made, if that differs.
    fn difference_from_llvm22(&self, id: InstrId) -> Option<String> {
        let (draft, settings) = (self.draft(), self.analysis.settings);
        draft.change(id).filter(|_| settings.policy != Policy::Llvm22 && !settings.relax)?;
        let is_idle = |draft: &Draft<'_>, id: InstrId| {
            draft.is_inserted(id) || draft[id].wait_form().is_some()
        };
        let consumer = draft.following(Place::Before(id)).find(|each| !is_idle(draft, *each))?;
        let theirs = self.llvm22.get_or_init(|| {
            analysis::insert(draft.function, Settings { policy: Policy::Llvm22, ..settings }).draft
        });
        let before = |draft: &Draft<'_>| {
            let run = draft
                .preceding(Place::Before(consumer))
                .take_while(|each| is_idle(draft, *each))
                .collect_vec();
            run.into_iter()
                .rev()
                .map(|each| format!("`{}`", emit::text_of(draft, each)))
                .collect_vec()
        };
        match before(theirs) {
            same if same == before(draft) => None,
            none if none.is_empty() => Some("LLVM 22 has nothing here.".into()),
            other => Some(format!("LLVM 22 has {} here.", words::listed(other))),
        }
    }
}
