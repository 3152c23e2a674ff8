//! One wave from a barrier instruction to its next, along all its paths at once.
//!
//! Where paths join, a register becomes a choice between what they bring. A loop is followed as
//! `visits` has it.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::{Itertools, izip};
use rustc_hash::FxHashMap;

use super::access::{Access, Issue};
use super::barriers::Barriers;
use super::course::Course;
use super::effort::Effort;
use super::outcome::Doubt;
use super::script::Part;
use super::shape::Effect;
use super::snapshot::{Flight, Position, Snapshot, Wave};
use super::visits::{Arrival, Visits};
use crate::flow::{BlockId, InstrId};
use crate::isa::Register;
use crate::values::{Fate, Guard, Station, Term};

/// The runs of a wave that come to one place.
struct Path {
    guard: Guard,
    wave: Wave,
    early_reads: Vec<EarlyRead>,
}

impl Path {
    fn new(guard: Guard, wave: Wave) -> Self {
        Self { guard, wave, early_reads: Vec::new() }
    }
}

/// A read for a later block, whose result this path has not used yet.
#[derive(Clone, Copy)]
struct EarlyRead {
    /// Among the leg's accesses.
    index: usize,
    result: Register,
    /// The ways taken since.
    since: Term,
}

/// A barrier instruction that a wave may come to next, or its end.
pub(super) struct Stop {
    pub position: Option<Position>,
    pub guard: Term,
    pub wave: Wave,
}

#[derive(Default)]
pub(super) struct Leg {
    pub accesses: Vec<Rc<Access>>,
    /// They exclude each other, and the end is the last.
    pub stops: Vec<Stop>,
    /// The wave's own transfers in flight, each with a later access that may touch its bytes.
    pub overtaken: Vec<(Flight, Rc<Access>)>,
    /// Each wait, with an access that it retires.
    pub retired: Vec<(InstrId, InstrId)>,
}

/// The trips of a loop since it was last entered.
#[derive(Default)]
struct Rounds {
    visits: Visits,
    /// The latest visit, with its guard.
    last: Option<(usize, Term)>,
}

struct Runner<'r, 'a> {
    course: &'r mut Course<'a>,
    number: u32,
    assumed: &'r [Term],
    /// By rank.
    due: BTreeMap<u32, (BlockId, Vec<Path>)>,
    loops: FxHashMap<BlockId, Rounds>,
    stopped: Vec<(Option<Position>, Path)>,
    leg: Leg,
}

pub(super) fn run(
    course: &mut Course<'_>,
    from: Position,
    wave: Wave,
    assumed: &[Term],
) -> Result<Leg, Doubt> {
    course.share_out(true);
    let (due, loops, stopped, leg) = Default::default();
    let mut runner = Runner { course, number: from.wave, assumed, due, loops, stopped, leg };
    let path = Path::new(Guard::ALWAYS, wave);
    match from.station {
        Station::After(id) => runner.pass(from.copy, Some(id), path)?,
        _ => runner.go_to(None, from.copy, Term::ONE, path),
    }
    while let Some((rank, (copy, paths))) = runner.due.pop_first() {
        let order = &runner.course.order;
        let is_inside = |head: BlockId| {
            order.round(head).is_some_and(|round| (order.rank(head)..=round).contains(&rank))
        };
        runner.loops.retain(|head, _| is_inside(*head));
        // Those that have entered a loop from the side first finish their trip.
        if let Some(round) =
            order.round(copy).filter(|round| runner.due.range(..=round).next().is_some())
        {
            runner.due.entry(round).or_insert((copy, Vec::new())).1.extend(paths);
            continue;
        }
        let path = runner.joined(Station::Before(runner.block(copy)), paths)?;
        if let Some(path) = path.and_then(|path| runner.at_head(copy, rank, path)) {
            runner.pass(copy, None, path)?;
        }
    }
    let leg = runner.finish()?;
    course.group.budget.spend(0)?;
    course.share_out(false);
    Ok(leg)
}

impl Runner<'_, '_> {
    fn block(&self, copy: BlockId) -> BlockId {
        self.course.group.draft.function.cfg.contexts().block(copy)
    }

    fn joined(&mut self, station: Station, paths: Vec<Path>) -> Result<Option<Path>, Doubt> {
        // The latest are the most deeply nested, and their guards add up to simpler ones.
        let (group, mut paths) = (&mut self.course.group, paths.into_iter().rev());
        let Some(mut all) = paths.next() else { return Ok(None) };
        all.guard.settle();
        for Path { mut guard, wave, .. } in paths {
            all.early_reads.clear();
            guard.settle();
            all.wave.join_flights(group, [all.guard.term, guard.term], wave.flights);
            all.wave.trips = wave.trips;
            group.join(
                station,
                (&mut all.guard, &mut all.wave.registers),
                (guard, &wave.registers),
            )?;
        }
        Ok(Some(all))
    }

