//! The searches that a function needs, and what they come to.

use itertools::Itertools;

use super::chart::Chart;
use super::outcome::{Doubt, Lds, Sharing, Unsure};
use super::script::Script;
use super::search::{Found, Plan};
use super::workgroup::{Sized, Workgroup, declared_bytes};
use crate::flow::{Convention, Draft};
use crate::values::Tracing;

impl Found {
    fn doubt(&self) -> Option<Doubt> {
        let suspects = self.clashes.suspects.values().copied();
        self.gap.into_iter().chain(self.clashes.unplaced).chain(suspects).min()
    }

    /// Whether tracing what is loaded and stored may clear a doubt.
    fn wants_data(&self) -> bool {
        self.clashes.suspects.values().any(|it| it.what == Unsure::Value)
            || self.gap.is_some_and(|it| it.what == Unsure::Divergence)
    }

    fn exceeds(&self, bytes: u32) -> bool {
        let mut all =
            self.steps.iter().flat_map(|step| &step.batches).flat_map(|batch| &*batch.accesses);
        all.any(|it| it.is_exact && it.footprint.is_known() && it.footprint.bytes.end() > bytes)
    }
}

/// The search that covers every run, with the workgroup and the tracing that suit the function.
fn survey<'a>(draft: &'a Draft<'a>, script: &'a Script) -> (Plan<'a>, Found) {
    let (function, tracing) = (draft.function, Tracing::Control);
    let mut plan =
        Plan { draft, script, workgroup: Workgroup::of(function), tracing, is_exact: false };
    let mut found = plan.search();
    let declared = declared_bytes(function).filter(|bytes| *bytes > 0);
    while let Some(smaller) =
        plan.workgroup.halved(function).filter(|_| declared.is_some_and(|it| found.exceeds(it)))
    {
        plan.workgroup = smaller;
        found = plan.search();
    }
    if found.wants_data() {
        plan.tracing = Tracing::Data;
        let deeper = plan.search();
        if deeper.gap.is_none_or(|it| it.what != Unsure::Budget) {
            found = deeper;
        }
    }
    (plan, found)
}

impl Lds {
    pub fn of(draft: &Draft<'_>) -> Self {
        let Some(script) = Script::of(draft) else { return Self::default() };
        let placed = |doubt: Doubt| Doubt { at: doubt.at.or(script.first_access()), ..doubt };
        let unseen = (!draft.function.is_assembly()).then_some(Doubt::of(Unsure::Mir));
        if let Some(doubt) = unseen.or(script.blind_spot) {
            return Self {
                sharing: Sharing::Undecided,
                doubt: Some(placed(doubt)),
                ..Self::default()
            };
        }
        let (plan, all) = survey(draft, &script);
        let is_sized = plan.workgroup.sized != Sized::Unknown;
        let mut doubt = (!is_sized).then_some(Doubt::of(Unsure::Workgroup)).or(all.doubt());
        let is_suspect = !all.clashes.suspects.is_empty() || !all.clashes.early.is_empty();
        let is_cut_short = all.gap.is_some_and(|it| it.what == Unsure::Budget)
            || all.clashes.has_counted_addresses;
        let mut sure = Found::default();
        match all.poll.or(script.cluster_barrier) {
            Some(at) if is_suspect => {
                doubt = doubt.map(|it| it.min(Doubt::at(at, Unsure::Handshake)))
            }
            _ if is_suspect || is_cut_short || all.uneven.is_some() => {
                sure = Plan { is_exact: true, ..plan }.search()
            }
            _ => {}
        }
        let races = sure.clashes.races.into_values().collect_vec();
        let mut early = all.clashes.early;
        early.extend(sure.clashes.early);
        Self {
            sharing: match doubt {
                _ if !races.is_empty() => Sharing::Race,
                Some(_) => Sharing::Undecided,
                None => Sharing::RaceFree,
            },
            workgroup: Some(plan.workgroup),
            doubt: doubt.filter(|_| races.is_empty()).map(placed),
            races,
            early: early.into_values().collect(),
            has_all_early: all.gap.is_none()
                && (is_sized || draft.function.attributes.convention != Convention::Kernel),
            uneven: sure.uneven,
            chart: Some(Chart::of(draft, &all.steps, &all.successors).into()),
        }
    }
}
