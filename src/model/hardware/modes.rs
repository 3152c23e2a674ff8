//! The bits of a wave's hardware registers that change what its counters count.

use enumset::{EnumSet, EnumSetType};
use smallvec::SmallVec;

use super::queue::{Slot, awaits_translations, expert_slot, slots_of, translation_slot};
use crate::flow::solver::{Reach, State};
use crate::flow::{Draft, Function, InstrId, solver};
use crate::ir::Instruction;
use crate::isa::{Feature, Generation, Register, Role, Trait};

#[derive(Debug, EnumSetType)]
enum Mode {
    /// `MODE.vskip`: vector instructions are passed over, and so never counted.
    Vskip,
    /// Expert scheduling: the hardware leaves two more counters to the program.
    Expert,
}

impl Mode {
    /// Whether the instruction leaves this mode on; `None` if it leaves it alone.
    fn after(self, instruction: &Instruction, function: &Function) -> Option<bool> {
        if !instruction.is(Trait::SetReg | Trait::SetVskip) {
            return None;
        }
        // In MIR the modes are the compiler's affair, and no constant settles them.
        let constant =
            |role| instruction.value(role)?.constant().filter(|_| function.is_assembly());
        let target = &function.target;
        let (register, bit) = match self {
            Self::Vskip if instruction.is(Trait::SetVskip) => {
                return Some(constant(Role::Src0) != Some(0));
            }
            Self::Vskip if target.generation() <= Generation::Gfx9 => (1, 28_u32),
            Self::Expert if target.has_split_counters() => (26, 1),
            _ => return None,
        };
        let field = instruction.immediate();
        let (offset, width) = (field >> 6 & 31, (field >> 11) + 1);
        let place = bit.checked_sub(offset).filter(|at| field & 63 == register && *at < width)?;
        // An unknown value may skip, which gives warnings. Expert scheduling gives errors.
        Some(constant(Role::Literal).map_or(self == Self::Vskip, |value| value >> place & 1 == 1))
    }
}

/// The modes that are on along some path.
#[derive(Clone, Copy, Debug, Default)]
struct On(EnumSet<Mode>);

impl On {
    fn step(&mut self, instruction: &Instruction, function: &Function) {
        for mode in EnumSet::<Mode>::all() {
            match mode.after(instruction, function) {
                Some(true) => self.0 |= mode,
                Some(false) => self.0 -= mode,
                None => {}
            }
        }
    }
}

impl State for On {
    fn join(&mut self, other: &Self) -> bool {
        let before = self.0;
        self.0 |= other.0;
        self.0 != before
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// What issuing an instruction means for the operations in flight.
pub(super) struct Issue<'a> {
    pub id: InstrId,
    pub instruction: &'a Instruction,
    pub slots: SmallVec<[Slot; 2]>,
    pub may_be_skipped: bool,
    pub sets_vskip: bool,
    pub ends_expert_mode: bool,
}

/// The modes at each instruction. Empty if none is ever on, as in nearly all code.
#[derive(Clone, Debug, Default)]
pub(super) struct Modes(Vec<On>);

impl Modes {
    pub fn solve(draft: &Draft<'_>) -> Self {
        let function = draft.function;
        let switches_on = |each: &Instruction| {
            [Mode::Vskip, Mode::Expert].iter().any(|mode| mode.after(each, function) == Some(true))
        };
        if !function.instructions.iter().any(switches_on) {
            return Self::default();
        }
        let mut modes = vec![On::default(); draft.id_count()];
        solver::solve(&function.cfg, Reach::Everywhere, On::default(), |block, _, on| {
            for id in draft.block(block) {
                modes[id.index()] = *on;
                on.step(&draft[id], function);
            }
        });
        Self(modes)
    }

    /// `None` if the instruction changes nothing about what is in flight, which most do not.
    #[inline]
    pub fn issue<'a>(&self, draft: &'a Draft<'_>, id: InstrId) -> Option<Issue<'a>> {
        let (instruction, target) = (&draft[id], draft.target());
        let On(on) = self.0.get(id.index()).copied().unwrap_or_default();
        let barriers = Trait::Barrier | Trait::BarrierSignal | Trait::BarrierWait;
        let matters = !on.is_empty()
            || instruction.may_be_counted()
            || instruction.is(barriers | Trait::Unknown | Trait::Call)
            || instruction.writes(Register::EXEC)
            || (target.has(Feature::WaitXcnt) && awaits_translations(instruction));
        matters.then(|| {
            let mut slots = slots_of(instruction, target);
            if target.has(Feature::WaitXcnt)
                && instruction.is(Trait::Load | Trait::Store)
                && !instruction.is(Trait::Prefetch)
            {
                slots.extend(slots.iter().copied().find_map(translation_slot));
            }
            slots.extend(expert_slot(instruction).filter(|_| on.contains(Mode::Expert)));
            let is_vector = instruction.is(Trait::Vmem | Trait::Ds | Trait::Export);
            Issue {
                id,
                instruction,
                slots,
                may_be_skipped: is_vector && on.contains(Mode::Vskip),
                sets_vskip: Mode::Vskip.after(instruction, draft.function).is_some(),
                ends_expert_mode: Mode::Expert.after(instruction, draft.function) == Some(false),
            }
        })
    }
}
