//! Sentences about an instruction that runs into an operation in flight, by the hardware model.

use itertools::Itertools;

use super::phrases::{Phrases, Reason, noun};
use super::words::{capitalised, counted, number, those_true};
use crate::isa::{Counter, Feature, Role, Trait};
use crate::model::WaitRule;
use crate::model::hardware::{Certainty, Dependency, Hold, Queue, Route};

pub(super) fn reason(say: &Phrases<'_>, dependency: &Dependency) -> Reason {
    Reason {
        rule: &dependency.named_rule().text().name,
        producer: Some(dependency.operation.producer),
        consumer: Some(dependency.consumer),
        register: dependency.register,
        message: sentence(say, dependency),
    }
}

/// Who runs into what: the first sentence of most explanations.
pub(super) fn sentence(say: &Phrases<'_>, dependency: &Dependency) -> String {
    let Dependency { operation, consumer, register, .. } = *dependency;
    let (user, producer) = (capitalised(&say.located(consumer)), say.operation(operation.producer));
    match (operation.hold, register) {
        (Hold::Source(_), Some(register)) if operation.counter == Counter::X => {
            format!(
                "{user} overwrites {register}, which {producer} needs if a page fault makes it run again."
            )
        }
        (Hold::Translation, None) => {
            format!("{user} prefetches, and the address of {producer} is not translated yet.")
        }
        (Hold::Source(_), Some(register)) => {
            format!("{user} overwrites {register}, which {producer} has yet to read.")
        }
        (_, Some(register)) => format!(
            "{user} {}, which {producer} has yet to deliver.",
            say.access(consumer, register)
        ),
        (Hold::LdsDma, None) => {
            let verb = match [Trait::Load, Trait::Store].map(|it| say.draft[consumer].is(it)) {
                [true, true] => "updates",
                [true, false] => "reads",
                _ => "writes",
            };
            format!("{user} {verb} LDS, which {producer} is still writing.")
        }
        (Hold::Writeback, None) => format!("{user} stores, and {producer} has yet to finish."),
        (Hold::Scratch, None) => format!(
            "{user} gives up the wave's scratch memory, which {producer} may still be writing."
        ),
        (_, None) => format!("{user} is a barrier, and {producer} may not have finished."),
    }
}

/// Why the count for this dependency is what it is, and no larger.
pub(super) fn count_sentence(say: &Phrases<'_>, dependency: &Dependency, count: u32) -> String {
    let operation = dependency.operation;
    let (wait, kind) = (say.count(operation.counter, count), noun(&say.draft[operation.producer]));
    let counter = say.counter(operation.counter);
    let younger = u32::from(operation.younger);
    match operation.queue {
        Queue::Scalar | Queue::ScalarAddress => format!(
            "Scalar loads finish in any order, so only {wait}, which waits for all of them, proves \
             that this one has finished."
        ),
        Queue::Flat if count == 0 => format!(
            "A flat access may go to memory or to LDS, and then does not finish in order with the \
             others. Only {wait} proves that it has finished."
        ),
        Queue::Alu | Queue::Unread if younger == 0 => {
            format!(
                "On at least one path it is the newest that {counter} counts, so only {wait} proves that it has finished."
            )
        }
        _ if count > younger => format!(
            "{wait} is enough if the accesses issued after it finish in order, which \
             depends on their addresses."
        ),
        _ if younger == 0 => format!(
            "On at least one path this is the newest {kind}, so only {wait} proves that it has finished."
        ),
        _ => format!(
            "What {counter} counts here finishes in order, and {} more {} issued after this {kind}. \
             {wait} lets that many stay in flight, and so proves that this one has finished; {} would not.",
            number(younger),
            if younger == 1 { "was" } else { "were" },
            say.count(operation.counter, younger + 1),
        ),
    }
}

/// What may surprise a reader about this dependency.
pub(super) fn remarks(say: &Phrases<'_>, dependency: &Dependency) -> Vec<String> {
    let (draft, operation) = (say.draft, dependency.operation);
    let (producer, consumer) = (&draft[operation.producer], &draft[dependency.consumer]);
    let has_sampler =
        producer.operands.iter().filter(|each| each.role == Role::Resource).count() > 1;
    let uses_half = dependency.register.is_some_and(|register| {
        register.bits() == 16 && consumer.operands.iter().any(|each| each.register == register)
    });
    let (loops, source) = (draft.function.cfg.loops(), draft.block_of(operation.producer));
    let shares_loop =
        loops.around(draft.block_of(dependency.consumer)).any(|each| loops.contains(each, source));
    let remarks = those_true([
        (
            shares_loop && operation.producer >= dependency.consumer,
            "It was issued on the previous trip round the loop.",
        ),
        (
            operation.counter == Counter::Sample && !has_sampler,
            "On gfx12, and only there, a multisample load counts as a sample.",
        ),
        (
            matches!(operation.counter, Counter::Sample | Counter::Bvh | Counter::Km),
            "From gfx12 on, loads, samples, ray intersections, stores, LDS and scalar \
             accesses each have a counter of their own.",
        ),
        (
            uses_half && draft.target().has(Feature::D16WriteVgpr32),
            "On this chip a 16-bit result ties up its whole register.",
        ),
    ]);
    let is_obvious =
        matches!(dependency.rule, WaitRule::VmemRead | WaitRule::LdsRead | WaitRule::SmemRead);
    (!is_obvious).then(|| dependency.rule.text().why.clone()).into_iter().chain(remarks).collect()
}

/// The known bug of a compiler that is the cause, if one is.
pub(super) fn erratum(dependency: &Dependency) -> Option<WaitRule> {
    Some(dependency.named_rule()).filter(|rule| *rule != dependency.rule)
}

pub(super) fn known_bug(erratum: WaitRule) -> String {
    let fixes = erratum.text().evidence.0.iter().map(|source| &source.cite);
    format!("{} See {}.", erratum.text().why, fixes.format(" and "))
}

/// What a finding says beyond its message. `unmet` has the most pressing first.
pub(super) fn details(
    say: &Phrases<'_>,
    unmet: &[Dependency],
    route: Option<&Route>,
) -> Vec<String> {
    let mut details = Vec::new();
    let (first, operation) = (&unmet[0], unmet[0].operation);
    details.extend(erratum(first).map(known_bug));
    details.extend(first.register.map(|_| count_sentence(say, first, operation.younger.into())));
    details.extend(remarks(say, first));
    details.extend(doubt(operation.certainty).map(String::from));
    let others = unmet.iter().map(|each| each.operation.producer).unique().count() as u32 - 1;
    let also = || format!("It also comes too early for {}.", counted(others, "other operation"));
    details.extend((others > 0).then(also));
    details.push(match route {
        Some(route) => format!(
            "On the shortest path, the two have {} between them.",
            counted(route.distance, "instruction")
        ),
        None => "The way from one to the other is too long to trace.".into(),
    });
    details
}

fn doubt(certainty: Certainty) -> Option<&'static str> {
    Some(match certainty {
        Certainty::Certain | Certainty::Allowed | Certainty::Impossible | Certainty::Apart => {
            return None;
        }
        Certainty::Skipped => {
            "The count is enough only if later accesses were issued, and under `MODE.vskip` they \
             may not be."
        }
        Certainty::OtherLanes => {
            "The lane mask changes in between, so the two may work on different lanes, which would be harmless."
        }
        Certainty::Unshown => {
            "Whether this goes wrong depends on something that the code does not show, such as an address."
        }
    })
}
