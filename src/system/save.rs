//! Writing a file so that it is either replaced whole or not touched.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, ErrorKind, IoSlice, Seek, Write};
use std::path::Path;

use itertools::Itertools;

/// A file that is there keeps its owner, its permissions and its other names, and a link to it stays
/// a link. One that may not be written is not replaced, and neither is a link to nothing.
pub(crate) fn save(path: &Path, pieces: impl IntoIterator<Item: AsRef<[u8]>>) -> io::Result<()> {
    let present = match path.metadata() {
        // A device or a pipe has no content to lose, and must not be replaced.
        Ok(present) if !present.is_file() => return write_pieces(File::create(path)?, pieces),
        // The superuser could write it all the same.
        Ok(present) if present.permissions().readonly() => {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        Ok(present) => Some((present, File::options().write(true).open(path)?)),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        Err(_) if path.is_symlink() => {
            return Err(io::Error::new(ErrorKind::NotFound, "it is a link that leads to no file"));
        }
        Err(_) => None,
    };
    let path = if present.is_some() { path.canonicalize()? } else { path.into() };
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made like any other file, so that a new one gets the permissions that the umask gives.
    let create = |name: &Path| File::options().read(true).write(true).create_new(true).open(name);
    let mut new = tempfile::Builder::new().make_in(folder, create)?;
    if let Some((present, _)) = &present {
        // Before anything is written, which may be for the old file's readers alone.
        new.as_file().set_permissions(present.permissions())?;
    }
    write_pieces(new.as_file(), pieces)?;
    match present {
        // The whole result has found room, so little can go wrong in copying it.
        Some((present, mut old)) if !can_stand_in(new.as_file(), &present) => {
            new.rewind()?;
            let length = io::copy(new.as_file_mut(), &mut old)?;
            old.set_len(length)
        }
        present => {
            drop(present);
            new.persist(&path).map(drop).map_err(|failure| failure.error)
        }
    }
}

/// Whether a new file could take the old one's place unnoticed. It is given to the old one's owner.
#[cfg(unix)]
fn can_stand_in(new: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    // A change of owner clears the set-ID bits.
    old.nlink() == 1
        && fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
        && new.set_permissions(old.permissions()).is_ok()
}

#[cfg(not(unix))]
fn can_stand_in(_: &File, _: &Metadata) -> bool {
    true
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
            match out.write_vectored(rest) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(written) => IoSlice::advance_slices(&mut rest, written),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }
    out.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes a few bytes at a time, as a pipe may, and is interrupted by a signal every other time.
    struct Trickle(Vec<u8>, bool);

    impl Write for Trickle {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.1 = !self.1;
            if self.1 {
                return Err(ErrorKind::Interrupted.into());
            }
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
        let (folder, mut trickle) = (tempfile::tempdir().unwrap(), Trickle(Vec::new(), false));
        write_pieces(&mut trickle, &pieces).unwrap();
        save(&folder.path().join("out"), &pieces).unwrap();
        assert!(trickle.0 == pieces.concat());
        assert!(std::fs::read(folder.path().join("out")).unwrap() == pieces.concat());
    }

    #[test]
    fn a_read_only_file_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("k.s");
        std::fs::write(&path, "old").unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(&path, permissions).unwrap();
        assert_eq!(save(&path, ["new"]).unwrap_err().to_string(), "the file is read-only");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    }

    #[cfg(unix)]
    #[test]
    fn a_file_keeps_its_links_its_owner_and_its_mode() {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [file, soft, hard] = ["file", "soft", "hard"].map(|name| folder.path().join(name));
        symlink(&file, &soft).unwrap();
        assert_eq!(
            save(&soft, ["new"]).unwrap_err().to_string(),
            "it is a link that leads to no file"
        );
        assert!(soft.is_symlink() && !file.exists());

        std::fs::write(&file, "old").unwrap();
        std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
        // Only the superuser can give a file away; anyone else's stays their own.
        let _ = chown(&file, Some(12), Some(34));
        let identity = || file.metadata().map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
        let before = identity();
        save(&soft, ["a longer text"]).unwrap();
        assert!(soft.is_symlink() && identity() == before);

        std::fs::hard_link(&file, &hard).unwrap();
        save(&soft, ["short"]).unwrap();
        assert_eq!(std::fs::read_to_string(&hard).unwrap(), "short");
        assert_eq!((identity(), folder.path().read_dir().unwrap().count()), (before, 3));
    }
}
