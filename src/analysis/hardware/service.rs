//! What each wait does for the hardware: which operations it retires, and who needs them next.

use std::collections::BTreeMap;

use super::Hardware;
use super::follow::{Outcome, Step, follow};
use super::in_flight::{Dependency, Gauge};
use super::operation::{Certainty, Hold, Operation, slots_of};
use crate::analysis::Draft;
use crate::isa::{Counter, Trait};
use crate::program::{InstrId, Syntax};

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

/// An instruction that could observe the order of memory accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Observer {
    /// A barrier, a cache operation, a message or the end of the function.
    Boundary(InstrId),
    /// Another access. A fence between two accesses looks like any other wait for zero.
    Access(InstrId),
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
    /// Whether some result was followed so far without a use that the search gave up.
    pub is_open_ended: bool,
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
        binding
            .map(|credit| credit.dependency.operation.younger.into())
            .chain(self.is_open_ended.then_some(0))
            .min()
    }
}

impl Credit {
    /// Whether a register depends on this wait and no other.
    pub fn is_binding(&self) -> bool {
        self.backup.is_none() && self.dependency.register.is_some()
    }
}

impl Hardware {
    /// The duties of every wait in `draft`, for each counter that it limits.
    pub fn duties(&self, draft: &Draft<'_>) -> BTreeMap<InstrId, Vec<Duty>> {
        let mut all = self.retirements(draft);
        let does_work = |id: InstrId, counter: Counter| {
            let duty =
                all.get(&id)?.iter().find(|duty| duty.counter == counter && !duty.is_idle())?;
            Some(duty.count)
        };
        let search = Search { draft, does_work };
        let found: Vec<Vec<Duty>> = all
            .iter()
            .map(|(id, duties)| duties.iter().map(|duty| search.complete(*id, duty)).collect())
            .collect();
        all.values_mut().zip(found).for_each(|(duties, complete)| *duties = complete);
        all
    }

    /// The same, without looking for who needs what is retired.
    pub fn retirements(&self, draft: &Draft<'_>) -> BTreeMap<InstrId, Vec<Duty>> {
        let mut all = BTreeMap::new();
        for block in draft.function.block_ids() {
            let mut state = self.at_entry(block);
            for id in draft.block(block) {
                if draft[id].wait_form().is_some() || draft[id].is(Trait::Vinterp) {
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
                            is_open_ended: false,
                            observer: None,
                        }
                    };
                    all.insert(id, wait.iter().map(duty).collect());
                }
                state.step(draft, id);
            }
        }
        all
    }
}

struct Search<'a, 'f, F> {
    draft: &'a Draft<'f>,
    /// The count of a wait on a counter, unless it is idle there. An idle wait is no backup, or
    /// two in a row would each make the other look needless.
    does_work: F,
}

impl<F: Fn(InstrId, Counter) -> Option<u32>> Search<'_, '_, F> {
    fn complete(&self, wait: InstrId, duty: &Duty) -> Duty {
        let mut duty = duty.clone();
        for operation in duty.retired.iter().filter(|operation| operation.hold != Hold::Nothing) {
            let (credit, outcome) = self.first_use(wait, *operation);
            duty.is_open_ended |= matches!(outcome, Outcome::Abandoned) && credit.is_none();
            duty.credits.extend(credit);
        }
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
        if !duty.is_idle() && duty.needed().is_none_or(|needed| needed > duty.count) {
            duty.observer = self.observer(wait, &duty);
        }
        duty
    }

    /// Follows an operation as if `wait` were not there, preferring a use that nothing else guards.
    fn first_use(&self, wait: InstrId, retired: Operation) -> (Option<Credit>, Outcome) {
        /// How far a use is looked for once another wait has taken over.
        const PATIENCE: u32 = 400;
        let (draft, target) = (self.draft, self.draft.target());
        let is_text = draft.function.listing.syntax == Syntax::Assembly;
        let (mut credit, mut patience) = (None, PATIENCE);
        let start = if draft[wait].is(Trait::Vinterp) {
            crate::analysis::Place::Before(wait)
        } else {
            draft.after(wait)
        };
        let mut is_first = true;
        let outcome = follow(draft, start, (retired, None), |id, (operation, backup)| {
            let instruction = &draft[id];
            let is_itself = std::mem::take(&mut is_first) && id == wait;
            if backup.is_some() {
                patience = patience.saturating_sub(1);
            } else if id == wait && !is_itself {
                // Round a loop: what this wait leaves for a later trip is its own affair then.
            } else if !is_itself
                && (instruction.wait_form().is_some() || instruction.is(Trait::Vinterp))
            {
                *backup = (self.does_work)(id, operation.counter)
                    .filter(|count| operation.is_retired_by(*count))
                    .map(|_| id);
            }
            if let Some((rule, register)) =
                operation.conflict(&draft[operation.producer], instruction, target)
            {
                if backup.is_none() || credit.is_none() {
                    credit = Some(Credit {
                        dependency: Dependency { operation: retired, consumer: id, rule, register },
                        backup: *backup,
                        distance: None,
                    });
                }
                return if backup.is_none() { Step::Done } else { Step::EndPath };
            }
            let is_over = match backup {
                Some(_) => patience == 0 || credit.is_some(),
                None => operation.is_outrun_by(
                    instruction,
                    &slots_of(instruction, target),
                    target,
                    is_text,
                ),
            };
            if is_over || instruction.is(Trait::Call) { Step::EndPath } else { Step::Continue }
        });
        let distance =
            if let Outcome::Found(route) = &outcome { Some(route.distance) } else { None };
        (credit.map(|credit| Credit { distance, ..credit }), outcome)
    }

    /// The first instruction that would notice if the wait left more in flight.
    fn observer(&self, wait: InstrId, duty: &Duty) -> Option<Observer> {
        let draft = self.draft;
        let boundary = Trait::Barrier
            | Trait::BarrierSignal
            | Trait::BarrierWait
            | Trait::CacheControl
            | Trait::Message
            | Trait::Call
            | Trait::Return
            | Trait::Trap
            | Trait::InlineAsm
            | Trait::Unknown;
        // A transfer into LDS has no register to show who needs it, whatever the count.
        let may_be_fence =
            duty.count == 0 || duty.retired.iter().any(|operation| operation.hold == Hold::LdsDma);
        let mut observer = None;
        let outcome = follow(draft, draft.after(wait), (), |id, ()| {
            let instruction = &draft[id];
            if instruction.is(boundary) && !instruction.is(Trait::EndProgram) {
                observer = Some(Observer::Boundary(id));
                return Step::Done;
            }
            if may_be_fence
                && instruction.is(Trait::Vmem
                    | Trait::Ds
                    | Trait::Smem
                    | Trait::Export
                    | Trait::LdsDma)
            {
                observer = observer.or(Some(Observer::Access(id)));
            }
            let is_drained = id != wait
                && instruction.wait_form().is_some()
                && (self.does_work)(id, duty.counter) == Some(0);
            if is_drained { Step::EndPath } else { Step::Continue }
        });
        observer.or(matches!(outcome, Outcome::Abandoned).then_some(Observer::Access(wait)))
    }
}
