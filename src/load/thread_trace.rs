//! What `rocprofv3 --att` decodes: a folder with `code.json`, and a file for each wave.
//!
//! The code becomes a listing in llvm-objdump's form, with the measurements as comments.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Error;
use crate::flow::Measured;
use crate::ir::Listing;

const CODE: &str = "code.json";
const HEADING: &str = "thread trace:\tfile format elf64-amdgpu\n";

#[derive(Deserialize)]
struct Code {
    code: Vec<Row>,
}

/// Text, nothing, number, source, code object, address, hits, latency, stall and idle cycles.
#[derive(Deserialize)]
struct Row(String, IgnoredAny, u64, String, IgnoredAny, u64, u64, IgnoredAny, u64, IgnoredAny);

/// One instruction of a recorded wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Executed {
    /// As [`Measured::row`].
    pub row: u64,
    /// Cycles since the wave's first instruction.
    pub time: u64,
    pub stall: u64,
}

#[derive(Deserialize)]
struct WaveFile {
    wave: Wave,
}

#[derive(Deserialize)]
struct Wave {
    /// Time, category, stall, duration and row.
    instructions: Vec<(u64, IgnoredAny, u64, IgnoredAny, u64)>,
}

/// The `code.json` in a folder, or in the only one of its subfolders that has any.
pub(crate) fn code_in(folder: &Path) -> Result<PathBuf, Error> {
    if folder.join(CODE).is_file() {
        return Ok(folder.join(CODE));
    }
    let subfolders = folder.read_dir()?.flatten().map(|entry| entry.path().join(CODE));
    let mut found: Vec<_> = subfolders.filter(|path| path.is_file()).collect();
    found.sort();
    match &found[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::ThreadTrace(format!("this folder has no {CODE} from `rocprofv3 --att`"))),
        [first, ..] => Err(Error::ThreadTrace(format!(
            "this folder has {} dispatches; name one, such as {}",
            found.len(),
            first.display()
        ))),
    }
}

pub(crate) fn recognises(text: &str) -> bool {
    text.trim_ascii_start().starts_with('{') && text.contains("\"code\"")
}

/// False for a listing that has been saved under a name of its own.
pub(crate) fn is_origin_of(listing: &Listing) -> bool {
    listing.text.starts_with(HEADING) && listing.name.ends_with(".json")
}

pub(super) fn listing(json: &str) -> Result<String, Error> {
    let Code { code } = serde_json::from_str(json).map_err(|cause| {
        Error::ThreadTrace(format!("this is no {CODE} of a thread trace: {cause}"))
    })?;
    let (mut text, mut place) = (String::from(HEADING), "");
    let one_line = |text: &str| text.replace(char::is_control, " ");
    for Row(code, _, row, source, _, address, hits, _, stall, _) in &code {
        let code = one_line(code);
        if let Some(kernel) = code.strip_prefix("; ") {
            _ = writeln!(text, "\n{address:016x} <{kernel}>:");
            place = "";
            continue;
        }
        if std::mem::replace(&mut place, source) != source && !source.is_empty() {
            _ = writeln!(text, "; {}", one_line(source));
        }
        let measured = Measured { row: *row, hits: *hits, stall: *stall };
        _ = writeln!(text, "\t{code:<58} // {:012X}: {measured}", address & 0xffff_ffff_ffff);
    }
    Ok(text)
}

/// The files of the recorded waves that lie beside a `code.json`.
pub(crate) fn waves_beside(code: &Path) -> Vec<PathBuf> {
    let folder = code.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    let is_wave =
        |name: &str| name.starts_with("se") && name.contains("_wv") && name.ends_with(".json");
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let waves = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_wave));
    let mut paths: Vec<_> = waves.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// What a wave ran, in order.
pub(crate) fn read_wave(path: &Path) -> Result<Vec<Executed>, Error> {
    let WaveFile { wave } = serde_json::from_slice(&super::read_all(std::fs::File::open(path)?)?)
        .map_err(|cause| {
        Error::ThreadTrace(format!("this is no wave of a thread trace: {cause}"))
    })?;
    let start = wave.instructions.first().map_or(0, |(time, ..)| *time);
    let executed = |(time, _, stall, _, row): (u64, _, _, _, _)| Executed {
        row,
        time: time.saturating_sub(start),
        stall,
    };
    Ok(wave.instructions.into_iter().map(executed).collect())
}
