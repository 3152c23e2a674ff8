//! Memory operands, such as `(load (s32) from %ir.p + 8, !noalias !5, addrspace 3)`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::module::{Module, leading_number};
use super::tokens::{find_outside_brackets, split_list};
use crate::program::{AddressSpace, AliasInfo, MemoryAccess, Pointer};

/// Reads the memory operands of one function, numbering the IR values that they name.
pub(super) struct MemoryReader<'a> {
    module: &'a Module<'a>,
    values: FxHashMap<&'a str, u32>,
    /// What each list so far has said. Accesses often share one.
    lists: FxHashMap<&'a str, Box<[MemoryAccess]>>,
}

impl<'a> MemoryReader<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Self { module, values: FxHashMap::default(), lists: FxHashMap::default() }
    }

    pub fn read_all(&mut self, list: &'a str) -> Box<[MemoryAccess]> {
        if let Some(known) = self.lists.get(list) {
            return known.clone();
        }
        let accesses = split_list(list).map(|text| self.read(text)).collect();
        self.lists.entry(list).or_insert(accesses).clone()
    }

    /// Whatever cannot be read is left unknown, which the passes take as "may alias anything".
    fn read(&mut self, text: &'a str) -> MemoryAccess {
        let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
        let mut items = split_list(inner);
        let head = items.next().unwrap_or_default();
        let spaces = memchr::memchr_iter(b' ', head.as_bytes());
        let cut = spaces.map(|space| head.split_at(space)).find_map(|(kind, rest)| {
            let place = [" from ", " into ", " on "].iter().find_map(|it| rest.strip_prefix(it))?;
            Some((kind, place))
        });
        let (kind, place) = cut.unwrap_or((head, ""));
        let (value, offset) =
            place.split_at(find_outside_brackets(place, b' ').unwrap_or(place.len()));
        let offset = offset.replace(' ', "").parse::<i64>().unwrap_or(0);

        // A stack slot is in scratch even where no `addrspace` says so.
        let is_stack =
            ["%stack.", "%fixed-stack.", "stack"].iter().any(|each| value.starts_with(each));
        let mut space = if is_stack { AddressSpace::Scratch } else { self.module.space_of(value) };
        let mut alias: Option<AliasInfo> = None;
        for (key, argument) in items.filter_map(|item| item.split_once(' ')) {
            match key {
                "addrspace" => {
                    space = leading_number(argument).map_or(space, AddressSpace::numbered)
                }
                "!tbaa" => {
                    alias.get_or_insert_default().type_tag =
                        argument.get(1..).and_then(leading_number)
                }
                "!alias.scope" => {
                    alias.get_or_insert_default().scopes = self.module.scopes(argument)
                }
                "!noalias" => alias.get_or_insert_default().avoids = self.module.scopes(argument),
                "!noalias.addrspace" => {
                    alias.get_or_insert_default().avoids_scratch =
                        self.module.range_has_scratch(argument);
                }
                _ => {}
            }
        }
        let is = |wanted| kind.split_ascii_whitespace().any(|word| word == wanted);
        MemoryAccess {
            stores: is("store"),
            invariant: is("invariant"),
            space,
            pointer: self.pointer(value),
            bytes: size_in_bytes(kind).map(|size| offset..offset.saturating_add(size)),
            alias: alias.map(Arc::new),
        }
    }

    fn pointer(&mut self, value: &'a str) -> Option<Pointer> {
        if !value.starts_with("%ir.") && !value.starts_with(['@', '`']) {
            return None;
        }
        let next = self.values.len() as u32;
        Some(Pointer {
            value: *self.values.entry(value).or_insert(next),
            is_variable: value.starts_with('@'),
        })
    }
}

/// From a type such as `(s64)`; vector and pointer types count as unknown.
fn size_in_bytes(kind: &str) -> Option<i64> {
    let mut brackets = memchr::memrchr_iter(b'(', kind.as_bytes());
    leading_number(brackets.find_map(|at| kind[at..].strip_prefix("(s"))?)
        .map(|bits| i64::from(bits.div_ceil(8)))
}
