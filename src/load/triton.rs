//! The JSON that Triton's cache keeps beside a kernel. Triton sizes LDS at launch, so the kernel
//! itself declares none.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub(crate) struct Launch {
    name: String,
    /// Bytes of LDS.
    pub shared: u32,
    pub num_warps: u32,
}

/// `None` unless a file of the same stem is Triton's and describes this kernel.
pub(crate) fn launch_beside(path: &Path, kernel: &str) -> Option<Launch> {
    let path = Some(path.with_extension("json")).filter(|path| path.is_file())?;
    let launch: Launch = serde_json::from_reader(BufReader::new(File::open(path).ok()?)).ok()?;
    (launch.name == kernel).then_some(launch)
}
