//! Works out the effect of every wait.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::Hardware;
use super::conflict::deallocates;
use super::effect::{Dependent, WaitEffect, Working};
use super::modes::Modes;
use super::observers::Observers;
use super::operation::{Certainty, Hold, Operation};
use super::uses::{Use, first_uses};
use crate::flow::{Draft, InstrId, Place};
use crate::isa::{Counter, Trait};

impl Hardware {
    /// The effects of every wait in `draft`, for each counter that it limits.
    pub fn effects(&self, draft: &Draft<'_>) -> BTreeMap<InstrId, Vec<WaitEffect>> {
        let mut all = self.retirements(draft);
        let working = Working::among(&all);
        add_dependents(draft, &self.modes, &working, &mut all);
        let mut observers = Observers::new(draft, &working);
        for (wait, effects) in &mut all {
            for effect in effects.iter_mut().filter(|effect| !effect.is_idle()) {
                if effect.needed().is_none_or(|needed| needed > effect.count) {
                    effect.observer = observers.of(*wait, effect);
                }
            }
        }
        all
    }

    /// The same, without looking for who needs what is retired.
    pub fn retirements(&self, draft: &Draft<'_>) -> BTreeMap<InstrId, Vec<WaitEffect>> {
        let mut all = Vec::new();
        for block in draft.function.block_ids() {
            let Some(last) = draft.preceding(Place::End(block)).find(|id| draft[*id].may_wait())
            else {
                continue;
            };
            let mut state = self.at_entry(block);
            for id in draft.block(block).take_while_inclusive(|id| *id != last) {
                if draft[id].may_wait() {
                    let wait = draft[id].built_in_wait(draft.target()).effective(draft.target());
                    let effect = |(counter, count): (Counter, u32)| {
                        let may_retire = |each: &&Operation| {
                            each.counter == counter
                                && count
                                    <= u32::from(each.younger) + u32::from(each.perhaps_younger)
                        };
                        let retired =
                            state.operations.iter().rev().filter(may_retire).copied().collect();
                        WaitEffect {
                            counter,
                            count,
                            gauge: state.gauges[counter],
                            retired,
                            dependents: Vec::new(),
                            observer: None,
                        }
                    };
                    all.push((id, wait.iter().map(effect).collect()));
                }
                state.step(draft, &self.modes, id);
            }
        }
        all.into_iter().collect()
    }
}

/// Gives each effect a dependent for every operation that it retires and that someone needs.
fn add_dependents(
    draft: &Draft<'_>,
    modes: &Modes,
    working: &Working,
    all: &mut BTreeMap<InstrId, Vec<WaitEffect>>,
) {
    let barriers = Trait::Barrier | Trait::BarrierSignal;
    let has_barrier = draft.function.instructions.iter().any(|each| each.is(barriers));
    let has_dealloc = draft.ids().any(|id| deallocates(&draft[id], draft.target()));
    let has_prefetch = LazyCell::new(|| draft.ids().any(|id| draft[id].is(Trait::Prefetch)));
    let may_be_used = |operation: &&Operation| match operation.hold {
        Hold::Nothing => false,
        Hold::LdsWrite => has_barrier,
        Hold::Scratch => has_dealloc,
        Hold::Translation => *has_prefetch,
        _ => true,
    };
    let mut retired = Vec::new();
    for (wait, effects) in all.iter() {
        let operations = effects.iter().flat_map(|effect| &effect.retired).filter(may_be_used);
        retired.extend(operations.map(|operation| (*wait, *operation)));
    }
    let mut uses = first_uses(draft, modes, working, &retired).into_iter();
    for effect in all.values_mut().flatten() {
        let dependent = |(operation, found): (&Operation, Option<Use>)| {
            let Use { consumer, backup, distance } = found?;
            let dependency = operation.conflict(draft, consumer, &draft[consumer])?;
            Some(Dependent { dependency, backup, distance: backup.is_none().then_some(distance) })
        };
        let asked = effect.retired.iter().filter(may_be_used);
        effect.dependents = asked.zip(&mut uses).filter_map(dependent).collect();
        effect.dependents.sort_by_key(|dependent| {
            let operation = dependent.dependency.operation;
            (
                !dependent.is_binding(),
                dependent.backup.is_some(),
                operation.younger,
                operation.certainty == Certainty::Unshown,
                dependent.distance,
            )
        });
    }
}
