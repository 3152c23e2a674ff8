//! Reasons and findings as plain sentences. Every fact in them was recorded by the analysis; this
//! module only words them, and does not know where they are shown. The one exception is what LLVM 22
//! has in place of an edit, for which that policy is run on demand.

mod catalogue;
pub(crate) mod comparison;
pub(crate) mod cost;
mod edit;
mod finding;
mod flush;
mod hazard;
pub(crate) mod instruction;
pub(crate) mod occupancy;
#[cfg(test)]
mod tests;
mod wait;
mod weakness;
pub(crate) mod words;

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub(crate) use self::catalogue::{rule_description, rules};
pub(crate) use self::finding::{Diagnosis, Kind, REMARK_RULES};
use crate::engine::{Analysis, CounterVerdict, Judgement, Policy, Verdict, Weakness};
use crate::flow::{Change, Draft, InstrId, Place};
use crate::ir::{Instruction, Origin};
use crate::isa::{Counter, Register};
use crate::model::WaitRule;
use crate::model::hardware::WaitEffect;
use crate::model::hazards::{Authority, Hazard};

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

impl Status {
    pub fn of(draft: &Draft<'_>, id: InstrId) -> Self {
        match draft.change(id) {
            _ if draft.is_removed(id) => Self::Removed,
            None => Self::Present,
            Some(Change::Inserted(_)) => Self::Inserted,
            Some(_) => Self::Changed,
        }
    }
}

/// An instruction as the file has it; `None` for one that the passes have inserted.
pub(crate) fn written_text<'f>(draft: &Draft<'f>, id: InstrId) -> Option<&'f str> {
    let function = draft.function;
    Some(function.listing.text_of(function.instructions.get(id.index())?.origin))
}

/// What a person is shown of an instruction: their own text, whatever the passes make of it.
pub(crate) fn shown_text(draft: &Draft<'_>, id: InstrId) -> String {
    written_text(draft, id).map_or_else(|| draft.text(id), Into::into)
}

/// One count of a wait.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    pub counter: Counter,
    /// As the passes leave it.
    pub count: u32,
    pub written: Option<u32>,
    pub verdict: Verdict,
}

/// Why a wait, a NOP or another fix is there.
#[derive(Clone, Debug)]
pub(crate) struct Explanation {
    pub id: InstrId,
    /// For an inserted instruction, the line of the one that it goes before.
    pub line: u32,
    /// As the passes leave it.
    pub text: String,
    /// As the file has it.
    pub written: Option<String>,
    /// If it is too weak, the instructions to write in its place.
    pub cure: Vec<String>,
    pub status: Status,
    pub verdict: Verdict,
    pub counters: Vec<Count>,
    /// Whether an unknown instruction may have misled the verdict.
    pub is_uncertain: bool,
    pub sentences: Vec<String>,
    /// The binding one first.
    pub reasons: Vec<Reason>,
}

impl Explanation {
    fn begin_with(&mut self, first: Vec<String>) {
        self.sentences = first.into_iter().chain(self.sentences.drain(..)).unique().collect();
    }
}

pub(crate) struct Explainer<'a, 'f> {
    analysis: &'a Analysis<'f>,
    /// What LLVM 22 makes of the same function, once a difference from it has to be told.
    llvm22: OnceCell<Draft<'f>>,
    unedited: OnceCell<Draft<'f>>,
    /// The waits and NOPs that `check` reports as more than enough.
    excesses: OnceCell<FxHashSet<InstrId>>,
}

/// The hazard that a fix is most needed for.
fn binding(hazards: &[Hazard]) -> Option<&Hazard> {
    hazards.iter().min_by_key(|hazard| {
        (hazard.authority != Authority::Hardware, std::cmp::Reverse(hazard.shortfall()))
    })
}

impl<'a, 'f> Explainer<'a, 'f> {
    pub fn new(analysis: &'a Analysis<'f>) -> Self {
        let (llvm22, unedited, excesses) = Default::default();
        Self { analysis, llvm22, unedited, excesses }
    }

    fn draft(&self) -> &'a Draft<'f> {
        &self.analysis.draft
    }

