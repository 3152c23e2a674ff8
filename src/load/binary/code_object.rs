//! What one code object says of itself: its target, its functions and their kernel descriptors.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use object::read::elf::{ElfFile64, SectionHeader};
use object::{
    Endianness, Object, ObjectSection, ObjectSymbol, ReadCache, ReadRef, SectionIndex, SectionKind,
    SymbolKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blob::{Blob, number};
use super::line_table::LineTable;
use crate::flow::Convention;
use crate::isa::{Feature, Generation, Target, processor_of_machine};
use crate::load::assembly::Declaration;
use crate::load::metadata::Metadata;
use crate::load::{Error, maker};

/// A function, and where its code is.
pub(super) struct Symbol {
    pub name: String,
    pub section_index: SectionIndex,
    pub addresses: Range<u64>,
    /// Where the next function begins, or the section ends.
    pub padded_end: u64,
    /// The bytes before its code, in which code object version 2 describes a kernel.
    pub header: u64,
    /// What lies before the first function of a section, under the section's name.
    pub lead: Option<Box<Self>>,
}

/// Any symbol in a section of code.
pub(super) struct Label {
    pub address: u64,
    pub name: String,
    pub kind: LabelKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LabelKind {
    /// It has no type, and is what a branch is written with.
    Plain,
    Function,
    Data,
}

impl Label {
    pub fn write(&self, text: &mut String) {
        text.push_str(&heading(self.address, &self.name));
    }
}

pub(super) fn heading(address: u64, name: &str) -> String {
    format!("{address:016x} <{name}>:\n")
}

/// A symbol's name may hold any byte, and must not be taken for more lines of the listing.
pub(super) fn on_one_line(name: &str) -> String {
    name.replace(|character: char| character.is_control() || "\"\\".contains(character), "?")
}

impl Symbol {
    pub fn size(&self) -> u64 {
        self.addresses.end.saturating_sub(self.addresses.start)
    }
}

/// The target ID, from the ELF header.
pub(super) fn target_of(object: &Blob) -> Result<String, Error> {
    let header = object.peek(0, 64)?;
    let (abi_version, flags) = (number(&header, 8, 1)?, number(&header, 48, 4)?);
    let processor = processor_of_machine(flags as u8);
    let xnack = match (abi_version, flags >> 8 & 3) {
        (0 | 1, setting) if setting & 1 == 1 => ":xnack+",
        (0 | 1, _) | (_, 0 | 1) => "",
        (_, 2) => ":xnack-",
        _ => ":xnack+",
    };
    Ok(processor
        .map_or_else(|| format!("machine-{:#x}", flags as u8), |name| format!("{name}{xnack}")))
}

/// The functions in the order of their code. Reads the symbol table and nothing else.
pub(super) fn functions(object: &Blob) -> Result<Vec<Symbol>, Error> {
    let cache = ReadCache::new(object.clone());
    let file = ElfFile64::<Endianness, _>::parse(&cache)?;
    let symbols = named_symbols(&file)?;
    let kernels: FxHashSet<&str> =
        symbols.iter().filter_map(|it| it.0.strip_suffix(".kd")).collect();
    let mut by_section = symbols.iter().into_group_map_by(|(_, symbol)| symbol.section_index());
    let mut found = Vec::new();
    for section in file.sections().filter(|it| it.kind() == SectionKind::Text && it.size() > 0) {
        let section_name = section.name()?;
        let end = section.address().saturating_add(section.size());
        let mut inside = by_section.remove(&Some(section.index())).unwrap_or_default();
        inside.sort_by_key(|(name, symbol)| (symbol.address(), !kernels.contains(name)));
        let is_function = |(name, symbol): &&&(&str, Elf64Symbol<'_, '_, _>)| {
            symbol.kind() == SymbolKind::Text || kernels.contains(name) || is_old_kernel(symbol)
        };
        let mut starts = inside
            .iter()
            .filter(is_function)
            .map(|(name, it)| (*name, it.address(), it.size(), is_old_kernel(it)))
            .collect_vec();
        if starts.is_empty() {
            let first = inside.iter().map(|(name, _)| *name).find(|name| !name.is_empty());
            starts.push((first.unwrap_or(section_name), section.address(), 0, false));
        }
        starts.dedup_by_key(|(_, address, ..)| *address);
        let mut lead = (section.address() < starts[0].1).then(|| Symbol {
            name: section_name.into(),
            section_index: section.index(),
            addresses: section.address()..starts[0].1,
            padded_end: starts[0].1,
            header: 0,
            lead: None,
        });
        // Code that was assembled by hand seldom states its size.
        let nexts = starts.iter().skip(1).map(|(_, address, ..)| *address).chain([end]);
        found.extend(starts.iter().zip(nexts).map(|(&(name, start, size, is_old), next)| Symbol {
            name: name.into(),
            padded_end: next,
            header: if is_old { 256 } else { 0 },
            lead: lead.take().map(Box::new),
            section_index: section.index(),
            addresses: start..if size == 0 { next } else { start.saturating_add(size).min(next) },
        }));
    }
    Ok(found)
}

type Elf64Symbol<'data, 'file, R> = object::read::elf::ElfSymbol64<'data, 'file, Endianness, R>;

/// The names are cut from their table here, since a cached reader would fetch each by itself.
fn named_symbols<'data, 'file, R: ReadRef<'data>>(
    file: &'file ElfFile64<'data, Endianness, R>,
) -> Result<Vec<(&'data str, Elf64Symbol<'data, 'file, R>)>, Error> {
    let (table, symbols) = match file.elf_symbol_table() {
        stripped if stripped.is_empty() => {
            (file.elf_dynamic_symbol_table(), file.dynamic_symbols())
        }
        table => (table, file.symbols()),
    };
    if table.is_empty() {
        return Ok(Vec::new());
    }
    let names = file.section_by_index(table.string_section())?.data()?;
    let named = symbols.filter_map(|symbol| {
        let name = names.get(symbol.elf_symbol().st_name.get(file.endian()) as usize..)?;
        Some((str::from_utf8(&name[..memchr::memchr(0, name)?]).ok()?, symbol))
    });
    Ok(named.collect())
}

/// Code object version 2 has a type of symbol for kernels.
fn is_old_kernel<'data, R: ReadRef<'data>>(symbol: &Elf64Symbol<'data, '_, R>) -> bool {
    const HSA_KERNEL: u8 = 10;
    symbol.elf_symbol().st_info.0 & 15 == HSA_KERNEL
}

/// What is read only when some function of the object is loaded.
pub(super) struct Details {
    pub kernels: FxHashMap<String, Declaration>,
    pub sections: FxHashMap<SectionIndex, Section>,
    pub lines: LineTable,
    pub llvm_release: Option<u32>,
}

/// A section of code.
pub(super) struct Section {
    pub address: u64,
    /// Where its bytes are in the object.
    pub bytes: Range<usize>,
    /// By address, and then by name.
    pub labels: Vec<Label>,
}

pub(super) fn details(bytes: &[u8], target: &Target) -> Result<Details, Error> {
    const METADATA_NOTE: u32 = 32;
    let file = ElfFile64::<Endianness, _>::parse(bytes)?;
    let mut kernels = FxHashMap::<String, Declaration>::default();
    let mut by_notes = None;
    for section in file.sections() {
        let Some(mut notes) = section.elf_section_header().notes(file.endian(), bytes)? else {
            continue;
        };
        while let Ok(Some(note)) = notes.next() {
            if note.name() == b"AMDGPU" && note.n_type(file.endian()).0 == METADATA_NOTE {
                // The metadata only adds figures, so the code is worth reading without it.
                let metadata = rmp_serde::from_slice::<Metadata>(note.desc()).unwrap_or_default();
                by_notes = by_notes.or(metadata.target.as_deref().and_then(maker::release));
                metadata.declare_in(&mut kernels);
            }
        }
    }
    let mut sections = FxHashMap::default();
    for section in file.sections().filter(|it| it.kind() == SectionKind::Text) {
        let start = section.file_range().map_or(0, |(start, _)| start as usize);
        let (address, bytes) = (section.address(), start..start + section.data()?.len());
        sections.insert(section.index(), Section { address, bytes, labels: Vec::new() });
    }
    for (name, symbol) in named_symbols(&file)? {
        let section = symbol.section_index().and_then(|index| sections.get_mut(&index));
        if let Some(section) = section.filter(|_| !name.is_empty()) {
            let kind = match symbol.elf_symbol().st_info.0 & 15 {
                0 => LabelKind::Plain,
                1 => LabelKind::Data,
                _ => LabelKind::Function,
            };
            section.labels.push(Label { address: symbol.address(), name: on_one_line(name), kind });
        }
        let descriptor = || {
            let section = file.section_by_index(symbol.section_index()?).ok()?;
            section.data_range(symbol.address(), 64).ok()?
        };
        let Some(kernel) = name.strip_suffix(".kd").or(is_old_kernel(&symbol).then_some(name))
        else {
            continue;
        };
        let declaration = kernels.entry(kernel.into()).or_default();
        declaration.convention = Some(Convention::Kernel);
        if let Some(descriptor) = descriptor().filter(|_| kernel != name) {
            declaration.stated.extend(directives(descriptor, target)?);
        }
    }
    for Section { labels, .. } in sections.values_mut() {
        labels.sort_by(|one, other| (one.address, &one.name).cmp(&(other.address, &other.name)));
    }
    let comment = file.section_by_name(".comment").and_then(|it| it.data().ok());
    let llvm_release = comment.and_then(maker::stated_release).max(by_notes);
    Ok(Details { kernels, sections, lines: LineTable::of(&file), llvm_release })
}

/// The directives that would give this descriptor. Register counts are rounded up in it, and the
/// SGPRs include the reserved ones; the metadata has the exact counts.
fn directives(descriptor: &[u8], target: &Target) -> Result<BTreeMap<String, String>, Error> {
    let word = |offset| number(descriptor, offset, 4);
    let (resources3, resources1, properties) = (word(44)?, word(48)?, word(56)?);
    let is_wave32 = properties >> 10 & 1 == 1;
    let (has_wave32, unified) =
        (target.generation() >= Generation::Gfx10, target.has(Feature::Gfx90aInsts));
    let is_gfx125x = target.has(Feature::Gfx1250Insts);
    let granule = if unified { 8 } else { 4 << u8::from(is_wave32) << u8::from(is_gfx125x) };
    let (resources2, preload) = (word(52)?, properties >> 16);
    let given = |name, value| (value != 0, name, value);
    let all = [
        (true, "group_segment_fixed_size", word(0)?),
        (true, "private_segment_fixed_size", word(4)?),
        (true, "kernarg_size", word(8)?),
        (true, "next_free_vgpr", ((resources1 & 63) + 1) * granule),
        (!has_wave32, "next_free_sgpr", ((resources1 >> 6 & 15) + 1) * 8),
        (!has_wave32, "reserve_vcc", 0),
        (!has_wave32, "reserve_flat_scratch", 0),
        (unified, "accum_offset", ((resources3 & 63) + 1) * 4),
        (unified, "tg_split", resources3 >> 16 & 1),
        (has_wave32, "wavefront_size32", is_wave32.into()),
        (has_wave32 && !is_gfx125x, "workgroup_processor_mode", resources1 >> 29 & 1),
        given("user_sgpr_private_segment_buffer", properties & 1),
        given("user_sgpr_dispatch_ptr", properties >> 1 & 1),
        given("user_sgpr_queue_ptr", properties >> 2 & 1),
        given("user_sgpr_kernarg_segment_ptr", properties >> 3 & 1),
        given("user_sgpr_dispatch_id", properties >> 4 & 1),
        given("user_sgpr_flat_scratch_init", properties >> 5 & 1),
        given("user_sgpr_private_segment_size", properties >> 6 & 1),
        given("user_sgpr_kernarg_preload_length", preload & 127),
        given("user_sgpr_kernarg_preload_offset", preload >> 7),
        given("user_sgpr_count", resources2 >> 1 & if is_gfx125x { 63 } else { 31 }),
        (resources2 >> 7 & 1 == 0, "system_sgpr_workgroup_id_x", 0),
        given("system_sgpr_workgroup_id_y", resources2 >> 8 & 1),
        given("system_sgpr_workgroup_id_z", resources2 >> 9 & 1),
        given("system_vgpr_workitem_id", resources2 >> 11 & 3),
    ];
    let present = all.into_iter().filter(|(applies, ..)| *applies);
    Ok(present.map(|(_, name, value)| (format!(".amdhsa_{name}"), value.to_string())).collect())
}
