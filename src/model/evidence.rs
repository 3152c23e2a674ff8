//! How a rule is known. A breach is an error only where its evidence proves the rule.

use serde::{Deserialize, Serialize};

use super::pattern::{Pattern, Targets};
use crate::ir::Instruction;
use crate::isa::Target;

/// The kinds of source, the weightiest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all(serialize = "lowercase"))]
pub(crate) enum Witness {
    /// One of AMD's manuals says so.
    Manual,
    /// A public report shows the code failing on a chip.
    Report,
    /// AMD has published it as a defect of the chip, outside the manuals, and Mesa avoids it too.
    Defect,
    /// Only a compiler says so.
    Compiler,
    /// Shipped, tested code breaks the rule routinely.
    Shipped,
}

impl Witness {
    pub fn is_proof(self) -> bool {
        self <= Self::Defect
    }
}

/// One source for a rule, and the cases that it speaks of.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Source {
    pub by: Witness,
    #[serde(default)]
    pub on: Targets,
    /// About the producer.
    #[serde(default)]
    when: Pattern,
    /// About the consumer.
    #[serde(default)]
    into: Pattern,
    /// Completes "Known from", or for [`Witness::Shipped`] is a sentence of its own.
    pub cite: String,
}

impl Source {
    /// Whether it speaks of every target, producer and consumer of its rule.
    pub fn is_general(&self) -> bool {
        self.on == Targets::default()
            && matches!((&self.when, &self.into), (Pattern::Always, Pattern::Always))
    }
}

/// Two instructions that break a rule.
#[derive(Clone, Copy)]
pub(crate) struct Breach<'a> {
    pub target: &'a Target,
    pub producer: Option<&'a Instruction>,
    pub consumer: &'a Instruction,
}

/// All of a rule's sources.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub(crate) struct Evidence(pub Vec<Source>);

impl Evidence {
    pub fn about(&self, breach: Breach<'_>) -> impl Iterator<Item = &Source> {
        let Breach { target, producer, consumer } = breach;
        self.0.iter().filter(move |source| {
            source.on.include(target)
                && source.into.matches(consumer, target)
                && producer.is_none_or(|producer| source.when.matches(producer, target))
        })
    }

    pub fn proves(&self, breach: Breach<'_>) -> bool {
        self.about(breach).any(|source| source.by.is_proof())
    }
}
