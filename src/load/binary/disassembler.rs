//! Finds and runs llvm-objdump.

use std::cmp::Reverse;
use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use itertools::Itertools;
use tempfile::{NamedTempFile, TempPath};

use crate::ir::TextEncoding;
use crate::isa::{Generation, Target};
use crate::load::assembly::objdump::encoded;
use crate::load::{Error, Options, limits};

const PROGRAM: &str = "llvm-objdump";
const VARIABLE: &str = "WAITSCOPE_OBJDUMP";

/// Processors that LLVM 22 does not know, and those that it does with the same machine code.
const ENCODED_LIKE: [(&str, &str); 4] = [
    ("gfx940", "gfx942"),
    ("gfx941", "gfx942"),
    ("gfx1154", "gfx1153"),
    ("gfx12-5-generic", "gfx1250"),
];

pub(crate) struct Disassembler {
    /// Never empty. One that is too old for a processor gives way to the next.
    programs: Vec<PathBuf>,
}

/// One instruction of a run of machine code.
pub(crate) struct Decoded {
    pub offset: usize,
    pub bytes: usize,
    pub code: String,
}

impl Disassembler {
    pub fn find(options: &Options) -> Result<Self, Error> {
        let from_variable = || env::var_os(VARIABLE).filter(|it| !it.is_empty()).map(PathBuf::from);
        let programs = match options.disassembler.clone().or_else(from_variable) {
            Some(chosen) => vec![chosen],
            None => installed(),
        };
        if programs.is_empty() { Err(Error::NoDisassembler) } else { Ok(Self { programs }) }
    }

    /// The listing of an object file. Each of `flags` is one whole option with its value.
    pub fn list(
        &self,
        object: &ObjectFile,
        target: &Target,
        flags: &[String],
    ) -> Result<String, Error> {
        if target.generation() < Generation::Gfx8 {
            return Err(Error::Unsupported(format!(
                "LLVM cannot disassemble code for {}; compile with -S and open the assembly",
                target.processor.name
            )));
        }
        let name = target.processor.name;
        let name = ENCODED_LIKE.iter().find(|it| it.0 == name).map_or(name, |it| it.1);
        let mut arguments = vec!["--disassemble".into(), format!("--mcpu={name}").into()];
        if target.generation() >= Generation::Gfx11 {
            // Without this, LLVM misreads or refuses instructions on the high halves of registers.
            arguments.push("--mattr=+real-true16".into());
        }
        arguments.extend(flags.iter().map(OsString::from));
        arguments.push(object.path().into());
        let attempt = |program: &PathBuf| {
            run(program, &arguments, object, limits::DISASSEMBLY_TIME)
                .map_err(|cause| Error::Disassembler(program.display().to_string(), cause))
        };
        attempt(&self.programs[0])
            .or_else(|first| self.programs[1..].iter().find_map(|it| attempt(it).ok()).ok_or(first))
    }

    /// Fails as a listing would, for the targets that not every disassembler knows.
    pub fn try_out(&self, target: &Target) -> Result<(), Error> {
        match target.processor.is_unknown_to_llvm22 || target.generation() < Generation::Gfx8 {
            true => self.decode(&0xbf80_0000_u32.to_le_bytes(), target).map(drop),
            false => Ok(()),
        }
    }

    pub fn decode(&self, code: &[u8], target: &Target) -> Result<Vec<Decoded>, Error> {
        let object = ObjectFile::new(&object_around(code))?;
        let listing = self.list(&object, target, &["--disassemble-zeroes".into()])?;
        let decoded = listing.lines().filter_map(|line| {
            let (offset, words) = encoded(line)?;
            let bytes = 4 * words.split(' ').take_while(|word| word.len() == 8).count();
            let code = line.split("//").next()?.trim();
            (!code.starts_with('.')).then(|| Decoded {
                offset: offset as usize,
                bytes,
                code: code.into(),
            })
        });
        Ok(decoded.collect())
    }
}

/// A temporary file for the disassembler to read.
pub(crate) struct ObjectFile {
    file: File,
    /// Unix can pass a file that has no name, and so leaves nothing behind if we are killed.
    name: Option<TempPath>,
}

impl ObjectFile {
    pub fn new(bytes: &[u8]) -> Result<Self, Error> {
        let (mut file, name) = NamedTempFile::new().map_err(Error::Temporary)?.into_parts();
        let name = cfg!(not(unix)).then_some(name);
        file.write_all(bytes).and_then(|()| file.rewind()).map_err(Error::Temporary)?;
        Ok(Self { file, name })
    }

    fn path(&self) -> &Path {
        self.name.as_deref().unwrap_or(Path::new("/dev/stdin"))
    }
}

