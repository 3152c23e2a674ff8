//! Assembly source: its labels, its instructions and what its directives say about them.

use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Fault};
use super::lines::Line;
use super::outline::{Kind, Outline, Statement};
use crate::isa::Target;
use crate::load::metadata::{Metadata, target_id};
use crate::program::{Convention, Origin, SourceLine, Span};

/// A run of lines that are not statements.
enum Region {
    /// The kernel descriptor of this kernel.
    Descriptor(String),
    /// The `key = value` lines that head a kernel in code object version 2.
    KernelCode,
    Metadata(String),
    /// Metadata of other kinds, up to this directive.
    Skipped(&'static str),
}

/// A directive of a kernel descriptor. It may use symbols that are defined further down.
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
    last_label: String,
    in_data_section: bool,
    in_inline_asm: bool,
    has_versions: bool,
}

impl Source {
    /// Takes a line that belongs to metadata, or that marks inline assembly.
    pub fn takes_whole(&mut self, line: Line<'_>) -> bool {
        match &mut self.region {
            Some(Region::Metadata(yaml)) if line.code != ".end_amdgpu_metadata" => {
                yaml.extend([line.indentation(), line.code, "\n"]);
            }
            Some(Region::Skipped(end)) if line.code != *end => {}
            Some(Region::Metadata(_) | Region::Skipped(_)) => {
                // The metadata only adds figures, so the code is worth reading without it.
                if let Some(Region::Metadata(yaml)) = self.region.take() {
                    let metadata: Metadata = serde_saphyr::from_str(&yaml).unwrap_or_default();
                    if self.outline.target.is_none() {
                        self.outline.target =
                            metadata.target.as_deref().and_then(target_id).map(Into::into);
                    }
                    metadata.declare_in(&mut self.outline.declarations);
                }
            }
            _ if !line.code.is_empty() => return false,
            _ => match line.whole.trim_ascii() {
                ";;#ASMSTART" => self.in_inline_asm = true,
                ";;#ASMEND" => self.in_inline_asm = false,
                _ => {}
            },
        }
        true
    }

    pub fn label(&mut self, name: &str, line: u32, span: Span) {
        name.clone_into(&mut self.last_label);
        self.outline.push_label(name, Origin { line, span, source: None });
    }

    /// The origin of code at this place, with the source line that is in force.
    pub fn origin(&self, line: u32, span: Span) -> Origin {
        Origin { line, span, source: self.location }
    }

    pub fn instruction(&mut self, code: &str, line: u32, span: Span) {
        let statement = Statement::instruction(code, self.origin(line, span));
        self.outline
            .statements
            .push(Statement { from_inline_asm: self.in_inline_asm, ..statement });
    }

