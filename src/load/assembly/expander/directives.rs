//! The statements that stand for other statements: macros and their calls, repeats and includes.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::macros::{self, Context, Macro, Parameter};
use super::state::{Expander, Frame, Site, Stop};
use crate::ir::{Expansion, Lies, Listing, Span, TextEncoding};
use crate::load::assembly::source::mentions_counts;
use crate::load::lines::count_newlines;
use crate::load::read::read_included;
use crate::load::{limits, pasted};
use crate::syntax::assembly::cursor::{Cursor, leading_word};
use crate::syntax::assembly::lines::Lines;

/// The directives that begin and end a kind of body.
struct Brackets {
    openers: &'static [&'static str],
    closers: &'static [&'static str],
}

const MACRO: Brackets = Brackets { openers: &[".macro"], closers: &[".endm", ".endmacro"] };
const REPEAT: Brackets =
    Brackets { openers: &[".rept", ".rep", ".irp", ".irpc"], closers: &[".endr"] };
const OTHERS: &[&str] = &[
    ".purgem",
    ".exitm",
    ".include",
    ".incbin",
    ".altmacro",
    ".noaltmacro",
    ".error",
    ".err",
    ".abort",
    ".end",
];

/// The lines that a statement stands for, which are to be run in its place.
pub(super) enum Nested {
    /// Without a text if that would have been too long.
    Call {
        frame: Frame,
        text: Option<String>,
        first_line: u32,
    },
    Repeat {
        frame: Frame,
        body: Macro,
        values: Vec<String>,
        rounds: u64,
    },
    File {
        frame: Frame,
        file: Arc<Listing>,
    },
}

