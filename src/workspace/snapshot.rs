//! One version of a function, analysed, with all that a front end looks up about its rows.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use itertools::Itertools;

use super::costs::Costs;
use super::host::Host;
use super::job::Token;
use super::remarks::{Link, Remarks};
use super::sources::Sources;
use super::spelling;
use super::tally::Tally;
use super::version::Version;
use crate::engine::{Severity, Weakness};
use crate::explain::{self, Diagnosis, Explainer, Explanation, Status};
use crate::flow::{BlockId, Function, InstrId, demangled};
use crate::input::Input;
use crate::ir::{Instruction, Listing, SourceLine, file_name};
use crate::isa::{Target, Wait};
use crate::lesson::{self, Kernel};
use crate::model::hazards::{self, Windows};
use crate::model::lds::Lds;
use crate::timeline::{Row, RowId, Stand, Timeline};

/// It is made by a job and never changes, so that a frame only has to look things up.
pub(crate) struct Snapshot {
    pub version: Version,
    pub timeline: Timeline,
    /// Demangled.
    pub name: String,
    /// What the user should know about how the file was read.
    pub notices: Vec<String>,
    pub tally: Tally,
    pub costs: Costs,
    pub windows: Windows,
    pub sources: Sources,
    remarks: Remarks,
    /// By race, once someone has looked at it.
    stands: Vec<OnceLock<[Stand; 2]>>,
    tallies: Vec<Tally>,
    pub(super) texts: Vec<String>,
}

impl Snapshot {
    pub fn new(host: &Arc<dyn Host>, version: Version, token: &Token) -> Result<Self> {
        let (function, notices) = version.load()?;
        if let Some(refusal) = version.settings.policy.refusal(&function.target) {
            bail!(refusal);
        }
        token.check()?;
        let timeline = Timeline::new(function, version.settings);
        token.check()?;
        let (function, rows) = (timeline.function(), &timeline.rows);
        let text = |row| match rows[row] {
            Row::Label(block) => function.block_name(block),
            Row::Instruction(id) => spelling::readable(&explain::shown_text(timeline.draft(), id)),
        };
        let (remarks, (costs, windows, texts)) = rayon::join(
            || Remarks::new(&timeline),
            || {
                let texts = rows.ids().map(text).collect();
                (Costs::new(host, &timeline), Windows::new(timeline.draft()), texts)
            },
        );
        token.check()?;
        let mut snapshot = Self {
            name: demangled(&function.name).into_owned(),
            costs,
            windows,
            sources: Sources::new(host, &timeline, version.sources.clone()),
            stands: timeline.analysis().lds.races.iter().map(|_| OnceLock::new()).collect(),
            remarks,
            texts,
            tally: Tally::default(),
            tallies: Vec::new(),
            version,
            notices,
            timeline,
        };
        snapshot.tallies = snapshot.function().block_ids().map(|it| snapshot.count(it)).collect();
        snapshot.tally = snapshot.tallies.iter().copied().fold(Tally::default(), Tally::plus);
        Ok(snapshot)
    }

    /// A lesson's kernel, whose few lines need no job.
    pub fn of_kernel(host: &Arc<dyn Host>, name: &str, kernel: &Kernel) -> Result<Self> {
        let options = kernel.options();
        let input = Input::from_bytes(name, kernel.code.clone().into(), &options)?;
        Self::new(host, Version::new(input, 0, options, lesson::settings()), &Token::default())
    }

    fn count(&self, block: BlockId) -> Tally {
        let mut tally = Tally::default();
        for row in self.timeline.rows.span(block).map(RowId) {
            for finding in self.findings_at(row) {
                *match finding.severity {
                    Severity::Error => &mut tally.errors,
                    Severity::Warning => &mut tally.warnings,
                    Severity::Note => &mut tally.notes,
                } += 1;
                tally.blind_spots += usize::from(finding.kind.is_blind_spot());
            }
            if let Some(fix) =
                self.instruction(row).filter(|_| self.is_fix(row) && !self.is_removed(row))
            {
                let is_wait = fix.wait_form().is_some() && fix.depctr().is_none();
                *if is_wait { &mut tally.waits } else { &mut tally.nops } += 1;
                tally.inserted += usize::from(self.is_inserted(row));
                let is_weak = self.weakness(row).is_some();
                let is_faulty = is_weak || self.function().is_assembly();
                tally.too_weak += usize::from(is_weak);
                tally.cured += usize::from(is_faulty && fix.may_wait() && self.is_changed(row));
            }
        }
        tally
    }

    pub fn function(&self) -> &Function {
        self.timeline.function()
    }

