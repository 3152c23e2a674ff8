//! What limits a kernel's waves, and what would gain one.

use std::fmt;

use super::words::{counted, listed};
use crate::isa::Feature;
use crate::model::occupancy::{Arguments, Bounds, Limit, Occupancy, waves_by_vgprs};

/// `4`, or `4 to 5`.
impl fmt::Display for Bounds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { min, max } if min == max => write!(out, "{min}"),
            Self { min, max } => write!(out, "{min} to {max}"),
        }
    }
}

fn name(limit: Limit) -> &'static str {
    match limit {
        Limit::Hardware => "the hardware",
        Limit::WorkgroupSize => "the workgroup size",
        Limit::Lds => "LDS",
        Limit::Vgprs => "VGPRs",
        Limit::Agprs => "AGPRs",
        Limit::Sgprs => "SGPRs",
    }
}

/// `4 to 5 waves per SIMD, limited by VGPRs`.
pub(crate) fn headline(occupancy: &Occupancy) -> String {
    let (waves, usage) = (occupancy.waves(), &occupancy.usage);
    let count = match waves.min == waves.max {
        _ if usage.is_partial() => format!("at most {}", counted(waves.max, "wave")),
        true => counted(waves.max, "wave"),
        false => format!("{waves} waves"),
    };
    match occupancy.binding().next() {
        Some(Limit::Hardware) => format!("{count} per SIMD, of {} possible", waves.max),
        _ => format!("{count} per SIMD, limited by {}", listed(occupancy.binding().map(name))),
    }
}

/// For each resource, how much the kernel takes and how many waves that allows.
pub(crate) fn resources(occupancy: &Occupancy) -> Vec<(Limit, String, u32)> {
    let (usage, target) = (&occupancy.usage, &occupancy.target);
    let amount = |limit| match limit {
        Limit::Hardware => None,
        Limit::WorkgroupSize => Some(format!("workgroups of {}", usage.workgroup)),
        Limit::Lds => Some(format!("{} of LDS", counted(usage.lds, "byte"))),
        Limit::Vgprs if usage.agprs > 0 && target.has(Feature::Gfx90aInsts) => {
            Some(format!("{} + {}", counted(usage.vgprs, "VGPR"), counted(usage.agprs, "AGPR")))
        }
        Limit::Vgprs if is_padded(occupancy) => {
            Some(format!("{} ({} reserved)", counted(usage.vgprs, "VGPR"), usage.reserved_vgprs))
        }
        Limit::Vgprs => Some(counted(usage.vgprs, "VGPR")),
        Limit::Agprs => Some(counted(usage.agprs, "AGPR")),
        Limit::Sgprs => Some(counted(usage.sgprs, "SGPR")),
    };
    occupancy.limits().filter_map(|(limit, waves)| Some((limit, amount(limit)?, waves))).collect()
}

/// Everything else that is worth knowing, the most useful first.
pub(crate) fn sentences(occupancy: &Occupancy) -> Vec<String> {
    let (usage, lds) = (&occupancy.usage, occupancy.target.compute_unit().lds);
    let notes = [
        usage.has_unsized_lds.then(|| {
            "This is an upper bound: the code uses LDS but declares none, so its launch sets the \
             size. --lds supplies it."
                .into()
        }),
        usage.has_uncounted_callees.then(|| {
            "This is an upper bound: the registers were counted in this function, and what it \
             calls may use more."
                .into()
        }),
        (usage.lds > lds).then(|| {
            format!("A compute unit has only {lds} bytes of LDS, so this cannot be launched.")
        }),
        gain(occupancy),
        is_padded(occupancy).then(|| {
            "The descriptor reserves more VGPRs than the code uses. LLVM does that when LDS or a \
             waves-per-EU request allows no more waves anyway."
                .into()
        }),
        usage.ignored_workgroup.map(|sizes| {
            format!("The workgroup size of {sizes} is not valid, so the default applies.")
        }),
        request(occupancy),
        usage.arguments.map(arguments),
    ];
    notes.into_iter().flatten().collect()
}

fn is_padded(Occupancy { usage, target }: &Occupancy) -> bool {
    waves_by_vgprs(usage.vector_file(target), target)
        < waves_by_vgprs(usage.vectors_needed(target), target)
}

fn gain(occupancy: &Occupancy) -> Option<String> {
    let (usage, target) = (&occupancy.usage, &occupancy.target);
    let next = occupancy.waves().max + 1;
    let saving = |limit| {
        let budget = occupancy.budget(limit, next)?;
        let (present, what) = match limit {
            Limit::Lds => (usage.lds, "bytes of LDS"),
            Limit::Sgprs => (usage.sgprs, "SGPRs"),
            Limit::Agprs => (usage.agprs, "AGPRs"),
            _ if usage.vectors_needed(target) > usage.vgprs => {
                (usage.vectors_needed(target), "VGPRs and AGPRs together")
            }
            _ => (usage.vgprs, "VGPRs"),
        };
        Some(match present.checked_sub(budget) {
            Some(fewer @ 1..) => format!("at most {budget} {what} ({fewer} fewer)"),
            _ => format!("at most {budget} {what} reserved"),
        })
    };
    let savings: Vec<_> = occupancy.binding().map(saving).collect::<Option<_>>()?;
    Some(format!("One more wave would fit with {}.", listed(savings)))
}

fn request(occupancy: &Occupancy) -> Option<String> {
    let (asked, range) = (occupancy.usage.requested_waves?, occupancy.waves_per_eu());
    Some(match occupancy.valid_request() {
        Some(_) if asked == range => format!("The request for {asked} waves per EU stands."),
        Some(_) => format!(
            "The request for {asked} waves per EU becomes {range}, as LDS and the workgroup size \
             allow no more."
        ),
        None => format!(
            "The request for {asked} waves per EU is not valid here, so LLVM ignores it and \
             compiles for {range}."
        ),
    })
}

fn arguments(Arguments { total, explicit, implicit }: Arguments) -> String {
    let parts = explicit.zip(implicit);
    let parts =
        parts.map(|(explicit, implicit)| format!(": {explicit} explicit, {implicit} implicit"));
    format!("The kernel arguments take {}{}.", counted(total, "byte"), parts.unwrap_or_default())
}
