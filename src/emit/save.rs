//! Writing a file so that it is either replaced whole or not touched.

use std::fs::File;
use std::io::{self, BufWriter, IoSlice, Write};
use std::path::Path;

use itertools::Itertools;

/// A file that is there keeps its permissions, and a link to it stays a link.
pub(crate) fn save(path: &Path, pieces: impl IntoIterator<Item: AsRef<[u8]>>) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let present = path.metadata().ok();
    if present.as_ref().is_some_and(|present| !present.is_file()) {
        // A device or a pipe has no content to lose, and must not be replaced.
        return write_pieces(File::create(path)?, pieces);
    }
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made like any other file, so that a new one gets the permissions that the umask gives.
    let create = |name: &Path| File::create_new(name);
    let file = tempfile::Builder::new().make_in(folder, create)?;
    write_pieces(file.as_file(), pieces)?;
    if let Some(present) = present {
        file.as_file().set_permissions(present.permissions())?;
    }
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}

/// Many pieces to a call, so that they need not be copied together first.
pub(crate) fn write_pieces(
    out: impl Write,
    pieces: impl IntoIterator<Item: AsRef<[u8]>>,
) -> io::Result<()> {
    const PIECES_PER_CALL: usize = 1024;
    // The buffer is for small pieces, and for a system that takes only one at a time.
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let mut pieces = pieces.into_iter().filter(|piece| !piece.as_ref().is_empty()).peekable();
    while pieces.peek().is_some() {
        let batch = pieces.by_ref().take(PIECES_PER_CALL).collect_vec();
        let mut rest = &mut batch.iter().map(|it| IoSlice::new(it.as_ref())).collect_vec()[..];
        while !rest.is_empty() {
            match out.write_vectored(rest)? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                written => IoSlice::advance_slices(&mut rest, written),
            }
        }
    }
    out.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes a few bytes at a time, as a pipe may.
    struct Trickle(Vec<u8>);

    impl Write for Trickle {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.write(&bytes[..bytes.len().min(1000)])
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn pieces_of_any_size_arrive_whole_and_in_order() {
        let sizes = [0, 1, 700, 0, 90].repeat(600).into_iter().chain([200_000, 3]);
        let pieces = sizes.enumerate().map(|(at, size)| vec![at as u8; size]).collect_vec();
        let (folder, mut trickle) = (tempfile::tempdir().unwrap(), Trickle(Vec::new()));
        write_pieces(&mut trickle, &pieces).unwrap();
        save(&folder.path().join("out"), &pieces).unwrap();
        assert!(trickle.0 == pieces.concat());
        assert!(std::fs::read(folder.path().join("out")).unwrap() == pieces.concat());
    }
}
