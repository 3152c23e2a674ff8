//! The lists that one can choose from.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::picker::Picker;
use crate::engine::Policy;
use crate::flow::{BlockId, demangled};
use crate::isa::Target;
use crate::timeline::RowId;
use crate::ui::app::App;
use crate::ui::sheet::Entry;
use crate::ui::subject::Subject;
use crate::ui::theme::Ink;
use crate::ui::what_if;

fn line_and_code(subject: &Subject, row: RowId, width: usize) -> Entry {
    Entry::new(format!("{:>6} ", subject.line_label(row)), Ink::Faint)
        .then(subject.coloured(row).fitted(width))
}

/// Opens a picker whose entries stand for these rows.
fn of_rows(app: &mut App, picker: Picker, rows: Vec<RowId>) -> Result<()> {
    picker.open(app, move |app, index| {
        app.session.jump(rows[index], None);
        Ok(())
    })
}

/// Every wait, NOP and finding.
pub(crate) fn decisions(app: &mut App) -> Result<()> {
    let subject = app.session.subject.clone();
    let (rows, loops) = (&subject.timeline.rows, subject.function().cfg.loops());
    let listed = rows.ids().filter_map(|row| Some((row, subject.badge(row)?))).collect_vec();
    ensure!(!listed.is_empty(), "this function has no wait, NOP or finding");
    let depth = |row| loops.innermost(rows.block_of(row)).map_or(0, |each| each.depth);
    // A cure needs room beside its wait.
    let width = if subject.tally.too_weak > 0 { 44 } else { 30 };
    let word_width = listed.iter().map(|(_, badge)| badge.word.len() + 1).fold(9, usize::max);
    let entries = listed.iter().map(|(row, badge)| {
        let nesting = match depth(*row) {
            0 => String::new(),
            1 => "loop".into(),
            depth => format!("loop{depth}"),
        };
        line_and_code(&subject, *row, width)
            .with(format!(" {} {:<word_width$}", badge.glyph, badge.word), badge.ink)
            .with(format!("{nesting:<6}"), Ink::Warning)
            .with(subject.rule(*row).to_owned(), Ink::Faint)
    });
    let nearest = listed.partition_point(|(row, _)| *row < app.session.cursor);
    let picker =
        Picker::new("Waits, NOPs and findings", entries.collect(), nearest.min(listed.len() - 1))
            .sorting("line", |index| index)
            .sorting("gravity", |index| listed[index].1.rank)
            .sorting("loop depth", |index| std::cmp::Reverse(depth(listed[index].0)))
            .sorting("rule", |index| subject.rule(listed[index].0));
    of_rows(app, picker, listed.iter().map(|(row, _)| *row).collect())
}

pub(crate) fn marks(app: &mut App) -> Result<()> {
    let session = &app.session;
    let rows = session.bookmarks.keys().merge(&session.breakpoints).dedup().copied().collect_vec();
    ensure!(!rows.is_empty(), "nothing is marked; m sets a bookmark, * a breakpoint");
    let entries = rows.iter().map(|row| {
        let note = session.bookmarks.get(row);
        Entry::new(if session.breakpoints.contains(row) { "●" } else { " " }, Ink::Error)
            .with(if note.is_some() { "◆" } else { " " }, Ink::Accent)
            .then(line_and_code(&session.subject, *row, 36))
            .with(format!(" {}", note.map_or("", String::as_str)), Ink::Accent)
    });
    let picker = Picker::new("Bookmarks and breakpoints", entries.collect(), 0);
    of_rows(app, picker, rows)
}

pub(crate) fn functions(app: &mut App) -> Result<()> {
    let recipe = &app.session.subject.recipe;
    let all = recipe.input.entries();
    ensure!(all.len() > 1, "the file has only this function");
    let unit = if recipe.input.is_binary() { "B" } else { "instr" };
    let target_width = all.iter().map(|each| each.target.len()).max().unwrap_or(0);
    let entries = all.iter().map(|each| {
        Entry::new(format!("{:>7} {unit} {:<target_width$} ", each.size, each.target), Ink::Faint)
            .with(demangled(&each.name).into_owned(), Ink::Plain)
    });
    Picker::new("Functions", entries.collect(), recipe.entry).open(app, what_if::open_function)
}

pub(crate) fn policies(app: &mut App) -> Result<()> {
    let all = Policy::all();
    let entries = all.iter().map(|policy| {
        Entry::new(format!(" {:<13}", policy.to_string()), Ink::Strong)
            .with(policy.summary(), Ink::Faint)
    });
    let current = all.iter().position(|each| *each == app.session.subject.recipe.settings.policy);
    Picker::new("Policy", entries.collect(), current.unwrap_or(0))
        .open(app, |app, index| what_if::set_policy(app, all[index]))
}

pub(crate) fn targets(app: &mut App) -> Result<()> {
    let all = Target::all().map(|each| each.processor.name).collect_vec();
    let current = all.iter().position(|name| *name == app.session.subject.target().processor.name);
    let entries = all.iter().map(|name| Entry::new(format!(" {name}"), Ink::Plain)).collect();
    Picker::new("Read this code as", entries, current.unwrap_or(0))
        .open(app, move |app, index| what_if::set_target(app, all[index]))
}

/// The ways on from a block that has more than two, which the walk leaves at the end of `leg`.
pub(crate) fn successors(app: &mut App, leg: usize, block: BlockId) -> Result<()> {
    let subject = &app.session.subject;
    let all = subject.function().cfg.successors(block).collect_vec();
    let entries =
        all.iter().map(|next| line_and_code(subject, subject.timeline.rows.label(*next), 36));
    let current = all.iter().position(|next| Some(*next) == app.session.walk.block(leg + 1));
    Picker::new("Go on to", entries.collect(), current.unwrap_or(0)).open(app, move |app, index| {
        app.session.take_branch(leg, all[index]);
        Ok(())
    })
}
