//! Sentences about a wait or a NOP that does not do enough.

use itertools::Itertools;

use super::finding::Known;
use super::words::listed;
use super::{Explainer, Reason};
use crate::engine::{Lapse, Severity, Weakness};
use crate::flow::{InstrId, Place};
use crate::isa::Trait;
use crate::model::WaitRule;
use crate::model::hazards::Cure;

impl Explainer<'_, '_> {
    /// The cure comes first, since a small pane shows little more.
    pub(super) fn weakness_sentences(
        &self,
        id: InstrId,
        weakness: &Weakness,
        cure: &[String],
    ) -> Vec<String> {
        let cure = match cure {
            [one, _, ..] if cure.iter().all_equal() => format!("{} times `{one}`", cure.len()),
            _ => listed(cure.iter().map(|text| format!("`{text}`"))),
        };
        let mut sentences = vec![match weakness.severity {
            Severity::Error => format!("This is too weak. The cure is {cure}."),
            Severity::Warning | Severity::Note => {
                format!("This may be too weak. The cure is {cure}.")
            }
        }];
        sentences.extend(weakness.lapses.iter().flat_map(|lapse| self.lapse_sentences(id, lapse)));
        sentences.extend(weakness.repeat.map(|later| {
            format!("For the same cause, {} comes too early as well.", self.line(later))
        }));
        if let Some(before) = self.made_good_before(id, weakness) {
            let line = self.line(before);
            sentences.push(format!(
                "Instead of changing it, the passes insert what it lacks before {line}."
            ));
        }
        sentences
    }

    fn lapse_sentences(&self, id: InstrId, lapse: &Lapse) -> Vec<String> {
        let (draft, written) = (self.draft(), self.as_written(id));
        let mut sentences = vec![self.lapse_reason(lapse).message];
        match lapse {
            Lapse::InFlight(dependency) => {
                let (operation, target) = (dependency.operation, draft.target());
                let counts = written.built_in_wait(target).effective(target);
                sentences.push(match counts.get(operation.counter) {
                    Some(count) => format!(
                        "The file's {} lets it stay in flight.",
                        self.count(operation.counter, count)
                    ),
                    None => format!(
                        "The file has no count for {} here.",
                        operation.counter.name(target)
                    ),
                });
                sentences.push(self.count_for(dependency, operation.younger.into()));
                let erratum = WaitRule::LdsDmaNotOnLgkmcnt.text();
                let is_erratum = self.dependency_reason(dependency).rule == erratum.name;
                sentences.extend(is_erratum.then(|| erratum.why.clone()));
                sentences.extend(self.remarks_on(dependency));
                sentences.extend(Known::of_dependency(dependency, self.unedited()).sentences);
            }
            Lapse::Need(_) => sentences.push(
                "LLVM's rule asks for more than the file has; the hardware model does not, or \
                 cannot tell."
                    .into(),
            ),
            Lapse::Hazard(hazard) => {
                sentences.push(hazard.rule.why.clone());
                sentences.extend(self.distance(hazard, self.unedited(), Some(id)));
                sentences.extend(self.path(&hazard.path));
                let counts_states = written.is(Trait::Nop) && matches!(hazard.rule.cure, Cure::Nop);
                sentences.extend(
                    counts_states.then(|| {
                        "An instruction is one wait state, and `s_nop N` is N + 1.".into()
                    }),
                );
                sentences.extend(Known::of_hazard(hazard, self.unedited()).sentences);
            }
        }
        sentences
    }

    pub(super) fn lapse_reason(&self, lapse: &Lapse) -> Reason {
        match lapse {
            Lapse::InFlight(dependency) => self.dependency_reason(dependency),
            Lapse::Need(need) => self.need_reason(need),
            Lapse::Hazard(hazard) => self.hazard_reason(hazard),
        }
    }

    /// The consumer, if the passes have put an instruction before it instead of changing `id`.
    fn made_good_before(&self, id: InstrId, weakness: &Weakness) -> Option<InstrId> {
        let draft = self.draft();
        let consumer = self.lapse_reason(weakness.lapses.first()?).consumer?;
        let before = draft.preceding(draft.ahead_of_hints(Place::Before(consumer))).next()?;
        (draft.change(id).is_none() && draft.is_inserted(before)).then_some(consumer)
    }
}
