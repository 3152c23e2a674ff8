//! A compiler's habits, as data that steers the passes.

use enumset::{EnumSet, EnumSetType};
use serde::{Deserialize, Serialize};

use crate::model::hazards::Authority;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Profile {
    /// Whether the wait pass's rules are this compiler's. If not, only the hardware's are held
    /// against its code.
    pub has_wait_pass: bool,
    pub register_waits: RegisterWaits,
    pub flush: Flush,
    /// Whose hazard rules it follows.
    pub hazards: EnumSet<Authority>,
    pub habits: EnumSet<Habit>,
    pub bugs: EnumSet<Bug>,
    /// Whether a later release made the code, which may have dropped any rule of this one.
    #[serde(skip)]
    pub is_outdated: bool,
    /// The wait states of one `s_nop` in a bundle, where that is fewer than the target allows.
    pub longest_nop_in_bundle: Option<u32>,
}

/// Who places the waits for registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) enum RegisterWaits {
    #[default]
    Scoreboard,
    /// In assembly, the hardware model adds what the scoreboard misses.
    Both,
    Model,
}

/// Which loops are entered with the load counters drained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) enum Flush {
    Never,
    /// Those that read none of their own loads.
    #[default]
    WithoutOwnReads,
    /// Also those that leave one of their own loads unread.
    AlsoUnused,
}

/// Where a release departs from LLVM 22, other than by mending a fault. A number is a pull request
/// of llvm-project.
#[derive(Debug, EnumSetType, Serialize, Deserialize)]
#[enumset(serialize_repr = "list")]
pub(crate) enum Habit {
    /// Only the ALU has to wait for a load into the other half of a register (194477).
    ScoresHalves,
    /// Jumps, messages, barriers and hardware registers wait for xcnt by themselves (198823).
    KnowsTranslationStops,
    /// A scaled WMMA counts twice on `va_vdst`.
    CountsScaledTwice,
    /// `buffer_inv` counts on vmcnt (220694).
    CountsInvalidation,
    /// Conditional branches wait for xcnt too, which 219206 disputes.
    TrustsConditionalBranches,
    /// Of a run of atomics, only the first keeps its soft wait for xcnt.
    SparesXcntBetweenAtomics,
    /// LDS reads are drained before a loop of one block that reads ahead, and never before one
    /// that writes LDS.
    FlushesLdsReadsAhead,
    /// The `v_nop`s after a WMMA go before a loop that has no part in the hazard.
    HoistsVNops,
    /// MIR's waits are written with the names of their counters.
    NamesCounts,
}

impl Habit {
    /// Those that rest on a fact about the hardware, and so hold for any compiler's code.
    const OF_HARDWARE: EnumSet<Self> = enumset::enum_set!(
        Self::ScoresHalves
            | Self::KnowsTranslationStops
            | Self::CountsScaledTwice
            | Self::CountsInvalidation
    );
}

/// A known fault of a compiler, which the passes reproduce for a profile that lists it.
#[derive(Debug, EnumSetType, Serialize, Deserialize)]
#[enumset(serialize_repr = "list")]
pub(crate) enum Bug {
    /// A global-to-LDS load is counted on `lgkmcnt` too, where the hardware does not count it.
    LdsDmaCountsAsLds,
    /// A write-back of L2 is not counted, and so the fence's wait after it is dropped.
    WritebackUncounted,
    /// From gfx12 on, a soft wait makes others needless even as it is dropped itself.
    DroppedSoftWaitImpliesOthers,
    /// The VGPRs are freed on an early round's answer, which missed the stores around a loop.
    ScratchStoreInLoopMissed,
    /// A scalar store in a bundle gets no write-back of the cache.
    BundledScalarStoreMissed,
    /// A soft wait is settled in the first round, before anything has come round its loop.
    FenceDroppedInLoop,
    /// A gfx125x kernel lacks the two instructions that it has to begin with.
    EntryUnguarded,
    /// A wait for a mark covers only the transfers since the mark before that.
    EarlierMarksForgotten,
}

impl Profile {
    /// Without its bugs, and with all that later releases and the hardware model ask for.
    pub(super) fn corrected(self) -> Self {
        Self {
            register_waits: RegisterWaits::Both,
            hazards: self.hazards | Authority::MODEL,
            habits: self.habits | Habit::OF_HARDWARE,
            bugs: EnumSet::empty(),
            ..self
        }
    }
}
