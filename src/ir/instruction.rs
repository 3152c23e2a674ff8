//! One instruction, reduced to what the rules ask about.

use smallvec::SmallVec;

use super::{Access, AddressSpace, MemoryAccess, Operand, OperandList, Origin, Presence};
use crate::isa::{
    Counter, Depctr, Footprint, Opcode, OwnTraits, Register, Role, Target, Trait, Traits, Wait,
    WaitForm,
};

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub opcode: &'static Opcode,
    traits: OwnTraits,
    /// Results first, then sources, then implicit operands.
    pub operands: OperandList,
    fields: SmallVec<[(Role, u16); 4]>,
    /// What the compiler knows of the memory that it touches. Empty in assembly.
    pub memory: Box<[MemoryAccess]>,
    pub origin: Origin,
}

impl Instruction {
    pub fn new(opcode: &'static Opcode, origin: Origin) -> Self {
        Self {
            opcode,
            traits: OwnTraits::of(opcode.facts.traits),
            operands: <_>::default(),
            fields: <_>::default(),
            memory: <_>::default(),
            origin,
        }
    }

    /// The explicit operand that has this index in the opcode's facts.
    pub fn operand_at(&self, index: usize, register: Register) -> Operand {
        let facts = self.opcode.facts;
        let tied = facts.ties.iter().any(|(source, _)| *source == index);
        Operand {
            register,
            role: facts.roles.get(index).copied().unwrap_or(Role::Other),
            access: if index < facts.results { Access::Write } else { Access::Read },
            presence: if tied { Presence::Tied } else { Presence::Explicit },
        }
    }

    pub fn push_operand(&mut self, index: usize, register: Register) {
        self.operands.push(self.operand_at(index, register));
    }

    /// Adds the registers that the opcode always reads and writes, which assembly does not show.
    pub fn push_implicit_operands(&mut self, target: &Target) {
        let facts = self.opcode.facts;
        for (registers, access) in [(&facts.writes, Access::Write), (&facts.reads, Access::Read)] {
            let sized = |register| if register == Register::VCC { target.vcc() } else { register };
            for register in registers {
                self.operands.push(Operand::implicit(sized(*register), access));
            }
        }
    }

    /// Sets a constant field, keeping its low 16 bits, and with it the traits that follow from it.
    #[inline]
    pub fn set_field(&mut self, role: Role, value: i64) {
        const WHOLE_DWORD: u16 = 6;
        const OP_SEL_SOURCE: u16 = 1 << 2;
        const OP_SEL_RESULT: u16 = 1 << 3;
        const LAST_FP8_FORMAT: u16 = 1;

        let value = value as u16;
        match self.fields.iter_mut().find(|(present, _)| *present == role) {
            Some((_, present)) => *present = value,
            None => self.fields.push((role, value)),
        }
        match role {
            Role::Gds if value != 0 => self.mark(Trait::Gds),
            Role::DstSel if value != WHOLE_DWORD => self.mark(Trait::PartialResult),
            Role::Src0Modifiers if value & OP_SEL_RESULT != 0 => self.mark(Trait::PartialResult),
            Role::Src2Modifiers if value & OP_SEL_SOURCE != 0 && self.is(Trait::Fp8Result) => {
                self.mark(Trait::PartialResult);
            }
            Role::FormatA | Role::FormatB if value <= LAST_FP8_FORMAT => {
                self.mark(Trait::Fp8Source)
            }
            _ => {}
        }
    }

    pub fn field(&self, role: Role) -> Option<u32> {
        self.fields.iter().find(|(present, _)| *present == role).map(|(_, value)| u32::from(*value))
    }

    /// The one constant of a control instruction.
    pub fn immediate(&self) -> u32 {
        self.field(Role::Immediate).unwrap_or(0)
    }

    /// The constant that an `s_setreg` or `s_setvskip` takes its bits from; `None` for a register.
    pub fn constant(&self) -> Option<u32> {
        Some(self.field(Role::ConstantLow)? | self.field(Role::ConstantHigh)? << 16)
    }

    pub fn set_constant(&mut self, value: i64) {
        self.set_field(Role::ConstantLow, value);
        self.set_field(Role::ConstantHigh, value >> 16);
    }

    /// Its opcode's, and those that follow from its operands and its place.
    #[inline(always)]
    pub fn traits(&self) -> Traits {
        self.traits.over(self.opcode.facts.traits)
    }

    /// Whether it has any of these traits.
    #[inline(always)]
    pub fn is(&self, any_of: impl Into<Traits>) -> bool {
        !self.traits().is_disjoint(any_of.into())
    }

    /// Gives it traits of the kind that can differ from its opcode's.
    pub fn mark(&mut self, traits: impl Into<Traits>) {
        self.traits.set(traits.into(), true);
    }

