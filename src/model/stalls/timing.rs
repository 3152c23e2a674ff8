//! How long things take, from `assets/timings.ron`, which says what each figure is.

use std::sync::LazyLock;

use enumset::EnumSet;
use serde::Deserialize;

use crate::isa::{Feature, Generation, Target, embedded};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Timing {
    from: Generation,
    with: EnumSet<Feature>,
    pub issue: f64,
    pub slow: f64,
    pub pass: f64,
    pub jump: f64,
    pub memory: Memory,
    pub lds: Lds,
    pub scalar: Scalar,
    pub barrier: Barrier,
    pub other: f64,
}

#[derive(Debug, Deserialize)]
pub(super) struct Memory {
    pub latency: f64,
    pub first: f64,
    pub sample: f64,
    pub line: f64,
    pub scattered: f64,
    pub backlog: f64,
    pub spread: f64,
}

#[derive(Debug, Deserialize)]
pub(super) struct Lds {
    pub latency: f64,
    pub turn: f64,
    pub spread: f64,
}

#[derive(Debug, Deserialize)]
pub(super) struct Scalar {
    pub hit: f64,
    pub miss: f64,
}

#[derive(Debug, Deserialize)]
pub(super) struct Barrier {
    pub least: f64,
    pub skew: f64,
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
}
