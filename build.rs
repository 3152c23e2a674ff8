//! Packs the two largest tables, which stay readable in `assets/` and would add a tenth to the binary.

use std::fs::File;
use std::path::PathBuf;
use std::{env, io};

use flate2::Compression;
use flate2::write::GzEncoder;

fn main() -> io::Result<()> {
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    for name in ["opcodes.ron", "mnemonics.ron"] {
        let source = format!("assets/isa/{name}");
        println!("cargo::rerun-if-changed={source}");
        let mut packer = GzEncoder::new(File::create(folder.join(name))?, Compression::default());
        io::copy(&mut File::open(source)?, &mut packer)?;
        packer.finish()?;
    }
    Ok(())
}
