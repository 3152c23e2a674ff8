//! Runs a source as the assembler does, through its conditions, macros, repeats and includes, and
//! hands each statement that results to [`Source`].

mod conditions;
mod directives;
mod macros;
mod state;

use std::borrow::Cow;

use self::conditions::Conditions;
use self::directives::{Nested, line_count};
use self::macros::Context;
pub(super) use self::state::Expander;
use self::state::{Frame, Site, Stop, place};
use super::source::{Source, mentions_counts};
use crate::isa::Mnemonic;
use crate::load::Problem;
use crate::syntax::assembly::cursor::{Cursor, is_demangled};
use crate::syntax::assembly::lines::{Line, Lines};

impl Expander<'_> {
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
                self.source.count_registers(|span| expanded.text_at(span, text));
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

    fn run_nested(&mut self, site: Site<'_>, nested: Nested) -> Result<(), Stop> {
        let outcome = match nested {
            Nested::File { frame, file } => {
                return self.run_text(site, Some(&file.text), 1, &frame);
            }
            Nested::Call { frame, text, first_line } => {
                self.run_text(site, text.as_deref(), first_line, &frame)
            }
            Nested::Repeat { frame, body, values, rounds } => (0..rounds).try_for_each(|round| {
                let value = values.get(round as usize).map_or(&[][..], std::slice::from_ref);
                let text = body.expand(value, Context { round, ..self.context }, self.bytes_left);
                self.run_text(site, text.as_deref(), body.first_line, &frame)
            }),
        };
        outcome.or_else(|stop| if matches!(stop, Stop::Exit) { Ok(()) } else { Err(stop) })
    }

    /// `text` is `None` if it would have been too long.
    fn run_text(
        &mut self,
        site: Site<'_>,
        text: Option<&str>,
        first_line: u32,
        frame: &Frame,
    ) -> Result<(), Stop> {
        let fits = |text: &&str| {
            text.len() as u64 <= self.bytes_left && line_count(text) <= self.lines_left
        };
        let text = text.filter(fits).ok_or_else(|| self.too_large(site))?;
        self.bytes_left -= text.len() as u64;
        self.lines_left -= line_count(text);
        self.run(Lines::new(text, first_line), frame)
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
            if is_condition || !conditions.hold() {
                return Ok(());
            }
            let nested = self.expand(site, (word, &name), rest, lines)?;
            return nested.map_or(Ok(()), |nested| self.run_nested(site, nested));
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
}
