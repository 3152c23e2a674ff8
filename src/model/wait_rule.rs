//! The rules about counters. What each is called and why it holds is in `assets/rules/waits.ron`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::evidence::{Evidence, Source};
use crate::ir::{Access, Instruction};
use crate::isa::{Target, Trait, embedded};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, enum_map::Enum, Deserialize)]
pub(crate) enum WaitRule {
    VmemRead,
    VmemOverwrite,
    VmemAbandoned,
    FlatRead,
    FlatOverwrite,
    LdsRead,
    LdsOverwrite,
    SmemRead,
    SmemOverwrite,
    MessageResult,
    ParameterLoad,
    BarrierScc,
    SourceHeld,
    ExecHeld,
    AddressReplay,
    AluResult,
    SourceUnread,
    LdsDmaAlias,
    LdsDmaFence,
    StoreAfterScalarLoad,
    GdsOrder,
    GdsComplete,
    CacheInvalidate,
    GsDone,
    BarrierDrain,
    BarrierOrder,
    MemoryOrder,
    FunctionEntry,
    FunctionReturn,
    CallTarget,
    VcczScalarLoad,
    VcczRefresh,
    LoopFlush,
    LoopFlushLds,
    DeallocVgprs,
    DeallocScratch,
    DynamicVgprs,
    ScalarWriteback,
    PreciseMemory,
    ExpertMode,
    ForceZero,
    ExpandForProfiling,
    AsyncMark,
    LdsDmaNotOnLgkmcnt,
    WritebackUncounted,
    FenceDroppedInLoop,
    EntryUnguarded,
    PrefetchBeforeTranslation,
}

/// A rule as the manual describes it.
#[derive(Debug, Deserialize)]
pub(crate) struct WaitRuleText {
    /// Stable: scripts and `--allow` use it.
    pub name: String,
    #[cfg_attr(not(test), expect(dead_code, reason = "only docs/rules.md shows it"))]
    pub targets: String,
    /// One or two sentences for a newcomer.
    pub why: String,
    pub evidence: Evidence,
}

static TEXTS: LazyLock<BTreeMap<WaitRule, WaitRuleText>> =
    LazyLock::new(|| embedded("rules/waits.ron", include_str!("../../assets/rules/waits.ron")));

impl WaitRule {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..<Self as enum_map::Enum>::LENGTH).map(enum_map::Enum::from_usize)
    }

    pub fn text(self) -> &'static WaitRuleText {
        &TEXTS[&self]
    }

    /// The rule for touching a result of `producer` that is still on its way.
    pub fn for_result(producer: &Instruction, access: Access) -> Self {
        let (read, overwrite) = if producer.is(Trait::Smem | Trait::BarrierState) {
            (Self::SmemRead, Self::SmemOverwrite)
        } else if producer.is(Trait::Ds) {
            (Self::LdsRead, Self::LdsOverwrite)
        } else if producer.is(Trait::LdsDirect) {
            return Self::ParameterLoad;
        } else if producer.is(Trait::BarrierWritesScc) {
            return Self::BarrierScc;
        } else if producer.is(Trait::MessageReturn) {
            return Self::MessageResult;
        } else if producer.is_flat() {
            (Self::FlatRead, Self::FlatOverwrite)
        } else {
            (Self::VmemRead, Self::VmemOverwrite)
        };
        if access == Access::Read { read } else { overwrite }
    }

    /// Whether the hardware model finds every wait that this rule stands for.
    pub fn is_modelled(self) -> bool {
        matches!(
            self,
            Self::VmemRead
                | Self::VmemOverwrite
                | Self::LdsRead
                | Self::LdsOverwrite
                | Self::SmemRead
                | Self::SmemOverwrite
        )
    }

    /// Whether a manual states the rule for this target just as the wait pass applies it, so that it
    /// takes no model to confirm a breach.
    pub fn is_literal(self, target: &Target) -> bool {
        let is_proof = |source: &Source| source.by.is_proof() && source.on.include(target);
        matches!(self, Self::GdsOrder | Self::GdsComplete)
            && self.text().evidence.0.iter().any(is_proof)
    }

    /// Whether the rule asks for its wait even when nothing is known to be pending.
    pub fn holds_regardless(self) -> bool {
        matches!(self, Self::FunctionEntry | Self::ForceZero)
    }
}
