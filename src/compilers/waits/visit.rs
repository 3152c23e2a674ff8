//! Takes the pass through each block, until the scoreboards stand still.

use itertools::Itertools;

use super::merge::Run;
use super::need::Needs;
use super::pass::{Addition, Task, WaitPass, WaitRecord};
use super::vccz::Vccz;
use super::{Need, Rules, Scoreboard};
use crate::compilers::profile::{Bug, Habit};
use crate::flow::solver::Reach;
use crate::flow::{BlockId, Draft, InstrId, Place, solver};
use crate::ir::{Instruction, Synthetic, Value};
use crate::isa::{Counter, Feature, Trait, Transfer, Wait, WaitForm};
use crate::model::WaitRule;

/// A wait for marks, and the count that it needs on a counter of transfers.
type TransferNeed = (InstrId, Transfer, u32);

/// One trip of the solver through a block.
#[derive(Clone, Debug)]
pub(crate) struct Visit {
    pub round: u32,
    pub block: BlockId,
    pub entry: Scoreboard,
    pub exit: Scoreboard,
    /// The block's waits as this visit left them, by the place that they precede.
    pub waits: Vec<(Place, Wait)>,
}

pub(crate) fn run<'f>(draft: &mut Draft<'f>, rules: Rules<'f>, task: Task<'_>) -> WaitRecord<'f> {
    WaitPass::new(draft, rules, task).solve(|pass, block, _, board| pass.visit(block, board))
}

/// The steps by which [`run`] reaches its fixed point.
pub(crate) fn visits<'f>(mut draft: Draft<'f>, rules: Rules<'f>, task: Task<'_>) -> Vec<Visit> {
    let mut all = Vec::new();
    WaitPass::new(&mut draft, rules, task).solve(|pass, block, round, board| {
        let entry = board.clone();
        pass.visit(block, board);
        let waits = pass.draft.waits_in(block);
        all.push(Visit { round, block, entry, exit: board.clone(), waits });
    });
    all
}

