//! One instruction with all its operands, the same from whichever syntax it was read.
//!
//! Most rules ask only which registers it touches, and those are in `operands`. What it computes is
//! told by `values`, or by `value` for one role and `field` for one modifier.

use enumset::EnumSet;
use itertools::Itertools;

use super::value::Constants;
use super::{
    Access, AddressSpace, MemoryAccesses, Operand, OperandList, Origin, Presence, Span, Value,
};
use crate::isa::{
    Counter, Depctr, Feature, Footprint, Generation, Opcode, OwnTraits, Register, Role, Signature,
    SourceModifier, Target, Trait, Traits, Transfer, Wait, WaitForm,
};

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub opcode: &'static Opcode,
    traits: OwnTraits,
    /// Its registers: results first, then sources, then implicit operands.
    pub operands: OperandList,
    constants: Constants,
    /// What the compiler knows of the memory that it touches. Empty in assembly.
    pub memory: MemoryAccesses,
    pub origin: Origin,
    /// Its size in machine code. MIR has none, which is 0.
    pub bytes: u8,
    /// Whether a count or an index that a register gives it has been added to its operands.
    pub is_resolved: bool,
    // As an `Option`, these would make every instruction larger.
    address: u32,
    has_address: bool,
}

impl Instruction {
    pub fn new(opcode: &'static Opcode, origin: Origin) -> Self {
        Self {
            opcode,
            traits: OwnTraits::of(opcode.facts.traits),
            operands: <_>::default(),
            constants: <_>::default(),
            memory: <_>::default(),
            origin,
            bytes: 0,
            is_resolved: false,
            address: 0,
            has_address: false,
        }
    }

    /// The low 32 bits of its address, if the input states it.
    pub fn address(&self) -> Option<u32> {
        self.has_address.then_some(self.address)
    }

    pub fn set_address(&mut self, address: Option<u32>) {
        (self.address, self.has_address) = (address.unwrap_or(0), address.is_some());
    }

