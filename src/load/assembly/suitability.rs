//! What a source can write and its target does not have: registers, encodings and cache policies
//! of other generations, and a load's result in the wrong width. The forms would fit them all.

use super::cursor::Fault;
use super::operands::{Item, Operands};
use crate::isa::{Encoding, Feature, File, Form, Generation, Mnemonic, Register, Target, Trait};

/// `word` is the mnemonic as it is written.
pub(super) fn require<'a>(
    word: &'a str,
    mnemonic: Mnemonic,
    form: Form,
    operands: &Operands<'a>,
    target: &Target,
) -> Result<(), Fault<'a>> {
    let lacking = |text: &'a str| (text, format!("{} has no `{text}`", target.processor.name));
    let traits = form.opcode.facts.traits;
    if !has_encoding(mnemonic.encoding.unwrap_or(form.shape.encoding), target) {
        return Err((word, format!("{} has no such form of `{word}`", target.processor.name)));
    }
    for argument in &operands.arguments {
        let is_there = |register: &Register| has_register(*register, target);
        // The `null` of `exp null` is no register.
        if !operands.registers(argument).iter().all(is_there) && !traits.contains(Trait::Export) {
            return Err(lacking(argument.text));
        }
    }
    if traits.is_disjoint(Trait::Vmem | Trait::Smem | Trait::Ds) {
        return Ok(());
    }
    let is_scalar = traits.contains(Trait::Smem);
    if let Some(policy) =
        operands.modifiers.iter().find(|it| !has_policy(it.name, is_scalar, target))
    {
        return Err(lacking(policy.name));
    }
    let result = operands.arguments.first().filter(|_| form.opcode.facts.results > 0);
    if let Some(result) = result
        && let Item::Register(register) = result.item
        && register != Register::NULL
        && let Some(loaded) = loaded_registers(mnemonic.stem())
        && let (given, wanted) =
            (register.dwords().count(), loaded + usize::from(operands.has("tfe")))
        && given != wanted
    {
        return Err((
            result.text,
            format!("`{word}` fills {wanted} of the registers, not {given}"),
        ));
    }
    Ok(())
}

fn has_encoding(encoding: Encoding, target: &Target) -> bool {
    use Generation::{Gfx8, Gfx10, Gfx11};
    match encoding {
        Encoding::Plain | Encoding::E32 | Encoding::E64 => true,
        Encoding::Dpp => target.generation() >= Gfx8,
        Encoding::E64Dpp => target.generation() >= Gfx11,
        Encoding::Sdwa => (Gfx8..=Gfx10).contains(&target.generation()),
    }
}

fn has_register(register: Register, target: &Target) -> bool {
    match register.file() {
        File::Vgpr if register.bits() == 16 => target.generation() >= Generation::Gfx11,
        File::Vgpr => register.dword_range().end <= 256 || target.has(Feature::Gfx1250Insts),
        File::Agpr => target.has(Feature::MaiInsts),
        _ => register != Register::NULL || target.generation() >= Generation::Gfx10,
    }
}

/// True of any modifier that is not a cache policy.
fn has_policy(name: &str, is_scalar: bool, target: &Target) -> bool {
    use Generation::{Gfx10, Gfx11, Gfx12};
    let has_scopes = target.has(Feature::Gfx940Insts) && !is_scalar;
    match name {
        "glc" | "slc" => target.generation() < Gfx12 && !has_scopes,
        "sc0" | "sc1" | "nt" => has_scopes,
        "dlc" => matches!(target.generation(), Gfx10 | Gfx11),
        "th" | "scope" => target.generation() >= Gfx12,
        _ => true,
    }
}

/// How many registers a plain load fills, which the end of its name says.
fn loaded_registers(stem: &str) -> Option<usize> {
    let (action, width) = stem.rsplit_once('_')?;
    if !action.ends_with("_load") && !action.ends_with("_read") {
        return None;
    }
    match (width.strip_prefix("dword"), width.strip_prefix('b')) {
        (Some(""), _) => Some(1),
        (Some(count), _) => count.strip_prefix('x')?.parse().ok(),
        (_, bits) => Some(bits?.parse::<usize>().ok()? / 32),
    }
}