impl<'f> WaitPass<'_, 'f> {
    fn solve(
        mut self,
        mut visit: impl FnMut(&mut Self, BlockId, u32, &mut Scoreboard),
    ) -> WaitRecord<'f> {
        let function = self.rules.function;
        let mut initial = Scoreboard::default();
        if !function.attributes.is_entry {
            initial.assume_stores(self.rules.target);
            if self.compiles() {
                self.add_entry_waits();
            }
        }
        if self.compiles() && self.rules.follows(Habit::SparesXcntBetweenAtomics) {
            self.spare_xcnt_between_atomics();
        }
        let reach = if self.compiles() { Reach::FromEntry } else { Reach::Everywhere };
        let scoreboards = solver::solve(&function.cfg, reach, initial, |block, round, board| {
            visit(&mut self, block, round, board);
        });
        if self.compiles() {
            std::mem::take(&mut self.idle_fences).into_iter().for_each(|id| self.draft.remove(id));
            self.finish_exits();
        }
        WaitRecord { scoreboards, flushes: self.flushes.decisions, ..self.record }
    }

    fn visit(&mut self, block: BlockId, board: &mut Scoreboard) {
        let compiles = self.compiles();
        let mut vccz = Vccz::at_block_start(self.rules.target, self.rules.function.is_assembly());
        let mut lacks_entry_wait =
            !compiles && block == BlockId::ENTRY && !self.rules.function.attributes.is_entry;
        // What the previous instruction wants done before anything else runs.
        let mut carried = Vec::new();
        let (mut run, mut transfers) = (Run::new(), Vec::new());
        let mut before_terminators = true;
        let mut cursor = self.draft.first(block);
        while let Some(id) = cursor {
            let instruction = &self.draft[id];
            let is_mode_switch =
                lacks_entry_wait && instruction.is(Trait::SetPriority | Trait::SetReg);
            if self.joins_run(instruction) {
                run.push(id);
            } else if self.rules.has_marks
                && self.passes_mark(board, id, &mut carried, &mut transfers)
            {
                // Its waits go with those of the next instruction.
            } else if run.is_empty()
                && carried.is_empty()
                && transfers.is_empty()
                && !lacks_entry_wait
                && self.rules.is_unaffected(board, instruction)
            {
                vccz.step(id, instruction, board, self.rules.target);
            } else if !instruction.is(Trait::Meta)
                && (compiles || !(instruction.is_filler() || is_mode_switch))
            {
                let is_first_terminator =
                    instruction.is(Trait::Terminator) && std::mem::take(&mut before_terminators);
                let mut needs = self.rules.needs_of(board, self.draft, &mut self.scalar_loads, id);
                needs.append(&mut carried);
                if std::mem::take(&mut lacks_entry_wait) {
                    needs.extend(self.entry_needs(id));
                }
                if is_first_terminator {
                    needs.extend(self.flushes.needs(&self.rules, self.draft, board, block));
                }
                if self.draft[id].is(Trait::EndProgram) {
                    self.note_program_end(board, id);
                }
                self.settle(board, &run, Place::Before(id), needs);
                self.wait_for_transfers(Place::Before(id), std::mem::take(&mut transfers));
                run.clear();
                self.refresh_vccz(&mut vccz, board, id);
                self.rules.issue(board, self.draft, id);
                carried = self.follow_up(board, id);
            }
            cursor = self.draft.next(id);
        }
        if before_terminators {
            carried.extend(self.flushes.needs(&self.rules, self.draft, board, block));
        }
        self.settle(board, &run, Place::End(block), carried);
        self.wait_for_transfers(Place::End(block), transfers);
    }

    /// Takes in a mark, a wait for marks, or what the pass has put in for one. False for all else.
    fn passes_mark(
        &self,
        board: &mut Scoreboard,
        id: InstrId,
        carried: &mut Vec<Need>,
        transfers: &mut Vec<TransferNeed>,
    ) -> bool {
        let instruction = &self.draft[id];
        if instruction.is(Trait::AsyncMark) {
            board.marks.close();
        } else if instruction.is(Trait::AsyncMarkWait) {
            let kept = instruction.value_at(0).and_then(Value::constant).unwrap_or(0);
            let mut needs = Needs::new(self.rules.target, id);
            let only_one = self.rules.has(Bug::EarlierMarksForgotten);
            for (counter, count) in board.marks.finish(kept as usize, only_one) {
                match counter {
                    Some(transfer) => transfers.push((id, transfer, count)),
                    None => needs.older_load(board, count, WaitRule::AsyncMark),
                }
                board.marks.retire(counter, count);
            }
            carried.append(&mut needs.list);
        }
        instruction.is(Trait::AsyncMark | Trait::AsyncMarkWait)
            || (self.draft.is_inserted(id) && instruction.wait_form() == Some(WaitForm::Transfers))
    }

    /// One from an earlier round is only ever tightened.
    fn wait_for_transfers(&mut self, place: Place, needs: Vec<TransferNeed>) {
        for (mark, transfer, count) in
            needs.into_iter().filter(|_| matches!(self.task, Task::Compile))
        {
            let wait = Synthetic::TransferWait(transfer, count);
            let new = || self.draft.insert(place, wait);
            let id = *self.transfer_waits.entry((mark, transfer)).or_insert_with(new);
            if self.draft[id].wait_for(transfer) > Some(count) {
                self.draft.replace(id, wait);
            }
            self.record.additions.insert(id, Addition { rule: WaitRule::AsyncMark, cause: None });
        }
    }

    /// Each atomic comes with a soft wait for xcnt. Until a plain access to memory, one is enough.
    fn spare_xcnt_between_atomics(&mut self) {
        let (function, rules) = (self.rules.function, self.rules);
        for block in function.block_ids().filter(|_| rules.target.has(Feature::WaitXcnt)) {
            let mut has_waited = false;
            for (before, id) in function[block].instructions.clone().map(InstrId).tuple_windows() {
                let [wait, access] = [before, id].map(|it| &function.instructions[it.index()]);
                let is_xcnt =
                    wait.is(Trait::Soft) && wait.wait_form() == Some(WaitForm::Single(Counter::X));
                if access.is(Trait::Load) != access.is(Trait::Store) {
                    has_waited &= access.is(Trait::Ds) || rules.reaches_lds(access);
                } else if is_xcnt
                    && access.is(Trait::Load)
                    && std::mem::replace(&mut has_waited, true)
                {
                    self.draft.remove(before);
                }
            }
        }
    }

    /// Whether this is a wait that the pass takes into account.
    fn joins_run(&self, instruction: &Instruction) -> bool {
        let Some(form) = instruction.wait_form() else { return false };
        let llvm_reads = match form {
            WaitForm::WithRegister(counter) => counter == Counter::Store,
            WaitForm::Depctr => self.rules.expert,
            WaitForm::Idle | WaitForm::Transfers => false,
            _ => true,
        };
        instruction.wait(self.rules.target).is_some() && (llvm_reads || !self.compiles())
    }

    fn refresh_vccz(&mut self, vccz: &mut Vccz, board: &Scoreboard, id: InstrId) {
        if let Vccz::Doubtful(cause) = *vccz
            && self.draft[id].is(Trait::VcczBranch)
            && self.may_add(WaitRule::VcczRefresh, id)
        {
            self.add_other(Place::Before(id), Synthetic::RefreshVccz, WaitRule::VcczRefresh, cause);
            *vccz = Vccz::Sound;
        }
        vccz.step(id, &self.draft[id], board, self.rules.target);
    }

    /// Handles the waits that must follow `id`. A compiler adds them at once; otherwise they
    /// are returned, as the file may have them already.
    fn follow_up(&mut self, board: &mut Scoreboard, id: InstrId) -> Vec<Need> {
        let mut needs = Needs::new(self.rules.target, id);
        if !self.draft[id].is(Trait::Load | Trait::Store | Trait::AlwaysGds) {
            return needs.list;
        }
        self.rules.needs_after(board, &self.draft[id], &mut needs);
        needs.list.retain(|need| board.brackets[need.counter].pending() > 0);
        if needs.list.is_empty() || !self.compiles() {
            return needs.list;
        }
        let place = self.draft.after(id);
        self.settle(board, &Run::new(), place, needs.list);
        if self.draft[id].is(Trait::AlwaysGds) && self.ends_program(place) {
            self.add_other(place, Synthetic::Nop(1), WaitRule::GdsComplete, Some(id));
        }
        Vec::new()
    }

    fn ends_program(&self, place: Place) -> bool {
        let next = self.draft.onwards(place).find(|next| !self.draft[*next].is(Trait::Meta));
        next.is_some_and(|next| self.draft[next].is(Trait::EndProgram))
    }
}
