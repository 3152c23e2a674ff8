//! What a wait does for the hardware: which operations it retires, and who needs them next.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::in_flight::Gauge;
use super::{Dependency, Hold, Operation};
use crate::flow::InstrId;
use crate::isa::{Counter, Wait};

/// A dependency that a wait is the first to satisfy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dependent {
    /// With the operation as it stood just before the wait.
    pub dependency: Dependency,
    /// A later wait that would satisfy it too, on the way to the consumer.
    pub backup: Option<InstrId>,
    /// How many instructions after the wait the consumer comes, if there is no backup.
    pub(super) distance: Option<u32>,
}

/// What a wait does on one counter.
#[derive(Clone, Debug)]
pub(crate) struct WaitEffect {
    pub counter: Counter,
    pub count: u32,
    /// The counter just before the wait.
    pub gauge: Gauge,
    /// What it retires, the newest first.
    pub retired: Vec<Operation>,
    /// Those that no other wait would satisfy come first, and among them the most urgent.
    pub dependents: Vec<Dependent>,
    /// Looked for only if no register needs the full count.
    pub observer: Option<Observer>,
}

impl WaitEffect {
    pub fn is_idle(&self) -> bool {
        self.gauge.depth <= self.count
    }

    /// The largest count that would do for the registers; `None` if they need no wait here.
    pub fn needed(&self) -> Option<u32> {
        let binding = self.dependents.iter().filter(|dependent| dependent.is_binding());
        binding.map(|dependent| dependent.dependency.operation.younger.into()).min()
    }
}

impl Dependent {
    /// Whether a register, or the wave's scratch memory, depends on this wait and no other.
    pub fn is_binding(&self) -> bool {
        let Dependency { operation, register, .. } = self.dependency;
        self.backup.is_none() && (register.is_some() || operation.hold == Hold::Scratch)
    }
}

/// An instruction that could observe the order of memory accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Observer {
    /// A barrier, a cache operation, a message or the end of the function.
    Boundary(InstrId),
    /// Another access. A fence between two accesses looks like any other wait for zero.
    Access(InstrId),
}

/// The counts of each wait that are not idle. Only these stand in for another wait, or two in a row
/// would each make the other look needless.
pub(super) struct Working(FxHashMap<InstrId, Wait>);

impl Working {
    pub fn among(all: &BTreeMap<InstrId, Vec<WaitEffect>>) -> Self {
        let counts = |effects: &[WaitEffect]| {
            let busy = effects.iter().filter(|effect| !effect.is_idle());
            busy.map(|effect| (effect.counter, effect.count)).collect()
        };
        Self(all.iter().map(|(id, effects)| (*id, counts(effects))).collect())
    }

    pub fn at(&self, wait: InstrId) -> Wait {
        self.0.get(&wait).copied().unwrap_or_default()
    }
}
