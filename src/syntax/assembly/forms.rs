//! Chooses the form of a mnemonic that its operands ask for, as the assembler would.

use super::modifiers;
use super::operands::{Argument, Item, Operands};
use crate::isa::{
    Encoding, Feature, Form, Generation, Mnemonic, Register, Slot, Target, Trait, Traits,
};

/// What makes a form less likely, from the gravest down. The smallest sum wins.
mod doubt {
    pub const OTHER_FLAGS: u32 = 1 << 20;
    pub const LOOSE_OPERAND: u32 = 1 << 14;
    pub const OTHER_ENCODING: u32 = 1 << 12;
    /// For each generation between the form's and the target's; the assembler knows old names.
    pub const OTHER_GENERATION: u32 = 1 << 8;
    pub const LONGER_ENCODING: u32 = 1;
}

pub(super) fn choose(mnemonic: Mnemonic, operands: &Operands<'_>, target: &Target) -> Option<Form> {
    let wanted = mnemonic.encoding.or_else(|| encoding_of_modifiers(operands));
    let doubts = |form: &Form| {
        let encoding = encoding_doubt(form.shape.encoding, wanted, operands)
            .or_else(|| is_last_resort(*form, wanted, target).then_some(doubt::OTHER_FLAGS))?;
        Some((encoding + operand_doubt(*form, operands)?, *form))
    };
    // The assembler takes another generation's name for an instruction, but not its operands.
    let is_native = |form: &&Form| form.shape.generations.contains(&target.generation());
    let is_alias = !mnemonic.forms().iter().any(|form| is_native(&form));
    let forms = mnemonic.forms().iter().filter(|form| is_alias || is_native(form));
    let mut fitting = forms.filter_map(doubts).peekable();
    let first = fitting.next()?;
    if fitting.peek().is_none() {
        return Some(first.1);
    }
    let total =
        |(doubt, form)| (doubt + flag_doubt(form, operands) + generation_doubt(form, target), form);
    let variant = |form: Form| (variant_doubt(form, operands, target), form.shape.bytes);
    let best = std::iter::once(first)
        .chain(fitting)
        .map(total)
        .min_by(|(a, one), (b, other)| a.cmp(b).then_with(|| variant(*one).cmp(&variant(*other))));
    best.map(|(_, form)| form)
}

/// `v_cndmask_b32 v1, 0, 1` fits only SDWA, which implies VCC and takes constants from gfx9 on.
fn is_last_resort(form: Form, wanted: Option<Encoding>, target: &Target) -> bool {
    wanted.is_none()
        && form.shape.encoding == Encoding::Sdwa
        && matches!(form.shape.positions.last(), Some((Slot::Vcc, _)))
        && matches!(target.generation(), Generation::Gfx9 | Generation::Gfx10)
}

/// Each of the form's positions with its argument. The text may leave out an implied VCC.
pub(crate) fn pair_up<'r, 'a>(
    form: Form,
    arguments: &'r [Argument<'a>],
) -> impl Iterator<Item = (Slot, &'static [usize], Option<&'r Argument<'a>>)> {
    let positions = &form.shape.positions;
    // With none to spare, a `vcc` among them is a source.
    let has_spare = || arguments.len() > positions.iter().filter(|it| it.0 != Slot::Vcc).count();
    let mut arguments = arguments.iter().peekable();
    positions.iter().map(move |(slot, indexes)| {
        let argument = arguments.next_if(|it| *slot != Slot::Vcc || (is_vcc(it) && has_spare()));
        (*slot, indexes.as_slice(), argument)
    })
}

fn is_vcc(argument: &Argument<'_>) -> bool {
    matches!(argument.item, Item::Register(register) if register.low() == Register::VCC.low())
}

