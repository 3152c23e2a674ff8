//! What the user asks of the passes.

use std::fmt;

use crate::isa::{Generation, Target};

/// What to insert. The hardware model, which says what is needed, is the same under all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Policy {
    /// Exactly what LLVM 22 does, bugs included
    Llvm22,
    /// llvm22 with its known bugs corrected
    #[default]
    Safe,
    /// safe, also draining before a loop that leaves one of its own loads unread
    FlushUnused,
    /// The waits of safe, with the NOP rules of ACO's 2019 pass (up to gfx10.3)
    #[value(name = "aco-2019")]
    Aco2019,
    /// The least that the hardware model needs
    Tight,
}

impl Policy {
    /// Why it cannot be used for this target, if it cannot.
    pub fn refusal(self, target: &Target) -> Option<String> {
        (self == Self::Aco2019 && target.generation() > Generation::Gfx10)
            .then(|| format!("--policy {self} knows no target after gfx10.3, and this is {target}"))
    }

    pub fn corrects_errata(self) -> bool {
        self != Self::Llvm22
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = clap::ValueEnum::to_possible_value(self);
        out.write_str(value.as_ref().map_or("", |value| value.get_name()))
    }
}

#[derive(Debug, enumset::EnumSetType, clap::ValueEnum)]
pub(crate) enum Pass {
    /// Waits on the memory counters
    Waits,
    /// NOPs and the other fixes for pipeline hazards
    Hazards,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Settings {
    pub policy: Policy,
    pub passes: enumset::EnumSet<Pass>,
    /// Also weaken or drop the waits and NOPs that are provably stricter than needed.
    pub relax: bool,
    /// As llc's `-O0`: soft waits count as hard ones.
    pub unoptimised: bool,
    /// Wait for everything before every instruction.
    pub force_zero: bool,
    /// As llc's `-amdgpu-expert-scheduling-mode`.
    pub expert_scheduling: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            policy: Policy::default(),
            passes: enumset::EnumSet::all(),
            relax: false,
            unoptimised: false,
            force_zero: false,
            expert_scheduling: false,
        }
    }
}
