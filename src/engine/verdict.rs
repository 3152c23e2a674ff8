//! Whether each wait and NOP is needed, and by whom.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::compilers::waits::{Need, WaitRecord, entry_guard, expands_waits};
use crate::flow::{Draft, InstrId, Place};
use crate::ir::Synthetic;
use crate::isa::{Counter, Depctr, DepctrField, Generation, Trait, WaitForm};
use crate::model::hardware::{Dependent, Hardware, Observer, WaitEffect};
use crate::model::hazards::{Authority, Hazard};
use crate::model::{WaitRule, hazards};

/// Whether a wait or a NOP is needed. Of the verdicts on its counts, the least in order decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// It is in the file, and does not do enough.
    // First in order, while the others keep the numbers that they were released with.
    TooWeak = -1,
    /// A weaker one would do.
    Strict,
    /// The hardware needs it as it is.
    Required,
    /// It may order memory for other waves, or is owed to a caller.
    Ordering,
    /// Only a compiler's rule asks for it.
    Cautious,
    /// There is nothing to wait for.
    Idle,
    /// A NOP that no rule asks for.
    Padding,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::TooWeak => "too-weak",
            Self::Strict => "strict",
            Self::Required => "required",
            Self::Ordering => "ordering",
            Self::Cautious => "cautious",
            Self::Idle => "idle",
            Self::Padding => "padding",
        }
    }

    /// Whether `--relax` would change it.
    pub(crate) fn is_excess(self) -> bool {
        matches!(self, Self::Strict | Self::Idle | Self::Padding)
    }
}

/// The verdict on one count of a wait.
#[derive(Clone, Debug)]
pub(crate) struct CounterVerdict {
    pub verdict: Verdict,
    pub effect: WaitEffect,
    /// What LLVM's rules ask of this counter here, the strictest first.
    pub needs: Vec<Need>,
}

impl CounterVerdict {
    /// The largest count that satisfies the hardware and the compiler; `None` for no wait at all.
    pub fn sufficient(&self) -> Option<u32> {
        self.effect.needed().into_iter().chain(self.needs.first().map(|need| need.count)).min()
    }
}

/// The verdict on a wait, a NOP or another fix as the passes leave it, and so never `TooWeak`.
#[derive(Clone, Debug)]
pub(crate) struct Judgement {
    pub verdict: Verdict,
    pub counters: Vec<CounterVerdict>,
    /// The hazards that it helps to cure.
    pub hazards: Vec<Hazard>,
    /// For an `s_nop`, how many of its wait states some rule asks for.
    pub states: u32,
    /// The wait pass's rule for an instruction that is no wait, and what caused it.
    pub addition: Option<(WaitRule, Option<InstrId>)>,
}

/// A judgement on every wait and fix of a finished draft.
pub(super) fn judge(
    draft: &Draft<'_>,
    hardware: &Hardware,
    waits: &WaitRecord<'_>,
    inserted: &BTreeMap<InstrId, Vec<Hazard>>,
) -> BTreeMap<InstrId, Judgement> {
    let blank = Judgement {
        verdict: Verdict::Idle,
        counters: Vec::new(),
        hazards: Vec::new(),
        states: 0,
        addition: None,
    };
    let mut all: BTreeMap<InstrId, Judgement> = BTreeMap::new();
    for (id, effects) in hardware.effects(draft) {
        let needs = waits.needs.get(&id).map_or(&[][..], Vec::as_slice);
        let counters: Vec<_> =
            effects.into_iter().map(|effect| judge_counter(draft, id, effect, needs)).collect();
        // An interpolation is a wait only if its field does something.
        if !draft[id].is(Trait::Vinterp)
            || counters.iter().any(|each| each.verdict != Verdict::Idle)
        {
            all.insert(id, Judgement { counters, ..blank.clone() });
        }
    }
    for (id, purpose) in hazards::purposes(draft) {
        let judgement = all.entry(id).or_insert_with(|| blank.clone());
        (judgement.hazards, judgement.states) = (purpose.hazards, purpose.states);
    }
    for (id, hazards) in inserted.iter().filter(|(id, _)| !draft.is_removed(**id)) {
        let judgement = all.entry(*id).or_insert_with(|| blank.clone());
        if judgement.hazards.is_empty() || judgement.states < draft[*id].wait_states() {
            (judgement.hazards, judgement.states) = (hazards.clone(), draft[*id].wait_states());
        }
    }
    let additions =
        waits.additions.iter().map(|(id, addition)| (*id, (addition.rule, addition.cause)));
    let customary: Vec<_> =
        all.keys().filter_map(|id| Some((*id, (customary_rule(draft, *id)?, None)))).collect();
    for (id, addition) in customary.into_iter().chain(additions) {
        all.entry(id).or_insert_with(|| blank.clone()).addition = Some(addition);
    }
    let fences = source_fences(draft);
    for (id, judgement) in &mut all {
        judgement.verdict = overall(draft, *id, judgement, fences.contains(id));
    }
    all
}

