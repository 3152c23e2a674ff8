//! The wait insertion pass, deciding as LLVM 22's `si-insert-waitcnts` does.
//!
//! For each instruction, `demands` asks the [`Scoreboard`] what must have finished, `merge` meets
//! those needs with waits, and `issue` scores the instruction's own events. Waits placed in one
//! round of the fixed point stay for the later ones.

mod boundaries;
mod demands;
mod event;
mod flush;
mod issue;
mod loop_code;
mod merge;
mod need;
mod scoreboard;
mod vccz;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use self::demands::ScalarLoads;
pub(crate) use self::event::{Event, LoadClass};
pub(crate) use self::flush::{FlushDecision, LoadedRead, Refusal};
use self::loop_code::LoopCode;
use self::merge::Run;
use self::need::Needs;
pub(crate) use self::need::{Basis, Need, wait_for};
pub(crate) use self::scoreboard::{Score, Scoreboard};
use self::vccz::Vccz;
use crate::engine::{Policy, Settings};
use crate::flow::solver::{Reach, Solution};
use crate::flow::{BlockId, Draft, Function, InstrId, Place, solver};
use crate::ir::{Instruction, Synthetic};
use crate::isa::{Counter, Register, Target, Trait, Wait, WaitForm};
use crate::model::WaitRule;

/// How freely the pass may edit.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mode<'a> {
    /// As the compiler: merge, weaken and drop waits, and add what belongs at entries and exits.
    Compile,
    /// Add what is missing and touch nothing else. With a set, add only for those instructions and
    /// assume the worst of what assembly cannot show; without one, assume the best.
    Amend(Option<&'a FxHashSet<InstrId>>),
}

/// The rules of the pass as they apply to one function.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Model<'f> {
    function: &'f Function,
    target: &'f Target,
    settings: Settings,
    unoptimised: bool,
    expert: bool,
    /// Assume the best of what assembly cannot show.
    lenient: bool,
}

impl<'f> Model<'f> {
    fn new(function: &'f Function, settings: Settings, mode: Mode<'_>) -> Self {
        let switches_on = |each: &Instruction| {
            each.is(Trait::SetReg) && each.immediate() == Synthetic::SCHEDULING_MODE
        };
        let is_text = function.is_assembly();
        let expert = function.target.has_split_counters()
            && (settings.expert_scheduling
                || function.attributes.get("amdgpu-expert-scheduling-mode") == Some("true")
                || (is_text && function.instructions.iter().any(switches_on)));
        Self {
            function,
            target: &function.target,
            settings,
            unoptimised: settings.unoptimised || function.attributes.unoptimised,
            expert,
            lenient: is_text && matches!(mode, Mode::Amend(None)),
        }
    }

    /// A wait for everything that can write a register.
    fn drain(&self) -> Wait {
        let is_drained = |counter: &Counter| match counter {
            Counter::Store | Counter::X => false,
            Counter::VaVdst | Counter::VmVsrc => self.expert,
            _ => counter.exists_on(self.target),
        };
        Counter::all().filter(is_drained).map(|counter| (counter, 0)).collect()
    }

    /// Carries a scoreboard over one instruction of a finished draft.
    pub fn replay(&self, board: &mut Scoreboard, draft: &Draft<'_>, id: InstrId) {
        if let Some(wait) = draft[id].wait(self.target) {
            board.apply(wait);
        } else if !draft[id].is(Trait::Meta) && !self.is_bystander(board, &draft[id]) {
            self.needs_of(board, draft, &mut ScalarLoads::default(), id, 0);
            self.issue(board, draft, id);
        }
    }

    /// Whether it is arithmetic that neither needs anything nor changes the scoreboard. Most is.
    fn is_bystander(&self, board: &Scoreboard, instruction: &Instruction) -> bool {
        let others = Trait::Sopp | Trait::Terminator | Trait::Call | Trait::Return | Trait::Meta;
        let barriers = Trait::Barrier | Trait::BarrierWait | Trait::CacheInvalidate;
        instruction.is(Trait::Valu | Trait::Salu)
            && !instruction.is(others | barriers | Trait::Load | Trait::Store | Trait::Vinterp)
            && !(self.expert || self.settings.force_zero || instruction.may_be_counted())
            && instruction.memory.is_empty()
            && !instruction.may_touch(board.footprint())
            && !instruction.writes(Register::EXEC)
    }

