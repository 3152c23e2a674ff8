//! Changing the code or the options, and saying what that broke or mended.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::app::App;
use super::document::{Cause, Recipe, Revision, Text};
use super::modes::{confirm, prompt};
use super::session::Session;
use super::subject::{RowMap, Subject};
use super::theme::Ink;
use crate::engine::Policy;
use crate::flow::{Draft, InstrId, demangled};
use crate::input::Input;
use crate::isa::Target;
use crate::timeline::{Direction, RowId, Walk};
use crate::{explain, rewrite, system};

/// Analyses another version beside the interface, and moves to it when it is ready.
pub(crate) fn revise(
    app: &mut App,
    cause: Cause,
    deed: String,
    recipe: impl FnOnce() -> Result<Recipe> + Send + 'static,
) -> Result<()> {
    let (old, route) = (app.session.subject.clone(), app.session.walk.route().collect_vec());
    let work = move || {
        let subject = Arc::new(Subject::new(recipe()?)?);
        let is_same =
            subject.function().name == old.function().name && cause != Cause::OtherFunction;
        let rows = is_same.then(|| RowMap::between(&old, &subject));
        let keeps_route = is_same && subject.function().blocks.len() == old.function().blocks.len();
        let walk = Walk::new(&subject.timeline, if keeps_route { route } else { Vec::new() });
        anyhow::Ok(Revision { subject, walk, rows, cause, deed })
    };
    app.start("analysing", || work().context("nothing was changed"), adopt)
}

fn adopt(app: &mut App, Revision { subject, walk, rows, cause, deed }: Revision) -> Result<()> {
    let old = app.session.subject.clone();
    app.document.leave(old.recipe.clone(), cause);
    app.message = Some(match &rows {
        Some(_) => {
            let (effect, ink) = subject.tally.compared_with(old.tally);
            (format!("{deed}: {effect}"), ink)
        }
        None => (deed, Ink::Plain),
    });
    match rows {
        Some(rows) => app.session.carry_over(subject, walk, &rows),
        None => app.session = Session::new(subject, walk),
    }
    app.modes.retain(|mode| mode.outlives_analysis());
    app.shown = None;
    Ok(())
}

/// The current version, made from its text, which `content` replaces if given.
pub(super) fn from_text(subject: &Subject, content: Option<Vec<u8>>) -> Recipe {
    let (mut recipe, listing) = (subject.recipe.clone(), &subject.function().listing);
    if recipe.input.is_binary() && recipe.text.is_none() {
        recipe.options = recipe.options.pinned_to(subject.target());
    }
    if content.is_some() || recipe.text.is_none() {
        let is_edited = content.is_some();
        let content = content.unwrap_or_else(|| listing.encoding.encode(&listing.text)).into();
        recipe.text = Some(Text { name: listing.name.clone(), content, is_edited });
    }
    recipe
}

pub(super) fn change(app: &mut App, deed: String, recipe: Recipe) -> Result<()> {
    revise(app, Cause::Change, deed, || Ok(recipe))
}

fn rewrite(app: &mut App, deed: String, content: Vec<u8>) -> Result<()> {
    change(app, deed, from_text(&app.session.subject, Some(content)))
}

/// Replaces ranges of the listing, which are given in order.
fn splice(app: &mut App, deed: String, parts: &[(Range<usize>, &str)]) -> Result<()> {
    let listing = &app.session.subject.function().listing;
    let mut content = listing.text.clone();
    parts.iter().rev().for_each(|(range, text)| content.replace_range(range.clone(), text));
    let content = listing.encoding.encode(&content);
    rewrite(app, deed, content)
}

/// The instruction on this row, or the one that it would be inserted before, and its text's place.
fn locate(subject: &Subject, row: RowId) -> Result<(InstrId, Range<usize>)> {
    let id = subject.timeline.rows[row].instruction().context("the cursor is on a label")?;
    let (listing, origin) = (&subject.function().listing, subject.timeline.draft()[id].origin);
    if let Some(expansion) = listing.expansions_of(origin).first() {
        bail!("this is written {expansion}; :expand makes it editable");
    }
    Ok((id, origin.span.range()))
}

fn in_file(subject: &Subject, row: RowId) -> Result<(InstrId, Range<usize>)> {
    let (id, range) = locate(subject, row)?;
    let is_inserted = subject.timeline.draft().is_inserted(id);
    ensure!(!is_inserted, "this line is not in the file; e puts it there, and so does :apply");
    Ok((id, range))
}

