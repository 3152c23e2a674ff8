//! Sentences about a wait on the counters, by the verdict on each of its counts.

use itertools::Itertools;

use super::phrases::{Phrases, Reason};
use super::words::{capitalised, counted, those_true};
use super::{dependency, need};
use crate::compilers::waits::{Basis, Need};
use crate::engine::{CounterVerdict, Verdict};
use crate::flow::InstrId;
use crate::isa::{Trait, WaitForm};
use crate::model::WaitRule::{
    BarrierDrain, CacheInvalidate, FenceDroppedInLoop, LoopFlush, LoopFlushLds, MemoryOrder,
    WritebackUncounted,
};
use crate::model::hardware::{Dependency, Dependent, Hold, Observer, WaitEffect};

/// The dependency that sets the count.
fn binding(effect: &WaitEffect) -> Option<&Dependency> {
    effect.dependents.first().filter(|first| first.is_binding()).map(|first| &first.dependency)
}

/// The sentences about one count of a wait.
pub(super) fn counter_sentences(say: &Phrases<'_>, judged: &CounterVerdict) -> Vec<String> {
    let (effect, need) = (&judged.effect, judged.needs.first());
    let mut sentences = match (judged.verdict, binding(effect), need) {
        (Verdict::Required, Some(binding), _) => {
            let mut sentences = vec![
                dependency::sentence(say, binding),
                dependency::count_sentence(say, binding, effect.count),
            ];
            sentences.extend(need.and_then(|need| scoreboard_note(need, effect.count)));
            sentences.extend(dependency::remarks(say, binding));
            sentences
        }
        (Verdict::Idle, ..) => vec![idle(say, effect)],
        (Verdict::Cautious, _, Some(need)) => {
            [need::sentence(say, need)].into_iter().chain(registers_alone(say, effect)).collect()
        }
        (Verdict::Ordering, ..) => ordering(say, effect, need),
        _ => excess(say, judged),
    };
    sentences.extend(effect.gauge.unknown.map(|unknown| {
        format!(
            "This is uncertain, since the effects of the unknown instruction on {} are not known.",
            say.line(unknown)
        )
    }));
    sentences
}

fn scoreboard_note(need: &Need, count: u32) -> Option<String> {
    match need.basis {
        Basis::InOrder { upper, score } if need.count == count => Some(format!(
            "LLVM numbers them: the newest has score {upper} and this one {score}, and {upper} − {score} = {count}."
        )),
        _ if matches!(need.rule, LoopFlush | LoopFlushLds | FenceDroppedInLoop) => {
            Some(need.rule.text().why.clone())
        }
        _ => None,
    }
}

fn idle(say: &Phrases<'_>, effect: &WaitEffect) -> String {
    let most = match effect.gauge.depth {
        0 => "Nothing".into(),
        depth => format!("At most {}", counted(depth, "operation")),
    };
    let (counter, wait) = (say.counter(effect.counter), say.count(effect.counter, effect.count));
    format!("{most} can be in flight on {counter} here, so {wait} does nothing.")
}

fn registers_alone(say: &Phrases<'_>, effect: &WaitEffect) -> Option<String> {
    let counter = Some(effect.counter).filter(|counter| counter.counts_accesses())?;
    Some(match effect.needed() {
        Some(needed) => {
            format!("If only the registers mattered, {} would do.", say.count(counter, needed))
        }
        None => format!("No register needs a wait on {} here.", say.counter(counter)),
    })
}

fn ordering(say: &Phrases<'_>, effect: &WaitEffect, need: Option<&Need>) -> Vec<String> {
    let mut sentences = match need.filter(|need| need.count <= effect.count) {
        None => vec![observer(say, effect)],
        // These rules say why, but not whom the order is for.
        Some(need) if matches!(need.rule, BarrierDrain | CacheInvalidate | WritebackUncounted) => {
            vec![observer(say, effect), need.rule.text().why.clone()]
        }
        Some(need) => vec![need::sentence(say, need)],
    };
    let ends_writeback = effect.retired.iter().any(|operation| operation.hold == Hold::Writeback);
    sentences.extend(ends_writeback.then(|| WritebackUncounted.text().why.clone()));
    sentences.extend(registers_alone(say, effect).filter(|_| effect.needed().is_some()));
    sentences
}