    /// What `id` needs and does not have yet.
    fn needs_of(
        &self,
        board: &mut Scoreboard,
        draft: &Draft<'_>,
        scalar_loads: &mut ScalarLoads,
        id: InstrId,
        round: u32,
    ) -> Vec<Need> {
        let instruction = &draft[id];
        let mut needs = Needs::new(self.target, id, round);
        self.needs_before(board, draft, scalar_loads, &mut needs);
        if self.settings.policy == Policy::Tight {
            needs.list.retain(|need| !need.rule.is_modelled());
        }
        if !needs.list.is_empty() {
            let mut open = board.simplify(wait_for(&needs.list));
            if instruction.is(Trait::Valu) {
                // Between ALU instructions the hardware keeps watch even in expert mode.
                open.take(Counter::VaVdst);
            }
            if instruction.is(Trait::Vmem)
                && let Some(count) = open.take(Counter::X)
            {
                // Vector addresses are translated in order, so this access waits by itself.
                board.retire(Counter::X, count);
            }
            needs.list.retain(|need| open.get(need.counter).is_some());
            for need in &mut needs.list {
                if board.brackets[need.counter].events == Event::Writeback {
                    need.rule = WaitRule::WritebackUncounted;
                }
            }
        }
        if self.settings.force_zero && !instruction.is(Trait::Terminator) {
            needs.list.clear();
            needs.drain(
                board,
                self.drain().iter().map(|(counter, _)| counter),
                WaitRule::ForceZero,
            );
        }
        needs.list
    }
}

/// An inserted instruction that is no wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Addition {
    pub rule: WaitRule,
    pub cause: Option<InstrId>,
}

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

/// What the pass decided, and why.
#[derive(Clone, Debug)]
pub(crate) struct WaitRecord<'f> {
    pub model: Model<'f>,
    pub scoreboards: Solution<Scoreboard>,
    /// By the instruction that does the waiting, whether it was in the file or not.
    pub needs: FxHashMap<InstrId, Vec<Need>>,
    pub additions: BTreeMap<InstrId, Addition>,
    /// By preheader.
    pub flushes: BTreeMap<BlockId, FlushDecision>,
    /// When amending, the needs that the code did not meet.
    pub missing: Vec<Need>,
}

struct WaitPass<'a, 'f> {
    model: Model<'f>,
    mode: Mode<'a>,
    draft: &'a mut Draft<'f>,
    record: WaitRecord<'f>,
    round: u32,
    scalar_loads: ScalarLoads,
    /// By loop, once any has to be looked at.
    loop_code: OnceCell<Vec<LoopCode>>,
    /// The ends of the program that stores may outlive, and the newest such store.
    ends_with_stores: BTreeMap<InstrId, Option<InstrId>>,
}

/// Runs the pass on `draft`. `visits`, if given, receives every step of the fixed point.
pub(crate) fn insert<'f>(
    draft: &mut Draft<'f>,
    settings: Settings,
    mode: Mode<'_>,
    mut visits: Option<&mut Vec<Visit>>,
) -> WaitRecord<'f> {
    let function = draft.function;
    let model = Model::new(function, settings, mode);
    let record = WaitRecord {
        model,
        scoreboards: Solution::default(),
        needs: FxHashMap::default(),
        additions: BTreeMap::new(),
        flushes: BTreeMap::new(),
        missing: Vec::new(),
    };
    let (scalar_loads, loop_code, ends_with_stores) = Default::default();
    let mut pass = WaitPass {
        model,
        mode,
        draft,
        record,
        round: 1,
        scalar_loads,
        loop_code,
        ends_with_stores,
    };
    let compiles = matches!(mode, Mode::Compile);

    let mut initial = Scoreboard::default();
    if !function.attributes.is_entry {
        initial.assume_stores(model.target);
        if compiles {
            pass.add_entry_waits();
        }
    }
    let reach = if compiles { Reach::FromEntry } else { Reach::Everywhere };
    let scoreboards = solver::solve(&function.cfg, reach, initial, |block, round, board| {
        let entry = visits.is_some().then(|| board.clone());
        pass.round = round;
        pass.visit(block, board);
        if let Some((visits, entry)) = visits.as_mut().zip(entry) {
            visits.push(Visit {
                round,
                block,
                entry,
                exit: board.clone(),
                waits: pass.draft.waits_in(block),
            });
        }
    });
    if compiles {
        pass.finish_exits();
    }
    WaitRecord { scoreboards, ..pass.record }
}

