//! What each opcode is and does, from `assets/isa/opcodes.ron`.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::asset::{pairs, words};
use super::{Feature, Register, Role, Signature, Target, Trait, Traits, WaitForm};

/// What a group of opcodes has in common.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Facts {
    #[serde(deserialize_with = "words::<_, Trait, _>")]
    pub traits: Traits,
    /// How many of the leading operands are written.
    pub results: usize,
    pub operands: Signature,
    /// The fields that the opcode's name says are set.
    #[serde(deserialize_with = "words")]
    pub implied: Box<[Role]>,
    /// Pairs of a source and the result that shares its register.
    #[serde(deserialize_with = "pairs")]
    pub ties: Box<[(usize, usize)]>,
    /// Pairs of an operand and the field of `s_set_vgpr_msb` that selects its bank of VGPRs.
    #[serde(deserialize_with = "pairs")]
    pub banks: Box<[(usize, usize)]>,
    #[serde(deserialize_with = "words")]
    pub reads: Box<[Register]>,
    #[serde(deserialize_with = "words")]
    pub writes: Box<[Register]>,
    /// Matrix passes on gfx908, gfx90a, gfx942, gfx950 and gfx1250.
    passes: Box<[u32]>,
    pub wait: Option<WaitForm>,
    names: &'static str,
}

/// An opcode, under the name that LLVM gives it in MIR.
#[derive(Debug)]
pub(crate) struct Opcode {
    pub name: &'static str,
    pub facts: &'static Facts,
    /// Whether it is the twin that works on halves of registers.
    pub is_true16: bool,
}

static FACTS: LazyLock<Vec<Facts>> = LazyLock::new(|| {
    super::asset::unpacked(
        "isa/opcodes.ron",
        include_bytes!(concat!(env!("OUT_DIR"), "/opcodes.ron")),
    )
});

static OPCODES: LazyLock<Vec<Opcode>> = LazyLock::new(|| {
    let group = |facts: &'static Facts| {
        facts.names.split_ascii_whitespace().map(move |name| Opcode::new(name, facts))
    };
    FACTS.iter().flat_map(group).collect()
});

static BY_NAME: LazyLock<FxHashMap<&str, &Opcode>> =
    LazyLock::new(|| OPCODES.iter().map(|opcode| (opcode.name, opcode)).collect());

static UNKNOWN_FACTS: LazyLock<Facts> =
    LazyLock::new(|| Facts { traits: Trait::Unknown.into(), ..Facts::default() });

static UNKNOWN: LazyLock<Opcode> = LazyLock::new(|| Opcode::new("", &UNKNOWN_FACTS));

impl Opcode {
    fn new(name: &'static str, facts: &'static Facts) -> Self {
        Self { name, facts, is_true16: name.contains("_t16") }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        BY_NAME.get(name).or_else(|| BY_NAME.get(&*without_data_width(name))).copied()
    }

    /// Stands for any instruction that the tables lack.
    pub fn unknown() -> &'static Self {
        &UNKNOWN
    }

    /// Its name without what tells apart the forms of one matrix instruction.
    pub fn operation(&self) -> &'static str {
        let end = ["_mac", "_vgprcd", "_e64"].iter().filter_map(|form| self.name.find(form)).min();
        &self.name[..end.unwrap_or(self.name.len())]
    }

    /// How many passes a matrix instruction takes when no source is FP8; 0 for any other.
    pub fn passes(&self, target: &Target) -> u32 {
        use Feature::{Gfx90aInsts, Gfx940Insts, Gfx950Insts, Gfx1250Insts};
        let newest = [Gfx90aInsts, Gfx940Insts, Gfx950Insts, Gfx1250Insts]
            .iter()
            .rposition(|feature| target.has(*feature));
        self.facts.passes.get(newest.map_or(0, |index| index + 1)).copied().unwrap_or(0)
    }
}

impl PartialEq for Opcode {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// The table has one `IMAGE_LOAD_V2` for `IMAGE_LOAD_V1_V2` to `IMAGE_LOAD_V5_V2`.
fn without_data_width(name: &str) -> Cow<'_, str> {
    let is_widths = |part: &[u8]| matches!(part, [b'_', b'V', b'1'..=b'9', b'_', b'V']);
    match name.as_bytes().windows(5).position(is_widths) {
        Some(at) => format!("{}{}", &name[..at], &name[at + 3..]).into(),
        None => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn image_opcodes_are_found_in_any_data_width() {
        let sample = Opcode::named("IMAGE_SAMPLE_V4_V2_nsa_gfx10").unwrap();
        assert!(sample.facts.traits.is_superset(Trait::Sampler | Trait::Nsa));
        assert!(Opcode::named("IMAGE_SAMPLE_V4_V99").is_none());
    }

    #[test]
    fn passes_depend_on_the_processor() {
        let mfma = Opcode::named("V_MFMA_F32_16X16X16F16_e64").unwrap();
        let passes = |name| mfma.passes(&Target::parse(name).unwrap());
        assert_eq!([passes("gfx908"), passes("gfx90a"), passes("gfx942")], [8, 8, 4]);
    }
}
