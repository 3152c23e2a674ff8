//! What a finding is known by when lines have moved.
//!
//! Users keep these in baselines, so what goes into one must never change.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use twox_hash::XxHash64;

use crate::explain::Diagnosis;
use crate::flow::{Function, InstrId};
use crate::ir::file_name;

/// For each of a function's findings: a hash of what it is and of its two instructions, and how many
/// such findings there are up to it.
pub(super) fn fingerprints<'a>(
    function: &Function,
    findings: impl Iterator<Item = &'a Diagnosis>,
) -> Vec<String> {
    let listing = &function.listing;
    let origin = |id: InstrId| function.instructions.get(id.index()).map(|it| it.origin);
    let text = |id: Option<InstrId>| {
        id.and_then(origin)
            .map(|it| listing.text_of(it).split_whitespace().join(""))
            .unwrap_or_default()
    };
    let hash = |finding: &Diagnosis| {
        let file = file_name(&listing.place_of(origin(finding.at).unwrap_or_default()).0.name);
        let [consumer, producer] = [Some(finding.at), finding.reason.producer].map(text);
        let parts = [
            file,
            &function.name,
            function.target.processor.name,
            finding.reason.rule,
            finding.severity.name(),
            &consumer,
            &producer,
        ];
        XxHash64::oneshot(0, parts.join("\n").as_bytes())
    };
    let hashes = findings.map(|it| (it.at, hash(it))).collect_vec();
    let (mut seen, mut all) = (FxHashMap::default(), vec![String::new(); hashes.len()]);
    for (index, (_, hash)) in hashes.into_iter().enumerate().sorted_by_key(|(_, (at, _))| *at) {
        let count = seen.entry(hash).or_insert(0);
        *count += 1;
        all[index] = format!("{hash:016x}:{count}");
    }
    all
}
