//! Code that does not stand in the user's file as the analysis reads it: what macros, repeats and
//! includes give, and instructions decoded from numbers.

use std::sync::Arc;

use super::{Origin, Span};

/// Where the lines of an expansion stand, seen from the statement that asks for them.
#[derive(Debug)]
pub(crate) enum Lies {
    /// Right there, as a repeat's do.
    Here,
    /// In a macro's definition.
    InMacro,
    /// In the included file of this number.
    InFile(usize),
}

/// One use of a macro, one repeat, or the like.
#[derive(Debug)]
pub(crate) struct Expansion {
    /// Such as "macro `load`" or "`.rept`".
    pub cause: Arc<str>,
    pub lies: Lies,
    /// The file that its lines are written in.
    pub file: Arc<str>,
    /// The expansion that asked for this one, and the line of that which did.
    pub caller: Option<(Arc<Expansion>, u32)>,
    /// The statement of the user's file that the outermost expansion began with.
    pub root: Span,
}

#[derive(Debug, Default)]
pub(crate) struct Expanded {
    /// The length of the user's text, from which the spans in this one count on.
    start: u32,
    text: String,
    /// Where each piece of the text begins, with the expansion and the line that gave it.
    pieces: Vec<(u32, Arc<Expansion>, u32)>,
}

impl Expanded {
    pub fn after(text: &str) -> Self {
        Self { start: text.len() as u32, ..Self::default() }
    }

    pub fn push(&mut self, code: &str, expansion: &Arc<Expansion>, line: u32) -> Span {
        // The gap keeps an empty span at the very end of the user's text out of this one.
        self.text.push('\n');
        let start = self.start + self.text.len() as u32;
        self.text.push_str(code);
        self.pieces.push((start, expansion.clone(), line));
        Span { start, end: start + code.len() as u32 }
    }

    /// The place of `code`, which is what the text at `written` in `file` comes to in assembly.
    pub fn restate(&mut self, cause: &str, code: &str, file: &str, written: Origin) -> Origin {
        let caller = self.innermost(written.span).map(|(caller, line)| (caller.clone(), line));
        let (file, root, line) = match &caller {
            Some((caller, line)) => (caller.file.clone(), caller.root, *line),
            None => (file.into(), written.span, written.line),
        };
        let expansion = Expansion { cause: cause.into(), lies: Lies::Here, file, caller, root };
        Origin { span: self.push(code, &Arc::new(expansion), line), ..written }
    }

    /// `own` is the user's text, which the span may lie in instead.
    pub fn text_at<'a>(&'a self, span: Span, own: &'a str) -> &'a str {
        let inside = |offset: u32| (offset - self.start) as usize;
        match span.start > self.start {
            true => &self.text[inside(span.start)..inside(span.end)],
            false => &own[span.range()],
        }
    }

    /// The expansion that gave this span, and the line of it that did.
    pub fn innermost(&self, span: Span) -> Option<(&Arc<Expansion>, u32)> {
        let after = self.pieces.partition_point(|(start, ..)| *start <= span.start);
        self.pieces[..after].last().map(|(_, expansion, line)| (expansion, *line))
    }
}

impl Expansion {
    /// A line of this expansion, then the line of each caller that led to it.
    pub fn chain(&self, line: u32) -> impl Iterator<Item = (&Self, u32)> {
        std::iter::successors(Some((self, line)), |(expansion, _)| {
            expansion.caller.as_ref().map(|(caller, line)| (&**caller, *line))
        })
    }

    /// As in "in macro `load` at gemm.inc:12".
    pub fn describe(&self, line: u32) -> String {
        format!("in {} at {}:{line}", self.cause, self.file)
    }
}