fn encoding_of_modifiers(operands: &Operands<'_>) -> Option<Encoding> {
    const DPP: [&str; 5] = ["quad_perm", "row_", "wave_", "bank_mask", "dpp8"];
    const SDWA: [&str; 4] = ["dst_sel", "dst_unused", "src0_sel", "src1_sel"];
    operands.modifiers.iter().find_map(|modifier| {
        let begins = |prefix: &&str| {
            modifier
                .name
                .get(..prefix.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        let dpp = DPP.iter().any(begins).then_some(Encoding::Dpp);
        dpp.or_else(|| SDWA.iter().any(begins).then_some(Encoding::Sdwa))
    })
}

fn encoding_doubt(has: Encoding, wanted: Option<Encoding>, operands: &Operands<'_>) -> Option<u32> {
    use Encoding::{Dpp, E32, E64, E64Dpp, Plain, Sdwa};
    let is_bare = || operands.modifiers.is_empty() && !operands.has_source_modifiers;
    match (wanted, has) {
        (Some(wanted), has) if wanted == has => Some(0),
        (None, Plain) => Some(0),
        (None, E64) => Some(doubt::LONGER_ENCODING),
        (None, E32) => Some(if is_bare() { 0 } else { doubt::OTHER_ENCODING }),
        (Some(_), Plain) | (Some(Dpp), E64Dpp) | (Some(E64Dpp), Dpp) | (Some(E32), E64) => {
            Some(doubt::OTHER_ENCODING)
        }
        (_, E32 | E64 | Dpp | E64Dpp | Sdwa) => None,
    }
}

fn operand_doubt(form: Form, operands: &Operands<'_>) -> Option<u32> {
    let (mut doubt, mut used) = (0, 0);
    let is = |any_of: Traits| !form.opcode.facts.traits.is_disjoint(any_of);
    let is_short = form.shape.encoding == Encoding::E32;
    let has_optional_constant = is(Trait::Smem | Trait::EndProgram | Trait::VNop);
    for (slot, indexes, argument) in pair_up(form, &operands.arguments) {
        let Some(argument) = argument else {
            let is_optional = match slot {
                Slot::Vcc => {
                    is_short || form.shape.generations.iter().any(|it| *it >= Generation::Gfx10)
                }
                _ => slot == Slot::Constant && has_optional_constant,
            };
            doubt += is_optional.then_some(doubt::LOOSE_OPERAND)?;
            continue;
        };
        used += 1;
        let registers = operands.registers(argument);
        let is_vector = registers.first().is_some_and(|register| register.is_vector());
        let is_constant =
            matches!(argument.item, Item::Number(_) | Item::Real(_) | Item::Word | Item::Calls);
        let is_result = indexes.first().is_some_and(|index| *index < form.opcode.facts.results);
        let is_exact = match (slot, argument.item) {
            (Slot::Vcc, _) | (Slot::Off, Item::Off) => true,
            (Slot::List, Item::List(_, count)) => count == indexes.len(),
            (Slot::Constant, _) if is_constant => true,
            // The `null` of `exp null` is no register.
            (Slot::Constant, Item::Register(Register::NULL)) => false,
            (Slot::List | Slot::Off | Slot::Constant, _) => return None,
            (Slot::Vector, Item::Register(Register::LDS_DIRECT))
                if is(Trait::ReadLane | Trait::ReadFirstLane) =>
            {
                false
            }
            (Slot::Scalar, _) if is_vector => return None,
            (Slot::Vector, Item::Register(_) | Item::List(..)) if !is_vector => return None,
            (_, Item::Register(_)) => true,
            (_, Item::List(..)) => tuple(registers).map(|_| false)?,
            (_, Item::Off) => is(Trait::Vmem | Trait::Export).then_some(false)?,
            (Slot::Vector, _) if is(Trait::Vmem | Trait::Ds | Trait::Export) => return None,
            _ if is_result || (slot == Slot::Vector && is_short) => return None,
            _ => slot == Slot::Source,
        };
        doubt += if is_exact { 0 } else { doubt::LOOSE_OPERAND };
    }
    let is_flag = |it: &Argument<'_>| matches!(it.item, Item::Word) && modifiers::is_flag(it.text);
    match &operands.arguments[used..] {
        [_] if used == 0 && is(Trait::EndProgram | Trait::BarrierWritesScc) => Some(doubt),
        surplus => surplus.iter().all(is_flag).then_some(doubt),
    }
}

/// The one register that `[s0, s1]` spells.
pub(super) fn tuple(registers: &[Register]) -> Option<Register> {
    let (first, rest) = registers.split_first()?;
    rest.iter().try_fold(*first, |tuple, next| tuple.joined(*next))
}

fn flag_doubt(form: Form, operands: &Operands<'_>) -> u32 {
    let facts = form.opcode.facts;
    let differs = |flag, fact| operands.has(flag) != fact;
    let mismatches = if facts.traits.contains(Trait::Export) {
        u32::from(differs("done", facts.traits.contains(Trait::Load)))
            + u32::from(differs("row_en", facts.reads.contains(&Register::M0)))
    } else if !facts.traits.is_disjoint(Trait::Vmem | Trait::Smem) {
        let hint = operands.modifier("th").map(str::to_ascii_uppercase);
        let returns = operands.has("glc")
            || operands.has("sc0")
            || hint.is_some_and(|hint| hint.ends_with("RETURN"));
        u32::from(differs("lds", facts.traits.contains(Trait::LdsDma)))
            + u32::from(returns != facts.traits.contains(Trait::AtomicReturn))
    } else {
        0
    };
    mismatches * doubt::OTHER_FLAGS
}

fn generation_doubt(form: Form, target: &Target) -> u32 {
    let away = |generation: &_| (*generation as u32).abs_diff(target.generation() as u32);
    form.shape.generations.iter().map(away).min().unwrap_or(0) * doubt::OTHER_GENERATION
}

/// For twins that only their names tell apart.
fn variant_doubt(form: Form, operands: &Operands<'_>, target: &Target) -> u32 {
    let (name, is_dual) = (form.opcode.name, form.opcode.facts.traits.contains(Trait::Dual));
    let mut registers = operands.arguments.iter().flat_map(|argument| operands.registers(argument));
    u32::from(form.opcode.is_true16 != registers.any(|register| register.bits() == 16))
        + u32::from(!is_dual && name.contains("_gfx1250") != target.has(Feature::Gfx1250Insts))
        + u32::from(name.contains("_w32_gfx"))
}
