//! Which vector registers may still be read, at the start of each block.

use super::digest::keeps_part;
use super::relevance::under_first_mask;
use super::state::{Slots, VECTORS};
use crate::flow::{BlockId, Draft, Place};
use crate::isa::{Register, Trait};

/// What becomes of a register's value from the start of a block on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Read,
    /// Some later block may read it.
    Open,
    Unread,
}

pub(crate) struct Fates {
    /// By block: those that it reads before it writes them, and those that it or a later one may.
    read: Vec<Slots>,
    live: Vec<Slots>,
}

impl Fates {
    pub fn of(draft: &Draft<'_>) -> Self {
        let (cfg, is_whole) = (&draft.function.cfg, under_first_mask(draft));
        let (mut read, mut written) =
            (vec![Slots::default(); cfg.len()], vec![Slots::default(); cfg.len()]);
        for &block in cfg.order() {
            let (read, written) = (&mut read[block.index()], &mut written[block.index()]);
            for id in draft.preceding(Place::End(block)) {
                let instruction = &draft[id];
                if is_whole[id.index()]
                    && !keeps_part(instruction)
                    && !instruction.is(Trait::WriteLane)
                {
                    for slots in
                        instruction.results().filter(|it| it.is_vector()).map(Register::dword_range)
                    {
                        read.set(slots.clone(), false);
                        written.set(slots, true);
                    }
                }
                instruction.sources().for_each(|source| read.set(source.dword_range(), true));
                // A caller, or an index in M0, may read any.
                let is_indexed = instruction.is(Trait::Valu) && instruction.reads(Register::M0);
                if (is_indexed || instruction.is(Trait::Return))
                    && !instruction.is(Trait::EndProgram | Trait::LdsDma)
                {
                    read.set(VECTORS, true);
                }
            }
        }
        let (mut live, mut is_settled) = (read.clone(), false);
        while !std::mem::replace(&mut is_settled, true) {
            for &block in cfg.order().iter().rev() {
                let mut own = read[block.index()];
                cfg.successors(block)
                    .for_each(|next| own.add(&live[next.index()].without(&written[block.index()])));
                is_settled &= std::mem::replace(&mut live[block.index()], own) == own;
            }
        }
        Self { read, live }
    }

    pub fn of_register(&self, register: Register, block: BlockId) -> Fate {
        let has = |all: &[Slots]| register.dword_range().any(|slot| all[block.index()].has(slot));
        match (has(&self.read), has(&self.live)) {
            (true, _) => Fate::Read,
            (_, true) => Fate::Open,
            _ => Fate::Unread,
        }
    }
}