impl Expander<'_> {
    pub(super) fn expands(&self, site: Site<'_>, word: &str, directive: &str) -> bool {
        let own = [MACRO.openers, MACRO.closers, REPEAT.openers, REPEAT.closers, OTHERS];
        let is_call = || {
            let is_assignment = site.code[word.len()..].trim_ascii_start().starts_with('=');
            self.macros.contains_key(word) && !is_assignment
        };
        (!self.macros.is_empty() && site.code.starts_with(word) && is_call())
            || (!directive.is_empty() && own.iter().any(|names| names.contains(&directive)))
    }

    pub(super) fn expand<'t>(
        &mut self,
        site: Site<'t>,
        (word, directive): (&'t str, &str),
        mut rest: Cursor<'t>,
        lines: &mut Lines<'t>,
    ) -> Result<Option<Nested>, Stop> {
        if let Some((called, rounds)) = self.macros.get_mut(word) {
            let (called, round) = (called.clone(), *rounds);
            *rounds += 1;
            return self.call(site, &called, round, rest).map(Some);
        }
        match directive {
            ".macro" => {
                let name = rest.word();
                rest.eat(b',');
                let parameters =
                    Parameter::list(rest).map_err(|fault| self.failure(site, fault))?;
                let (body, _) =
                    self.body(site, lines, &MACRO, format!("macro `{name}`"), parameters)?;
                if self.macros.insert(name.into(), (Rc::new(body), 0)).is_some() {
                    return Err(self.failure(site, (name, format!("`{name}` is a macro already"))));
                }
            }
            ".purgem" => {
                let name = rest.word();
                if self.macros.remove(name).is_none() {
                    return Err(self.failure(site, (name, format!("`{name}` is not a macro"))));
                }
            }
            _ if REPEAT.openers.contains(&directive) => {
                return self.repeat(site, directive, rest, lines).map(Some);
            }
            ".include" => return self.include(site, rest).map(Some),
            ".incbin" => self.include_bytes(site, rest)?,
            ".altmacro" | ".noaltmacro" => self.context.alternate = directive == ".altmacro",
            ".exitm" if site.frame.expansion.is_some() => return Err(Stop::Exit),
            ".end" => return Err(Stop::End),
            ".error" | ".err" | ".abort" => {
                let reason = rest.quoted().map(|text| format!(": {text}")).unwrap_or_default();
                return Err(
                    self.failure(site, (word, format!("the source stops itself here{reason}")))
                );
            }
            _ => {
                return Err(self.failure(site, (word, format!("this `{word}` has nothing to end"))));
            }
        }
        Ok(None)
    }

    fn call<'t>(
        &mut self,
        site: Site<'t>,
        called: &Macro,
        round: u64,
        arguments: Cursor<'t>,
    ) -> Result<Nested, Stop> {
        let scope = self.context.alternate.then(|| self.source.outline.scope());
        let values = called.bind(arguments, scope).map_err(|fault| self.failure(site, fault))?;
        let frame = self.enter(site, &called.cause, Lies::InMacro, &called.file, None)?;
        let text = called.expand(&values, Context { round, ..self.context }, self.bytes_left);
        self.context.calls += 1;
        Ok(Nested::Call { frame, text, first_line: called.first_line })
    }

    fn repeat<'t>(
        &mut self,
        site: Site<'t>,
        directive: &str,
        mut rest: Cursor<'t>,
        lines: &mut Lines<'t>,
    ) -> Result<Nested, Stop> {
        let (mut parameters, mut values) = (Vec::new(), Vec::new());
        let rounds = if directive.starts_with(".irp") {
            parameters.push(Parameter::named(rest.word()));
            if rest.peek() != Some(b',') {
                return Err(self.failure(site, rest.expected("`,`")));
            }
            while rest.eat(b',') || !rest.is_at_end() {
                values.push(macros::argument(&mut rest));
            }
            if directive == ".irpc" {
                values = values.concat().chars().map(String::from).collect();
            } else if values == [""] {
                values.clear();
            }
            values.len() as u64
        } else {
            let count = self.source.outline.scope().number(&mut rest);
            let count = count.and_then(|count| rest.expect_end().map(|()| count));
            let negative = || (site.code, "the count is negative".into());
            let count = count.and_then(|count| u64::try_from(count).map_err(|_| negative()));
            count.map_err(|fault| self.failure(site, fault))?
        };
        let (body, end) = self.body(site, lines, &REPEAT, format!("`{directive}`"), parameters)?;
        if rounds.saturating_mul(line_count(&body.body)) > self.lines_left {
            return Err(self.too_large(site));
        }
        let frame = self.enter(site, &body.cause, Lies::Here, &body.file, Some(end))?;
        Ok(Nested::Repeat { frame, body, values, rounds })
    }

    /// Reads the file whose name comes next, and gives its path too.
    fn read_named<'t>(
        &self,
        site: Site<'t>,
        rest: &mut Cursor<'t>,
    ) -> Result<(PathBuf, Vec<u8>), Stop> {
        let name =
            rest.quoted().ok_or_else(|| self.failure(site, rest.expected("a name in quotes")))?;
        let including = self.file_of(site.frame);
        let given = self.options.include_folders.iter().map(PathBuf::as_path);
        let folders =
            [Path::new("")].into_iter().chain(given).chain(Path::new(&*including).parent());
        let mut paths = folders.map(|folder| folder.join(name));
        let fail = |message| self.failure(site, (name, message));
        let path = paths.find(|path| path.is_file());
        let path =
            path.ok_or_else(|| fail(format!("cannot find `{name}`; give its folder with -I")))?;
        let bytes =
            read_included(&path).map_err(|error| fail(format!("cannot read `{name}`: {error}")))?;
        Ok((path, bytes))
    }

    /// `.incbin "name", skip, count`.
    fn include_bytes<'t>(&mut self, site: Site<'t>, mut rest: Cursor<'t>) -> Result<(), Stop> {
        self.transcribe(site.code);
        if !self.source.in_code() {
            return Ok(());
        }
        let (_, bytes) = self.read_named(site, &mut rest)?;
        let left = self.bytes_left.checked_sub(bytes.len() as u64);
        self.bytes_left = left.ok_or_else(|| self.too_large(site))?;
        let mut bounds = [0, i64::MAX];
        for bound in &mut bounds {
            if rest.eat(b',') && rest.peek() != Some(b',') {
                let number = self.source.outline.scope().number(&mut rest);
                *bound = number.map_err(|fault| self.failure(site, fault))?.max(0);
            }
        }
        let bytes = bytes.into_iter().skip(bounds[0] as usize).take(bounds[1] as usize).collect();
        let (line, span) = self.place(site, site.code);
        self.source.bytes(bytes, line, span);
        Ok(())
    }

    fn include<'t>(&mut self, site: Site<'t>, mut rest: Cursor<'t>) -> Result<Nested, Stop> {
        let (path, bytes) = self.read_named(site, &mut rest)?;
        let (text, _) = TextEncoding::decode(bytes);
        if let Some(problem) = pasted::fault(&text) {
            return Err(self.failure(site, (site.code, format!("{}:{problem}", path.display()))));
        }
        self.counts_registers |= mentions_counts(&text);
        let file = Arc::new(Listing::new(&path.to_string_lossy(), text));
        let (cause, lies) = ("an included file".into(), Lies::InFile(self.included.len()));
        self.included.push(file.clone());
        let frame = self.enter(site, &cause, lies, &file.name.as_str().into(), None)?;
        Ok(Nested::File { frame, file })
    }

    /// Takes the lines up to the directive that ends the one at `site`, and gives that too.
    fn body<'t>(
        &self,
        site: Site<'t>,
        lines: &mut Lines<'t>,
        Brackets { openers, closers }: &Brackets,
        cause: String,
        parameters: Vec<Parameter>,
    ) -> Result<(Macro, &'t str), Stop> {
        let first_line = site.line.number + 1;
        let (mut body, mut next_line, mut depth) = (String::new(), first_line, 1);
        for line in lines.by_ref() {
            let word = leading_word(line.code);
            let is_among =
                |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
            depth += i32::from(is_among(openers)) - i32::from(is_among(closers));
            if depth == 0 {
                let (cause, file) = (cause.into(), self.file_of(site.frame));
                return Ok((Macro { cause, parameters, body, file, first_line }, line.code));
            }
            body.extend((next_line..line.number).map(|_| '\n'));
            // Metadata in a macro is YAML, which needs its indentation.
            body.extend([line.indentation(), line.code, "\n"]);
            next_line = line.number + line_count(line.code) as u32;
        }
        self.require_closed(lines, site.frame)?;
        Err(self.failure(site, (site.code, format!("this has no `{}`", closers[0]))))
    }

    /// `closer` is the directive that ends a body which stands right at `site`.
    fn enter(
        &self,
        site: Site<'_>,
        cause: &Arc<str>,
        lies: Lies,
        file: &Arc<str>,
        closer: Option<&str>,
    ) -> Result<Frame, Stop> {
        let Site { frame, line, code } = site;
        if frame.depth >= limits::EXPANSION_DEPTH {
            let limit = limits::EXPANSION_DEPTH;
            let message = format!("macros, repeats and includes may nest {limit} deep at most");
            return Err(self.failure(site, (code, message)));
        }
        let caller = frame.expansion.clone().map(|caller| (caller, line.number));
        let locate = |part| Span::locate(part, &self.listing.text);
        let written = || Span { end: locate(closer.unwrap_or(code)).end, ..locate(code) };
        let root = caller.as_ref().map_or_else(written, |(caller, _)| caller.root);
        let expansion = Expansion { cause: cause.clone(), lies, file: file.clone(), caller, root };
        let called_from = frame.called_from.or(closer.is_none().then_some(line.number));
        Ok(Frame { expansion: Some(Arc::new(expansion)), called_from, depth: frame.depth + 1 })
    }

    fn file_of(&self, frame: &Frame) -> Arc<str> {
        frame
            .expansion
            .as_ref()
            .map_or_else(|| self.listing.name.as_str().into(), |it| it.file.clone())
    }
}

/// At least 1, so that even an empty expansion counts towards the limit.
pub(super) fn line_count(text: &str) -> u64 {
    1 + count_newlines(text.strip_suffix('\n').unwrap_or(text)) as u64
}