    pub fn target(&self) -> &Target {
        &self.function().target
    }

    pub fn lds(&self) -> &Lds {
        &self.timeline.analysis().lds
    }

    pub fn lds_summary(&self) -> String {
        Explainer::new(self.timeline.analysis()).lds_summary()
    }

    /// What a barrier does for LDS.
    pub fn barrier_sentences(&self, id: InstrId) -> Vec<String> {
        Explainer::new(self.timeline.analysis())
            .barrier(id)
            .map(|it| it.sentences)
            .unwrap_or_default()
    }

    /// The number of a race that this row has a part in, or else of the first.
    pub fn race_at(&self, row: RowId) -> Option<usize> {
        let (races, id) = (&self.lds().races, self.timeline.rows[row].instruction());
        let position = |side: usize| races.iter().position(|race| Some(race.sides[side].at) == id);
        position(1).or(position(0)).or((!races.is_empty()).then_some(0))
    }

    pub fn stands(&self, race: usize) -> &[Stand; 2] {
        self.stands[race].get_or_init(|| Stand::both(&self.timeline, &self.lds().races[race]))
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
        let lines = self.timeline.rows.ids().map(|row| self.line(row));
        lines.clone().min().unwrap_or(1)..=lines.max().unwrap_or(1)
    }

    /// The file's own row on this line, or the next one.
    pub fn row_at_line(&self, line: u32) -> Option<RowId> {
        let onward =
            self.timeline.rows.ids().filter(|row| self.is_written(*row) && self.line(*row) >= line);
        onward.min_by_key(|row| self.line(*row))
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
        spelling::mnemonic(self.text(row)).into()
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

    /// The first instruction from this line of the source file whose path ends in `file`.
    pub fn compiled_from(&self, file: &str, line: u32) -> Option<RowId> {
        Some(self.timeline.rows.of(compiled_from(self.function(), file, line)?))
    }

    /// Shows `text` in place of the instruction on this line, and says nothing that would tell what
    /// belongs there.
    pub fn conceal(&mut self, line: u32, text: &str) {
        let Some(row) = self.row_at_line(line) else { return };
        self.texts[row.0] = text.into();
        let concealed = [&self.remarks.concealed[..], &[row]].concat();
        self.remarks = Remarks { concealed, ..Remarks::default() };
    }

    /// Whether a lesson leaves some wait open, so that what the waits do must not show.
    pub fn has_blanks(&self) -> bool {
        !self.remarks.concealed.is_empty()
    }

    pub fn is_lesson(&self) -> bool {
        self.version.settings == lesson::settings()
    }

    /// What follows the instruction on its line.
    pub fn comment(&self, row: RowId) -> Option<&str> {
        self.instruction(row).filter(|_| !self.is_inserted(row))?;
        let line = self.function().listing.line(self.line(row));
        Some(&line[line.find(';')?..])
    }

    pub fn is_concealed(&self, row: RowId) -> bool {
        self.remarks.concealed.contains(&row)
    }

    pub fn explanation(&self, row: RowId) -> Option<&Explanation> {
        self.remarks.explanations.get(&row)
    }

    /// `None` too while a lesson's question is open.
    pub fn weakness(&self, row: RowId) -> Option<&Weakness> {
        self.timeline.analysis().weaknesses.get(&self.explanation(row)?.id)
    }

    pub fn findings_at(&self, row: RowId) -> &[Diagnosis] {
        self.remarks.findings.get(&row).map_or(&[], Vec::as_slice)
    }

    pub fn links_at(&self, row: RowId) -> &[Link] {
        self.remarks.links.get(&row).map_or(&[], Vec::as_slice)
    }

    /// Why the loop with this header is flushed before, or is not.
    pub fn flush(&self, header: BlockId) -> Option<&str> {
        self.remarks.flushes.get(&header).map(String::as_str)
    }

    /// The name of the rule behind a row's finding or its binding reason; empty if there is none.
    pub fn rule(&self, row: RowId) -> &str {
        let of_reason = || Some(self.explanation(row)?.reasons.first()?.rule);
        self.findings_at(row)
            .first()
            .map(|each| each.reason.rule)
            .or_else(of_reason)
            .unwrap_or_default()
    }
}

pub(super) fn compiled_from(function: &Function, file: &str, line: u32) -> Option<InstrId> {
    let files = &function.listing.source_files;
    let position = function.instructions.iter().position(|instruction| {
        instruction.origin.source.is_some_and(|place| {
            place.line == line && Path::new(&files[place.file as usize]).ends_with(file)
        })
    });
    position.map(|index| InstrId(index as u32))
}
