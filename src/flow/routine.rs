//! What waves typically do in a function. It holds for every draft, so it is worked out once.

use rustc_hash::FxHashMap;

use super::{BlockId, InstrId};

/// One pass through a block, which stands for so many of them in an average wave.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passing {
    pub block: BlockId,
    pub weight: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TripSource {
    Given,
    Measured,
    /// The code itself settles it.
    Known,
    Assumed,
}

#[derive(Debug)]
pub(crate) struct Routine {
    /// By loop: how often it goes round each time that it is entered.
    pub trips: Vec<(u32, TripSource)>,
    /// Paths from the entry on.
    pub tours: Vec<Vec<Passing>>,
    /// For an access whose addresses are known: the cache lines or the turns of LDS that it takes.
    pub spreads: FxHashMap<InstrId, u32>,
    /// That share a SIMD.
    pub waves: u32,
    /// The part of all waves that find the scalar cache empty.
    pub pioneers: f64,
}
