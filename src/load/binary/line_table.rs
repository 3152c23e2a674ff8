//! Which line of the source each address was compiled from, by a code object's DWARF.

use std::borrow::Cow;
use std::path::PathBuf;

use gimli::{DwarfSections, EndianSlice, LittleEndian, SectionId};
use object::read::elf::ElfFile64;
use object::{
    Endianness, Object, ObjectKind, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget,
    SectionIndex, SectionKind,
};
use rustc_hash::FxHashMap;

use crate::load::limits;

type File<'data> = ElfFile64<'data, Endianness>;
type Dwarf<'data> = gimli::Dwarf<EndianSlice<'data, LittleEndian>>;

#[derive(Default)]
pub(super) struct LineTable {
    is_relocatable: bool,
    paths: Vec<String>,
    /// From each address on: a path and a line, or nothing.
    rows: Vec<(u64, Option<(u32, u64)>)>,
}

/// Before linking, every section begins at 0, so we lay them out far apart.
fn base_of(section: SectionIndex) -> u64 {
    (section.0 as u64) << 32
}

impl LineTable {
    /// The code is worth reading without its lines, so what is damaged is left out.
    pub fn of(file: &File<'_>) -> Self {
        let mut table =
            Self { is_relocatable: file.kind() == ObjectKind::Relocatable, ..Self::default() };
        let load = |id| Ok::<_, std::convert::Infallible>(content(file, id).unwrap_or_default());
        let Ok(sections) = DwarfSections::load(load);
        let _ = table.read(&sections.borrow(|bytes| EndianSlice::new(bytes, LittleEndian)));
        // Where one sequence ends and another begins, the beginning counts.
        table.rows.sort_by_key(|(address, place)| (*address, place.is_some()));
        table
    }

    pub fn at(&self, section: SectionIndex, address: u64) -> Option<(&str, u64)> {
        let address = address.wrapping_add(if self.is_relocatable { base_of(section) } else { 0 });
        let after = self.rows.partition_point(|(start, _)| *start <= address);
        let (path, line) = self.rows[..after].last()?.1?;
        Some((&self.paths[path as usize], line))
    }

    fn read(&mut self, dwarf: &Dwarf<'_>) -> gimli::Result<()> {
        let mut headers = dwarf.units();
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(header) = headers.next()? {
            let mut unit = dwarf.unit(header)?;
            let program = unit.line_program.take().filter(|it| seen.insert(it.header().offset().0));
            let Some(mut rows) = program.map(|program| program.rows()) else { continue };
            let mut paths = FxHashMap::default();
            while let Some((header, row)) = rows.next_row()? {
                let path = *paths.entry(row.file_index()).or_insert_with(|| {
                    let file = row.file(header)?;
                    let named = file.directory(header).into_iter().chain([file.path_name()]);
                    let named = named.filter_map(|part| dwarf.attr_string(&unit, part).ok());
                    // Directory 0 is that of the compilation itself.
                    let parts = unit
                        .comp_dir
                        .filter(|_| file.directory_index() != 0)
                        .into_iter()
                        .chain(named);
                    let path: PathBuf = parts.map(|it| it.to_string_lossy().into_owned()).collect();
                    self.paths.push(path.display().to_string().replace(char::is_control, "?"));
                    Some(self.paths.len() as u32 - 1)
                });
                match row.line().filter(|_| !row.end_sequence()) {
                    Some(line) => self.rows.push((row.address(), path.map(|it| (it, line.get())))),
                    None if row.end_sequence() => self.rows.push((row.address(), None)),
                    // Code of no particular line stays with the line before it.
                    None => {}
                }
            }
        }
        Ok(())
    }
}

/// A section that lines depend on, unpacked and with its relocations applied.
fn content<'data>(file: &File<'data>, id: SectionId) -> Option<Cow<'data, [u8]>> {
    const ABSOLUTE_64: u32 = 3;
    const ABSOLUTE_32: u32 = 6;
    let is_needed = !matches!(id, SectionId::DebugLoc | SectionId::DebugLocLists);
    let section = file.section_by_name(id.name()).filter(|_| is_needed)?;
    let packed = section.compressed_data().ok();
    let mut bytes =
        packed.filter(|it| it.uncompressed_size <= limits::TEXT_SIZE)?.decompress().ok()?;
    for (offset, relocation) in
        section.relocations().filter(|_| file.kind() == ObjectKind::Relocatable)
    {
        let RelocationTarget::Symbol(symbol) = relocation.target() else { continue };
        let width = match relocation.flags() {
            RelocationFlags::Elf { r_type } if r_type.0 == ABSOLUTE_64 => 8,
            RelocationFlags::Elf { r_type } if r_type.0 == ABSOLUTE_32 => 4,
            _ => continue,
        };
        let symbol = file.symbol_by_index(symbol).ok()?;
        let is_code = |index: &SectionIndex| {
            file.section_by_index(*index).is_ok_and(|it| it.kind() == SectionKind::Text)
        };
        let base = symbol.section_index().filter(is_code).map_or(0, base_of);
        let value = base.wrapping_add(symbol.address()).wrapping_add_signed(relocation.addend());
        let field = bytes.to_mut().get_mut(offset as usize..)?.get_mut(..width)?;
        field.copy_from_slice(&value.to_le_bytes()[..width]);
    }
    Some(bytes)
}
