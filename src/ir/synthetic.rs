//! The instructions that the passes can add.

use super::{Instruction, Origin};
use crate::isa::{Counter, Depctr, Opcode, Register, Target, Transfer, Wait, WaitForm};

/// An instruction that no file supplied. `syntax` spells it in the user's syntax.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Synthetic {
    /// A wait, with its encoded constant.
    Wait(WaitForm, u32),
    /// A wait for so many transfers or fewer.
    TransferWait(Transfer, u32),
    /// An `s_nop` that supplies this many wait states.
    Nop(u32),
    VNop,
    DsNop,
    /// A scalar move of zero into the null register.
    ScalarNop,
    /// A move of VCC onto itself, which refreshes VCCZ.
    RefreshVccz,
    Move {
        to: Register,
        from: Register,
    },
    Swap(Register, Register),
    SetPriority(u32),
    /// Turns expert scheduling on or off.
    SetExpertMode(bool),
    DcacheWriteback,
    /// A write-back to the scope of a compute unit, which has nothing to do.
    IdleWriteback,
    DeallocMessage,
    /// Gives back a wave's dynamically allocated VGPRs.
    ReleaseVgprs,
}

impl Synthetic {
    /// The hardware register and bits that `SetExpertMode` writes.
    pub const SCHEDULING_MODE: u32 = 26 | 1 << 11;
    pub const DEALLOC_VGPRS: u32 = 3;

    /// The instructions that wait for `wait`.
    pub fn waits(wait: Wait, target: &Target) -> impl Iterator<Item = Self> {
        let forms = WaitForm::covering(wait, target);
        forms.into_iter().map(move |form| Self::Wait(form, form.encode(wait, target)))
    }

    pub fn depctr(depctr: Depctr) -> Self {
        Self::Wait(WaitForm::Depctr, depctr.bits())
    }

    pub fn opcode(self, target: &Target) -> &'static Opcode {
        let name = match self {
            Self::Wait(form, _) => wait_opcode(form),
            Self::TransferWait(transfer, _) => transfer.wait_opcode(),
            Self::Nop(_) => "S_NOP",
            Self::VNop => "V_NOP_e32",
            Self::DsNop => "DS_NOP",
            Self::RefreshVccz if target.vcc() == Register::VCC => "S_MOV_B64",
            Self::ScalarNop | Self::RefreshVccz => "S_MOV_B32",
            Self::Move { .. } => "V_MOV_B32_e32",
            Self::Swap(..) => "V_SWAP_B32",
            Self::SetPriority(_) => "S_SETPRIO",
            Self::SetExpertMode(_) => "S_SETREG_IMM32_B32",
            Self::DcacheWriteback => "S_DCACHE_WB",
            Self::IdleWriteback => "GLOBAL_WB",
            Self::DeallocMessage => "S_SENDMSG",
            Self::ReleaseVgprs => "S_ALLOC_VGPR",
        };
        Opcode::named(name).unwrap_or_else(Opcode::unknown)
    }

    /// Its explicit register operands, in MIR's order.
    pub fn registers(self, target: &Target) -> Vec<Register> {
        match self {
            Self::Wait(WaitForm::WithRegister(_), _) | Self::ScalarNop => vec![Register::NULL],
            Self::RefreshVccz => vec![target.vcc(); 2],
            Self::Move { to, from } => vec![to, from],
            Self::Swap(first, second) => vec![first, second, second, first],
            _ => Vec::new(),
        }
    }

    /// The constants that follow its registers, in MIR's order.
    pub fn constants(self) -> impl Iterator<Item = u32> {
        let last = match self {
            Self::Wait(_, constant)
            | Self::TransferWait(_, constant)
            | Self::SetPriority(constant) => Some(constant),
            Self::Nop(states) => Some(states - 1),
            Self::ScalarNop | Self::ReleaseVgprs | Self::IdleWriteback => Some(0),
            Self::SetExpertMode(_) => Some(Self::SCHEDULING_MODE),
            Self::DeallocMessage => Some(Self::DEALLOC_VGPRS),
            _ => None,
        };
        let value = if let Self::SetExpertMode(on) = self { Some(2 * u32::from(on)) } else { None };
        value.into_iter().chain(last)
    }

    /// Its size in machine code.
    pub fn bytes(self) -> u32 {
        match self {
            Self::IdleWriteback => 12,
            Self::DsNop | Self::SetExpertMode(_) => 8,
            _ => 4,
        }
    }

    /// The instruction as the passes see it, borrowing the origin of a neighbour.
    pub fn instruction(self, target: &Target, origin: Origin) -> Instruction {
        let mut instruction = Instruction::new(self.opcode(target), origin);
        let registers = self.registers(target);
        for (index, register) in registers.iter().enumerate() {
            instruction.push_operand(index, *register);
        }
        instruction.push_implicit_operands(target);
        for (index, constant) in (registers.len()..).zip(self.constants()) {
            instruction.set_constant(index, constant.into());
        }
        instruction.bytes = self.bytes() as u8;
        instruction
    }
}

fn wait_opcode(form: WaitForm) -> &'static str {
    match form {
        WaitForm::Packed => "S_WAITCNT",
        WaitForm::WithRegister(Counter::Load) => "S_WAITCNT_VMCNT",
        WaitForm::WithRegister(Counter::Ds) => "S_WAITCNT_LGKMCNT",
        WaitForm::WithRegister(Counter::Export) => "S_WAITCNT_EXPCNT",
        WaitForm::WithRegister(_) => "S_WAITCNT_VSCNT",
        WaitForm::WithDs(Counter::Store) => "S_WAIT_STORECNT_DSCNT",
        WaitForm::WithDs(_) => "S_WAIT_LOADCNT_DSCNT",
        WaitForm::Single(Counter::Load) => "S_WAIT_LOADCNT",
        WaitForm::Single(Counter::Ds) => "S_WAIT_DSCNT",
        WaitForm::Single(Counter::Export) => "S_WAIT_EXPCNT",
        WaitForm::Single(Counter::Store) => "S_WAIT_STORECNT",
        WaitForm::Single(Counter::Sample) => "S_WAIT_SAMPLECNT",
        WaitForm::Single(Counter::Bvh) => "S_WAIT_BVHCNT",
        WaitForm::Single(Counter::Km) => "S_WAIT_KMCNT",
        WaitForm::Single(Counter::X) => "S_WAIT_XCNT",
        WaitForm::Single(Counter::VaVdst | Counter::VmVsrc) | WaitForm::Depctr => {
            "S_WAITCNT_DEPCTR"
        }
        WaitForm::Idle | WaitForm::LdsDma | WaitForm::Transfers => "S_WAIT_IDLE",
    }
}
