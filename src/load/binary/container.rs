//! Finds the code objects in whatever holds them: offload bundles, host objects, libraries and
//! archives.

use std::io::{BufReader, Read};

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ReadCache};

use super::blob::{Blob, number};
use super::kpack;
use crate::load::{Error, limits};
use crate::parallel;

const ELF: &[u8] = b"\x7fELF";
const ARCHIVE: &[u8] = b"!<arch>\n";
const BUNDLE: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const PACKED_BUNDLE: &[u8] = b"CCOB";
/// What clang's new offload driver wraps each image in.
const OFFLOAD_IMAGE: &[u8] = b"\x10\xff\x10\xad";

/// The methods of compression, as a bundle numbers them.
const ZLIB: u64 = 0;
const ZSTD: u64 = 1;

pub(crate) fn recognises(head: &[u8]) -> bool {
    let all = [ELF, ARCHIVE, BUNDLE, PACKED_BUNDLE, OFFLOAD_IMAGE, kpack::MAGIC];
    all.iter().any(|magic| head.starts_with(magic)) || is_for_windows(head)
}

/// A program, a DLL or a COFF object. Their marks are short, but no text has them beside zeros.
fn is_for_windows(head: &[u8]) -> bool {
    const MARKS: [&[u8]; 4] = [b"MZ", b"\x64\x86", b"\x64\xaa", b"\0\0\xff\xff\x02\0"];
    MARKS.iter().any(|mark| head.starts_with(mark)) && head.windows(2).any(|pair| pair == [0, 0])
}

/// Where a code object is. One in a compressed bundle is unpacked anew when it is needed.
#[derive(Clone)]
pub(super) enum Location {
    Plain(Blob),
    Packed {
        bundle: Blob,
        offset: u64,
        len: u64,
    },
    /// Compressed by itself, with zstd.
    Frame(Blob),
}

impl Location {
    pub fn open(&self) -> Result<Blob, Error> {
        match self {
            Self::Plain(blob) => Ok(blob.clone()),
            Self::Packed { bundle, offset, len } => unpack(bundle)?.slice(*offset, *len),
            Self::Frame(frame) => inflate(frame.clone(), ZSTD, limits::BINARY_SIZE),
        }
    }
}

/// Calls `inspect` on each code object, and gives the results in the order of the file.
pub(super) fn code_objects<T: Send>(
    blob: &Blob,
    inspect: &(impl Fn(&Blob, Location) -> Result<T, Error> + Sync),
    depth: u32,
) -> Result<Vec<T>, Error> {
    if depth > limits::CONTAINER_DEPTH {
        let limit = limits::CONTAINER_DEPTH;
        return Err(Error::Damaged(format!("containers may nest {limit} deep at most")));
    }
    let head = blob.peek(0, 64)?;
    let parts = if is_code_object(&head) {
        return Ok(vec![inspect(blob, Location::Plain(blob.clone()))?]);
    } else if head.starts_with(PACKED_BUNDLE) && packed_len(blob, &head)? == blob.len() {
        let unpacked = unpack(blob)?;
        let mut found = Vec::new();
        for (offset, len) in bundle_entries(&unpacked)? {
            let entry = unpacked.slice(offset, len)?;
            if is_code_object(&entry.peek(0, 64)?) {
                found
                    .push(inspect(&entry, Location::Packed { bundle: blob.clone(), offset, len })?);
            }
        }
        return Ok(found);
    } else if head.starts_with(kpack::MAGIC) {
        let (places, is_packed) = kpack::kernels(blob)?;
        let inspect_frame = |(offset, len)| {
            let location = Location::Frame(blob.slice(offset, len)?);
            let object = location.open()?;
            is_code_object(&object.peek(0, 64)?).then(|| inspect(&object, location)).transpose()
        };
        if is_packed {
            return Ok(parallel::try_map(places, inspect_frame)?.into_iter().flatten().collect());
        }
        places
    } else if head.starts_with(ELF) || is_for_windows(&head) {
        device_sections(blob)?
    } else if head.starts_with(ARCHIVE) {
        let cache = ReadCache::new(blob.clone());
        let members = ArchiveFile::parse(&cache)?.members();
        members.map(|member| Ok(member?.file_range())).collect::<Result<_, Error>>()?
    } else {
        row_of_bundles(blob)?
    };
    let search = |(offset, len)| code_objects(&blob.slice(offset, len)?, inspect, depth + 1);
    Ok(parallel::try_map(parts, search)?.into_iter().flatten().collect())
}

fn is_code_object(head: &[u8]) -> bool {
    const AMDGPU: u64 = 224;
    head.starts_with(ELF) && number(head, 18, 2).is_ok_and(|machine| machine == AMDGPU)
}

