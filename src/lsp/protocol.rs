//! The few types of the protocol that are read, and its ways of naming files and columns.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use crate::report::escaped_path;

/// Lines count from 0, and characters are units of UTF-16.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub(super) struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub(super) struct Range {
    pub start: Position,
    pub end: Position,
}

impl Range {
    /// These bytes of the line that has this number from 1.
    pub fn within(number: u32, line: &str, bytes: std::ops::Range<usize>) -> Self {
        let [start, end] = [bytes.start, bytes.end].map(|at| Position {
            line: number.saturating_sub(1),
            character: line[..at].encode_utf16().count() as u32,
        });
        Self { start, end }
    }

    /// Whole lines, counted from 0.
    pub fn of_lines(lines: std::ops::Range<usize>) -> Self {
        let [start, end] =
            [lines.start, lines.end].map(|line| Position { line: line as u32, character: 0 });
        Self { start, end }
    }

    pub fn has_line(self, line: u32) -> bool {
        (self.start.line..=self.end.line).contains(&line)
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Location {
    pub uri: String,
    pub range: Range,
}

/// Of every request and notification about a document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Params {
    pub text_document: Item,
    #[serde(default)]
    pub content_changes: Vec<Item>,
    #[serde(default)]
    pub position: Position,
    #[serde(default)]
    pub range: Range,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Item {
    pub uri: String,
    pub version: Option<i64>,
    pub text: Option<String>,
}

/// A buffer that is no file is taken to lie in the working folder.
pub(super) fn path_of(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file://") else { return "untitled".into() };
    let path = percent_decode_str(rest).decode_utf8_lossy();
    match path.strip_prefix('/') {
        Some(on_drive) if cfg!(windows) => on_drive.into(),
        Some(_) => path.as_ref().into(),
        None => format!("//{path}").into(),
    }
}

pub(super) fn uri_of(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    format!("file:///{}", escaped_path(&path.to_string_lossy()).trim_start_matches('/'))
}
