//! Runs a source as the assembler does, through its conditions, macros, repeats and includes, and
//! hands each statement that results to [`Source`].

mod conditions;
mod directives;
mod macros;

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::conditions::Conditions;
use self::macros::{Context, Macro};
use super::cursor::{Cursor, Fault};
use super::lines::{Line, Lines};
use super::source::Source;
use crate::load::{Options, Problem, limits};
use crate::program::{Expanded, Expansion, Listing, Span};

/// Where the lines that are being read come from.
#[derive(Clone, Default)]
struct Frame {
    /// `None` in the user's file itself.
    expansion: Option<Arc<Expansion>>,
    /// The line of the user's file that called a macro or included a file to get here.
    called_from: Option<u32>,
    depth: u32,
}

/// Why a text was left before its end.
enum Stop {
    /// `.exitm`.
    Exit,
    /// `.end`.
    End,
    Failed(Problem),
}

/// One statement that is being carried out.
#[derive(Clone, Copy)]
struct Site<'t> {
    frame: &'t Frame,
    line: Line<'t>,
    /// The line's code after any labels.
    code: &'t str,
}

pub(super) struct Expander<'a> {
    listing: &'a Listing,
    options: &'a Options,
    pub source: Source,
    pub expanded: Expanded,
    /// Faults that left the rest of the text readable.
    pub problems: Vec<Problem>,
    /// The whole text with nothing left to expand, if that is wanted.
    pub transcript: Option<String>,
    /// Each with the number of times that it has been called.
    macros: FxHashMap<String, (Rc<Macro>, u64)>,
    context: Context,
    bytes_left: u64,
    lines_left: u64,
}

impl<'a> Expander<'a> {
    pub fn new(listing: &'a Listing, options: &'a Options, source: Source) -> Self {
        Self {
            listing,
            options,
            source,
            expanded: Expanded::after(&listing.text),
            problems: Vec::new(),
            transcript: None,
            macros: <_>::default(),
            context: Context { alternate: false, calls: 0, round: 0 },
            bytes_left: limits::EXPANDED_SIZE,
            lines_left: limits::EXPANDED_LINES,
        }
    }

    /// Reads lines of the listing's own text.
    pub fn read(&mut self, lines: Lines<'_>) -> Result<(), Problem> {
        match self.run(lines, &Frame::default()) {
            Err(Stop::Failed(problem)) => Err(problem),
            _ => Ok(()),
        }
    }

    fn run<'t>(&mut self, mut lines: Lines<'t>, frame: &'t Frame) -> Result<(), Stop> {
        let mut conditions = Conditions::default();
        let mut outermost_condition = None;
        while let Some(line) = lines.next() {
            if conditions.hold() && self.source.takes_whole(line) {
                self.transcribe(line.whole);
                continue;
            }
            if conditions.are_closed() {
                outermost_condition = Some(line);
            }
            self.line(Site { frame, line, code: line.code }, &mut lines, &mut conditions)?;
        }
        match outermost_condition.filter(|_| !conditions.are_closed()) {
            Some(line) => {
                let fault = (line.code, "this `.if` has no `.endif`".into());
                Err(self.failure(Site { frame, line, code: line.code }, fault))
            }
            None => Ok(()),
        }
    }

    fn line<'t>(
        &mut self,
        mut site: Site<'t>,
        lines: &mut Lines<'t>,
        conditions: &mut Conditions,
    ) -> Result<(), Stop> {
        let mut rest = Cursor::new(site.code);
        let mut word = rest.name();
        while conditions.hold() && !word.is_empty() && rest.eat(b':') {
            let (line, span) = self.place(site, word);
            self.source.label(word, line, span);
            (site.code, word) = (rest.rest(), rest.name());
        }
        let name = match word.as_bytes() {
            [b'.', ..] if word.bytes().any(|byte| byte.is_ascii_uppercase()) => {
                Cow::Owned(word.to_ascii_lowercase())
            }
            [b'.', ..] => word.into(),
            _ => "".into(),
        };
        let is_condition = conditions.take(&name, word, rest, &self.source.outline);
        let is_condition = is_condition.map_err(|fault| self.failure(site, fault))?;
        self.source.outline.is_conditional |= is_condition;
        let labels = &site.line.code[..site.line.code.len() - site.code.len()];
        if is_condition || !conditions.hold() || self.expands(site, word, &name) {
            if !labels.is_empty() {
                self.transcribe(labels);
            }
            return if is_condition || !conditions.hold() {
                Ok(())
            } else {
                self.expand(site, (word, &name), rest, lines)
            };
        }
        self.transcribe(site.line.whole);
        let outcome = if site.code.is_empty() {
            Ok(())
        } else if !word.is_empty() && rest.eat(b'=') {
            self.source.assign(word, rest)
        } else if name.is_empty() {
            let (line, span) = self.place(site, site.code);
            self.source.instruction(site.code, line, span);
            Ok(())
        } else {
            let (listing, expanded) = (self.listing, &mut self.expanded);
            self.source.directive(&name, rest, || place(listing, expanded, site, site.code))
        };
        let problem = outcome.err().map(|fault| self.problem(site, fault));
        self.problems.extend(problem);
        Ok(())
    }

    fn place(&mut self, site: Site<'_>, code: &str) -> (u32, Span) {
        place(self.listing, &mut self.expanded, site, code)
    }

    fn transcribe(&mut self, line: &str) {
        if let Some(transcript) = &mut self.transcript {
            transcript.extend([line.trim_end_matches('\r'), "\n"]);
        }
    }

    fn failure(&self, site: Site<'_>, fault: Fault<'_>) -> Stop {
        Stop::Failed(self.problem(site, fault))
    }

    fn problem(&self, site: Site<'_>, (token, message): Fault<'_>) -> Problem {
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
fn place(listing: &Listing, expanded: &mut Expanded, site: Site<'_>, code: &str) -> (u32, Span) {
    let span = match &site.frame.expansion {
        Some(expansion) => expanded.push(code, expansion, site.line.number),
        None => Span::locate(code, &listing.text),
    };
    (site.frame.called_from.unwrap_or(site.line.number), span)
}
