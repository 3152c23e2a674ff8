//! Sentences about pipeline hazards and their cures.

use super::finding::Known;
use super::words::{capitalised, counted, is_source, listed};
use super::{Explainer, Reason};
use crate::engine::{Judgement, Verdict};
use crate::flow::{Draft, InstrId};
use crate::isa::Trait;
use crate::model::hazards::{Cure, Hazard, Measure};

impl Explainer<'_, '_> {
    /// Who follows whom too closely, and over which register.
    pub(super) fn hazard(&self, hazard: &Hazard) -> String {
        let (draft, user) = (self.draft(), capitalised(&self.named(hazard.consumer)));
        let touches =
            |id: InstrId, register| draft[id].reads(register) || draft[id].writes(register);
        let is_replayed = |id: InstrId| {
            draft[id].is(Trait::Smem | Trait::Vmem)
                && draft[hazard.consumer].is(Trait::Smem | Trait::Vmem)
        };
        match (hazard.producer, hazard.register) {
            // In a clause, the clash need not be between these two.
            (Some(producer), Some(register))
                if is_replayed(producer) && !touches(producer, register) =>
            {
                let is_read = draft[hazard.consumer].operands.iter().any(|each| {
                    each.register.overlaps(register) && is_source(&draft[hazard.consumer], each)
                });
                let role = if is_read { "which it also reads" } else { "of which it keeps a part" };
                format!(
                    "{user} overwrites {register}, {role}, in one run with {}.",
                    self.named(producer)
                )
            }
            (Some(producer), Some(register))
                if is_replayed(producer) && !touches(hazard.consumer, register) =>
            {
                format!(
                    "{user} would continue a run in which {} overwrites the source {register}.",
                    self.named(producer)
                )
            }
            (Some(producer), Some(register)) => {
                // An accumulator is both read and written, so the rule says which is meant.
                let is_read_late = draft[producer].reads(register)
                    && !(draft[producer].writes(register) && hazard.rule.awaits_result());
                let access = if is_read_late && draft[hazard.consumer].writes(register) {
                    format!("overwrites {register}")
                } else {
                    self.access(hazard.consumer, register)
                };
                let own = if is_read_late { "reads" } else { "writes" };
                format!("{user} {access}, which {} {own}.", self.named(producer))
            }
            (Some(producer), None) if is_replayed(producer) && hazard.rule.special.is_some() => {
                format!("{user} writes memory, in one run with {}.", self.named(producer))
            }
            (Some(producer), None) => format!("{user} follows {}.", self.named(producer)),
            (None, _) => format!("{user} needs a workaround."),
        }
    }

    /// How far apart the two must be, and which instructions of `draft` are between them.
    pub(super) fn distance(
        &self,
        hazard: &Hazard,
        draft: &Draft<'_>,
        fix: Option<InstrId>,
    ) -> Option<String> {
        let (rule, target) = (hazard.rule, draft.target());
        rule.distance
            .as_ref()
            .filter(|_| hazard.producer.is_some() && !matches!(rule.cure, Cure::Field(_)))?;
        let unit = match &rule.counting {
            Measure::WaitStates => "wait state",
            Measure::Only(unit, _) => unit,
        };
        let supplier = |id: InstrId| {
            let name = if Some(id) == fix { "this".into() } else { self.line(id) };
            (rule.measure(&draft[id], target) > 0)
                .then(|| format!("{name} gives {}", rule.measure(&draft[id], target)))
        };
        let stall = (hazard.stalled > 0)
            .then(|| format!("waiting for the matrix unit gives {}", hazard.stalled));
        let suppliers = listed(hazard.between(draft).into_iter().filter_map(supplier).chain(stall));
        let needed = counted(hazard.needed, unit);
        Some(match suppliers.as_str() {
            "" => format!("They need {needed} between them, and have none."),
            _ => format!("They need {needed} between them: {suppliers}."),
        })
    }

    pub(super) fn hazard_reason(&self, hazard: &Hazard) -> Reason {
        Reason {
            rule: &hazard.rule.name,
            producer: hazard.producer,
            consumer: Some(hazard.consumer),
            register: hazard.register,
            message: self.hazard(hazard),
        }
    }

    /// The sentences about a fix, led by the hazard that needs the most of it.
    pub(super) fn fix_sentences(&self, id: InstrId, judgement: &Judgement) -> Vec<String> {
        let (draft, instruction) = (self.draft(), &self.draft()[id]);
        let is_nop = instruction.is(Trait::Nop);
        let Some(hazard) = super::binding(&judgement.hazards) else {
            return match judgement.verdict {
                Verdict::Padding => vec![
                    "No hazard needs this. It may be there to align what follows, or for \
                     operands that only the compiler saw."
                        .into(),
                ],
                Verdict::Idle if judgement.counters.is_empty() => {
                    vec!["No hazard needs this wait.".into()]
                }
                Verdict::Ordering if instruction.depctr().is_some() => vec![
                    "No hazard needs this wait, but before a barrier it may order memory for \
                     other waves."
                        .into(),
                ],
                _ => Vec::new(),
            };
        };
        let mut sentences = vec![self.hazard(hazard), hazard.rule.why.clone()];
        sentences.extend(self.distance(hazard, draft, Some(id)));
        sentences.extend(self.path(&hazard.path));
        if is_nop && hazard.needed > 1 {
            sentences.push("An instruction is one wait state, and `s_nop N` is N + 1.".into());
        }
        if is_nop && judgement.states < instruction.wait_states() {
            sentences.push(format!("`s_nop {}` would do.", judgement.states - 1));
        }
        if judgement.verdict == Verdict::Cautious {
            sentences.extend(Known::of_hazard(hazard, draft).sentences);
        }
        sentences
    }
}
