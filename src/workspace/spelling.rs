//! The words of an instruction as a user reads and types them, in assembly and MIR alike.

use std::borrow::Cow;

use itertools::Itertools;

use crate::ir::{Instruction, Presence};
use crate::isa::{File, Register};

/// A register as assembly spells it, such as `v4`, `s[0:3]` or `vcc`.
pub(crate) fn register(name: &str) -> Option<Register> {
    let numbered = || {
        let (prefix, numbers) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
        let numbers = numbers.trim_start_matches('[').trim_end_matches(']');
        let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
        let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
        Register::numbered(prefix, first, last.checked_sub(first)?.checked_add(1)?)
    };
    Register::named(name).or_else(numbered)
}

/// An instruction as the screen shows it. MIR loses the flags that no rule reads, and has its
/// registers spelt as the explanations spell them.
pub(crate) fn readable(text: &str) -> String {
    let shortened = |word: &str| {
        let part = |name: &str| {
            let (file, number) = name.split_once("gpr")?;
            Register::numbered(file, number.parse().ok()?, 1)
        };
        let mut parts = word.strip_prefix('$')?.split('_').map(part);
        let first = parts.next()??;
        parts.try_fold(first, |tuple, next| tuple.joined(next?)).map(|tuple| tuple.to_string())
    };
    let kept =
        text.split_whitespace().filter(|word| !matches!(*word, "renamable" | "killed")).join(" ");
    if !kept.contains('$') {
        return kept;
    }
    words(&kept).map(|word| shortened(word).unwrap_or_else(|| word.into())).collect()
}

/// Assembly names a VGPR by its place in a bank. This adds the register that it is, as LLVM does.
pub(crate) fn with_banks<'t>(text: &'t str, instruction: &Instruction) -> Cow<'t, str> {
    const BANK: u16 = 256;
    let named = instruction.operands.iter().filter(|each| each.presence == Presence::Explicit);
    let mut vgprs =
        named.map(|each| each.register).filter(|it| it.file() == File::Vgpr).collect_vec();
    if vgprs.iter().all(|each| each.number() < BANK) || text.contains("/*") {
        return text.into();
    }
    let mut annotated = |word: &str| {
        let written = register(word).filter(|it| it.file() == File::Vgpr)?;
        let meant =
            vgprs.remove(vgprs.iter().position(|it| it.number() % BANK == written.number())?);
        (meant.number() >= BANK).then(|| format!("{word} /*{}*/", meant.widened()))
    };
    words(text)
        .map(|word| annotated(word).unwrap_or_else(|| word.into()))
        .collect::<String>()
        .into()
}

/// MIR puts the results and some flags before it.
pub(crate) fn mnemonic(text: &str) -> &str {
    let operation = text.split_once(" = ").map_or(text, |(_, operation)| operation);
    operation.split(' ').find(|word| !is_flag(word)).unwrap_or(operation)
}

/// MIR's words about an operand or an instruction, which no rule reads.
pub(crate) fn is_flag(word: &str) -> bool {
    const FLAGS: &str = "undef dead implicit def internal early-clobber frame-setup frame-destroy \
                         nofpexcept nuw nsw exact disjoint contract nnan ninf nsz arcp afn reassoc";
    FLAGS.split(' ').any(|flag| flag == word)
}

/// Words, a register range being one, and the single characters between them.
pub(crate) fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut end = first.len_utf8();
        if in_word(first) || (matches!(first, '$' | '.' | '%') && text[end..].starts_with(in_word))
        {
            end += text[end..].find(|c| !in_word(c)).unwrap_or(text.len() - end);
        }
        if matches!(&text[..end], "v" | "s" | "a" | "ttmp") && text[end..].starts_with('[') {
            end = text.find(']').map_or(end, |close| close + 1);
        }
        let word;
        (word, text) = text.split_at(end);
        Some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mir_is_shown_with_short_registers() {
        assert_eq!(
            readable(
                "renamable $vgpr4_vgpr5 = OP killed $sgpr0,\t$vgpr1_lo16, $vgpr1_vgpr3, implicit $exec"
            ),
            "v[4:5] = OP s0, $vgpr1_lo16, $vgpr1_vgpr3, implicit $exec"
        );
    }

    #[test]
    fn each_vgpr_shows_its_own_bank() {
        let text = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1250\"\ns_set_vgpr_msb 0x48\nv_add_f32 v8, v8, v8";
        let loaded = crate::load::from_bytes("k.s", text.as_bytes(), &<_>::default()).unwrap();
        let add = &loaded.program.functions[0].instructions[1];
        assert_eq!(
            with_banks("v_add_f32 v8, v8, v8", add),
            "v_add_f32 v8 /*v264*/, v8, v8 /*v520*/"
        );
    }

    #[test]
    fn a_backward_or_endless_range_is_no_register() {
        assert_eq!(register("v[4:7]"), Register::numbered("v", 4, 4));
        assert_eq!([register("v[7:4]"), register("v[0:4294967295]"), register("v")], [None; 3]);
    }
}
