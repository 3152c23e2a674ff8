//! Where two policies differ, and why.

use std::cmp::Ordering;

use itertools::Itertools;

use super::cost::whole;
use super::explanation::Explanation;
use super::phrases::Phrases;
use super::words::counted;
use crate::compilers::waits::Refusal;
use crate::engine::Analysis;
use crate::engine::compare::{Gap, Outcome};
use crate::flow::{BlockId, InstrId};

/// A place that two outcomes fill differently.
pub(crate) struct Difference {
    pub block: BlockId,
    /// The instruction that follows the place; `None` at the block's end.
    pub before: Option<InstrId>,
    pub line: u32,
    /// What stands there, in the baseline and in the other.
    pub texts: [Vec<String>; 2],
    /// The other's estimate there, less the baseline's.
    pub cycles: i64,
    pub reason: String,
}

pub(crate) fn name(outcome: &Outcome<'_>) -> String {
    outcome.policy.map_or_else(|| "as written".into(), |policy| policy.to_string())
}

/// In layout order.
pub(crate) fn differences(baseline: &Outcome<'_>, other: &Outcome<'_>) -> Vec<Difference> {
    let function = baseline.analysis.draft.function;
    let sides = [baseline, other].map(|it| (it, it.fillings()));
    let gaps = sides.iter().flat_map(|(_, fillings)| fillings.keys()).unique();
    let difference = |&(block, before): &Gap| {
        let sides = sides.each_ref().map(|(outcome, fillings)| {
            (*outcome, fillings.get(&(block, before)).map_or(&[][..], Vec::as_slice))
        });
        let [ours, theirs] = sides.map(|(outcome, ids)| outcome.effect(ids));
        (ours != theirs).then_some(())?;
        let [our_cycles, their_cycles] = sides.map(|(outcome, ids)| {
            whole(ids.iter().map(|id| outcome.estimate[*id].cycles).sum()) as i64
        });
        let texts = sides.map(|(outcome, ids)| {
            ids.iter().map(|id| outcome.analysis.draft.text(*id)).collect_vec()
        });
        let reasons = (0..2).map(|side| {
            let ((outcome, ids), others) = (sides[side], &texts[1 - side]);
            let own = ids.iter().zip(&texts[side]).filter(|(_, text)| !others.contains(text));
            match own.flat_map(|(id, _)| grounds(&outcome.analysis, *id)).unique().join(" ") {
                none if none.is_empty() => none,
                grounds => format!("{}: {grounds}", name(outcome)),
            }
        });
        let reason = reasons.filter(|each| !each.is_empty()).join(" ");
        let last = function[block].instructions.clone().last().map(InstrId);
        let instruction = before.or(last).map(|id| &function.instructions[id.index()]);
        let line = instruction.map_or(function[block].origin, |each| each.origin).line;
        Some(Difference { block, before, line, texts, cycles: their_cycles - our_cycles, reason })
    };
    gaps.filter_map(difference).sorted_by_key(|each| each.line).collect()
}

/// Why a wait or a fix is there, with no look at the file or at another policy.
fn grounds(analysis: &Analysis<'_>, id: InstrId) -> Vec<String> {
    let Some(judgement) = analysis.judgements.get(&id) else { return Vec::new() };
    Explanation::judged(&Phrases::new(&analysis.draft), analysis, id, judgement, None).sentences
}

/// For each loop that only `other` enters drained, whether that pays.
pub(crate) fn flushes(baseline: &Outcome<'_>, other: &Outcome<'_>) -> Vec<(BlockId, String)> {
    let function = baseline.analysis.draft.function;
    let decision = |outcome: &Outcome<'_>, header| {
        let preheader = function.cfg.loops().headed_by(header)?.preheader?;
        Some(outcome.analysis.waits.flushes.get(&preheader)?.loads)
    };
    let costs = baseline.estimate.loops(function).into_iter().zip(other.estimate.loops(function));
    costs
        .filter(|(cost, _)| {
            matches!(decision(baseline, cost.header), Some(Err(Refusal::ReadsOwnLoad(_))))
                && matches!(decision(other, cost.header), Some(Ok(_)))
        })
        .map(|(without, with)| {
            let (before, after) = (whole(without.cycles), whole(with.cycles));
            let amount = counted(before.abs_diff(after), "cycle");
            let effect = match after.cmp(&before) {
                Ordering::Less => format!("gains {amount}"),
                Ordering::Equal => "changes nothing".into(),
                Ordering::Greater => format!("loses {amount}"),
            };
            let (policy, trips) = (name(other), counted(with.trips, "trip"));
            let gain = format!("which by the estimate {effect} in {trips}");
            (with.header, format!("{policy} drains before it, {gain}."))
        })
        .collect()
}
