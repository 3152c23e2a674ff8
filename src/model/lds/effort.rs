//! How much a search may spend. It begins with plenty, and keeps less as a verdict gets less likely.

use crate::flow::Function;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    Full,
    /// Data chooses the lanes of an access, or where a write goes.
    SteeredByData,
    /// Data chooses the barrier that a wave comes to.
    PartedByData,
    /// A further search, where the first came to no verdict.
    Afterthought,
    /// A loop goes round lane by lane. Those cost the most, and are decided the least often.
    LoopsByLane,
    /// No proof can come of it, and what is left is for finding a race.
    InDoubt,
}

impl Effort {
    /// A few waves get as much as four, since some of the work is done only once.
    pub fn steps(self, function: &Function, waves: u32) -> usize {
        self.steps_per_wave(function) * waves.max(4) as usize
    }

    pub fn steps_per_wave(self, function: &Function) -> usize {
        let (base, per_instruction) = match self {
            Self::Full => (120_000, 80),
            Self::SteeredByData => (4_000, 6),
            Self::PartedByData | Self::Afterthought => (2_000, 2),
            Self::LoopsByLane => (1_800, 2),
            Self::InDoubt => (400, 0),
        };
        base + per_instruction * function.instructions.len()
    }
}
