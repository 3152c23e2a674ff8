//! How an inserted instruction is written, as LLVM 22 would print it.

use itertools::Itertools;

use crate::ir::Synthetic;
use crate::isa::{Counter, Depctr, Generation, Target, WaitForm};

pub(crate) fn spell(synthetic: Synthetic, target: &Target) -> String {
    match synthetic {
        Synthetic::Wait(form, constant) => wait(form, constant, target),
        Synthetic::TransferWait(transfer, count) => {
            format!("s_wait_{} {count:#x}", transfer.name())
        }
        Synthetic::Nop(states) => format!("s_nop {}", states - 1),
        Synthetic::VNop => "v_nop".into(),
        Synthetic::DsNop => "ds_nop".into(),
        Synthetic::ScalarNop => "s_mov_b32 null, 0".into(),
        Synthetic::RefreshVccz => {
            format!("s_mov_b{} {vcc}, {vcc}", target.wave.lanes(), vcc = target.vcc())
        }
        Synthetic::Move { to, from } => format!("v_mov_b32_e32 {to}, {from}"),
        Synthetic::Swap(first, second) => format!("v_swap_b32 {first}, {second}"),
        Synthetic::SetPriority(priority) => format!("s_setprio {priority}"),
        Synthetic::SetExpertMode(on) => {
            format!("s_setreg_imm32_b32 hwreg(26, 0, 2), {}", 2 * u32::from(on))
        }
        Synthetic::DcacheWriteback => "s_dcache_wb".into(),
        Synthetic::IdleWriteback => "global_wb".into(),
        Synthetic::DeallocMessage => "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)".into(),
        Synthetic::ReleaseVgprs => "s_alloc_vgpr 0".into(),
    }
}

fn wait(form: WaitForm, constant: u32, target: &Target) -> String {
    match form {
        WaitForm::Packed => {
            let counts = form.decode(constant, target).effective(target);
            let fields =
                [(Counter::Load, "vmcnt"), (Counter::Export, "expcnt"), (Counter::Ds, "lgkmcnt")];
            let named = fields
                .iter()
                .filter_map(|(counter, name)| Some(format!("{name}({})", counts.get(*counter)?)));
            with_fields("s_waitcnt", named, constant)
        }
        WaitForm::Depctr => {
            let mnemonic = if target.generation() >= Generation::Gfx12 {
                "s_wait_alu"
            } else {
                "s_waitcnt_depctr"
            };
            let fields = Depctr::from_bits(constant).waits(target);
            with_fields(
                mnemonic,
                fields.map(|(field, count)| format!("depctr_{}({count})", field.name())),
                constant,
            )
        }
        WaitForm::WithRegister(counter) => {
            format!("s_waitcnt_{} null, {constant:#x}", counter.name(target))
        }
        WaitForm::Single(counter) => format!("s_wait_{} {constant:#x}", counter.name(target)),
        WaitForm::WithDs(counter) => format!("s_wait_{}_dscnt {constant:#x}", counter.name(target)),
        WaitForm::Idle | WaitForm::LdsDma | WaitForm::Transfers => "s_wait_idle".into(),
    }
}

fn with_fields(mnemonic: &str, mut fields: impl Iterator<Item = String>, constant: u32) -> String {
    match fields.join(" ") {
        none if none.is_empty() => format!("{mnemonic} {constant:#x}"),
        fields => format!("{mnemonic} {fields}"),
    }
}
