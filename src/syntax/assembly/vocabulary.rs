//! The words that the assembler knows, from `assets/isa/assembler.ron`.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use crate::isa::{Mnemonic, Repertoire, Target, embedded};

#[derive(Deserialize)]
#[serde(from = "&'static str", bound(deserialize = "'de: 'static"))]
pub(crate) struct Words(FxHashSet<&'static str>);

impl From<&'static str> for Words {
    fn from(list: &'static str) -> Self {
        Self(list.split_ascii_whitespace().collect())
    }
}

impl Words {
    /// In any letter case.
    pub fn has(&self, word: &str) -> bool {
        self.0.contains(word)
            || (word.bytes().any(|byte| byte.is_ascii_uppercase())
                && self.0.contains(&*word.to_ascii_lowercase()))
    }
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Vocabulary {
    passive_directives: Words,
    passive_prefixes: Vec<&'static str>,
    pub integers: FxHashMap<&'static str, usize>,
    pub other_data: Words,
    aliases: FxHashMap<&'static str, &'static str>,
    pub constants: FxHashMap<&'static str, i64>,
    pub hsa_version: Vec<&'static str>,
    pub other_version: Vec<&'static str>,
    pub driver_symbols: Vec<&'static str>,
    pub generic_versions: FxHashMap<&'static str, &'static str>,
}

pub(crate) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    embedded("isa/assembler.ron", include_str!("../../../assets/isa/assembler.ron"))
});

impl Vocabulary {
    pub fn is_passive(&self, directive: &str) -> bool {
        self.passive_directives.has(directive)
            || self.passive_prefixes.iter().any(|prefix| directive.starts_with(prefix))
    }

    pub fn is_version(&self, symbol: &str) -> bool {
        self.hsa_version.contains(&symbol) || self.other_version.contains(&symbol)
    }
}

/// As [`Mnemonic::named`], and also by the names that no generation prints.
pub(crate) fn mnemonic(word: &str) -> Option<Mnemonic> {
    Mnemonic::named(word).or_else(|| {
        let word = word.to_ascii_lowercase();
        let (stem, suffix) =
            word.split_at(word.find("_e32").or(word.find("_e64")).unwrap_or(word.len()));
        let name =
            VOCABULARY.aliases.get(stem).or_else(|| MATRIX_NAMES.get(&stem.replace('_', "")))?;
        Mnemonic::named(&format!("{name}{suffix}"))
    })
}

/// A matrix instruction may be written with its types run together, as gfx908's are printed. These
/// are their names by their spelling without any `_`.
static MATRIX_NAMES: LazyLock<FxHashMap<String, &str>> = LazyLock::new(|| {
    let mnemonics = Repertoire::all().iter().flat_map(Repertoire::mnemonics);
    let matrix =
        mnemonics.filter(|name| name.starts_with("v_mfma_") || name.starts_with("v_smfmac_"));
    matrix.map(|name| (name.replace('_', ""), name)).collect()
});

/// The mnemonics of a processor. A generic one may have whatever its generation has.
fn stems_of(target: &Target) -> FxHashSet<&'static str> {
    let name = target.processor.name;
    let is_listed = Repertoire::all().iter().any(|each| each.is_on(name));
    let is_alike = |other: &Target| match is_listed {
        true => other.processor.name == name,
        false => other.generation() == target.generation(),
    };
    let alike: Vec<Target> = Target::all().filter(is_alike).collect();
    let is_present = |each: &&Repertoire| alike.iter().any(|it| each.is_on(it.processor.name));
    Repertoire::all().iter().filter(is_present).flat_map(Repertoire::mnemonics).collect()
}

/// Tells whether a target has an instruction.
pub(crate) fn repertoire_of(target: &Target) -> impl Fn(Mnemonic) -> bool + use<> {
    // Each function of a binary asks anew.
    static STEMS: LazyLock<FxHashMap<&str, OnceLock<FxHashSet<&str>>>> =
        LazyLock::new(|| Target::all().map(|it| (it.processor.name, OnceLock::new())).collect());
    let stems = STEMS[target.processor.name].get_or_init(|| stems_of(target));
    let generation = target.generation();
    move |mnemonic| {
        // What works only on halves of registers takes a feature that the list was made without.
        let is_on_halves = || {
            let mut forms = mnemonic.forms().iter();
            forms.clone().all(|form| form.opcode.is_true16)
                && forms.any(|form| form.shape.generations.contains(&generation))
        };
        stems.contains(mnemonic.stem()) || is_on_halves()
    }
}

/// Whether a word that our tables lack could be an instruction of a later LLVM, and not just the
/// name of a macro that was never defined.
pub(crate) fn is_shaped_like_a_mnemonic(word: &str) -> bool {
    static FAMILIES: LazyLock<Words> = LazyLock::new(|| {
        let mnemonics = Repertoire::all().iter().flat_map(Repertoire::mnemonics);
        Words(mnemonics.filter_map(|stem| Some(stem.split_once('_')?.0)).collect())
    });
    word.split_once('_').is_some_and(|(family, _)| FAMILIES.has(family))
}
