//! What Mesa's RADV prints for a shader: one listing, or a whole `RADV_DEBUG=shaders` log.

use super::dialect::Dialect;
use super::outline::{Encoded, Kind, Outline, Statement};
use crate::flow::{Convention, Function};
use crate::ir::{Expanded, Listing, Origin, Span};
use crate::load::{Problem, limits};
use crate::syntax::assembly::aco;

pub(super) fn recognises(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_ascii).filter(|line| !line.is_empty());
    let is_listing =
        lines.next() == Some("BB0:") && lines.take(8).any(|line| encoding(line).is_some());
    is_listing || is_log(text)
}

fn is_log(text: &str) -> bool {
    let has = |mark| memchr::memmem::find(text.as_bytes(), mark).is_some();
    // A source may have a label of that name.
    has(b"\ndisasm:".as_slice()) && has(b"\nBB0")
}

/// The code and the words of `s_nop 0   ; bf800000`.
fn encoding(line: &str) -> Option<(&str, &str)> {
    let (code, words) = line.rsplit_once(" ; ")?;
    let is_word = |word: &str| word.len() == 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    words.split(' ').all(is_word).then(|| (code.trim_ascii_end(), words))
}

struct Scanner<'a> {
    listing: &'a Listing,
    outline: Outline,
    expanded: Expanded,
    encodings: Encoded,
    address: u32,
    /// The latest instruction, with its size.
    latest: Option<(&'a str, u32)>,
    repeats_left: u64,
    problems: Vec<Problem>,
}

/// Where in a log we are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Other,
    Disassembly,
    /// ACO's own notation, which the driver prints where it has no disassembler.
    FinalIr,
}

pub(super) fn scan(listing: &Listing) -> Dialect {
    let text = listing.text.as_str();
    let mut scanner = Scanner {
        listing,
        outline: Outline::default(),
        expanded: Expanded::after(text),
        encodings: Encoded::default(),
        address: 0,
        latest: None,
        repeats_left: limits::REPEATS,
        problems: Vec::new(),
    };
    let mut part = if is_log(text) { Part::Other } else { Part::Disassembly };
    let mut title = (1, &text[..0]);
    for (number, whole) in (1..).zip(text.lines()) {
        let line = whole.trim_ascii();
        if line == "disasm:" {
            scanner.stage(title.1, title.0);
            part = Part::Disassembly;
        } else if part == Part::Disassembly && line.contains("falling back to print_program") {
            part = Part::FinalIr;
        } else if line.starts_with("shader: ") || line.starts_with("After RA") {
            part = Part::Other;
        } else if let Some(name) = label(line, part) {
            scanner.outline.push_label(name, scanner.origin(number, name));
        } else if part == Part::Disassembly && scanner.instruction(line, number) {
        } else if part == Part::FinalIr && whole.starts_with(['\t', ' ']) && !line.is_empty() {
            scanner.final_ir(line, number);
        } else if line.contains("constant data") {
            part = Part::Other;
        } else if line.contains(" Shader") || line.ends_with("rolog") || line.ends_with("pilog") {
            title = (number, line);
        }
    }
    let Scanner { outline, expanded, encodings, problems, .. } = scanner;
    Dialect { outline, expanded, problems, printed: Some(encodings), ..Dialect::default() }
}

/// What tells a shader of a log from the others of its stage: the start of its source's hash.
pub(crate) fn shader_identity(function: &Function) -> Option<String> {
    const STAGES: [(&str, &str); 8] = [
        ("Vertex", "VERTEX"),
        ("Pixel", "FRAGMENT"),
        ("Compute", "COMPUTE"),
        ("Geometry", "GEOMETRY"),
        ("Tessellation Control", "TESS_CTRL"),
        ("Tessellation Evaluation", "TESS_EVAL"),
        ("Mesh", "MESH"),
        ("Task", "TASK"),
    ];
    let (_, stage) =
        STAGES.iter().find(|(title, _)| function.name.starts_with(&format!("{title} Shader")))?;
    let before = function.listing.text.get(..function.blocks[0].origin.span.start as usize)?;
    let (_, header) = before.rsplit_once(&format!("shader: MESA_SHADER_{stage}"))?;
    let (_, hash) = header.lines().nth(1)?.split_once(": {0x")?;
    Some(hash.get(..8)?).filter(|it| *it != "00000000").map(Into::into)
}

