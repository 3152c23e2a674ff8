//! The little that is needed from the IR module at the top of a MIR file: each function's
//! convention and attributes, alias scopes, and debug locations.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::stream::Lines;
use crate::flow::{Attributes, Convention};
use crate::ir::{AddressSpace, Scope, SourceLine, Span};
use crate::load::metadata::architecture;
use crate::syntax::mir::tokens::{find_outside_brackets, split_list};

#[derive(Default)]
pub(super) struct Module<'a> {
    /// Where its document begins.
    pub first_line: Option<u32>,
    /// That of its triple, if it stands for a processor.
    pub architecture: Option<&'a str>,
    definitions: FxHashMap<&'a str, Definition<'a>>,
    attribute_groups: FxHashMap<u32, &'a str>,
    metadata: FxHashMap<u32, &'a str>,
    variables: FxHashMap<&'a str, AddressSpace>,
    /// The `DIFile` nodes, in order.
    files: Vec<u32>,
    /// The files that the comments of a dump name, which has no module.
    commented_files: Vec<&'a str>,
}

/// The parts of a function's `define`, which may take several lines.
#[derive(Clone, Copy, Default)]
pub(super) struct Definition<'a> {
    /// What stands before the name.
    linkage: &'a str,
    pub parameters: &'a str,
    attributes: &'a str,
    /// From its brace on, with whatever precedes the next function.
    pub body: &'a str,
}

impl<'a> Definition<'a> {
    /// With the function's name.
    fn parse(text: &'a str) -> Option<(&'a str, Self)> {
        let (linkage, rest) = text.split_once('@')?;
        let (name, rest) = rest.split_at(find_outside_brackets(rest, b'(')?);
        let (parameters, rest) = rest[1..].split_at(find_outside_brackets(&rest[1..], b')')?);
        let (attributes, body) = rest.split_at(find_outside_brackets(rest, b'{')?);
        Some((name.trim().trim_matches('"'), Self { linkage, parameters, attributes, body }))
    }
}

pub(super) fn leading_number(text: &str) -> Option<u32> {
    let mut digits = text.bytes().map_while(|byte| char::from(byte).to_digit(10));
    let first = digits.next()?;
    digits.try_fold(first, |number, digit| number.checked_mul(10)?.checked_add(digit))
}

/// The number that follows `key` in `text`.
pub(super) fn number_after(text: &str, key: &str) -> Option<u32> {
    leading_number(text.split_once(key)?.1)
}

impl<'a> Module<'a> {
    pub fn parse(Lines { first, text }: Lines<'a>) -> Self {
        let mut module = Self { first_line: Some(first), ..Self::default() };
        // Where the statements begin that may take several lines.
        let mut starts = Vec::new();
        for line in text.lines().map(str::trim) {
            if line.starts_with("define ") || line.starts_with("attributes #") {
                starts.push(Span::locate(line, text).start as usize);
            } else if let Some(triple) = line.strip_prefix("target triple = ") {
                module.architecture = architecture(triple);
            } else if let Some((name, value)) = line.split_once(" = ") {
                module.declare(name, value);
            }
        }
        for (start, end) in starts.into_iter().chain([text.len()]).tuple_windows() {
            let statement = &text[start..end];
            if let Some(group) = statement.strip_prefix("attributes #") {
                let list = find_outside_brackets(group, b'}').map(|end| &group[..end]);
                module.attribute_groups.extend(leading_number(group).zip(list));
            } else {
                module.definitions.extend(Definition::parse(statement));
            }
        }
        module
    }

    /// All that a dump of `-print-after` has of a module.
    pub fn of_dump(text: &'a str) -> Self {
        let files = text.lines().filter_map(commented_location).map(|(path, _)| path);
        Self { commented_files: files.unique().collect(), ..Self::default() }
    }

    pub fn commented_source_line(&self, text: &str) -> Option<SourceLine> {
        self.commented_files.first()?;
        let (path, line) = commented_location(text)?;
        let file = self.commented_files.iter().position(|each| *each == path)?;
        Some(SourceLine { file: file as u32, line })
    }

    fn declare(&mut self, name: &'a str, value: &'a str) {
        if let Some(node) = name.strip_prefix('!').and_then(leading_number) {
            self.metadata.insert(node, value);
            if value.contains("!DIFile(") {
                self.files.push(node);
            }
        } else if name.starts_with('@') {
            // A later one belongs to the variable's type.
            let end =
                ["global ", "constant ", "alias "].iter().filter_map(|it| value.find(it)).min();
            let space = number_after(&value[..end.unwrap_or(0)], "addrspace(").unwrap_or(0);
            self.variables.insert(name, AddressSpace::numbered(space));
        }
    }

