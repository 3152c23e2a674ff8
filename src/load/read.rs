//! Reads files and streams, up to the limits.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{Error, binary, limits};

/// For a stream, whose size is not known beforehand.
pub(crate) fn read_all(mut stream: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    stream.by_ref().take(64).read_to_end(&mut bytes)?;
    let (kind, limit) = match binary::recognises(&bytes) {
        true => ("a binary from a pipe", limits::BINARY_SIZE),
        false => ("a text", limits::TEXT_SIZE),
    };
    stream.take(limit).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(Error::TooLarge(kind, limit)) } else { Ok(bytes) }
}

pub(super) fn read_included(path: &Path) -> Result<Vec<u8>, Error> {
    let size = path.metadata()?.len();
    if size > limits::EXPANDED_SIZE {
        return Err(Error::TooLarge("an included file", limits::EXPANDED_SIZE));
    }
    // Some of the kernel's files claim to be empty, and never end.
    read_all(File::open(path)?.take(size))
}
