//! One analysed function, with all that the panes look up about its rows.

mod code;
mod costs;
mod remarks;
mod row_map;
mod tally;

use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use itertools::Itertools;

pub(crate) use self::code::instead;
use self::costs::Costs;
use self::remarks::Remarks;
pub(crate) use self::remarks::{Badge, Link};
pub(crate) use self::row_map::RowMap;
pub(crate) use self::tally::Tally;
use super::arrows::{Arrow, Gutter};
use super::document::Recipe;
use super::sources::Sources;
use super::syntax;
use crate::explain;
use crate::explain::Status;
use crate::flow::{BlockId, Function, demangled};
use crate::ir::{Instruction, Listing, SourceLine, file_name};
use crate::isa::{File, Target, Wait};
use crate::model::hazards;
use crate::model::hazards::Windows;
use crate::model::occupancy::registers_named;
use crate::timeline::{Row, RowId, Timeline};

/// It is made beside the interface and never changes, so that a frame only has to look things up.
pub(crate) struct Subject {
    pub recipe: Recipe,
    pub timeline: Timeline,
    /// Demangled.
    pub name: String,
    /// What the user should know about how the file was read.
    pub notices: Vec<String>,
    pub tally: Tally,
    pub costs: Costs,
    pub windows: Windows,
    pub sources: Sources,
    /// The edges that do not fall through, between rows and between blocks.
    pub branches: Gutter,
    pub jumps: Gutter,
    /// The prefix of each register file in use, and how many of its registers are.
    pub registers_used: Vec<(&'static str, u32)>,
    /// Of the largest number that a row has.
    pub digits: usize,
    remarks: Remarks,
    tallies: Vec<Tally>,
    texts: Vec<String>,
}

impl Subject {
    pub fn new(recipe: Recipe) -> Result<Self> {
        let (function, notices) = recipe.load()?;
        if let Some(refusal) = recipe.settings.policy.refusal(&function.target) {
            bail!(refusal);
        }
        let timeline = Timeline::new(function, recipe.settings);
        let (function, rows) = (timeline.function(), &timeline.rows);
        let text = |row| match rows[row] {
            Row::Label(block) => function.block_name(block),
            Row::Instruction(id) => syntax::readable(&explain::shown_text(timeline.draft(), id)),
        };
        let edges = function.block_ids().flat_map(|from| {
            let far = function.cfg.successors(from).filter(move |to| to.0 != from.0 + 1);
            far.map(move |to| (from, to))
        });
        let between_rows = |(from, to)| Arrow { from: rows.last(from).0, to: rows.label(to).0 };
        let between_blocks =
            |(from, to): (BlockId, BlockId)| Arrow { from: from.index(), to: to.index() };
        let (remarks, (costs, windows, texts)) = rayon::join(
            || Remarks::new(&timeline),
            || {
                (
                    Costs::new(&timeline),
                    Windows::new(timeline.draft()),
                    rows.ids().map(text).collect(),
                )
            },
        );
        let mut subject = Self {
            name: demangled(&function.name).into_owned(),
            costs,
            windows,
            sources: Sources::new(&timeline),
            branches: Gutter::new(edges.clone().map(between_rows), 3),
            jumps: Gutter::new(edges.filter(|(from, to)| from != to).map(between_blocks), 5),
            registers_used: [("v", File::Vgpr), ("a", File::Agpr), ("s", File::Scalar)]
                .map(|(prefix, file)| (prefix, registers_named(function, file)))
                .into(),
            digits: 0,
            remarks,
            texts,
            tally: Tally::default(),
            tallies: Vec::new(),
            recipe,
            notices,
            timeline,
        };
        subject.tallies =
            subject.function().block_ids().map(|block| Tally::of(&subject, block)).collect();
        subject.tally = subject.tallies.iter().copied().fold(Tally::default(), Tally::plus);
        let largest = subject.timeline.rows.ids().map(|row| subject.shown_line(row)).max();
        subject.digits = largest.unwrap_or(0).to_string().len();
        Ok(subject)
    }

    pub fn function(&self) -> &Function {
        self.timeline.function()
    }

    pub fn target(&self) -> &Target {
        &self.function().target
    }

    pub fn tally_of(&self, block: BlockId) -> Tally {
        self.tallies[block.index()]
    }

    pub fn instruction(&self, row: RowId) -> Option<&Instruction> {
        Some(&self.timeline.draft()[self.timeline.rows[row].instruction()?])
    }

