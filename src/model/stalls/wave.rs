//! One wave's clock, and when each of its outstanding operations will finish.

use enum_map::EnumMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::timing::Timing;
use super::work::{Access, Kind, Unit, Work};
use crate::flow::InstrId;
use crate::isa::{Counter, Register, Target};
use crate::model::hardware::Queue;

/// By how much the other waves stretch the time that each unit takes.
pub(super) type Crowding = EnumMap<Unit, f64>;

#[derive(Clone, Copy, Debug)]
struct Pending {
    issued: f64,
    finish: f64,
    spread: f64,
    queue: Queue,
    /// Itself, or an earlier one that it only has to queue behind.
    cause: InstrId,
}

/// One run of an instruction, in cycles from the wave's start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tick {
    pub start: f64,
    /// How long it stands still for a count, a barrier or a full queue.
    pub stall: f64,
    /// The operation whose end ends that.
    pub cause: Option<InstrId>,
    /// When the next one can start.
    pub end: f64,
    /// When the operation that it starts is done.
    pub finish: Option<f64>,
}

pub(super) struct Wave<'a> {
    target: &'a Target,
    timing: &'a Timing,
    crowding: Crowding,
    pioneers: f64,
    now: f64,
    /// In the order in which they finish.
    pending: EnumMap<Counter, Vec<Pending>>,
    /// The end of the last operation that a wait has seen, which leaves no doubt of the time before.
    settled: EnumMap<Counter, f64>,
    free: EnumMap<Unit, f64>,
    /// How long each unit has served it since someone last took this.
    pub busy: EnumMap<Unit, f64>,
    /// The variance of its stalls since the last barrier, by which waves drift apart.
    drift: f64,
    has_run: FxHashSet<InstrId>,
    /// When each line of the scalar cache arrives.
    scalar_lines: FxHashMap<(Register, u32), f64>,
    /// What the first scalar load reads from, which is taken for the kernel's arguments.
    arguments: Option<Register>,
}

impl<'a> Wave<'a> {
    pub fn new(target: &'a Target, crowding: Crowding, pioneers: f64) -> Self {
        let (pending, settled, free, busy, has_run, scalar_lines, arguments) = Default::default();
        let (timing, now, drift) = (Timing::of(target), 0.0, 0.0);
        Self {
            target,
            timing,
            crowding,
            pioneers,
            now,
            pending,
            settled,
            free,
            busy,
            drift,
            has_run,
            scalar_lines,
            arguments,
        }
    }

    /// Takes a branch.
    pub fn jump(&mut self) -> f64 {
        self.now += self.timing.jump;
        self.timing.jump
    }

    pub fn run(&mut self, id: InstrId, work: &Work) -> Tick {
        let (mut tick, mut issue) = (Tick { start: self.now, ..Tick::default() }, work.issue);
        for (counter, count) in work.wait.iter() {
            self.wait(counter, count, &mut tick);
        }
        match &work.kind {
            Kind::Scalar => {}
            Kind::Vector => {
                issue *= self.crowding[Unit::Alu];
                self.busy[Unit::Alu] += issue;
            }
            Kind::Matrix(passes) => {
                self.now = self.now.max(self.free[Unit::Matrix]);
                self.serve(Unit::Matrix, *passes);
            }
            Kind::Barrier => {
                let (barrier, drift) = (&self.timing.barrier, std::mem::take(&mut self.drift));
                tick.stall = barrier.least + barrier.skew * drift.sqrt();
                self.now += tick.stall;
            }
            Kind::Access(access) => self.issue(id, access, &mut tick),
        }
        self.now += issue;
        Tick { end: self.now, ..tick }
    }

    /// Gives when the unit is done with it.
    fn serve(&mut self, unit: Unit, alone: f64) -> f64 {
        let service = alone * self.crowding[unit];
        self.busy[unit] += service;
        self.free[unit] = self.free[unit].max(self.now) + service;
        self.free[unit]
    }

    fn issue(&mut self, id: InstrId, access: &Access, tick: &mut Tick) {
        for counter in &access.counters {
            self.wait(*counter, counter.limit(self.target).saturating_sub(1), tick);
        }
        let served = access.service.map_or(self.now, |(unit, service)| {
            let backlog = self.timing.memory.backlog * self.crowding[unit];
            let held = (self.free[unit] - backlog - self.now).max(0.0);
            (self.now, tick.stall) = (self.now + held, tick.stall + held);
            self.serve(unit, service)
        });
        let [first, later] = access.latencies;
        let is_first = first != later && self.has_run.insert(id);
        let finish = match access.line {
            Some(line @ (base, _)) => {
                let is_shared = *self.arguments.get_or_insert(base) == base;
                let misses = if is_shared { self.pioneers } else { 1.0 };
                let arrival = served + later + misses * (first - later);
                self.scalar_lines.entry(line).or_insert(arrival).max(served + later)
            }
            None => served + if is_first { first } else { later },
        };
        let (issued, spread, queue) = (self.now, access.spread, access.queue);
        let own = Pending { issued, finish, spread, queue, cause: id };
        for counter in &access.counters {
            let pending = &mut self.pending[*counter];
            let ahead = pending.iter().rfind(|it| it.queue == queue && queue != Queue::Scalar);
            let entry = match ahead.filter(|ahead| ahead.finish > finish) {
                Some(ahead) if access.service.is_none() => *ahead,
                Some(ahead) => Pending {
                    finish: ahead.finish + (served - issued).min(self.timing.issue),
                    ..own
                },
                None => own,
            };
            pending.insert(pending.partition_point(|it| it.finish <= entry.finish), entry);
            tick.finish = Some(entry.finish);
        }
    }

    /// Lets time pass until at most `count` are outstanding. A latency varies, so even a wait that
    /// comes late enough on average stalls now and then.
    fn wait(&mut self, counter: Counter, count: u32, tick: &mut Tick) {
        let pending = &mut self.pending[counter];
        let excess = pending.len().saturating_sub(count as usize);
        let Some(last) = pending.drain(..excess).next_back() else { return };
        let known = std::mem::replace(&mut self.settled[counter], last.finish).max(last.issued);
        let (doubt, left) = (last.spread * (last.finish - known).max(0.0), last.finish - self.now);
        let chance = if doubt > 0.0 { doubt * (-left.abs() / doubt).exp().ln_1p() } else { 0.0 };
        let stall = (left.max(0.0) + chance).round();
        if stall > 0.0 {
            // Of several counts in one wait, a later one may add next to nothing.
            let is_decisive = left > 0.0 || tick.cause.is_none();
            tick.cause = if is_decisive { Some(last.cause) } else { tick.cause };
            (self.now, tick.stall) = (self.now + stall, tick.stall + stall);
            self.drift += doubt.min(stall).powi(2);
        }
    }
}
