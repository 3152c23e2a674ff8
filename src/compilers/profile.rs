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
    pub bugs: EnumSet<Bug>,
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
}

impl Profile {
    /// Without its bugs, and with all that the hardware model asks for.
    pub(super) fn corrected(self) -> Self {
        Self {
            register_waits: RegisterWaits::Both,
            hazards: self.hazards | Authority::MODEL,
            bugs: EnumSet::empty(),
            ..self
        }
    }
}
