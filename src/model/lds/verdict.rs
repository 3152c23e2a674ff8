//! The searches that a function needs, and what they come to.

use std::sync::OnceLock;

use super::chart::Chart;
use super::effort::Effort;
use super::outcome::{Doubt, Early, Race, Sharing, Uneven, Unsure};
use super::script::Script;
use super::search::{Found, Plan};
use super::workgroup::{Sized, Workgroup, declared_bytes};
use crate::flow::{Convention, Draft, Function};
use crate::values::Tracing;

#[derive(Clone, Debug, Default)]
pub(crate) struct Lds {
    pub sharing: Sharing,
    /// `None` if nothing was run.
    pub workgroup: Option<Workgroup>,
    pub races: Vec<Race>,
    /// Why it is undecided.
    pub doubt: Option<Doubt>,
    pub early: Vec<Early>,
    /// Whether `early` has every access that may meet a transfer of its own wave.
    pub has_all_early: bool,
    pub uneven: Option<Uneven>,
    chart: OnceLock<Option<Chart>>,
}

impl Found {
    fn doubt(&self) -> Option<Doubt> {
        let suspects = self.clashes.suspects.values().copied();
        self.gap.into_iter().chain(self.clashes.unplaced).chain(suspects).min()
    }

    /// Whether more is unknown than any further search could make up for.
    fn is_lost(&self) -> bool {
        self.clashes.unplaced.is_some() || self.gap.is_some_and(|it| it.what == Unsure::Budget)
    }

    /// Whether tracing what is loaded and stored may clear a doubt.
    fn wants_data(&self) -> bool {
        let mut doubts = self.clashes.suspects.values().chain(&self.gap);
        !self.is_lost() && doubts.any(|it| matches!(it.what, Unsure::Value | Unsure::Divergence))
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
    let mut plan = Plan {
        draft,
        script,
        workgroup: Workgroup::of(function),
        tracing,
        is_exact: false,
        effort: Effort::Full,
    };
    let mut found = plan.search();
    let declared = declared_bytes(function).filter(|bytes| *bytes > 0);
    while let Some(smaller) =
        plan.workgroup.halved(function).filter(|_| declared.is_some_and(|it| found.exceeds(it)))
    {
        plan.workgroup = smaller;
        found = plan.search();
    }
    if found.wants_data() {
        let effort = if found.gap.is_some() { Effort::Afterthought } else { Effort::Full };
        let traced = Plan { tracing: Tracing::Data, effort, ..plan }.search();
        if traced.gap.is_none_or(|it| it.what != Unsure::Budget) {
            return (Plan { tracing: Tracing::Data, ..plan }, traced);
        }
    }
    (plan, found)
}

impl Lds {
    pub fn of(draft: &Draft<'_>) -> Self {
        let Some(script) = Script::of(draft) else { return Self::default() };
        let (function, workgroup) = (draft.function, Workgroup::of(draft.function));
        let unseen =
            (!function.is_assembly()).then_some(Doubt::of(Unsure::Mir)).or(script.blind_spot);
        let mut lds = match unseen {
            Some(doubt) => Self { doubt: Some(doubt), chart: None.into(), ..Self::default() },
            // A lone wave can only overtake its own transfers.
            None if workgroup.waves == 1 && !script.has_transfers => {
                Self { workgroup: Some(workgroup), has_all_early: true, ..Self::default() }
            }
            None => Self::searched(draft, &script),
        };
        if lds.workgroup.is_some_and(|it| it.sized == Sized::Unknown) {
            lds.doubt = Some(Doubt::of(Unsure::Workgroup));
            // The other waves of a kernel have other ids, and so other addresses.
            lds.has_all_early &= function.attributes.convention != Convention::Kernel;
        }
        let doubt = lds.doubt.filter(|_| lds.races.is_empty());
        lds.doubt = doubt.map(|doubt| Doubt { at: doubt.at.or(script.first_access()), ..doubt });
        lds.sharing = match doubt {
            Some(_) => Sharing::Undecided,
            None if lds.races.is_empty() => Sharing::RaceFree,
            None => Sharing::Race,
        };
        lds
    }

    fn searched(draft: &Draft<'_>, script: &Script) -> Self {
        let (plan, all) = survey(draft, script);
        let (mut doubt, clashes) = (all.doubt(), &all.clashes);
        let is_suspect = !clashes.suspects.is_empty()
            || !clashes.early.is_empty()
            || clashes.has_counted_addresses;
        let mut sure = Found::default();
        if let Some(at) = all.poll.or(script.cluster_barrier).filter(|_| is_suspect) {
            doubt = doubt.map(|it| it.min(Doubt::at(at, Unsure::Handshake)));
        } else if is_suspect || all.uneven.is_some() {
            let effort = if all.is_lost() { Effort::Afterthought } else { Effort::Full };
            sure = Plan { is_exact: true, effort, ..plan }.search();
        }
        let mut early = all.clashes.early;
        early.extend(sure.clashes.early);
        Self {
            workgroup: Some(plan.workgroup),
            doubt,
            races: sure.clashes.races.into_values().collect(),
            early: early.into_values().collect(),
            has_all_early: all.gap.is_none(),
            uneven: sure.uneven,
            chart: Some(Chart::of(draft, &all.steps, &all.successors)).into(),
            ..Self::default()
        }
    }

    /// Whether every access of every run is on the chart, and none races.
    pub fn is_charted(&self) -> bool {
        matches!(self.sharing, Sharing::RaceFree | Sharing::Unused)
    }

    /// `function` is the one that this is about. `None` if it does not use LDS, or cannot be run.
    pub fn chart(&self, function: &Function) -> Option<&Chart> {
        let draw = || {
            let draft = Draft::new(function);
            let (_, all) = survey(&draft, &Script::of(&draft)?);
            Some(Chart::of(&draft, &all.steps, &all.successors))
        };
        self.chart.get_or_init(draw).as_ref()
    }
}
