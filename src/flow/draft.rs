//! A function as the passes have edited it so far. The function itself never changes.

use std::ops::Index;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{BlockId, Function, InstrId};
use crate::ir::{Instruction, Patch, Syntax, Synthetic};
use crate::isa::{Counter, Role, Target, Trait, Wait};
use crate::syntax::mir::named_counts;
use crate::syntax::{patched, spell};

/// A gap between instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Before(InstrId),
    End(BlockId),
}

/// How an instruction differs from the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Inserted(Synthetic),
    /// Takes the place of the file's instruction.
    Replaced(Synthetic),
    Patched(Vec<Patch>),
}

/// What the values of registers prove of an instruction that seems to come too early. More waits
/// leave that true, and fewer may not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    /// No run takes a path on which it does.
    Impossible,
    /// It never touches a lane that is pending.
    OtherLanes,
    /// It does touch one, although the lane mask has changed.
    SameLanes,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    block: BlockId,
    previous: Option<InstrId>,
    next: Option<InstrId>,
    removed: bool,
    /// Index into `Draft::changed`.
    change: Option<u32>,
}

/// Each block is a linked list, so that an edit costs the same in any size of block and an
/// [`InstrId`] stays valid through every edit.
#[derive(Clone, Debug)]
pub(crate) struct Draft<'f> {
    pub function: &'f Function,
    pub rulings: Arc<FxHashMap<InstrId, Ruling>>,
    /// Whether MIR's waits are spelt as LLVM 23 has them, which LLVM 22 cannot read.
    pub names_counts: bool,
    links: Vec<Link>,
    /// The first and last instruction of each block.
    ends: Vec<(Option<InstrId>, Option<InstrId>)>,
    changed: Vec<(Instruction, Change)>,
}

impl<'f> Draft<'f> {
    pub fn new(function: &'f Function) -> Self {
        let mut links = Vec::with_capacity(function.instructions.len() * 9 / 8);
        let mut ends = Vec::with_capacity(function.blocks.len());
        for block in function.block_ids() {
            let range = function[block].instructions.clone();
            let inside = |id: u32| range.contains(&id).then_some(InstrId(id));
            links.extend(range.clone().map(|id| Link {
                block,
                previous: inside(id.wrapping_sub(1)),
                next: inside(id + 1),
                removed: false,
                change: None,
            }));
            ends.push((inside(range.start), inside(range.end.wrapping_sub(1))));
        }
        let names_counts = function.listing.llvm_release >= Some(23);
        Self { function, rulings: Arc::default(), names_counts, links, ends, changed: Vec::new() }
    }

    /// Whether values prove that it needs no further wait.
    pub fn is_cleared(&self, id: InstrId) -> bool {
        self.rulings.get(&id).is_some_and(|ruling| *ruling != Ruling::SameLanes)
    }

