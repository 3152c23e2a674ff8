//! The small language in which a rule says which chips, instructions and operands it means.

use enumset::EnumSet;
use serde::Deserialize;

use crate::ir::{Instruction, Operand};
use crate::isa::{
    Counter, DepctrField, Feature, File, Generation, Register, Role, Target, Trait, Traits,
    WaitForm, WaveSize,
};

/// A choice of processors. What is left out does not narrow it.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Targets {
    from: Option<Generation>,
    to: Option<Generation>,
    with: EnumSet<Feature>,
    without: EnumSet<Feature>,
    pub wave: Option<WaveSize>,
}

impl Targets {
    pub fn include(&self, target: &Target) -> bool {
        self.from.is_none_or(|from| from <= target.generation())
            && self.to.is_none_or(|to| target.generation() <= to)
            && self.with.iter().all(|feature| target.has(feature))
            && !self.without.iter().any(|feature| target.has(feature))
            && self.wave.is_none_or(|wave| wave == target.wave)
    }
}

/// A question about one instruction.
#[derive(Debug, Default, Deserialize)]
pub(crate) enum Pattern {
    #[default]
    Always,
    Is(Trait),
    /// Has one of these traits.
    Any(Traits),
    All(Vec<Pattern>),
    Or(Vec<Pattern>),
    Not(Box<Pattern>),
    Has(Operands),
    AtLeast(usize, Operands),
    /// The register in this role has more than this many bits.
    Wider(Role, u32),
    Passes(u32),
    FieldIs(Role, u32),
    /// The field has one of these bits set.
    FieldHas(Role, u32),
    /// Reads or sets one of these hardware registers.
    Hwreg(Vec<u32>),
    /// Reads or sets a hardware register from this bit on.
    HwregFromBit(u32),
    /// Waits for this ALU counter to be zero.
    Drains(DepctrField),
    /// Waits for this memory counter to be zero.
    Empties(Counter),
    /// An `s_waitcnt` with every count at zero.
    FullWait,
    /// A wait on any memory counter, for any count.
    CounterWait,
    /// Waits until the wave is idle.
    WaitIdle,
    /// About the target, not the instruction.
    On(Feature),
    Since(Generation),
}

impl Pattern {
    pub fn matches(&self, instruction: &Instruction, target: &Target) -> bool {
        let count = |operands: &Operands| {
            instruction.operands.iter().filter(|each| operands.selects(instruction, each)).count()
        };
        match self {
            Self::Always => true,
            Self::Is(wanted) => instruction.is(*wanted),
            Self::Any(wanted) => instruction.is(*wanted),
            Self::All(parts) => parts.iter().all(|part| part.matches(instruction, target)),
            Self::Or(parts) => parts.iter().any(|part| part.matches(instruction, target)),
            Self::Not(part) => !part.matches(instruction, target),
            Self::Has(operands) => {
                instruction.operands.iter().any(|each| operands.selects(instruction, each))
            }
            Self::AtLeast(least, operands) => count(operands) >= *least,
            Self::Wider(role, bits) => {
                instruction.register(*role).is_some_and(|found| found.bits() > *bits)
            }
            Self::Passes(passes) => instruction.passes(target) == *passes,
            Self::FieldIs(role, value) => instruction.field(*role) == Some(*value),
            Self::FieldHas(role, bits) => {
                instruction.field(*role).is_some_and(|value| value & bits != 0)
            }
            Self::Hwreg(ids) => ids
                .iter()
                .any(|id| Register::hardware(*id) == Register::hardware(instruction.immediate())),
            Self::HwregFromBit(bit) => instruction.immediate() >> 6 & 31 == *bit,
            Self::Drains(field) => {
                instruction.depctr().is_some_and(|depctr| depctr.get(*field) == 0)
            }
            Self::Empties(counter) => {
                instruction.wait(target).is_some_and(|wait| wait.satisfies(*counter, 0))
            }
            Self::FullWait => {
                instruction.wait_form() == Some(WaitForm::Packed) && instruction.immediate() == 0
            }
            Self::CounterWait => {
                instruction.wait_form().is_some_and(|form| form != WaitForm::Depctr)
            }
            Self::WaitIdle => instruction.wait_form() == Some(WaitForm::Idle),
            Self::On(feature) => target.has(*feature),
            Self::Since(generation) => target.generation() >= *generation,
        }
    }

    /// The answer for every instruction with these traits, or `None` if its operands matter.
    pub fn decided_by(&self, traits: Traits, target: &Target) -> Option<bool> {
        let combine = |parts: &[Self], decisive: bool| {
            let answers = || parts.iter().map(|part| part.decided_by(traits, target));
            if answers().any(|answer| answer == Some(decisive)) {
                return Some(decisive);
            }
            answers().all(|answer| answer.is_some()).then_some(!decisive)
        };
        match self {
            Self::Always => Some(true),
            Self::Is(wanted) => Some(traits.contains(*wanted)),
            Self::Any(wanted) => Some(!traits.is_disjoint(*wanted)),
            Self::All(parts) => combine(parts, false),
            Self::Or(parts) => combine(parts, true),
            Self::Not(part) => part.decided_by(traits, target).map(|answer| !answer),
            Self::On(feature) => Some(target.has(*feature)),
            _ => None,
        }
    }
}

/// A kind of register.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) enum Class {
    Vgpr,
    Agpr,
    /// VGPRs and AGPRs.
    Vector,
    /// s0 to s105.
    Sgpr,
    /// Those, and VCC, EXEC, M0 and the like.
    Scalar,
}

