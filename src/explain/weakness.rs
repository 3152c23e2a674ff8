//! Sentences about a wait or a NOP that does not do enough.

use itertools::Itertools;

use super::evidence::Citation;
use super::phrases::{Phrases, Reason};
use super::words::quoted;
use super::{dependency, hazard, need, sharing};
use crate::engine::{Lapse, Severity, Weakness};
use crate::flow::{Draft, InstrId, Place};
use crate::isa::Trait;
use crate::model::hardware::Operation;
use crate::model::hazards::Cure;

pub(super) fn reason(say: &Phrases<'_>, lapse: &Lapse) -> Reason {
    match lapse {
        Lapse::InFlight(dependency) => dependency::reason(say, dependency),
        Lapse::Need(need) => need::reason(say, need),
        Lapse::Hazard(hazard) => hazard::reason(say, hazard),
        Lapse::Lds(shared) => sharing::reason(say, shared),
    }
}

/// The cure comes first, since a small pane shows little more.
pub(super) fn sentences(
    say: &Phrases<'_>,
    id: InstrId,
    weakness: &Weakness,
    cure: &[String],
) -> Vec<String> {
    let cure = match cure {
        [one, _, ..] if cure.iter().all_equal() => format!("{} times `{one}`", cure.len()),
        _ => quoted(cure),
    };
    let verb = if weakness.severity == Severity::Error { "is" } else { "may be" };
    let mut sentences = vec![format!("This {verb} too weak. The cure is {cure}.")];
    sentences.extend(weakness.lapses.iter().flat_map(|it| lapse_sentences(say, id, it)));
    sentences.extend(say.repeats(weakness.repeat.as_slice()));
    sentences.extend(cured_before(say.draft, id, weakness).map(|consumer| {
        let line = say.line(consumer);
        format!("`insert` leaves it as it is, and adds what it lacks before {line}.")
    }));
    sentences
}

fn lapse_sentences(say: &Phrases<'_>, id: InstrId, lapse: &Lapse) -> Vec<String> {
    let (target, written) = (say.draft.target(), say.as_written(id));
    let mut sentences = vec![reason(say, lapse).message];
    match lapse {
        Lapse::InFlight(dependency) => {
            let Operation { counter, younger, .. } = dependency.operation;
            let counts = written.built_in_wait(target).effective(target);
            sentences.push(match counts.get(counter) {
                Some(count) => {
                    format!("The file's {} lets it stay in flight.", say.count(counter, count))
                }
                None => {
                    format!("The file has no count for {} here.", say.counter(counter))
                }
            });
            sentences.push(dependency::count_sentence(say, dependency, younger.into()));
            sentences.extend(dependency::erratum(dependency).map(|rule| rule.text().why.clone()));
            sentences.extend(dependency::remarks(say, dependency));
            sentences.extend(Citation::of_dependency(dependency, say.unedited()).sentences);
        }
        Lapse::Lds(_) => {}
        Lapse::Need(_) => sentences.push(
            "LLVM would wait for more than the file does. As far as can be told from its manuals, \
             the chip does not need that."
                .into(),
        ),
        Lapse::Hazard(hazard) => {
            sentences.push(hazard.rule.why.clone());
            sentences.extend(hazard::distance(say, hazard, say.unedited(), Some(id)));
            sentences.extend(say.path(&hazard.path));
            let counts_states = written.is(Trait::Nop) && matches!(hazard.rule.cure, Cure::Nop);
            sentences.extend(counts_states.then(|| hazard::NOP_ARITHMETIC.into()));
            sentences.extend(Citation::of_hazard(hazard, say.unedited()).sentences);
        }
    }
    sentences
}

/// The consumer, if the passes have put an instruction before it instead of changing `id`.
fn cured_before(draft: &Draft<'_>, id: InstrId, weakness: &Weakness) -> Option<InstrId> {
    let consumer = match weakness.lapses.first()? {
        Lapse::InFlight(dependency) => dependency.consumer,
        Lapse::Need(need) => need.consumer,
        Lapse::Hazard(hazard) => hazard.consumer,
        Lapse::Lds(shared) => shared.cure()?.before,
    };
    let before = draft.preceding(draft.ahead_of_hints(Place::Before(consumer))).next()?;
    (draft.change(id).is_none() && draft.is_inserted(before)).then_some(consumer)
}
