//! Rewrites one operand of an instruction, and leaves the rest as the user wrote it.

use super::cursor::Cursor;
use super::expression::Scope;
use super::operands::Operands;
use super::{forms, vocabulary};
use crate::ir::{Instruction, Patch};
use crate::isa::{Role, Target};
use crate::syntax::replaced;

/// The cuts that the reader made.
fn cut<'a>(text: &'a str, scope: Scope<'_>) -> Operands<'a> {
    let mut cursor = Cursor::new(text);
    cursor.word();
    let mut operands = Operands::default();
    // The reader has accepted this text, so whatever matters has been read before any fault.
    let _ = operands.read(&mut cursor, scope);
    operands
}

pub(crate) fn patched(
    text: &str,
    instruction: &Instruction,
    patch: Patch,
    target: &Target,
) -> String {
    // Registers and modifiers are found without the values of symbols.
    let operands = cut(text, Scope::default());
    match patch {
        Patch::Field(role, value) => {
            let names = match role {
                Role::WaitExp => &["wait_exp"][..],
                Role::WaitVdst => &["wait_vdst", "wait_va_vdst"],
                Role::WaitVsrc => &["wait_vm_vsrc"],
                _ => &[],
            };
            let newest = if target.has_split_counters() { names.last() } else { names.first() };
            match (names.iter().find_map(|name| operands.modifier(name)), newest) {
                (Some(old), _) => replaced(text, old, &value.to_string()),
                (None, Some(name)) => format!("{text} {name}:{value}"),
                (None, None) => text.into(),
            }
        }
        Patch::Register(role, register) => {
            let index = instruction.opcode.facts.operands.index(role);
            let old = index.and_then(|index| argument_at(index, text, instruction, &operands));
            old.map_or_else(|| text.into(), |old| replaced(text, old, &register.to_string()))
        }
    }
}

/// The text of an instruction with `more` added to its constant or symbol of this index.
pub(crate) fn with_added(
    text: &str,
    instruction: &Instruction,
    index: usize,
    more: i64,
    scope: Scope<'_>,
) -> Option<String> {
    let old = argument_at(index, text, instruction, &cut(text, scope))?;
    let is_short = instruction.opcode.facts.operands.role(index) == Role::Immediate;
    Some(replaced(text, old, &sum(old, more, is_short)))
}

/// Where the operand of this index stands in the instruction's text.
fn argument_at<'a>(
    index: usize,
    text: &str,
    instruction: &Instruction,
    operands: &Operands<'a>,
) -> Option<&'a str> {
    let forms = vocabulary::mnemonic(Cursor::new(text).word())?.forms();
    let form = forms.iter().find(|form| form.opcode == instruction.opcode)?;
    let mut positions = forms::pair_up(*form, &operands.arguments);
    Some(positions.find(|(_, indexes, _)| indexes.contains(&index))?.2?.text)
}

/// An expression with `more` added to it, within its own last term if that is a number. A number
/// keeps its base, and one that shows 16 or 32 bits without a sign, as disassemblers do, stays so.
fn sum(expression: &str, more: i64, is_short: bool) -> String {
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
