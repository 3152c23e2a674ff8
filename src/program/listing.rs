//! The text that code was read from, and places in it.

use std::ops::Range;

/// What a text can show decides what the passes may conclude from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// LLVM's machine IR, with memory operands, implicit operands and soft waits.
    Mir,
    /// Assembly or a disassembly, which has none of those.
    Assembly,
}

/// Whose habits the code is expected to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compiler {
    /// Also assumed where the file does not say.
    Llvm,
    /// Mesa's ACO.
    Aco,
}

#[derive(Debug)]
pub(crate) struct Listing {
    /// The file's name as the user gave it.
    pub name: String,
    pub text: String,
    pub syntax: Syntax,
    pub compiler: Compiler,
    /// The source files that [`SourceLine::file`] indexes.
    pub source_files: Vec<String>,
}

impl Listing {
    /// The instruction as the analysis read it, without indentation or comment.
    pub fn text_of(&self, origin: Origin) -> &str {
        &self.text[origin.span.range()]
    }

    /// A source position as `gemm.cl:21`.
    pub fn describe(&self, source: SourceLine) -> String {
        let path = &self.source_files[source.file as usize];
        format!("{}:{}", path.rsplit(['/', '\\']).next().unwrap_or(path), source.line)
    }
}

/// A range of bytes in [`Listing::text`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Where `part`, a slice of `whole`, lies in it.
    pub fn locate(part: &str, whole: &str) -> Self {
        let start = part.as_ptr().addr() - whole.as_ptr().addr();
        Self { start: start as u32, end: (start + part.len()) as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Where an instruction or a label stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    /// Counted from 1, in the file that the user gave.
    pub line: u32,
    pub span: Span,
    pub source: Option<SourceLine>,
}

/// A line of the program that was compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SourceLine {
    pub file: u32,
    pub line: u32,
}
