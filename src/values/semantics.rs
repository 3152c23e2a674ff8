//! What each opcode computes, from `assets/isa/semantics.ron`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use enum_map::Enum;
use enumset::{EnumSet, EnumSetType};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::formula::{Formula, Functions, Variable, named};
use crate::isa::{Opcode, Trait, embedded};

/// What tells apart the encodings of one operation in the names of opcodes.
const ENCODINGS: [&str; 11] = [
    "_e32", "_e64", "_e96", "_sdwa", "_nosdst", "_t16", "_fake16", "_gfx", "_pseudo", "_opsel",
    "_pad",
];

static MEANINGS: LazyLock<FxHashMap<String, Meaning>> = LazyLock::new(|| {
    let table: Table<'_> =
        embedded("isa/semantics.ron", include_str!("../../assets/isa/semantics.ron"));
    let mut meanings = FxHashMap::default();
    for row in &table.rows {
        let alone = BTreeMap::from([("", "")]);
        for (key, function) in row.family.map_or(&alone, |name| &table.families[name]) {
            let meaning = Meaning::read(row, &row.does.replace('*', function), &table.functions);
            let meaning = meaning.unwrap_or_else(|| panic!("`{}` is malformed", row.does));
            for name in row.names.split(' ') {
                meanings.insert(name.replace('*', key), meaning.clone());
            }
        }
    }
    meanings
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table<'a> {
    #[serde(borrow)]
    functions: Functions<'a>,
    families: BTreeMap<&'a str, BTreeMap<&'a str, &'a str>>,
    rows: Vec<Row<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Row<'a> {
    names: &'a str,
    family: Option<&'a str>,
    wide: bool,
    half: bool,
    relative: EnumSet<Relative>,
    does: &'a str,
}

/// An operand to whose number M0 is added.
#[derive(Debug, EnumSetType, serde::Serialize, Deserialize)]
#[enumset(serialize_repr = "list")]
pub(super) enum Relative {
    Source,
    Result,
}

#[derive(Clone, Debug)]
pub(super) struct Meaning {
    pub is_wide: bool,
    pub is_half: bool,
    pub relative: EnumSet<Relative>,
    /// In their order. A later one sees what an earlier one has written.
    pub writes: Vec<(Variable, Formula)>,
    pub reads: Vec<Variable>,
}

impl Meaning {
    fn read(row: &Row<'_>, does: &str, functions: &Functions<'_>) -> Option<Self> {
        let write = |statement: &str| {
            let (variable, mut text) = statement.split_once('=')?;
            let formula = Formula::read(&mut text, functions, &[]).filter(|_| text.is_empty())?;
            Some((named(variable)?, formula))
        };
        let writes: Vec<_> = does.split_terminator(';').map(write).collect::<Option<_>>()?;
        let is_read = |variable: &Variable| writes.iter().any(|(_, it)| it.reads(*variable));
        let reads = (0..Variable::LENGTH).map(Variable::from_usize).filter(is_read).collect();
        Some(Self { is_wide: row.wide, is_half: row.half, relative: row.relative, writes, reads })
    }

    fn named(name: &str) -> Option<&'static Self> {
        let end = ENCODINGS.iter().filter_map(|encoding| name.find(encoding)).min();
        MEANINGS.get(&name[..end.unwrap_or(name.len())])
    }

    /// How many of `a`, `b` and `c` it has.
    pub fn sources(&self) -> usize {
        let sources = [Variable::A, Variable::B, Variable::C];
        sources.iter().rposition(|each| self.reads.contains(each)).map_or(0, |last| last + 1)
    }
}

/// The meaning of an opcode, and for a dual instruction that of its second half too.
pub(super) type Halves = [Option<&'static Meaning>; 2];

/// Spares each instruction the search by name.
#[derive(Default)]
pub(super) struct Semantics(FxHashMap<usize, Halves>);

impl Semantics {
    pub fn of(&mut self, opcode: &'static Opcode) -> Halves {
        let (name, traits) = (opcode.name, opcode.facts.traits);
        *self.0.entry(std::ptr::from_ref(opcode).addr()).or_insert_with(|| {
            match name.strip_prefix("V_DUAL_").and_then(|both| both.split_once("_X_")) {
                Some(halves) => <[_; 2]>::from(halves).map(|it| Meaning::named(&format!("V_{it}"))),
                None if traits.contains(Trait::Dpp) => [None; 2],
                None => [Meaning::named(name), None],
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_outside_a_family_is_an_opcode() {
        let table: Table<'_> = embedded("", include_str!("../../assets/isa/semantics.ron"));
        let exists = |name: &str| {
            ["", "_e32", "_e64", "_t16_e64"]
                .iter()
                .any(|it| Opcode::named(&format!("{name}{it}")).is_some())
                || Opcode::named(&format!("V_DUAL_MOV_B32_e32_X{}_e64_e96_gfx1250", &name[1..]))
                    .is_some()
        };
        for row in &table.rows {
            let keys = row.family.map_or(vec![&""], |name| table.families[name].keys().collect());
            for name in row.names.split(' ') {
                assert!(keys.iter().any(|key| exists(&name.replace('*', key))), "{name}");
            }
        }
        assert_eq!(Meaning::named("V_CMPX_LT_I32_nosdst_e32").unwrap().sources(), 2);
    }
}
