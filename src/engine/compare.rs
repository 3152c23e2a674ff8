//! One function under several policies.

use std::collections::BTreeMap;

use super::stages::Stages;
use super::{Analysis, Judgement, Policy, Settings, Verdict, analyse};
use crate::flow::{BlockId, Draft, Function, InstrId, Place};
use crate::isa::{Trait, Wait};
use crate::model::stalls::{Estimate, only_waits};

/// What one policy makes of the function.
pub(crate) struct Outcome<'f> {
    /// `None` for assembly as it is written.
    pub policy: Option<Policy>,
    pub analysis: Analysis<'f>,
    pub estimate: Estimate,
}

/// A gap between two instructions of the file that every policy keeps: a block, and the
/// instruction that follows the gap, if any does.
pub(crate) type Gap = (BlockId, Option<InstrId>);

/// MIR is compiled under each policy. Correct assembly would come back unchanged from all of them,
/// so its waits and NOPs are taken out first.
pub(crate) fn compare(function: &Function, settings: Settings) -> Vec<Outcome<'_>> {
    let written = function
        .is_assembly()
        .then(|| analyse(function, Settings { policy: Policy::safe(), ..settings }));
    let stages =
        Stages::new(written.as_ref().map_or_else(|| Draft::new(function), stripped), settings);
    let policies = Policy::all().iter().copied();
    let rebuilt = policies
        .filter(|policy| policy.refusal(&function.target).is_none())
        .map(|policy| (Some(policy), stages.judged(policy)));
    (written.map(|analysis| (None, analysis)).into_iter().chain(rebuilt))
        .map(|(policy, analysis)| Outcome {
            policy,
            estimate: Estimate::of(&analysis.draft),
            analysis,
        })
        .collect()
}

/// The code without the waits and NOPs that only serve registers. What may order memory stays, as
/// nothing in assembly would bring it back.
pub(super) fn stripped<'f>(analysis: &Analysis<'f>) -> Draft<'f> {
    let mut draft = analysis.draft.clone();
    for (&id, judgement) in &analysis.judgements {
        if only_waits(&draft[id]) && !may_order(&analysis.draft, id, judgement) {
            draft.remove(id);
        }
    }
    draft
}

fn may_order(draft: &Draft<'_>, id: InstrId, judgement: &Judgement) -> bool {
    let boundary = Trait::Barrier | Trait::BarrierSignal | Trait::CacheControl | Trait::Message;
    let next = draft.following(Place::Before(id)).find(|each| !only_waits(&draft[*each]));
    let mut dependents = judgement.counters.iter().flat_map(|each| &each.effect.dependents);
    judgement.verdict == Verdict::Ordering
        || judgement.addition.is_some()
        || judgement.counters.iter().any(|each| each.verdict == Verdict::Ordering)
        || dependents
            .any(|dependent| dependent.backup.is_none() && dependent.dependency.register.is_none())
        || draft[id].is(Trait::FromInlineAsm)
        || (!judgement.counters.is_empty() && next.is_some_and(|next| draft[next].is(boundary)))
}

impl Outcome<'_> {
    /// How many wait instructions it has, and how many wait states its NOPs supply.
    pub fn tally(&self) -> (u32, u32) {
        let draft = &self.analysis.draft;
        let padding = draft.ids().filter(|id| only_waits(&draft[*id])).map(|id| &draft[id]);
        padding.fold((0, 0), |(waits, states), each| match each.wait_form() {
            Some(_) => (waits + 1, states),
            None => (waits, states + each.wait_states()),
        })
    }

    /// The waits and fixes in each gap that has any.
    pub fn fillings(&self) -> BTreeMap<Gap, Vec<InstrId>> {
        let draft = &self.analysis.draft;
        let mut all = BTreeMap::new();
        for block in draft.function.block_ids() {
            let mut run = Vec::new();
            for id in draft.block(block) {
                if only_waits(&draft[id]) || draft.is_inserted(id) {
                    run.push(id);
                } else if !run.is_empty() && !draft[id].is_filler() && !draft[id].is(Trait::Meta) {
                    all.insert((block, Some(id)), std::mem::take(&mut run));
                }
            }
            all.extend((!run.is_empty()).then_some(((block, None), run)));
        }
        all
    }

    /// What a filling does, apart from how it is spelt: its counts, the constants of its other
    /// waits, and the wait states of everything else.
    pub fn effect(&self, filling: &[InstrId]) -> (Wait, Vec<u32>, u32) {
        let (draft, target) = (&self.analysis.draft, self.analysis.draft.target());
        let all = filling.iter().map(|id| &draft[*id]);
        let waits =
            all.clone().filter_map(|each| each.wait(target)).fold(Wait::default(), Wait::and);
        let depctrs = all.clone().filter_map(|each| Some(each.depctr()?.bits())).collect();
        let others = all.filter(|each| each.wait_form().is_none());
        (waits.effective(target), depctrs, others.map(|each| each.wait_states()).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::{Options, from_bytes};

    fn tallies(target: &str, text: &str) -> Vec<(u32, u32)> {
        let options = Options { target: Some(target.into()), ..Options::default() };
        let program =
            from_bytes("k.s", text.replace('|', "\n").as_bytes(), &options).unwrap().program;
        compare(&program.functions[0], Settings::default()).iter().map(Outcome::tally).collect()
    }

    #[test]
    fn a_wait_may_be_needed_for_an_inserted_cure() {
        let text = "global_load_dword v1, v0, s[0:1]|v_cmpx_eq_u32 v3, v4|s_waitcnt vmcnt(0)|\
                    v_permlane16_b32 v2, v1, s0, s1|s_endpgm";
        // The second wait, which `aco-2019` and `tight` lack, is for the write to EXEC.
        assert_eq!(tallies("gfx1010", text), [2, 2, 2, 2, 1, 1, 2].map(|waits| (waits, 0)));
    }

    #[test]
    fn a_loop_that_nothing_enters_has_a_fixed_point() {
        let text = "s_endpgm|.Lx:|v_mov_b32 v0, s0|s_mov_b32 s4, 0|v_mov_b32 v0, s2|s_mov_b32 s6, 0|\
                    v_mov_b32 v0, s4|s_mov_b32 s2, 0|v_mov_b32 v0, s6|s_branch .Lx";
        assert!(tallies("gfx1200", text).iter().all(|(waits, _)| *waits > 0));
    }
}
