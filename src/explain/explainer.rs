//! All that can be said of one analysis.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::explanation::{Explanation, Status};
use super::finding::Diagnosis;
use super::flush::LoopNote;
use super::phrases::Phrases;
use super::{cost, edit, sharing};
use crate::engine::advice::Advice;
use crate::engine::{Analysis, Cause, Policy, Verdict};
use crate::flow::{Draft, InstrId};
use crate::isa::Trait;
use crate::model::lds::Separation;
use crate::model::stalls::Estimate;

/// What a barrier does for LDS.
pub(crate) struct BarrierNote {
    /// `None` if that is not known.
    pub is_needed: Option<bool>,
    pub pairs: Vec<Separation>,
    pub sentences: Vec<String>,
}

pub(crate) struct Explainer<'a, 'f> {
    analysis: &'a Analysis<'f>,
    say: Phrases<'a>,
    /// What LLVM makes of the same function, once a difference from it has to be told.
    by_llvm: OnceCell<Draft<'f>>,
    /// The waits and NOPs that `check` reports as more than enough.
    excesses: OnceCell<FxHashSet<InstrId>>,
}

impl<'a, 'f> Explainer<'a, 'f> {
    pub fn new(analysis: &'a Analysis<'f>) -> Self {
        let (by_llvm, excesses) = Default::default();
        Self { analysis, say: Phrases::new(&analysis.draft), by_llvm, excesses }
    }

    /// The line that stands for an instruction: its own, or that of the next one in the file.
    pub fn line_number(&self, id: InstrId) -> u32 {
        self.say.origin(id).line
    }

    /// In the order of the analysis: the gravest first, and then the nearest miss.
    pub fn findings(&self) -> Vec<Diagnosis> {
        let diagnosis = |finding| Diagnosis::of(&self.say, self.analysis, finding);
        self.analysis.findings.iter().map(diagnosis).collect()
    }

    /// Every wait and fix, whether present, inserted or removed, in layout order.
    pub fn explanations(&self) -> Vec<Explanation> {
        let draft = self.say.draft;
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
        let Self { analysis, say, .. } = self;
        let (judgement, weakness) = (analysis.judgements.get(&id), analysis.weaknesses.get(&id));
        let is_dropped = say.draft.is_removed(id) && !say.draft.is_inserted(id);
        let mut explanation = match judgement {
            Some(judgement) => Explanation::judged(say, analysis, id, judgement, weakness),
            None if is_dropped || weakness.is_some() => Explanation::blank(say, id),
            None => return None,
        };
        match (weakness, explanation.status, judgement) {
            (Some(weakness), ..) => explanation.mark_too_weak(say, weakness),
            (_, Status::Changed, _) => explanation.begin_with(edit::change(say, id, judgement)),
            (_, Status::Present, Some(judgement)) if judgement.verdict.is_excess() => {
                let is_reported = self.excesses().contains(&id);
                explanation.sentences.extend(edit::excess_caveat(say, id, judgement, is_reported));
            }
            _ => {}
        }
        if explanation.verdict == Verdict::Ordering {
            explanation.sentences.extend(sharing::wait_sentences(say, id, &analysis.lds));
        }
        explanation.sentences.extend(match is_dropped {
            true => Some(edit::removal(say.as_written(id), analysis.settings.relax).into()),
            false => self.difference_from_llvm(id),
        });
        Some(explanation)
    }

    /// How the function's waves share LDS, in a sentence.
    pub fn lds_summary(&self) -> String {
        sharing::summary(&self.say, &self.analysis.lds)
    }

    /// `None` for an instruction that is no barrier, and no signal or wait of one.
    pub fn barrier(&self, id: InstrId) -> Option<BarrierNote> {
        self.say.draft[id].is(Trait::Barrier | Trait::BarrierSignal | Trait::BarrierWait).then(
            || {
                let lds = &self.analysis.lds;
                let pairs = lds
                    .chart(self.say.draft.function)
                    .map(|chart| chart.separated_by(id))
                    .unwrap_or_default();
                let is_needed =
                    (!pairs.is_empty() || lds.is_charted()).then_some(!pairs.is_empty());
                BarrierNote {
                    is_needed,
                    sentences: sharing::barrier(&self.say, &pairs, lds),
                    pairs,
                }
            },
        )
    }

    /// One note for each loop that has a preheader, in layout order.
    pub fn loops(&self) -> Vec<LoopNote> {
        self.analysis.waits.flushes.values().map(|each| LoopNote::of(&self.say, each)).collect()
    }

    /// What an instruction was measured to lose, and what it is estimated to.
    pub fn cost_sentences(&self, id: InstrId, estimate: &Estimate) -> Vec<String> {
        cost::sentences(&self.say, id, estimate)
    }

    /// What to change, and what that usually means in the source.
    pub fn advice(&self, advice: &Advice) -> String {
        cost::advice(&self.say, advice.remedy)
    }

    fn difference_from_llvm(&self, id: InstrId) -> Option<String> {
        let Analysis { draft, settings, .. } = self.analysis;
        let (reference, name) = Policy::reference(&draft.function.listing);
        draft.change(id).filter(|_| settings.policy != reference && !settings.relax)?;
        let by_llvm = self.by_llvm.get_or_init(|| {
            let mut theirs = self.analysis.edits_of(reference);
            theirs.names_counts = draft.names_counts;
            theirs
        });
        Some(format!("{name} has {} here.", edit::difference(by_llvm, draft, id)?))
    }

    fn excesses(&self) -> &FxHashSet<InstrId> {
        let all = self.analysis.findings.iter().filter(|each| matches!(each.cause, Cause::Excess));
        self.excesses.get_or_init(|| all.map(|each| each.at).collect())
    }
}
