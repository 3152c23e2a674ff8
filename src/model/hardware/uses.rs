//! Who would run into an operation if the wait that retires it were not there.
//!
//! Code does the same to all operations of one kind that hold the same thing: it ends in a use or
//! does not, and it retires those that have enough younger ones already. So a [`Stretch`] can sum
//! up a block for all of them. An operation is followed to the end of its wait's block. From there
//! on, one search backwards from the uses answers for every wait of the function at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::Operation;
use super::effect::Working;
use super::modes::Modes;
use crate::flow::{BlockId, Draft, InstrId, Place};
use crate::isa::Trait;

/// How far a block is searched for a use once another wait covers it. Such a use binds nothing, and
/// only adds a sentence to an explanation.
const PATIENCE: u32 = 400;

#[derive(Clone, Copy, Debug)]
pub(super) struct Use {
    pub consumer: InstrId,
    /// A later wait that retires the operation on the way.
    pub backup: Option<InstrId>,
    /// How many instructions lie in between.
    pub distance: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Use(InstrId),
    /// The path goes on into the blocks that follow.
    Open,
    /// Nothing further on it matters.
    Closed,
}

/// What a piece of a path does to an operation.
#[derive(Clone, Copy)]
struct Stretch {
    end: End,
    length: u32,
    /// How many operations are sure to finish after it, at the end.
    younger: u8,
    /// How many more it would have needed at the start to be retired by the end; 0 if it is.
    margin: u8,
    /// The wait that sets the margin; `None` if the counter's limit does.
    backup: Option<InstrId>,
}

impl Stretch {
    /// This and then `later`, which is for an operation without younger ones.
    fn then(self, later: Self) -> Self {
        let margin = later.margin.saturating_sub(self.younger);
        Self {
            end: later.end,
            length: self.length + later.length,
            younger: self.younger.saturating_add(later.younger),
            margin: self.margin.min(margin),
            backup: match margin.cmp(&self.margin) {
                std::cmp::Ordering::Less => later.backup,
                _ => self.backup.or(later.backup),
            },
        }
    }

    /// `None` also if the counter's limit sees to it that the operation has finished by then.
    fn as_use(self) -> Option<Use> {
        let End::Use(consumer) = self.end else { return None };
        let backup = if self.margin == 0 { Some(self.backup?) } else { None };
        Some(Use { consumer, backup, distance: self.length })
    }
}

/// The best stretch from the end of each block to a use.
type Onward = FxHashMap<BlockId, Stretch>;

struct Finder<'a, 'f> {
    draft: &'a Draft<'f>,
    modes: &'a Modes,
    working: &'a Working,
}

/// The use of each of these operations after its wait: one that no other wait guards if there is
/// any, and else the nearest.
pub(super) fn first_uses(
    draft: &Draft<'_>,
    modes: &Modes,
    working: &Working,
    retired: &[(InstrId, Operation)],
) -> Vec<Option<Use>> {
    let finder = Finder { draft, modes, working };
    let mut uses = Vec::with_capacity(retired.len());
    let mut open_by_kind = FxHashMap::<_, Vec<_>>::default();
    for (index, &(wait, operation)) in retired.iter().enumerate() {
        let stretch = finder.after(wait, operation);
        uses.push(stretch.as_use());
        if stretch.end == End::Open {
            let Operation { counter, hold, queue, producer, .. } = operation;
            let kind = (counter, hold, queue, draft[producer].traits());
            open_by_kind.entry(kind).or_default().push((index, draft.block_of(wait), stretch));
        }
    }
    for mut open in open_by_kind.into_values() {
        let starts: Vec<_> = open.iter().map(|(_, block, _)| *block).collect();
        let blocks = finder.blocks_beyond(&starts, retired[open[0].0].1.as_issued());

        let nearest = finder.onward(&blocks, |stretch| Reverse(stretch.length));
        open.retain(|(index, block, stretch)| {
            uses[*index] = nearest.get(block).and_then(|later| stretch.then(*later).as_use());
            let is_bound = uses[*index].is_some_and(|found| found.backup.is_none());
            stretch.margin > 0 && nearest.contains_key(block) && !is_bound
        });
        if open.is_empty() {
            continue;
        }
        let least_guarded =
            finder.onward(&blocks, |stretch| (stretch.margin, Reverse(stretch.length)));
        for (index, block, stretch) in open {
            let found = stretch.then(least_guarded[&block]).as_use();
            uses[index] = found.filter(|found| found.backup.is_none()).or(uses[index]).or(found);
        }
    }
    uses
}

