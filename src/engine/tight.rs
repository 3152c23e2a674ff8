//! The waits of the `tight` policy.
//!
//! LLVM's rules still place what the hardware model has no view of: the calling convention, fences
//! and the like. Every wait for a register comes from the model, and a loop is entered drained
//! where the estimate says that this pays.

use std::collections::BTreeMap;

use crate::flow::{BlockId, Draft, InstrId, Place};
use crate::isa::{Trait, Wait, WaitForm};
use crate::model::hardware::Hardware;
use crate::model::{hardware, stalls};

/// Each flush is tried on the whole function. No more are tried than add up to this many
/// instructions, so that the time stays linear.
const BUDGET: usize = 200_000;

/// Adds the waits for registers to a draft that has all the others.
pub(super) fn complete(draft: &mut Draft<'_>) {
    let repaired = |bare: &Draft<'_>| {
        let mut draft = bare.clone();
        hardware::repair(&mut draft);
        stalls::cycles(&draft)
    };
    let mut best = None;
    for (preheader, wait) in flushes(draft).into_iter().take(BUDGET / draft.id_count().max(1)) {
        let mut flushed = draft.clone();
        flush(&mut flushed, preheader, wait);
        let cycles = repaired(&flushed);
        if cycles < *best.get_or_insert_with(|| repaired(draft)) {
            (*draft, best) = (flushed, Some(cycles));
        }
    }
    if hardware::repair(draft) {
        drop_idle(draft);
    }
}

/// For each preheader, the wait that would spare its loop every wait for what came before it.
fn flushes(draft: &Draft<'_>) -> BTreeMap<BlockId, Wait> {
    let loops = draft.function.cfg.loops();
    let mut all = BTreeMap::<_, Wait>::new();
    if loops.iter().all(|each| each.preheader.is_none()) {
        return all;
    }
    let faults = Hardware::solve(draft).unmet(draft).into_iter().map(|each| each.dependencies);
    for unmet in faults.filter(|unmet| hardware::is_fault(unmet, draft)).flatten() {
        let source = draft.block_of(unmet.operation.producer);
        let around = loops.around(draft.block_of(unmet.consumer));
        let entered = around.take_while(|each| !loops.contains(each, source));
        if let Some(preheader) = entered.filter_map(|each| each.preheader).last() {
            all.entry(preheader).or_default().tighten(unmet.operation.counter, 0);
        }
    }
    all
}

/// Waits at the end of a block, before it branches.
pub(super) fn flush(draft: &mut Draft<'_>, preheader: BlockId, wait: Wait) {
    let branch = draft.block(preheader).find(|id| draft[*id].is(Trait::Terminator));
    draft.add_wait(branch.map_or(Place::End(preheader), Place::Before), wait);
}

/// A wait that was added for a rule may have been made idle by one that the model added earlier
/// in the code.
fn drop_idle(draft: &mut Draft<'_>) {
    let is_ours = |id: InstrId| {
        let was_soft = || draft.function.instructions[id.index()].is(Trait::Soft);
        (draft.is_inserted(id) || was_soft())
            && draft[id].wait_form().is_some_and(|form| form != WaitForm::Depctr)
    };
    let idle: Vec<_> = (Hardware::solve(draft).retirements(draft).into_iter())
        .filter(|(_, effects)| {
            effects.iter().all(|effect| effect.is_idle() && effect.counter.counts_accesses())
        })
        .filter_map(|(id, effects)| (is_ours(id) && !effects.is_empty()).then_some(id))
        .collect();
    idle.into_iter().for_each(|id| draft.remove(id));
}
