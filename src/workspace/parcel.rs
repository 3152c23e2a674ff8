//! A file with how to open it, as one word that can stand in a link or in an exported page.
//!
//! The word is `1.` for its version, and then the base64 of the deflated lines: one of RON, and the file.

use std::io::Write;

use anyhow::{Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

use super::launch::{Launch, Start};
use super::snapshot::Snapshot;
use crate::ir::file_name;
use crate::load::{self, Options};
use crate::timeline::RowId;
use crate::trace;

const VERSION: &str = "1";

/// A browser has little memory, and a link may come from anyone.
const LARGEST: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
struct Label {
    name: String,
    options: trace::Options,
    line: Option<u32>,
}

/// `launch` has its content.
pub(crate) fn pack(launch: &Launch) -> Result<String> {
    let content = launch.content.as_deref().unwrap_or_default();
    ensure!(content.len() as u64 <= LARGEST, "a page holds at most {} MiB", LARGEST >> 20);
    let line = if let Start::Line(line) = launch.start { Some(line) } else { None };
    let name = file_name(&launch.path.to_string_lossy()).into();
    let label = Label { name, options: trace::Options::of(&launch.options, launch.settings), line };
    let mut packer = DeflateEncoder::new(Vec::new(), Compression::best());
    writeln!(packer, "{}", ron::to_string(&label)?)?;
    packer.write_all(content)?;
    Ok(format!("{VERSION}.{}", URL_SAFE_NO_PAD.encode(packer.finish()?)))
}

#[cfg(any(test, target_family = "wasm"))]
pub(crate) fn unpack(word: &str) -> Result<Launch> {
    use std::io::Read;

    use anyhow::Context;
    use flate2::read::DeflateDecoder;

    const DAMAGED: &str = "this link is damaged, or was cut short";
    let (version, packed) = word.split_once('.').context(DAMAGED)?;
    ensure!(version == VERSION, "this link needs a newer waitscope");
    let open = || {
        let mut all = Vec::new();
        DeflateDecoder::new(&URL_SAFE_NO_PAD.decode(packed).ok()?[..])
            .take(2 * LARGEST)
            .read_to_end(&mut all)
            .ok()?;
        let content = all.split_off(1 + memchr::memchr(b'\n', &all)?);
        Some((ron::de::from_bytes::<Label>(&all).ok()?, content))
    };
    let (Label { name, options, line }, content) = open().context(DAMAGED)?;
    Ok(Launch {
        path: name.into(),
        content: Some(content),
        settings: options.settings()?,
        options: options.under(&Options::default()),
        start: line.map_or(Start::Entry, Start::Line),
    })
}

/// What opens this code again at this row, with its edits and with no need of another file.
pub(crate) fn launch_of(snapshot: &Snapshot, row: RowId) -> Result<Launch> {
    let (function, listing) = (snapshot.function(), &snapshot.function().listing);
    let version = snapshot.version.with_text(function, None);
    let mut options = Options { function: Some(function.name.clone()), ..version.options }
        .pinned_to(&function.target);
    let (mut text, mut line) = (listing.text.clone(), snapshot.line(row));
    if trace::includes_files(listing) {
        options.expand = true;
        let expanded = load::from_bytes(&listing.name, text.as_bytes(), &options)?.program;
        let id = snapshot.timeline.next_written(row).index();
        line = expanded
            .functions
            .first()
            .and_then(|it| it.instructions.get(id))
            .map_or(1, |it| it.origin.line);
        text.clone_from(&expanded.listing.text);
    }
    let (path, content) = (listing.name.clone().into(), Some(text.into()));
    Ok(Launch { path, content, options, settings: version.settings, start: Start::Line(line) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_of_version_1_opens_and_a_cut_one_says_so() {
        let word = include_str!("../../tests/traces/link-1.txt").trim();
        let launch = unpack(word).unwrap();
        assert_eq!((launch.path.to_str(), &launch.start), (Some("too_weak.s"), &Start::Line(5)));
        assert_eq!(unpack(&pack(&launch).unwrap()).unwrap().content, launch.content);
        for end in 0..word.len() - 2 {
            assert!(
                unpack(&word[..end]).is_err_and(|it| it.to_string().contains("cut short")),
                "{end}"
            );
        }
    }
}
