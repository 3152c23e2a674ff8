//! What an instruction asks of the units that waves share.

use enum_map::Enum;
use smallvec::SmallVec;

use super::timing::Timing;
use crate::flow::{Draft, InstrId, Routine};
use crate::ir::Instruction;
use crate::isa::{Counter, Generation, Register, Role, Target, Trait, Wait};
use crate::model::hardware::{Queue, slots_of};
use crate::model::lds::Banks;

/// Of a cache line, as far as an access's time goes.
pub(super) const LINE_BYTES: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub(super) enum Unit {
    Alu,
    Matrix,
    Memory,
    Lds,
}

#[derive(Clone, Debug)]
pub(super) struct Work {
    /// Until the wave can issue its next instruction, if it is alone.
    pub issue: f64,
    pub kind: Kind,
    /// What it waits for first.
    pub wait: Wait,
    /// Whether all of its time is lost.
    pub is_idle: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Scalar,
    Vector,
    /// It keeps the matrix unit busy for this long, while other instructions go on.
    Matrix(f64),
    Access(Box<Access>),
    Barrier,
}

#[derive(Clone, Debug)]
pub(super) struct Access {
    pub counters: SmallVec<[Counter; 2]>,
    pub queue: Queue,
    /// The unit that it keeps busy, and for how long.
    pub service: Option<(Unit, f64)>,
    /// From then to its result, the first time that it runs and later.
    pub latencies: [f64; 2],
    /// By what part of that it varies.
    pub spread: f64,
    /// Of a scalar load, the register with its address, and which cache line it reads from there.
    pub line: Option<(Register, u32)>,
}

/// Whether it is a wait or a NOP.
pub(crate) fn only_waits(instruction: &Instruction) -> bool {
    instruction.wait_form().is_some() || instruction.is(Trait::Nop | Trait::VNop | Trait::DsNop)
}

/// What each lane loads or stores.
pub(super) fn bytes_moved(instruction: &Instruction) -> u32 {
    let data = (instruction.operands.iter())
        .filter(|each| each.is_explicit() && (each.is_write() || each.role == Role::Data));
    match data.map(|each| each.register.bits() / 8).sum() {
        // A transfer to LDS has no register for it.
        0 if ["X4", "B128"].iter().any(|it| instruction.opcode.name.contains(it)) => 16,
        bytes => bytes.max(4),
    }
}

impl Work {
    pub fn of(draft: &Draft<'_>, id: InstrId, routine: &Routine, timing: &Timing) -> Self {
        let (instruction, target) = (&draft[id], draft.target());
        let access = || Access::of(instruction, routine.spreads.get(&id).copied(), target, timing);
        let kind = match instruction.may_be_counted().then(access).flatten() {
            Some(access) => Kind::Access(access.into()),
            None if instruction.is(Trait::Barrier | Trait::BarrierWait) => Kind::Barrier,
            None if instruction.is(Trait::Mfma | Trait::Wmma | Trait::Swmmac) => {
                Kind::Matrix(f64::from(instruction.passes(target)) * timing.pass)
            }
            None if instruction.is(Trait::Valu) => Kind::Vector,
            None => Kind::Scalar,
        };
        let mut issue = f64::from(instruction.wait_states()) * timing.issue;
        if matches!(kind, Kind::Vector) {
            let halves =
                if target.generation() >= Generation::Gfx10 { target.wave.lanes() / 32 } else { 1 };
            let is_slow = instruction.is(Trait::Trans | Trait::DoublePrecision);
            issue *= f64::from(halves) * if is_slow { timing.slow } else { 1.0 };
        }
        let wait = match instruction.is(Trait::Call) {
            // The callee begins with a wait for all but stores.
            true => Counter::all().filter(|it| *it != Counter::Store).map(|it| (it, 0)).collect(),
            false if instruction.may_wait() => instruction.built_in_wait(target),
            false => Wait::default(),
        };
        Self {
            issue,
            is_idle: only_waits(instruction) || matches!(kind, Kind::Barrier),
            kind,
            wait,
        }
    }
}

impl Access {
    /// `spread` is as in [`Routine::spreads`]. Without it, the lanes are taken to lie side by side.
    fn of(
        instruction: &Instruction,
        spread: Option<u32>,
        target: &Target,
        timing: &Timing,
    ) -> Option<Self> {
        let slots = slots_of(instruction, target);
        // Nothing waits for what no counter is sure to count.
        let queue = Some(slots.first()?.queue).filter(|queue| *queue != Queue::Cache)?;
        let Timing { memory, lds, scalar, other, .. } = timing;
        let bytes = bytes_moved(instruction) * target.wave.lanes();
        let counters = slots.iter().map(|slot| slot.counter).collect();
        let plain = Self {
            counters,
            queue,
            service: None,
            latencies: [*other; 2],
            spread: 0.0,
            line: None,
        };
        Some(match queue {
            Queue::Vector | Queue::Flat if !instruction.is(Trait::Uncounted) => {
                let least = bytes / LINE_BYTES;
                let extra = spread.map_or(0, |lines| lines.saturating_sub(least));
                let busy = f64::from(least) * memory.line + f64::from(extra) * memory.scattered;
                let filtering =
                    if instruction.is(Trait::Sampler | Trait::Bvh) { memory.sample } else { 0.0 };
                let latencies = [memory.first, memory.latency].map(|it| it + filtering);
                Self {
                    service: Some((Unit::Memory, busy)),
                    latencies,
                    spread: memory.spread,
                    ..plain
                }
            }
            Queue::Lds | Queue::Gds | Queue::ParameterLoad => {
                let turns = spread.unwrap_or_else(|| bytes.div_ceil(4 * Banks::count(target)));
                let service = Some((Unit::Lds, f64::from(turns) * lds.turn));
                Self { service, latencies: [lds.latency; 2], spread: lds.spread, ..plain }
            }
            Queue::Scalar => {
                let offset = instruction.field(Role::Offset).unwrap_or(0);
                let line = instruction.sources().next().map(|base| (base, offset / LINE_BYTES));
                let first = if line.is_some() { scalar.miss } else { scalar.hit };
                Self { latencies: [first, scalar.hit], line, ..plain }
            }
            _ => plain,
        })
    }
}
