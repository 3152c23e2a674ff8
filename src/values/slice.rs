//! Which instructions go into the conditions of branches, so that the others need not be run.
//!
//! This only saves time: what an instruction outside the slice writes is simply unknown.

use super::effects::{changes_modes, may_spill, spill_address, written};
use super::formula::Variable;
use super::machine::Machine;
use super::semantics::Semantics;
use super::state::{MODES, SLOTS, SPILLS, Slots, State};
use super::term::Term;
use crate::flow::{BlockId, Function, InstrId};
use crate::ir::Instruction;
use crate::isa::{Register, Trait};

/// What a loop hands round through more registers than this is left out.
const MOST_ROUNDS: usize = 6;

#[derive(Debug)]
pub(crate) struct Slice {
    is_needed: Vec<bool>,
    /// By block: the registers that matter on entry.
    pub(super) live: Vec<Slots>,
}

/// Carries the registers that matter backwards over an instruction. True if it is needed for them,
/// or is a root.
pub(super) fn carry_back(
    live: &mut Slots,
    instruction: &Instruction,
    is_root: bool,
    semantics: &mut Semantics,
) -> bool {
    let is_live = |register: Register| register.dword_range().any(|slot| live.has(slot));
    let is_spill = may_spill(instruction) && live.has(SPILLS);
    let is_special = instruction.may_touch(Register::M0)
        || instruction.is(Trait::Call)
        || changes_modes(instruction);
    if !(is_root || is_spill || is_special || instruction.destinations().any(is_live)) {
        return false;
    }
    let halves = semantics.of(instruction.opcode);
    let results = written(instruction, halves[0]);
    if !is_root && !is_spill && !results.iter().cloned().flatten().any(|slot| live.has(slot)) {
        return false;
    }
    let keeps_old = halves[0].is_some_and(|it| {
        it.is_half || it.reads.contains(&Variable::Old) || !it.relative.is_empty()
    });
    results.into_iter().filter(|_| !keeps_old).for_each(|slots| live.set(slots, false));
    let is_spilling = instruction.is(Trait::Vmem) && spill_address(instruction).is_some();
    if is_root || is_spilling || instruction.is(Trait::Smem) || halves.iter().any(Option::is_some) {
        instruction.sources().for_each(|source| live.set(source.dword_range(), true));
        live.set(SPILLS..SLOTS, is_spilling || live.has(SPILLS));
    }
    true
}

impl Slice {
    /// For the branches, the lane mask, and the sources of whatever else `is_root`.
    pub fn of(function: &Function, is_root: impl Fn(&Instruction) -> bool) -> Self {
        let (cfg, mut semantics) = (&function.cfg, Semantics::default());
        let mut slice = Self {
            is_needed: vec![false; function.instructions.len()],
            live: vec![Slots::default(); cfg.len()],
        };
        for _ in 0..MOST_ROUNDS {
            let mut is_settled = true;
            for &block in cfg.order().iter().rev() {
                let mut live = Slots::default();
                cfg.successors(block).for_each(|next| live.add(&slice.live[next.index()]));
                for at in function[block].instructions.clone().rev().map(|at| at as usize) {
                    live.set(Register::EXEC.dword_range(), true);
                    live.set(MODES, true);
                    let instruction = &function.instructions[at];
                    let is_root = instruction.is(Trait::Branch) || is_root(instruction);
                    slice.is_needed[at] =
                        carry_back(&mut live, instruction, is_root, &mut semantics);
                }
                live.set(Register::EXEC.dword_range(), true);
                let is_header = cfg.predecessors(block).any(|it| cfg.rank(it) >= cfg.rank(block));
                is_settled &= !is_header || live == slice.live[block.index()];
                slice.live[block.index()] = live;
            }
            if is_settled {
                break;
            }
        }
        slice
    }

    /// Runs a block, and gives whether its branch is taken. `watch` sees the state before each
    /// instruction.
    pub(super) fn run(
        &self,
        function: &Function,
        block: BlockId,
        machine: &mut Machine,
        state: &mut State,
        mut watch: impl FnMut(InstrId, &mut Machine, &mut State),
    ) -> Option<Term> {
        let mut taken = None;
        for id in function[block].instructions.clone().map(InstrId) {
            watch(id, machine, state);
            let instruction = &function.instructions[id.index()];
            match self.is_needed[id.index()] {
                true => taken = machine.step(state, instruction),
                false => machine.skip(state, instruction),
            }
        }
        taken
    }
}
