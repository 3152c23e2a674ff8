//! Walks backwards from an instruction, through its block and on into its predecessors.

use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::flow::{BlockId, Draft, InstrId, Place};
use crate::ir::Instruction;
use crate::isa::Trait;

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
    /// The same, because this is what the walk was looking for.
    Found,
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
    let mut entered = SmallVec::<[_; 8]>::new();
    let mut stack = SmallVec::<[_; 8]>::new();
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

/// A quick look at all that lies fewer than `reach` wait states before `from`, on any path, which
/// spares most questions a [`walk_back`]. `visit` gets an instruction and its distance, and gives
/// the wait states that it counts for. `None` if it refuses one, or if there are too many.
pub(super) fn glance_back(
    draft: &Draft<'_>,
    from: Place,
    reach: u32,
    mut visit: impl FnMut(&Instruction, u32) -> Option<u32>,
) -> Option<()> {
    const MOST_STEPS: u32 = 128;
    let mut steps = 0..MOST_STEPS;
    let mut due = SmallVec::<[_; 8]>::from_iter((reach > 0).then_some((from, 0)));
    'paths: while let Some((place, mut distance)) = due.pop() {
        for id in draft.preceding(place) {
            steps.next()?;
            distance += visit(&draft[id], distance)?;
            if distance >= reach {
                continue 'paths;
            }
        }
        for block in draft.function.cfg.predecessors(draft.block_at(place)) {
            steps.next()?;
            due.push((Place::End(block), distance));
        }
    }
    Some(())
}

/// The places behind which long walks have found nothing, so that the next walk with the same
/// question need not go past them. Some rules are never ended by distance, and without this each
/// case of a wide switch would search all the tests before it.
#[derive(Default)]
pub(super) struct DeadEnds(RefCell<FxHashSet<u64>>);

impl DeadEnds {
    /// As [`walk_back`] over all paths. `question` is all that `visit` depends on, but its state.
    pub fn walk_back<S: Clone + Eq + Hash>(
        &self,
        question: impl Hash,
        draft: &Draft<'_>,
        from: Place,
        state: S,
        mut visit: impl FnMut(InstrId, &mut S, Trail<'_>) -> Step,
    ) {
        /// Short walks take no part, and long ones only at every so many instructions.
        const SPACING: u32 = 32;
        let (mut steps, mut passed, mut has_found) = (0, Vec::new(), false);
        walk_back(draft, from, Paths::All, state, |id, state, trail| {
            steps += 1;
            if steps > SPACING && id.0.is_multiple_of(SPACING) {
                let strong = BuildHasherDefault::<DefaultHasher>::default();
                let place = strong.hash_one((&question, id, &*state));
                if self.0.borrow().contains(&place) {
                    return Step::Stop;
                }
                passed.push(place);
            }
            let step = visit(id, state, trail);
            has_found |= step == Step::Found;
            step
        });
        if !has_found {
            self.0.borrow_mut().extend(passed);
        }
    }
}