    /// `None` if an earlier trip stands for this one.
    fn at_head(&mut self, copy: BlockId, rank: u32, path: Path) -> Option<Path> {
        let Some(round) = self.course.order.round(copy) else { return Some(path) };
        let Path { guard, mut wave, .. } = path;
        let block = self.block(copy);
        let rounds = self.loops.entry(copy).or_default();
        let exec = self.course.group.exec(&mut wave.registers);
        let is_speculative = !exec.iter().all(|half| self.course.group.is_known(*half));
        if is_speculative && rounds.last.is_some() {
            self.course.lower(Effort::LoopsByLane);
        }
        let group = &mut self.course.group;
        let earlier = wave
            .trips
            .iter()
            .position(|(header, _)| *header == block)
            .map(|at| wave.trips.remove(at).1);
        wave.trips.push((block, 1 + earlier.filter(|_| rank == round).unwrap_or(0)));
        if rounds.last.is_some() && group.traces_data() {
            group.go_round(&mut wave.registers);
        }
        let splits = rounds.last.map_or(0, |(last, before)| {
            rounds.visits.all[last].snapshot.splits + u32::from(before != guard.term)
        });
        let position = Position { wave: self.number, copy, station: Station::Before(block) };
        let (barriers, assumed) = (Barriers::default(), Vec::new());
        let snapshot =
            Snapshot { waves: vec![(position, wave)], barriers, assumed, splits, is_speculative };
        let parent = rounds.last.map(|(last, _)| last);
        let Arrival::New(index) = rounds.visits.arrive(group, snapshot, (0, 0), parent) else {
            return None;
        };
        rounds.last = Some((index, guard.term));
        Some(Path::new(guard, rounds.visits.all[index].snapshot.waves[0].1.clone()))
    }

    /// Runs a block, or the rest of it after an instruction.
    fn pass(&mut self, copy: BlockId, after: Option<InstrId>, mut path: Path) -> Result<(), Doubt> {
        let (block, mut taken) = (self.block(copy), None);
        let steps = &self.course.steps[block.index()];
        let first = steps.iter().position(|(id, _)| Some(*id) == after).map_or(0, |at| at + 1);
        self.course.group.spend(2 + (steps.len() - first) / 4)?;
        for index in first..steps.len() {
            let (id, part) = self.course.steps[block.index()][index];
            if let Some(part) = part {
                self.play(id, part, &mut path)?;
            }
            if self.course.group.needs(id) {
                taken = self.course.group.step(&mut path.wave.registers, id)?;
            }
            if part.is_some_and(|part| part.meeting.is_some()) {
                let position = Position { wave: self.number, copy, station: Station::After(id) };
                self.stopped.push((Some(position), path));
                return Ok(());
            }
        }
        self.branch(copy, taken, path);
        Ok(())
    }

    fn play(
        &mut self,
        id: InstrId,
        part: &Part,
        Path { guard, wave, early_reads }: &mut Path,
    ) -> Result<(), Doubt> {
        let Course { group, footprints, .. } = &mut *self.course;
        let (draft, leg) = (group.draft, &mut self.leg);
        for &(tally, count) in &part.waits {
            wave.wait(tally, count, |access| leg.retired.push((id, access.at)));
        }
        part.lines.iter().for_each(|line| wave.count(*line, draft.target()));
        let Some(shape) = part.shape else { return Ok(()) };
        let is_issued = group.is_issued(&mut wave.registers);
        let guard = group.both(guard.term, is_issued);
        let header = draft.function.cfg.loops().innermost(draft.block_of(id)).map(|it| it.header);
        let trip = wave.trips.iter().find(|(own, _)| Some(*own) == header).map(|(_, trip)| *trip);
        let issue = Issue {
            wave: self.number,
            at: id,
            shape,
            guard,
            assumed: self.assumed,
            trip,
            barriers: wave.barriers,
        };
        for access in
            footprints.accesses(group, &mut wave.registers, &issue).into_iter().map(Rc::new)
        {
            let is_overtaken = |flight: &&Flight| {
                let (earlier, later) = (&flight.access, &access);
                earlier.shape.is_transfer
                    && earlier.shape.line.tally != later.shape.line.tally
                    && earlier.shape.effect.clashes_with(later.shape.effect)
                    && earlier.footprint.bytes.meets(&later.footprint.bytes)
            };
            let overtaken = wave.flights.iter().rev().filter(is_overtaken);
            leg.overtaken.extend(overtaken.map(|flight| (flight.clone(), access.clone())));
            let index = leg.accesses.len();
            early_reads.extend(part.early_result.map(|result| EarlyRead {
                index,
                result,
                since: Term::ONE,
            }));
            leg.accesses.push(access.clone());
            wave.issue(access);
        }
        group.spend(2 + wave.flights.len() / 8)?;
        let is_steered = |it: &Rc<Access>| {
            let is_scattered = it.footprint.address.strides.iter().any(|it| !it.is_uniform);
            it.exec.iter().any(|half| group.is_from_data(*half))
                || (is_scattered && shape.effect != Effect::Read)
        };
        if leg.accesses.last().filter(|it| it.at == id).is_some_and(is_steered) {
            self.course.lower(Effort::SteeredByData);
        }
        Ok(())
    }

