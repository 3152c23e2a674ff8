//! A run of bytes in a file or in memory. Libraries run to gigabytes, so nothing is read until it
//! is asked for.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use sync_file::ReadAt;

use crate::load::{Error, limits};
use crate::parallel;

/// Most of a large read is the system finding memory for it, which several cores can do at once.
const BYTES_PER_READ: usize = 1 << 21;

#[derive(Clone)]
pub(crate) struct Blob {
    store: Arc<dyn ReadAt + Send + Sync>,
    start: u64,
    len: u64,
    /// Where reading goes on, counted from `start`.
    position: u64,
}

impl Blob {
    pub fn new(store: impl ReadAt + Send + Sync + 'static, len: u64) -> Self {
        Self { store: Arc::new(store), start: 0, len, position: 0 }
    }

    pub fn in_memory(bytes: Vec<u8>) -> Self {
        let len = bytes.len() as u64;
        Self::new(bytes, len)
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn slice(&self, offset: u64, len: u64) -> Result<Self, Error> {
        if offset.checked_add(len).is_none_or(|end| end > self.len) {
            return Err(Error::Damaged("a part of it lies beyond its end".into()));
        }
        Ok(Self { store: self.store.clone(), start: self.start + offset, len, position: 0 })
    }

    /// Up to `most` bytes from `offset` on.
    pub fn peek(&self, offset: u64, most: u64) -> Result<Vec<u8>, Error> {
        let offset = offset.min(self.len);
        self.slice(offset, most.min(self.len - offset))?.to_vec()
    }

    pub fn to_vec(&self) -> Result<Vec<u8>, Error> {
        if self.len > limits::BINARY_SIZE {
            return Err(Error::TooLarge("a code object", limits::BINARY_SIZE));
        }
        let mut bytes = vec![0; self.len as usize];
        parallel::try_map(bytes.chunks_mut(BYTES_PER_READ).enumerate(), |(index, part)| {
            self.store.read_exact_at(part, self.start + (index * BYTES_PER_READ) as u64)
        })?;
        Ok(bytes)
    }
}

impl Read for Blob {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        let start = self.start + self.position.min(self.len);
        let count = self.store.read_at(&mut buffer[..wanted], start)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Blob {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.len.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// The little-endian number of so many bytes at `offset`.
pub(super) fn number(bytes: &[u8], offset: usize, width: usize) -> Result<u64, Error> {
    let field = bytes.get(offset..offset + width);
    let field = field.ok_or_else(|| Error::Damaged("it ends in the middle of a header".into()))?;
    Ok(field.iter().rev().fold(0, |value, byte| value << 8 | u64::from(*byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_that_takes_several_reads_comes_back_in_order() {
        let bytes: Vec<u8> = (0..2 * BYTES_PER_READ + 99).map(|at| (at % 251) as u8).collect();
        let slice = Blob::in_memory(bytes.clone()).slice(7, bytes.len() as u64 - 9).unwrap();
        assert!(slice.to_vec().unwrap() == bytes[7..bytes.len() - 2]);
    }
}
