//! The waves that fit, for each kernel of a file.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::Report;
use crate::explain::occupancy::{headline, resources, sentences};
use crate::explain::text::{bold, heading};
use crate::explain::words::counted;
use crate::flow::{Function, demangled};
use crate::model::occupancy::{Arguments, Bounds, Limit, Occupancy};

#[derive(Debug, Serialize)]
struct LimitReport {
    limit: Limit,
    waves: u32,
    /// The most of this resource that would allow one more wave than the kernel has.
    most_for_next_wave: Option<u32>,
}

#[derive(Debug, Serialize)]
struct LdsReport {
    waves: u32,
    bytes: u32,
}

#[derive(Debug, Serialize)]
struct KernelReport {
    function: String,
    target: String,
    waves_per_simd: Bounds,
    upper_bound: bool,
    limited_by: Limit,
    waves_per_eu: Bounds,
    vgprs: u32,
    agprs: u32,
    sgprs: u32,
    lds: u32,
    workgroup_size: Bounds,
    kernel_arguments: Option<Arguments>,
    limits: Vec<LimitReport>,
    most_lds: Vec<LdsReport>,
    #[serde(skip)]
    occupancy: Occupancy,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct OccupancyReport {
    kernels: Vec<KernelReport>,
}

impl OccupancyReport {
    pub fn of(function: &Function, occupancy: Occupancy) -> Self {
        let (usage, waves) = (&occupancy.usage, occupancy.waves());
        let limit = |(limit, allowed)| LimitReport {
            limit,
            waves: allowed,
            most_for_next_wave: occupancy.budget(limit, waves.max + 1),
        };
        let kernel = KernelReport {
            function: demangled(&function.name).into(),
            target: function.target.to_string(),
            waves_per_simd: waves,
            upper_bound: usage.is_partial(),
            limited_by: occupancy.binding().next().unwrap_or(Limit::Hardware),
            waves_per_eu: occupancy.waves_per_eu(),
            vgprs: usage.vgprs,
            agprs: usage.agprs,
            sgprs: usage.sgprs,
            lds: usage.lds,
            workgroup_size: usage.workgroup,
            kernel_arguments: usage.arguments,
            limits: occupancy.limits().map(limit).collect(),
            most_lds: occupancy
                .lds_budgets()
                .map(|(waves, bytes)| LdsReport { waves, bytes })
                .collect(),
            occupancy: occupancy.clone(),
        };
        Self { kernels: vec![kernel] }
    }
}

impl Report for OccupancyReport {
    fn merged(mut self, other: Self) -> Self {
        self.kernels.extend(other.kernels);
        self
    }
}

impl fmt::Display for OccupancyReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for KernelReport { function, target, occupancy, most_lds, .. } in &self.kernels {
            writeln!(out, "{}\n", heading(function, target))?;
            writeln!(out, "  {}\n", bold(&headline(occupancy)))?;
            for (_, amount, waves) in resources(occupancy) {
                writeln!(out, "    {amount:<28} room for {}", counted(waves, "wave"))?;
            }
            writeln!(out)?;
            let budgets = most_lds.iter().map(|each| format!("{} for {}", each.bytes, each.waves));
            let budgets =
                format!("The most bytes of LDS for a number of waves: {}.", budgets.format(", "));
            for sentence in sentences(occupancy).iter().chain([&budgets]) {
                let options =
                    textwrap::Options::new(100).initial_indent("  ").subsequent_indent("  ");
                writeln!(out, "{}", textwrap::fill(sentence, options))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
