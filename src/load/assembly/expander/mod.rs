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
use super::cursor::{Cursor, Fault, is_demangled};
use super::lines::{Line, Lines};
use super::source::{Source, mentions_counts};
use crate::ir::{Expanded, Expansion, Listing, Span};
use crate::isa::Mnemonic;
use crate::load::{Options, Problem, limits};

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
    /// The first fault that leaves none of the code to be trusted. Reading goes on, since the rest
    /// shows whether this is GPU code at all.
    pub fatal: Option<Problem>,
    /// What to say if the latest descriptor or metadata turns out to have no end.
    if_unended: Option<Problem>,
    counts_registers: bool,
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

    /// Reads lines of the listing's own text.
    pub fn read(&mut self, lines: Lines<'_>) -> Result<(), Problem> {
        if let Err(Stop::Failed(problem)) = self.run(lines, &Frame::default()) {
            return Err(problem);
        }
        if self.source.awaited_end().is_some() {
            self.note_unended_region();
        }
        Ok(())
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
            if self.counts_registers && mentions_counts(line.code) {
                let (text, expanded) = (&self.listing.text, &self.expanded);
                let text_of = |span| expanded.text_of(span).unwrap_or_else(|| &text[span.range()]);
                self.source.count_registers(text_of);
            }
            self.line(Site { frame, line, code: line.code }, &mut lines, &mut conditions)?;
        }
        if let Err(Stop::Failed(problem)) = self.require_closed(&lines, frame) {
            self.fatal.get_or_insert(problem);
        } else if let Some(line) = outermost_condition.filter(|_| !conditions.are_closed()) {
            let fault = (line.code, "this `.if` has no `.endif`".into());
            return Err(self.failure(Site { frame, line, code: line.code }, fault));
        }
        Ok(())
    }

    fn require_closed(&self, lines: &Lines<'_>, frame: &Frame) -> Result<(), Stop> {
        let Some((line, opening)) = lines.unclosed else { return Ok(()) };
        let kind = if opening == "/*" { "comment" } else { "string" };
        let fault = (opening, format!("this {kind} is never closed"));
        Err(self.failure(Site { frame, line, code: line.code }, fault))
    }

    fn line<'t>(
        &mut self,
        mut site: Site<'t>,
        lines: &mut Lines<'t>,
        conditions: &mut Conditions,
    ) -> Result<(), Stop> {
        let mut rest = Cursor::new(site.code);
        let mut word = rest.name();
        if let Some(name) = self.demangled_label(site.line, word).filter(|_| conditions.hold()) {
            self.label(site, name);
            self.transcribe(site.line.whole);
            return Ok(());
        }
        while conditions.hold() && !word.is_empty() && rest.eat(b':') {
            self.label(site, word);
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
        if site.code.is_empty() || site.code.starts_with('#') {
        } else if !word.is_empty() && word != "." && rest.eat(b'=') {
            let problem = self.source.assign(word, rest).err().map(|it| self.problem(site, it));
            self.problems.extend(problem);
        } else if name.is_empty() || !self.directive(site, &name, rest) {
            if self.source.awaited_end().is_some() {
                self.note_unended_region();
            }
            let (line, span) = self.place(site, site.code);
            self.source.instruction(site.code, line, span);
        }
        Ok(())
    }

    /// The name in `void gemm<float>(float*):`, as Compiler Explorer shows a function's label.
    fn demangled_label<'t>(&self, line: Line<'t>, first_word: &str) -> Option<&'t str> {
        let name = line.code.strip_suffix(':').filter(|name| is_demangled(name))?;
        let is_statement = Mnemonic::named(first_word).is_some()
            || self.macros.contains_key(first_word)
            || name.starts_with('"')
            || (name.starts_with('.') && !name.starts_with(".L"));
        (!is_statement).then_some(name)
    }

    fn label(&mut self, site: Site<'_>, name: &str) {
        let outline = &self.source.outline;
        if let Some(first) = outline.definitions_of(name).first()
            && name.parse::<u32>().is_err()
        {
            let line = outline.statements[*first as usize].origin.line;
            let fault = (name, format!("the label `{name}` is defined already, on line {line}"));
            self.problems.push(self.problem(site, fault));
        }
        let (line, span) = self.place(site, name);
        self.source.label(name, line, span);
    }

    /// Whether there is such a directive.
    fn directive<'t>(&mut self, site: Site<'t>, name: &str, rest: Cursor<'t>) -> bool {
        let was_awaiting = self.source.awaited_end().is_some();
        if was_awaiting && Source::opens_region(name) {
            self.note_unended_region();
        }
        let (listing, expanded) = (self.listing, &mut self.expanded);
        let known = self.source.directive(name, rest, || place(listing, expanded, site, site.code));
        if let Some(end) = self.source.awaited_end().filter(|_| !was_awaiting) {
            self.if_unended = Some(self.problem(site, (site.code, format!("this has no `{end}`"))));
        }
        known.unwrap_or_else(|fault| {
            self.fatal = self.fatal.take().or(Some(self.problem(site, fault)));
            true
        })
    }

    fn note_unended_region(&mut self) {
        self.fatal = self.fatal.take().or(self.if_unended.take());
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
