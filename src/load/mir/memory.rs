//! Memory operands, such as `(load (s32) from %ir.p + 8, !noalias !5, addrspace 3)`.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::module::{Definition, Module, leading_number};
use super::pointers::{PointerSpaces, space_of_type};
use crate::ir::{AddressSpace, AliasInfo, MemoryAccess, MemoryAccesses, Pointer};
use crate::syntax::Fault;
use crate::syntax::mir::CUT_OFF;
use crate::syntax::mir::tokens::{find_outside_brackets, length_until, split_list};

/// Reads the memory operands of one function, numbering the IR values that they name.
pub(super) struct MemoryReader<'a> {
    module: &'a Module<'a>,
    definition: Definition<'a>,
    /// Found once an operand leaves its address space to the IR.
    spaces: OnceCell<PointerSpaces<'a>>,
    values: FxHashMap<&'a str, u32>,
    /// What each list so far has said. Accesses often share one.
    lists: FxHashMap<&'a str, MemoryAccesses>,
}

impl<'a> MemoryReader<'a> {
    pub fn new(module: &'a Module<'a>, function: &str) -> Self {
        let (spaces, values, lists) = Default::default();
        Self { module, definition: module.definition(function), spaces, values, lists }
    }

    pub fn read_all(&mut self, list: &'a str) -> Result<MemoryAccesses, Fault<'a>> {
        if let Some(known) = self.lists.get(list) {
            return Ok(known.clone());
        }
        let mut accesses = Vec::with_capacity(1);
        for text in split_list(list) {
            accesses.push(self.read(text)?);
        }
        Ok(self.lists.entry(list).or_insert(accesses.into()).clone())
    }

    fn read(&mut self, text: &'a str) -> Result<MemoryAccess, Fault<'a>> {
        let malformed = |token| (token, "expected a memory operand such as `(load (s32))`".into());
        let rest = text.strip_prefix('(').ok_or_else(|| malformed(text))?;
        let end = length_until(rest, b')').filter(|end| *end < rest.len());
        let (inner, after) = rest.split_at(end.ok_or_else(|| (text, CUT_OFF.into()))?);
        let after = after[1..].trim_ascii_start();
        if !after.is_empty() && !after.starts_with("/*") {
            return Err((after, "expected `,` or the end of the line".into()));
        }
        let mut items = split_list(inner);
        let head = items.next().unwrap_or_default();
        let spaces = memchr::memchr_iter(b' ', head.as_bytes());
        let cut = spaces.map(|space| head.split_at(space)).find_map(|(kind, rest)| {
            let place = [" from ", " into ", " on "].iter().find_map(|it| rest.strip_prefix(it))?;
            Some((kind, place.trim_ascii_start()))
        });
        let (kind, place) = cut.unwrap_or((head, ""));
        let (mut loads, mut stores, mut invariant) = (false, false, false);
        for word in kind.split([' ', '(']) {
            loads |= word == "load";
            stores |= word == "store";
            invariant |= word == "invariant";
        }
        if !loads && !stores {
            return Err(malformed(text));
        }
        let (value, offset) =
            place.split_at(find_outside_brackets(place, b' ').unwrap_or(place.len()));
        let offset = offset.replace(' ', "").parse::<i64>().unwrap_or(0);

        let mut space = None;
        let mut alias: Option<AliasInfo> = None;
        for item in items {
            let (key, argument) = item.split_once(' ').unwrap_or((item, ""));
            match key {
                "addrspace" => {
                    let number = leading_number(argument.trim_ascii_start());
                    let number = number.ok_or_else(|| (item, "expected a number".into()))?;
                    space = Some(AddressSpace::numbered(number));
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
                "align" | "basealign" => {}
                _ if key.starts_with('!') => {}
                _ => return Err((item, format!("a memory operand has no `{key}`"))),
            }
        }
        Ok(MemoryAccess {
            stores,
            invariant,
            space: space.unwrap_or_else(|| self.space_of(value)),
            pointer: self.pointer(value),
            bytes: size_in_bytes(kind).map(|size| offset..offset.saturating_add(size)),
            alias: alias.map(Arc::new),
        })
    }

    /// Where no `addrspace` is written, the address's own type decides.
    fn space_of(&self, value: &str) -> AddressSpace {
        let is_any = |kinds: &[&str]| kinds.iter().any(|kind| value.starts_with(kind));
        if let Some(name) = value.strip_prefix("%ir.") {
            self.spaces.get_or_init(|| PointerSpaces::of(self.definition)).get(name)
        } else if let Some(constant) = value.strip_prefix('`') {
            space_of_type(constant)
        } else if is_any(&["%stack.", "%fixed-stack.", "stack"]) {
            AddressSpace::Scratch
        } else if is_any(&["got", "constant-pool", "jump-table", "call-entry"]) {
            AddressSpace::Global
        } else {
            self.module.space_of(value)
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
