//! Natural loops. A cycle with several ways in is no loop; the solver copes with it all the same.

use itertools::Itertools;

use super::{BlockId, Cfg};

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub header: BlockId,
    /// The one block that enters the loop, if that block leads nowhere else.
    pub preheader: Option<BlockId>,
    /// 1 for an outermost loop.
    pub depth: u32,
    parent: Option<usize>,
    /// No block of the loop comes later than this in the graph's order.
    last_rank: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Loops {
    /// Each inner loop comes before the loop around it.
    all: Vec<Loop>,
    innermost: Vec<Option<usize>>,
}

impl Loops {
    pub(super) fn find(cfg: &Cfg, dominator: impl Fn(BlockId) -> Option<BlockId>) -> Self {
        let mut loops = Self { all: Vec::new(), innermost: vec![None; cfg.len()] };
        for &header in cfg.order().iter().rev() {
            let dominated = |block: &BlockId| {
                std::iter::successors(Some(*block), |each| dominator(*each))
                    .take_while(|each| cfg.rank(*each) >= cfg.rank(header))
                    .contains(&header)
            };
            let latches = cfg.predecessors(header).filter(dominated).collect_vec();
            if !latches.is_empty() {
                loops.add(cfg, header, latches);
            }
        }
        for index in (0..loops.all.len()).rev() {
            let Loop { header, parent, .. } = loops.all[index];
            let outside = |block: &BlockId| !loops.contains(&loops.all[index], *block);
            let entering = cfg.predecessors(header).filter(outside).exactly_one().ok();
            loops.all[index].preheader =
                entering.filter(|block| cfg.successors(*block).count() == 1);
            loops.all[index].depth = parent.map_or(1, |parent| loops.all[parent].depth + 1);
        }
        loops
    }

    /// Claims what lies between the header and its latches, stepping over inner loops whole.
    fn add(&mut self, cfg: &Cfg, header: BlockId, mut pending: Vec<BlockId>) {
        let new = self.all.len();
        let mut last_rank = cfg.rank(header).unwrap_or(0);
        self.all.push(Loop { header, preheader: None, depth: 0, parent: None, last_rank });
        self.innermost[header.index()] = Some(new);
        while let Some(block) = pending.pop() {
            let Some(rank) = cfg.rank(block) else { continue };
            match self.enclosing(block).last() {
                None => {
                    self.innermost[block.index()] = Some(new);
                    last_rank = last_rank.max(rank);
                    pending.extend(cfg.predecessors(block));
                }
                Some(inner) if inner != new => {
                    self.all[inner].parent = Some(new);
                    last_rank = last_rank.max(self.all[inner].last_rank);
                    pending.extend(cfg.predecessors(self.all[inner].header));
                }
                Some(_) => {}
            }
        }
        self.all[new].last_rank = last_rank;
    }

    fn enclosing(&self, block: BlockId) -> impl Iterator<Item = usize> {
        std::iter::successors(self.innermost[block.index()], |index| self.all[*index].parent)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Loop> {
        self.all.iter()
    }

    /// The loops that `block` is in, from the innermost outwards.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = &Loop> {
        self.enclosing(block).map(|index| &self.all[index])
    }

    pub fn contains(&self, outer: &Loop, block: BlockId) -> bool {
        self.around(block).any(|each| each.header == outer.header)
    }

    /// The loop's blocks in the graph's order, the header first.
    pub fn blocks<'a>(&'a self, of: &'a Loop, cfg: &'a Cfg) -> impl Iterator<Item = BlockId> {
        let ranks = cfg.rank(of.header).unwrap_or(0) as usize..=of.last_rank as usize;
        cfg.order()[ranks].iter().copied().filter(move |block| self.contains(of, *block))
    }
}

#[cfg(test)]
mod tests {
    use super::super::cfg::tests::cfg;
    use super::*;

    #[test]
    fn nested_loops_know_their_blocks_depth_and_preheader() {
        let nest = cfg(&[&[1], &[2, 3], &[2, 3], &[1, 4], &[]]);
        let loops = nest.loops();
        let (inner, outer) = loops.around(BlockId(2)).collect_tuple().unwrap();
        assert_eq!((inner.depth, inner.preheader), (2, None));
        assert_eq!((outer.depth, outer.preheader), (1, Some(BlockId(0))));
        assert_eq!(loops.blocks(outer, &nest).collect_vec(), [1, 2, 3].map(BlockId));
    }

    #[test]
    fn a_cycle_with_two_entries_is_no_loop() {
        assert_eq!(cfg(&[&[1, 2], &[2], &[1, 3], &[]]).loops().iter().count(), 0);
    }
}