    pub fn is_inserted(&self, row: RowId) -> bool {
        self.timeline.rows[row]
            .instruction()
            .is_some_and(|id| self.timeline.draft().is_inserted(id))
    }

    pub fn is_removed(&self, row: RowId) -> bool {
        self.timeline.rows[row].instruction().is_some_and(|id| self.timeline.draft().is_removed(id))
    }

    /// Whether the passes put something else in place of the file's instruction.
    pub fn is_changed(&self, row: RowId) -> bool {
        let status = |id| Status::of(self.timeline.draft(), id);
        self.timeline.rows[row].instruction().map(status) == Some(Status::Changed)
    }

    /// Whether this row is a wait or cures a hazard, whatever else it does.
    pub fn is_fix(&self, row: RowId) -> bool {
        self.explanation(row).is_some() || self.is_only_fix(row)
    }

    /// Whether it has no other purpose.
    pub fn is_only_fix(&self, row: RowId) -> bool {
        self.instruction(row).is_some_and(hazards::is_wait_or_fix)
    }

    /// For an inserted row, the line that it goes before.
    pub fn line(&self, row: RowId) -> u32 {
        self.timeline.rows[row].origin(self.timeline.draft()).line
    }

    /// The included file that a row is written in, if any, and its line there or else in the file.
    fn place(&self, row: RowId) -> (Option<&Listing>, u32) {
        let listing = &*self.function().listing;
        match listing.place_of(self.timeline.rows[row].origin(self.timeline.draft())) {
            (file, line) if !std::ptr::eq(file, listing) => (Some(file), line),
            _ => (None, self.line(row)),
        }
    }

    /// The number that the screen and the explanations give a row.
    pub fn shown_line(&self, row: RowId) -> u32 {
        self.place(row).1
    }

    /// As in `line 61`, or `line 5 of body.inc`.
    pub fn line_name(&self, row: RowId) -> String {
        match self.place(row) {
            (Some(file), line) => format!("line {line} of {}", file_name(&file.name)),
            (None, line) => format!("line {line}"),
        }
    }

    /// If `near` is in an included file, the row on this line of that file, or the next one.
    pub fn included_row(&self, near: RowId, line: u32) -> Option<RowId> {
        let name = &self.place(near).0?.name;
        let is_there = |row: &RowId| matches!(self.place(*row), (Some(file), at) if file.name == *name && at >= line);
        self.timeline.rows.ids().filter(|row| self.is_written(*row)).find(is_there)
    }

    /// The line's number, as `+61` for a row that is inserted before line 61.
    pub fn line_label(&self, row: RowId) -> String {
        format!("{}{}", if self.is_inserted(row) { "+" } else { "" }, self.shown_line(row))
    }

    pub fn lines(&self) -> RangeInclusive<u32> {
        self.line(RowId(0))..=self.line(RowId(self.timeline.rows.len() - 1))
    }

    /// The file's own row on this line, or the next one.
    pub fn row_at_line(&self, line: u32) -> Option<RowId> {
        self.timeline.rows.ids().find(|row| self.is_written(*row) && self.line(*row) >= line)
    }

    fn is_written(&self, row: RowId) -> bool {
        match self.timeline.rows[row] {
            Row::Label(block) => self.function()[block].label.is_some(),
            Row::Instruction(_) => !self.is_inserted(row),
        }
    }

    pub fn source_line(&self, row: RowId) -> Option<SourceLine> {
        self.instruction(row)?.origin.source
    }

    /// An instruction as the file has it, or a block's name.
    pub fn text(&self, row: RowId) -> &str {
        &self.texts[row.0]
    }

    /// As in `vmcnt(1) lgkmcnt(0)`.
    pub fn spelled(&self, wait: Wait) -> String {
        let counts = wait.effective(self.target()).iter();
        counts.map(|(counter, count)| format!("{}({count})", counter.name(self.target()))).join(" ")
    }

    pub fn mnemonic(&self, row: RowId) -> String {
        syntax::mnemonic(self.text(row)).into()
    }

    /// Case matters only if the pattern has a capital.
    pub fn matches(&self, row: RowId, pattern: &str) -> bool {
        let text = self.text(row);
        let mut parts = text.as_bytes().windows(pattern.len().max(1));
        match pattern.contains(char::is_uppercase) {
            true => text.contains(pattern),
            false => parts.any(|part| part.eq_ignore_ascii_case(pattern.as_bytes())),
        }
    }

    pub fn search(&self, pattern: &str) -> Vec<RowId> {
        self.timeline.rows.ids().filter(|row| self.matches(*row, pattern)).collect()
    }
}
