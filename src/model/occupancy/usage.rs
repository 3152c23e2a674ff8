//! What a kernel takes of a compute unit: as the user says, else as its file states, else as its
//! code shows.

use itertools::Itertools;
use serde::Serialize;

use crate::flow::{Attributes, Convention, Function};
use crate::isa::{Feature, File, Generation, Register, Target, Trait};

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Bounds {
    pub min: u32,
    pub max: u32,
}

const LARGEST_WORKGROUP: u32 = 1024;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overrides {
    pub vgprs: Option<u32>,
    pub agprs: Option<u32>,
    pub sgprs: Option<u32>,
    /// LDS that the launch adds to what the kernel declares.
    pub launch_lds: Option<u32>,
    pub workgroup: Option<Bounds>,
    /// The least, and the most if that is asked for too.
    pub waves_per_eu: Option<(u32, Option<u32>)>,
}

impl Overrides {
    /// With what a launch of workgroups of this many waves settles, unless it is given already.
    pub fn launched(self, waves: u32, lds: u32, target: &Target) -> Self {
        let threads = waves.saturating_mul(target.wave.lanes());
        let workgroup = self.workgroup.or(Some(Bounds { min: threads, max: threads }));
        Self { launch_lds: Some(lds), workgroup, ..self }
    }
}

/// The kernel-argument segment, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Arguments {
    pub total: u32,
    /// `None` where the file gives only the total.
    pub explicit: Option<u32>,
    pub implicit: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Usage {
    pub vgprs: u32,
    pub agprs: u32,
    /// With VCC and the other reserved ones.
    pub sgprs: u32,
    /// Bytes for each workgroup.
    pub lds: u32,
    /// Threads.
    pub workgroup: Bounds,
    /// A stated range of workgroup sizes that is not valid.
    pub ignored_workgroup: Option<Bounds>,
    pub requested_waves: Option<Bounds>,
    pub arguments: Option<Arguments>,
    /// The code uses LDS, and nothing says how much.
    pub has_unsized_lds: bool,
    /// The registers were counted in the code, which calls functions that may use more.
    pub has_uncounted_callees: bool,
    /// What the descriptor reserves of the vector file. LLVM pads it where LDS or a request
    /// allows fewer waves than the registers would.
    pub reserved_vgprs: u32,
}

/// One more than the highest number that the code names in a file of registers.
pub(crate) fn registers_named(function: &Function, file: File) -> u32 {
    let is_numbered = |register: &Register| register.is_vector() || register.is_sgpr();
    (function.instructions.iter().flat_map(|each| &each.operands))
        .map(|operand| operand.register)
        .filter(|register| register.file() == file && is_numbered(register))
        .filter_map(|register| register.dwords().next_back())
        .map(|last| u32::from(last.number()) + 1)
        .max()
        .unwrap_or(0)
}

impl Usage {
    pub fn of(function: &Function, overrides: Overrides) -> Self {
        let (stated, target) = (Stated(function), &function.target);
        let agprs = stated.number(&[".agpr_count"]);
        let agprs = agprs.unwrap_or_else(|| registers_named(function, File::Agpr));
        let reserved = stated.number(&[".amdhsa_next_free_vgpr", "workitem_vgpr_count"]);
        let in_file = stated.number(&[".vgpr_count"]).or(reserved);
        let named = || registers_named(function, File::Vgpr);
        // A file states the two kinds as one number: their sum, or on gfx908 the greater.
        let vgprs = match in_file {
            Some(both) if target.has(Feature::Gfx90aInsts) => both.saturating_sub(agprs),
            Some(greater) if greater > agprs => greater,
            _ => named(),
        };
        let declared_lds = stated.number(&[
            ".amdhsa_group_segment_fixed_size",
            ".group_segment_fixed_size",
            "workgroup_group_segment_byte_size",
            "ldsSize",
            "amdgpu-lds-size",
        ]);
        let lds = declared_lds.unwrap_or(0).saturating_add(overrides.launch_lds.unwrap_or(0));
        let given_lds = stated.number(&[Attributes::GIVEN_LDS]);
        let is_lds_given = given_lds.or(overrides.launch_lds).is_some();
        let workgroup = overrides.workgroup.or_else(|| stated.workgroup());
        let is_valid =
            |sizes: &Bounds| sizes.min > 0 && (sizes.min..=LARGEST_WORKGROUP).contains(&sizes.max);
        let request = overrides.waves_per_eu.or_else(|| stated.pair("amdgpu-waves-per-eu"));
        let keeps_registers = overrides.vgprs.or(overrides.agprs).is_none();
        Self {
            vgprs: overrides.vgprs.unwrap_or(vgprs),
            agprs: overrides.agprs.unwrap_or(agprs),
            sgprs: overrides.sgprs.unwrap_or_else(|| stated.sgprs()),
            lds: given_lds.unwrap_or(lds),
            workgroup: workgroup.filter(is_valid).unwrap_or_else(|| default_workgroup(function)),
            ignored_workgroup: workgroup.filter(|sizes| !is_valid(sizes)),
            requested_waves: request
                .map(|(min, max)| Bounds { min, max: max.unwrap_or(target.processor.max_waves) }),
            arguments: stated.arguments(),
            has_unsized_lds: lds == 0 && !is_lds_given && uses_lds(function),
            has_uncounted_callees: function.attributes.has_calls
                && in_file.or(overrides.vgprs).is_none(),
            reserved_vgprs: reserved.filter(|_| keeps_registers && agprs == 0).unwrap_or(0),
        }
    }

