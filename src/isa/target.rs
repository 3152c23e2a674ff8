//! Processors, their features, and the target that a function is analysed for.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use enumset::{EnumSet, EnumSetType};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub(crate) enum Generation {
    Gfx6,
    Gfx7,
    Gfx8,
    Gfx9,
    Gfx10,
    Gfx11,
    /// Also gfx13, which has the same counters and waits.
    Gfx12,
}

/// The subtarget features of LLVM that some rule depends on.
#[derive(Debug, Hash, EnumSetType, Serialize, Deserialize)]
#[enumset(serialize_repr = "list")]
pub(crate) enum Feature {
    AutoWaitcntBeforeBarrier,
    BackOffBarrier,
    Cumode,
    D16WriteVgpr32,
    FlatGlobalInsts,
    Gfx103Insts,
    Gfx1250Insts,
    Gfx125xLowestRateWmma,
    Gfx13Insts,
    Gfx90aInsts,
    Gfx940Insts,
    Gfx950Insts,
    ImageInsts,
    LdsBranchVmemWarHazard,
    MaiInsts,
    NsaToVmemBug,
    PointSampleAccel,
    PreciseMemory,
    RequiredExportPriority,
    RequiresInitialUnclauseVmem,
    ScalarStores,
    SetregVgprMsbFixup,
    SmemToVectorWriteHazard,
    Tgsplit,
    ValuTransUseHazard,
    VcmpxExecWarHazard,
    VcmpxPermlaneHazard,
    VmemToScalarWriteHazard,
    VmemWriteVgprInOrder,
    Vop3px2IncrementsVaVdstTwice,
    Vscnt,
    WaitXcnt,
    Xnack,
    XnackSupport,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub(crate) enum WaveSize {
    Wave32,
    Wave64,
}

impl WaveSize {
    pub fn lanes(self) -> u32 {
        match self {
            Self::Wave32 => 32,
            Self::Wave64 => 64,
        }
    }
}

/// The VGPRs that the waves of one SIMD share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub(crate) struct VgprFile {
    pub size: u32,
    /// A wave is given a multiple of this many.
    pub granule: u32,
}

/// What the waves of a workgroup must share: a compute unit, or from gfx10 on a pair of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub(crate) struct ComputeUnit {
    pub simds: u32,
    /// In bytes.
    pub lds: u32,
    /// Each workgroup of more than one wave takes one.
    pub barriers: u32,
}

#[derive(Debug, PartialEq, Eq, Hash, Deserialize)]
pub(crate) struct Processor {
    pub name: &'static str,
    aliases: Vec<&'static str>,
    pub generation: Generation,
    pub max_waves: u32,
    vgprs_wave32: VgprFile,
    vgprs_wave64: VgprFile,
    unit: ComputeUnit,
    unit_in_cu_mode: ComputeUnit,
    /// Pairs of a number of SGPRs and the waves that fit from that number on, the highest first.
    pub sgpr_steps: Vec<(u32, u32)>,
    features: EnumSet<Feature>,
    /// Of a generic target, the member that needs more than LLVM gives it.
    #[serde(default)]
    strictest_member: Option<&'static str>,
    /// The generic target whose code it runs.
    #[serde(default)]
    pub generic: Option<&'static str>,
    #[serde(default)]
    pub is_unknown_to_llvm22: bool,
}

#[derive(Deserialize)]
struct Table {
    processors: Vec<Processor>,
    features: BTreeMap<&'static str, Feature>,
    other_features: &'static str,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    super::embedded("isa/targets.ron", include_str!("../../assets/isa/targets.ron"))
});

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TargetError {
    #[error(
        "unknown processor `{0}`; give LLVM's name, such as gfx90a, or a product's, such as MI300X"
    )]
    Processor(String),
    #[error("unknown feature `{0}`; the names are those of `llc -mattr=help`")]
    Feature(String),
    #[error("the feature `{0}` needs a sign: `+{0}` turns it on and `-{0}` off")]
    Unsigned(String),
    #[error("{0} has no wave32 mode; that came with gfx10")]
    NoWave32(&'static str),
}

/// A processor with its wave size and features settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub processor: &'static Processor,
    pub wave: WaveSize,
    features: EnumSet<Feature>,
}