/// A wait of the file is not needless because the passes have put its work elsewhere. Judges those
/// that seem so again, in the code as it is written.
pub(super) fn judge_as_written(
    draft: &Draft<'_>,
    written: &Draft<'_>,
    in_flight: &Hardware,
    waits: &WaitRecord<'_>,
    judgements: &mut BTreeMap<InstrId, Judgement>,
) {
    let is_suspect = |id: InstrId, judgement: &Judgement| {
        judgement.verdict.is_excess() && draft[id].may_wait() && draft.change(id).is_none()
    };
    if !judgements.keys().any(|id| draft.change(*id).is_some() && draft[*id].may_wait())
        || !judgements.iter().any(|(id, judgement)| is_suspect(*id, judgement))
    {
        return;
    }
    for (id, effects) in in_flight.effects(written) {
        let Some(judgement) = judgements.get_mut(&id).filter(|it| is_suspect(id, it)) else {
            continue;
        };
        let needs = waits.needs.get(&id).map_or(&[][..], Vec::as_slice);
        judgement.counters =
            effects.into_iter().map(|effect| judge_counter(draft, id, effect, needs)).collect();
        judgement.verdict = overall(draft, id, judgement, false);
    }
}

fn judge_counter(
    draft: &Draft<'_>,
    id: InstrId,
    effect: WaitEffect,
    needs: &[Need],
) -> CounterVerdict {
    let mut needs: Vec<Need> =
        needs.iter().filter(|need| need.counter == effect.counter).copied().collect();
    needs.sort_by_key(|need| need.count);
    let asked = needs.first().is_some_and(|need| need.count <= effect.count);
    let is_replay = |each: &Dependent| each.dependency.rule == WaitRule::AddressReplay;
    let is_convention = needs.iter().any(|need| {
        matches!(
            need.rule,
            WaitRule::FunctionEntry | WaitRule::FunctionReturn | WaitRule::LdsDmaFence
        )
    });
    let was_fence = draft
        .function
        .instructions
        .get(id.index())
        .is_some_and(|original| original.is(Trait::Soft));
    let is_needed = effect.needed().is_some_and(|needed| needed <= effect.count);
    let verdict = match effect.counter {
        // No manual says that an access's sources must stay as they are.
        Counter::X if is_needed && effect.dependents.iter().all(is_replay) => Verdict::Cautious,
        _ if is_needed => Verdict::Required,
        counter if asked && !counter.counts_accesses() => Verdict::Cautious,
        // Fences use it too.
        Counter::X => Verdict::Ordering,
        Counter::VaVdst | Counter::VmVsrc => Verdict::Idle,
        _ if is_convention || effect.gauge.has_callers => Verdict::Ordering,
        _ if !effect.is_idle()
            && (was_fence || matches!(effect.observer, Some(Observer::Boundary(_)))) =>
        {
            Verdict::Ordering
        }
        _ if asked => Verdict::Cautious,
        _ if effect.is_idle() => Verdict::Idle,
        _ if effect.observer.is_some() || effect.gauge.unknown.is_some() => Verdict::Ordering,
        _ => Verdict::Strict,
    };
    CounterVerdict { verdict, effect, needs }
}

