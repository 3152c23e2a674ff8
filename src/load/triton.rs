//! The JSON that Triton's cache keeps beside a kernel. Triton sizes LDS at launch, so the kernel
//! itself declares none.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub(crate) struct Launch {
    /// Of the kernel that it is for.
    pub name: String,
    /// Bytes of LDS.
    pub shared: u32,
    pub num_warps: u32,
}

impl Launch {
    /// `None` unless a file of the same stem is Triton's.
    pub fn beside(path: &Path) -> Option<Self> {
        let path = Some(path.with_extension("json")).filter(|path| path.is_file())?;
        serde_json::from_reader(BufReader::new(File::open(path).ok()?)).ok()
    }
}

/// Whether it is the binary of a kernel whose assembly lies beside it, and tells more.
pub(crate) fn is_assembled(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "hsaco")
        && path.with_extension("amdgcn").is_file()
        && Launch::beside(path).is_some()
}