impl Target {
    /// Every processor, with its defaults.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.processors.iter().map(|processor| {
            let mut features = processor.features;
            // Code that does not say has to work with XNACK on.
            if features.contains(Feature::XnackSupport) {
                features.insert(Feature::Xnack);
            }
            let narrow = processor.generation >= Generation::Gfx10;
            let wave = if narrow { WaveSize::Wave32 } else { WaveSize::Wave64 };
            Self { processor, wave, features }
        })
    }

    /// Reads a target ID such as `gfx90a`, `tahiti`, `MI250` or `gfx90a:sramecc+:xnack-`.
    pub fn parse(id: &str) -> Result<Self, TargetError> {
        let name = id.split(':').next().unwrap_or_default().to_ascii_lowercase();
        let named = |name: &str| {
            Self::all()
                .find(|each| each.processor.name == name || each.processor.aliases.contains(&name))
        };
        let found = named(&name).or_else(|| named(super::products::processor_in(&name)?));
        let mut target = found.ok_or(TargetError::Processor(name))?;
        target.apply_id_settings(id)?;
        Ok(target)
    }

    /// Applies what follows the processor's name in a target ID.
    pub fn apply_id_settings(&mut self, id: &str) -> Result<(), TargetError> {
        id.split(':').skip(1).try_for_each(|setting| {
            match (setting.strip_suffix('+'), setting.strip_suffix('-')) {
                (Some(feature), _) => self.switch(feature, true),
                (_, Some(feature)) => self.switch(feature, false),
                _ => Err(TargetError::Unsigned(setting.into())),
            }
        })
    }

    /// Applies one entry of a feature list as llc's `-mattr` spells it, such as `-xnack`.
    pub fn apply_feature(&mut self, entry: &str) -> Result<(), TargetError> {
        match entry.split_at_checked(1) {
            Some(("+", feature)) => self.switch(feature, true),
            Some(("-", feature)) => self.switch(feature, false),
            _ => Err(TargetError::Unsigned(entry.into())),
        }
    }

    pub fn set_wave(&mut self, wave: WaveSize) -> Result<(), TargetError> {
        if wave == WaveSize::Wave32 && self.generation() < Generation::Gfx10 {
            return Err(TargetError::NoWave32(self.processor.name));
        }
        self.wave = wave;
        Ok(())
    }

    fn switch(&mut self, name: &str, on: bool) -> Result<(), TargetError> {
        match (name, TABLE.features.get(name)) {
            ("wavefrontsize32", _) if on => return self.set_wave(WaveSize::Wave32),
            ("wavefrontsize64", _) if on => return self.set_wave(WaveSize::Wave64),
            (_, Some(Feature::Xnack)) if !self.has(Feature::XnackSupport) => {}
            (_, Some(&feature)) if on => self.features |= feature,
            (_, Some(&feature)) => self.features -= feature,
            _ if TABLE.other_features.split_whitespace().any(|known| known == name) => {}
            _ => return Err(TargetError::Feature(name.into())),
        }
        Ok(())
    }

    /// Whether no rule can tell the two apart.
    pub fn is_analysed_like(&self, other: &Self) -> bool {
        let facts = |it: &Self| (it.generation(), it.features, it.wave, it.vgpr_file());
        facts(self) == facts(other)
    }

    /// The target as the hardware model must see it. Generic code has to be safe on every member,
    /// so it has the features of the strictest too.
    pub fn at_its_strictest(&self) -> Self {
        let named = |name| TABLE.processors.iter().find(|each| each.name == name);
        let member = self.processor.strictest_member.and_then(named);
        Self {
            features: self.features | member.map_or_else(EnumSet::new, |it| it.features),
            ..*self
        }
    }

    pub fn generation(&self) -> Generation {
        self.processor.generation
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(feature)
    }

    /// Whether loads, samples, LDS and scalar accesses each have a counter of their own.
    pub fn has_split_counters(&self) -> bool {
        self.generation() >= Generation::Gfx12
    }

    pub fn vgpr_file(&self) -> VgprFile {
        match self.wave {
            WaveSize::Wave32 => self.processor.vgprs_wave32,
            WaveSize::Wave64 => self.processor.vgprs_wave64,
        }
    }

    pub fn compute_unit(&self) -> ComputeUnit {
        if self.has(Feature::Cumode) { self.processor.unit_in_cu_mode } else { self.processor.unit }
    }

    /// The part of VCC that holds a lane mask.
    pub fn vcc(&self) -> super::Register {
        match self.wave {
            WaveSize::Wave32 => super::Register::VCC.low(),
            WaveSize::Wave64 => super::Register::VCC,
        }
    }

    /// The most wait states that one `s_nop` can supply.
    pub fn longest_nop(&self) -> u32 {
        match self.generation() {
            Generation::Gfx6 | Generation::Gfx7 => 8,
            Generation::Gfx12 => 128,
            _ => 16,
        }
    }
}

/// The target ID, which [`Target::parse`] reads back.
impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let xnack_off = self.has(Feature::XnackSupport) && !self.has(Feature::Xnack);
        write!(out, "{}{}", self.processor.name, if xnack_off { ":xnack-" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_names_mean_their_processor() {
        assert_eq!(Target::parse("tahiti"), Target::parse("gfx600"));
        assert_eq!(Target::parse("gfx7"), Err(TargetError::Processor("gfx7".into())));
    }

    #[test]
    fn a_triple_may_stand_for_its_processor() {
        for (architecture, name) in [("amdgpu9.0a", "gfx90a"), ("amdgpu10.3", "gfx10-3-generic")] {
            assert_eq!(Target::parse(architecture).unwrap().processor.name, name);
        }
    }

    #[test]
    fn xnack_is_on_unless_refused_or_unsupported() {
        let xnack = |id| Target::parse(id).unwrap().has(Feature::Xnack);
        assert!(xnack("gfx900") && xnack("gfx90a:sramecc-:xnack+"));
        assert!(!xnack("gfx900:xnack-") && !xnack("gfx1030:xnack+"));
    }

    #[test]
    fn features_are_checked_even_where_no_rule_reads_them() {
        let mut target = Target::parse("gfx1100").unwrap();
        assert_eq!(target.apply_feature("+real-true16"), Ok(()));
        assert_eq!(target.apply_feature("+true17"), Err(TargetError::Feature("true17".into())));
        target.apply_feature("+wavefrontsize64").unwrap();
        assert_eq!(target.wave, WaveSize::Wave64);
    }
}