fn label(line: &str, part: Part) -> Option<&str> {
    let name = match part {
        Part::Other => return None,
        Part::Disassembly => line.strip_suffix(':')?,
        Part::FinalIr => line,
    };
    name.strip_prefix("BB")?.parse::<u32>().is_ok().then_some(name)
}

impl<'a> Scanner<'a> {
    fn origin(&self, line: u32, code: &str) -> Origin {
        Origin { line, span: Span::locate(code, &self.listing.text), source: None }
    }

    fn stage(&mut self, title: &'a str, line: u32) {
        let is_compute = ["Compute", "Task", "Ray"].iter().any(|stage| title.starts_with(stage));
        let convention =
            if is_compute { Convention::ComputeShader } else { Convention::GraphicsShader };
        self.outline.declare(title).convention = Some(convention);
        self.outline.push_label(title, self.origin(line, title));
        (self.address, self.latest) = (0, None);
    }

    /// Whether the line was an instruction or a repeat. The driver's warnings can stand anywhere.
    fn instruction(&mut self, line: &'a str, number: u32) -> bool {
        if let Some((code, words)) = encoding(line) {
            let origin = self.origin(number, code);
            let bytes = 4 * words.split(' ').count() as u32;
            // Words that LLVM cannot decode get a description, such as `v_cndmask_b32 + sdwa`.
            let is_described = code.starts_with('(') || code.contains(" + ");
            let statement = match is_described {
                true => Statement::new(Kind::Data(bytes), origin),
                false => Statement::instruction(code, origin),
            };
            self.encodings.note(&statement, words);
            self.push(statement, bytes);
            self.latest = Some((code, bytes));
        } else if let Some(count) = line.strip_prefix("(then repeated ")
            && let Some((code, bytes)) = self.latest
        {
            let count = count.split(' ').next().and_then(|digits| digits.parse().ok());
            let count = count.unwrap_or(0);
            let Some(left) = self.repeats_left.checked_sub(count) else {
                let message = format!("a listing may have {} repeats at most", limits::REPEATS);
                self.problems.push(Problem::at(number, &self.listing.text, line, message));
                return true;
            };
            self.repeats_left = left;
            let origin = self.rewritten("a repeat", code, line, number);
            (0..count).for_each(|_| self.push(Statement::instruction(code, origin), bytes));
        } else {
            // Someone has edited the listing, as `insert` does.
            let statement = Statement::instruction(line, self.origin(number, line));
            if statement.mnemonic().is_none() {
                return false;
            }
            let code = line.split(';').next().unwrap_or(line).trim_ascii_end();
            self.outline
                .statements
                .push(Statement { origin: self.origin(number, code), ..statement });
        }
        true
    }

    fn final_ir(&mut self, line: &str, number: u32) {
        self.outline.has_foreign_names = true;
        let code = aco::as_assembly(line);
        let origin = self.rewritten("ACO's notation", &code, line, number);
        self.outline.statements.push(Statement::instruction(&code, origin));
    }

    fn push(&mut self, statement: Statement, bytes: u32) {
        self.outline.statements.push(Statement { address: Some(self.address), ..statement });
        self.address = self.address.wrapping_add(bytes);
    }

    /// The place of `code`, which is what `line` comes to.
    fn rewritten(&mut self, cause: &str, code: &str, line: &str, number: u32) -> Origin {
        self.expanded.restate(cause, code, &self.listing.name, self.origin(number, line))
    }
}
