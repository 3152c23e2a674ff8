//! Why one wait, NOP or other fix is there.

use itertools::Itertools;

use super::phrases::{Phrases, Reason, shown_text, written_text};
use super::{hazard, need, wait, weakness};
use crate::engine::{Analysis, CounterVerdict, Judgement, Verdict, Weakness};
use crate::flow::{Change, Draft, InstrId};
use crate::isa::Counter;
use crate::model::hardware::WaitEffect;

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

/// One count of a wait.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    pub counter: Counter,
    /// As the passes leave it.
    pub count: u32,
    pub written: Option<u32>,
    pub verdict: Verdict,
}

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
    /// With nothing said yet.
    pub(super) fn blank(say: &Phrases<'_>, id: InstrId) -> Self {
        let draft = say.draft;
        Self {
            id,
            line: say.origin(id).line,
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

    /// What it does as the passes leave it, less the sentences that its weakness will put better.
    pub(super) fn judged(
        say: &Phrases<'_>,
        analysis: &Analysis<'_>,
        id: InstrId,
        judgement: &Judgement,
        weakness: Option<&Weakness>,
    ) -> Self {
        let draft = say.draft;
        let written = (!draft.is_inserted(id))
            .then(|| say.as_written(id).built_in_wait(draft.target()).effective(draft.target()));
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
        // Counts that add nothing to a cure, or to a wait that has other work, go unmentioned.
        let is_mentioned = |each: &CounterVerdict| match each.verdict {
            verdict if weakness.is_some() => {
                !verdict.is_excess()
                    && (verdict == Verdict::Cautious || count(each).verdict != Verdict::TooWeak)
            }
            Verdict::Idle => judgement.verdict == Verdict::Idle,
            verdict => judgement.hazards.is_empty() || !verdict.is_excess(),
        };
        let mentioned = judgement.counters.iter().filter(|each| is_mentioned(each));
        let addition = (judgement.addition)
            .map(|(rule, cause)| need::addition_reason(say, rule, cause, draft.next(id)));
        let as_fix = weakness.is_none().then(|| hazard::fix_sentences(say, id, judgement));
        let by_count = mentioned.sorted_by_key(|each| each.verdict);
        let sentences = (as_fix.into_iter().flatten())
            .chain(by_count.flat_map(|each| wait::counter_sentences(say, each)))
            .chain(addition.iter().map(|reason| reason.message.clone()))
            .chain(wait::form_sentences(say, id, analysis.waits.rules.unoptimised));
        let hazards = (hazard::binding(&judgement.hazards).into_iter().chain(&judgement.hazards))
            .unique_by(|each| (&each.rule.name, each.producer, each.consumer));
        Self {
            verdict: judgement.verdict,
            counters: judgement.counters.iter().map(count).collect(),
            is_uncertain: judgement.counters.iter().any(|each| each.effect.gauge.unknown.is_some()),
            sentences: sentences.unique().collect(),
            reasons: (hazards.map(|each| hazard::reason(say, each)))
                .chain(wait::reasons(say, &judgement.counters))
                .chain(addition)
                .collect(),
            ..Self::blank(say, id)
        }
    }

    pub(super) fn begin_with(&mut self, first: Vec<String>) {
        self.sentences = first.into_iter().chain(self.sentences.drain(..)).unique().collect();
    }

    /// Puts what it lets through ahead of what it does.
    pub(super) fn mark_too_weak(&mut self, say: &Phrases<'_>, how: &Weakness) {
        self.verdict = Verdict::TooWeak;
        self.cure = how.cure.iter().map(|it| say.draft.text_of_change(self.id, it)).collect();
        self.begin_with(weakness::sentences(say, self.id, how, &self.cure));
        let lapses = how.lapses.iter().map(|lapse| weakness::reason(say, lapse)).collect_vec();
        let ends = |reason: &Reason| (reason.producer, reason.consumer);
        self.reasons.retain(|reason| !lapses.iter().map(ends).contains(&ends(reason)));
        self.reasons.splice(..0, lapses);
    }
}
