//! One statement as an instruction, and back. Each notation has a folder; nothing here knows of
//! files, functions or the statements around.

pub(crate) mod assembly;
pub(crate) mod mir;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use self::text::Fault;
use self::text::replaced;
use crate::ir::{Instruction, Patch, Syntax, Synthetic};
use crate::isa::Target;

/// An inserted instruction, as LLVM 22 would print it.
pub(crate) fn spell(synthetic: Synthetic, syntax: Syntax, target: &Target) -> String {
    match syntax {
        Syntax::Mir => mir::spell(synthetic, target),
        Syntax::Assembly => assembly::spell(synthetic, target),
    }
}

/// The text of an instruction with one operand changed, and the rest as the user wrote it.
pub(crate) fn patched(
    text: &str,
    syntax: Syntax,
    instruction: &Instruction,
    patch: Patch,
    target: &Target,
) -> String {
    match syntax {
        Syntax::Mir => mir::patched(text, instruction, patch),
        Syntax::Assembly => assembly::patched(text, instruction, patch, target),
    }
}
