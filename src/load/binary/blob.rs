//! A run of bytes in a file or in memory. Libraries run to gigabytes, so nothing is read until it
//! is asked for.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use crate::load::{Error, limits};

trait Store: Read + Seek + Send {}

impl<T: Read + Seek + Send> Store for T {}

#[derive(Clone)]
pub(crate) struct Blob {
    store: Arc<Mutex<dyn Store>>,
    start: u64,
    len: u64,
    /// Where reading goes on, counted from `start`.
    position: u64,
}

impl Blob {
    pub fn new(store: impl Read + Seek + Send + 'static, len: u64) -> Self {
        Self { store: Arc::new(Mutex::new(store)), start: 0, len, position: 0 }
    }

    pub fn in_memory(bytes: Vec<u8>) -> Self {
        let len = bytes.len() as u64;
        Self::new(Cursor::new(bytes), len)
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
        Self { position: 0, ..self.clone() }.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

impl Read for Blob {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        let mut store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        store.seek(SeekFrom::Start(self.start + self.position.min(self.len)))?;
        let count = store.read(&mut buffer[..wanted])?;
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