fn without(subject: &Subject, ids: impl IntoIterator<Item = InstrId>) -> Result<Vec<u8>> {
    let mut draft = Draft::new(subject.function());
    ids.into_iter().for_each(|id| draft.remove(id));
    Ok(rewrite::rewrite(&draft)?)
}

pub(super) fn delete(app: &mut App) -> Result<()> {
    let (subject, row) = (app.session.subject.clone(), app.session.cursor);
    let (id, _) = in_file(&subject, row)?;
    rewrite(app, format!("deleted line {}", subject.line(row)), without(&subject, [id])?)
}

/// Deletes every wait and NOP, to see the passes put them back.
pub(super) fn strip(app: &mut App) -> Result<()> {
    let subject = app.session.subject.clone();
    let fixes = subject.timeline.rows.ids().filter(|row| subject.is_only_fix(*row));
    let ids = fixes.filter_map(|row| Some(in_file(&subject, row).ok()?.0)).collect_vec();
    ensure!(!ids.is_empty(), "the file has no wait or NOP to delete");
    rewrite(app, format!("deleted {} waits and NOPs", ids.len()), without(&subject, ids)?)
}

/// Takes the passes' edits into the text.
pub(super) fn apply(app: &mut App) -> Result<()> {
    let subject = app.session.subject.clone();
    let draft = subject.timeline.draft();
    ensure!(draft.is_edited(), "the passes have nothing to add");
    let content = rewrite::rewrite(draft)?;
    rewrite(app, "took the passes' edits into the text".into(), content)
}

pub(super) fn offer_edit(app: &mut App) -> Result<()> {
    let subject = &app.session.subject;
    let (id, _) = locate(subject, app.session.cursor)?;
    let text = explain::shown_text(subject.timeline.draft(), id).split_whitespace().join(" ");
    prompt::command(app, &format!("edit {text}"))
}

pub(super) fn edit(app: &mut App, text: &str) -> Result<()> {
    let (subject, row) = (app.session.subject.clone(), app.session.cursor);
    match in_file(&subject, row) {
        Ok((_, range)) => {
            splice(app, format!("changed line {}", subject.line(row)), &[(range, text)])
        }
        Err(_) => insert(app, text),
    }
}

/// Before the cursor's instruction; on a label, at the start of its block.
pub(super) fn insert(app: &mut App, text: &str) -> Result<()> {
    let (subject, cursor) = (app.session.subject.clone(), app.session.cursor);
    let (rows, draft) = (&subject.timeline.rows, subject.timeline.draft());
    let is_in_file =
        |row: &RowId| rows[*row].instruction().is_some_and(|id| !draft.is_inserted(id));
    let block = rows.span(rows.block_of(cursor));
    let next = (cursor.0..block.end).map(RowId).find(is_in_file);
    let beside = next.or(block.map(RowId).rfind(is_in_file)).context("this block is empty")?;
    let (_, range) = locate(&subject, beside)?;
    let whole = &subject.function().listing.text;
    let line = whole[..range.start].rsplit('\n').next().unwrap_or_default();
    let indentation = &line[..line.len() - line.trim_start().len()];
    let newline = if whole.contains("\r\n") { "\r\n" } else { "\n" };
    let (at, text) = match next {
        Some(_) => (range.start, format!("{text}{newline}{indentation}")),
        None => (range.end, format!("{newline}{indentation}{text}")),
    };
    splice(app, format!("inserted at line {}", subject.line(beside)), &[(at..at, &text)])
}

/// Swaps the cursor's instruction with its neighbour in the file. The cursor goes with it.
pub(super) fn shift(app: &mut App, direction: Direction) -> Result<()> {
    let (subject, row) = (app.session.subject.clone(), app.session.cursor);
    let (id, own) = in_file(&subject, row)?;
    let (rows, draft) = (&subject.timeline.rows, subject.timeline.draft());
    let in_block = direction.from(row.0, rows.len()).map_while(|at| rows[RowId(at)].instruction());
    let other = (in_block.into_iter().find(|other| !draft.is_inserted(*other)))
        .context("an instruction moves only inside its block")?;
    let (_, theirs) = locate(&subject, rows.of(other))?;
    let text = &subject.function().listing.text;
    let mut parts = [(own.clone(), &text[theirs.clone()]), (theirs, &text[own])];
    parts.sort_by_key(|(range, _)| range.start);
    let mut deed = format!("moved to line {}", draft[other].origin.line);
    let depends = |a: InstrId, b: InstrId| {
        draft[a].destinations().find(|each| draft[b].reads(*each) || draft[b].writes(*each))
    };
    if let Some(register) = depends(id, other).or(depends(other, id)) {
        deed += &format!(", across a dependency on {register}");
    }
    splice(app, deed, &parts)?;
    if app.job.is_none() {
        app.session.cursor = app.session.timeline().rows.of(other);
    }
    Ok(())
}

