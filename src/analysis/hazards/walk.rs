//! Walks backwards from an instruction, through its block and on into its predecessors.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use crate::analysis::{Draft, Place};
use crate::isa::Trait;
use crate::program::{BlockId, InstrId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Paths {
    /// Depth first and each block once, as LLVM does. A long path into a block hides a short one.
    FirstToArrive,
    /// Each block once for each state in which it is reached.
    All,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Continue,
    /// Nothing further back on this path matters.
    Stop,
}

/// The blocks that the walk has come through.
#[derive(Clone, Copy)]
pub(super) struct Trail<'a> {
    start: BlockId,
    /// Each block entered, and the entry that it was entered from.
    entered: &'a [(BlockId, Option<usize>)],
    current: Option<usize>,
}

impl Trail<'_> {
    /// In the order of execution, ending with the block that the walk began in.
    pub fn blocks(self) -> Vec<BlockId> {
        let entries = std::iter::successors(self.current, |index| self.entered[*index].1);
        entries.map(|index| self.entered[index].0).chain([self.start]).collect()
    }
}

/// Shows `visit` each instruction before `from`, with a state that is copied where paths part.
pub(super) fn walk_back<S: Clone + Eq + Hash>(
    draft: &Draft<'_>,
    from: Place,
    paths: Paths,
    state: S,
    mut visit: impl FnMut(InstrId, &mut S, Trail<'_>) -> Step,
) {
    let start = draft.block_at(from);
    let (mut entered, mut stack) = (Vec::new(), Vec::new());
    let mut seen = FxHashSet::default();
    let mut next = Some((from, state, None));
    while let Some((place, mut state, current)) = next.take() {
        let trail = Trail { start, entered: &entered, current };
        let mut earlier = draft.preceding(place).filter(|id| !draft[*id].is(Trait::Bundle));
        if earlier.all(|id| visit(id, &mut state, trail) == Step::Continue) {
            let first = stack.len();
            let predecessors = draft.function.cfg.predecessors(draft.block_at(place));
            stack.extend(predecessors.map(|block| (block, state.clone(), current)));
            stack[first..].reverse();
        }
        while let Some((block, state, parent)) = stack.pop() {
            if seen.insert((block, (paths == Paths::All).then(|| state.clone()))) {
                entered.push((block, parent));
                next = Some((Place::End(block), state, Some(entered.len() - 1)));
                break;
            }
        }
    }
}
