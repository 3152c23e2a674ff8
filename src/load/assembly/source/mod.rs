//! Assembly source: its labels, its instructions and what its directives say about them.

mod data;
mod predefined;
mod regions;
mod sections;

use rustc_hash::FxHashMap;

use self::data::{Data, Piece};
pub(super) use self::predefined::mentions_counts;
use self::predefined::{Predefined, choose_system};
use self::regions::Region;
use self::sections::Sections;
use super::outline::{Outline, Statement, Table};
use crate::flow::Convention;
use crate::ir::{Origin, SourceLine, Span};
use crate::load::metadata::target_id;
use crate::syntax::Fault;
use crate::syntax::assembly::cursor::Cursor;
use crate::syntax::assembly::lines::Line;
use crate::syntax::assembly::vocabulary::VOCABULARY;

/// A directive of a kernel descriptor that uses symbols which are defined further down.
struct Setting {
    kernel: String,
    key: String,
    expression: String,
    statement: u32,
}

#[derive(Default)]
pub(super) struct Source {
    pub outline: Outline,
    pub source_files: Vec<String>,
    file_numbers: FxHashMap<i64, u32>,
    file_indexes: FxHashMap<String, u32>,
    location: Option<SourceLine>,
    region: Option<Region>,
    settings: Vec<Setting>,
    sections: Sections,
    data: Data,
    predefined: Predefined,
    /// The target that a directive has stated, which metadata may only suggest.
    stated_target: Option<String>,
    last_label: String,
    /// Whether nothing but whole words has followed that.
    is_in_table: bool,
    /// Whether `.size` has marked the end of a function, and no code has begun since.
    is_past_function: bool,
    in_inline_asm: bool,
}

impl Source {
    /// For a text that the assembler is to read, as opposed to one that a disassembler printed.
    pub fn for_assembler(target: Option<&str>) -> Self {
        let mut outline = Outline::default();
        outline.symbols.is_complete = true;
        let mut predefined = Predefined::new(&mut outline);
        target.into_iter().for_each(|id| predefined.set_target(id, &mut outline));
        Self { outline, predefined, ..Self::default() }
    }

    /// Takes a line that belongs to metadata, or that marks inline assembly.
    pub fn takes_whole(&mut self, line: Line<'_>) -> bool {
        match &mut self.region {
            Some(region) if region.is_metadata() => {
                if line.code == region.end() {
                    self.region.take().into_iter().for_each(|it| it.close(&mut self.outline));
                } else if region.is_interrupted_by(line.code) {
                    self.region.take_if(|region| matches!(region, Region::Remnant));
                    return false;
                } else {
                    region.take(line.indentation(), line.code, &mut self.outline);
                }
            }
            None if Region::begins_remnant(line.code) => self.region = Some(Region::Remnant),
            _ if !line.code.is_empty() => return false,
            _ => match line.whole.trim_ascii() {
                ";;#ASMSTART" => self.in_inline_asm = true,
                ";;#ASMEND" => self.in_inline_asm = false,
                _ => {}
            },
        }
        true
    }

