//! What is particular to writing assembly.

use crate::analysis::Patch;
use crate::isa::{Role, Target};
use crate::program::Instruction;

pub(super) fn patched(text: &str, _: &Instruction, patch: Patch, target: &Target) -> String {
    let Patch::Field(role, value) = patch else { return text.into() };
    let name = match role {
        Role::WaitExp => "wait_exp:",
        Role::WaitVdst if target.has_split_counters() => "wait_va_vdst:",
        Role::WaitVdst => "wait_vdst:",
        _ => "wait_vm_vsrc:",
    };
    let others = text.split(' ').filter(|word| !word.starts_with(name));
    format!("{} {name}{value}", others.collect::<Vec<_>>().join(" "))
}
