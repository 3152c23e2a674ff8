//! ACO's notation for finished code, as assembly.
//!
//! `v3: %7:v[5-7] = buffer_load_dwordx3 %1:s[12-15], %2:v[3], 0 idxen` shows every operand, also
//! those that assembly leaves out, and has memory operands in an order of its own.

use itertools::Itertools;

use super::control::export_target;
use crate::isa::{Mnemonic, Register, Slot, Trait};

/// The flags that make a difference to an instruction's facts, and that assembly spells alike.
const KEPT_FLAGS: [&str; 11] = [
    "done",
    "row_en",
    "lds",
    "gds",
    "quad_perm:",
    "row_",
    "dpp8:",
    "wait_exp:",
    "wait_vdst:",
    "wait_va_vdst:",
    "wait_vm_vsrc:",
];

pub(crate) fn as_assembly(line: &str) -> String {
    line.split(" :: ").map(half).join(" :: ")
}

fn half(text: &str) -> String {
    let (results, rest) = text.split_once(" = ").unwrap_or(("", text));
    let (name, rest) = rest.trim_ascii().split_once(' ').unwrap_or((rest.trim_ascii(), ""));
    let name = known_name(name);
    let Some(mnemonic) = Mnemonic::named(&name) else { return format!("{name} {rest}") };

    let mut sources = rest.split(", ").collect_vec();
    let last = sources.pop().unwrap_or_default().trim_ascii_start();
    let mut flags = last.split(' ').filter(|word| !is_register_class(word)).collect_vec();
    if flags.first().is_some_and(|first| is_operand(first)) {
        sources.push(flags.remove(0));
    }
    let facts = mnemonic.opcode().facts;
    let is_shown = |operand: &String| operand != "scc";
    let mut results =
        results.split(", ").filter(|it| !it.is_empty()).map(operand).filter(is_shown).collect_vec();
    let mut sources = sources.into_iter().map(operand).filter(is_shown).collect_vec();
    if facts.writes.contains(&Register::EXEC) && (results.len() > 1 || mnemonic.is(Trait::Compare))
    {
        results.retain(|result| !result.starts_with("exec"));
    }
    let constant =
        flags.iter().find_map(|flag| flag.strip_prefix("imm:").or(flag.strip_prefix("block:")));
    let mut tail =
        flags.iter().filter(|flag| KEPT_FLAGS.iter().any(|kept| flag.starts_with(kept))).join(" ");

    let operands = if mnemonic.is(Trait::Export) {
        let is_target = |flag: &&&str| export_target(flag).is_ok();
        // Older versions print no name for the primitive export.
        let target = flags.iter().find(is_target).unwrap_or(&"prim");
        return format!("{name} {target} {} {tail}", sources.iter().take(4).join(", "));
    } else if mnemonic.is(Trait::Sopp) {
        return control(&name, mnemonic, constant, &flags);
    } else if mnemonic.is(Trait::Vmem) {
        let is_atomic = mnemonic.is(Trait::AtomicReturn | Trait::AtomicNoReturn);
        if is_atomic && !results.is_empty() {
            tail += " glc";
        }
        memory_operands(mnemonic, results, sources)
    } else {
        if mnemonic.is(Trait::Ds | Trait::LdsDirect | Trait::Vintrp) {
            sources.retain(|source| source != "m0" && source != "off");
        }
        let mut operands = [results, sources].concat();
        let most =
            mnemonic.forms().iter().map(|form| form.shape.positions.len()).max().unwrap_or(0);
        let positions = &mnemonic.forms()[0].shape.positions;
        let slot = positions.iter().position(|(slot, _)| *slot == Slot::Constant);
        if let Some((slot, constant)) = slot.zip(constant) {
            operands.insert(slot.min(operands.len()), constant.into());
        }
        // What is over are the accumulator, EXEC and the like.
        operands.truncate(most);
        operands
    };
    format!("{name} {} {tail}", operands.join(", ")).trim_ascii_end().into()
}

/// ACO keeps one name for an instruction through all generations.
fn known_name(name: &str) -> String {
    let stems = ["_inreg", "_e64"].map(|suffix| name.strip_suffix(suffix));
    let stem = stems.into_iter().flatten().next().unwrap_or(name);
    match stem {
        "v_add_u32" | "v_sub_u32" | "v_subrev_u32" => stem.replace("_u32", "_nc_u32"),
        _ => stem.into(),
    }
}

fn control(name: &str, mnemonic: Mnemonic, constant: Option<&str>, flags: &[&str]) -> String {
    let calls = flags.iter().filter(|flag| flag.contains('(')).join(" ");
    let has_constant = !mnemonic.forms()[0].shape.positions.is_empty();
    match constant {
        Some(constant) => format!("{name} {constant}"),
        None if !has_constant => name.into(),
        None if mnemonic.is(Trait::Message) => {
            format!("{name} {}", calls.to_ascii_uppercase().replace("SENDMSG(", "sendmsg(MSG_"))
        }
        None if calls.is_empty() => format!("{name} 0"),
        None => format!("{name} {calls}"),
    }
}

fn memory_operands(mnemonic: Mnemonic, results: Vec<String>, sources: Vec<String>) -> Vec<String> {
    let source = |index: usize| sources.get(index).cloned();
    let data = |index| results.first().cloned().or(source(index).filter(|data| data != "m0"));
    let operands = if sources.is_empty() {
        Vec::new()
    } else if mnemonic.is(Trait::Buffer) {
        vec![data(3), source(1), source(0), source(2)]
    } else if mnemonic.is(Trait::Image) {
        let addresses = sources.get(3..).unwrap_or_default();
        let address = match addresses {
            [one] => one.clone(),
            many => format!("[{}]", many.join(", ")),
        };
        vec![data(2), Some(address), source(0), source(1).filter(|sampler| sampler != "off")]
    } else {
        let base = source(1).filter(|_| mnemonic.is(Trait::Global | Trait::Scratch));
        vec![results.first().cloned(), source(0), source(2), base]
    };
    operands.into_iter().flatten().collect()
}

/// The `v2b:` of `v2b: %3:v[1][0:16]`.
fn is_register_class(word: &str) -> bool {
    word.ends_with(':')
}

fn is_operand(word: &str) -> bool {
    word == "undef"
        || word.contains('%')
        || word.starts_with(|first: char| first.is_ascii_digit() || "-|(".contains(first))
        || ["neg(", "lo(", "hi("].iter().any(|wrapper| word.starts_with(wrapper))
}

/// The register or constant within `-|%3:v[4-5]|`.
fn operand(text: &str) -> String {
    let word = text.rsplit(' ').next().unwrap_or(text);
    let Some((_, name)) = word.split_once('%').and_then(|(_, numbered)| numbered.split_once(':'))
    else {
        let constant = word.rsplit('(').next().unwrap_or(word).trim_end_matches(')');
        let constant =
            constant.trim_end_matches(['x', 'y']).trim_end_matches('.').trim_matches('|');
        return if word == "undef" { "off".into() } else { constant.into() };
    };
    match name.split_once(']') {
        Some((numbered, _)) if numbered.contains('-') => numbered.replace('-', ":") + "]",
        Some((numbered, _)) => numbered.replace('[', ""),
        None => name.trim_end_matches(['|', ')']).into(),
    }
}
