//! What each wait does for the hardware: which operations it retires, and who needs them next.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Hardware;
use super::follow::{Outcome, Step, follow};
use super::in_flight::{Dependency, Gauge};
use super::operation::{Certainty, Hold, Operation};
use crate::analysis::{Draft, Place};
use crate::isa::{Counter, Trait, Wait};
use crate::program::InstrId;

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
        let mut working = FxHashMap::default();
        for (id, duties) in &all {
            let busy = duties.iter().filter(|duty| !duty.is_idle());
            working.insert(*id, busy.map(|duty| (duty.counter, duty.count)).collect());
        }
        let barriers = Trait::Barrier | Trait::BarrierSignal;
        let has_barrier = draft.function.instructions.iter().any(|each| each.is(barriers));
        let mut search = Search { draft, working, has_barrier, outlooks: FxHashMap::default() };
        // From the end, so that a search can stop where a later one began.
        for (id, duties) in all.iter_mut().rev() {
            duties.iter_mut().for_each(|duty| search.complete(*id, duty));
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
                            is_open_ended: false,
                            observer: None,
                        }
                    };
                    all.push((id, wait.iter().map(duty).collect()));
                }
                state.step(draft, id);
            }
        }
        all.into_iter().collect()
    }
}

struct Search<'a, 'f> {
    draft: &'a Draft<'f>,
    /// The counts of each wait that are not idle. An idle wait is no backup, or two in a row would
    /// each make the other look needless.
    working: FxHashMap<InstrId, Wait>,
    has_barrier: bool,
    outlooks: FxHashMap<(InstrId, Counter), Outlook>,
}

/// What can come after a wait, before its counter is next drained.
#[derive(Clone, Copy, Default)]
struct Outlook {
    boundary: Option<InstrId>,
    access: Option<InstrId>,
    is_abandoned: bool,
}

impl Search<'_, '_> {
    fn working_count(&self, id: InstrId, counter: Counter) -> Option<u32> {
        self.working.get(&id)?.get(counter)
    }

    fn complete(&mut self, wait: InstrId, duty: &mut Duty) {
        let may_be_used = |operation: &&Operation| match operation.hold {
            Hold::Nothing => false,
            Hold::LdsWrite => self.has_barrier,
            _ => true,
        };
        for operation in duty.retired.iter().filter(may_be_used) {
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
            duty.observer = self.observer(wait, duty);
        }
    }

    /// Follows an operation as if `wait` were not there, preferring a use that nothing else guards.
    fn first_use(&self, wait: InstrId, retired: Operation) -> (Option<Credit>, Outcome) {
        /// How far a use is looked for once another wait has taken over.
        const PATIENCE: u32 = 400;
        let draft = self.draft;
        let (mut credit, mut patience) = (None, PATIENCE);
        let start =
            if draft[wait].is(Trait::Vinterp) { Place::Before(wait) } else { draft.after(wait) };
        let mut is_first = true;
        let outcome = follow(draft, start, (retired, None), |id, (operation, backup)| {
            let instruction = &draft[id];
            let is_itself = std::mem::take(&mut is_first) && id == wait;
            if backup.is_some() {
                patience = patience.saturating_sub(1);
            } else if id == wait && !is_itself {
                // Round a loop: what this wait leaves for a later trip is its own affair then.
            } else if !is_itself && instruction.may_wait() {
                *backup = self
                    .working_count(id, operation.counter)
                    .filter(|count| operation.is_retired_by(*count))
                    .map(|_| id);
            }
            if let Some((rule, register)) = operation.conflict(draft, instruction) {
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
                None => operation.ends_with(draft, instruction),
            };
            if is_over || instruction.is(Trait::Call) { Step::EndPath } else { Step::Continue }
        });
        let distance =
            if let Outcome::Found(route) = &outcome { Some(route.distance) } else { None };
        (credit.map(|credit| Credit { distance, ..credit }), outcome)
    }

    /// The first instruction that would notice if the wait left more in flight.
    fn observer(&mut self, wait: InstrId, duty: &Duty) -> Option<Observer> {
        let outlook = self.outlook(wait, duty.counter);
        self.outlooks.insert((wait, duty.counter), outlook);
        // A transfer into LDS has no register to show who needs it, whatever the count.
        let may_be_fence =
            duty.count == 0 || duty.retired.iter().any(|operation| operation.hold == Hold::LdsDma);
        let access =
            outlook.access.filter(|_| may_be_fence).or(outlook.is_abandoned.then_some(wait));
        outlook.boundary.map(Observer::Boundary).or(access.map(Observer::Access))
    }

    fn outlook(&self, wait: InstrId, counter: Counter) -> Outlook {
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
        let access = Trait::Vmem | Trait::Ds | Trait::Smem | Trait::Export | Trait::LdsDma;
        let mut seen = Outlook::default();
        let outcome = follow(draft, draft.after(wait), (), |id, ()| {
            let instruction = &draft[id];
            if instruction.is(boundary) && !instruction.is(Trait::EndProgram) {
                seen.boundary = Some(id);
                return Step::Done;
            }
            seen.access = seen.access.or(instruction.is(access).then_some(id));
            if id == wait || instruction.wait_form().is_none() {
                return Step::Continue;
            }
            match self.outlooks.get(&(id, counter)) {
                _ if self.working_count(id, counter) == Some(0) => Step::EndPath,
                None => Step::Continue,
                Some(beyond) => {
                    let is_abandoned = seen.is_abandoned || beyond.is_abandoned;
                    seen =
                        Outlook { access: seen.access.or(beyond.access), is_abandoned, ..*beyond };
                    if seen.boundary.is_some() { Step::Done } else { Step::EndPath }
                }
            }
        });
        seen.is_abandoned |= matches!(outcome, Outcome::Abandoned);
        seen
    }
}
