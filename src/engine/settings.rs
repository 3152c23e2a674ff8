//! What the user asks of the passes.

use crate::compilers::Policy;
use crate::compilers::waits::Switches;
use crate::flow::Function;
use crate::values::Runs;

#[derive(Debug, enumset::EnumSetType)]
pub(crate) enum Pass {
    Waits,
    Hazards,
}

impl Pass {
    pub const ALL: [Self; 2] = [Self::Waits, Self::Hazards];

    pub fn name(self) -> &'static str {
        match self {
            Self::Waits => "waits",
            Self::Hazards => "hazards",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Waits => "Waits on the memory counters",
            Self::Hazards => "NOPs and the other fixes for pipeline hazards",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Settings {
    pub policy: Policy,
    pub passes: enumset::EnumSet<Pass>,
    /// Also weaken or drop the waits and NOPs that are provably stricter than needed.
    pub relax: bool,
    /// Every branch may go either way, whatever the registers hold.
    pub all_paths: bool,
    /// As llc's `-O0`: soft waits count as hard ones.
    pub unoptimised: bool,
    /// Wait for everything before every instruction.
    pub force_zero: bool,
    /// As llc's `-amdgpu-expert-scheduling-mode`.
    pub expert_scheduling: bool,
}

impl Settings {
    /// `None` where every branch may go either way.
    pub(super) fn runs(self, function: &Function) -> Option<Runs<'_>> {
        Runs::of(function).filter(|_| !self.all_paths)
    }

    pub(super) fn switches(self) -> Switches {
        let Self { unoptimised, force_zero, expert_scheduling, .. } = self;
        Switches { unoptimised, force_zero, expert_scheduling }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            policy: Policy::default(),
            passes: enumset::EnumSet::all(),
            relax: false,
            all_paths: false,
            unoptimised: false,
            force_zero: false,
            expert_scheduling: false,
        }
    }
}