impl Class {
    fn includes(self, register: Register) -> bool {
        match self {
            Self::Vgpr => register.file() == File::Vgpr,
            Self::Agpr => register.file() == File::Agpr,
            Self::Vector => register.is_vector(),
            Self::Sgpr => register.is_sgpr(),
            Self::Scalar => register.file() == File::Scalar,
        }
    }
}

/// A choice among an instruction's operands.
#[derive(Debug, Deserialize)]
pub(crate) enum Operands {
    Touches,
    Reads,
    Writes,
    /// Explicit reads.
    Sources,
    /// Explicit writes.
    Results,
    /// Everything but the results.
    Inputs,
    Implicit,
    Role(Role),
    Except(Role, Box<Operands>),
    In(Class, Box<Operands>),
    /// Those that overlap this register.
    Within(Register, Box<Operands>),
    /// None unless the instruction has this trait.
    If(Trait, Box<Operands>),
    Either(Vec<Operands>),
    // These stand for a register that is no operand, and cannot be nested in the others.
    Named(Register),
    /// The hardware register that the instruction reads or sets.
    Hwreg,
    /// VCC, if the instruction reads it under the number of the SGPRs that it lives in.
    VccAlias,
}

impl Operands {
    /// Most choices are plain, and are made without a call.
    #[inline(always)]
    fn selects(&self, instruction: &Instruction, operand: &Operand) -> bool {
        match self {
            Self::Touches => true,
            Self::Reads => !operand.is_write(),
            Self::Writes => operand.is_write(),
            Self::Sources => !operand.is_write() && operand.is_explicit(),
            Self::Results => operand.is_write() && operand.is_explicit(),
            Self::Inputs => !operand.is_write() || !operand.is_explicit(),
            Self::Implicit => !operand.is_explicit(),
            Self::Role(role) => operand.role == *role,
            Self::Except(..) | Self::In(..) | Self::Within(..) | Self::If(..) | Self::Either(_) => {
                self.narrows_to(instruction, operand)
            }
            Self::Named(_) | Self::Hwreg | Self::VccAlias => false,
        }
    }

    fn narrows_to(&self, instruction: &Instruction, operand: &Operand) -> bool {
        let inner = |operands: &Self| operands.selects(instruction, operand);
        match self {
            Self::Except(role, rest) => operand.role != *role && inner(rest),
            Self::In(class, rest) => class.includes(operand.register) && inner(rest),
            Self::Within(named, rest) => operand.register.overlaps(*named) && inner(rest),
            Self::If(wanted, rest) => instruction.is(*wanted) && inner(rest),
            Self::Either(parts) => parts.iter().any(inner),
            _ => false,
        }
    }

    /// Whether this choice could yield `register` for some instruction.
    pub fn could_select(&self, register: Register) -> bool {
        match self {
            Self::In(class, rest) => class.includes(register) && rest.could_select(register),
            Self::Within(named, _) | Self::Named(named) => named.overlaps(register),
            Self::Except(_, rest) | Self::If(_, rest) => rest.could_select(register),
            Self::Either(parts) => parts.iter().any(|part| part.could_select(register)),
            _ => register.file() != File::Status || matches!(self, Self::Hwreg),
        }
    }

    pub fn could_be_vectors(&self) -> bool {
        let mut firsts = ["v", "a"].into_iter().filter_map(|file| Register::numbered(file, 0, 1));
        firsts.any(|register| self.could_select(register))
    }

    pub fn are_operands(&self) -> bool {
        !matches!(self, Self::Named(_) | Self::Hwreg | Self::VccAlias)
    }

    /// Whether all that it yields is in an instruction's footprint of written registers.
    pub fn are_written(&self) -> bool {
        match self {
            Self::Writes | Self::Results | Self::Role(Role::Dst) => true,
            Self::Except(_, rest)
            | Self::In(_, rest)
            | Self::Within(_, rest)
            | Self::If(_, rest) => rest.are_written(),
            Self::Either(parts) => parts.iter().all(Self::are_written),
            _ => false,
        }
    }

    /// `vcc_home` is the pair of SGPRs that VCC lives in, where that is known.
    pub fn of<'a>(
        &'a self,
        instruction: &'a Instruction,
        vcc_home: Option<Register>,
    ) -> impl Iterator<Item = Register> {
        let selected =
            instruction.operands.iter().filter(move |operand| self.selects(instruction, operand));
        let other = self.non_operand(instruction, vcc_home);
        other.into_iter().chain(selected.map(|operand| operand.register))
    }

    /// What the first of them that overlaps `register` shares with it.
    pub fn overlap(&self, instruction: &Instruction, register: Register) -> Option<Register> {
        if !self.are_operands() {
            return self.non_operand(instruction, None)?.intersection(register);
        }
        let mut near = instruction.operands.iter().filter(|each| each.register.overlaps(register));
        near.find(|each| self.selects(instruction, each))?.register.intersection(register)
    }

    fn non_operand(
        &self,
        instruction: &Instruction,
        vcc_home: Option<Register>,
    ) -> Option<Register> {
        match self {
            Self::Named(register) => Some(*register),
            Self::Hwreg => Some(Register::hardware(instruction.immediate())),
            Self::VccAlias => {
                vcc_home.filter(|home| instruction.reads(*home)).map(|_| Register::VCC)
            }
            _ => None,
        }
    }
}
