//! One code object in memory, and the listings of its functions.

use std::fmt::Write;
use std::ops::Range;
use std::sync::OnceLock;

use super::code_object::{self, Details, Symbol, heading, on_one_line};
use super::container::Location;
use super::listing::Code;
use crate::isa::{Decoder, Target};
use crate::load::Error;

pub(super) struct Opened<'a> {
    location: &'a Location,
    /// Its target as it names that.
    id: &'a str,
    target: Target,
    bytes: Vec<u8>,
    details: Details,
    /// All of its functions, wanted or not.
    symbols: OnceLock<Vec<Symbol>>,
}

impl<'a> Opened<'a> {
    pub fn new(location: &'a Location, id: &'a str, target: Target) -> Result<Self, Error> {
        let bytes = location.open()?.to_vec()?;
        let details = code_object::details(&bytes, &target)?;
        Ok(Self { location, id, target, bytes, details, symbols: OnceLock::new() })
    }

    pub fn symbols(&self) -> &[Symbol] {
        self.symbols.get_or_init(|| {
            self.location.open().and_then(|it| code_object::functions(&it)).unwrap_or_default()
        })
    }

    /// The index of another function in the section of `beside`, by the low bits of an address in it.
    pub fn symbol_at(&self, beside: &Symbol, address: u32) -> Option<usize> {
        let address = beside.addresses.start >> 32 << 32 | u64::from(address);
        let has_it = |it: &Symbol| {
            it.section_index == beside.section_index && it.addresses.contains(&address)
        };
        self.symbols().iter().position(has_it).filter(|_| !has_it(beside))
    }

    /// For the analysis: with its source lines, its target and its kernel descriptor.
    pub fn listing(&self, symbol: &Symbol) -> String {
        let mut text = heading(symbol.addresses.start, &on_one_line(&symbol.name));
        let sources = |address| self.details.lines.at(symbol.section_index, address);
        self.code(symbol, symbol.addresses.end).list(
            Decoder::of(&self.target),
            &sources,
            &mut text,
        );
        self.describe(symbol, &mut text);
        text
    }

    /// As llvm-objdump prints it, unless that would garble the halves of registers.
    pub fn printed(&self, symbol: &Symbol, with_padding: bool) -> String {
        let lead = symbol.lead.as_ref().filter(|_| with_padding);
        let mut text = lead.map(|lead| self.printed(lead, true)).unwrap_or_default();
        let _ = write!(text, "\n{}", heading(symbol.addresses.start, &on_one_line(&symbol.name)));
        let end = if with_padding { symbol.padded_end } else { symbol.addresses.end };
        let code = self.code(symbol, end);
        let (usual, full) = (Decoder::as_llvm_prints(&self.target), Decoder::of(&self.target));
        code.list(if code.defeats(usual, full) { full } else { usual }, &|_| None, &mut text);
        text
    }

    /// A damaged symbol may claim more than its section has.
    fn code(&self, symbol: &Symbol, end: u64) -> Code<'_> {
        let address = symbol.addresses.start.saturating_add(symbol.header);
        let Some(section) = self.details.sections.get(&symbol.section_index) else {
            return Code { address, bytes: &[], labels: &[] };
        };
        let all = self.bytes.get(section.bytes.clone()).unwrap_or_default();
        let offset = |address: u64| address.wrapping_sub(section.address).min(all.len() as u64);
        let own: Range<usize> = offset(address) as usize..offset(end) as usize;
        Code { address, bytes: all.get(own).unwrap_or_default(), labels: &section.labels }
    }

    /// Adds the target and the kernel descriptor, as directives.
    fn describe(&self, symbol: &Symbol, listing: &mut String) {
        let name = on_one_line(&symbol.name);
        let _ = writeln!(listing, "\t.amdgcn_target \"amdgcn-amd-amdhsa--{}\"", self.id);
        if let Some(release) = self.details.llvm_release {
            let _ = writeln!(listing, "\t.ident \"clang version {release}.x\"");
        }
        let _ = writeln!(listing, "\t.type \"{name}\",@function");
        if let Some(kernel) = self.details.kernels.get(&symbol.name) {
            let _ = writeln!(listing, "\t.amdhsa_kernel \"{name}\"");
            for (key, value) in &kernel.stated {
                let _ = writeln!(listing, "\t\t{key} {value}");
            }
            listing.push_str("\t.end_amdhsa_kernel\n");
        }
    }
}
