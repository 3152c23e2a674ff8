//! What the expander has gathered so far, where it stands, and how it words a fault there.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::macros::{Context, Macro};
use crate::ir::{Expanded, Expansion, Listing, Span};
use crate::load::assembly::source::{Source, mentions_counts};
use crate::load::{Options, Problem, limits};
use crate::syntax::Fault;
use crate::syntax::assembly::lines::{Line, Lines};

/// Where the lines that are being read come from.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// `None` in the user's file itself.
    pub(super) expansion: Option<Arc<Expansion>>,
    /// The line of the user's file that called a macro or included a file to get here.
    pub(super) called_from: Option<u32>,
    pub(super) depth: u32,
}

/// Why a text was left before its end.
pub(super) enum Stop {
    /// `.exitm`.
    Exit,
    /// `.end`.
    End,
    Failed(Problem),
}

/// One statement that is being carried out.
#[derive(Clone, Copy)]
pub(super) struct Site<'t> {
    pub(super) frame: &'t Frame,
    pub(super) line: Line<'t>,
    /// The line's code after any labels.
    pub(super) code: &'t str,
}

pub(in crate::load::assembly) struct Expander<'a> {
    pub(super) listing: &'a Listing,
    pub(super) options: &'a Options,
    pub source: Source,
    pub expanded: Expanded,
    pub included: Vec<Arc<Listing>>,
    /// Faults that left the rest of the text readable.
    pub problems: Vec<Problem>,
    /// The first fault that leaves none of the code to be trusted. Reading goes on, since the rest
    /// shows whether this is GPU code at all.
    pub fatal: Option<Problem>,
    /// What to say if the latest descriptor or metadata turns out to have no end.
    pub(super) if_unended: Option<Problem>,
    pub(super) counts_registers: bool,
    /// The whole text with nothing left to expand, if that is wanted.
    pub transcript: Option<String>,
    /// Each with the number of times that it has been called.
    pub(super) macros: FxHashMap<String, (Rc<Macro>, u64)>,
    pub(super) context: Context,
    pub(super) bytes_left: u64,
    pub(super) lines_left: u64,
}

impl<'a> Expander<'a> {
    pub fn new(listing: &'a Listing, options: &'a Options, source: Source) -> Self {
        Self {
            listing,
            options,
            source,
            expanded: Expanded::after(&listing.text),
            included: Vec::new(),
            problems: Vec::new(),
            fatal: None,
            if_unended: None,
            counts_registers: mentions_counts(&listing.text),
            transcript: None,
            macros: <_>::default(),
            context: Context { alternate: false, calls: 0, round: 0 },
            bytes_left: limits::EXPANDED_SIZE,
            lines_left: limits::EXPANDED_LINES,
        }
    }

    pub(super) fn require_closed(&self, lines: &Lines<'_>, frame: &Frame) -> Result<(), Stop> {
        let Some((line, opening)) = lines.unclosed else { return Ok(()) };
        let kind = if opening == "/*" { "comment" } else { "string" };
        let fault = (opening, format!("this {kind} is never closed"));
        Err(self.failure(Site { frame, line, code: line.code }, fault))
    }

    pub(super) fn too_large(&self, site: Site<'_>) -> Stop {
        let (lines, size) = (limits::EXPANDED_LINES, limits::in_mib(limits::EXPANDED_SIZE));
        let message =
            format!("macros, repeats and includes may give {lines} lines and {size} at most");
        self.failure(site, (site.code, message))
    }

    pub(super) fn place(&mut self, site: Site<'_>, code: &str) -> (u32, Span) {
        place(self.listing, &mut self.expanded, site, code)
    }

    pub(super) fn transcribe(&mut self, line: &str) {
        if let Some(transcript) = &mut self.transcript {
            transcript.extend([line.trim_end_matches('\r'), "\n"]);
        }
    }

    pub(super) fn failure(&self, site: Site<'_>, fault: Fault<'_>) -> Stop {
        Stop::Failed(self.problem(site, fault))
    }

    pub(super) fn problem(&self, site: Site<'_>, (token, message): Fault<'_>) -> Problem {
        let Site { frame, line, .. } = site;
        match &frame.expansion {
            None => Problem::at(line.number, line.whole, token, message),
            Some(expansion) => {
                let shown = frame.called_from.unwrap_or(line.number);
                Problem::expanded(
                    self.listing,
                    shown,
                    line.code,
                    expansion.chain(line.number),
                    message,
                )
            }
        }
    }
}

/// The line of the user's file that a piece of code counts as, and where its text is kept.
pub(super) fn place(
    listing: &Listing,
    expanded: &mut Expanded,
    site: Site<'_>,
    code: &str,
) -> (u32, Span) {
    let span = match &site.frame.expansion {
        Some(expansion) => expanded.push(code, expansion, site.line.number),
        None => Span::locate(code, &listing.text),
    };
    (site.frame.called_from.unwrap_or(site.line.number), span)
}