    fn branch(&mut self, copy: BlockId, taken: Option<Term>, path: Path) {
        let (group, assumed) = (&mut self.course.group, self.assumed);
        let cfg = &group.draft.function.cfg;
        let contexts = cfg.contexts();
        let nexts = contexts.edges.successors(copy).collect_vec();
        let conditions =
            match taken.zip(cfg.fork(contexts.block(copy))).filter(|_| nexts.len() == 2) {
                Some((taken, [goal, _])) => {
                    let not_taken = group.negation(taken);
                    let own = |next: &BlockId| {
                        let is_goal = contexts.block(*next) == goal;
                        let (own, other) =
                            if is_goal { (taken, not_taken) } else { (not_taken, taken) };
                        if assumed.contains(&other) { Term::ZERO } else { own }
                    };
                    nexts.iter().map(own).collect()
                }
                None => group.choices(nexts.len()),
            };
        let is_open = |(_, condition): &(BlockId, Term)| {
            *condition != Term::ZERO
                && (*condition == Term::ONE
                    || group.both(path.guard.term, *condition) != Term::ZERO)
        };
        let (open, conditions): (Vec<_>, Vec<_>) =
            nexts.iter().copied().zip(conditions).filter(is_open).unzip();
        match open[..] {
            [] if nexts.is_empty() => self.stopped.push((None, path)),
            [only] => self.go_to(Some(copy), only, Term::ONE, path),
            _ => {
                let Path { guard, wave, early_reads } = path;
                for (next, guard, condition) in
                    izip!(open, group.split(guard, &conditions), conditions)
                {
                    let (wave, early_reads) = (wave.clone(), early_reads.clone());
                    self.go_to(Some(copy), next, condition, Path { guard, wave, early_reads });
                }
            }
        }
    }

    /// A pipelined loop reads ahead for a trip that may never come. Where nothing uses what it has
    /// read, that cannot matter, and so counts as no access.
    fn drop_unused(
        &mut self,
        block: BlockId,
        condition: Term,
        Path { wave, early_reads, .. }: &mut Path,
    ) {
        let Course { group, script, .. } = &mut *self.course;
        early_reads.retain_mut(|read| {
            read.since = group.both(read.since, condition);
            let fate = script.fates.of_register(read.result, block);
            if fate == Fate::Unread {
                let (access, is_used) =
                    (&mut self.leg.accesses[read.index], group.negation(read.since));
                wave.flights.retain(|flight| !Rc::ptr_eq(&flight.access, access));
                Rc::make_mut(access).guard = group.both(access.guard, is_used);
            }
            fate == Fate::Open
        });
    }

    fn go_to(&mut self, from: Option<BlockId>, to: BlockId, condition: Term, mut path: Path) {
        self.drop_unused(self.block(to), condition, &mut path);
        if !self.course.script.is_ahead[self.block(to).index()] {
            return self.stopped.push((None, path));
        }
        let order = &self.course.order;
        let is_back = from.is_some_and(|from| order.rank(to) <= order.rank(from));
        let rank = order.round(to).filter(|_| is_back).unwrap_or(order.rank(to));
        self.due.entry(rank).or_insert((to, Vec::new())).1.push(path);
    }

    fn finish(mut self) -> Result<Leg, Doubt> {
        let mut places = self.stopped.iter().map(|(position, _)| *position).unique().collect_vec();
        places.sort_by_key(Option::is_none);
        let mut all = Vec::new();
        for place in places {
            let paths = self.stopped.extract_if(.., |(own, _)| *own == place).map(|(_, path)| path);
            let mut paths = paths.collect_vec();
            paths.iter_mut().filter(|_| place.is_none()).for_each(|path| path.wave.flights.clear());
            let station = place.map_or(Station::Ended, |position| position.station);
            all.extend(self.joined(station, paths)?.map(|path| (place, path)));
        }
        let is_only = all.len() == 1;
        let stop = |(position, Path { guard, wave, .. })| Stop {
            position,
            guard: if is_only { Term::ONE } else { guard.term },
            wave,
        };
        self.leg.stops = all.into_iter().map(stop).collect();
        Ok(self.leg)
    }
}
