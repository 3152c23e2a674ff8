//! The rules of the pass as they apply to one function.

use crate::compilers::profile::{Bug, Habit, Profile};
use crate::flow::Function;
use crate::ir::{Instruction, Operand, Synthetic};
use crate::isa::{Counter, Feature, Register, Target, Trait, Wait};
use crate::model::hardware::awaits_translations;

/// The options that llc has for this pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Switches {
    pub unoptimised: bool,
    pub force_zero: bool,
    pub expert_scheduling: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules<'f> {
    pub(super) function: &'f Function,
    pub(super) target: &'f Target,
    pub profile: Profile,
    /// Soft waits count as hard ones.
    pub unoptimised: bool,
    pub(super) force_zero: bool,
    pub(super) expert: bool,
    /// Whether the function has marks among its transfers.
    pub(super) has_marks: bool,
    /// Assume the best of what assembly cannot show.
    pub(super) lenient: bool,
}

impl<'f> Rules<'f> {
    pub fn new(function: &'f Function, profile: Profile, switches: Switches) -> Self {
        let switches_on = |each: &Instruction| {
            each.is(Trait::SetReg) && each.immediate() == Synthetic::SCHEDULING_MODE
        };
        let expert = function.target.has_split_counters()
            && (switches.expert_scheduling
                || function.attributes.get("amdgpu-expert-scheduling-mode") == Some("true")
                || (function.is_assembly() && function.instructions.iter().any(switches_on)));
        Self {
            function,
            target: &function.target,
            profile,
            unoptimised: switches.unoptimised || function.attributes.unoptimised,
            force_zero: switches.force_zero,
            expert,
            has_marks: !function.is_assembly()
                && function
                    .instructions
                    .iter()
                    .any(|each| each.is(Trait::Meta) && each.is(Trait::AsyncMark)),
            lenient: false,
        }
    }

    pub(super) fn has(&self, bug: Bug) -> bool {
        self.profile.bugs.contains(bug)
    }

    pub(super) fn follows(&self, habit: Habit) -> bool {
        self.profile.habits.contains(habit)
    }

    /// Whether xcnt is taken to be zero once this instruction runs.
    pub(super) fn stops_translation(&self, instruction: &Instruction) -> bool {
        let is_conditional = instruction.is(Trait::Branch) && !instruction.is(Trait::NoFallthrough);
        self.target.has(Feature::WaitXcnt)
            && self.follows(Habit::KnowsTranslationStops)
            && awaits_translations(instruction)
            && (!is_conditional || self.follows(Habit::TrustsConditionalBranches))
    }

    /// A wait for everything that can write a register.
    pub(super) fn drain(&self) -> Wait {
        let is_drained = |counter: &Counter| match counter {
            Counter::Store | Counter::X => false,
            Counter::VaVdst | Counter::VmVsrc => self.expert,
            _ => counter.exists_on(self.target),
        };
        Counter::all().filter(is_drained).map(|counter| (counter, 0)).collect()
    }

    /// The part of the register files that an operand stands for.
    pub(super) fn tracked(&self, instruction: &Instruction, operand: &Operand) -> Register {
        let by_halves = self.follows(Habit::ScoresHalves) && !instruction.is(Trait::Valu);
        match operand.register {
            _ if by_halves && self.function.is_assembly() => {
                instruction.part_used(operand, self.target)
            }
            register if !by_halves && self.target.has(Feature::D16WriteVgpr32) => {
                register.widened()
            }
            register => register,
        }
    }
}

/// Whether the function wants each new wait in steps of one.
pub(crate) fn expands_waits(function: &Function) -> bool {
    function.attributes.get("amdgpu-expand-waitcnt-profiling").is_some()
}