impl WaitPass<'_, '_> {
    fn visit(&mut self, block: BlockId, board: &mut Scoreboard) {
        let compiles = matches!(self.mode, Mode::Compile);
        let mut vccz = Vccz::at_block_start(self.model.target, self.model.function.is_assembly());
        let mut owes_entry_wait =
            !compiles && block == BlockId::ENTRY && !self.model.function.attributes.is_entry;
        // What the previous instruction wants done before anything else runs.
        let mut owed = Vec::new();
        let mut run = Run::new();
        let mut before_terminators = true;
        let mut cursor = self.draft.first(block);
        while let Some(id) = cursor {
            let instruction = &self.draft[id];
            let is_mode_switch =
                owes_entry_wait && instruction.is(Trait::SetPriority | Trait::SetReg);
            if self.joins_run(instruction) {
                run.push(id);
            } else if run.is_empty()
                && owed.is_empty()
                && !owes_entry_wait
                && self.model.is_bystander(board, instruction)
            {
                vccz.step(id, instruction, board, self.model.target);
            } else if !instruction.is(Trait::Meta)
                && (compiles || !(instruction.is_filler() || is_mode_switch))
            {
                let is_first_terminator =
                    instruction.is(Trait::Terminator) && std::mem::take(&mut before_terminators);
                let mut needs =
                    self.model.needs_of(board, self.draft, &mut self.scalar_loads, id, self.round);
                needs.append(&mut owed);
                if std::mem::take(&mut owes_entry_wait) {
                    needs.extend(self.entry_needs(id));
                }
                if is_first_terminator {
                    needs.extend(self.flush_needs(board, block));
                }
                if self.draft[id].is(Trait::EndProgram) {
                    self.note_program_end(board, id);
                }
                self.settle(board, &run, Place::Before(id), needs);
                run.clear();
                self.refresh_vccz(&mut vccz, board, id);
                self.model.issue(board, self.draft, id);
                owed = self.follow_up(board, id);
            }
            cursor = self.draft.next(id);
        }
        if before_terminators {
            owed.extend(self.flush_needs(board, block));
        }
        self.settle(board, &run, Place::End(block), owed);
    }

    /// Whether this is a wait that the pass takes into account.
    fn joins_run(&self, instruction: &Instruction) -> bool {
        let Some(form) = instruction.wait_form() else { return false };
        let llvm_reads = match form {
            WaitForm::WithRegister(counter) => counter == Counter::Store,
            WaitForm::Depctr => self.model.expert,
            WaitForm::Idle | WaitForm::Transfers => false,
            _ => true,
        };
        instruction.wait(self.model.target).is_some()
            && (llvm_reads || !matches!(self.mode, Mode::Compile))
    }

    fn may_add(&self, rule: WaitRule, consumer: InstrId) -> bool {
        let Mode::Amend(chosen) = self.mode else { return true };
        rule == WaitRule::ForceZero
            || (chosen.is_none_or(|chosen| chosen.contains(&consumer))
                && !self.model.function.allows(consumer, &rule.text().name))
    }

    fn refresh_vccz(&mut self, vccz: &mut Vccz, board: &Scoreboard, id: InstrId) {
        if let Vccz::Doubtful(cause) = *vccz
            && self.draft[id].is(Trait::VcczBranch)
            && self.may_add(WaitRule::VcczRefresh, id)
        {
            self.add_other(Place::Before(id), Synthetic::RefreshVccz, WaitRule::VcczRefresh, cause);
            *vccz = Vccz::Sound;
        }
        vccz.step(id, &self.draft[id], board, self.model.target);
    }

    /// Handles the waits that must follow `id`. A compiler adds them at once; when amending they
    /// are returned, as the file may have them already.
    fn follow_up(&mut self, board: &mut Scoreboard, id: InstrId) -> Vec<Need> {
        let mut needs = Needs::new(self.model.target, id, self.round);
        if !self.draft[id].is(Trait::Load | Trait::Store | Trait::AlwaysGds) {
            return needs.list;
        }
        self.model.needs_after(board, &self.draft[id], &mut needs);
        needs.list.retain(|need| board.brackets[need.counter].pending() > 0);
        if needs.list.is_empty() || !matches!(self.mode, Mode::Compile) {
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