    /// The directive that a descriptor or metadata is waiting for.
    pub fn awaited_end(&self) -> Option<&'static str> {
        self.region.as_ref().filter(|region| !matches!(region, Region::Remnant)).map(Region::end)
    }

    /// Whether a directive would begin a descriptor or metadata.
    pub fn opens_region(directive: &str) -> bool {
        matches!(directive, ".amdhsa_kernel" | ".amd_kernel_code_t")
            || Region::metadata(directive).is_some()
    }

    pub fn label(&mut self, name: &str, line: u32, span: Span) {
        self.data.close(&mut self.outline);
        self.is_past_function &= !self.sections.in_code();
        name.clone_into(&mut self.last_label);
        self.is_in_table = true;
        self.outline.push_label(name, Origin { line, span, source: None });
    }

    /// The origin of code at this place, with the source line that is in force.
    pub fn origin(&self, line: u32, span: Span) -> Origin {
        Origin { line, span, source: self.location }
    }

    pub fn instruction(&mut self, code: &str, line: u32, span: Span) {
        self.data.close(&mut self.outline);
        self.sections.note_instruction();
        (self.is_past_function, self.is_in_table) = (false, false);
        let statement = Statement::instruction(code, self.origin(line, span));
        self.outline
            .statements
            .push(Statement { from_inline_asm: self.in_inline_asm, ..statement });
    }

    pub fn in_code(&self) -> bool {
        self.sections.in_code()
    }

    /// The bytes of an included file.
    pub fn bytes(&mut self, bytes: Vec<u8>, line: u32, span: Span) {
        self.data.add(Piece::Bytes(bytes), self.origin(line, span), false, &mut self.outline);
    }

    pub fn assign<'a>(&mut self, name: &str, value: Cursor<'a>) -> Result<(), Fault<'a>> {
        if matches!(self.region, Some(Region::KernelCode)) {
            self.note_setting(self.last_label.clone(), name, value);
            return Ok(());
        }
        let statement = self.outline.position();
        self.outline.symbols.define(name, value, statement)
    }

    /// Gives the symbols that count registers their values for the statement that comes next.
    pub fn count_registers<'t>(&mut self, text_of: impl Fn(Span) -> &'t str) {
        self.predefined.count(&mut self.outline, text_of);
    }

    /// Whether the assembler has a directive of this name, which is in lower case.
    pub fn directive<'a>(
        &mut self,
        name: &str,
        mut rest: Cursor<'a>,
        place: impl FnOnce() -> (u32, Span),
    ) -> Result<bool, Fault<'a>> {
        match name {
            ".loc" => {
                let (file, line) = (rest.word().parse(), rest.word().parse());
                let file = file.ok().and_then(|number| self.file_numbers.get(&number).copied());
                let line = line.ok().filter(|line| *line > 0);
                self.location = file.zip(line).map(|(file, line)| SourceLine { file, line });
            }
            ".file" => self.source_file(rest),
            ".set" | ".equ" | ".equiv" => {
                let symbol = rest.demangled_name();
                rest.expect(b',')?;
                if name == ".equiv" && self.outline.scope().defines(symbol) {
                    return Err((symbol, format!("`{symbol}` is defined already")));
                }
                // Nothing but other such lines uses the figures of a demangled function.
                if !symbol.contains('(') {
                    self.assign(symbol, rest)?;
                }
            }
            ".type" => {
                let symbol = rest.demangled_name();
                self.outline.symbols.declare(symbol);
                if rest.rest().contains("function") || rest.rest().contains("STT_FUNC") {
                    self.outline.declare(symbol);
                    self.location = None;
                }
            }
            ".size" => self.is_past_function = self.outline.ends_in_label(),
            ".globl" | ".global" | ".extern" | ".weak" | ".hidden" | ".protected" | ".comm"
            | ".lcomm" | ".amdgpu_lds" => {
                self.outline.symbols.declare(rest.name());
                while rest.eat(b',') {
                    self.outline.symbols.declare(rest.name());
                }
            }
            ".amdgcn_target" | ".amd_amdgpu_isa" => {
                let text = rest.quoted().ok_or_else(|| rest.expected("a target in quotes"))?;
                choose_system(text.contains("-amdhsa-"), &mut self.outline);
                match target_id(text) {
                    Some(id) => self.set_target(modern_target_id(id), text)?,
                    // The listing of a binary may have a processor that LLVM 22 lacks.
                    None if !self.outline.symbols.is_complete => {}
                    None => return Err((text, "expected a processor such as gfx90a here".into())),
                }
            }
            ".hsa_code_object_version" | ".hsa_code_object_isa" => {
                choose_system(false, &mut self.outline);
                if name == ".hsa_code_object_isa" && !rest.is_at_end() {
                    self.isa_version(rest)?;
                }
            }
            ".amdgpu_hsa_kernel" => {
                self.outline.declare(rest.name()).convention = Some(Convention::Kernel);
                choose_system(false, &mut self.outline);
                self.predefined.begin_kernel(&self.outline);
            }
            ".amdhsa_kernel" => {
                let kernel = rest.demangled_name();
                self.outline.declare(kernel).convention = Some(Convention::Kernel);
                self.region = Some(Region::Descriptor(kernel.into()));
            }
            ".amd_kernel_code_t" => {
                self.outline.declare(&self.last_label).convention = Some(Convention::Kernel);
                self.region = Some(Region::KernelCode);
            }
            _ if self.awaited_end() == Some(name) => self.region = None,
            _ if Sections::is_switch(name) => {
                self.data.close(&mut self.outline);
                self.is_in_table = false;
                self.sections.switch(name, rest, &self.outline)?;
            }
            _ => return self.other_directive(name, rest, place),
        }
        Ok(true)
    }

    fn other_directive<'a>(
        &mut self,
        name: &str,
        rest: Cursor<'a>,
        place: impl FnOnce() -> (u32, Span),
    ) -> Result<bool, Fault<'a>> {
        if let Some(Region::Descriptor(kernel)) = &self.region {
            // The listing of a binary has the metadata's figures there too.
            if self.outline.symbols.is_complete && !name.starts_with(".amdhsa_") {
                return Ok(false);
            }
            self.note_setting(kernel.clone(), name, rest);
        } else if data::is_directive(name) {
            let is_row = matches!(VOCABULARY.integers.get(name), Some(4 | 8));
            self.is_in_table &= is_row && !self.sections.in_debug_information();
            if !self.is_in_table && !self.sections.in_code() {
                return Ok(true);
            }
            let (line, span) = place();
            if self.is_in_table {
                let (tables, is_in_code) = (&mut self.outline.tables, self.sections.in_code());
                match tables.last_mut().filter(|last| last.label == self.last_label) {
                    Some(table) => table.rows.push(span),
                    None => tables.push(Table {
                        label: self.last_label.clone(),
                        is_in_code,
                        rows: vec![span],
                    }),
                }
            }
            if self.sections.in_code() {
                let origin = self.origin(line, span);
                for piece in data::pieces(name, rest, &self.outline)? {
                    self.data.add(piece, origin, self.is_past_function, &mut self.outline);
                }
            }
        } else if !VOCABULARY.is_passive(name) {
            let Some(metadata) = Region::metadata(name) else { return Ok(false) };
            self.region = Some(metadata);
        }
        Ok(true)
    }

    /// Settles what had to wait until every symbol and section had been seen.
    pub fn finish(mut self) -> (Outline, Vec<String>) {
        self.data.close(&mut self.outline);
        for Setting { kernel, key, expression, statement } in std::mem::take(&mut self.settings) {
            let value = self.value_at(statement, &expression).unwrap_or(expression);
            self.outline.declare(&kernel).stated.insert(key, value);
        }
        self.sections.arrange(&mut self.outline);
        (self.outline, self.source_files)
    }

    /// Sets the source line of the instructions that follow.
    pub fn locate(&mut self, path: &str, line: u32) {
        self.location = Some(SourceLine { file: self.file_index(path), line });
    }

    fn file_index(&mut self, path: &str) -> u32 {
        if let Some(index) = self.file_indexes.get(path) {
            return *index;
        }
        let index = self.source_files.len() as u32;
        self.source_files.push(path.into());
        self.file_indexes.insert(path.into(), index);
        index
    }

    fn value_at(&self, statement: u32, expression: &str) -> Option<String> {
        let mut cursor = Cursor::new(expression);
        let value = self.outline.symbols.at(statement).number(&mut cursor).ok()?;
        cursor.is_at_end().then(|| value.to_string())
    }

    /// The value is taken at once, since its symbols may be given others on the very next line.
    fn note_setting(&mut self, kernel: String, key: &str, value: Cursor<'_>) {
        let statement = self.outline.position();
        let expression = self.value_at(statement, value.rest());
        let expression = expression.unwrap_or_else(|| value.rest().into());
        self.settings.push(Setting { kernel, key: key.into(), expression, statement });
    }

    /// `.file 1 "folder" "name"`, where the folder may be missing.
    fn source_file(&mut self, mut rest: Cursor<'_>) {
        let (Ok(number), Some(first)) = (rest.word().parse(), rest.quoted()) else { return };
        let path = match rest.quoted() {
            Some(name) if name.starts_with('/') || matches!(first, "" | ".") => name.into(),
            Some(name) => format!("{first}/{name}"),
            None => first.into(),
        };
        let index = self.file_index(&path.replace(r"\\", r"\"));
        self.file_numbers.insert(number, index);
    }

    fn set_target<'a>(&mut self, id: String, written: &'a str) -> Result<(), Fault<'a>> {
        if let Some(first) = self.stated_target.as_ref().filter(|first| **first != id) {
            let message =
                format!("the file is for {first} above and for {id} here; make it two files");
            return Err((written, message));
        }
        self.predefined.set_target(&id, &mut self.outline);
        self.outline.target = Some(id.clone());
        self.stated_target = Some(id);
        Ok(())
    }

    /// `.hsa_code_object_isa 9, 0, 6, "AMD", "AMDGPU"`.
    fn isa_version<'a>(&mut self, mut rest: Cursor<'a>) -> Result<(), Fault<'a>> {
        let (written, scope) = (rest.rest(), self.outline.scope());
        let mut part = || scope.number(&mut rest).inspect(|_| _ = rest.eat(b','));
        let id = format!("gfx{}{}{:x}", part()?, part()?, part()?);
        self.set_target(id, written)
    }
}

/// Code object version 3 wrote `gfx906+xnack+sram-ecc`.
fn modern_target_id(id: &str) -> String {
    match id.split_once('+') {
        Some((processor, features)) if !id.contains(':') => {
            format!("{processor}{}", if features.contains("xnack") { ":xnack+" } else { "" })
        }
        _ => id.into(),
    }
}
