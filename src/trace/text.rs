//! A trace to and from the text of its file.

use super::format::{Decision, Function, Kind, Trace, VERSION};
use super::layout;
use crate::explain::text::tidied;
use crate::ir::TextEncoding;
use crate::timeline::LONGEST_WALK;

const OPENING: &str = "WaitscopeTrace(";
const PREAMBLE: &str = "#![enable(implicit_some)]\n";

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("this is not a trace; `waitscope record` makes one")]
    Foreign,
    #[error(
        "this trace has format version {0}, and this waitscope reads up to version {VERSION}; \
         it needs a newer one"
    )]
    Newer(u32),
    #[error("this trace is cut short: it stops in line {0}")]
    Cut(usize),
    #[error("this trace is damaged: {0}")]
    Damaged(String),
}

pub(crate) fn recognises(bytes: &[u8]) -> bool {
    const HEAD: usize = 4096;
    let (head, _) = TextEncoding::decode(bytes[..bytes.len().min(HEAD)].into());
    let is_preamble = |line: &&str| line.is_empty() || line.starts_with(['#', '/']);
    let first = head.lines().map(str::trim).find(|it| !is_preamble(it));
    first.is_some_and(|it| it.starts_with(OPENING))
}

impl Trace {
    pub fn read(bytes: Vec<u8>) -> Result<Self, Error> {
        if !recognises(&bytes) {
            return Err(Error::Foreign);
        }
        let (text, _) = TextEncoding::decode(bytes);
        // A later format may not parse at all, so its number is looked at first.
        if let Some(newer) = stated_version(&text).filter(|version| *version > VERSION) {
            return Err(Error::Newer(newer));
        }
        let mut trace: Self = ron::from_str(&text).map_err(|error| {
            if text.trim_end().ends_with("\n)") {
                Error::Damaged(format!("line {}: {}", error.span.end.line, error.code))
            } else {
                Error::Cut(text.lines().count())
            }
        })?;
        if let Some(fault) = trace.fault() {
            return Err(Error::Damaged(fault));
        }
        if trace.version == 1 {
            trace.recover_written();
        }
        Ok(trace)
    }

    /// Version 1 has a changed row only as the passes left it, but the code has the file's line.
    fn recover_written(&mut self) {
        for Function { decisions, rows, .. } in &mut self.functions {
            let is_changed = |each: &&Decision| each.effect.is_some() && each.edit.is_some();
            for decision in decisions.iter().filter(is_changed).filter(|each| !each.is_inserted()) {
                let row = &mut rows[decision.row];
                let line = self.code.get((row.line as usize).wrapping_sub(1));
                let code = line.and_then(|line| line.split(';').next()?.split("//").next());
                row.written = code.map(tidied);
            }
        }
    }

    pub fn to_text(&self) -> Result<String, ron::Error> {
        let body = layout::indented(self)?;
        Ok(format!("{PREAMBLE}{OPENING}{}\n", &body[1..]))
    }

    /// Whatever reads a trace may index its rows without a further check.
    fn fault(&self) -> Option<String> {
        if self.version == 0 {
            return Some(format!("there is no format version {}", self.version));
        }
        if self.functions.is_empty() {
            return Some("it has no function".into());
        }
        self.functions.iter().find_map(|each| Some(format!("in {}, {}", each.name, each.fault()?)))
    }
}

impl Function {
    fn fault(&self) -> Option<String> {
        let Self { walk, decisions, findings, rows, .. } = self;
        let reasons = decisions.iter().flat_map(|each| &each.reasons);
        let mut counters = rows.iter().flat_map(|row| &row.counters);
        let mut named = (walk.route.iter().chain(&walk.breakpoints).copied())
            .chain(walk.bookmarks.iter().map(|each| each.row))
            .chain(decisions.iter().map(|each| each.row))
            .chain(findings.iter().map(|each| each.row))
            .chain(reasons.flat_map(|each| each.producer.into_iter().chain(each.consumer)))
            .chain(counters.clone().flat_map(|each| &each.pending).filter_map(|each| each.row));
        if let Some(row) = named.find(|row| *row >= rows.len()) {
            return Some(format!("there is no row {row}"));
        }
        let mut lengths = walk.route.iter().map(|label| self.block(*label).len());
        if lengths.try_fold(LONGEST_WALK, usize::checked_sub).is_none() {
            return Some(format!("a walk may have {LONGEST_WALK} steps at most"));
        }
        let is_label = |row: &usize| rows.get(*row).is_some_and(|it| it.kind == Kind::Label);
        let is_ordered = decisions.is_sorted_by(|first, next| first.row < next.row);
        let faults = [
            (walk.route.is_empty(), "the walk has no route"),
            (!walk.route.iter().chain(&[0]).all(is_label), "a block does not begin with a label"),
            (!is_ordered, "the decisions are not in the order of their rows"),
            (counters.any(|each| each.lower > each.upper), "a counter's bounds are crossed"),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map(|(_, fault)| fault.into())
    }
}

fn stated_version(text: &str) -> Option<u32> {
    let (_, rest) = text.split_once(OPENING)?.1.split_once("version:")?;
    rest.split(',').next()?.trim().parse().ok()
}
