//! Sentences about pipeline hazards and their cures.

use std::cmp::Reverse;

use super::evidence::Citation;
use super::phrases::{Phrases, Reason, is_source};
use super::words::{capitalised, counted, listed};
use crate::engine::{Judgement, Verdict};
use crate::flow::{Draft, InstrId};
use crate::isa::Trait;
use crate::model::hazards::{Authority, Cure, Hazard, Measure, Rule, Special};

pub(super) const NOP_ARITHMETIC: &str =
    "Each instruction lasts one wait state, and `s_nop N` lasts N + 1.";

/// The hazard that a fix is most needed for.
pub(super) fn binding(hazards: &[Hazard]) -> Option<&Hazard> {
    hazards.iter().min_by_key(|it| (it.authority != Authority::Hardware, Reverse(it.shortfall())))
}

pub(super) fn reason(say: &Phrases<'_>, hazard: &Hazard) -> Reason {
    Reason {
        rule: &hazard.rule.name,
        producer: hazard.producer,
        consumer: Some(hazard.consumer),
        register: hazard.register,
        message: sentence(say, hazard),
    }
}

/// Who follows whom too closely, and over which register.
fn sentence(say: &Phrases<'_>, hazard: &Hazard) -> String {
    let user = capitalised(&say.named(hazard.consumer));
    let Some(producer) = hazard.producer else {
        return format!("{user} meets a fault of this chip.");
    };
    let (earlier, later) = (&say.draft[producer], &say.draft[hazard.consumer]);
    let is_clause = matches!(hazard.rule.special, Some(Special::Clause(_) | Special::AcoClause));
    let producer = say.named(producer);
    match hazard.register {
        // In a clause, the clash need not be between these two.
        Some(register) if is_clause && !earlier.reads(register) && !earlier.writes(register) => {
            let mut sources = later.operands.iter().filter(|each| is_source(later, each));
            let is_read = sources.any(|each| each.register.overlaps(register));
            let role = if is_read { "which it also reads" } else { "of which it keeps a part" };
            format!(
                "{user} overwrites {register}, {role}, in one row of memory instructions with {producer}."
            )
        }
        Some(register) if is_clause && !later.reads(register) && !later.writes(register) => {
            format!(
                "{user} would continue a row of memory instructions in which {producer} overwrites the source {register}."
            )
        }
        Some(register) => {
            // An accumulator is both read and written, so the rule says which is meant.
            let is_read_late = earlier.reads(register)
                && !(earlier.writes(register) && hazard.rule.awaits_result());
            let access = if is_read_late && later.writes(register) {
                format!("overwrites {register}")
            } else {
                say.access(hazard.consumer, register)
            };
            let own = if is_read_late { "reads" } else { "writes" };
            format!("{user} {access}, which {producer} {own}.")
        }
        None if is_clause => {
            format!("{user} writes memory, in one row of memory instructions with {producer}.")
        }
        None => format!("{user} comes soon after {producer}."),
    }
}

/// `2 wait states`, or so many of whatever else the rule counts.
pub(super) fn in_units(amount: u32, rule: &Rule) -> String {
    match &rule.counting {
        Measure::WaitStates => counted(amount, "wait state"),
        Measure::Only(unit, _) => counted(amount, unit),
    }
}

/// How far apart the two must be, and which instructions of `draft` are between them.
pub(super) fn distance(
    say: &Phrases<'_>,
    hazard: &Hazard,
    draft: &Draft<'_>,
    fix: Option<InstrId>,
) -> Option<String> {
    let (rule, target) = (hazard.rule, draft.target());
    if rule.distance.is_none() || hazard.producer.is_none() || matches!(rule.cure, Cure::Field(_)) {
        return None;
    }
    let supplier = |id: InstrId| {
        let name = if Some(id) == fix { "this".into() } else { say.line(id) };
        let amount = rule.measure(&draft[id], target);
        (amount > 0).then(|| format!("{name} gives {amount}"))
    };
    let stall = (hazard.stalled > 0)
        .then(|| format!("waiting for the matrix unit gives {}", hazard.stalled));
    let suppliers = listed(hazard.between(draft).into_iter().filter_map(supplier).chain(stall));
    let needed = in_units(hazard.needed, rule);
    Some(match suppliers.as_str() {
        "" => format!("They need {needed} between them, and have none."),
        _ => format!("They need {needed} between them: {suppliers}."),
    })
}

/// The sentences about a fix, led by the hazard that needs the most of it.
pub(super) fn fix_sentences(say: &Phrases<'_>, id: InstrId, judgement: &Judgement) -> Vec<String> {
    let (draft, instruction) = (say.draft, &say.draft[id]);
    let is_nop = instruction.is(Trait::Nop);
    let Some(hazard) = binding(&judgement.hazards) else {
        let sentence = match judgement.verdict {
            Verdict::Padding => {
                "No hazard needs this. It may be there to align what follows, or for operands that \
                 only the compiler saw."
            }
            Verdict::Idle if judgement.counters.is_empty() => "No hazard needs this wait.",
            Verdict::Ordering if instruction.depctr().is_some() => {
                "No hazard needs this wait, but before a barrier it may order memory for other waves."
            }
            _ => return Vec::new(),
        };
        return vec![sentence.into()];
    };
    let mut sentences = vec![sentence(say, hazard), hazard.rule.why.clone()];
    sentences.extend(distance(say, hazard, draft, Some(id)));
    sentences.extend(say.path(&hazard.path));
    if is_nop && hazard.needed > 1 {
        sentences.push(NOP_ARITHMETIC.into());
    }
    if is_nop && judgement.states < instruction.wait_states() {
        sentences.push(format!("`s_nop {}` would do.", judgement.states - 1));
    }
    if judgement.verdict == Verdict::Cautious {
        sentences.extend(Citation::of_hazard(hazard, draft).sentences);
    }
    sentences
}
