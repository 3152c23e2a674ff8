//! Every name in a source's instruction must mean something. One that does not may have been meant
//! as a register, and then a dependency would go unseen.

use super::control::export_target;
use super::cursor::Cursor;
use super::expression::Scope;
use super::modifiers;
use super::operands::{Item, Modifier, Operands};
use crate::isa::{Mnemonic, Trait};
use crate::syntax::Fault;

pub(super) fn require_known<'a>(
    operands: &Operands<'a>,
    mnemonic: Mnemonic,
    scope: Scope<'_>,
) -> Result<(), Fault<'a>> {
    for argument in &operands.arguments {
        match argument.item {
            // A fragment may branch to a label that it does not have.
            Item::Word | Item::Number(Err(_)) if mnemonic.is(Trait::Branch | Trait::Call) => {}
            Item::Word if is_keyword(argument.text) => {}
            Item::Word => scope.require_address(argument.text.trim_matches('"'))?,
            Item::Number(Err(name)) if argument.literal_bytes.is_none() => {
                scope.require_address(name)?;
            }
            Item::Calls if mnemonic.opcode().facts.wait.is_none() => {
                require_constant(argument.text, scope)?;
            }
            _ => {}
        }
    }
    if mnemonic.is(Trait::Salu)
        && !mnemonic.is(Trait::Smem)
        && let Some(Modifier { name, .. }) = operands.modifiers.first()
    {
        return Err((name, format!("`{}` takes no `{name}`", mnemonic.stem())));
    }
    operands.modifiers.iter().try_for_each(|modifier| require_modifier(*modifier, scope))
}

/// The like of `hwreg(HW_REG_MODE, 0, 4)`. A later LLVM may have more names, with these prefixes.
fn require_constant<'a>(text: &'a str, scope: Scope<'_>) -> Result<(), Fault<'a>> {
    let mut cursor = Cursor::new(text);
    let word = cursor.word();
    let prefix = match &*word.to_ascii_lowercase() {
        "instid0" | "instskip" | "instid1" | "gpr_idx" => return Ok(()),
        "hwreg" => "HW_REG_",
        "sendmsg" => "MSG_",
        _ => return Err((word, format!("the assembler has no function called `{word}`"))),
    };
    let mut inside = Cursor::new(cursor.bracketed()?);
    if !inside.rest().to_ascii_uppercase().starts_with(prefix) {
        scope.number(&mut inside)?;
    }
    Ok(())
}

/// A flag after a comma, an export's target, or what an interpolation names.
fn is_keyword(word: &str) -> bool {
    modifiers::is_flag(word)
        || export_target(word).is_ok()
        || word.strip_prefix("attr").is_some_and(|rest| rest.contains('.'))
        || matches!(word, "p0" | "p10" | "p20")
}

fn require_modifier<'a>(
    Modifier { name, value }: Modifier<'a>,
    scope: Scope<'_>,
) -> Result<(), Fault<'a>> {
    let is_known = if value.is_empty() {
        is_keyword(name)
    } else if modifiers::takes_number(name) {
        if !value.bytes().all(|byte| byte.is_ascii_digit())
            && !value.starts_with("swizzle")
            && let Err(symbol) = scope.evaluate(&mut Cursor::new(value))?
        {
            scope.require_address(symbol)?;
        }
        true
    } else {
        modifiers::takes_value(name)
    };
    is_known.then_some(()).ok_or_else(|| (name, format!("no modifier is called `{name}`")))
}
