//! What a trace says of its own rows. None of it takes the engine.

use std::ops::Range;

use anyhow::Context;
use itertools::Itertools;

use super::format::{Counter, Decision, Edit, Effect, Function, Kind, Row, Trace};
use crate::flow::Program;
use crate::load;

impl Trace {
    pub fn code(&self) -> Vec<u8> {
        self.code.join("\n").into()
    }

    /// With only the functions of this name, if one is given.
    pub fn narrowed(mut self, name: Option<&str>) -> Result<Self, load::Error> {
        let options = load::Options { function: name.map(Into::into), ..<_>::default() };
        self.functions.retain(|each| options.wants(&each.name));
        match name.filter(|_| self.functions.is_empty()) {
            Some(name) => Err(load::Error::NoSuchFunction(name.into())),
            None => Ok(self),
        }
    }
}

impl Function {
    pub fn decision(&self, row: usize) -> Option<&Decision> {
        let at = self.decisions.binary_search_by_key(&row, |each| each.row).ok()?;
        Some(&self.decisions[at])
    }

    pub fn note(&self, row: usize) -> Option<&str> {
        self.walk.bookmarks.iter().find(|each| each.row == row).map(|each| each.note.as_str())
    }

    /// The rows of the block that `row` is in.
    pub(super) fn block(&self, row: usize) -> Range<usize> {
        let is_label = |at: &usize| self.rows[*at].kind == Kind::Label;
        let end = (row + 1..self.rows.len()).find(is_label).unwrap_or(self.rows.len());
        (0..=row).rfind(is_label).unwrap_or(0)..end
    }

    /// The row of each step of the walk.
    pub fn steps(&self) -> Vec<usize> {
        self.walk.route.iter().flat_map(|label| self.block(*label)).collect()
    }

    /// The counters before `row` runs, over all paths: its block's, carried over the rows between.
    pub fn counters_before(&self, row: usize) -> Vec<Counter> {
        let label = self.block(row).start;
        let mut counters = self.rows[label].counters.clone();
        for change in self.rows[label..row].iter().skip(1).flat_map(|row| &row.counters) {
            match counters.iter_mut().find(|each| each.name == change.name) {
                None => counters.push(change.clone()),
                Some(counter) => {
                    let mut pending = std::mem::take(&mut counter.pending);
                    pending.extend_from_slice(&change.pending);
                    *counter = Counter { pending, ..change.clone() };
                }
            }
        }
        // Within a block, a lower bound only rises.
        for Counter { pending, lower, .. } in &mut counters {
            pending.retain(|each| each.score > *lower);
        }
        counters
    }

    /// Which of the program's functions this is. Of several with its name, the one at its line.
    pub fn place_in(&self, program: &Program) -> anyhow::Result<usize> {
        let named = program.functions.iter().positions(|each| each.name == self.name);
        let line = |at: usize| program.functions[at].blocks[0].origin.line;
        let nearest = named.min_by_key(|at| line(*at).abs_diff(self.rows[0].line));
        nearest.with_context(|| format!("its code has no function called {}", self.name))
    }

    /// A row as the file has it, or else as it is inserted.
    pub fn written(&self, row: usize) -> &str {
        self.rows[row].written.as_ref().unwrap_or(&self.rows[row].text)
    }

    /// What should stand in place of a row that is too weak, or else what the passes put there.
    pub fn instead(&self, row: usize) -> &[String] {
        let Row { text, written, .. } = &self.rows[row];
        match self.decision(row).filter(|decision| !decision.cure.is_empty()) {
            Some(decision) => &decision.cure,
            None if written.is_some() => std::slice::from_ref(text),
            None => &[],
        }
    }

    /// A row's line, as `+61` if it is inserted before line 61.
    pub fn line_label(&self, row: usize) -> String {
        let is_inserted = self.decision(row).is_some_and(Decision::is_inserted);
        format!("{}{}", if is_inserted { "+" } else { "" }, self.rows[row].line)
    }
}

impl Decision {
    pub fn is_inserted(&self) -> bool {
        self.edit == Some(Edit::Inserted)
    }

    /// What it does in the file, before the passes.
    pub fn written(&self) -> Option<&Effect> {
        match &self.edit {
            None => self.effect.as_ref(),
            Some(Edit::Inserted) => None,
            Some(Edit::Was(effect)) => Some(effect),
        }
    }

    /// The verdict, and what the passes did, as in `required, inserted`.
    pub fn standing(&self) -> String {
        match (&self.edit, &self.effect) {
            (None, _) => self.verdict.clone(),
            _ if !self.cure.is_empty() => self.verdict.clone(),
            (Some(_), None) => "removed".into(),
            (Some(Edit::Inserted), _) => format!("{}, inserted", self.verdict),
            (Some(Edit::Was(_)), _) => format!("{}, changed", self.verdict),
        }
    }
}
