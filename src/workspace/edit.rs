//! The changes that a user can make to the code or its options, and the version that each gives.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::advice::{self, Choice};
use super::snapshot::Snapshot;
use super::version::Version;
use crate::engine::Policy;
use crate::explain::words::counted;
use crate::flow::{Draft, InstrId, TripCount, demangled};
use crate::isa::Target;
use crate::timeline::{Direction, RowId};
use crate::{explain, rewrite};

/// Those that concern one place are made at a row.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Delete,
    Replace(String),
    /// Before the instruction; on a label, at the start of its block.
    Insert(String),
    /// Swaps the instruction with its neighbour in the file.
    Move(Direction),
    /// Deletes every wait and NOP, to see the passes put them back.
    Strip,
    /// Takes the passes' edits into the text.
    Apply,
    Advice(Choice),
    Expand,
    Policy(Policy),
    Target(String),
    /// Without a place, the count is for the loop that the row is in, or else for all.
    Trips(TripCount),
    /// Another of the input's entries. In a text the edits come along, being of the whole file.
    Function(usize),
}

pub(super) struct Edited {
    pub version: Version,
    /// What was done, in the past tense.
    pub description: String,
    /// Which instruction of the new version is the one that was moved.
    pub moved: Option<InstrId>,
}

impl Edit {
    pub(super) fn make(self, snapshot: &Snapshot, row: RowId) -> Result<Edited> {
        let from_text = || snapshot.version.with_text(snapshot.function(), None);
        let (line, mut moved) = (snapshot.line(row), None);
        let (version, description) = match self {
            Self::Delete => {
                let (id, _) = in_file(snapshot, row)?;
                (without(snapshot, [id])?, format!("deleted line {line}"))
            }
            Self::Replace(text) => match in_file(snapshot, row) {
                Ok((_, range)) => {
                    (spliced(snapshot, &[(range, &text)]), format!("changed line {line}"))
                }
                Err(_) => insert(snapshot, row, &text)?,
            },
            Self::Insert(text) => insert(snapshot, row, &text)?,
            Self::Move(direction) => {
                swap(snapshot, row, *moved.insert(neighbour(snapshot, row, direction)?))?
            }
            Self::Strip => {
                let fixes = snapshot.timeline.rows.ids().filter(|row| snapshot.is_only_fix(*row));
                let ids =
                    fixes.filter_map(|row| Some(in_file(snapshot, row).ok()?.0)).collect_vec();
                ensure!(!ids.is_empty(), "the file has no wait or NOP to delete");
                let description = format!("deleted {} waits and NOPs", ids.len());
                (without(snapshot, ids)?, description)
            }
            Self::Apply => {
                let draft = snapshot.timeline.draft();
                ensure!(draft.is_edited(), "the passes have nothing to add");
                (rewritten(snapshot, draft)?, "took the passes' edits into the text".into())
            }
            Self::Advice(choice) => advice::take(snapshot, &choice)?,
            Self::Expand => {
                let mut version = from_text();
                version.options.expand = true;
                (version, "expanded macros and includes".into())
            }
            Self::Policy(policy) => {
                let mut version = snapshot.version.clone();
                version.settings.policy = policy;
                (version, format!("policy {policy}"))
            }
            Self::Target(id) => {
                let (target, mut version) = (Target::parse(&id)?, from_text());
                version.options.target = Some(id);
                version
                    .options
                    .wave
                    .take_if(|_| target.generation() != snapshot.target().generation());
                (version, format!("read as {target}"))
            }
            Self::Trips(count) => {
                let (count, mut version) = (placed(count, snapshot, row)?, from_text());
                let place = count.place.as_deref().unwrap_or("every loop");
                let description = format!("{} for {place}", counted(count.trips.get(), "trip"));
                version.options.trips.0.push(count);
                (version, description)
            }
            Self::Function(entry) => {
                let mut version = Version { entry, ..snapshot.version.clone() };
                version.text.take_if(|_| version.input.is_binary());
                let name = demangled(&snapshot.version.input.entries()[entry].name);
                (version, format!("opened {name}; u goes back"))
            }
        };
        Ok(Edited { version, description, moved })
    }

    /// What a [`Self::Replace`] of this row would start from.
    pub fn present_text(snapshot: &Snapshot, row: RowId) -> Result<String> {
        let (id, _) = locate(snapshot, row)?;
        Ok(explain::shown_text(snapshot.timeline.draft(), id).split_whitespace().join(" "))
    }
}

/// The instruction on this row, or the one that it would be inserted before, and its text's place.
fn locate(snapshot: &Snapshot, row: RowId) -> Result<(InstrId, Range<usize>)> {
    let id = snapshot.timeline.rows[row].instruction().context("the cursor is on a label")?;
    let (listing, origin) = (&snapshot.function().listing, snapshot.timeline.draft()[id].origin);
    if let Some(expansion) = listing.expansions_of(origin).first() {
        bail!("this is written {expansion}; :expand makes it editable");
    }
    Ok((id, origin.span.range()))
}

