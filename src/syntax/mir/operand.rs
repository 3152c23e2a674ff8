//! An instruction's operands. The usual ones are read as bytes, which spares each cut the check for
//! a character's start.

use super::register::leading_register;
use super::tokens::{find_double_colon, find_outside_brackets, length_until};
use crate::ir::{Access, Instruction, Operand, Presence};
use crate::isa::{Register, Role, Signature, Trait};
use crate::syntax::Fault;

pub(crate) const CUT_OFF: &str = "this memory operand is cut off before its `)`";

/// The flags of an operand that say nothing about waits.
const LIVENESS: [&[u8]; 8] = [
    b"renamable ",
    b"killed ",
    b"dead ",
    b"internal ",
    b"early-clobber ",
    b"debug-use ",
    b" ",
    b"\t",
];

/// What the words before a register say.
#[derive(Clone, Copy)]
struct Flags {
    access: Access,
    implicit: bool,
    /// Read without regard to its value.
    undefined: bool,
}

/// What a line has that only the rest of its file gives a meaning.
#[derive(Default)]
pub(crate) struct Annotations<'a> {
    /// The memory operands.
    pub memory: Option<&'a str>,
    /// What follows `debug-location`.
    pub location: Option<&'a str>,
    pub names_block: bool,
    pub has_virtual_register: bool,
}

/// How many operands of each kind an instruction has.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    /// Only these have a number in the opcode's facts.
    pub explicit: usize,
    /// Without MODE, which the facts leave out.
    pub implicit: usize,
}

/// Reads the operands of one instruction.
pub(super) struct Reader<'a> {
    code: &'a str,
    pub counts: Counts,
    pub annotations: Annotations<'a>,
}

impl<'a> Reader<'a> {
    pub fn of(code: &'a str) -> Self {
        Self { code, counts: <_>::default(), annotations: <_>::default() }
    }

