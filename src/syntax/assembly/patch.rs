//! Rewrites one operand of an instruction, and leaves the rest as the user wrote it.

use super::cursor::Cursor;
use super::expression::Scope;
use super::operands::{Argument, Operands};
use super::{fields, forms};
use crate::ir::{Instruction, Patch};
use crate::isa::{Mnemonic, Role, Target};
use crate::syntax::replaced;

/// The cuts that the loader made. Symbols have no values here, and need none.
fn cut(text: &str) -> Operands<'_> {
    let mut cursor = Cursor::new(text);
    cursor.word();
    let mut operands = Operands::default();
    // The loader has accepted this text, so whatever matters has been read before any fault.
    let _ = operands.read(&mut cursor, Scope::default());
    operands
}

pub(crate) fn patched(
    text: &str,
    instruction: &Instruction,
    patch: Patch,
    target: &Target,
) -> String {
    let operands = cut(text);
    match patch {
        Patch::Field(role, value) => {
            let names = fields::modifiers_of(role);
            let newest = if target.has_split_counters() { names.last() } else { names.first() };
            match (names.iter().find_map(|name| operands.modifier(name)), newest) {
                (Some(old), _) => replaced(text, old, &value.to_string()),
                (None, Some(name)) => format!("{text} {name}:{value}"),
                (None, None) => text.into(),
            }
        }
        Patch::Register(role, register) => match argument_in(role, text, instruction, &operands) {
            Some(old) => replaced(text, old.text, &register.to_string()),
            None => text.into(),
        },
    }
}

fn argument_in<'a>(
    role: Role,
    text: &str,
    instruction: &Instruction,
    operands: &Operands<'a>,
) -> Option<Argument<'a>> {
    let forms = Mnemonic::named(Cursor::new(text).word())?.forms();
    let form = forms.iter().find(|form| form.opcode == instruction.opcode)?;
    let has_role = |index: &usize| form.opcode.facts.roles.get(*index) == Some(&role);
    let mut positions = forms::pair_up(*form, &operands.arguments);
    positions.find(|(_, indexes, _)| indexes.iter().any(has_role))?.2.copied()
}

/// An expression with `more` added to it, within its own last term if that is a number. A number
/// keeps its base, and one that shows 16 or 32 bits without a sign, as disassemblers do, stays so.
pub(crate) fn with_added(expression: &str, more: i64, is_short: bool) -> String {
    let (mask, sign) = if is_short { (0xffff, 0x8000) } else { (0xffff_ffff, 0x8000_0000) };
    let hexadecimal = expression.strip_prefix("0x").and_then(|it| i64::from_str_radix(it, 16).ok());
    let decimal = expression.parse::<i64>().ok().filter(|number| number.to_string() == expression);
    match (hexadecimal, decimal) {
        (Some(old), _) if old <= mask => return format!("{:#x}", (old + more) & mask),
        (_, Some(old)) if (sign..=mask).contains(&old) => return ((old + more) & mask).to_string(),
        (_, Some(old)) => return old.wrapping_add(more).to_string(),
        _ => {}
    }
    let stem = expression.trim_end_matches(|last: char| last.is_ascii_digit());
    let signed = stem.strip_suffix(['+', '-']).filter(|name| name.contains('@'));
    let last_term =
        signed.and_then(|name| Some((name, expression[name.len()..].parse::<i64>().ok()?)));
    match last_term {
        Some((name, term)) => format!("{name}{:+}", term.wrapping_add(more)),
        None if expression.contains(['|', '&', '<', '>', '=']) => format!("({expression}){more:+}"),
        None => format!("{expression}{more:+}"),
    }
}