fn in_file(snapshot: &Snapshot, row: RowId) -> Result<(InstrId, Range<usize>)> {
    let (id, range) = locate(snapshot, row)?;
    let is_inserted = snapshot.timeline.draft().is_inserted(id);
    ensure!(!is_inserted, "this line is not in the file; e puts it there, and so does :apply");
    Ok((id, range))
}

fn rewritten(snapshot: &Snapshot, draft: &Draft<'_>) -> Result<Version> {
    Ok(snapshot.version.with_text(snapshot.function(), Some(rewrite::rewrite(draft)?)))
}

fn without(snapshot: &Snapshot, ids: impl IntoIterator<Item = InstrId>) -> Result<Version> {
    let mut draft = Draft::new(snapshot.function());
    ids.into_iter().for_each(|id| draft.remove(id));
    rewritten(snapshot, &draft)
}

/// Replaces ranges of the listing, which are given in order.
fn spliced(snapshot: &Snapshot, parts: &[(Range<usize>, &str)]) -> Version {
    let listing = &snapshot.function().listing;
    let mut content = listing.text.clone();
    parts.iter().rev().for_each(|(range, text)| content.replace_range(range.clone(), text));
    snapshot.version.with_text(snapshot.function(), Some(listing.encoding.encode(&content)))
}

fn insert(snapshot: &Snapshot, cursor: RowId, text: &str) -> Result<(Version, String)> {
    let (rows, draft) = (&snapshot.timeline.rows, snapshot.timeline.draft());
    let is_in_file =
        |row: &RowId| rows[*row].instruction().is_some_and(|id| !draft.is_inserted(id));
    let block = rows.span(rows.block_of(cursor));
    let next = (cursor.0..block.end).map(RowId).find(is_in_file);
    let beside = next.or(block.map(RowId).rfind(is_in_file)).context("this block is empty")?;
    let (_, range) = locate(snapshot, beside)?;
    let whole = &snapshot.function().listing.text;
    let line = whole[..range.start].rsplit('\n').next().unwrap_or_default();
    let indentation = &line[..line.len() - line.trim_start().len()];
    let newline = if whole.contains("\r\n") { "\r\n" } else { "\n" };
    let (at, text) = match next {
        Some(_) => (range.start, format!("{text}{newline}{indentation}")),
        None => (range.end, format!("{newline}{indentation}{text}")),
    };
    Ok((
        spliced(snapshot, &[(at..at, &text)]),
        format!("inserted at line {}", snapshot.line(beside)),
    ))
}

fn neighbour(snapshot: &Snapshot, row: RowId, direction: Direction) -> Result<InstrId> {
    in_file(snapshot, row)?;
    let (rows, draft) = (&snapshot.timeline.rows, snapshot.timeline.draft());
    let mut in_block =
        direction.from(row.0, rows.len()).map_while(|at| rows[RowId(at)].instruction());
    in_block
        .find(|other| !draft.is_inserted(*other))
        .context("an instruction moves only inside its block")
}

fn swap(snapshot: &Snapshot, row: RowId, other: InstrId) -> Result<(Version, String)> {
    let ((id, own), draft) = (locate(snapshot, row)?, snapshot.timeline.draft());
    let (_, theirs) = locate(snapshot, snapshot.timeline.rows.of(other))?;
    let text = &snapshot.function().listing.text;
    let [own, theirs] = [own, theirs].map(|range| with_comment(text, range));
    let mut parts = [(own.clone(), &text[theirs.clone()]), (theirs, &text[own])];
    parts.sort_by_key(|(range, _)| range.start);
    let mut description = format!("moved to line {}", draft[other].origin.line);
    let depends = |a: InstrId, b: InstrId| {
        draft[a].destinations().find(|each| draft[b].reads(*each) || draft[b].writes(*each))
    };
    if let Some(register) = depends(id, other).or(depends(other, id)) {
        description += &format!(", across a dependency on {register}");
    }
    Ok((spliced(snapshot, &parts), description))
}

/// A comment at the end of a line is about its instruction, and moves with it.
fn with_comment(text: &str, code: Range<usize>) -> Range<usize> {
    let rest = text[code.end..].lines().next().unwrap_or_default();
    let is_comment = [";", "//"].iter().any(|mark| rest.trim_start().starts_with(mark));
    code.start..code.end + if is_comment { rest.len() } else { 0 }
}

fn placed(mut count: TripCount, snapshot: &Snapshot, row: RowId) -> Result<TripCount> {
    let (function, block) = (snapshot.function(), snapshot.timeline.rows.block_of(row));
    let header = function.cfg.loops().innermost(block).map(|each| &function[each.header]);
    let own = header.map(|it| it.label.clone().unwrap_or_else(|| it.origin.line.to_string()));
    count.place = count.place.or(own);
    if let Some(place) = &count.place {
        ensure!(function.loop_headers().any(|it| count.names(it)), "no loop starts at {place}");
    }
    Ok(count)
}
