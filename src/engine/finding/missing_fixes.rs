//! The findings about hazards.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Cause, Finding, Severity};
use crate::compilers::{Policy, Profile, hazards};
use crate::flow::{Change, Draft, Function, InstrId};
use crate::model::hazards::{Authority, Hazard};
use crate::model::possible::Passage;
use crate::values::Runs;

/// The hazards of a function, one finding for each instruction that comes too early.
pub(crate) fn missing_fixes<'f>(function: &'f Function, runs: Option<&Runs<'f>>) -> Vec<Finding> {
    let (mut found, safe) = (BTreeMap::new(), Policy::safe().profile(function));
    // A compiler's extra NOP could hide a real hazard further on, so errors get a run of their own.
    for authorities in [safe.hazards, Authority::Hardware.into()] {
        let mut scratch = Draft::new(function);
        let record =
            hazards::cure_possible(&mut scratch, Profile { hazards: authorities, ..safe }, runs);
        let mut fixes: BTreeMap<InstrId, Vec<Change>> = BTreeMap::new();
        for (id, hazards) in record.fixes.iter().filter(|(id, _)| !scratch.is_removed(**id)) {
            for consumer in hazards.iter().map(|hazard| hazard.consumer).dedup() {
                fixes.entry(consumer).or_default().extend(scratch.change(*id).cloned());
            }
        }
        let is_in_file = |hazard: &Hazard| {
            hazard.producer.iter().chain([&hazard.consumer]).all(|id| !scratch.is_inserted(*id))
        };
        let is_clean = record.found.is_empty();
        for hazard in record.impossible.into_iter().filter(is_in_file) {
            let note =
                Finding::new(hazard.consumer, Severity::Note, Cause::Hazard(hazard), Vec::new());
            found.entry(note.at).or_insert(Finding { passage: Passage::Impossible, ..note });
        }
        for hazard in record.outdated.into_iter().filter(is_in_file) {
            let at = hazard.consumer;
            found.entry(at).or_insert(Finding::new(
                at,
                Severity::Note,
                Cause::Hazard(hazard),
                vec![],
            ));
        }
        let hazards = record.found.into_iter().filter(is_in_file);
        for hazard in hazards.unique_by(|hazard| hazard.consumer) {
            let severity = match hazard.authority {
                _ if authorities == Authority::Hardware => Severity::Error,
                Authority::Hardware => continue,
                _ => Severity::Warning,
            };
            let (at, fix) = (hazard.consumer, fixes.remove(&hazard.consumer).unwrap_or_default());
            let passage = hazard.passage.clone();
            found.insert(
                at,
                Finding { passage, ..Finding::new(at, severity, Cause::Hazard(hazard), fix) },
            );
        }
        if is_clean {
            break;
        }
    }
    found.into_values().collect()
}