    fn unedited(&self) -> &Draft<'f> {
        self.unedited.get_or_init(|| Draft::new(self.draft().function))
    }

    /// The file's instruction, or else the inserted one.
    fn as_written(&self, id: InstrId) -> &'a Instruction {
        self.draft().function.instructions.get(id.index()).unwrap_or(&self.draft()[id])
    }

    /// The line that stands for an instruction: its own, or that of the next one in the file.
    pub fn line_number(&self, id: InstrId) -> u32 {
        self.origin(id).line
    }

    fn origin(&self, id: InstrId) -> Origin {
        let draft = self.draft();
        let in_file = draft.onwards(Place::Before(id)).find(|each| !draft.is_inserted(*each));
        draft[in_file.unwrap_or(id)].origin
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
        let (draft, weakness) = (self.draft(), self.analysis.weaknesses.get(&id));
        let is_dropped = draft.is_removed(id) && !draft.is_inserted(id);
        let judgement = self.analysis.judgements.get(&id);
        let mut explanation = match judgement {
            Some(judgement) => self.judged(id, judgement, weakness),
            None if is_dropped || weakness.is_some() => self.blank(id),
            None => return None,
        };
        match (weakness, explanation.status, judgement) {
            (Some(weakness), ..) => self.lead_with(weakness, &mut explanation),
            (_, Status::Changed, _) => {
                explanation.begin_with(self.change_sentences(id, &explanation.text));
            }
            (_, Status::Present, Some(judgement)) if judgement.verdict.is_excess() => {
                explanation.sentences.extend(self.reservation(id, judgement));
            }
            _ => {}
        }
        explanation.sentences.extend(match is_dropped {
            true => Some(self.removal(id).into()),
            false => self.difference_from_llvm22(id),
        });
        Some(explanation)
    }

    /// What it does as the passes leave it, with no look at the file or at LLVM 22.
    fn by_itself(&self, id: InstrId) -> Option<Explanation> {
        Some(self.judged(id, self.analysis.judgements.get(&id)?, None))
    }

    fn blank(&self, id: InstrId) -> Explanation {
        let draft = self.draft();
        Explanation {
            id,
            line: self.line_number(id),
            text: if draft.is_removed(id) { shown_text(draft, id) } else { draft.text(id) },
            written: written_text(draft, id).map(Into::into),
            cure: Vec::new(),
            status: Status::of(draft, id),
            verdict: Verdict::Idle,
            counters: Vec::new(),
            is_uncertain: false,
            sentences: Vec::new(),
            reasons: Vec::new(),
        }
    }

    /// Leaves out the sentences that its weakness will put better.
    fn judged(
        &self,
        id: InstrId,
        judgement: &Judgement,
        weakness: Option<&Weakness>,
    ) -> Explanation {
        let (draft, mut explanation) = (self.draft(), self.blank(id));
        let written = (!draft.is_inserted(id))
            .then(|| self.as_written(id).built_in_wait(draft.target()).effective(draft.target()));
        let count = |each: &CounterVerdict| {
            let WaitEffect { counter, count, .. } = each.effect;
            let written = written.and_then(|written| written.get(counter));
            let is_weak = weakness.is_some_and(|weakness| {
                weakness.lapses.iter().any(|lapse| lapse.counter() == Some(counter))
                    || written.is_none_or(|written| written > count)
            });
            let verdict = if is_weak { Verdict::TooWeak } else { each.verdict };
            Count { counter, count, written, verdict }
        };
        explanation.verdict = judgement.verdict;
        explanation.counters = judgement.counters.iter().map(count).collect();
        explanation.is_uncertain =
            judgement.counters.iter().any(|each| each.effect.gauge.unknown.is_some());

        // Counts that add nothing to a cure, or to a wait that has other work, go unmentioned.
        let tells = |each: &CounterVerdict| match each.verdict {
            verdict if weakness.is_some() => {
                !verdict.is_excess()
                    && (verdict == Verdict::Cautious || count(each).verdict != Verdict::TooWeak)
            }
            Verdict::Idle => judgement.verdict == Verdict::Idle,
            verdict => judgement.hazards.is_empty() || !verdict.is_excess(),
        };
        let told =
            judgement.counters.iter().filter(|each| tells(each)).sorted_by_key(|each| each.verdict);
        let addition = judgement
            .addition
            .map(|(rule, cause)| self.addition_reason(rule, cause, draft.next(id)));
        let as_fix = weakness.is_none().then(|| self.fix_sentences(id, judgement));
        explanation.sentences = (as_fix.into_iter().flatten())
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
        explanation
    }

    /// Puts what it lets through ahead of what it does.
    fn lead_with(&self, weakness: &Weakness, explanation: &mut Explanation) {
        let id = explanation.id;
        explanation.verdict = Verdict::TooWeak;
        explanation.cure =
            weakness.cure.iter().map(|it| self.draft().text_of_change(id, it)).collect();
        explanation.begin_with(self.weakness_sentences(id, weakness, &explanation.cure));
        let lapses = weakness.lapses.iter().map(|lapse| self.lapse_reason(lapse)).collect_vec();
        let ends = |reason: &Reason| (reason.producer, reason.consumer);
        explanation.reasons.retain(|reason| !lapses.iter().map(ends).contains(&ends(reason)));
        explanation.reasons.splice(..0, lapses);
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
        draft.change(id).filter(|_| settings.policy != Policy::reference() && !settings.relax)?;
        let is_idle = |draft: &Draft<'_>, id: InstrId| {
            draft.is_inserted(id) || draft[id].wait_form().is_some()
        };
        let consumer = draft.following(Place::Before(id)).find(|each| !is_idle(draft, *each))?;
        let theirs = self.llvm22.get_or_init(|| self.analysis.edits_of(Policy::reference()));
        let before = |draft: &Draft<'_>| {
            let run = draft
                .preceding(Place::Before(consumer))
                .take_while(|each| is_idle(draft, *each))
                .collect_vec();
            run.into_iter().rev().map(|each| format!("`{}`", draft.text(each))).collect_vec()
        };
        match before(theirs) {
            same if same == before(draft) => None,
            none if none.is_empty() => Some("LLVM 22 has nothing here.".into()),
            other => Some(format!("LLVM 22 has {} here.", words::listed(other))),
        }
    }
}
