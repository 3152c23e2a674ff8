//! What the analysis of LDS leads to: findings, and the waits that cure them.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Cause, Finding, Severity, Shared};
use crate::flow::{Change, Convention, Draft, Function, InstrId};
use crate::ir::Synthetic;
use crate::isa::{Target, Wait};
use crate::model::WaitRule;
use crate::model::lds::{Cure, Early, Lds, Sized, Tally};

/// A cure may bring the next fault to light, which the first had kept out of the list.
const MOST_ROUNDS: usize = 6;

pub(crate) const RACE: &str = "lds.race";

fn waits(Cure { tally, count, .. }: Cure, target: &Target) -> Vec<Change> {
    match tally {
        Tally::Counter(counter) => Synthetic::waits(Wait::from_iter([(counter, count)]), target)
            .map(Change::Inserted)
            .collect(),
        Tally::Transfers(transfer) => {
            vec![Change::Inserted(Synthetic::TransferWait(transfer, count))]
        }
    }
}

pub(super) fn findings(lds: &Lds, function: &Function) -> Vec<Finding> {
    let is_stated = lds.workgroup.is_some_and(|it| it.sized == Sized::Stated);
    let races = lds.races.iter().map(|race| {
        let severity = if is_stated { Severity::Error } else { Severity::Warning };
        (race.sides[1].at, severity, Shared::Race(race.clone().into()))
    });
    let uneven = lds.uneven.map(|it| {
        (
            it.at,
            if it.is_out_of_step { Severity::Warning } else { Severity::Note },
            Shared::Uneven(it),
        )
    });
    // Only a kernel has a workgroup of its own to be decided for.
    let is_kernel = function.is_assembly()
        && (is_stated || function.attributes.convention == Convention::Kernel);
    let doubt = lds
        .doubt
        .filter(|_| is_kernel)
        .and_then(|it| Some((it.at?, Severity::Note, Shared::Undecided(it))));
    let finding = |(at, severity, shared): (InstrId, Severity, Shared)| {
        let fix = shared.cure().map(|cure| waits(cure, &function.target)).unwrap_or_default();
        Finding::new(at, severity, Cause::Lds(shared), fix)
    };
    races.chain(first_early(lds)).chain(uneven).chain(doubt).map(finding).collect()
}

/// One finding for each access that is the first to overtake some transfer.
fn first_early(lds: &Lds) -> Vec<(InstrId, Severity, Shared)> {
    let (mut covered, mut found) = (FxHashSet::default(), Vec::<(_, _, _)>::new());
    let all = lds.early.iter().filter(|it| it.is_certain || lds.has_all_early);
    for ((is_doubted, at), own) in &all
        .sorted_by_key(|it| (!it.is_certain, it.at, it.cure.count))
        .chunk_by(|it| (!it.is_certain, it.at))
    {
        let new = own.filter(|it| covered.insert(it.transfer)).collect_vec();
        let severity = if is_doubted { Severity::Note } else { Severity::Error };
        if found.iter().all(|(other, ..)| *other != at) {
            found.extend(new.first().map(|it| (at, severity, Shared::Early(Early::clone(it)))));
        }
    }
    found
}

/// Whether it is a guess about LDS that the addresses have settled, one way or the other.
pub(super) fn is_settled(finding: &Finding, lds: &Lds) -> bool {
    let Cause::InFlight(unmet, _) = &finding.cause else { return false };
    finding.severity == Severity::Note
        && unmet.iter().all(|each| match each.rule {
            WaitRule::LdsDmaAlias => {
                lds.has_all_early || lds.early.iter().any(|it| it.is_certain && it.at == finding.at)
            }
            WaitRule::BarrierOrder => lds.doubt.is_none(),
            _ => false,
        })
}

/// The waits that races and early accesses call for, each with the least count that any asks for.
pub(super) fn cures(lds: &Lds, function: &Function) -> BTreeMap<(InstrId, Tally), u32> {
    let names = [RACE, &WaitRule::FenceDroppedInLoop.text().name];
    let races = lds
        .races
        .iter()
        .filter(|it| !names.iter().any(|name| function.allows(it.sides[1].at, name)))
        .filter_map(|it| it.cure);
    let early = lds
        .early
        .iter()
        .filter(|it| it.is_certain && !function.allows(it.at, &WaitRule::LdsDmaAlias.text().name));
    let mut all = BTreeMap::new();
    // After the first wait for a transfer, the next search shows which others are still needed.
    for cure in races.chain(early.unique_by(|it| it.transfer).map(|it| it.cure)) {
        let count = all.entry((cure.before, cure.tally)).or_insert(cure.count);
        *count = cure.count.min(*count);
    }
    all
}

/// Adds the waits that LDS needs. A barrier is never added.
pub(super) fn cure(draft: &mut Draft<'_>) {
    for _ in 0..MOST_ROUNDS {
        let all = cures(&Lds::of(draft), draft.function);
        if all.is_empty() {
            break;
        }
        all.into_iter()
            .for_each(|((before, tally), count)| Cure { before, tally, count }.apply(draft));
    }
}
