//! The state of the analysis: which pairs the chip watches, and which writes are on their way.

use enum_map::EnumMap;
use enumset::EnumSet;
use smallvec::SmallVec;

use super::action::{Action, Port, scalars};
use crate::flow::solver::{Schedule, State};
use crate::flow::{Attributes, Draft, InstrId};
use crate::ir::Instruction;
use crate::isa::{Counter, Register, Trait};
use crate::model::register_map::RegisterMap;

/// Where a function's attributes ask to spend `ds_nop`s on ending the watch.
pub(super) struct Forgetting {
    at_calls: bool,
    /// At a wait for loads, if this many pairs are watched.
    at_waits: Option<u32>,
}

impl Forgetting {
    pub fn of(attributes: &Attributes) -> Self {
        const USUAL_THRESHOLD: u32 = 8;
        let threshold = attributes.get("amdgpu-sgpr-hazard-mem-wait-cull-threshold");
        let threshold = threshold.and_then(|text| text.parse().ok()).unwrap_or(USUAL_THRESHOLD);
        Self {
            at_calls: attributes.get("amdgpu-sgpr-hazard-boundary-cull").is_some(),
            at_waits: attributes.get("amdgpu-sgpr-hazard-mem-wait-cull").and(Some(threshold)),
        }
    }
}

/// The watched pairs, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pairs {
    /// A vector instruction has read them.
    certain: u64,
    /// A caller or a callee may have, or LLVM takes a `ttmp` for them.
    presumed: u64,
}

impl Pairs {
    fn bit(register: Register) -> u64 {
        1 << (register.number() / 2)
    }

    pub fn surely_have(self, register: Register) -> bool {
        self.certain & Self::bit(register) != 0
    }

    fn have(self, register: Register) -> bool {
        (self.certain | self.presumed) & Self::bit(register) != 0
    }

    fn count(self) -> u32 {
        (self.certain | self.presumed).count_ones()
    }

    /// Takes in a read, and tells whether its pair was watched already.
    fn read(&mut self, reader: &Instruction, register: Register) -> bool {
        let was_watched = self.have(register);
        if reader.is(Trait::Valu) {
            let pairs = if reader.reads(register) { &mut self.certain } else { &mut self.presumed };
            *pairs |= Self::bit(register);
        }
        was_watched
    }
}

/// A write to a watched pair that may not have arrived.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub port: Port,
    pub writer: InstrId,
    pub register: Register,
}

/// What has to be put before an instruction.
#[derive(Default)]
pub(super) struct Missing {
    pub waits: SmallVec<[Write; 2]>,
    pub forgetting: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Watch {
    pub pairs: Pairs,
    /// The writers of what is on its way.
    pub writes: EnumMap<Port, RegisterMap<InstrId>>,
    /// Whether a pending load may come from scratch or LDS, and so arrive sooner than forgetting ends.
    has_quick_load: bool,
}

impl Watch {
    /// After code that is out of view, unless all code forgets before it leaves.
    pub fn presume_all(&mut self, forgetting: &Forgetting) {
        if !forgetting.at_calls {
            self.pairs.presumed = u64::MAX;
        }
    }

    pub fn pending(&self, port: Port) -> impl Iterator<Item = Write> {
        self.writes[port].iter().map(move |(register, writer)| Write { port, writer, register })
    }

    /// Carries the state over one instruction, as if it had been given what it lacks.
    pub fn step(&mut self, draft: &Draft<'_>, id: InstrId, forgetting: &Forgetting) -> Missing {
        let (instruction, mut missing) = (&draft[id], Missing::default());
        let Some(action) = Action::of(draft, id) else { return missing };
        match action {
            Action::Computes => missing.waits = self.read_sources(instruction),
            Action::Leaves => {
                let firsts = EnumSet::all().iter().filter_map(|port| self.pending(port).next());
                missing.waits = firsts.collect();
                missing.forgetting = forgetting.at_calls && self.pairs.count() > 0;
            }
            Action::Settles(ports) => self.settle(ports),
            Action::Forgets => self.pairs = Pairs::default(),
            Action::MayAvoidMemory => self.has_quick_load = true,
            Action::AwaitsLoads(counter) => {
                missing.forgetting = forgetting.at_waits.is_some_and(|it| self.pairs.count() >= it)
                    && (counter != Counter::Load || !std::mem::take(&mut self.has_quick_load));
            }
        }
        self.settle(missing.waits.iter().map(|write| write.port).collect());
        if missing.forgetting {
            self.pairs = Pairs::default();
        }
        if matches!(action, Action::Computes | Action::Leaves) {
            if instruction.is(Trait::Call) {
                self.presume_all(forgetting);
            }
            self.write_results(instruction, id);
        }
        missing
    }

    fn settle(&mut self, ports: EnumSet<Port>) {
        ports.iter().for_each(|port| self.writes[port] = RegisterMap::default());
    }

    /// The writes that it would overtake.
    fn read_sources(&mut self, reader: &Instruction) -> SmallVec<[Write; 2]> {
        let mut watched = scalars(reader, false);
        watched.retain(|register| self.pairs.read(reader, *register));
        // A scalar instruction waits by itself for what the vector ALU is writing.
        for register in watched.iter().filter(|_| reader.is(Trait::Salu)) {
            if !register.overlaps(Register::VCC) {
                self.settle(Port::Vector.into());
            } else if !self.writes[Port::VectorToVcc].is_empty() {
                self.settle_vcc();
            }
        }
        let overtaken = |(register, port)| {
            let (_, writer) = self.writes[port].overlapping(register).next()?;
            Some(Write { port, writer, register })
        };
        itertools::iproduct!(watched, EnumSet::<Port>::all()).filter_map(overtaken).collect()
    }

    /// VCC counts as one register, and only its latest write does.
    fn write_results(&mut self, writer: &Instruction, id: InstrId) {
        let pairs = self.pairs;
        for mut register in scalars(writer, true).into_iter().filter(|it| pairs.have(*it)) {
            if register.overlaps(Register::VCC) {
                register = Register::VCC;
                self.settle_vcc();
            }
            self.writes[Port::of(writer, register)].insert(register, id);
        }
    }

    fn settle_vcc(&mut self) {
        self.writes.values_mut().for_each(|writes| writes.remove(Register::VCC));
    }
}

/// Watching more brings more waits, and so can leave fewer writes pending.
impl State for Watch {
    const SCHEDULE: Schedule = Schedule::NewsFirst;

    fn join(&mut self, other: &Self) -> bool {
        let before = (self.pairs, self.has_quick_load);
        self.pairs.certain |= other.pairs.certain;
        self.pairs.presumed |= other.pairs.presumed;
        self.has_quick_load |= other.has_quick_load;
        let mut changed = before != (self.pairs, self.has_quick_load);
        for write in EnumSet::all().iter().flat_map(|port| other.pending(port)) {
            changed |= self.writes[write.port].merge(write.register, write.writer, |own, _| own);
        }
        changed
    }

    fn inherit(&mut self, other: &Self) -> bool {
        std::mem::replace(self, other.clone()) != *other
    }

    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