    pub fn unmark(&mut self, traits: impl Into<Traits>) {
        self.traits.set(traits.into(), false);
    }

    /// The register of the first operand in this role.
    pub fn register(&self, role: Role) -> Option<Register> {
        self.operands.iter().find(|operand| operand.role == role).map(|operand| operand.register)
    }

    /// Everything that it reads, implicit operands included.
    pub fn sources(&self) -> impl Iterator<Item = Register> + Clone {
        self.operands.iter().filter(|operand| !operand.is_write()).map(|operand| operand.register)
    }

    /// Everything that it writes, implicit operands included.
    pub fn destinations(&self) -> impl Iterator<Item = Register> + Clone {
        self.operands.iter().filter(|operand| operand.is_write()).map(|operand| operand.register)
    }

    /// Its explicit destinations.
    pub fn results(&self) -> impl Iterator<Item = Register> + Clone {
        let is_result = |operand: &&Operand| operand.is_write() && operand.is_explicit();
        self.operands.iter().filter(is_result).map(|operand| operand.register)
    }

    /// False only if no operand overlaps any of these.
    pub fn may_touch(&self, registers: impl Into<Footprint>) -> bool {
        self.operands.footprints().touched.meets(registers)
    }

    pub fn reads(&self, register: Register) -> bool {
        self.may_touch(register) && self.sources().any(|source| source.overlaps(register))
    }

    pub fn writes(&self, register: Register) -> bool {
        self.operands.footprints().written.meets(register)
            && self.destinations().any(|destination| destination.overlaps(register))
    }

    pub fn wait_form(&self) -> Option<WaitForm> {
        self.opcode.facts.wait
    }

    /// The counts that a wait instruction sets; `None` for any other instruction, and for a wait
    /// whose count comes from a register.
    pub fn wait(&self, target: &Target) -> Option<Wait> {
        let form = self.wait_form()?;
        let from_register = matches!(form, WaitForm::WithRegister(_))
            && self.operands.first().is_some_and(|operand| operand.register != Register::NULL);
        (!from_register).then(|| form.decode(self.immediate(), target))
    }

    /// What it waits for, as a wait instruction or through a field of its own.
    pub fn built_in_wait(&self, target: &Target) -> Wait {
        let field = || self.field(Role::WaitExp).map(|count| (Counter::Export, count));
        self.wait(target).unwrap_or_else(|| field().into_iter().collect())
    }

    /// Whether it is a wait instruction, or has a field for a wait.
    pub fn may_wait(&self) -> bool {
        self.wait_form().is_some() || self.is(Trait::Vinterp)
    }

    /// False for all that no memory counter counts, which is most code.
    pub fn may_be_counted(&self) -> bool {
        let memory = Trait::Vmem | Trait::Smem | Trait::Ds | Trait::Gds | Trait::LdsDirect;
        let caches = Trait::GlobalInvalidate | Trait::GlobalWriteback;
        let messages = Trait::Export | Trait::Message | Trait::MessageReturn;
        self.is(memory | caches | messages | Trait::BarrierState | Trait::BarrierWritesScc)
    }

    /// Whether it has the FLAT encoding and may go to any address space.
    pub fn is_flat(&self) -> bool {
        self.is(Trait::Flat) && !self.is(Trait::Global | Trait::Scratch)
    }

    /// Whether it may go to such an address space. Without memory operands it may go to any.
    pub fn may_access(&self, wanted: impl Fn(AddressSpace) -> bool) -> bool {
        self.memory.is_empty() || self.memory.iter().any(|access| wanted(access.space))
    }

    /// Whether it only pads or advises, and touches neither registers nor memory.
    pub fn is_filler(&self) -> bool {
        self.is(Trait::Nop | Trait::Clause | Trait::DelayAlu | Trait::SetVgprMsb)
    }

    pub fn depctr(&self) -> Option<Depctr> {
        (self.wait_form() == Some(WaitForm::Depctr)).then(|| Depctr::from_bits(self.immediate()))
    }

    /// The wait states that it puts between its neighbours.
    pub fn wait_states(&self) -> u32 {
        if self.is(Trait::Nop) {
            self.immediate() + 1
        } else {
            u32::from(!self.is(Trait::Meta | Trait::Bundle | Trait::InlineAsm))
        }
    }

    /// How many passes a matrix instruction takes.
    pub fn passes(&self, target: &Target) -> u32 {
        self.opcode.passes(target) << u32::from(self.is(Trait::Fp8Source))
    }

    /// Whether this is a DMA transfer from memory into LDS.
    pub fn writes_lds_by_dma(&self) -> bool {
        self.is(Trait::LdsDma) && !self.is(Trait::LdsToMemory)
    }
}
