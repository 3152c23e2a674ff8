//! The symbols that the assembler defines by itself: the processor's version, and how many
//! registers the code has used so far. They have one set of names for HSA and another elsewhere.

use crate::ir::Span;
use crate::isa::{Feature, File, Register, Target};
use crate::load::assembly::outline::Outline;
use crate::syntax::assembly::cursor::Cursor;
use crate::syntax::assembly::operands::Operands;
use crate::syntax::assembly::vocabulary::VOCABULARY;

const NEXT_FREE: [&str; 2] = [".amdgcn.next_free_sgpr", ".amdgcn.next_free_vgpr"];
const KERNEL_COUNTS: [&str; 3] = [".kernel.sgpr_count", ".kernel.vgpr_count", ".kernel.agpr_count"];

/// Whether a text may ask how many registers are in use, which is costly to keep track of.
pub(in crate::load::assembly) fn mentions_counts(text: &str) -> bool {
    let has = |part| memchr::memmem::find(text.as_bytes(), part).is_some();
    has(b".amdgcn.next_free_".as_slice()) || has(b".kernel.")
}

/// Most sources do not say which system they are for, so both sets of names have values. This
/// chooses the set that `.ifdef` sees.
pub(super) fn choose_system(is_hsa: bool, outline: &mut Outline) {
    outline.symbols.hide(match is_hsa {
        true => VOCABULARY.other_version.iter().chain(&KERNEL_COUNTS).copied().collect(),
        false => VOCABULARY.hsa_version.iter().chain(&NEXT_FREE).copied().collect(),
    });
}

#[derive(Default)]
pub(super) struct Predefined {
    target: Option<Target>,
    /// The statements before this one have been counted.
    counted: u32,
    /// The SGPRs, VGPRs and AGPRs of the current kernel.
    in_kernel: [i64; 3],
}

impl Predefined {
    pub fn new(outline: &mut Outline) -> Self {
        for (name, value) in &VOCABULARY.constants {
            outline.symbols.predefine(name, *value, 0);
        }
        for name in NEXT_FREE.iter().chain(&KERNEL_COUNTS) {
            outline.symbols.predefine(name, 0, 0);
        }
        VOCABULARY.driver_symbols.iter().for_each(|name| outline.symbols.declare(name));
        choose_system(true, outline);
        Self::default()
    }

    /// The first target holds: that of `--target`, or else the file's.
    pub fn set_target(&mut self, id: &str, outline: &mut Outline) {
        let (None, Ok(target)) = (self.target, Target::parse(id)) else { return };
        self.target = Some(target);
        let name = target.processor.name;
        let name = VOCABULARY.generic_versions.get(name).unwrap_or(&name);
        let Some(digits) = name.strip_prefix("gfx") else { return };
        let (major, rest) = digits.split_at(digits.len() - 2);
        let parts = [(major, 10), (&rest[..1], 16), (&rest[1..], 16)];
        let values = parts.map(|(digits, radix)| i64::from_str_radix(digits, radix).unwrap_or(0));
        let names = VOCABULARY.hsa_version.iter().chain(&VOCABULARY.other_version);
        for (name, value) in names.zip(values.iter().cycle()) {
            outline.symbols.predefine(name, *value, 0);
        }
    }

    pub fn begin_kernel(&mut self, outline: &Outline) {
        (self.counted, self.in_kernel) = (outline.position(), [0; 3]);
    }

    /// Brings the counts up to date. `text_of` gives the text of a statement.
    pub fn count<'t>(&mut self, outline: &mut Outline, text_of: impl Fn(Span) -> &'t str) {
        let mut used = [0; 3];
        for (at, statement) in (self.counted..).zip(&outline.statements[self.counted as usize..]) {
            let mut cursor = Cursor::new(text_of(statement.origin.span));
            let mut operands = Operands::default();
            while statement.is_instruction()
                && !cursor.word().is_empty()
                && operands.read(&mut cursor, outline.symbols.at(at)).is_ok()
            {
                while cursor.eat(b':') {}
            }
            let registers = operands.arguments.iter().flat_map(|each| operands.registers(each));
            for register in registers.flat_map(|register| register.dwords()) {
                if let Some(file) = counted_file(register) {
                    used[file] = used[file].max(i64::from(register.number()) + 1);
                }
            }
        }
        self.counted = outline.position();
        for (name, used) in NEXT_FREE.iter().zip(used) {
            let before = outline.scope().number(&mut Cursor::new(name)).unwrap_or(0);
            outline.symbols.predefine(name, used.max(before), self.counted);
        }
        self.in_kernel = std::array::from_fn(|file| self.in_kernel[file].max(used[file]));
        let [sgprs, vgprs, agprs] = self.in_kernel;
        let is_one_file = self.target.is_some_and(|target| target.has(Feature::Gfx90aInsts));
        let vectors =
            if is_one_file && agprs > 0 { (vgprs + 3) / 4 * 4 + agprs } else { vgprs.max(agprs) };
        for (name, value) in KERNEL_COUNTS.iter().zip([sgprs, vectors, agprs]) {
            outline.symbols.predefine(name, value, self.counted);
        }
    }
}

fn counted_file(register: Register) -> Option<usize> {
    match register.file() {
        File::Scalar if register.is_sgpr() => Some(0),
        File::Vgpr => Some(1),
        File::Agpr => Some(2),
        _ => None,
    }
}
