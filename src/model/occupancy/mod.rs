//! How many waves fit on one SIMD. They are what hides a stall: while one waits, another runs.
//!
//! Registers limit each SIMD by itself. LDS and barriers limit the workgroups of a whole compute
//! unit, so what they allow depends on the workgroup's size, and is a range where that is one.

mod usage;

use serde::Serialize;

pub(crate) use self::usage::{Arguments, Bounds, Overrides, Usage, registers_named};
use crate::flow::Function;
use crate::isa::{Feature, Target};

/// Where several allow the same number of waves, the first is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Limit {
    /// The SIMD has no room for more, whatever the kernel does.
    Hardware,
    WorkgroupSize,
    Lds,
    Vgprs,
    Agprs,
    Sgprs,
}

#[derive(Clone, Debug)]
pub(crate) struct Occupancy {
    pub target: Target,
    pub usage: Usage,
}

/// The waves that fit when each needs this many VGPRs.
pub(crate) fn waves_by_vgprs(vgprs: u32, target: &Target) -> u32 {
    let file = target.vgpr_file();
    (file.size / file.granule / vgprs.max(1).div_ceil(file.granule))
        .clamp(1, target.processor.max_waves)
}

fn waves_by_sgprs(sgprs: u32, target: &Target) -> u32 {
    let step = target.processor.sgpr_steps.iter().find(|(from, _)| sgprs >= *from);
    step.map_or(target.processor.max_waves, |(_, waves)| *waves)
}

impl Occupancy {
    pub fn of(function: &Function, overrides: Overrides) -> Self {
        Self { target: function.target, usage: Usage::of(function, overrides) }
    }

    /// The waves per SIMD that the kernel can achieve.
    pub fn waves(&self) -> Bounds {
        let most = self.limits().map(|(_, waves)| waves).min().unwrap_or(1);
        Bounds { min: self.waves_by_workgroups(self.usage.lds).min.min(most), max: most }
    }

    /// The most waves that each limit allows by itself.
    pub fn limits(&self) -> impl Iterator<Item = (Limit, u32)> {
        let (usage, target) = (&self.usage, &self.target);
        let has_own_agprs = target.has(Feature::MaiInsts) && !target.has(Feature::Gfx90aInsts);
        // With LDS other sizes are tried, and one of those may do better than any without it.
        let by_lds = self.waves_by_workgroups(usage.lds).max;
        [
            Some((Limit::Hardware, target.processor.max_waves)),
            Some((Limit::WorkgroupSize, self.waves_by_workgroups(0).max.max(by_lds))),
            (usage.lds > 0).then_some((Limit::Lds, by_lds)),
            Some((Limit::Vgprs, waves_by_vgprs(usage.vector_file(target), target))),
            has_own_agprs.then(|| (Limit::Agprs, waves_by_vgprs(usage.agprs, target))),
            Some((Limit::Sgprs, waves_by_sgprs(usage.sgprs, target))),
        ]
        .into_iter()
        .flatten()
    }

    /// The limits that allow no more waves than there are.
    pub fn binding(&self) -> impl Iterator<Item = Limit> {
        let most = self.waves().max;
        self.limits().filter(move |(_, waves)| *waves == most).map(|(limit, _)| limit)
    }

    /// The most of a resource that allows `waves`; `None` if no amount does.
    pub fn budget(&self, limit: Limit, waves: u32) -> Option<u32> {
        let target = &self.target;
        let (file, lds) = (target.vgpr_file(), target.compute_unit().lds);
        match limit {
            _ if waves > target.processor.max_waves => None,
            Limit::Hardware | Limit::WorkgroupSize => None,
            Limit::Vgprs | Limit::Agprs => Some(file.size / waves / file.granule * file.granule),
            Limit::Sgprs => {
                let mut steps = target.processor.sgpr_steps.iter().rev();
                steps.find(|(_, fitting)| *fitting < waves).map(|(from, _)| from - 1)
            }
            Limit::Lds => (1..=self.wave_slots())
                .map(|workgroups| lds / workgroups)
                .find(|share| self.waves_by_workgroups(*share).max >= waves),
        }
    }

    /// Each number of waves that LDS can limit the kernel to, and the most LDS that allows it.
    pub fn lds_budgets(&self) -> impl Iterator<Item = (u32, u32)> {
        let budget = |waves| self.budget(Limit::Lds, waves);
        (1..=self.target.processor.max_waves)
            .filter(move |waves| budget(*waves) != budget(waves + 1))
            .filter_map(move |waves| Some((waves, budget(waves)?)))
    }

    /// The range of waves per EU that LLVM compiles for: the request if it is valid, cut to what
    /// LDS allows, and otherwise from enough for one whole workgroup up to that.
    pub fn waves_per_eu(&self) -> Bounds {
        let possible = self.possible_waves_per_eu();
        let honoured = |request: Bounds| Bounds { max: request.max.min(possible.max), ..request };
        self.valid_request().map_or(possible, honoured)
    }

    pub fn valid_request(&self) -> Option<Bounds> {
        let possible = self.possible_waves_per_eu();
        self.usage.requested_waves.filter(|request| {
            (possible.min..=possible.max).contains(&request.min)
                && (request.min..=self.target.processor.max_waves).contains(&request.max)
        })
    }

    fn possible_waves_per_eu(&self) -> Bounds {
        let max = self.waves_by_workgroups(self.usage.lds).max;
        let whole_workgroup =
            self.waves_in(self.usage.workgroup.max).div_ceil(self.target.compute_unit().simds);
        Bounds { min: whole_workgroup.min(max), max }
    }

    fn wave_slots(&self) -> u32 {
        self.target.processor.max_waves * self.target.compute_unit().simds
    }

    fn waves_in(&self, threads: u32) -> u32 {
        threads.div_ceil(self.target.wave.lanes())
    }

    /// How many workgroups of this many waves a compute unit holds.
    fn resident(&self, waves: u32, lds: u32) -> u32 {
        let unit = self.target.compute_unit();
        let by_barriers = if waves > 1 { unit.barriers } else { u32::MAX };
        (self.wave_slots() / waves).min(by_barriers).min(unit.lds / lds.max(1))
    }

    /// To agree with LLVM, this looks at the smallest and the largest workgroup. Only if the
    /// smallest does better are the sizes tried too that keep as many resident as either of them.
    fn waves_by_workgroups(&self, lds: u32) -> Bounds {
        let Bounds { min, max } = self.usage.workgroup;
        let ends = [self.waves_in(min), self.waves_in(max)];
        let resident = |size| self.resident(size, lds);
        let total = |size| size * resident(size);
        let is_tried = |size: &u32| {
            ends.contains(size)
                || (total(ends[0]) > total(ends[1])
                    && ends.map(resident).contains(&resident(*size)))
        };
        let totals = (ends[0]..=ends[1]).filter(is_tried).map(total);
        let simds = self.target.compute_unit().simds;
        Bounds {
            min: (totals.clone().min().unwrap_or(0) / simds).max(1),
            max: totals.max().unwrap_or(0).div_ceil(simds).max(1),
        }
    }
}