/// ROCm's own first, then those on the PATH.
fn installed() -> Vec<PathBuf> {
    let roots = ["ROCM_PATH", "HIP_PATH"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let roots = roots.chain(["/opt/rocm".into()]);
    let rocm = roots.flat_map(|root| ["llvm/bin", "bin"].map(|folder| root.join(folder)));
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = env::split_paths(&path).filter(|folder| folder.is_absolute());
    newest_first(rocm)
        .chain(newest_first(on_path))
        .unique_by(|file| file.canonicalize().ok())
        .collect()
}

/// The plain name comes last: where there are versioned ones, it is the system's old default.
fn newest_first(folders: impl Iterator<Item = PathBuf>) -> impl Iterator<Item = PathBuf> {
    let version = |file: &Path| {
        let name = file.file_name()?.to_str()?.trim_end_matches(env::consts::EXE_SUFFIX);
        match name.strip_prefix(PROGRAM)? {
            "" => Some(0_u32),
            suffix => suffix.strip_prefix('-')?.parse().ok(),
        }
    };
    let entries = folders.filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let found = entries.map(|entry| entry.path()).filter_map(|file| Some((version(&file)?, file)));
    found.sorted_by_key(|(version, _)| Reverse(*version)).map(|(_, file)| file)
}

/// Kills its process if that is still running when it is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A file for the disassembler to print into. It writes each line by itself, which costs several
/// times as much through a pipe, and least in memory.
fn sink() -> std::io::Result<File> {
    #[cfg(target_os = "linux")]
    return Ok(rustix::fs::memfd_create(PROGRAM, rustix::fs::MemfdFlags::CLOEXEC)?.into());
    #[cfg(not(target_os = "linux"))]
    tempfile::tempfile()
}

/// The program's output, or what went wrong.
fn run(
    program: &Path,
    arguments: &[OsString],
    object: &ObjectFile,
    patience: Duration,
) -> Result<String, String> {
    let describe = |error: std::io::Error| format!("cannot be run: {error}");
    let mut output = sink().map_err(describe)?;
    let mut complaints = sink().map_err(describe)?;
    let child = Command::new(program)
        .args(arguments)
        .stdin(object.file.try_clone().map_err(describe)?)
        .stdout(output.try_clone().map_err(describe)?)
        .stderr(complaints.try_clone().map_err(describe)?)
        .spawn();
    let (mut child, started) = (Running(child.map_err(describe)?), Instant::now());
    let status = loop {
        let status = child.0.try_wait().map_err(describe)?;
        let written = [&output, &complaints].into_iter().flat_map(File::metadata);
        if written.map(|file| file.len()).sum::<u64>() > limits::TEXT_SIZE {
            return Err(format!("printed more than {}", limits::in_mib(limits::TEXT_SIZE)));
        } else if let Some(status) = status {
            break status;
        } else if started.elapsed() > patience {
            return Err(format!("did not finish within {} seconds", patience.as_secs()));
        }
        std::thread::sleep(Duration::from_micros(200) + started.elapsed() / 64);
    };
    let mut said = Vec::new();
    complaints
        .rewind()
        .and_then(|()| complaints.take(4096).read_to_end(&mut said))
        .map_err(describe)?;
    let said = String::from_utf8_lossy(&said);
    if said.contains("not a recognized processor") {
        return Err("is too old for this processor; name a newer one with --objdump".into());
    } else if !status.success() {
        return Err(format!(
            "failed ({status}): {}",
            said.lines().next().unwrap_or("it gave no reason")
        ));
    }
    let mut bytes = Vec::new();
    output.rewind().and_then(|()| output.read_to_end(&mut bytes)).map_err(describe)?;
    let (listing, _) = TextEncoding::decode(bytes);
    if listing.lines().any(|line| encoded(line).is_some()) {
        Ok(listing)
    } else {
        Err("printed no AMD GPU code".into())
    }
}

/// The smallest ELF file whose one section of code is `code`.
fn object_around(code: &[u8]) -> Vec<u8> {
    const NAMES: &[u8; 8] = b"\0.text\0\0";
    const HEADER: u64 = 64;
    const ANY_GCN_PROCESSOR: u64 = 0x2c;
    let (names_at, code_at) = (4 * HEADER, 4 * HEADER + NAMES.len() as u64);
    // Each field with its width: the file's header, then those of three sections.
    let file = [
        (1, 2),
        (224, 2),
        (1, 4),
        (0, 8),
        (0, 8),
        (HEADER, 8),
        (ANY_GCN_PROCESSOR, 4),
        (HEADER, 2),
        (0, 4),
        (HEADER, 2),
        (3, 2),
        (2, 2),
    ];
    let section = |name, kind, flags, offset, size| {
        [(name, 4), (kind, 4), (flags, 8), (0, 8), (offset, 8), (size, 8), (0, 8), (1, 8), (0, 8)]
    };
    let sections = [
        section(0, 0, 0, 0, 0),
        section(1, 1, 6, code_at, code.len() as u64),
        section(0, 3, 0, names_at, NAMES.len() as u64),
    ];
    let mut bytes = b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0".to_vec();
    for (value, width) in file.into_iter().chain(sections.into_iter().flatten()) {
        bytes.extend(&u64::to_le_bytes(value)[..width]);
    }
    [&bytes, &NAMES[..], code].concat()
}

#[cfg(unix)]
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_hangs_is_given_up_on() {
        let object = ObjectFile::new(b"").unwrap();
        let outcome = run(Path::new("sleep"), &["600".into()], &object, Duration::from_millis(10));
        assert_eq!(outcome.unwrap_err(), "did not finish within 0 seconds");
    }
}
