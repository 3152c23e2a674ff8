//! Some waves between two of their instructions: what they hold, and what they have in flight.

use std::rc::Rc;

use smallvec::SmallVec;

use super::access::Access;
use super::barriers::Barriers;
use super::shape::{Line, Tally};
use crate::flow::{BlockId, InstrId};
use crate::isa::Target;
use crate::model::hardware::Queue;
use crate::values::{Group, Registers, Station, Term};

/// An access that no wait has retired yet.
#[derive(Clone, Debug)]
pub(super) struct Flight {
    pub access: Rc<Access>,
    /// How many operations are sure to finish after it, and how many more may.
    pub younger: u8,
    perhaps_younger: u8,
    /// On which of the paths that have joined here it is still in flight.
    pub still: Term,
    /// False once a wait may have retired it.
    pub is_sure: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub wave: u32,
    /// Among the function's contexts.
    pub copy: BlockId,
    pub station: Station,
}

impl Position {
    /// The barrier instruction that it is just after.
    pub fn barrier(&self) -> Option<InstrId> {
        if let Station::After(id) = self.station { Some(id) } else { None }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Wave {
    pub registers: Registers,
    pub flights: Vec<Flight>,
    /// The trip that each loop is on, by its header. Only for telling people.
    pub trips: SmallVec<[(BlockId, u32); 4]>,
    /// Likewise, how many signals and waits of barriers it has passed.
    pub barriers: u32,
}

impl Wave {
    pub fn issue(&mut self, access: Rc<Access>) {
        let is_superseded = |old: &Access| {
            old.is_like(&access)
                && old.footprint.is_known()
                && old.exec == access.exec
                && old.values == access.values
        };
        let is_plain = access.footprint.address.condition == Term::ONE
            && access.footprint.address.remainders.is_none();
        self.flights.retain(|old| !(is_plain && is_superseded(&old.access)));
        self.flights.push(Flight {
            access,
            younger: 0,
            perhaps_younger: 0,
            still: Term::ONE,
            is_sure: true,
        });
    }

    /// Takes in a later operation. A counter cannot overflow, so that may show the oldest to be done.
    pub fn count(&mut self, later: Line, target: &Target) {
        let may_skip = self.registers.may_skip();
        for flight in self.flights.iter_mut().filter(|it| it.access.shape.line.tally == later.tally)
        {
            match (flight.access.shape.line.queue, later.queue, may_skip) {
                (Queue::Flat, ..) | (_, Queue::Flat | Queue::Cache, _) | (.., true) => {
                    flight.perhaps_younger = flight.perhaps_younger.saturating_add(1);
                }
                // Transfers reach memory in order, and a store has read its LDS by then.
                (Queue::Sources, Queue::Vector, _)
                    if matches!(later.tally, Tally::Transfers(_)) =>
                {
                    flight.younger += 1;
                }
                (own, theirs, _) => flight.younger += u8::from(own == theirs),
            }
        }
        self.wait(later.tally, later.tally.limit(target), |_| {});
    }

    pub fn wait(&mut self, tally: Tally, count: u32, mut retired: impl FnMut(&Access)) {
        self.flights.retain_mut(|flight| {
            let is_meant = flight.access.shape.line.tally == tally;
            let short = count.saturating_sub(flight.younger.into());
            flight.is_sure &= !is_meant || short > flight.perhaps_younger.into();
            if is_meant && short == 0 {
                retired(&flight.access);
            }
            !is_meant || short > 0
        });
    }

    /// Notes in each access that it is in flight at this barrier.
    pub fn pass(&mut self, barrier: InstrId) {
        for flight in &mut self.flights {
            Rc::make_mut(&mut flight.access).passed.push((barrier, flight.younger));
        }
    }

    /// Takes in the flights of another path. Each of the two has its own guard.
    pub fn join_flights(
        &mut self,
        group: &mut Group<'_>,
        guards: [Term; 2],
        mut theirs: Vec<Flight>,
    ) {
        for own in &mut self.flights {
            let is_twin =
                |it: &Flight| Rc::ptr_eq(&it.access, &own.access) && it.younger == own.younger;
            let twin = theirs.iter().position(is_twin).map(|at| theirs.remove(at));
            own.is_sure &= twin.as_ref().is_none_or(|twin| twin.is_sure);
            own.perhaps_younger =
                own.perhaps_younger.max(twin.as_ref().map_or(0, |it| it.perhaps_younger));
            let still = twin.map_or(Term::ZERO, |twin| twin.still);
            if still != own.still {
                let [a, b] =
                    [(guards[0], own.still), (guards[1], still)].map(|(a, b)| group.both(a, b));
                own.still = group.either(a, b);
            }
        }
        self.flights.extend(
            theirs.into_iter().map(|it| Flight { still: group.both(guards[1], it.still), ..it }),
        );
    }

    fn has_like(&self, flight: &Flight) -> bool {
        self.flights.iter().any(|own| own.access.is_like(&flight.access))
    }

    fn covers(&self, flight: &Flight) -> bool {
        let is_general = |own: &Flight| own.access.is_blurred && own.still == Term::ONE;
        (self.flights.iter()).any(|own| {
            is_general(own) && own.younger <= flight.younger && own.access.is_like(&flight.access)
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Snapshot {
    /// Those that have not ended, in their order.
    pub waves: Vec<(Position, Wave)>,
    pub barriers: Barriers,
    /// What the ways so far say of the unknowns.
    pub assumed: Vec<Term>,
    /// How often there was more than one way.
    pub splits: u32,
    /// Whether a way was taken that may depend on data which differs from wave to wave.
    pub is_speculative: bool,
}

impl Snapshot {
    /// Whether both have the same accesses under way.
    pub fn has_same_traffic(&self, other: &Self) -> bool {
        let has_all = |a: &Wave, b: &Wave| b.flights.iter().all(|flight| a.has_like(flight));
        self.waves.iter().zip(&other.waves).all(|((_, a), (_, b))| has_all(a, b) && has_all(b, a))
            && self.barriers.has_same_traffic(&other.barriers)
    }

    /// Whether it stands for the other in all but the registers.
    pub fn covers(&self, other: &Self) -> bool {
        let mut pairs = self.waves.iter().zip(&other.waves);
        self.assumed.iter().all(|fact| other.assumed.contains(fact))
            && pairs.all(|((_, own), (_, theirs))| theirs.flights.iter().all(|it| own.covers(it)))
            && self.barriers.covers(&other.barriers)
    }

    /// Makes it cover the other.
    pub fn absorb(&mut self, other: Self) {
        self.assumed.retain(|fact| other.assumed.contains(fact));
        self.splits = self.splits.max(other.splits);
        self.barriers.absorb(&other.barriers);
        for ((_, own), (_, theirs)) in self.waves.iter_mut().zip(other.waves) {
            own.trips = theirs.trips;
            for flight in theirs.flights.into_iter().chain(std::mem::take(&mut own.flights)) {
                match own.flights.iter_mut().find(|kept| kept.access.is_like(&flight.access)) {
                    Some(kept) => kept.younger = kept.younger.min(flight.younger),
                    None => own.flights.push(Flight {
                        access: flight.access.blurred().into(),
                        still: Term::ONE,
                        is_sure: false,
                        ..flight
                    }),
                }
            }
        }
    }
}