    /// An empty one for a function that the module lacks.
    pub fn definition(&self, function: &str) -> Definition<'a> {
        self.definitions.get(function).copied().unwrap_or_default()
    }

    pub fn attributes_of(&self, function: &str) -> Attributes {
        let Definition { linkage, attributes, .. } = self.definition(function);
        let groups = attributes.split('#').skip(1).filter_map(leading_number);
        let lists = groups.filter_map(|group| self.attribute_groups.get(&group).copied());
        let lists = lists.chain([attributes]).collect_vec();
        Attributes {
            convention: linkage.split_whitespace().find_map(convention).unwrap_or_default(),
            unoptimised: lists
                .iter()
                .any(|list| list.split([' ', '\r', '\n', '{']).contains(&"optnone")),
            stated: lists.into_iter().flat_map(string_attributes).collect(),
            ..Attributes::default()
        }
    }

    /// The address space of a global variable, which is flat if the module lacks it.
    pub fn space_of(&self, value: &str) -> AddressSpace {
        self.variables.get(value).copied().unwrap_or(AddressSpace::Flat)
    }

    fn node(&self, reference: &str) -> Option<&'a str> {
        self.metadata.get(&leading_number(reference.strip_prefix('!')?)?).copied()
    }

    /// The elements of a node such as `distinct !{!3, !4}`.
    fn elements(&self, reference: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let list = self.node(reference).and_then(|node| node.split_once("!{")?.1.rsplit_once('}'));
        split_list(list.map_or("", |(inside, _)| inside))
    }

    pub fn scopes(&self, list: &str) -> Vec<Scope> {
        let scope = |reference: &str| {
            let domain = self.elements(reference).nth(1)?;
            Some(Scope { id: number_after(reference, "!")?, domain: number_after(domain, "!")? })
        };
        self.elements(list).filter_map(scope).collect()
    }

    /// Whether a list of address-space ranges, such as `!{i32 5, i32 6}`, includes scratch.
    pub fn range_has_scratch(&self, list: &str) -> bool {
        const SCRATCH: u32 = 5;
        let bounds = self.elements(list).filter_map(|bound| number_after(bound, "i32 "));
        bounds.tuples().any(|(from, to)| (from..to).contains(&SCRATCH))
    }

    /// Follows a `DILocation`, given by reference or in place, through its scopes to a file.
    pub fn source_line(&self, location: &str) -> Option<SourceLine> {
        let location = self.node(location).unwrap_or(location);
        let line = number_after(location, "line: ").filter(|line| *line > 0)?;
        let scope = self.metadata.get(&number_after(location, "scope: !")?)?;
        let file = number_after(scope, "file: !")?;
        Some(SourceLine { file: self.files.iter().position(|each| *each == file)? as u32, line })
    }

    pub fn source_files(&self) -> Vec<String> {
        let quoted = |node: &'a str, key| Some(node.split_once(key)?.1.split_once('"')?.0);
        let path = |node: &u32| {
            let node = self.metadata[node];
            let directory = std::path::Path::new(quoted(node, "directory: \"").unwrap_or_default());
            directory.join(quoted(node, "filename: \"").unwrap_or_default()).display().to_string()
        };
        self.files
            .iter()
            .map(path)
            .chain(self.commented_files.iter().map(|it| (*it).into()))
            .collect()
    }
}

/// A dump ends a line with `debug-location !9; k.cl:3:5`, or with `k.cl:3:5 @[ caller.cl:8:1 ]`.
fn commented_location(text: &str) -> Option<(&str, u32)> {
    let comment = text.split_once("debug-location ")?.1.rsplit_once("; ")?.1;
    let mut parts = comment.split(" @[").next()?.trim_end().rsplitn(3, ':');
    let (_, line, path) = parts.next_tuple()?;
    Some((path, line.parse().ok().filter(|line| *line > 0)?))
}

fn convention(word: &str) -> Option<Convention> {
    Some(match word {
        "amdgpu_kernel" | "spir_kernel" => Convention::Kernel,
        "amdgpu_cs" => Convention::ComputeShader,
        "amdgpu_cs_chain" | "amdgpu_cs_chain_preserve" => Convention::ComputeChain,
        "amdgpu_gfx" | "amdgpu_gfx_whole_wave" => Convention::GraphicsCallable,
        "amdgpu_vs" | "amdgpu_gs" | "amdgpu_ps" | "amdgpu_hs" | "amdgpu_es" | "amdgpu_ls" => {
            Convention::GraphicsShader
        }
        _ => return None,
    })
}

/// The `"key"="value"` and `"key"` entries of an attribute list.
fn string_attributes(list: &str) -> BTreeMap<String, String> {
    // Cut at the quotes, the pieces alternate between outside and inside.
    let mut pieces = list.split('"').skip(1).tuples::<(_, _)>();
    let mut found = BTreeMap::new();
    while let Some((key, gap)) = pieces.next() {
        let value = if gap == "=" { pieces.next().map_or("", |(value, _)| value) } else { "" };
        found.insert(key.into(), value.into());
    }
    found
}
