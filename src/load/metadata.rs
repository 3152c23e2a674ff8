//! A code object's metadata, which is YAML in assembly and MessagePack in a binary.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::assembly::Declaration;
use crate::flow::Convention;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Metadata {
    #[serde(rename = "amdhsa.kernels")]
    kernels: Vec<Kernel>,
    #[serde(rename = "amdhsa.target")]
    pub target: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Kernel {
    #[serde(rename = ".symbol")]
    descriptor: String,
    #[serde(rename = ".args")]
    arguments: Vec<Argument>,
    #[serde(rename = ".reqd_workgroup_size")]
    required_workgroup_size: Option<[u64; 3]>,
    #[serde(rename = ".max_flat_workgroup_size")]
    max_flat_workgroup_size: Option<u64>,
    #[serde(rename = ".kernarg_segment_size")]
    kernarg_segment_size: Option<u64>,
    #[serde(rename = ".group_segment_fixed_size")]
    group_segment_fixed_size: Option<u64>,
    #[serde(rename = ".private_segment_fixed_size")]
    private_segment_fixed_size: Option<u64>,
    #[serde(rename = ".sgpr_count")]
    sgpr_count: Option<u64>,
    #[serde(rename = ".vgpr_count")]
    vgpr_count: Option<u64>,
    #[serde(rename = ".agpr_count")]
    agpr_count: Option<u64>,
    #[serde(rename = ".wavefront_size")]
    wavefront_size: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Argument {
    #[serde(rename = ".offset")]
    offset: u64,
    #[serde(rename = ".size")]
    size: u64,
    #[serde(rename = ".value_kind")]
    kind: String,
}

impl Metadata {
    /// Declares each kernel, stating its figures under their own keys. `.explicit_args_end` and
    /// `.hidden_args_end` are ours: the offsets at which those two kinds of argument end. So is
    /// `.hidden_group_size`, the offset of the argument that has the workgroup's size.
    pub fn declare_in(self, declarations: &mut FxHashMap<String, Declaration>) {
        for kernel in self.kernels {
            let end = |hidden: bool| {
                let arguments = kernel.arguments.iter();
                let of_kind = arguments.filter(|each| each.kind.starts_with("hidden_") == hidden);
                of_kind.map(|each| each.offset.saturating_add(each.size)).max()
            };
            let size = kernel.arguments.iter().find(|each| each.kind == "hidden_group_size_x");
            let figures = [
                (".max_flat_workgroup_size", kernel.max_flat_workgroup_size),
                (".kernarg_segment_size", kernel.kernarg_segment_size),
                (".group_segment_fixed_size", kernel.group_segment_fixed_size),
                (".private_segment_fixed_size", kernel.private_segment_fixed_size),
                (".sgpr_count", kernel.sgpr_count),
                (".vgpr_count", kernel.vgpr_count),
                (".agpr_count", kernel.agpr_count),
                (".wavefront_size", kernel.wavefront_size),
                (".explicit_args_end", end(false)),
                (".hidden_args_end", end(true)),
                (".hidden_group_size", size.map(|argument| argument.offset)),
            ];
            let declaration =
                declarations.entry(kernel.descriptor.trim_end_matches(".kd").into()).or_default();
            declaration.convention = Some(Convention::Kernel);
            let known =
                figures.iter().filter_map(|(key, value)| Some((*key, (*value)?.to_string())));
            let sizes = kernel.required_workgroup_size;
            let required = sizes.map(|sizes| (".reqd_workgroup_size", sizes.iter().join(",")));
            declaration
                .stated
                .extend(known.chain(required).map(|(key, value)| (key.into(), value)));
        }
    }
}

/// The `gfx90a:xnack+` of `amdgcn-amd-amdhsa--gfx90a:xnack+`.
pub(super) fn target_id(with_triple: &str) -> Option<&str> {
    with_triple.find("gfx").map(|start| &with_triple[start..]).or_else(|| architecture(with_triple))
}

/// The first part of a triple such as `amdgpu12.00-amd-amdhsa`, which names a processor by itself.
pub(super) fn architecture(triple: &str) -> Option<&str> {
    let first = triple.trim_start_matches(['"', ' ']).split('-').next()?;
    first.strip_prefix("amdgpu")?.starts_with(|it: char| it.is_ascii_digit()).then_some(first)
}
