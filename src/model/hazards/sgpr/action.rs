//! What an instruction means to the rule, apart from any state.

use enumset::EnumSet;
use smallvec::SmallVec;

use crate::flow::{Draft, InstrId};
use crate::ir::Instruction;
use crate::isa::{Counter, DepctrField, File, Register, Target, Trait, WaitForm};

/// The three ways of writing an SGPR. Each is waited for on a counter of its own.
#[derive(Debug, enumset::EnumSetType, enum_map::Enum)]
pub(super) enum Port {
    Scalar,
    Vector,
    VectorToVcc,
}

impl Port {
    pub fn of(writer: &Instruction, register: Register) -> Self {
        match (writer.is(Trait::Salu), register.overlaps(Register::VCC)) {
            (true, _) => Self::Scalar,
            (false, false) => Self::Vector,
            (false, true) => Self::VectorToVcc,
        }
    }

    pub fn field(self) -> DepctrField {
        match self {
            Self::Scalar => DepctrField::SaSdst,
            Self::Vector => DepctrField::VaSdst,
            Self::VectorToVcc => DepctrField::VaVcc,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// It reads and writes SGPRs in an ALU.
    Computes,
    /// The same, and goes to code that is out of view.
    Leaves,
    /// By the time that it issues, all writes through these ports have arrived.
    Settles(EnumSet<Port>),
    /// It is the last of enough `ds_nop`s for the chip to stop watching.
    Forgets,
    /// A flat or scratch access.
    MayAvoidMemory,
    /// It waits for every load on this counter.
    AwaitsLoads(Counter),
}

pub(crate) fn nops_to_forget(target: &Target) -> usize {
    target.wave.lanes() as usize / 8
}

impl Action {
    pub fn of(draft: &Draft<'_>, id: InstrId) -> Option<Self> {
        let instruction = &draft[id];
        if instruction.is(Trait::Buffer | Trait::Image | Trait::Smem) {
            return Some(Self::Settles(EnumSet::all()));
        }
        if let Some(depctr) = instruction.depctr() {
            let drained = EnumSet::<Port>::all().iter().filter(|it| depctr.get(it.field()) == 0);
            return Some(Self::Settles(drained.collect()));
        }
        match instruction.wait_form() {
            Some(WaitForm::Single(counter @ (Counter::Load | Counter::Sample | Counter::Bvh))) => {
                (instruction.immediate() == 0).then_some(Self::AwaitsLoads(counter))
            }
            _ if instruction.is(Trait::DsNop) => ends_nops(draft, id).then_some(Self::Forgets),
            _ if instruction.is(Trait::Flat) && !instruction.is(Trait::Global) => {
                Some(Self::MayAvoidMemory)
            }
            _ if !instruction.is(Trait::Salu | Trait::Valu) => None,
            _ if instruction.is(Trait::Meta | Trait::EndProgram) => None,
            _ if instruction.is(Trait::Call | Trait::Return | Trait::IndirectBranch) => {
                Some(Self::Leaves)
            }
            _ => Some(Self::Computes),
        }
    }
}

fn ends_nops(draft: &Draft<'_>, last: InstrId) -> bool {
    let code = draft.preceding(draft.after(last)).filter(|id| !draft[*id].is(Trait::Meta));
    let mut nops = code.take_while(|id| draft[*id].is(Trait::DsNop));
    nops.nth(nops_to_forget(draft.target()) - 1).is_some()
}

/// The scalars that the rule applies to, each once. LLVM takes every `ttmp` for `s0` here.
pub(super) fn scalars(instruction: &Instruction, writes: bool) -> SmallVec<[Register; 4]> {
    let facts = instruction.opcode.facts;
    let declares_vcc =
        facts.reads.contains(&Register::VCC) || facts.writes.contains(&Register::VCC);
    let mut found = SmallVec::new();
    for operand in instruction.operands.iter().filter(|operand| operand.is_write() == writes) {
        let register = match operand.register {
            ttmp if ttmp.is_trap_temporary() => {
                Register::numbered("s", 0, ttmp.bits() / 32).unwrap_or(ttmp)
            }
            other => other,
        };
        let is_seen = operand.is_explicit() || (declares_vcc && register.overlaps(Register::VCC));
        if is_seen
            && register.file() == File::Scalar
            && register.precedes(Register::M0)
            && !found.contains(&register)
        {
            found.push(register);
        }
    }
    found
}
