//! What a source can write and its target does not have: registers, encodings and cache policies
//! of other generations, and data or an address of the wrong width. The forms would fit them all.

use super::operands::{Argument, Item, Operands};
use crate::isa::{
    Encoding, Feature, File, Form, Generation, Mnemonic, Register, Target, Trait, Traits,
};
use crate::syntax::Fault;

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
    for (argument, wanted) in widths(mnemonic, form, operands) {
        if let Item::Register(register) = argument.item
            && register != Register::NULL
            && register.dwords().count() != wanted
        {
            let (text, plural) = (argument.text, if wanted == 1 { "" } else { "s" });
            return Err((text, format!("`{word}` takes {wanted} register{plural} here")));
        }
    }
    Ok(())
}

/// The operands of a plain load or store whose number of registers follows from the rest.
fn widths<'r, 'a>(
    mnemonic: Mnemonic,
    form: Form,
    operands: &'r Operands<'a>,
) -> impl Iterator<Item = (&'r Argument<'a>, usize)> {
    let (facts, arguments) = (form.opcode.facts, &operands.arguments);
    let is = |any_of: Traits| !facts.traits.is_disjoint(any_of);
    let moved = moved_registers(mnemonic.stem()).filter(|_| !is(Trait::LdsDma.into()));
    let is_address_first = is(Trait::Store.into()) && is(Trait::Flat | Trait::Ds);
    let data = arguments.get(usize::from(is_address_first));
    let data = data.zip(moved.map(|count| count + usize::from(operands.has("tfe"))));
    // A scalar base leaves only an offset for the vector address.
    let base = arguments.get(2).filter(|_| moved.is_some() && is(Trait::Global.into()));
    let address_width = base.map(|base| if matches!(base.item, Item::Off) { 2 } else { 1 });
    data.into_iter().chain(arguments.get(usize::from(!is_address_first)).zip(address_width))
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

/// How many registers a plain load or store moves, which the end of its name says.
fn moved_registers(stem: &str) -> Option<usize> {
    let (action, width) = stem.rsplit_once('_')?;
    if !matches!(action.rsplit_once('_')?.1, "load" | "read" | "store" | "write") {
        return None;
    }
    match (width.strip_prefix("dword"), width.strip_prefix('b')) {
        (Some(""), _) => Some(1),
        (Some(count), _) => count.strip_prefix('x')?.parse().ok(),
        (_, bits) => Some(bits?.parse::<usize>().ok()?.div_ceil(32)),
    }
}
