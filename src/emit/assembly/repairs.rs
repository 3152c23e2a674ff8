//! Some instructions count what follows them: clauses, delay hints, numeric branches and offsets
//! from the program counter. Their counts must follow the edits.

use rustc_hash::FxHashMap;

use super::operands::{cut, replaced, with_added};
use crate::analysis::{Change, Draft};
use crate::emit::{spell, text_of};
use crate::isa::{Feature, Register, Role, Trait};
use crate::load::assembly::fields::NAMES;
use crate::load::assembly::operands::{Argument, Item};
use crate::program::{BlockId, InstrId, Syntax, Synthetic};

/// The size of a wait or a NOP, which is all that the passes ever remove or replace.
const WORD: i64 = 4;

/// How far an `s_getpc` can be from the additions that use its result.
const ADDRESS_ARITHMETIC: usize = 16;

/// The new text of instructions from the file; `None` for one that has to go.
pub(super) type Repairs = FxHashMap<InstrId, Option<String>>;

pub(super) fn of(draft: &Draft<'_>) -> Repairs {
    let mut repairer = Repairer {
        draft,
        repairs: Repairs::default(),
        shifts: Vec::new(),
        block_shifts: Vec::new(),
    };
    let originals = || draft.ids().filter(|id| !draft.is_inserted(*id));
    // These come first, since dropping a clause moves what follows it.
    originals().filter(|id| draft[*id].is(Trait::Clause)).for_each(|id| repairer.clause(id));
    originals().filter(|id| draft[*id].is(Trait::DelayAlu)).for_each(|id| repairer.delay_hint(id));
    repairer.measure();
    for id in originals() {
        if draft[id].is(Trait::GetPc) {
            repairer.address_arithmetic(id);
        } else if draft[id].is(Trait::Branch) && draft[id].register(Role::Src0).is_none() {
            repairer.branch(id);
        }
    }
    repairer.repairs
}

struct Repairer<'a> {
    draft: &'a Draft<'a>,
    repairs: Repairs,
    /// By how many bytes each instruction of the file has moved.
    shifts: Vec<i64>,
    /// Likewise for the start of each block.
    block_shifts: Vec<i64>,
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
        let text = text_of(self.draft, id);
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

    fn measure(&mut self) {
        let (draft, mut shift) = (self.draft, 0);
        for block in draft.function.block_ids() {
            self.block_shifts.push(shift);
            let mut current = draft.block(block).peekable();
            for original in draft.function[block].instructions.clone().map(InstrId) {
                if draft.is_removed(original) {
                    self.shifts.push(shift);
                    shift -= WORD;
                    continue;
                }
                shift += current
                    .by_ref()
                    .take_while(|id| *id != original)
                    .map(|id| growth(draft, id))
                    .sum::<i64>();
                self.shifts.push(shift);
                shift += if self.repairs.get(&original) == Some(&None) {
                    -WORD
                } else {
                    growth(draft, original)
                };
            }
            shift += current.map(|id| growth(draft, id)).sum::<i64>();
        }
    }

    /// Where a jump leads, if that is within the function.
    fn destination(&self, jump: InstrId) -> Option<BlockId> {
        self.draft.function.cfg.successors(self.draft.block_of(jump)).next()
    }

    fn names_block(&self, argument: &Argument<'_>, block: BlockId) -> bool {
        let label = self.draft.function[block].label.as_deref();
        let text = argument.text.trim_matches(['(', ')', '"']);
        label.is_some_and(|label| text == label || text.strip_suffix(['b', 'f']) == Some(label))
    }

    fn branch(&mut self, id: InstrId) {
        let Some(goal) = self.destination(id) else { return };
        let bytes = self.block_shifts[goal.index()] - self.shifts[id.index()];
        let text = text_of(self.draft, id);
        let Some(offset) = cut(&text).arguments.pop().filter(|_| bytes != 0) else { return };
        let is_long = self.draft[id].is(Trait::SetPc);
        let new = match offset.item {
            Item::Number(Ok(old)) if is_long => (i64::from(old as i32) + bytes).to_string(),
            // Disassemblers print a negative offset as 16 bits without a sign.
            Item::Number(Ok(old)) if old > i16::MAX.into() => {
                ((old + bytes / WORD) as u16).to_string()
            }
            Item::Number(Ok(old)) => (old + bytes / WORD).to_string(),
            // The assembler sees to labels.
            _ if is_long || self.names_block(&offset, goal) => {
                return;
            }
            _ => with_added(offset.text, bytes / WORD),
        };
        self.repairs.insert(id, Some(replaced(&text, offset.text, &new)));
    }

    /// The linker counts a symbol's distance from where it is used, and the code makes up for the
    /// way from there back to the `s_getpc`.
    fn address_arithmetic(&mut self, getpc: InstrId) {
        let draft = self.draft;
        let Some(address) = draft[getpc].results().next() else { return };
        let later = (1..ADDRESS_ARITHMETIC as u32).filter_map(|places| self.later(getpc, places));
        let steps: Vec<InstrId> = later
            .take_while(|id| !draft[*id].is(Trait::GetPc) || !draft[*id].writes(address))
            .collect();
        let jump =
            steps.last().filter(|id| draft[**id].is(Trait::SetPc) && draft[**id].reads(address));
        let mut goal = jump.and_then(|jump| self.destination(*jump));
        let start = self.shifts[getpc.index()];
        for id in
            steps.into_iter().filter(|id| draft[*id].is(Trait::Salu) && !draft.is_removed(*id))
        {
            let text = text_of(draft, id);
            let adds_to = |part: Register| draft[id].reads(part);
            for argument in cut(&text).arguments.iter().skip(1) {
                let moved = self.shifts[id.index()] - start;
                let is_relative =
                    argument.text.contains("@rel") || argument.text.contains("@gotpcrel");
                let more = match (argument.item, goal) {
                    _ if is_relative && adds_to(address) => moved,
                    (Item::Word, Some(block)) if self.names_block(argument, block) => moved,
                    (Item::Number(Ok(_)), Some(block)) if adds_to(address.low()) => {
                        self.block_shifts[block.index()] - start
                    }
                    // A difference of labels, which the assembler sees to.
                    (Item::Number(Err(_)), _) => 0,
                    _ => continue,
                };
                if more != 0 {
                    let new = with_added(argument.text, more);
                    self.repairs.insert(id, Some(replaced(&text, argument.text, &new)));
                }
                goal = None;
            }
        }
    }
}

/// How many bytes an edit has added here.
fn growth(draft: &Draft<'_>, id: InstrId) -> i64 {
    match draft.change(id) {
        Some(Change::Inserted(new)) => new.bytes().into(),
        Some(Change::Replaced(new)) => i64::from(new.bytes()) - WORD,
        _ => 0,
    }
}