impl Finder<'_, '_> {
    /// From a wait to the end of its block.
    fn after(&self, wait: InstrId, operation: Operation) -> Stretch {
        // An interpolation waits on its own behalf.
        let is_own = self.draft[wait].is(Trait::Vinterp);
        let start = if is_own { Place::Before(wait) } else { self.draft.after(wait) };
        self.walk(start, operation, Some(wait))
    }

    fn walk(&self, from: Place, mut operation: Operation, ignored: Option<InstrId>) -> Stretch {
        let draft = self.draft;
        let limit = operation.counter.limit(draft.target()) as u8;
        let (mut end, mut length, mut patience) = (End::Open, 0, PATIENCE);
        let (mut margin, mut backup) = (limit - operation.younger, None);
        for id in draft.following(from) {
            let instruction = &draft[id];
            if margin > 0
                && instruction.may_wait()
                && Some(id) != ignored
                && let Some(count) = operation.count_in(self.working.at(id))
                && (count as u8).saturating_sub(operation.younger) < margin
            {
                (margin, backup) = ((count as u8).saturating_sub(operation.younger), Some(id));
            }
            if operation.conflict(draft, id, instruction).is_some() {
                end = End::Use(id);
                break;
            }
            let is_over = if margin > 0 {
                self.modes.issue(draft, id).is_some_and(|it| operation.is_outrun_by(draft, &it))
            } else {
                patience -= 1;
                patience == 0
            };
            if is_over || instruction.is(Trait::Call) {
                end = End::Closed;
                break;
            }
            if limit - operation.younger < margin {
                (margin, backup) = (limit - operation.younger, None);
            }
            length += u32::from(instruction.wait_states() > 0);
        }
        Stretch { end, length, younger: operation.younger, margin, backup }
    }

    /// Each block that the operation can reach from the ends of `starts` before it is used.
    fn blocks_beyond(
        &self,
        starts: &[BlockId],
        operation: Operation,
    ) -> FxHashMap<BlockId, Stretch> {
        let (mut blocks, mut due) = (FxHashMap::default(), starts.to_vec());
        due.dedup();
        while let Some(left) = due.pop() {
            for block in self.draft.function.cfg.successors(left) {
                blocks.entry(block).or_insert_with(|| {
                    let stretch = self.walk(self.draft.start(block), operation, None);
                    due.extend((stretch.end == End::Open).then_some(block));
                    stretch
                });
            }
        }
        blocks
    }

    /// Dijkstra's search, backwards. No stretch may gain `merit` by growing longer.
    fn onward<M: Ord>(
        &self,
        blocks: &FxHashMap<BlockId, Stretch>,
        merit: impl Fn(&Stretch) -> M,
    ) -> Onward {
        let mut onward = Onward::default();
        let using = blocks.iter().filter(|(_, stretch)| matches!(stretch.end, End::Use(_)));
        let mut due: BinaryHeap<_> =
            using.map(|(block, stretch)| (merit(stretch), Reverse(*block))).collect();
        while let Some((_, Reverse(block))) = due.pop() {
            let own = blocks[&block];
            let best = if own.end == End::Open { own.then(onward[&block]) } else { own };
            for earlier in self.draft.function.cfg.predecessors(block) {
                onward.entry(earlier).or_insert_with(|| {
                    let open = blocks.get(&earlier).filter(|stretch| stretch.end == End::Open);
                    due.extend(open.map(|stretch| (merit(&stretch.then(best)), Reverse(earlier))));
                    best
                });
            }
        }
        onward
    }
}
