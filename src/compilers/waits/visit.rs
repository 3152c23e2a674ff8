//! Takes the pass through each block, until the scoreboards stand still.

use super::merge::Run;
use super::need::Needs;
use super::pass::{Task, WaitPass, WaitRecord};
use super::vccz::Vccz;
use super::{Need, Rules, Scoreboard};
use crate::flow::solver::Reach;
use crate::flow::{BlockId, Draft, InstrId, Place, solver};
use crate::ir::{Instruction, Synthetic};
use crate::isa::{Counter, Trait, Wait, WaitForm};
use crate::model::WaitRule;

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
        let reach = if self.compiles() { Reach::FromEntry } else { Reach::Everywhere };
        let scoreboards = solver::solve(&function.cfg, reach, initial, |block, round, board| {
            visit(&mut self, block, round, board);
        });
        if self.compiles() {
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
        let mut run = Run::new();
        let mut before_terminators = true;
        let mut cursor = self.draft.first(block);
        while let Some(id) = cursor {
            let instruction = &self.draft[id];
            let is_mode_switch =
                lacks_entry_wait && instruction.is(Trait::SetPriority | Trait::SetReg);
            if self.joins_run(instruction) {
                run.push(id);
            } else if run.is_empty()
                && carried.is_empty()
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