    /// `access` is that of a register without flags.
    #[inline(always)]
    pub(super) fn add_operands(
        &mut self,
        instruction: &mut Instruction,
        list: &'a str,
        access: Access,
    ) -> Result<(), Fault<'a>> {
        let mut rest = list.as_bytes().trim_ascii_start();
        while let [first, ..] = rest {
            let after = match first {
                b'0'..=b'9' | b'-' if access == Access::Read => {
                    self.add_constant(instruction, rest)
                }
                _ => self.add_operand(instruction, list, rest, access)?,
            };
            rest = match after {
                [b',', b' ', first, ..] if *first > b' ' => &after[2..],
                [] | [b' '] => &[],
                _ => next_operand(instruction, tail(list, after))?.as_bytes(),
            };
        }
        Ok(())
    }

    /// The number of the explicit operand at hand.
    fn next_index(&mut self) -> usize {
        self.counts.explicit += 1;
        self.counts.explicit - 1
    }

    /// Returns what follows the number.
    fn add_constant(&mut self, instruction: &mut Instruction, text: &'a [u8]) -> &'a [u8] {
        const MAY_LOAD: i64 = 8;
        const MAY_STORE: i64 = 16;

        let (sign, mut rest) = match text {
            [b'-', b'0'..=b'9', ..] => (-1, &text[1..]),
            _ => (1, text),
        };
        // One of 64 bits without a sign wraps round to the same bits.
        let mut value = 0_i64;
        while let [digit @ b'0'..=b'9', later @ ..] = rest {
            (value, rest) =
                (value.wrapping_mul(10).wrapping_add(sign * i64::from(digit - b'0')), later);
        }
        let index = self.next_index();
        // Most are zeros that say nothing.
        let is_blank = value == 0 && instruction.opcode.facts.operands.role(index).is_off_at_zero();
        if !is_blank && index < Signature::FIRST_UNLISTED {
            instruction.set_constant(index, value);
        }
        if index == 1 && instruction.is(Trait::InlineAsm) {
            for (bit, effect) in [(MAY_LOAD, Trait::Load), (MAY_STORE, Trait::Store)] {
                if value & bit != 0 {
                    instruction.mark(effect);
                }
            }
        }
        rest
    }

    /// Reads the operand that `written`, a tail of `list`, begins with. Returns what follows it.
    fn add_operand(
        &mut self,
        instruction: &mut Instruction,
        list: &'a str,
        written: &'a [u8],
        access: Access,
    ) -> Result<&'a [u8], Fault<'a>> {
        // A third of all operands are these.
        for (text, register) in
            [(b"implicit $exec", Register::EXEC), (b"implicit $mode", Register::MODE)]
        {
            if let Some(after @ ([] | [b',' | b' ', ..])) = written.strip_prefix(text) {
                instruction.operands.push(Operand::implicit(register, access));
                self.counts.implicit += usize::from(register != Register::MODE);
                return Ok(after);
            }
        }
        let (flags, rest) = flags(written, access);
        let name = match rest {
            [b'$', name @ ..] if !matches!(name, [b'0'..=b'9', ..]) => name,
            _ => return self.read_other(instruction, flags, tail(list, rest)).map(str::as_bytes),
        };
        let index = if flags.implicit { usize::MAX } else { self.next_index() };
        let (register, after) = leading_register(name);
        let register = match register {
            _ if instruction.is(Trait::Debug) => return Ok(after),
            Some(register) => register,
            None if name.starts_with(b"noreg") => return Ok(after),
            None => {
                let name = &tail(list, rest)[..rest.len() - after.len()];
                return Err((name, format!("unknown register `{name}`")));
            }
        };
        if flags.implicit {
            self.counts.implicit += usize::from(register != Register::MODE);
            // A branch on no value in particular does not care whether VCCZ matches it.
            if flags.undefined && register.overlaps(Register::VCC) {
                instruction.unmark(Trait::VcczBranch);
            }
            instruction.operands.push(Operand::implicit(register, flags.access));
            return Ok(after);
        }
        let mut operand = instruction.operand_at(index, register);
        if index >= instruction.opcode.facts.operands.roles.len() {
            operand = unlisted(instruction, index, Operand { access: flags.access, ..operand });
        } else if operand.access != flags.access {
            let message = match operand.access {
                Access::Write => "this is a result, which belongs before `=`",
                Access::Read => "this is written as a result, but the instruction only reads it",
            };
            return Err((tail(list, rest), message.into()));
        } else if operand.role == Role::Immediate && is_counted(instruction) {
            return Err((tail(list, rest), NO_COUNT.into()));
        }
        if after.starts_with(b"(tied-def") {
            operand.presence = Presence::Tied;
        }
        instruction.operands.push(operand);
        Ok(after)
    }

    /// An operand that is neither a constant nor a physical register. Returns what follows it.
    #[inline(never)]
    fn read_other(
        &mut self,
        instruction: &mut Instruction,
        flags: Flags,
        text: &'a str,
    ) -> Result<&'a str, Fault<'a>> {
        let (operand, after) = up_to_comma(text)?;
        if let Some(location) = operand.strip_prefix("debug-location ") {
            self.annotations.location = Some(location.trim_ascii());
            return Ok(after);
        }
        let index = if flags.implicit { usize::MAX } else { self.next_index() };
        let role = instruction.opcode.facts.operands.roles.get(index);
        if is_virtual(operand) {
            if flags.access == Access::Read && !flags.undefined && !instruction.is(Trait::Debug) {
                let advice = "this MIR still has virtual registers; waits depend on the real \
                    ones, so run `llc -stop-before=si-insert-waitcnts` to get MIR after register \
                    allocation";
                return Err((operand, advice.into()));
            }
            self.annotations.has_virtual_register = true;
        } else if flags.implicit || flags.access == Access::Write {
            return Err((operand, "expected a register, such as `$vgpr0`".into()));
        } else if role == Some(&Role::Immediate) && is_counted(instruction) {
            // Names stay a symbol until the target is known, which decides their bits.
            if !operand.starts_with('.') || instruction.is(Trait::Nop) {
                return Err((operand, NO_COUNT.into()));
            }
        } else if instruction.is(Trait::InlineAsm) && index == 0 {
            read_inline_assembly(instruction, operand);
        } else if instruction.is(Trait::InlineAsm) && index == 1 {
            mark_effects(instruction, operand);
        } else if !instruction.is(Trait::Meta) && !is_plausible(operand, role.is_some()) {
            return Err((operand, "expected an operand".into()));
        }
        if index < Signature::FIRST_UNLISTED && !instruction.is(Trait::Meta) {
            instruction.set_symbol(index, instruction.origin.span.of_part(operand, self.code));
        }
        self.annotations.names_block |= operand.contains("%bb.");
        Ok(after)
    }
}

fn read_inline_assembly(instruction: &mut Instruction, operand: &str) {
    let text = operand.split('"').nth(1).unwrap_or(operand);
    let has_code = |line: &str| {
        let line = line.replace("\\09", " ");
        !line.trim().is_empty() && !line.trim().starts_with([';', '#', '/'])
    };
    if text.split("\\0A").any(has_code) {
        instruction.mark(Trait::FromInlineAsm);
    }
    mark_effects(instruction, operand.rsplit('"').next().unwrap_or_default());
}