fn device_sections(host: &Blob) -> Result<Vec<(u64, u64)>, Error> {
    let cache = ReadCache::new(host.clone());
    let is_device = |name: &str| {
        // Linking for Windows cuts a name to eight bytes.
        matches!(name, ".hip_fatbin" | ".hip_fat" | ".llvm.offloading" | ".llvm.of")
            || name.as_bytes().starts_with(BUNDLE)
    };
    let file = object::File::parse(&cache)?;
    let sections = file.sections().filter(|section| section.name().is_ok_and(is_device));
    Ok(sections.filter_map(|section| section.file_range()).collect())
}

/// The entries of plain bundles, and compressed bundles whole. The linker pads them with zeros.
fn row_of_bundles(blob: &Blob) -> Result<Vec<(u64, u64)>, Error> {
    let (mut parts, mut start) = (Vec::new(), 0);
    while start < blob.len() {
        let rest = blob.slice(start, blob.len() - start)?;
        let head = rest.peek(0, 4096)?;
        let len = if head.starts_with(BUNDLE) {
            let entries = bundle_entries(&rest)?;
            let end = entries.iter().map(|(offset, len)| offset.saturating_add(*len)).max();
            parts.extend(entries.iter().map(|(offset, len)| (start.saturating_add(*offset), *len)));
            end.unwrap_or(0)
        } else if head.starts_with(PACKED_BUNDLE) {
            let len = packed_len(&rest, &head)?;
            parts.push((start, len));
            len
        } else if head.starts_with(OFFLOAD_IMAGE) {
            let images = offload_images(&rest, &head)?.into_iter();
            parts.extend(images.map(|(offset, len)| (start.saturating_add(offset), len)));
            number(&head, 8, 8)?
        } else {
            match head.iter().position(|byte| *byte != 0) {
                Some(0) => break,
                padding => padding.unwrap_or(head.len()) as u64,
            }
        };
        start = start.saturating_add(len.max(1));
    }
    Ok(parts)
}

/// Where the first version has one entry and its size, the second has the number of entries.
fn offload_images(binary: &Blob, head: &[u8]) -> Result<Vec<(u64, u64)>, Error> {
    const ENTRY: u64 = 40;
    let count = if number(head, 4, 4)? == 1 { 1 } else { number(head, 24, 8)? };
    let table = binary.slice(number(head, 16, 8)?, count.saturating_mul(ENTRY))?.to_vec()?;
    let image = |entry: &[u8]| Ok((number(entry, 24, 8)?, number(entry, 32, 8)?));
    table.chunks(ENTRY as usize).map(image).collect()
}

/// The offset and length of each entry of a plain bundle.
fn bundle_entries(bundle: &Blob) -> Result<Vec<(u64, u64)>, Error> {
    let count = number(&bundle.peek(0, 32)?, BUNDLE.len(), 8)?;
    let mut at = 32_u64;
    let entry = |_| {
        let header = bundle.peek(at, 24)?;
        at = at.saturating_add(24).saturating_add(number(&header, 16, 8)?);
        Ok((number(&header, 0, 8)?, number(&header, 8, 8)?))
    };
    (0..count).map(entry).collect()
}

/// The first version does not state its length, and so cannot be followed by another bundle.
fn packed_len(rest: &Blob, head: &[u8]) -> Result<u64, Error> {
    match number(head, 4, 2)? {
        1 => Ok(rest.len()),
        2 => number(head, 8, 4),
        _ => number(head, 8, 8),
    }
}

fn unpack(bundle: &Blob) -> Result<Blob, Error> {
    let head = bundle.peek(0, 32)?;
    let (len, header) = match number(&head, 4, 2)? {
        1 => (number(&head, 8, 4)?, 20),
        2 => (number(&head, 12, 4)?, 24),
        3 => (number(&head, 16, 8)?, 32),
        version => {
            return Err(Error::Damaged(format!("its bundle has the unknown version {version}")));
        }
    };
    if len > limits::BINARY_SIZE {
        return Err(Error::TooLarge("an unpacked bundle", limits::BINARY_SIZE));
    }
    inflate(bundle.slice(header, bundle.len().saturating_sub(header))?, number(&head, 6, 2)?, len)
}

fn inflate(packed: Blob, method: u64, most: u64) -> Result<Blob, Error> {
    let packed = BufReader::with_capacity(1 << 16, packed);
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::Damaged(format!("its bundle does not unpack: {cause}"))
    };
    let unpacker: Box<dyn Read> = match method {
        ZLIB => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        ZSTD => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(|it| damaged(&it))?)
        }
        _ => return Err(damaged(&"the method is neither zlib nor zstd")),
    };
    let mut bytes = Vec::new();
    unpacker.take(most).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(Blob::in_memory(bytes))
}
