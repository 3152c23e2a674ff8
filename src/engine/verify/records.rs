//! Each plain hazard record, taken at its word: every earlier instruction of a path is tried as the
//! producer.

use crate::flow::{Draft, InstrId};
use crate::ir::Instruction;
use crate::isa::{Register, Role, Target, Trait};
use crate::model::evidence::Breach;
use crate::model::hazards::{Authority, Between, Rule};
use crate::model::pattern::Pattern;

/// The records about the chip that need no code of their own.
pub fn plain() -> impl Iterator<Item = &'static Rule> {
    let all = Rule::all().iter();
    all.filter(|rule| rule.special.is_none() && !rule.asked_by.is_disjoint(Authority::MODEL))
}

/// The records that the last instruction of `path` breaks, each with its producer.
pub fn broken<'a>(
    draft: &'a Draft<'_>,
    path: &[InstrId],
) -> impl Iterator<Item = (&'static Rule, &'a Instruction)> {
    let code: Vec<_> = path.iter().map(|id| &draft[*id]).collect();
    let (consumer, target) = (code[code.len() - 1], draft.target().at_its_strictest());
    let rules = plain().filter(|rule| rule.targets.include(draft.target()));
    // Without proof, LLVM's own output is not faulted on chips where LLVM does without.
    let is_excused = |rule: &Rule| {
        !rule.llvm.only_on.include(draft.target())
            && draft.function.listing.is_compiled()
            && !rule.evidence.proves(Breach { target: draft.target(), producer: None, consumer })
    };
    let mut found = Vec::new();
    for rule in
        rules.filter(|rule| rule.consumer.matches(consumer, draft.target()) && !is_excused(rule))
    {
        let starts = (0..code.len()).filter(|start| breaks(rule, &code[*start..], &target));
        found.extend(starts.map(|start| (rule, code[start])));
    }
    found.into_iter()
}

fn breaks(rule: &Rule, code: &[&Instruction], target: &Target) -> bool {
    let [producer, between @ .., consumer] = code else { return false };
    let count = |of: &Pattern| between.iter().filter(|each| of.matches(each, target)).count();
    let is_too_soon = |register| {
        let needed = rule.needed(producer, Some((consumer, register)), target, Authority::Hardware);
        distance(rule, &code[..code.len() - 1], target) < needed
    };
    rule.producer.as_ref().is_none_or(|pattern| pattern.matches(producer, target))
        && !between.iter().any(|each| rule.is_ended_by(each, target, true))
        && match &rule.between {
            Some(Between::AtLeastOne(pattern)) => count(pattern) >= 1,
            Some(Between::AtMostOne(pattern)) => count(pattern) <= 1,
            None => true,
        }
        && match &rule.links[..] {
            [] => is_too_soon(None),
            _ => links(rule, producer, between, consumer, target)
                .into_iter()
                .map(Some)
                .any(is_too_soon),
        }
}

/// The consumer's registers that the producer still has a hand in.
fn links(
    rule: &Rule,
    producer: &Instruction,
    between: &[&Instruction],
    consumer: &Instruction,
    target: &Target,
) -> Vec<Register> {
    // One that accumulates answers for its own read, and is the producer from then on.
    let is_producer = |each| rule.producer.as_ref().is_some_and(|it| it.matches(each, target));
    let is_replaced = |dword: Register| {
        between.iter().any(|each| {
            let is_whole =
                !dword.is_vector() || !(each.is(Trait::PartialResult) || each.reads(dword));
            (is_whole || is_producer(each))
                && each.destinations().any(|written| written.contains(dword))
        })
    };
    let mut linked = Vec::new();
    for (own, theirs) in &rule.links {
        linked.extend(own.of(consumer, None).filter(|register| {
            let is_identical = producer.register(Role::Dst) == Some(*register);
            let mut shared = register.dwords().filter(|it| theirs.overlap(producer, *it).is_some());
            *register != Register::NULL
                && !(rule.ignores_identical && is_identical)
                && shared.any(|dword| !(theirs.are_written() && is_replaced(dword)))
        }));
    }
    linked
}

/// From the issue of the first of these to the end of the last. A matrix instruction waits for the
/// one before it, if that has the same unit.
fn distance(rule: &Rule, code: &[&Instruction], target: &Target) -> u32 {
    let (mut now, mut busy) = (0, None);
    for (index, each) in code.iter().enumerate() {
        if each.is(Trait::Mfma) && rule.is_timed() {
            let unit = each.is(Trait::Xdl);
            now = now.max(busy.filter(|(busy, _)| *busy == unit).map_or(0, |(_, until)| until));
            busy = Some((unit, now + each.passes(target)));
        }
        now += if index == 0 { 1 } else { rule.measure(each, target) };
    }
    now - 1
}
