//! Runs of lines that describe kernels and hold no code: descriptors and metadata.

use crate::isa::Mnemonic;
use crate::load::assembly::outline::Outline;
use crate::load::metadata::{Metadata, target_id};
use crate::syntax::assembly::cursor::leading_word;

pub(super) enum Region {
    /// The kernel descriptor of this kernel.
    Descriptor(String),
    /// The `key = value` lines that head a kernel in code object version 2.
    KernelCode,
    Metadata(String),
    /// Metadata of other kinds, up to this directive.
    Skipped(&'static str),
    /// What Compiler Explorer leaves of the metadata when it hides directives.
    Remnant,
}

impl Region {
    /// The metadata that this directive begins.
    pub fn metadata(directive: &str) -> Option<Self> {
        const OTHER_ENDS: [&str; 4] = [
            ".end_amdgpu_pal_metadata",
            ".end_amd_amdgpu_hsa_metadata",
            ".end_amdgpu_code_object_metadata",
            ".end_amdgpu_runtime_metadata",
        ];
        if directive == ".amdgpu_metadata" {
            return Some(Self::Metadata(String::new()));
        }
        let is_end = |end: &&str| end.strip_prefix(".end_") == directive.strip_prefix('.');
        OTHER_ENDS.into_iter().find(is_end).map(Self::Skipped)
    }

    pub fn begins_remnant(code: &str) -> bool {
        matches!(code, "---" | "amdhsa.kernels:" | "amdpal.pipelines:")
    }

    pub fn end(&self) -> &'static str {
        match self {
            Self::Descriptor(_) => ".end_amdhsa_kernel",
            Self::KernelCode => ".end_amd_kernel_code_t",
            Self::Metadata(_) => ".end_amdgpu_metadata",
            Self::Skipped(end) => end,
            Self::Remnant => "...",
        }
    }

    /// Whether its lines are YAML and not statements.
    pub fn is_metadata(&self) -> bool {
        !matches!(self, Self::Descriptor(_) | Self::KernelCode)
    }

    /// Whether a line shows that the metadata should have ended before it.
    pub fn is_interrupted_by(&self, code: &str) -> bool {
        let word = leading_word(code);
        let is_key = code[word.len()..].starts_with(':');
        match self {
            // It need not have an end, so only what is surely metadata counts as such.
            Self::Remnant if is_key => !word.starts_with("amd") && !word.starts_with('.'),
            Self::Remnant => !code.is_empty() && !code.starts_with('-'),
            _ => !is_key && (Mnemonic::named(word).is_some() || Self::metadata(word).is_some()),
        }
    }

    /// Takes one line of metadata.
    pub fn take(&mut self, indentation: &str, code: &str, outline: &mut Outline) {
        match self {
            Self::Metadata(yaml) => yaml.extend([indentation, code, "\n"]),
            Self::Remnant if code.starts_with("amdhsa.target:") && outline.target.is_none() => {
                outline.target = target_id(code.trim_end_matches('\'')).map(Into::into);
            }
            _ => {}
        }
    }

    pub fn close(self, outline: &mut Outline) {
        if let Self::Metadata(yaml) = self {
            // The metadata only adds figures, so the code is worth reading without it.
            let metadata: Metadata = serde_saphyr::from_str(&yaml).unwrap_or_default();
            if outline.target.is_none() {
                outline.target = metadata.target.as_deref().and_then(target_id).map(Into::into);
            }
            metadata.declare_in(&mut outline.declarations);
        }
    }
}
