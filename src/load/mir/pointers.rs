//! The address spaces of an IR function's pointers, for memory operands that do not state theirs.

use rustc_hash::FxHashMap;

use super::module::{Definition, number_after};
use crate::ir::AddressSpace;

/// By the values' names, without `%` and quotes.
#[derive(Default)]
pub(super) struct PointerSpaces<'a> {
    named: FxHashMap<&'a str, AddressSpace>,
    /// The parameters that have no name but a number, in order.
    numbered: Vec<AddressSpace>,
}

impl<'a> PointerSpaces<'a> {
    pub fn of(function: Definition<'a>) -> Self {
        let mut spaces = Self::default();
        for parameter in items(function.parameters) {
            let name = parameter.rsplit_once(" %").map(|(_, name)| name.trim_matches('"'));
            match name.filter(|name| name.parse::<u32>().is_err()) {
                Some(name) => _ = spaces.named.insert(name, space_of_type(parameter)),
                None => spaces.numbered.push(space_of_type(parameter)),
            }
        }
        for line in function.body.lines().map(|line| line.trim_start_matches([' ', '\t', '{'])) {
            if let Some((name, value)) = line.strip_prefix('%').and_then(|it| it.split_once(" = "))
                && value.contains("addrspace(")
                && let Some(result) = result_type(value)
            {
                spaces.named.insert(name.trim().trim_matches('"'), space_of_type(result));
            }
        }
        spaces
    }

    /// Flat, which may be any space, for a value that is not known.
    pub fn get(&self, name: &str) -> AddressSpace {
        let parameter = || self.numbered.get(name.parse::<usize>().ok()?);
        let found = self.named.get(name.trim_matches('"')).or_else(parameter);
        found.copied().unwrap_or(AddressSpace::Flat)
    }
}

/// Text that begins with the type of this instruction's result, but for flags and attributes.
fn result_type(instruction: &str) -> Option<&str> {
    let (opcode, operands) = instruction.trim_start().split_once(' ')?;
    match opcode {
        "addrspacecast" | "bitcast" | "inttoptr" => Some(operands.rsplit_once(" to ")?.1),
        "getelementptr" | "select" | "atomicrmw" => items(operands).nth(1),
        "alloca" => items(operands).find(|item| item.starts_with("addrspace(")),
        "extractvalue" => {
            let members = operands.trim_start().strip_prefix('{')?;
            items(members).nth(items(operands).nth(1)?.parse().ok()?)
        }
        _ => operands.split(['@', '%']).next(),
    }
}

/// The space of the first pointer type in `text`: `ptr addrspace(1)`, or `i32 addrspace(1)*` of old.
pub(super) fn space_of_type(text: &str) -> AddressSpace {
    let mut words = text.split([' ', '<', ',']).filter(|word| !word.is_empty());
    let qualifier = if words.any(|word| word == "ptr") { words.next() } else { Some(text) };
    AddressSpace::numbered(qualifier.and_then(|it| number_after(it, "addrspace(")).unwrap_or(0))
}

/// Cuts at the commas outside of every kind of bracket.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_u32;
    let separates = move |character| {
        match character {
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    };
    list.split(separates).map(str::trim).filter(|item| !item.is_empty())
}
