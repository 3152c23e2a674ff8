//! Clauses and delay hints count the instructions that follow them. Their counts must follow the
//! edits.

use rustc_hash::FxHashMap;

use crate::flow::{Draft, InstrId};
use crate::ir::{Syntax, Synthetic};
use crate::isa::{Feature, Trait};
use crate::syntax::assembly::control::NAMES;
use crate::syntax::spell;

/// The new text of instructions from the file; `None` for one that has to go.
pub(super) type Repairs = FxHashMap<InstrId, Option<String>>;

pub(super) fn repairs(draft: &Draft<'_>) -> Repairs {
    let mut repairer = Repairer { draft, repairs: Repairs::default() };
    let originals = || draft.ids().filter(|id| !draft.is_inserted(*id));
    // These come first, since dropping a clause moves what follows it.
    originals().filter(|id| draft[*id].is(Trait::Clause)).for_each(|id| repairer.clause(id));
    originals().filter(|id| draft[*id].is(Trait::DelayAlu)).for_each(|id| repairer.delay_hint(id));
    repairer.repairs
}

struct Repairer<'a> {
    draft: &'a Draft<'a>,
    repairs: Repairs,
}

impl Repairer<'_> {
    /// The instruction that stands so many places after `id` in the file.
    fn later(&self, id: InstrId, places: u32) -> Option<InstrId> {
        let end = self.draft.function[self.draft.block_of(id)].instructions.end;
        Some(InstrId(id.0 + places)).filter(|later| later.0 < end)
    }

    fn after(&self, id: InstrId) -> impl Iterator<Item = InstrId> {
        let is_kept = |each: &InstrId| self.repairs.get(each).is_none_or(Option::is_some);
        self.draft.following(self.draft.after(id)).filter(is_kept)
    }

    fn set_operands(&mut self, id: InstrId, operands: &str) {
        let text = self.draft.text(id);
        let mnemonic = text.split_ascii_whitespace().next().unwrap_or_default();
        self.repairs.insert(id, Some(format!("{mnemonic} {operands}")));
    }

    /// A clause cannot hold a wait, so it ends before whatever is inserted into it.
    fn clause(&mut self, id: InstrId) {
        const LENGTH_BITS: u32 = 63;
        let (draft, constant) = (self.draft, self.draft[id].immediate());
        let length = (constant & LENGTH_BITS) + 1;
        let members = id.0 + 1..=id.0 + length;
        let in_block = (1..=length).filter_map(|places| self.later(id, places)).count() as u32;
        let is_member = |each: &InstrId| !draft.is_inserted(*each) && members.contains(&each.0);
        let kept = self.after(id).take_while(is_member).count() as u32;
        if kept == in_block {
            return;
        }
        if kept > 1 {
            self.set_operands(id, &format!("{:#x}", constant & !LENGTH_BITS | (kept - 1)));
        } else {
            // On these chips the clause itself may be what keeps two accesses apart.
            let separates = draft.target().has(Feature::NsaToVmemBug);
            let nop = separates.then(|| spell(Synthetic::Nop(1), Syntax::Assembly, draft.target()));
            self.repairs.insert(id, nop);
        }
    }

    /// The hint's second half is for the instruction so many places after the next.
    fn delay_hint(&mut self, id: InstrId) {
        let constant = self.draft[id].immediate() as usize;
        let (first, skip, second) = (constant & 15, constant >> 4 & 7, constant >> 7 & 15);
        let Some(meant) = self.later(id, 1 + skip as u32).filter(|_| second != 0) else { return };
        let reach = self.after(id).take(NAMES.skips.len()).position(|each| each == meant);
        if reach == Some(skip) {
            return;
        }
        let delay =
            |index: usize| NAMES.delays.get(index).map_or(index.to_string(), |name| (*name).into());
        let second_half = reach
            .map(|skip| format!(" | instskip({}) | instid1({})", NAMES.skips[skip], delay(second)));
        self.set_operands(
            id,
            &format!("instid0({}){}", delay(first), second_half.unwrap_or_default()),
        );
    }
}