    /// The explicit operand that has this index in the opcode's facts.
    #[inline(always)]
    pub fn operand_at(&self, index: usize, register: Register) -> Operand {
        let facts = self.opcode.facts;
        let tied = facts.ties.iter().any(|(source, _)| *source == index);
        Operand {
            register,
            role: facts.operands.roles.get(index).copied().unwrap_or(Role::Other),
            index: index.min(Signature::FIRST_UNLISTED - 1) as u8,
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

    /// Sets the operand of this index, and with it the traits that follow from it.
    #[inline]
    pub fn set_constant(&mut self, index: usize, bits: i64) {
        let signature = &self.opcode.facts.operands;
        let (role, bits) = (signature.role(index), signature.normalised(index, bits));
        self.constants.remove(index);
        if bits != 0 || !role.is_field() {
            self.constants.add_constant(index, bits);
        }
        self.mark_by_field(role, bits);
    }

    #[inline]
    fn mark_by_field(&mut self, role: Role, bits: i64) {
        const WHOLE_DWORD: i64 = 6;
        const LAST_FP8_FORMAT: i64 = 1;
        let selects = |half: SourceModifier| {
            EnumSet::from_repr_truncated(bits as u8).contains(half)
                && self.opcode.facts.operands.index(Role::OpSel).is_some()
        };
        self.mark(match role {
            Role::Gds if bits != 0 => Trait::Gds,
            Role::DstSel if bits != WHOLE_DWORD => Trait::PartialResult,
            Role::Src0Modifiers if selects(SourceModifier::OpSelHi) => Trait::PartialResult,
            Role::Src2Modifiers if selects(SourceModifier::OpSel) && self.is(Trait::Fp8Result) => {
                Trait::PartialResult
            }
            Role::FormatA | Role::FormatB if (0..=LAST_FP8_FORMAT).contains(&bits) => {
                Trait::Fp8Source
            }
            _ => return,
        });
    }

    /// Does nothing if the opcode has no such field.
    pub fn set_field(&mut self, role: Role, bits: i64) {
        if let Some(index) = self.opcode.facts.operands.index(role) {
            self.set_constant(index, bits);
        }
    }

    pub fn set_symbol(&mut self, index: usize, span: Span) {
        self.constants.remove(index);
        self.constants.add_symbol(index, span);
    }

    /// Says that it lacks a field of its opcode, which would otherwise be zero.
    pub fn set_absent(&mut self, index: usize) {
        self.constants.remove(index);
        self.constants.add_absence(index);
    }

    /// The explicit operand of this index; `None` if it is `off` or missing.
    pub fn value_at(&self, index: usize) -> Option<Value> {
        let is_it = |each: &&Operand| usize::from(each.index) == index && each.is_explicit();
        match self.operands.iter().find(is_it) {
            Some(operand) => Some(Value::Register(operand.register)),
            None => self.constants.get(index).unwrap_or_else(|| {
                self.opcode.facts.operands.role(index).is_field().then_some(Value::Constant(0))
            }),
        }
    }

    /// The first explicit operand in this role.
    pub fn value(&self, role: Role) -> Option<Value> {
        self.value_at(self.opcode.facts.operands.index(role)?)
    }

    /// Its explicit operands with their indexes, in the opcode's order.
    pub fn values(&self) -> impl Iterator<Item = (usize, Value)> {
        let registers = self.operands.iter().filter(|each| each.is_explicit());
        let stated = registers.map(|each| each.index.into()).chain(self.constants.indexes());
        let listed = self.opcode.facts.operands.roles.len();
        let further = stated.filter(|index| *index >= listed).sorted_unstable().dedup();
        (0..listed).chain(further).filter_map(|index| Some((index, self.value_at(index)?)))
    }

    /// The low 32 bits of a field; `None` if it has no such field, or a symbol stands there.
    #[inline]
    pub fn field(&self, role: Role) -> Option<u32> {
        match self.constants.get(self.opcode.facts.operands.index(role)?) {
            Some(stored) => Some(stored?.constant()? as u32),
            None => Some(0),
        }
    }

    /// The one constant of a control instruction.
    pub fn immediate(&self) -> u32 {
        self.field(Role::Immediate).unwrap_or(0)
    }

    /// What is done to the source of this index before it is used.
    pub fn modifiers_of(&self, source: usize) -> EnumSet<SourceModifier> {
        let field = self.opcode.facts.operands.modifiers_of(source);
        let bits = field.and_then(|field| self.constants.get(field)??.constant());
        EnumSet::from_repr_truncated(bits.unwrap_or(0) as u8)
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
    /// whose count comes from a register and is not known.
    pub fn wait(&self, target: &Target) -> Option<Wait> {
        let form = self.wait_form()?;
        let from_register = matches!(form, WaitForm::WithRegister(_))
            && !self.is_resolved
            && self.operands.first().is_some_and(|operand| operand.register != Register::NULL);
        (!from_register).then(|| form.decode(self.immediate(), target))
    }

    /// How many transfers of a kind it leaves in flight; `None` if any number.
    pub fn wait_for(&self, transfer: Transfer) -> Option<u32> {
        match self.wait_form()? {
            WaitForm::Idle => Some(0),
            _ => (self.opcode.name == transfer.wait_opcode())
                .then(|| self.immediate() & Transfer::LIMIT),
        }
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

    /// The counter of gfx125x that it is on, if it is an asynchronous transfer.
    pub fn transfer(&self) -> Option<Transfer> {
        match self.is(Trait::TensorTransfer) {
            true => Some(Transfer::Tensor),
            false => self.is(Trait::AsyncTransfer).then_some(Transfer::Async),
        }
    }

    /// The part of an operand that it reads or writes. From gfx11 on, compilers keep two values in
    /// one register, and yet assembly names all of it for an access to either.
    pub fn part_used(&self, operand: &Operand, target: &Target) -> Register {
        // With ECC, which gfx125x has, a load clears the other half.
        let is_data = match operand.is_write() {
            true => !target.has(Feature::Gfx1250Insts),
            false => operand.role == Role::Data,
        };
        let is_half = self.is(Trait::LowHalf | Trait::HighHalf)
            && is_data
            && operand.is_explicit()
            && operand.register.bits() == 32
            && target.generation() >= Generation::Gfx11;
        if is_half { operand.register.half(self.is(Trait::HighHalf)) } else { operand.register }
    }

    /// Whether this is a DMA transfer from memory into LDS.
    pub fn writes_lds_by_dma(&self) -> bool {
        self.is(Trait::LdsDma) && !self.is(Trait::LdsToMemory)
    }
}

#[cfg(test)]
mod tests {
    /// A large kernel's memory is mostly this, times its length.
    #[test]
    fn an_instruction_stays_small() {
        assert!(size_of::<super::Instruction>() <= 160, "{}", size_of::<super::Instruction>());
    }
}