pub(super) fn undo(app: &mut App, direction: Direction) -> Result<()> {
    let (stack, cause, deed, verb) = match direction {
        Direction::Forward => (&app.document.undo, Cause::Undo, "undone", "undo"),
        Direction::Back => (&app.document.redo, Cause::Redo, "redone", "redo"),
    };
    let recipe = stack.last().with_context(|| format!("there is nothing to {verb}"))?.clone();
    revise(app, cause, deed.into(), || Ok(recipe))
}

pub(crate) fn set_policy(app: &mut App, policy: Policy) -> Result<()> {
    let mut recipe = app.session.subject.recipe.clone();
    recipe.settings.policy = policy;
    change(app, format!("policy {policy}"), recipe)
}

pub(super) fn set_target(app: &mut App, id: &str) -> Result<()> {
    let (target, old) = (Target::parse(id)?, app.session.subject.target());
    let mut recipe = from_text(&app.session.subject, None);
    recipe.options.target = Some(id.into());
    recipe.options.wave.take_if(|_| target.generation() != old.generation());
    change(app, format!("read as {target}"), recipe)
}

pub(super) fn expand(app: &mut App) -> Result<()> {
    let mut recipe = from_text(&app.session.subject, None);
    recipe.options.expand = true;
    change(app, "expanded macros and includes".into(), recipe)
}

/// In a text, the edits come along, since they are edits of the whole file.
pub(super) fn open_function(app: &mut App, entry: usize) -> Result<()> {
    let mut recipe = Recipe { entry, ..app.session.subject.recipe.clone() };
    recipe.text.take_if(|_| recipe.input.is_binary());
    let deed = format!("opened {}; u goes back", demangled(&recipe.input.entries()[entry].name));
    revise(app, Cause::OtherFunction, deed, || Ok(recipe))
}

pub(super) fn reload(app: &mut App) -> Result<()> {
    let path = app.document.path.clone().context("this code did not come from a file")?;
    let old = app.session.subject.recipe.clone();
    revise(app, Cause::Change, "reloaded".into(), move || {
        let input = Arc::new(Input::open(&path, &old.options)?);
        let was = &old.input.entries()[old.entry];
        let likeness = |(_, each): &(usize, &crate::load::Entry)| {
            (each.name != was.name, each.target != was.target)
        };
        let entry = input.entries().iter().enumerate().min_by_key(likeness).map_or(0, |(at, _)| at);
        Ok(Recipe { input, entry, text: None, ..old })
    })
}

/// Reloads the file if it has changed, unless that would hide edits. True if it had changed.
pub(super) fn follow_disk(app: &mut App) -> bool {
    let has_changed = app.job.is_none() && app.document.has_changed_on_disk();
    if has_changed {
        let outcome = match app.has_unwritten_edits() {
            true => {
                app.say("the file has changed on disk; :reload takes it in place of your edits")
            }
            false => reload(app),
        };
        app.report(outcome);
    }
    has_changed
}

/// Writes the text as edited, without what the passes would insert.
pub(super) fn write(app: &mut App, name: &str) -> Result<()> {
    let subject = app.session.subject.clone();
    let own = app.document.path.clone().filter(|_| !subject.recipe.input.is_derived());
    let path =
        if name.is_empty() { own.context("name a file, as in :write out.s")? } else { name.into() };
    confirm::before_replacing(app, path, move |app, path| {
        let listing = &subject.function().listing;
        let saved = system::save(path, listing.encoding.encode_pieces([&*listing.text]));
        saved.with_context(|| format!("cannot write {}", path.display()))?;
        app.document.written = subject.recipe.text.as_ref().map(|text| text.content.clone());
        app.document.has_changed_on_disk();
        app.say(format!("wrote {}", path.display()))
    })
}
