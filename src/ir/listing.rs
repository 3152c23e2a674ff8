//! The text that code was read from.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::allowance::{allows, may_have_allowances};
use super::{Expanded, Lies, Origin, SourceLine, Span, TextEncoding};

/// What a text can show decides what the passes may conclude from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// LLVM's machine IR, with memory operands, implicit operands and soft waits.
    Mir,
    /// Assembly or a disassembly, which has none of those.
    Assembly,
}

/// Whose habits the code is expected to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub(crate) enum Compiler {
    /// Also assumed where the file does not say.
    Llvm,
    /// Mesa's ACO.
    Aco,
}

/// What it takes, beside the target, to read a text again after an edit.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub definitions: Vec<String>,
    pub include_folders: Vec<PathBuf>,
}

#[derive(Debug)]
pub(crate) struct Listing {
    /// The file's name as the user gave it.
    pub name: String,
    pub text: String,
    pub syntax: Syntax,
    pub compiler: Compiler,
    /// Whether it is assembly with the comments that LLVM writes.
    pub has_compiler_marks: bool,
    /// The major version of the LLVM that made it, as far as the text shows that.
    pub llvm_release: Option<u32>,
    pub is_from_triton: bool,
    /// The source files that [`SourceLine::file`] indexes.
    pub source_files: Vec<String>,
    pub encoding: TextEncoding,
    pub expanded: Expanded,
    /// The files that [`Lies::InFile`] indexes.
    pub included: Vec<Arc<Self>>,
    pub reading: Reading,
    /// Most files have no finding to show a line for, so these are found on demand.
    pub line_starts: OnceLock<Vec<u32>>,
    pub has_allowances: OnceLock<bool>,
    /// The lines whose comment has allowed something. Much that is allowed never becomes a finding,
    /// so only this tells a comment that is needed from a stale one.
    pub heeded: Mutex<FxHashSet<u32>>,
}

impl Listing {
    /// Plain assembly, until a loader knows better.
    pub fn new(name: &str, text: String) -> Self {
        Self {
            name: name.into(),
            syntax: Syntax::Assembly,
            compiler: Compiler::Llvm,
            has_compiler_marks: false,
            llvm_release: None,
            is_from_triton: false,
            source_files: Vec::new(),
            encoding: TextEncoding::default(),
            expanded: Expanded::after(&text),
            included: Vec::new(),
            reading: Reading::default(),
            line_starts: OnceLock::new(),
            has_allowances: OnceLock::new(),
            heeded: Mutex::default(),
            text,
        }
    }

    /// Whether the text itself shows that a compiler wrote it.
    pub fn is_compiled(&self) -> bool {
        self.syntax == Syntax::Mir || self.compiler == Compiler::Aco || self.has_compiler_marks
    }

    /// The line with this number, from 1, without its ending.
    pub fn line(&self, number: u32) -> &str {
        let starts = self.line_starts.get_or_init(|| {
            let newlines = memchr::memchr_iter(b'\n', self.text.as_bytes());
            [0].into_iter().chain(newlines.map(|at| at as u32 + 1)).collect()
        });
        let start = starts.get((number as usize).wrapping_sub(1));
        let rest = &self.text[start.map_or(self.text.len(), |start| *start as usize)..];
        rest.lines().next().unwrap_or(rest)
    }

    /// Where on a line an instruction stands; all of the line if it came out of a macro.
    pub fn span_in(&self, number: u32, instruction: &str) -> Range<usize> {
        let line = self.line(number);
        match line.find(instruction) {
            Some(start) => start..start + instruction.len(),
            None => line.len() - line.trim_start().len()..line.len(),
        }
    }

    /// Whether a comment on this line accepts a finding of `rule`.
    pub fn allows(&self, line: u32, rule: &str) -> bool {
        let is_allowed = allows(self.line(line), rule);
        if is_allowed && let Ok(mut heeded) = self.heeded.lock() {
            heeded.insert(line);
        }
        is_allowed
    }

    pub fn has_heeded(&self, line: u32) -> bool {
        self.heeded.lock().is_ok_and(|heeded| heeded.contains(&line))
    }

    /// Whether it, or a file that it includes, may have a comment that allows a finding.
    pub fn may_allow(&self) -> bool {
        *self.has_allowances.get_or_init(|| {
            may_have_allowances(&self.text) || self.included.iter().any(|it| it.may_allow())
        })
    }

    /// The instruction as the analysis read it, without indentation or comment.
    pub fn text_of(&self, origin: Origin) -> &str {
        self.text_at(origin.span)
    }

    pub fn text_at(&self, span: Span) -> &str {
        self.expanded.text_at(span, &self.text)
    }

    /// The file and the number of the line where the user wrote an instruction: this listing, or a
    /// file that it includes. For a macro's instruction that is the outermost call.
    pub fn place_of(&self, origin: Origin) -> (&Self, u32) {
        let Some((innermost, line)) = self.expanded.innermost(origin.span) else {
            return (self, origin.line);
        };
        let mut place = (self, origin.line);
        for (expansion, line) in innermost.chain(line).collect_vec().into_iter().rev() {
            match &expansion.lies {
                Lies::Here => place.1 = line,
                Lies::InFile(file) => place = (&self.included[*file], line),
                Lies::InMacro => break,
            }
        }
        place
    }

    /// The macros, repeats and includes that gave an instruction, the innermost first, each as
    /// "in macro `load` at gemm.inc:12". Empty for one that stands in the file as it is.
    pub fn expansions_of(&self, origin: Origin) -> Vec<String> {
        let innermost = self.expanded.innermost(origin.span).into_iter();
        let chain = innermost.flat_map(|(expansion, line)| expansion.chain(line));
        chain.map(|(expansion, line)| expansion.describe(line)).collect()
    }

    /// A source position as `gemm.cl:21`.
    pub fn describe(&self, source: SourceLine) -> String {
        let path = &self.source_files[source.file as usize];
        format!("{}:{}", file_name(path), source.line)
    }
}

/// The last part of a path, which may come from another system.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