/// A dump, and MIR from LLVM 23 on, have words in place of the second operand's bits.
fn mark_effects(instruction: &mut Instruction, words: &str) {
    for (word, effect) in [("mayload", Trait::Load), ("maystore", Trait::Store)] {
        if words.contains(word) {
            instruction.mark(effect);
        }
    }
}

const NO_COUNT: &str = "expected a decimal number";

/// Whether its constant says how long it waits.
fn is_counted(instruction: &Instruction) -> bool {
    instruction.wait_form().is_some() || instruction.is(Trait::Nop)
}

/// Takes the flags off the front of an operand.
#[inline(always)]
fn flags(mut rest: &[u8], access: Access) -> (Flags, &[u8]) {
    let mut flags = Flags { access, implicit: false, undefined: false };
    while !rest.starts_with(b"$") {
        rest = if let Some(after) = rest.strip_prefix(b"implicit ") {
            flags.implicit = true;
            after
        } else if let Some(after) = rest.strip_prefix(b"implicit-def ") {
            (flags.implicit, flags.access) = (true, Access::Write);
            after
        } else if let Some(after) = LIVENESS.iter().find_map(|flag| rest.strip_prefix(*flag)) {
            after
        } else if let Some(after) = rest.strip_prefix(b"undef ") {
            flags.undefined = true;
            after
        } else if let Some(after) = rest.strip_prefix(b"def ") {
            flags.access = Access::Write;
            after
        } else {
            break;
        };
    }
    (flags, rest)
}

/// An operand beyond those in the opcode's facts. The pseudo-instructions for calls that a runtime
/// patches, such as `STATEPOINT`, have their callee among them.
fn unlisted(instruction: &Instruction, index: usize, operand: Operand) -> Operand {
    const CALLEE: usize = 3;
    let is_patchable_call = instruction.is(Trait::Call) && !instruction.is(Trait::Salu);
    let role = if is_patchable_call && index == CALLEE { Role::Src0 } else { operand.role };
    Operand { role, ..operand }
}

/// Gives a tail of `list` its text back.
fn tail<'a>(list: &'a str, rest: &[u8]) -> &'a str {
    &list[list.len() - rest.len()..]
}

/// Cuts before the next comma, or at the end.
fn up_to_comma(text: &str) -> Result<(&str, &str), Fault<'_>> {
    let end = length_until(text, b',');
    // Whole memory operands have been taken off already.
    if let Some(colons) = find_double_colon(&text[..end.unwrap_or(text.len())]) {
        return Err((text[colons + 2..].trim_ascii_start(), CUT_OFF.into()));
    }
    let end = end.ok_or_else(|| (text, "a bracket, quote or comment is not closed".into()))?;
    Ok((text[..end].trim_ascii_end(), &text[end..]))
}

/// Skips what may trail an operand, which is a tie, a type or a comment, and then the comma.
#[inline(never)]
fn next_operand<'a>(instruction: &Instruction, text: &'a str) -> Result<&'a str, Fault<'a>> {
    let (mut trailer, after) = up_to_comma(text)?;
    // Those that yield no code have notations of their own.
    while !trailer.is_empty() && !instruction.is(Trait::Meta) {
        let past = |open, close| Some(trailer.strip_prefix(open)?.split_once(close)?.1);
        trailer = (trailer.strip_prefix([' ', '\t']))
            .or_else(|| past("(", ")"))
            .or_else(|| past("/*", "*/"))
            .ok_or_else(|| (trailer, "expected `,` or the end of the line".into()))?;
    }
    Ok(after.strip_prefix(',').unwrap_or(after).trim_ascii_start())
}

/// Blocks, stack slots and IR values begin with `%` too.
fn is_virtual(operand: &str) -> bool {
    const OTHERS: [&str; 7] =
        ["%bb.", "%stack.", "%fixed-stack.", "%const.", "%subreg.", "%jump-table.", "%ir"];
    operand.starts_with('%') && !OTHERS.iter().any(|prefix| operand.starts_with(prefix))
}

/// Whether this can be a symbol, a block or one of MIR's many rarer operands, rather than a misspelt
/// register or a second instruction. No bare word `has_role`: such a word is a register mask.
fn is_plausible(operand: &str, has_role: bool) -> bool {
    match operand.as_bytes() {
        [b'%', ..] => find_outside_brackets(operand, b' ').is_none() || operand.contains(" + "),
        [b'@' | b'&' | b'!' | b'<' | b'.' | b'$', ..] | [b'_'] => true,
        [b'a'..=b'z', ..] => !operand.contains(" $") && (!has_role || operand.contains([' ', '('])),
        _ => operand.starts_with("CustomRegMask(") || operand.starts_with("/*"),
    }
}
