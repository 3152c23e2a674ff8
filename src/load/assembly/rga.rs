//! The Radeon GPU Analyzer's output: the text of AMD's shader compiler, which runs from
//! `shader main` to `end`, and the table that `--parse-isa` makes of any listing.

use super::dialect::Dialect;
use super::outline::{Encoded, Kind, Outline, Statement};
use crate::flow::Convention;
use crate::ir::{Expanded, Listing, Origin, Span};
use crate::isa::{Generation, Mnemonic, Target};
use crate::load::Problem;
use crate::load::lines::numbered_lines;
use crate::syntax::assembly::cursor::{Cursor, leading_word};
use crate::syntax::assembly::lines::{Line, Lines};

pub(super) fn recognises(text: &str) -> bool {
    let mut lines = Lines::new(text, 1).take(100);
    is_table(text) || lines.any(|line| shader_name(line.code).is_some())
}

fn is_table(text: &str) -> bool {
    let heading = text.lines().next().unwrap_or_default();
    heading.starts_with("Address,") && heading.contains("Opcode,") && heading.contains("Operands,")
}

fn shader_name(code: &str) -> Option<&str> {
    let name = code.strip_prefix("shader ")?.trim_ascii_start();
    (leading_word(name) == name).then_some(name)
}

struct Scanner<'a> {
    listing: &'a Listing,
    outline: Outline,
    expanded: Expanded,
    encodings: Encoded,
}

pub(super) fn scan(listing: &Listing) -> Dialect {
    let expanded = Expanded::after(&listing.text);
    let outline = Outline { is_disassembly: true, ..Outline::default() };
    let mut scanner = Scanner { listing, outline, expanded, encodings: Encoded::default() };
    let outcome = if is_table(&listing.text) { scanner.table() } else { scanner.shaders() };
    let Scanner { outline, expanded, encodings, .. } = scanner;
    Dialect { outline, expanded, fatal: outcome.err(), printed: Some(encodings), ..<_>::default() }
}

impl Scanner<'_> {
    fn origin(&self, line: u32, code: &str) -> Origin {
        Origin { line, span: Span::locate(code, &self.listing.text), source: None }
    }

    fn shaders(&mut self) -> Result<(), Problem> {
        /// What the compiler's assembler, SP3, has beside instructions.
        const SP3: [&str; 6] = ["var", "function", "if", "else", "for", "while"];
        let mut shader = None;
        let mut lines = Lines::new(&self.listing.text, 1);
        for line in lines.by_ref() {
            let Line { number, whole, code } = line;
            let mut rest = Cursor::new(code);
            let word = rest.word();
            if let Some(name) = shader_name(code) {
                shader = Some(name);
                self.setting(name, "type", "CS");
                self.outline.push_label(name, self.origin(number, name));
            } else if SP3.contains(&word) {
                let message = "this is source for AMD's assembler SP3, whose variables, functions \
                    and conditions are not read; check a disassembly of what it gives";
                return Err(Problem::at(number, whole, word, message));
            } else if code == "end" {
                shader = None;
            } else if Mnemonic::named(word).is_some() {
                self.instruction(line, code);
            } else if let Some(name) = shader.filter(|_| !code.is_empty()) {
                // Around a shader stand its statistics.
                if rest.eat(b':') {
                    self.outline.push_label(word, self.origin(number, word));
                    if !rest.is_at_end() {
                        self.instruction(line, rest.rest());
                    }
                } else if let Some(value) = rest.bracketed().ok().filter(|_| rest.is_at_end()) {
                    self.setting(name, word, value.trim_ascii());
                } else {
                    self.instruction(line, code);
                }
            }
        }
        lines.unclosed.map_or(Ok(()), |(line, opening)| {
            Err(Problem::at(line.number, line.whole, opening, "this is never closed"))
        })
    }

    /// `asic(GFX10)`, `type(PS)`, `wave_size(64)`. The counts of registers are of no use here.
    fn setting(&mut self, shader: &str, key: &str, value: &str) {
        match key {
            "asic" if Target::parse(value).is_ok() => {
                self.outline.target = Some(value.to_ascii_lowercase());
            }
            "asic" => self.encodings = generation(value).map(Encoded::only).unwrap_or_default(),
            "type" => {
                self.outline.declare(shader).convention = Some(match value {
                    "CS" => Convention::ComputeShader,
                    _ => Convention::GraphicsShader,
                });
            }
            "wave_size" => {
                self.outline.declare(shader).stated.insert(".wavefront_size".into(), value.into());
            }
            _ => {}
        }
    }

    /// It may be followed by `// 00000010: BF8C007F`.
    fn instruction(&mut self, line: Line<'_>, code: &str) {
        let statement = Statement::instruction(code, self.origin(line.number, code));
        let comment = line.whole.split_once("// ").and_then(|(_, it)| it.split_once(": "));
        let (address, words) = comment.unwrap_or_default();
        self.push(statement, address, words);
    }

    fn push(&mut self, statement: Statement, address: &str, words: &str) {
        let address = u64::from_str_radix(address, 16).ok().map(|address| address as u32);
        self.encodings.note(&statement, words);
        self.outline.statements.push(Statement { address, ..statement });
    }

    /// `0x000010, s_waitcnt, "lgkmcnt(0)", Flow Control, Varies, BF8C007F`, with a source line's
    /// number as the second column if the heading has one. A label has a row to itself.
    fn table(&mut self) -> Result<(), Problem> {
        let text = self.listing.text.as_str();
        for (number, whole) in numbered_lines(text, 1).skip(1) {
            let row = whole.trim_ascii().trim_end_matches(',');
            let mut cursor = Cursor::new(row);
            let first = cursor.word();
            let Some(address) = first.strip_prefix("0x").filter(|_| cursor.eat(b',')) else {
                if Mnemonic::named(first).is_some() {
                    // Someone has edited the listing, as `insert` does.
                    self.push(Statement::instruction(row, self.origin(number, row)), "", "");
                } else if row.trim_end_matches(':') != first {
                    return Err(Problem::at(number, whole, row, "expected an address or a label"));
                } else if !first.is_empty() {
                    self.outline.push_label(first, self.origin(number, first));
                }
                continue;
            };
            if cursor.peek().is_some_and(|byte| byte.is_ascii_digit() || byte == b',') {
                cursor.up_to_comma();
                cursor.eat(b',');
            }
            let (opcode, _) = (cursor.word(), cursor.eat(b','));
            let operands = cursor.quoted().unwrap_or_else(|| cursor.up_to_comma());
            let code = format!("{opcode} {operands}");
            let (code, written) = (code.trim_ascii_end(), self.origin(number, row));
            let origin =
                self.expanded.restate("the table's row", code, &self.listing.name, written);
            let statement = match opcode.starts_with('.') {
                true => Statement::new(Kind::Data(4), origin),
                false => Statement::instruction(code, origin),
            };
            self.push(statement, address, row.rsplit(',').next().unwrap_or(row).trim_ascii());
        }
        Ok(())
    }
}

fn generation(asic: &str) -> Option<Generation> {
    use Generation::{Gfx6, Gfx7, Gfx8, Gfx9, Gfx10, Gfx11, Gfx12};
    const NAMES: [(&str, Generation); 8] = [
        ("SI", Gfx6),
        ("CI", Gfx7),
        ("VI", Gfx8),
        ("GFX8", Gfx8),
        ("GFX9", Gfx9),
        ("GFX10", Gfx10),
        ("GFX11", Gfx11),
        ("GFX12", Gfx12),
    ];
    NAMES.into_iter().find(|(name, _)| asic.starts_with(name)).map(|(_, generation)| generation)
}
