//! How long things take, from `assets/timings.ron`.

use std::sync::LazyLock;

use enumset::EnumSet;
use serde::Deserialize;

use crate::ir::Instruction;
use crate::isa::{Feature, Generation, Role, Target, Trait, embedded};
use crate::model::hardware::Queue;

#[derive(Debug, Deserialize)]
pub(super) struct Timing {
    from: Generation,
    with: EnumSet<Feature>,
    issue: u32,
    slow: u32,
    pass: u32,
    latencies: Latencies,
    gaps: Gaps,
}

#[derive(Debug, Deserialize)]
struct Latencies {
    vector: u32,
    sample: u32,
    lds: u32,
    scalar: u32,
    other: u32,
}

#[derive(Debug, Deserialize)]
struct Gaps {
    vector: u32,
    lds: u32,
}

static TIMINGS: LazyLock<Vec<Timing>> =
    LazyLock::new(|| embedded("timings.ron", include_str!("../../../assets/timings.ron")));

impl Timing {
    pub fn of(target: &Target) -> &'static Self {
        let fits = |row: &&Self| {
            target.generation() >= row.from && row.with.iter().all(|each| target.has(each))
        };
        TIMINGS.iter().find(fits).unwrap_or(&TIMINGS[TIMINGS.len() - 1])
    }

    /// Until the wave can issue its next instruction.
    pub fn issue(&self, instruction: &Instruction, target: &Target) -> u64 {
        let mut slots = instruction.wait_states();
        if instruction.is(Trait::Valu) && target.generation() >= Generation::Gfx10 {
            slots *= target.wave.lanes() / 32;
        }
        if instruction.is(Trait::Trans | Trait::DoublePrecision) && !instruction.is(Trait::Mfma) {
            slots *= self.slow;
        }
        (slots * self.issue).into()
    }

    /// How long it keeps the matrix core busy, while other instructions go on.
    pub fn matrix(&self, instruction: &Instruction, target: &Target) -> u64 {
        (instruction.passes(target) * self.pass).into()
    }

    pub fn latency(&self, instruction: &Instruction, queue: Queue) -> u64 {
        let Latencies { vector, sample, lds, scalar, other } = self.latencies;
        u64::from(match queue {
            Queue::Vector if instruction.is(Trait::Sampler | Trait::Bvh) => sample,
            Queue::Vector | Queue::Flat | Queue::Cache => vector,
            Queue::Lds | Queue::Gds | Queue::ParameterLoad => lds,
            Queue::Scalar => scalar,
            _ => other,
        })
    }

    /// The least time between the previous result in its queue and its own.
    pub fn gap(&self, instruction: &Instruction, queue: Queue) -> u64 {
        let data = (instruction.operands.iter())
            .filter(|each| each.is_explicit() && (each.is_write() || each.role == Role::Data));
        let registers = data.map(|each| each.register.bits() / 32).sum::<u32>().max(1);
        u64::from(match queue {
            Queue::Vector | Queue::Flat => registers * self.gaps.vector,
            Queue::Lds => registers * self.gaps.lds,
            _ => 0,
        })
    }
}