/// Who may rely on the order that a wait makes.
fn observer(say: &Phrases<'_>, effect: &WaitEffect) -> String {
    let wait = say.count(effect.counter, effect.count);
    let (next, reliance) = match effect.observer {
        _ if effect.gauge.has_callers => {
            return format!("{wait} waits for what the caller may have left in flight.");
        }
        None => return format!("{wait} may be part of a fence. {}", MemoryOrder.text().why),
        Some(Observer::Boundary(next)) => {
            (next, "Other waves may rely on seeing them in that order")
        }
        Some(Observer::Access(next)) => {
            (next, "That may be a fence, by which other waves see the two in that order")
        }
    };
    let finished = effect.retired.first().map(|operation| say.operation(operation.producer));
    let finished = finished.as_deref().unwrap_or("earlier accesses");
    format!("{wait} makes {finished} finish before {}. {reliance}.", say.operation(next))
}

fn excess(say: &Phrases<'_>, judged: &CounterVerdict) -> Vec<String> {
    let effect = &judged.effect;
    let wait = say.count(effect.counter, effect.count);
    let mut sentences = Vec::from_iter(binding(effect).map(|it| dependency::sentence(say, it)));
    sentences.push(match judged.sufficient() {
        Some(count) => format!(
            "{} would be enough for that. {wait} also waits for newer operations, which are not needed yet.",
            say.count(effect.counter, count)
        ),
        None => format!("Nothing that {wait} waits for is needed yet."),
    });
    if let Some(Dependent { dependency, backup: Some(backup), .. }) =
        effect.dependents.iter().find(|dependent| dependent.backup.is_some())
    {
        let (producer, consumer) =
            (say.operation(dependency.operation.producer), say.line(dependency.consumer));
        sentences.push(format!(
            "{} is not needed until {consumer}, and the wait {} covers it.",
            capitalised(&producer),
            say.whereabouts(*backup)
        ));
    }
    sentences
}

/// The dependencies that a wait is the first to satisfy, the binding one first.
pub(super) fn reasons(say: &Phrases<'_>, counters: &[CounterVerdict]) -> Vec<Reason> {
    let rank = |effect: &WaitEffect, dependent: &Dependent| {
        let slack = u32::from(dependent.dependency.operation.younger).saturating_sub(effect.count);
        (!dependent.is_binding(), slack)
    };
    let dependents = (counters.iter().map(|each| &each.effect))
        .flat_map(|effect| effect.dependents.iter().map(move |it| (rank(effect, it), it)))
        .sorted_by_key(|(rank, _)| *rank)
        .map(|(_, dependent)| dependency::reason(say, &dependent.dependency));
    let others = counters.iter().filter(|each| each.verdict != Verdict::Required);
    let needs = others.filter_map(|each| Some(need::reason(say, each.needs.first()?)));
    dependents.chain(needs).unique_by(|reason| (reason.producer, reason.consumer)).collect()
}

/// What there is to say about the instruction as such, whatever it waits for.
pub(super) fn form_sentences(say: &Phrases<'_>, id: InstrId, is_unoptimised: bool) -> Vec<String> {
    let (draft, instruction) = (say.draft, &say.draft[id]);
    let was_soft = !draft.is_inserted(id) && say.as_written(id).is(Trait::Soft);
    let form = instruction.wait_form();
    those_true([
        (
            was_soft && !is_unoptimised,
            "It comes from a fence, as a soft wait: LLVM keeps only those of its counts that \
             have something to wait for.",
        ),
        (
            was_soft && is_unoptimised,
            "It comes from a fence, as a soft wait, which LLVM keeps whole when it does not \
             optimise.",
        ),
        (
            matches!(form, Some(WaitForm::WithDs(_))),
            "gfx12 can wait for LDS together with loads or with stores in one instruction.",
        ),
        (
            form.is_some_and(|form| form.is_obsolete(draft.target())),
            "LLVM leaves an old-style `s_waitcnt` on gfx12 as it is, and does not rely on it.",
        ),
        (
            form == Some(WaitForm::Transfers),
            "This waits for asynchronous transfers, which have no register to show who \
             needs them.",
        ),
        (
            form.is_some() && instruction.wait(draft.target()).is_none(),
            "Its count comes from a register whose value is not known, so nothing may rely on it.",
        ),
    ])
}
