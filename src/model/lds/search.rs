//! All the waves of a workgroup, from barrier to barrier.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::access::Access;
use super::barriers::{Barriers, Batch, News, Unordered, WORKGROUP, Waves};
use super::clash::Clashes;
use super::course::Course;
use super::effort::Effort;
use super::leg::{self, Leg, Stop};
use super::outcome::{Doubt, Uneven, Unsure};
use super::script::{Meeting, Named, Script};
use super::snapshot::{Position, Snapshot, Wave};
use super::visits::{Arrival, Rank, Visits};
use super::workgroup::{Workgroup, declared_bytes};
use crate::flow::{BlockId, Draft, InstrId};
use crate::isa::Register;
use crate::values::{Budget, Group, Station, Term, Tracing};

/// The waves may go on from one state in so many ways.
const MOST_WAYS: usize = 8;

/// For each wave that runs, which of its stops it comes to.
type Way = SmallVec<[usize; 16]>;

#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub draft: &'a Draft<'a>,
    pub script: &'a Script,
    pub workgroup: Workgroup,
    pub tracing: Tracing,
    /// Whether it merges nothing.
    pub is_exact: bool,
    pub effort: Effort,
}

/// What the waves do from one state.
pub(super) struct Step {
    pub visit: usize,
    /// The barrier instruction that each wave has come from.
    pub from: Vec<(u32, InstrId)>,
    pub batches: Vec<Batch>,
    pub retired: Vec<(InstrId, InstrId)>,
    /// The visits that follow, each with the accesses that a barrier has put in order on the way.
    pub next: Vec<(usize, Vec<Batch>)>,
}

#[derive(Default)]
pub(super) struct Found {
    pub clashes: Clashes,
    /// Why the search does not cover every run.
    pub gap: Option<Doubt>,
    pub uneven: Option<Uneven>,
    /// A read of LDS that decides whether a loop without a barrier goes round.
    pub poll: Option<InstrId>,
    pub steps: Vec<Step>,
    /// By visit, the one that has come to stand for it.
    pub successors: Vec<Option<usize>>,
}

struct Search<'a> {
    plan: Plan<'a>,
    course: Course<'a>,
    visits: Visits,
    due: BTreeSet<(Rank, usize)>,
    found: Found,
}

impl Plan<'_> {
    pub fn search(self) -> Found {
        let Self { draft, script, workgroup, tracing, is_exact, effort } = self;
        let budget = Budget::of(effort.steps(draft.function, workgroup.waves));
        let group = Group::new(
            draft,
            workgroup.size,
            tracing,
            &|id| script.uses(draft, id, tracing),
            budget,
        );
        let course =
            match group.and_then(|group| Course::new(group, script, workgroup.waves, effort)) {
                Ok(course) => course,
                Err(exhausted) => return Found { gap: Some(exhausted.into()), ..Found::default() },
            };
        let clashes = Clashes::new(is_exact, declared_bytes(draft.function).filter(|it| *it > 0));
        let found = Found { clashes, poll: script.poll(&course.group), ..Found::default() };
        let mut search =
            Search { plan: self, course, visits: Visits::default(), due: BTreeSet::new(), found };
        if let Err(doubt) = search.run() {
            search.doubt(doubt);
        }
        Found {
            successors: search.visits.all.iter().map(|it| it.successor).collect(),
            ..search.found
        }
    }
}

