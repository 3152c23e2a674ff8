//! Natural loops. A cycle with several ways in is no loop; the solver copes with it all the same.

use std::ops::Range;

use itertools::Itertools;

use super::BlockId;
use super::edges::Edges;

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    /// Its place in [`Loops::iter`].
    pub index: usize,
    pub header: BlockId,
    /// The one block that enters the loop, if that block leads nowhere else.
    pub preheader: Option<BlockId>,
    /// 1 for an outermost loop.
    pub depth: u32,
    pub parent: Option<usize>,
    /// The blocks that are in none of its inner loops.
    pub own_blocks: Vec<BlockId>,
    /// Its share of [`Loops::nested`]: itself, then all the loops inside it.
    family: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Loops {
    all: Vec<Loop>,
    innermost: Vec<Option<usize>>,
    /// The loops in a pre-order of their nesting.
    nested: Vec<usize>,
}

impl Loops {
    pub(super) fn find(cfg: &Edges, dominates: impl Fn(BlockId, BlockId) -> bool) -> Self {
        let mut loops =
            Self { all: Vec::new(), innermost: vec![None; cfg.len()], nested: Vec::new() };
        // For each loop, one around it, or itself if none is known yet.
        let mut around = Vec::new();
        for &header in cfg.order().iter().rev() {
            let latches =
                cfg.predecessors(header).filter(|it| dominates(header, *it)).collect_vec();
            if !latches.is_empty() {
                around.push(around.len());
                loops.add(cfg, header, latches, &mut around);
            }
        }
        loops.arrange();
        for index in 0..loops.all.len() {
            let outside = |block: &BlockId| !loops.contains(&loops.all[index], *block);
            let entering =
                cfg.predecessors(loops.all[index].header).filter(outside).exactly_one().ok();
            loops.all[index].preheader =
                entering.filter(|block| cfg.successors(*block).count() == 1);
        }
        loops
    }

    /// The header of the innermost loop around the last block of a path, and which trip of it that is,
    /// from 1.
    pub fn trip_at_end_of(&self, path: &[BlockId]) -> Option<(BlockId, u32)> {
        let innermost = self.innermost(*path.last()?)?;
        let arrivals = path.array_windows().rev().filter(|[_, to]| *to == innermost.header);
        let rounds = arrivals.take_while(|[from, _]| self.contains(innermost, *from));
        Some((innermost.header, 1 + rounds.count() as u32))
    }

    /// Claims what lies between the header and its latches, stepping over inner loops whole.
    fn add(
        &mut self,
        cfg: &Edges,
        header: BlockId,
        mut pending: Vec<BlockId>,
        around: &mut [usize],
    ) {
        let (index, mut own_blocks, mut size) = (self.all.len(), vec![header], 1);
        self.innermost[header.index()] = Some(index);
        while let Some(block) = pending.pop() {
            match self.innermost[block.index()].map(|inner| outermost(around, inner)) {
                None if cfg.rank(block).is_some() => {
                    self.innermost[block.index()] = Some(index);
                    own_blocks.push(block);
                    pending.extend(cfg.predecessors(block));
                }
                Some(inner) if inner != index => {
                    (self.all[inner].parent, around[inner]) = (Some(index), index);
                    size += self.all[inner].family.len();
                    pending.extend(cfg.predecessors(self.all[inner].header));
                }
                _ => {}
            }
        }
        let (preheader, parent) = (None, None);
        self.all.push(Loop {
            index,
            header,
            preheader,
            depth: 1,
            parent,
            own_blocks,
            family: 0..size,
        });
    }

    /// Gives each loop its depth, and its family, whose size is known, its place.
    fn arrange(&mut self) {
        self.nested = vec![0; self.all.len()];
        // Where the next family begins: within each loop, and among the outermost.
        let (mut free_within, mut free) = (vec![0; self.all.len()], 0);
        for index in (0..self.all.len()).rev() {
            let (parent, size) = (self.all[index].parent, self.all[index].family.len());
            let free = parent.map_or(&mut free, |parent| &mut free_within[parent]);
            let start = std::mem::replace(free, *free + size);
            (free_within[index], self.nested[start]) = (start + 1, index);
            self.all[index].family = start..start + size;
            self.all[index].depth += parent.map_or(0, |parent| self.all[parent].depth);
        }
    }

    /// Each inner loop comes before the loop around it.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Loop> + ExactSizeIterator {
        self.all.iter()
    }

    pub fn innermost(&self, block: BlockId) -> Option<&Loop> {
        self.innermost[block.index()].map(|index| &self.all[index])
    }

    /// The loop that `block` is the header of.
    pub fn headed_by(&self, block: BlockId) -> Option<&Loop> {
        self.innermost(block).filter(|each| each.header == block)
    }

    /// The loops that `block` is in, from the innermost outwards.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = &Loop> {
        std::iter::successors(self.innermost(block), |each| Some(&self.all[each.parent?]))
    }

    pub fn contains(&self, outer: &Loop, block: BlockId) -> bool {
        self.innermost(block).is_some_and(|inner| outer.family.contains(&inner.family.start))
    }

    /// The loop's blocks in the graph's order, the header first.
    pub fn blocks(&self, of: &Loop, cfg: &Edges) -> Vec<BlockId> {
        let family = self.nested[of.family.clone()].iter();
        let blocks = family.flat_map(|index| &self.all[*index].own_blocks).copied();
        blocks.sorted_unstable_by_key(|block| cfg.rank(*block)).collect()
    }
}

/// Follows `around` to its end, and halves the way for the next time.
fn outermost(around: &mut [usize], mut index: usize) -> usize {
    while around[index] != index {
        around[index] = around[around[index]];
        index = around[index];
    }
    index
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flow::cfg::tests::cfg;

    #[test]
    fn nested_loops_know_their_blocks_depth_and_preheader() {
        let nest = cfg(&[&[1], &[2, 3], &[2, 3], &[1, 4], &[]]);
        let loops = nest.loops();
        let (inner, outer) = loops.around(BlockId(2)).collect_tuple().unwrap();
        assert_eq!((inner.depth, inner.preheader), (2, None));
        assert_eq!((outer.depth, outer.preheader), (1, Some(BlockId(0))));
        assert_eq!(loops.blocks(outer, &nest), [1, 2, 3].map(BlockId));
    }

    #[test]
    fn a_cycle_with_two_entries_is_no_loop() {
        assert_eq!(cfg(&[&[1, 2], &[2], &[1, 3], &[]]).loops().iter().count(), 0);
    }
}
