//! Whether a run can take the ways on which one instruction's effect lasts until another.

use std::hash::Hash;

use crate::flow::{Draft, InstrId, Place};
use crate::values::{Answer, Exhausted, Input, Runs, Ways};

/// What values say of the path of a finding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Passage {
    /// They were not asked, or have nothing against it.
    #[default]
    Open,
    Impossible,
    /// The budget ran out.
    Undecided,
    /// A run with these inputs was followed to the fault, on this trip of its loop, from 1.
    Taken {
        inputs: Vec<(Input, u32)>,
        trip: Option<u32>,
    },
}

impl From<&Answer> for Passage {
    fn from(answer: &Answer) -> Self {
        match answer {
            Answer::Impossible => Self::Impossible,
            Answer::Undecided => Self::Undecided,
            Answer::Possible { .. } => Self::Open,
        }
    }
}

/// The ways on from `producer` while its effect lasts. `step` carries that over an instruction at a
/// node, and gives false where it ends.
pub(super) fn ways_from<T: Clone + Eq + Hash>(
    runs: &Runs<'_>,
    draft: &Draft<'_>,
    producer: InstrId,
    effect: T,
    mut step: impl FnMut(u32, &mut T, InstrId) -> bool,
) -> Result<Ways, Exhausted> {
    let mut pass = |node, from: Place, mut effect: T| {
        let mut steps = 0;
        let lasts =
            draft.following(from).inspect(|_| steps += 1).all(|id| step(node, &mut effect, id));
        runs.spend(4 + steps / 2).map(|()| lasts.then_some(effect))
    };
    let first = pass(0, draft.after(producer), effect)?;
    let onward = |node, block, effect| pass(node, draft.start(block), effect);
    Ways::while_lasting(&draft.function.cfg, draft.block_of(producer), first, onward)
}

/// Whether a run comes from `producer` to `consumer` before `step` gives false.
pub(crate) fn comes_to<T: Clone + Eq + Hash>(
    runs: &Runs<'_>,
    draft: &Draft<'_>,
    [producer, consumer]: [InstrId; 2],
    effect: T,
    step: impl Fn(&mut T, InstrId) -> bool,
) -> Answer {
    let mut goals = Vec::new();
    let ways = ways_from(runs, draft, producer, effect, |node, effect, id| {
        goals.extend((id == consumer).then_some(node));
        id != consumer && step(effect, id)
    });
    ways.map_or(Answer::Undecided, |ways| runs.take(&ways, &goals))
}