impl Search<'_> {
    fn doubt(&mut self, doubt: Doubt) {
        self.found.gap = self.found.gap.into_iter().chain([doubt]).min();
    }

    fn run(&mut self) -> Result<(), Doubt> {
        let count = self.plan.workgroup.waves;
        let start = |wave| {
            let position =
                Position { wave, copy: BlockId::ENTRY, station: Station::Before(BlockId::ENTRY) };
            let (registers, flights, trips) =
                (self.course.group.start(wave), Vec::new(), SmallVec::new());
            (position, Wave { registers, flights, trips, barriers: 0 })
        };
        let (waves, barriers) = ((0..count).map(start).collect(), Barriers::new(count));
        self.arrive(
            Snapshot { waves, barriers, assumed: Vec::new(), splits: 0, is_speculative: false },
            None,
        );
        while let Some((_, visit)) = self.due.pop_first() {
            if self.visits.all[visit].successor.is_none() {
                self.step(visit)?;
            }
            if self.found.gap.is_some() || self.found.clashes.unplaced.is_some() {
                self.course.lower(Effort::InDoubt);
            }
        }
        Ok(())
    }

    fn arrive(&mut self, snapshot: Snapshot, parent: Option<usize>) -> Option<usize> {
        let rank_of = |(position, _): &(Position, Wave)| {
            (self.course.order.rank(position.copy), position.barrier().map_or(0, |id| id.0 + 1))
        };
        let (rank, group) = (snapshot.waves.iter().map(rank_of).min()?, &mut self.course.group);
        let arrival = match self.plan.is_exact {
            true => Arrival::New(self.visits.sample(group, snapshot, rank, parent)?),
            false => self.visits.arrive(group, snapshot, rank, parent),
        };
        let (Arrival::New(visit) | Arrival::Covered(visit)) = arrival;
        self.due.extend(matches!(arrival, Arrival::New(_)).then_some((rank, visit)));
        Some(visit)
    }

    fn step(&mut self, visit: usize) -> Result<(), Doubt> {
        let mut snapshot = self.visits.all[visit].snapshot.clone();
        if self.plan.tracing == Tracing::Data {
            self.course
                .group
                .begin_era(snapshot.waves.iter_mut().map(|(_, wave)| &mut wave.registers));
        }
        let (mut legs, mut batches, mut retired, mut from) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (position, wave) in &snapshot.waves {
            let mut accesses = in_flight(&mut self.course.group, wave);
            if !snapshot.barriers.is_waiting(position.wave) {
                let mut leg =
                    leg::run(&mut self.course, *position, wave.clone(), &snapshot.assumed)?;
                for (flight, later) in &leg.overtaken {
                    self.found.clashes.check_own(
                        &mut self.course.group,
                        &snapshot,
                        flight,
                        later,
                    )?;
                }
                accesses.append(&mut leg.accesses);
                retired.append(&mut leg.retired);
                legs.push((position.wave, leg));
                from.extend(position.barrier().map(|barrier| (position.wave, barrier)));
            }
            batches.push(Batch {
                wave: position.wave,
                accesses: accesses.into(),
                news: News::default(),
            });
        }
        self.found.clashes.check(&mut self.course.group, &snapshot, &batches)?;
        batches.iter().for_each(|batch| snapshot.barriers.add(batch.wave, batch.accesses.clone()));
        self.note_absence(&snapshot, &legs, visit);

        let (ways, mut next) = (self.ways(&snapshot, &legs), Vec::new());
        for (way, facts) in &ways {
            let mut after = Snapshot {
                splits: snapshot.splits + u32::from(ways.len() > 1),
                ..snapshot.clone()
            };
            let is_own = |fact: &Term| {
                facts.iter().any(|it| it != fact) && !self.course.group.is_settled_by_launch(*fact)
            };
            after.is_speculative |= facts.iter().any(is_own);
            for fact in facts.iter().flat_map(|it| self.course.group.conjuncts(*it)) {
                after.assumed.extend(Some(fact).filter(|it| !after.assumed.contains(it)));
            }
            let stops =
                legs.iter().zip(way).map(|((wave, leg), index)| (*wave, leg.stops.get(*index)));
            match self.advance(&mut after, stops) {
                Ok(ordered) => next.extend(self.arrive(after, Some(visit)).map(|it| (it, ordered))),
                Err(doubt) => self.doubt(doubt),
            }
        }
        retired.sort_unstable();
        retired.dedup();
        self.found.steps.push(Step { visit, from, batches, retired, next });
        Ok(self.course.group.spend(8 * legs.len() * (1 + ways.len()))?)
    }

    /// Each way comes with what it says of the unknowns.
    fn ways(&mut self, snapshot: &Snapshot, legs: &[(u32, Leg)]) -> Vec<(Way, Vec<Term>)> {
        let all = || legs.iter().map(|(_, leg)| &leg.stops);
        let barriers =
            |stops: &'_ Vec<Stop>| stops.iter().filter(|it| it.position.is_some()).count();
        let are_alike =
            all().map(|stops| stops.iter().map(|it| it.guard).collect_vec()).all_equal();
        if !self.plan.is_exact && !are_alike && all().all(|stops| barriers(stops) <= 1) {
            // A wave that goes on does all that one which has ended does.
            return vec![(Way::from_elem(0, legs.len()), Vec::new())];
        }
        if !are_alike && all().flatten().any(|stop| self.course.group.is_from_data(stop.guard)) {
            self.course.lower(Effort::PartedByData);
        }
        if !self.plan.is_exact && self.part_by_data(snapshot, legs) {
            return self.ways_in_step(snapshot, legs);
        }
        let (group, mut ways, mut due) =
            (&mut self.course.group, Vec::new(), vec![(Way::new(), Vec::new())]);
        while let Some((way, facts)) = due.pop().filter(|_| ways.len() <= MOST_WAYS) {
            let Some((_, Leg { stops, .. })) = legs.get(way.len()) else {
                ways.push((way, facts));
                continue;
            };
            let settled = stops
                .iter()
                .position(|stop| stop.guard == Term::ONE || facts.contains(&stop.guard));
            for index in settled.map_or(0..stops.len().max(1), |only| only..only + 1).rev() {
                let guard = stops.get(index).map_or(Term::ONE, |stop| stop.guard);
                let facts = facts.iter().copied().chain([guard]).collect_vec();
                if settled.is_some() || group.may_hold(&[&snapshot.assumed[..], &facts].concat()) {
                    due.push((way.iter().copied().chain([index]).collect(), facts));
                }
            }
        }
        if self.plan.is_exact || ways.len() <= MOST_WAYS || are_alike && due.is_empty() {
            return ways;
        }
        self.ways_in_step(snapshot, legs)
    }

    /// Whether so many waves each choose by their own data that the ways are not worth counting.
    fn part_by_data(&mut self, snapshot: &Snapshot, legs: &[(u32, Leg)]) -> bool {
        let group = &mut self.course.group;
        let firsts = legs.iter().filter_map(|(_, leg)| Some(leg.stops.first()?.guard));
        let own = firsts.filter(|it| !group.is_settled_by_launch(*it)).unique().collect_vec();
        own.len() > MOST_WAYS.ilog2() as usize && {
            let apart = [own[0], group.negation(own[1])];
            group.may_hold(&[&snapshot.assumed[..], &apart].concat())
        }
    }

    /// For when there are too many: those in which the waves that go on come to the same barrier.
    fn ways_in_step(&mut self, snapshot: &Snapshot, legs: &[(u32, Leg)]) -> Vec<(Way, Vec<Term>)> {
        let place = |stop: &Stop| stop.position.map(|it| (it.copy, it.barrier()));
        let stops = || {
            legs.iter().flat_map(|(wave, leg)| {
                leg.stops.iter().filter_map(move |it| Some((*wave, place(it)?, it.guard)))
            })
        };
        let may_part = |[a, b]: &[(u32, _, Term); 2]| {
            a.0 != b.0
                && a.1 != b.1
                && self.course.group.may_hold(&[&snapshot.assumed[..], &[a.2, b.2]].concat())
        };
        if let Some([(_, (_, at), _), _]) = stops().array_combinations().find(may_part) {
            self.doubt(Doubt { at, ..Doubt::of(Unsure::Divergence) });
        }
        let way_to = |goal| {
            let own = |(_, leg): &(u32, Leg)| {
                leg.stops.iter().position(|it| place(it) == Some(goal)).unwrap_or(usize::MAX)
            };
            (legs.iter().map(own).collect(), Vec::new())
        };
        stops().map(|(_, place, _)| place).unique().map(way_to).collect()
    }

    /// Takes each wave to its stop, and through the barriers. One without a stop has ended.
    fn advance<'s>(
        &mut self,
        snapshot: &mut Snapshot,
        stops: impl Iterator<Item = (u32, Option<&'s Stop>)>,
    ) -> Result<Vec<Batch>, Doubt> {
        let mut last = None;
        for (number, stop) in stops {
            let Some(index) = snapshot.waves.iter().position(|(it, _)| it.wave == number) else {
                continue;
            };
            let Some((position, stop)) = stop.and_then(|stop| Some((stop.position?, stop))) else {
                snapshot.waves.remove(index);
                snapshot.barriers.end(number);
                continue;
            };
            snapshot.waves[index] = (position, stop.wave.clone());
            last = position.barrier();
            let met = self.meet(&mut snapshot.barriers, position, &mut snapshot.waves[index].1);
            met.map_err(|Unordered| Doubt { at: last, ..Doubt::of(Unsure::Meeting) })?;
        }
        let ordered = snapshot.barriers.settle().ok();
        let mut waves = snapshot.waves.iter().map(|(position, _)| position);
        let hangs = waves.clone().all(|it| snapshot.barriers.is_waiting(it.wave))
            && !snapshot.waves.is_empty();
        let at = last.or_else(|| waves.next()?.barrier());
        ordered.filter(|_| !hangs).ok_or(Doubt { at, ..Doubt::of(Unsure::Meeting) })
    }

    fn meet(
        &mut self,
        barriers: &mut Barriers,
        position: Position,
        wave: &mut Wave,
    ) -> Result<(), Unordered> {
        let (at, number) = (position.barrier().ok_or(Unordered)?, position.wave);
        let meeting = self.plan.script.parts[&at].meeting.ok_or(Unordered)?;
        wave.barriers +=
            u32::from(matches!(meeting, Meeting::Whole | Meeting::Signal(_) | Meeting::Wait(_)));
        if self.plan.workgroup.waves == 1 {
            return Ok(());
        }
        let group = &mut self.course.group;
        let m0 = group.value(&mut wave.registers, Register::M0);
        let field = |at, bits| group.field(m0, at, bits).ok_or(Unordered);
        let which = |named| match named {
            Named::Workgroup => Ok(WORKGROUP),
            Named::Number(number) => Ok(number),
            Named::ByM0 => field(0, 5).map(|number| number as u8),
        };
        match meeting {
            Meeting::Whole => {
                wave.pass(at);
                barriers.signal(number, WORKGROUP)?;
                barriers.wait(number, WORKGROUP);
            }
            Meeting::Signal(named) | Meeting::Init(named) | Meeting::Wait(named)
                if which(named)? == 0 => {}
            Meeting::Signal(named) => {
                if named == Named::ByM0 && field(16, 7)? > 0 {
                    barriers.set_members(which(named)?, field(16, 7)?);
                }
                wave.pass(at);
                barriers.signal(number, which(named)?)?;
            }
            Meeting::Wait(named) => barriers.wait(number, which(named)?),
            Meeting::Init(named) => barriers.set_members(which(named)?, field(16, 7)?),
            Meeting::Join(named) => barriers.join(number, which(named)?),
            Meeting::Leave => barriers.leave(number),
        }
        Ok(())
    }

    /// Notes a barrier that some waves come to, while their ids alone make others end.
    fn note_absence(&mut self, snapshot: &Snapshot, legs: &[(u32, Leg)], visit: usize) {
        let only = |leg: &Leg| leg.stops.iter().exactly_one().ok().map(|stop| stop.position);
        let among = |wanted: &dyn Fn(Option<Position>) -> bool| -> Waves {
            legs.iter()
                .filter(|(_, leg)| only(leg).is_some_and(wanted))
                .map(|(wave, _)| 1 << wave)
                .sum()
        };
        let is_common = |position: &Position| {
            let meeting = position.barrier().and_then(|it| self.plan.script.parts[&it].meeting);
            matches!(meeting, Some(Meeting::Whole | Meeting::Signal(Named::Workgroup)))
        };
        let (absent, present) =
            (among(&|it| it.is_none()), among(&|it| it.as_ref().is_some_and(is_common)));
        let at = legs.iter().find_map(|(_, leg)| only(leg)?.filter(is_common)?.barrier());
        if let Some(at) =
            at.filter(|_| absent != 0 && !snapshot.is_speculative && self.found.uneven.is_none())
        {
            let lineage = std::iter::successors(Some(&self.visits.all[visit]), |it| {
                Some(&self.visits.all[it.parent?])
            });
            let is_out_of_step = lineage
                .into_iter()
                .any(|it| !it.snapshot.waves.iter().map(|(at, _)| at.station).all_equal());
            self.found.uneven = Some(Uneven { at, present, absent, is_out_of_step });
        }
    }
}

/// The accesses that a wave brings with it.
fn in_flight(group: &mut Group<'_>, wave: &Wave) -> Vec<Rc<Access>> {
    let carried = wave.flights.iter().map(|flight| match (flight.still, flight.is_sure) {
        (Term::ONE, true) => flight.access.clone(),
        (still, is_sure) => {
            let is_pending =
                if is_sure || flight.access.is_blurred { Term::ONE } else { group.choices(2)[0] };
            let guard =
                [still, is_pending].into_iter().fold(flight.access.guard, |a, b| group.both(a, b));
            Access { guard, ..Access::clone(&flight.access) }.into()
        }
    });
    carried.collect()
}
