//! What the analysis of LDS has found, as data.

use serde::Serialize;

use super::shape::{Effect, Tally};
use crate::flow::{Draft, InstrId, Place};
use crate::ir::Synthetic;
use crate::isa::Wait;
use crate::values::{Exhausted, Input};

/// How the waves of a workgroup share LDS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Sharing {
    Race,
    Undecided,
    RaceFree,
    #[default]
    Unused,
}

impl Sharing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Race => "race",
            Self::Undecided => "undecided",
            Self::RaceFree => "race-free",
            Self::Unused => "unused",
        }
    }
}

/// One of the two accesses of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Side {
    pub at: InstrId,
    pub effect: Effect,
    pub is_transfer: bool,
    pub wave: u32,
    pub lane: u32,
    /// Of the innermost loop around it, from 1.
    pub trip: Option<u32>,
    /// How many signals and waits of barriers its wave has passed before it.
    pub barriers: u32,
}

/// A wait to put before an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cure {
    pub before: InstrId,
    pub tally: Tally,
    pub count: u32,
}

impl Cure {
    /// Tightens a wait that stands there already, or adds one.
    pub fn apply(self, draft: &mut Draft<'_>) {
        let transfer = match self.tally {
            Tally::Counter(counter) => {
                return draft.require_wait(self.before, Wait::from_iter([(counter, self.count)]));
            }
            Tally::Transfers(transfer) => transfer,
        };
        let (place, wait) =
            (Place::Before(self.before), Synthetic::TransferWait(transfer, self.count));
        let is_idle = |id: &InstrId| draft[*id].may_wait() || draft[*id].is_filler();
        let present = draft
            .preceding(place)
            .take_while(is_idle)
            .find(|id| draft[*id].wait_for(transfer).is_some());
        match present {
            Some(present) => draft.replace(present, wait),
            None => _ = draft.insert(draft.ahead_of_hints(place), wait),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Race {
    /// The one that the code seems to mean first, and the other.
    pub sides: [Side; 2],
    /// A byte that those two lanes share.
    pub address: u32,
    /// The first and the last of all that the two waves share, and how many they are.
    pub shared: (u32, u32, u32),
    /// Values with which a run comes to it.
    pub inputs: Vec<(Input, u32)>,
    /// The barriers at which the first was still in flight.
    pub passed: Vec<InstrId>,
    /// `None` where it takes a barrier.
    pub cure: Option<Cure>,
}

impl Race {
    /// The other access, if this is one of the two.
    pub fn rival_of(&self, access: InstrId) -> Option<InstrId> {
        self.sides.iter().position(|side| side.at == access).map(|index| self.sides[1 - index].at)
    }
}

/// An access that may come before a transfer of its own wave has finished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Early {
    pub transfer: InstrId,
    pub at: InstrId,
    /// Before the access, or before the last barrier between the two.
    pub cure: Cure,
    pub effect: Effect,
    /// Whether a run is known in which the two touch the same byte, and that byte if it is known.
    pub is_certain: bool,
    pub address: Option<u32>,
}

/// A barrier that some waves come to, while others have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Uneven {
    pub at: InstrId,
    /// A bit for each wave.
    pub present: u32,
    pub absent: u32,
    /// Whether waves have met at different barrier instructions before.
    pub is_out_of_step: bool,
}

/// What is not known. The most telling is the least in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unsure {
    /// The text is MIR.
    Mir,
    /// How many waves there are, or what their ids are.
    Workgroup,
    NotFollowed,
    UnknownInstruction,
    Call,
    /// Whether all waves come to the same barrier.
    Divergence,
    /// Which waves meet at a barrier, or whether it ever completes.
    Meeting,
    /// Whether the waves put their accesses in order by other means than the barriers.
    Handshake,
    Address,
    /// Whether two waves store the same.
    Value,
    /// Whether the two accesses happen in one run.
    Path,
    Budget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Doubt {
    pub what: Unsure,
    pub at: Option<InstrId>,
    /// The access of another wave that it may race with.
    pub other: Option<InstrId>,
}

impl Doubt {
    pub(super) fn at(at: InstrId, what: Unsure) -> Self {
        Self { what, at: Some(at), other: None }
    }

    pub(super) fn of(what: Unsure) -> Self {
        Self { what, at: None, other: None }
    }
}

impl From<Exhausted> for Doubt {
    fn from(_: Exhausted) -> Self {
        Self::of(Unsure::Budget)
    }
}
