//! The modifiers that follow an instruction's operands, from `assets/isa/modifiers.ron`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::control::Control;
use crate::isa::{Generation, Role, SourceModifier, embedded};
use crate::syntax::Fault;

/// How a modifier gives its field's bits.
#[derive(Deserialize)]
pub(super) enum Notation {
    /// These, by being there.
    Flag(i64),
    Number,
    Added(i64),
    Shifted(u32),
    Choice(FxHashMap<i64, i64>),
    /// By a name of this group, or a number.
    Named(String),
    /// Numbers in brackets, with so many bits each.
    List(u32),
    /// In brackets, whether each source has this.
    Sources(SourceModifier),
}

type Names = (Vec<&'static str>, FxHashMap<&'static str, i64>);

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(super) struct Table {
    modifiers: FxHashMap<&'static str, (Vec<Role>, Notation)>,
    names: FxHashMap<&'static str, Names>,
    pub defaults: Vec<(Role, i64)>,
}

pub(super) static TABLE: LazyLock<Table> = LazyLock::new(|| {
    embedded("isa/modifiers.ron", include_str!("../../../assets/isa/modifiers.ron"))
});

/// In any letter case.
pub(super) fn named(name: &str) -> Option<&'static (Vec<Role>, Notation)> {
    let has_capitals = || name.bytes().any(|byte| byte.is_ascii_uppercase());
    let lower = || has_capitals().then(|| TABLE.modifiers.get(&*name.to_ascii_lowercase()));
    TABLE.modifiers.get(name).or_else(|| lower()?)
}

pub(super) fn is_flag(word: &str) -> bool {
    let is_flag = |word| matches!(named(word), Some((_, Notation::Flag(_))));
    is_flag(word) || word.strip_prefix("no").is_some_and(is_flag)
}

pub(super) fn takes_value(name: &str) -> bool {
    named(name).is_some() && !is_flag(name)
}

pub(super) fn takes_number(name: &str) -> bool {
    use Notation::{Added, Choice, Number, Shifted};
    matches!(named(name), Some((_, Number | Added(_) | Shifted(_) | Choice(_))))
}

impl Notation {
    /// The bits that a modifier's `value` gives a field in this role.
    pub fn bits<'a>(
        &self,
        role: Role,
        value: &'a str,
        control: Control<'_>,
    ) -> Result<i64, Fault<'a>> {
        let number = || control.number(value);
        match self {
            Self::Flag(bits) => Ok(*bits),
            // Up to gfx10, `bound_ctrl:0` sets the bit too.
            Self::Number
                if role == Role::BoundControl
                    && control.target.generation() < Generation::Gfx11 =>
            {
                Ok(1)
            }
            Self::Number => control.swizzle(value).map_or_else(number, Ok),
            Self::Added(base) => Ok(number()?.wrapping_add(*base)),
            Self::Shifted(shift) => Ok(number()? << shift),
            Self::Choice(choices) => {
                choices.get(&number()?).copied().ok_or_else(|| (value, "out of range".into()))
            }
            Self::Named(group) => {
                let (prefixes, names) = &TABLE.names[&**group];
                let find = |name: &str| {
                    let stem = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix));
                    names.get(stem.unwrap_or(name)).copied()
                };
                let found = find(value).or_else(|| find(&value.to_ascii_uppercase()));
                found.map_or_else(number, Ok)
            }
            Self::List(width) => packed(value, *width, control),
            Self::Sources(_) => packed(value, 1, control),
        }
    }
}

/// The first of the list goes into the lowest bits.
fn packed<'a>(list: &'a str, width: u32, control: Control<'_>) -> Result<i64, Fault<'a>> {
    let entries = list.strip_prefix('[').ok_or_else(|| (list, "expected `[`".to_owned()))?;
    let mask = (1 << width) - 1;
    entries.rsplit(',').try_fold(0, |bits, entry| Ok(bits << width | control.number(entry)? & mask))
}
