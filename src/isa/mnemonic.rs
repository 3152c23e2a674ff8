//! The ways in which assembly writes each opcode, from `assets/isa/mnemonics.ron`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::asset::{word, words};
use super::{Generation, Opcode, Traits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Encoding {
    /// The only encoding of its kind of instruction.
    Plain,
    E32,
    E64,
    Dpp,
    E64Dpp,
    Sdwa,
}

const SUFFIXES: [(&str, Encoding); 5] = [
    ("_e32", Encoding::E32),
    ("_e64", Encoding::E64),
    ("_e64_dpp", Encoding::E64Dpp),
    ("_dpp", Encoding::Dpp),
    ("_sdwa", Encoding::Sdwa),
];

/// What may stand between two commas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Slot {
    Vector,
    Scalar,
    /// A register of either kind, or a constant.
    Source,
    /// An image's address registers, in brackets.
    List,
    /// `vcc` or `vcc_lo`, which the encoding implies.
    Vcc,
    Off,
    Constant,
}

/// What a group of spellings has in common.
#[derive(Debug, Deserialize)]
pub(crate) struct Shape {
    pub encoding: Encoding,
    /// Its size without a literal.
    pub bytes: u32,
    /// Whether `op_sel_hi` is set unless the text clears it.
    #[serde(default)]
    pub packed: bool,
    #[serde(deserialize_with = "words")]
    pub generations: Vec<Generation>,
    /// Each with the operands of the opcode that it gives: several where they are tied.
    #[serde(deserialize_with = "positions")]
    pub positions: Vec<(Slot, Vec<usize>)>,
    spellings: &'static str,
}

/// From words such as `Vector:0:1`.
fn positions<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<(Slot, Vec<usize>)>, D::Error> {
    let position = |text: &'de str| {
        let mut parts = text.split(':');
        let slot = word(parts.next().unwrap_or(text))?;
        Ok((slot, parts.map(str::parse).collect::<Result<_, _>>().map_err(D::Error::custom)?))
    };
    <&str>::deserialize(input)?.split_ascii_whitespace().map(position).collect()
}

/// One way of writing one opcode.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Form {
    pub shape: &'static Shape,
    pub opcode: &'static Opcode,
}

static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    super::asset::unpacked(
        "isa/mnemonics.ron",
        include_bytes!(concat!(env!("OUT_DIR"), "/mnemonics.ron")),
    )
});

/// The forms that share a name.
#[derive(Debug)]
struct Family {
    stem: &'static str,
    /// Never empty.
    forms: Vec<Form>,
}

static FAMILIES: LazyLock<FxHashMap<&'static str, Family>> = LazyLock::new(|| {
    let mut families = FxHashMap::default();
    for shape in SHAPES.iter() {
        let pairs =
            shape.spellings.split_ascii_whitespace().filter_map(|pair| pair.split_once(':'));
        for (stem, name) in pairs {
            let opcode = Opcode::named(name).unwrap_or_else(Opcode::unknown);
            let family = families.entry(stem).or_insert(Family { stem, forms: Vec::new() });
            family.forms.push(Form { shape, opcode });
        }
    }
    families
});

/// The first word of an instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mnemonic {
    family: &'static Family,
    /// The encoding that its suffix asks for.
    pub encoding: Option<Encoding>,
}

impl Mnemonic {
    /// In any letter case.
    pub fn named(word: &str) -> Option<Self> {
        let find = |word: &str| {
            let suffixed = |&(suffix, encoding)| Some((word.strip_suffix(suffix)?, Some(encoding)));
            let (stem, encoding) = SUFFIXES.iter().find_map(suffixed).unwrap_or((word, None));
            Some(Self { family: FAMILIES.get(stem)?, encoding })
        };
        find(word).or_else(|| find(&word.to_ascii_lowercase()))
    }

    /// In lower case, without the suffix.
    pub fn stem(self) -> &'static str {
        self.family.stem
    }

    pub fn forms(self) -> &'static [Form] {
        &self.family.forms
    }

    /// The opcode of one of its forms. All of them agree on what becomes of the program counter.
    pub fn opcode(self) -> &'static Opcode {
        self.family.forms[0].opcode
    }

    pub fn is(self, any_of: impl Into<Traits>) -> bool {
        !self.opcode().facts.traits.is_disjoint(any_of.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_names_a_known_opcode() {
        for Family { stem, forms } in FAMILIES.values() {
            assert!(forms.iter().all(|form| form.opcode != Opcode::unknown()), "{stem}");
        }
    }

    #[test]
    fn the_suffix_and_the_letter_case_are_not_part_of_the_name() {
        let encoding = |word| Mnemonic::named(word).map(|mnemonic| mnemonic.encoding);
        assert_eq!(encoding("V_ADD_F32_E64_DPP"), Some(Some(Encoding::E64Dpp)));
        assert_eq!(encoding("v_add_f32"), Some(None));
        assert_eq!(encoding("v_add_f33_e32"), None);
    }
}