    pub fn target(&self) -> &'f Target {
        &self.function.target
    }

    /// One more than the largest [`InstrId`] in use.
    pub fn id_count(&self) -> usize {
        self.links.len()
    }

    pub fn first(&self, block: BlockId) -> Option<InstrId> {
        self.ends[block.index()].0
    }

    pub fn last(&self, block: BlockId) -> Option<InstrId> {
        self.ends[block.index()].1
    }

    /// The next instruction in the same block.
    pub fn next(&self, id: InstrId) -> Option<InstrId> {
        self.links[id.index()].next
    }

    /// The previous instruction in the same block.
    pub fn previous(&self, id: InstrId) -> Option<InstrId> {
        self.links[id.index()].previous
    }

    pub fn block_of(&self, id: InstrId) -> BlockId {
        self.links[id.index()].block
    }

    pub fn start(&self, block: BlockId) -> Place {
        self.first(block).map_or(Place::End(block), Place::Before)
    }

    pub fn after(&self, id: InstrId) -> Place {
        self.next(id).map_or(Place::End(self.block_of(id)), Place::Before)
    }

    pub fn block(&self, block: BlockId) -> impl Iterator<Item = InstrId> + Clone {
        self.following(self.start(block))
    }

    /// Every instruction, in layout order.
    pub fn ids(&self) -> impl Iterator<Item = InstrId> + Clone {
        self.function.block_ids().flat_map(|block| self.block(block))
    }

    /// From `place` to the end of its block.
    pub fn following(&self, place: Place) -> impl Iterator<Item = InstrId> + Clone {
        std::iter::successors(self.neighbours(place).1, |id| self.next(*id))
    }

    /// From `place` to the end of the function, in layout order.
    pub fn onwards(&self, place: Place) -> impl Iterator<Item = InstrId> {
        let later_blocks = (self.block_at(place).0 + 1..self.ends.len() as u32).map(BlockId);
        self.following(place).chain(later_blocks.flat_map(|block| self.block(block)))
    }

    /// From `place` back to the start of its block.
    pub fn preceding(&self, place: Place) -> impl Iterator<Item = InstrId> + Clone {
        std::iter::successors(self.neighbours(place).0, |id| self.previous(*id))
    }

    pub fn block_at(&self, place: Place) -> BlockId {
        match place {
            Place::Before(id) => self.block_of(id),
            Place::End(block) => block,
        }
    }

    fn neighbours(&self, place: Place) -> (Option<InstrId>, Option<InstrId>) {
        match place {
            Place::Before(id) => (self.previous(id), Some(id)),
            Place::End(block) => (self.last(block), None),
        }
    }

    /// `None` for an instruction that stands as in the file.
    pub fn change(&self, id: InstrId) -> Option<&Change> {
        self.links[id.index()].change.map(|index| &self.changed[index as usize].1)
    }

    /// An instruction as it would stand in the output.
    pub fn text(&self, id: InstrId) -> String {
        let original = || self.function.listing.text_of(self[id].origin).into();
        self.change(id).map_or_else(original, |change| self.text_of_change(id, change))
    }

    /// What this change to, or before, an instruction would look like.
    pub fn text_of_change(&self, id: InstrId, change: &Change) -> String {
        let (listing, target) = (&self.function.listing, self.target());
        match change {
            Change::Inserted(new) | Change::Replaced(new) => {
                let has_names = self.names_counts && listing.syntax == Syntax::Mir;
                let named = has_names.then(|| named_counts::spell(*new, target)).flatten();
                named.unwrap_or_else(|| spell(*new, listing.syntax, target))
            }
            Change::Patched(patches) => {
                let original = listing.text_of(self[id].origin).into();
                patches.iter().fold(original, |text: String, patch| {
                    patched(&text, listing.syntax, &self[id], *patch, target)
                })
            }
        }
    }

    pub fn is_inserted(&self, id: InstrId) -> bool {
        id.index() >= self.function.instructions.len()
    }

    pub fn is_removed(&self, id: InstrId) -> bool {
        self.links[id.index()].removed
    }

    pub fn is_edited(&self) -> bool {
        !self.changed.is_empty() || self.links.iter().any(|link| link.removed)
    }

    /// The new instruction joins the bundle that it lands in, and shares the origin of the
    /// instruction that it goes before, or else of the one that it follows.
    pub fn insert(&mut self, place: Place, synthetic: Synthetic) -> InstrId {
        let (block, (previous, next)) = (self.block_at(place), self.neighbours(place));
        let origin =
            next.or(previous).map_or(self.function[block].origin, |beside| self[beside].origin);
        let id = InstrId(self.links.len() as u32);
        self.links.push(Link { block, previous, next, removed: false, change: None });
        *self.forward_link(block, previous) = Some(id);
        *self.backward_link(block, next) = Some(id);
        let mut instruction = synthetic.instruction(self.target(), origin);
        if next.is_some_and(|next| self[next].is(Trait::Bundled)) {
            instruction.mark(Trait::Bundled);
        }
        self.record(id, instruction, Change::Inserted(synthetic));
        id
    }

    /// Does nothing if the instruction already is `synthetic`.
    pub fn replace(&mut self, id: InstrId, synthetic: Synthetic) {
        let old = &self[id];
        let mut new = synthetic.instruction(self.target(), old.origin);
        if new.opcode != old.opcode || new.immediate() != old.immediate() {
            new.mark(old.traits() & (Trait::Bundled | Trait::FromInlineAsm));
            let change = if self.is_inserted(id) { Change::Inserted } else { Change::Replaced };
            self.record(id, new, change(synthetic));
        }
    }

    /// Changes an operand of an instruction from the file.
    pub fn patch(&mut self, id: InstrId, patch: Patch) {
        let mut instruction = self[id].clone();
        match patch {
            Patch::Field(role, value) if instruction.field(role) == Some(value) => return,
            Patch::Field(role, value) => instruction.set_field(role, value.into()),
            Patch::Register(role, register) => {
                instruction.operands.rename(|operand| (operand.role == role).then_some(register));
            }
        }
        let mut patches = match self.change(id) {
            Some(Change::Patched(earlier)) => earlier.clone(),
            _ => Vec::new(),
        };
        patches.retain(|earlier| earlier.role() != patch.role());
        patches.push(patch);
        self.record(id, instruction, Change::Patched(patches));
    }

    /// Makes a change to, or before, an instruction.
    pub fn apply(&mut self, id: InstrId, change: &Change) {
        match change {
            Change::Inserted(new) => _ = self.insert(self.ahead_of_hints(Place::Before(id)), *new),
            Change::Replaced(new) => self.replace(id, *new),
            Change::Patched(patches) => patches.iter().for_each(|patch| self.patch(id, *patch)),
        }
    }

    /// Puts these in the place of an instruction.
    pub fn substitute(&mut self, id: InstrId, changes: &[Change]) {
        let is_patched = changes.iter().any(|it| matches!(it, Change::Patched(_)));
        for (change, number) in changes.iter().zip(1..) {
            match change {
                Change::Patched(_) => self.apply(id, change),
                Change::Inserted(new) | Change::Replaced(new)
                    if number == changes.len() && !is_patched =>
                {
                    self.replace(id, *new)
                }
                Change::Inserted(new) | Change::Replaced(new) => {
                    _ = self.insert(Place::Before(id), *new)
                }
            }
        }
        if changes.is_empty() {
            self.remove(id);
        }
    }

    pub fn remove(&mut self, id: InstrId) {
        let Link { block, previous, next, .. } = self.links[id.index()];
        *self.forward_link(block, previous) = next;
        *self.backward_link(block, next) = previous;
        self.links[id.index()].removed = true;
    }

    /// `place`, moved before any clause or delay hint that belongs to the instruction after it.
    pub fn ahead_of_hints(&self, place: Place) -> Place {
        let hints =
            self.preceding(place).take_while(|id| self[*id].is(Trait::Clause | Trait::DelayAlu));
        hints.last().map_or(place, Place::Before)
    }

    /// Lowers the counts of these waits to those of `wanted`, and returns the counts that none of
    /// them has a field for. A wait that limits a counter already is the first to take its count.
    pub fn tighten_waits(&mut self, waits: &[InstrId], mut wanted: Wait) -> Wait {
        let target = self.target();
        for (takes_new_counters, &id) in [false, true].into_iter().cartesian_product(waits) {
            if wanted.is_empty() {
                break;
            }
            let (Some(form), Some(present)) = (self[id].wait_form(), self[id].wait(target)) else {
                continue;
            };
            let limited = present.effective(target);
            let carried = Counter::all()
                .filter(|counter| form.carries(*counter, target) && !form.is_obsolete(target))
                .filter(|counter| takes_new_counters || limited.get(*counter).is_some());
            let share: Wait =
                carried.filter_map(|counter| Some((counter, wanted.take(counter)?))).collect();
            if !share.is_empty() {
                let constant = form.encode_into(self[id].immediate(), present.and(share), target);
                self.replace(id, Synthetic::Wait(form, constant));
            }
        }
        wanted
    }

    /// Makes sure that `wait` has been waited for just before `consumer`, adding as little as it can.
    pub fn require_wait(&mut self, consumer: InstrId, wait: Wait) {
        let is_idle = |id: &InstrId| {
            self[*id].wait_form().is_some() || self[*id].is_filler() || self[*id].is(Trait::Meta)
        };
        let run: Vec<InstrId> =
            self.preceding(Place::Before(consumer)).take_while(is_idle).collect();
        let rest = self.tighten_waits(&run, wait);
        self.add_wait(Place::Before(consumer), rest);
    }

    /// Adds instructions for `wait`, using the next instruction's own wait field if it has one.
    /// Returns the instructions that carry the wait.
    pub fn add_wait(&mut self, place: Place, mut wait: Wait) -> SmallVec<[InstrId; 4]> {
        let mut carriers = SmallVec::new();
        if wait.is_empty() {
            return carriers;
        }
        if let Place::Before(next) = place
            && let Some(built_in) = self[next].field(Role::WaitExp)
            && let Some(count) = wait.take(Counter::Export)
        {
            self.patch(next, Patch::Field(Role::WaitExp, built_in.min(count)));
            carriers.push(next);
        }
        let place = self.ahead_of_hints(place);
        carriers.extend(Synthetic::waits(wait, self.target()).map(|each| self.insert(place, each)));
        carriers
    }

    /// The waits of a block, each run of them as one, by the place that it precedes.
    pub fn waits_in(&self, block: BlockId) -> Vec<(Place, Wait)> {
        let mut runs: Vec<(Place, Wait)> = Vec::new();
        for id in self.block(block) {
            let Some(wait) = self[id].wait(self.target()) else { continue };
            let earlier =
                runs.pop_if(|(place, _)| *place == Place::Before(id)).map(|(_, wait)| wait);
            runs.push((
                self.after(id),
                wait.effective(self.target()).and(earlier.unwrap_or_default()),
            ));
        }
        runs
    }

    /// Moves an instruction of the file, as a text can have it: it goes, and a copy is inserted.
    pub fn relocate(&mut self, id: InstrId, place: Place) {
        let (copy, instruction) = (self.insert(place, Synthetic::Nop(1)), self[id].clone());
        self.record(
            copy,
            instruction,
            self.change(id).cloned().unwrap_or(Change::Patched(Vec::new())),
        );
        self.remove(id);
    }

    /// Puts a removed instruction back, directly before `place`.
    pub fn restore(&mut self, id: InstrId, place: Place) {
        let (block, (previous, next)) = (self.block_at(place), self.neighbours(place));
        self.links[id.index()] = Link { previous, next, removed: false, ..self.links[id.index()] };
        *self.forward_link(block, previous) = Some(id);
        *self.backward_link(block, next) = Some(id);
    }

    fn record(&mut self, id: InstrId, instruction: Instruction, change: Change) {
        self.links[id.index()].change = Some(self.changed.len() as u32);
        self.changed.push((instruction, change));
    }

    fn forward_link(&mut self, block: BlockId, from: Option<InstrId>) -> &mut Option<InstrId> {
        match from {
            Some(id) => &mut self.links[id.index()].next,
            None => &mut self.ends[block.index()].0,
        }
    }

    fn backward_link(&mut self, block: BlockId, from: Option<InstrId>) -> &mut Option<InstrId> {
        match from {
            Some(id) => &mut self.links[id.index()].previous,
            None => &mut self.ends[block.index()].1,
        }
    }
}

impl Index<InstrId> for Draft<'_> {
    type Output = Instruction;

    fn index(&self, id: InstrId) -> &Instruction {
        match self.links[id.index()].change {
            Some(index) => &self.changed[index as usize].0,
            None => &self.function.instructions[id.index()],
        }
    }
}