    /// Whether the kernel may take more than this, so that fewer waves fit.
    pub fn is_partial(&self) -> bool {
        self.has_unsized_lds || self.has_uncounted_callees
    }

    /// What the code needs of the VGPR file. From gfx90a on, the AGPRs follow the VGPRs in it.
    pub fn vectors_needed(&self, target: &Target) -> u32 {
        match self.agprs {
            1.. if target.has(Feature::Gfx90aInsts) => {
                self.vgprs.div_ceil(4).saturating_mul(4).saturating_add(self.agprs)
            }
            _ => self.vgprs,
        }
    }

    /// What a wave is given of it.
    pub fn vector_file(&self, target: &Target) -> u32 {
        self.vectors_needed(target).max(self.reserved_vgprs)
    }
}

fn default_workgroup(function: &Function) -> Bounds {
    let is_graphics = function.attributes.convention == Convention::GraphicsShader;
    Bounds {
        min: 1,
        max: if is_graphics { function.target.wave.lanes() } else { LARGEST_WORKGROUP },
    }
}

/// Permutes and swizzles use the LDS unit, but none of its memory.
fn uses_lds(function: &Function) -> bool {
    function.instructions.iter().any(|each| {
        each.is(Trait::LdsDma)
            || (each.is(Trait::Ds) && each.is(Trait::Load | Trait::Store) && !each.is(Trait::Gds))
    })
}

/// Descriptors, metadata and MIR each have their own names for the same figures.
struct Stated<'f>(&'f Function);

impl Stated<'_> {
    fn numbers(&self, key: &str) -> Option<Vec<u32>> {
        self.0.attributes.get(key)?.split(',').map(|each| each.trim().parse().ok()).collect()
    }

    fn number(&self, keys: &[&str]) -> Option<u32> {
        keys.iter().find_map(|key| self.numbers(key)?.first().copied())
    }

    fn pair(&self, key: &str) -> Option<(u32, Option<u32>)> {
        let numbers = self.numbers(key)?;
        Some((*numbers.first()?, numbers.get(1).copied()))
    }

    fn workgroup(&self) -> Option<Bounds> {
        let required = self.numbers(".reqd_workgroup_size").map(|sides| {
            let size = sides.into_iter().fold(1, u32::saturating_mul);
            (size, size)
        });
        let (min, max) = required
            .or_else(|| self.numbers("amdgpu-flat-work-group-size")?.into_iter().collect_tuple())
            .or_else(|| Some((1, self.number(&[".max_flat_workgroup_size"])?)))?;
        Some(Bounds { min, max })
    }

    fn sgprs(&self) -> u32 {
        let (function, target) = (self.0, &self.0.target);
        if let Some(total) = self.number(&[".sgpr_count", "wavefront_sgpr_count"]) {
            return total;
        }
        let numbered = self.number(&[".amdhsa_next_free_sgpr"]);
        let reserves = |directive, register| match self.number(&[directive]) {
            Some(switch) => switch != 0,
            None if numbered.is_some() => true,
            None => (function.instructions.iter().flat_map(|each| &each.operands))
                .any(|operand| operand.register.overlaps(register)),
        };
        // These lie above the numbered ones in this order, so each reserves those before it.
        let scratch = reserves(".amdhsa_reserve_flat_scratch", Register::FLAT_SCRATCH);
        let reserved = match target.generation() {
            Generation::Gfx8 | Generation::Gfx9 if scratch || target.has(Feature::Gfx940Insts) => 6,
            Generation::Gfx8 | Generation::Gfx9 if target.has(Feature::Xnack) => 4,
            Generation::Gfx7 if scratch => 4,
            _ => 2 * u32::from(reserves(".amdhsa_reserve_vcc", Register::VCC)),
        };
        numbered.unwrap_or_else(|| registers_named(function, File::Scalar)).saturating_add(reserved)
    }

    fn arguments(&self) -> Option<Arguments> {
        /// From code object version 5 on.
        const IMPLICIT_BYTES: u32 = 256;
        if self.0.attributes.convention != Convention::Kernel {
            return None;
        }
        let implicit_start = |explicit: u32| explicit.checked_next_multiple_of(8);
        let total = self.number(&[
            ".kernarg_segment_size",
            ".amdhsa_kernarg_size",
            "kernarg_segment_byte_size",
        ]);
        if let Some(total) = total {
            let explicit = (self.number(&[".explicit_args_end"]))
                .or_else(|| self.number(&[".hidden_args_end"]).map(|_| 0));
            let implicit = explicit.and_then(implicit_start).map(|at| total.saturating_sub(at));
            return Some(Arguments { total, explicit, implicit });
        }
        let explicit = self.number(&["explicitKernArgSize"])?;
        let implicit = match self.0.attributes.get("amdgpu-no-implicitarg-ptr") {
            Some(_) => 0,
            None => self.number(&["amdgpu-implicitarg-num-bytes"]).unwrap_or(IMPLICIT_BYTES),
        };
        let end = match implicit {
            0 => explicit,
            _ => implicit_start(explicit)?.checked_add(implicit)?,
        };
        let total = end.checked_next_multiple_of(4)?;
        Some(Arguments { total, explicit: Some(explicit), implicit: Some(implicit) })
    }
}