/// The wait pass's rule for a NOP, or for a step towards a wait, that a compiler has put in already.
fn customary_rule(draft: &Draft<'_>, id: InstrId) -> Option<WaitRule> {
    if draft[id].is(Trait::VNop) {
        return entry_guard(draft)?.contains(&id).then_some(WaitRule::EntryUnguarded);
    } else if draft[id].wait_form().is_some() {
        let is_step = draft[draft.next(id)?].wait_form() == draft[id].wait_form();
        return (is_step && expands_waits(draft.function)).then_some(WaitRule::ExpandForProfiling);
    }
    let next = &draft[draft.next(id).filter(|_| draft[id].is(Trait::Nop))?];
    let follows_gds =
        || draft.preceding(Place::Before(id)).take(2).any(|each| draft[each].is(Trait::AlwaysGds));
    if next.is(Trait::Message)
        && next.immediate() == Synthetic::DEALLOC_VGPRS
        && draft.target().generation() >= Generation::Gfx11
    {
        Some(WaitRule::DeallocVgprs)
    } else {
        (next.is(Trait::EndProgram) && follows_gds()).then_some(WaitRule::GdsComplete)
    }
}

/// In CU mode, waiting for sources to be read is enough to order memory at a barrier.
fn source_fences(draft: &Draft<'_>) -> FxHashSet<InstrId> {
    let is_barrier = |id: &InstrId| draft[*id].is(Trait::Barrier | Trait::BarrierSignal);
    let blocks =
        draft.function.block_ids().filter(|_| draft.target().generation() >= Generation::Gfx10);
    let backwards = blocks.map(|block| draft.preceding(Place::End(block)));
    let before_barriers = backwards.flat_map(|ids| ids.skip_while(|id| !is_barrier(id)));
    let drains = |depctr: Depctr| depctr.get(DepctrField::VmVsrc) == 0;
    before_barriers.filter(|id| draft[*id].depctr().is_some_and(drains)).collect()
}

fn overall(draft: &Draft<'_>, id: InstrId, judgement: &Judgement, is_fence: bool) -> Verdict {
    let instruction = &draft[id];
    let as_fix = match &judgement.hazards[..] {
        [] => judgement.addition.map(|_| Verdict::Cautious),
        _ if instruction.is(Trait::Nop) && judgement.states < instruction.wait_states() => {
            Some(Verdict::Strict)
        }
        hazards if hazards.iter().any(|hazard| hazard.authority == Authority::Hardware) => {
            Some(Verdict::Required)
        }
        _ => Some(Verdict::Cautious),
    };
    let counters = judgement.counters.iter().map(|each| each.verdict);
    // A cure stays whole, even if its count is more than the counter needs.
    let found = counters.filter(|each| as_fix.is_none() || !each.is_excess()).chain(as_fix).min();
    let uses_register =
        instruction.wait_form().is_some() && instruction.wait(draft.target()).is_none();
    let is_opaque = uses_register
        || instruction.wait_form().is_some_and(|form| form.is_obsolete(draft.target()))
        || matches!(
            instruction.wait_form(),
            Some(WaitForm::Transfers | WaitForm::LdsDma | WaitForm::Idle)
        );
    match found {
        Some(verdict) if !verdict.is_excess() => verdict,
        _ if is_opaque || is_fence => Verdict::Ordering,
        Some(verdict) => verdict,
        None if instruction.wait_form().is_some() => Verdict::Idle,
        None => Verdict::Padding,
    }
}
