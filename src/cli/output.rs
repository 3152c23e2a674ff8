//! Standard output, standard error and files, as every command writes them.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice, StripStream};
use anstyle::AnsiColor;
use anyhow::Context;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;

use crate::ir::TextEncoding;
use crate::report::{is_invisible, printable};
use crate::system::{save, write_pieces};

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Done = 0,
    /// `check` found an error, or code that it could not judge; or `diff --exit-code` a difference.
    Faulty = 1,
    /// The input or the command line could not be used.
    Unusable = 2,
}

const BUFFER: usize = 1 << 16;

/// Draws on standard error, and only if that is a terminal.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A bar that vanishes when it is dropped.
pub(super) fn progress(label: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    BARS.add(bar).with_message(printable(label).into_owned())
}

fn say(label: &str, colour: AnsiColor, message: &str) {
    let style = colour.on_default().bold();
    // With standard error gone there is nobody left to tell.
    BARS.suspend(|| {
        _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {}", printable(message))
    });
}

pub(super) fn notice(message: &str) {
    say("note", AnsiColor::Cyan, message);
}

pub(super) fn error(message: &str) {
    say("error", AnsiColor::Red, message);
}

/// Prints these errors; any at all make the input unusable.
pub(super) fn errors(messages: &[String]) -> Status {
    messages.iter().for_each(|message| error(message));
    if messages.is_empty() { Status::Done } else { Status::Unusable }
}

/// An error and its causes on one line. Some causes repeat what they are the cause of.
pub(super) fn describe(error: &anyhow::Error) -> String {
    error.chain().map(ToString::to_string).dedup().join(": ")
}

pub(super) fn fail(failure: &anyhow::Error) -> Status {
    error(&describe(failure));
    Status::Unusable
}

/// A reader that has seen enough, such as `head`, is no failure.
fn finish(written: io::Result<()>) -> anyhow::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Colour is stripped unless the output is a terminal that wants it.
pub(super) fn text(text: &impl std::fmt::Display) -> anyhow::Result<()> {
    let mut out: Box<dyn Write> = match AutoStream::choice(&io::stdout()) {
        // Stripped before the buffer, or each line would be written by itself.
        ColorChoice::Never => {
            let buffer: Box<dyn Write> =
                Box::new(io::BufWriter::with_capacity(BUFFER, io::stdout()));
            Box::new(io::BufWriter::new(StripStream::new(buffer)))
        }
        _ => Box::new(io::BufWriter::new(anstream::stdout().lock())),
    };
    finish(write!(out, "{text}").and_then(|()| out.flush()))
}

pub(super) fn json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    if io::stdout().is_terminal() {
        return text(&format_args!("{}\n", escaped(&serde_json::to_string_pretty(value)?)));
    }
    let mut out = io::BufWriter::with_capacity(BUFFER, io::stdout().lock());
    finish(
        serde_json::to_writer_pretty(&mut out, value)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out))
            .and_then(|()| out.flush()),
    )
}

/// JSON itself lets the control characters from DEL on, and those that reorder text, stand as they are.
fn escaped(json: &str) -> String {
    let spelt = |character: char| match character {
        _ if is_invisible(character) => {
            let mut units = [0; 2];
            character.encode_utf16(&mut units).iter().map(|unit| format!("\\u{unit:04x}")).join("")
        }
        _ => character.into(),
    };
    json.chars().map(spelt).collect()
}

/// Whether writing to `destination` would replace the file `source`.
pub(super) fn replaces(destination: Option<&Path>, source: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    destination.and_then(real).is_some_and(|destination| Some(destination) == real(source))
}

/// To the file, atomically, or without one or with `-` to standard output.
pub(super) fn bytes(
    destination: Option<&Path>,
    pieces: impl IntoIterator<Item: AsRef<[u8]>>,
) -> anyhow::Result<()> {
    match destination.filter(|path| *path != Path::new("-")) {
        Some(path) => {
            save(path, pieces).with_context(|| format!("cannot write {}", path.display()))
        }
        None if io::stdout().is_terminal() => {
            let mut whole = Vec::new();
            write_pieces(&mut whole, pieces)?;
            text(&printable(&TextEncoding::decode(whole).0.replace("\r\n", "\n")))
        }
        None => finish(write_pieces(io::stdout().lock(), pieces)),
    }
}
