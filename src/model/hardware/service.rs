//! What each wait does for the hardware: which operations it retires, and who needs them next.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Hardware;
use super::conflict::{Dependency, deallocates};
use super::in_flight::Gauge;
use super::modes::Modes;
use super::observers::{Observer, Observers};
use super::operation::{Certainty, Hold, Operation};
use super::uses::{Use, first_uses};
use crate::flow::{Draft, InstrId, Place};
use crate::isa::{Counter, Trait, Wait};

/// A dependency that a wait is the first to satisfy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Credit {
    /// With the operation as it stood just before the wait.
    pub dependency: Dependency,
    /// A later wait that would satisfy it too, on the way to the consumer.
    pub backup: Option<InstrId>,
    /// How many instructions after the wait the consumer comes, if there is no backup.
    distance: Option<u32>,
}

/// What a wait does on one counter.
#[derive(Clone, Debug)]
pub(crate) struct Duty {
    pub counter: Counter,
    pub count: u32,
    /// The counter just before the wait.
    pub gauge: Gauge,
    /// What it retires, the newest first.
    pub retired: Vec<Operation>,
    /// Those that no other wait would satisfy come first, and among them the most urgent.
    pub credits: Vec<Credit>,
    /// Looked for only if no register needs the full count.
    pub observer: Option<Observer>,
}

impl Duty {
    pub fn is_idle(&self) -> bool {
        self.gauge.depth <= self.count
    }

    /// The largest count that would do for the registers; `None` if they need no wait here.
    pub fn needed(&self) -> Option<u32> {
        let binding = self.credits.iter().filter(|credit| credit.is_binding());
        binding.map(|credit| credit.dependency.operation.younger.into()).min()
    }
}

impl Credit {
    /// Whether a register, or the wave's scratch memory, depends on this wait and no other.
    pub fn is_binding(&self) -> bool {
        let Dependency { operation, register, .. } = self.dependency;
        self.backup.is_none() && (register.is_some() || operation.hold == Hold::Scratch)
    }
}

impl Hardware {
    /// The duties of every wait in `draft`, for each counter that it limits.
    pub fn duties(&self, draft: &Draft<'_>) -> BTreeMap<InstrId, Vec<Duty>> {
        let mut all = self.retirements(draft);
        let working = Working::among(&all);
        add_credits(draft, &self.modes, &working, &mut all);
        let mut observers = Observers::new(draft, &working);
        for (wait, duties) in &mut all {
            for duty in duties.iter_mut().filter(|duty| !duty.is_idle()) {
                if duty.needed().is_none_or(|needed| needed > duty.count) {
                    duty.observer = observers.of(*wait, duty);
                }
            }
        }
        all
    }

    /// The same, without looking for who needs what is retired.
    pub fn retirements(&self, draft: &Draft<'_>) -> BTreeMap<InstrId, Vec<Duty>> {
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
                    let duty = |(counter, count): (Counter, u32)| {
                        let may_retire = |each: &&Operation| {
                            each.counter == counter
                                && count
                                    <= u32::from(each.younger) + u32::from(each.perhaps_younger)
                        };
                        let retired =
                            state.operations.iter().rev().filter(may_retire).copied().collect();
                        Duty {
                            counter,
                            count,
                            gauge: state.gauges[counter],
                            retired,
                            credits: Vec::new(),
                            observer: None,
                        }
                    };
                    all.push((id, wait.iter().map(duty).collect()));
                }
                state.step(draft, &self.modes, id);
            }
        }
        all.into_iter().collect()
    }
}

/// Gives each duty a credit for every operation that it retires and that someone needs.
fn add_credits(
    draft: &Draft<'_>,
    modes: &Modes,
    working: &Working,
    all: &mut BTreeMap<InstrId, Vec<Duty>>,
) {
    let barriers = Trait::Barrier | Trait::BarrierSignal;
    let has_barrier = draft.function.instructions.iter().any(|each| each.is(barriers));
    let has_dealloc = draft.ids().any(|id| deallocates(&draft[id], draft.target()));
    let may_be_used = |operation: &&Operation| match operation.hold {
        Hold::Nothing => false,
        Hold::LdsWrite => has_barrier,
        Hold::Scratch => has_dealloc,
        _ => true,
    };
    let mut retired = Vec::new();
    for (wait, duties) in all.iter() {
        let operations = duties.iter().flat_map(|duty| &duty.retired).filter(may_be_used);
        retired.extend(operations.map(|operation| (*wait, *operation)));
    }
    let mut uses = first_uses(draft, modes, working, &retired).into_iter();
    for duty in all.values_mut().flatten() {
        let credit = |(operation, found): (&Operation, Option<Use>)| {
            let Use { consumer, backup, distance } = found?;
            let dependency = operation.conflict(draft, consumer, &draft[consumer])?;
            Some(Credit { dependency, backup, distance: backup.is_none().then_some(distance) })
        };
        let asked = duty.retired.iter().filter(may_be_used);
        duty.credits = asked.zip(&mut uses).filter_map(credit).collect();
        duty.credits.sort_by_key(|credit| {
            let operation = credit.dependency.operation;
            (
                !credit.is_binding(),
                credit.backup.is_some(),
                operation.younger,
                operation.certainty == Certainty::Unshown,
                credit.distance,
            )
        });
    }
}

/// The counts of each wait that are not idle. Only these stand in for another wait, or two in a row
/// would each make the other look needless.
pub(super) struct Working(FxHashMap<InstrId, Wait>);

impl Working {
    fn among(all: &BTreeMap<InstrId, Vec<Duty>>) -> Self {
        let counts = |duties: &[Duty]| {
            let busy = duties.iter().filter(|duty| !duty.is_idle());
            busy.map(|duty| (duty.counter, duty.count)).collect()
        };
        Self(all.iter().map(|(id, duties)| (*id, counts(duties))).collect())
    }

    pub fn at(&self, wait: InstrId) -> Wait {
        self.0.get(&wait).copied().unwrap_or_default()
    }
}
