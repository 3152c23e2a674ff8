//! Where two policies differ, and why.

use itertools::Itertools;

use super::Explainer;
use super::cost::whole;
use super::words::counted;
use crate::compilers::waits::Refusal;
use crate::engine::compare::Outcome;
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
    let sides = [baseline, other].map(|it| (it, it.fillings(), Explainer::new(&it.analysis)));
    let gaps = sides.iter().flat_map(|(_, fillings, _)| fillings.keys()).unique();
    let difference = |gap: &(BlockId, Option<InstrId>)| {
        let sides = sides.each_ref().map(|(outcome, fillings, explainer)| {
            (*outcome, fillings.get(gap).map_or(&[][..], Vec::as_slice), explainer)
        });
        let [ours, theirs] = sides.map(|(outcome, ids, _)| outcome.effect(ids));
        (ours != theirs).then_some(())?;
        let [before, after] = sides.map(|(outcome, ids, _)| {
            whole(ids.iter().map(|id| outcome.estimate[*id].cycles).sum()) as i64
        });
        let texts = sides.map(|(outcome, ids, _)| {
            ids.iter().map(|id| outcome.analysis.draft.text(*id)).collect_vec()
        });
        let reasons = (0..2).map(|side| {
            let ((outcome, ids, explainer), others) = (sides[side], &texts[1 - side]);
            let own = ids.iter().zip(&texts[side]).filter(|(_, text)| !others.contains(text));
            match own.flat_map(|(id, _)| explainer.grounds(*id)).unique().join(" ") {
                none if none.is_empty() => none,
                grounds => format!("{}: {grounds}", name(outcome)),
            }
        });
        let reason = reasons.filter(|each| !each.is_empty()).join(" ");
        let last = function[gap.0].instructions.clone().last().map(InstrId);
        let origin = gap
            .1
            .or(last)
            .map_or(function[gap.0].origin, |id| function.instructions[id.index()].origin);
        let (line, cycles) = (origin.line, after - before);
        Some(Difference { block: gap.0, before: gap.1, line, texts, cycles, reason })
    };
    gaps.filter_map(difference).sorted_by_key(|each| each.line).collect()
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
                std::cmp::Ordering::Less => format!("gains {amount}"),
                std::cmp::Ordering::Equal => "changes nothing".into(),
                std::cmp::Ordering::Greater => format!("loses {amount}"),
            };
            let (policy, trips) = (name(other), counted(with.trips, "trip"));
            let message =
                format!("{policy} drains before it, which by the estimate {effect} in {trips}.");
            (with.header, message)
        })
        .collect()
}

impl Explainer<'_, '_> {
    /// Why a wait or a fix is there, without a comparison of its own.
    fn grounds(&self, id: InstrId) -> Vec<String> {
        self.by_itself(id).into_iter().flat_map(|each| each.sentences).collect()
    }
}
