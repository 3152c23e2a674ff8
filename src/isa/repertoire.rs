//! What gives a processor away where a file does not name it, from `assets/isa/processors.ron`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
struct Table {
    machines: BTreeMap<u8, &'static str>,
    repertoires: Vec<Repertoire>,
}

/// The mnemonics that the assembler takes for exactly these processors.
#[derive(Deserialize)]
pub(crate) struct Repertoire {
    processors: &'static str,
    mnemonics: &'static str,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    super::embedded("isa/processors.ron", include_str!("../../assets/isa/processors.ron"))
});

impl Repertoire {
    pub fn all() -> &'static [Self] {
        &TABLE.repertoires
    }

    pub fn is_on(&self, processor: &str) -> bool {
        self.processors.split_ascii_whitespace().any(|name| name == processor)
    }

    pub fn mnemonics(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.mnemonics.split_ascii_whitespace()
    }
}

/// The processor that has this number in the flags of an ELF header.
pub(crate) fn processor_of_machine(number: u8) -> Option<&'static str> {
    TABLE.machines.get(&number).copied()
}
