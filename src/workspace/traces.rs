//! From a snapshot to a trace and back, and the differences between two snapshots.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::document::{Document, likest};
use super::host::Host;
use super::job::Token;
use super::snapshot::Snapshot;
use super::version::Version;
use crate::diff::{Diff, Side};
use crate::input::Input;
use crate::load::Options;
use crate::timeline::Timeline;
use crate::trace::{self, Trace};

pub(crate) fn record(
    host: &Arc<dyn Host>,
    shown: Arc<Snapshot>,
    walk: trace::Walk,
    token: &Token,
) -> Result<Trace> {
    let mut version = shown.version.with_text(shown.function(), None);
    version.options.expand |= trace::includes_files(&shown.function().listing);
    // Expansion changes the text and the lines, but not the rows.
    let is_other = version.options.expand != shown.version.options.expand;
    let snapshot =
        if is_other { Arc::new(Snapshot::new(host, version.clone(), token)?) } else { shown };
    let function = trace::Function { walk, ..trace::Function::of(&snapshot.timeline) };
    let options = trace::Options::of(&version.options, version.settings);
    let sources = snapshot.sources.used_by([snapshot.function()]);
    Ok(Trace { sources, ..Trace::new(&snapshot.function().listing, options, vec![function]) })
}

/// This program's own analysis of a recorded function.
pub(crate) fn open(
    host: &Arc<dyn Host>,
    trace: &Trace,
    function: usize,
    token: &Token,
) -> Result<Document> {
    let options = trace.options.under(&Options::default());
    let input = Input::from_bytes(&trace.file, trace.code(), &options)?;
    let found =
        input.map(|loaded| trace.functions[function].place_in(&loaded.program), |_, _| {})?;
    let entry = found.into_iter().next().context("the trace has no code")??;
    let version = Version {
        sources: trace.sources[..].into(),
        ..Version::new(input, entry, options, trace.options.settings()?)
    };
    Ok(Document::new(host, Arc::new(Snapshot::new(host, version, token)?), None))
}

/// Compares a function with its namesake in the file `name` or, given none, with its `original`.
pub(crate) fn differences(
    host: &Arc<dyn Host>,
    snapshot: &Snapshot,
    name: &str,
    original: Option<Version>,
    token: &Token,
) -> Result<Diff> {
    let side = |name: &str, timeline: &Timeline| Side {
        name: name.into(),
        policy: timeline.analysis().settings.policy.to_string(),
        functions: vec![trace::Function::of(timeline)],
    };
    let other = if name.is_empty() {
        let version =
            original.context("nothing has been changed; :diff FILE compares with a file")?;
        side("before", &Snapshot::new(host, version, token)?.timeline)
    } else {
        let options = Options { function: None, ..snapshot.version.options.clone() };
        let input = host.open(Path::new(name), &options).context(name.to_owned())?;
        let (own, entries) = (&snapshot.function().name, input.entries());
        let entry = likest(&input, own, &snapshot.target().to_string());
        let is_there = entries.len() == 1 || entries[entry].name == *own;
        ensure!(is_there, "{name} has no function called {}", snapshot.name);
        match input.trace() {
            Some(trace) => Side::recorded(name, trace),
            None => {
                let version = Version::new(input, entry, options, snapshot.version.settings);
                side(name, &Snapshot::new(host, version, token)?.timeline)
            }
        }
    };
    token.check()?;
    let diff = Diff::between(other, side("now", &snapshot.timeline));
    ensure!(diff.has_changes(), diff.summary());
    Ok(diff)
}
