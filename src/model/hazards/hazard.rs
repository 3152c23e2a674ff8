//! One breach of a rule.

use itertools::Itertools;

use super::{Authority, Rule};
use crate::flow::{BlockId, Draft, InstrId, Place};
use crate::isa::Register;
use crate::model::evidence::Breach;
use crate::model::possible::Passage;

#[derive(Clone, Debug)]
pub(crate) struct Hazard {
    pub rule: &'static Rule,
    /// Whose reading of the rule this is.
    pub authority: Authority,
    pub producer: Option<InstrId>,
    pub consumer: InstrId,
    pub register: Option<Register>,
    pub needed: u32,
    pub present: u32,
    /// How much of that is time in which the matrix unit holds the wave up.
    pub stalled: u32,
    /// The blocks from the producer's to the consumer's; may be empty if that is one block.
    pub path: Vec<BlockId>,
    pub passage: Passage,
}

impl Hazard {
    pub(super) fn at(rule: &'static Rule, consumer: InstrId) -> Self {
        Self {
            rule,
            authority: Authority::Llvm,
            producer: None,
            consumer,
            register: None,
            needed: 1,
            present: 0,
            stalled: 0,
            path: Vec::new(),
            passage: Passage::Open,
        }
    }

    pub fn shortfall(&self) -> u32 {
        self.needed.saturating_sub(self.present)
    }

    pub fn worse(self, other: Self) -> Self {
        if other.shortfall() > self.shortfall() { other } else { self }
    }

    pub fn breach<'a>(&self, draft: &'a Draft<'_>) -> Breach<'a> {
        let producer = self.producer.map(|id| &draft[id]);
        Breach { target: draft.target(), producer, consumer: &draft[self.consumer] }
    }

    /// The instructions from the producer to the consumer, without either.
    pub fn between(&self, draft: &Draft<'_>) -> Vec<InstrId> {
        let Some(producer) = self.producer else { return Vec::new() };
        let before_consumer = draft.preceding(Place::Before(self.consumer));
        let mut backwards = match &self.path[..] {
            [_, inner @ .., _] => {
                let inner =
                    inner.iter().rev().flat_map(|block| draft.preceding(Place::End(*block)));
                let last = draft
                    .preceding(Place::End(draft.block_of(producer)))
                    .take_while(|id| *id != producer);
                before_consumer.chain(inner).chain(last).collect_vec()
            }
            _ => before_consumer.take_while(|id| *id != producer).collect(),
        };
        backwards.reverse();
        backwards
    }
}