    pub fn assign<'a>(&mut self, name: &str, value: Cursor<'a>) -> Result<(), Fault<'a>> {
        if matches!(self.region, Some(Region::KernelCode)) {
            self.note_setting(self.last_label.clone(), name, value);
            return Ok(());
        }
        let statement = self.outline.position();
        self.outline.symbols.define(name, value, statement)
    }

    /// `name` is in lower case. Directives that say nothing about the code are passed over.
    pub fn directive<'a>(
        &mut self,
        name: &str,
        mut rest: Cursor<'a>,
        place: impl FnOnce() -> (u32, Span),
    ) -> Result<(), Fault<'a>> {
        match name {
            ".loc" => {
                let (file, line) = (rest.word().parse(), rest.word().parse());
                let file = file.ok().and_then(|number| self.file_numbers.get(&number).copied());
                let line = line.ok().filter(|line| *line > 0);
                self.location = file.zip(line).map(|(file, line)| SourceLine { file, line });
            }
            ".file" => self.source_file(rest),
            ".set" | ".equ" | ".equiv" => {
                let symbol = rest.name();
                rest.expect(b',')?;
                self.assign(symbol, rest)?;
            }
            ".text" | ".hsatext" => self.in_data_section = false,
            ".data" | ".rodata" | ".bss" => self.in_data_section = true,
            ".section" => self.in_data_section = !rest.name().starts_with(".text"),
            ".type" => {
                let symbol = rest.name();
                if rest.rest().contains("function") || rest.rest().contains("STT_FUNC") {
                    self.outline.declare(symbol);
                    self.location = None;
                }
            }
            ".amdgcn_target" | ".amd_amdgpu_isa" => {
                let id = rest.quoted().and_then(target_id).map(modern_target_id);
                if !self.has_versions {
                    self.define_versions(id.as_deref());
                }
                self.outline.target = id.or(self.outline.target.take());
            }
            ".hsa_code_object_isa" if !rest.is_at_end() => self.isa_version(rest)?,
            ".amdgpu_hsa_kernel" | ".amdhsa_kernel" => {
                let kernel = rest.name();
                self.outline.declare(kernel).convention = Some(Convention::Kernel);
                self.region = (name == ".amdhsa_kernel").then(|| Region::Descriptor(kernel.into()));
            }
            ".amd_kernel_code_t" => {
                self.outline.declare(&self.last_label).convention = Some(Convention::Kernel);
                self.region = Some(Region::KernelCode);
            }
            ".end_amdhsa_kernel" | ".end_amd_kernel_code_t" => self.region = None,
            ".amdgpu_metadata" => self.region = Some(Region::Metadata(String::new())),
            ".amdgpu_pal_metadata" => self.skip_to(".end_amdgpu_pal_metadata"),
            ".amd_amdgpu_hsa_metadata" => self.skip_to(".end_amd_amdgpu_hsa_metadata"),
            ".amdgpu_code_object_metadata" => self.skip_to(".end_amdgpu_code_object_metadata"),
            ".amdgpu_runtime_metadata" => self.skip_to(".end_amdgpu_runtime_metadata"),
            _ => {
                let source = self.location;
                let origin = || {
                    let (line, span) = place();
                    Origin { line, span, source }
                };
                if let Some(Region::Descriptor(kernel)) = &self.region {
                    self.note_setting(kernel.clone(), name, rest);
                } else if !self.in_data_section && matches!(name, ".long" | ".int" | ".4byte") {
                    self.words(rest, origin());
                } else if !self.in_data_section
                    && let Some(kind) = self.layout(name, rest)
                {
                    self.outline.statements.push(Statement::new(kind, origin()));
                }
            }
        }
        Ok(())
    }

    /// Gives the kernel descriptors their values, now that every symbol has been seen.
    pub fn finish(mut self) -> (Outline, Vec<String>) {
        for Setting { kernel, key, expression, statement } in self.settings {
            let mut cursor = Cursor::new(&expression);
            let value = self.outline.symbols.at(statement).number(&mut cursor);
            let value = value.ok().filter(|_| cursor.is_at_end()).map(|number| number.to_string());
            self.outline.declare(&kernel).stated.insert(key, value.unwrap_or(expression));
        }
        (self.outline, self.source_files)
    }

    /// Sets the source line of the instructions that follow.
    pub fn locate(&mut self, path: &str, line: u32) {
        self.location = Some(SourceLine { file: self.file_index(path), line });
    }

    /// Defines the symbols by which a source asks which processor it is being assembled for.
    pub fn define_versions(&mut self, target: Option<&str>) {
        const NAMES: [[&str; 2]; 3] = [
            [".amdgcn.gfx_generation_number", ".option.machine_version_major"],
            [".amdgcn.gfx_generation_minor", ".option.machine_version_minor"],
            [".amdgcn.gfx_generation_stepping", ".option.machine_version_stepping"],
        ];
        let target = target.and_then(|id| Target::parse(id).ok());
        let Some(digits) = target.and_then(|it| it.processor.name.strip_prefix("gfx")) else {
            return;
        };
        let (major, rest) = digits.split_at(digits.len() - 2);
        let values = [major.into(), rest[..1].into(), format!("0x{}", &rest[1..])];
        for (names, value) in NAMES.iter().zip(&values) {
            self.has_versions =
                names.iter().all(|name| self.assign(name, Cursor::new(value)).is_ok());
        }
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

    /// Each value of a `.long`.
    fn words(&mut self, mut values: Cursor<'_>, origin: Origin) {
        while let Ok(value) = self.outline.symbols.at(self.outline.position()).evaluate(&mut values)
        {
            let kind = value.map_or(Kind::Data(4), |word| Kind::Word(word as u32));
            self.outline.statements.push(Statement::new(kind, origin));
            values.eat(b',');
        }
    }

    fn skip_to(&mut self, end: &'static str) {
        self.region = Some(Region::Skipped(end));
    }

    fn note_setting(&mut self, kernel: String, key: &str, value: Cursor<'_>) {
        let (expression, statement) = (value.rest().into(), self.outline.position());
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

    /// `.hsa_code_object_isa 9, 0, 6, "AMD", "AMDGPU"`.
    fn isa_version<'a>(&mut self, mut rest: Cursor<'a>) -> Result<(), Fault<'a>> {
        let scope = self.outline.symbols.at(self.outline.position());
        let mut part = || scope.number(&mut rest).inspect(|_| _ = rest.eat(b','));
        self.outline.target = Some(format!("gfx{}{}{:x}", part()?, part()?, part()?));
        Ok(())
    }

    /// What a directive adds to a section of code.
    fn layout(&self, name: &str, mut rest: Cursor<'_>) -> Option<Kind> {
        let count = rest.rest().split(',').count() as u32;
        let scope = self.outline.symbols.at(self.outline.position());
        let mut number = || {
            let value = scope.number(&mut rest).ok();
            rest.eat(b',');
            value.and_then(|value| u32::try_from(value).ok())
        };
        Some(match name {
            ".byte" => Kind::Data(count),
            ".short" | ".2byte" => Kind::Data(count.saturating_mul(2)),
            ".quad" | ".8byte" => Kind::Data(count.saturating_mul(8)),
            ".fill" => Kind::Fill(number()?.checked_mul(number().unwrap_or(1))?),
            ".zero" | ".space" | ".skip" => Kind::Fill(number()?),
            ".p2align" | ".p2alignl" => Kind::Align(1_u32.checked_shl(number()?)?),
            ".align" | ".balign" | ".balignl" => Kind::Align(number()?),
            _ => return None,
        })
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
