//! ROCm's kpack archives, which hold the code objects that were split off its libraries.

use serde::Deserialize;

use super::blob::{Blob, number};
use crate::load::Error;

pub(super) const MAGIC: &[u8] = b"KPAK\x01\0\0\0";

/// As much of the table of contents as says where the kernels are.
#[derive(Deserialize)]
struct Contents {
    compression_scheme: String,
    #[serde(default)]
    blobs: Vec<Extent>,
    #[serde(default)]
    zstd_offset: u64,
}

#[derive(Deserialize)]
struct Extent {
    offset: u64,
    size: u64,
}

/// The offset and length of each code object, and whether they are zstd frames.
pub(super) fn kernels(archive: &Blob) -> Result<(Vec<(u64, u64)>, bool), Error> {
    let table = archive.peek(number(&archive.peek(0, 16)?, MAGIC.len(), 8)?, u64::MAX)?;
    let contents: Contents = rmp_serde::from_slice(&table)
        .map_err(|cause| Error::Damaged(format!("its table of contents is unreadable: {cause}")))?;
    match contents.compression_scheme.as_str() {
        "none" => Ok((contents.blobs.iter().map(|it| (it.offset, it.size)).collect(), false)),
        "zstd-per-kernel" => Ok((frames(archive, contents.zstd_offset)?, true)),
        other => Err(Error::Damaged(format!("it is compressed by the unknown scheme `{other}`"))),
    }
}

/// Their number comes first, and then each follows its length.
fn frames(archive: &Blob, start: u64) -> Result<Vec<(u64, u64)>, Error> {
    let word = |at| number(&archive.peek(at, 4)?, 0, 4);
    let (count, mut at) = (word(start)?, start.saturating_add(4));
    let frame = |_| {
        let (len, offset) = (word(at)?, at + 4);
        at = offset + len;
        Ok((offset, len))
    };
    (0..count).map(frame).collect()
}
