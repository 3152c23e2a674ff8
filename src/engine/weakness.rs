//! Which waits and NOPs of the file are too weak, and what would do in their place.
//!
//! A finding is about the instruction that comes too early. The blame goes to the wait or
//! NOP that stands directly before that instruction or, failing that, of the last one on the way
//! from the producer, unless that has other work which it does well. With neither, the wait is
//! simply missing.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Cause, Finding, Judgement, Severity, Shared, Verdict};
use crate::compilers::waits::{Basis, Need};
use crate::flow::{Change, Draft, InstrId, Patch, Place};
use crate::ir::Synthetic;
use crate::isa::{Counter, Depctr, Role, Trait, Wait, WaitForm};
use crate::model::hardware::{Dependency, Route, WaitEffect, slots_of};
use crate::model::hazards::{Cure, Hazard};
use crate::model::lds::Tally;
use crate::model::{WaitRule, hazards};

/// A wait further than this many instructions from a consumer is not taken to be meant for it.
const REACH: usize = 256;

/// What a wait or a NOP lets through.
#[derive(Clone, Debug)]
pub(crate) enum Lapse {
    /// With the operation as it stands at the wait.
    InFlight(Dependency),
    Need(Need),
    Hazard(Hazard),
    Lds(Shared),
}

#[derive(Clone, Debug)]
pub(crate) struct Weakness {
    /// That of the gravest finding that it leads to.
    pub severity: Severity,
    pub lapses: Vec<Lapse>,
    /// The last of the later instructions that it lets down for the same cause.
    pub repeat: Option<InstrId>,
    /// The instructions to write in its place.
    pub cure: Vec<Change>,
}

impl Lapse {
    pub fn counter(&self) -> Option<Counter> {
        match self {
            Self::InFlight(dependency) => Some(dependency.operation.counter),
            Self::Need(need) => Some(need.counter),
            Self::Hazard(_) => None,
            Self::Lds(shared) => match shared.cure()?.tally {
                Tally::Counter(counter) => Some(counter),
                Tally::Transfers(_) => None,
            },
        }
    }
}

/// `draft` and its `judgements` are what the passes made of the function that has these findings.
/// With `counts_everything`, notes and a compiler's habits make a wait too weak as well.
pub(super) fn find(
    draft: &Draft<'_>,
    judgements: &BTreeMap<InstrId, Judgement>,
    findings: &[Finding],
    counts_everything: bool,
) -> BTreeMap<InstrId, Weakness> {
    let is_fault = |finding: &&Finding| match &finding.cause {
        _ if counts_everything => true,
        Cause::Need(needs) => !needs.iter().all(is_habit),
        _ => finding.severity < Severity::Note,
    };
    let faults = findings.iter().filter(is_fault).sorted_by_key(|each| each.at).collect_vec();
    if faults.is_empty() {
        return BTreeMap::new();
    }
    let (written, tightenings) = (Draft::new(draft.function), tightenings(draft, judgements));
    let mut blame = Blame { written, draft, judgements, tightenings, found: BTreeMap::new() };
    for finding in faults {
        match &finding.cause {
            Cause::InFlight(unmet, route) => blame.in_flight(finding, unmet, route.as_ref()),
            Cause::Need(needs) => {
                let lapses = needs.iter().copied().map(Lapse::Need).collect_vec();
                blame.blame_nearest(finding, &lapses);
            }
            Cause::Hazard(hazard) => blame.hazard(finding, hazard),
            Cause::Lds(shared) => blame.lds(finding, shared),
            _ => {}
        }
    }
    blame.found
}

/// Whether only a compiler asks for this, where the hardware model can see that nothing needs it.
fn is_habit(need: &Need) -> bool {
    use WaitRule::{BarrierDrain, LoopFlush, LoopFlushLds};
    matches!(need.rule, BarrierDrain | LoopFlush | LoopFlushLds)
        || (need.rule.is_modelled() && !matches!(need.basis, Basis::FlatPending(_)))
}

/// The file's waits that the passes have tightened, by the consumer and the counter that they did
/// it for. Each comes with that dependency and its new count.
fn tightenings(draft: &Draft<'_>, judgements: &BTreeMap<InstrId, Judgement>) -> Tightenings {
    let (mut all, target) = (Tightenings::default(), draft.target());
    for (&id, judgement) in judgements {
        let written = draft.function.instructions.get(id.index());
        let Some(written) = written.filter(|it| draft.change(id).is_some() && !it.is(Trait::Soft))
        else {
            continue;
        };
        for WaitEffect { counter, count, dependents, .. } in
            judgement.counters.iter().map(|it| &it.effect)
        {
            let is_missed = |it: &Dependency| {
                !written.built_in_wait(target).satisfies(*counter, it.operation.younger.into())
            };
            for dependency in
                dependents.iter().map(|dependent| dependent.dependency).filter(is_missed)
            {
                all.entry((dependency.consumer, *counter)).or_insert((id, dependency, *count));
            }
        }
    }
    all
}

type Tightenings = FxHashMap<(InstrId, Counter), (InstrId, Dependency, u32)>;

struct Blame<'a, 'f> {
    written: Draft<'f>,
    draft: &'a Draft<'f>,
    judgements: &'a BTreeMap<InstrId, Judgement>,
    tightenings: Tightenings,
    found: BTreeMap<InstrId, Weakness>,
}

impl Blame<'_, '_> {
    /// The waits and fillers with nothing of substance between them and `id`, the nearest first.
    fn run_before(&self, id: InstrId) -> Vec<InstrId> {
        let is_idle = |id: &InstrId| {
            let each = &self.written[*id];
            hazards::is_wait_or_fix(each) || each.is_filler() || each.is(Trait::Meta)
        };
        self.written.preceding(Place::Before(id)).take_while(is_idle).collect()
    }

    fn counts(&self, id: InstrId) -> Wait {
        let target = self.written.target();
        self.written[id].built_in_wait(target).effective(target)
    }

    /// Whether it has a field for this counter. A soft wait is a fence's wish, not yet a wait.
    fn could_wait(&self, id: InstrId, counter: Counter) -> bool {
        let (instruction, target) = (&self.written[id], self.written.target());
        let carries = |form: WaitForm| form.carries(counter, target) && !form.is_obsolete(target);
        instruction.wait(target).is_some()
            && instruction.wait_form().is_some_and(carries)
            && !instruction.is(Trait::Soft)
    }

    fn in_flight(&mut self, finding: &Finding, unmet: &[Dependency], route: Option<&Route>) {
        let lapses = unmet.iter().copied().map(Lapse::InFlight).collect_vec();
        for (counter, count) in self.blame_nearest(finding, &lapses).iter() {
            let pending = unmet.iter().filter(|each| each.operation.counter == counter);
            let route = route.filter(|_| unmet[0].operation.counter == counter);
            self.blame_earlier(finding, &pending.copied().collect_vec(), count, route);
        }
    }

    /// Blames the waits directly before the consumer. Returns the counts that none could hold.
    fn blame_nearest(&mut self, finding: &Finding, lapses: &[Lapse]) -> Wait {
        let (consumer, target) = (finding.at, self.written.target());
        let run = self.run_before(consumer);
        let wanted = finding.fix.iter().flat_map(|change| match change {
            Change::Inserted(Synthetic::Wait(form, constant)) => {
                form.decode(*constant, target).effective(target).iter()
            }
            _ => Wait::default().iter(),
        });
        let mut rest = Wait::default();
        for (counter, count) in wanted {
            // Such as the wait before a loop, which is where LLVM's rules put the cure.
            let elsewhere = self.tightenings.get(&(consumer, counter)).filter(|(id, ..)| {
                *id != consumer && !run.contains(id) && self.counts(*id).get(counter).is_some()
            });
            if let Some(&(id, dependency, count)) = elsewhere {
                let cure = vec![self.tightened(id, counter, count)];
                self.blame(id, finding, Some(Lapse::InFlight(dependency)), cure);
                continue;
            }
            let able = run.iter().copied().filter(|id| self.could_wait(*id, counter));
            let own_field = (counter == Counter::Export)
                .then(|| self.written[consumer].field(Role::WaitExp).map(|_| consumer));
            let meant = able.min_by_key(|id| self.counts(*id).get(counter).unwrap_or(u32::MAX));
            match meant.or(own_field.flatten()) {
                Some(id) if self.counts(id).satisfies(counter, count) => {}
                Some(id) => {
                    let lapse = lapses.iter().find(|each| each.counter() == Some(counter));
                    let cure = self.tightened(id, counter, count);
                    self.blame(id, finding, lapse.cloned(), vec![cure]);
                }
                None => rest.tighten(counter, count),
            }
        }
        rest
    }

    /// Blames the last wait on the way of these dependencies, which share a counter.
    fn blame_earlier(
        &mut self,
        finding: &Finding,
        pending: &[Dependency],
        mut count: u32,
        route: Option<&Route>,
    ) {
        let Some(mut dependency) = pending.first().copied() else { return };
        let (written, counter) = (&self.written, dependency.operation.counter);
        let blocks = route.into_iter().flat_map(|route| route.blocks.iter().rev().skip(1));
        let way_back = (written.preceding(Place::Before(finding.at)))
            .chain(blocks.flat_map(|block| written.preceding(Place::End(*block))))
            .take_while(|id| pending.iter().all(|each| each.operation.producer != *id));
        let mut meant = None;
        for id in way_back.take(REACH) {
            if self.could_wait(id, counter) && self.counts(id).get(counter).is_some() {
                meant = Some(id);
                break;
            }
            if slots_of(&written[id], written.target()).iter().any(|it| it.counter == counter) {
                count = count.saturating_sub(1);
                dependency.operation.younger = dependency.operation.younger.saturating_sub(1);
            }
        }
        let is_to_blame = |id: &InstrId| {
            !self.counts(*id).satisfies(counter, count) && !self.serves(*id, counter, finding.at)
        };
        if let Some(id) = meant.filter(is_to_blame) {
            let cure = self.tightened(id, counter, count);
            self.blame(id, finding, Some(Lapse::InFlight(dependency)), vec![cure]);
        }
    }

    /// Whether this count of a wait is there for something other than `consumer`.
    fn serves(&self, id: InstrId, counter: Counter, consumer: InstrId) -> bool {
        let mut lapses = self.found.get(&id).into_iter().flat_map(|each| &each.lapses);
        let counts = self.judgements.get(&id).into_iter().flat_map(|each| &each.counters);
        lapses.any(|lapse| lapse.counter() == Some(counter))
            || counts.filter(|each| each.effect.counter == counter).any(|each| {
                let mut sole =
                    each.effect.dependents.iter().filter(|dependent| dependent.backup.is_none());
                each.verdict == Verdict::Cautious
                    || sole.any(|dependent| dependent.dependency.consumer != consumer)
            })
    }

    /// The wait with this count, and with those that the passes or an earlier finding asked for.
    fn tightened(&self, id: InstrId, counter: Counter, count: u32) -> Change {
        let (instruction, target) = (&self.draft[id], self.written.target());
        let Some(form) = instruction.wait_form() else {
            return Change::Patched(vec![Patch::Field(Role::WaitExp, count)]);
        };
        let constant = match self.found.get(&id).map(|weakness| &weakness.cure[..]) {
            Some([Change::Replaced(Synthetic::Wait(_, constant))]) => *constant,
            _ => instruction.immediate(),
        };
        let mut counts = form.decode(constant, target).and(self.counts(id));
        counts.tighten(counter, count);
        Change::Replaced(Synthetic::Wait(form, form.encode_into(constant, counts, target)))
    }

    /// Blames the wait directly before the place where LDS needs one.
    fn lds(&mut self, finding: &Finding, shared: &Shared) {
        let Some(cure) = shared.cure() else { return };
        let (finding, lapse) =
            (Finding { at: cure.before, ..finding.clone() }, Lapse::Lds(shared.clone()));
        let Tally::Transfers(transfer) = cure.tally else {
            self.blame_nearest(&finding, &[lapse]);
            return;
        };
        let is_meant = |id: &InstrId| self.written[*id].wait_for(transfer).is_some();
        if let Some(id) = self.run_before(cure.before).into_iter().find(is_meant) {
            let count = self.draft[id].wait_for(transfer).unwrap_or(cure.count).min(cure.count);
            let lapse = Some(lapse).filter(|_| !self.found.contains_key(&id));
            self.blame(
                id,
                &finding,
                lapse,
                vec![Change::Replaced(Synthetic::TransferWait(transfer, count))],
            );
        }
    }

    fn hazard(&mut self, finding: &Finding, hazard: &Hazard) {
        let (written, consumer) = (&self.written, finding.at);
        let lapse = Some(Lapse::Hazard(hazard.clone()));
        let is_field = |patch: &Patch| matches!(patch, Patch::Field(..));
        let in_field = finding.fix.iter().find(
            |change| matches!(change, Change::Patched(patches) if patches.iter().all(is_field)),
        );
        if let Some(patched) = in_field {
            return self.blame(consumer, finding, lapse, vec![patched.clone()]);
        }

        let between = hazard.between(written);
        let (nearest, earlier) = match hazard.rule.cure {
            // The one rewrite that is a single wait puts it after the consumer.
            Cure::Rewrite => (Vec::from_iter(written.next(consumer)), Vec::new()),
            _ => (self.run_before(consumer), between.iter().rev().copied().collect()),
        };
        let is_on_the_way = |id: &InstrId| hazard.producer != Some(*id);
        let nearest = nearest.into_iter().take_while(is_on_the_way).collect_vec();
        let hazards_of = |id: InstrId| self.judgements.get(&id).map_or(&[][..], |it| &it.hazards);
        let is_free = |id: &InstrId| {
            !self.found.contains_key(id)
                && !hazards_of(*id).iter().any(|other| between.contains(&other.consumer))
        };
        let fixes = self.fixes_for(finding);
        let joined = (nearest.iter().copied().chain(earlier.into_iter().filter(is_free)))
            .find_map(|id| Some((id, self.joined(id, &fixes)?)));
        let of_another_kind = || {
            let is_useless = |id: &InstrId| {
                written[*id].is(Trait::Nop | Trait::VNop) && hazards_of(*id).is_empty()
            };
            let id = nearest.iter().copied().find(is_useless)?;
            (!fixes.is_empty() && !matches!(hazard.rule.cure, Cure::Rewrite))
                .then(|| (id, fixes.clone()))
        };
        if let Some((id, cure)) = joined.or_else(of_another_kind) {
            let cure = cure.into_iter().map(Change::Replaced).collect();
            self.blame(id, finding, lapse, cure);
        }
    }

    /// What the finding lacks. An error's fix leaves out the NOPs that only a compiler asks for.
    fn fixes_for(&self, finding: &Finding) -> Vec<Synthetic> {
        let synthetic = |change: &Change| match change {
            Change::Inserted(new) | Change::Replaced(new) => Some(*new),
            Change::Patched(_) => None,
        };
        let own = finding.fix.iter().filter_map(synthetic).collect_vec();
        let place = self.draft.ahead_of_hints(Place::Before(finding.at));
        let inserted = self.draft.preceding(place).take_while(|id| self.draft.is_inserted(*id));
        let padding = inserted.filter_map(|id| synthetic(self.draft.change(id)?));
        let padding = padding.filter(|each| matches!(each, Synthetic::Nop(_))).collect_vec();
        match (nop_states(&own), nop_states(&padding)) {
            (Some(least), Some(most)) if most > least => padding,
            _ => own,
        }
    }

    /// The instruction together with these fixes, if they are of its own kind.
    fn joined(&self, id: InstrId, fixes: &[Synthetic]) -> Option<Vec<Synthetic>> {
        let (instruction, target) = (&self.written[id], self.written.target());
        let (first, rest) = fixes.split_first()?;
        let own = match *first {
            _ if instruction.is(Trait::Nop) => {
                let is_nop = |each: &Synthetic| matches!(each, Synthetic::Nop(_));
                let (nops, mut cure): (Vec<_>, Vec<_>) = fixes.iter().copied().partition(is_nop);
                let (states, longest) =
                    (instruction.wait_states() + nop_states(&nops)?, target.longest_nop());
                let starts = (0..states).step_by(longest as usize);
                cure.extend(starts.map(|start| Synthetic::Nop(longest.min(states - start))));
                return Some(cure);
            }
            Synthetic::VNop if instruction.is(Trait::VNop) => {
                return Some([&[Synthetic::VNop], fixes].concat());
            }
            Synthetic::Wait(WaitForm::Depctr, bits) => {
                Synthetic::depctr(instruction.depctr()?.and(Depctr::from_bits(bits), target))
            }
            Synthetic::Wait(form, _) if instruction.wait_form() == Some(form) => *first,
            _ => return None,
        };
        Some([&[own], rest].concat())
    }

    fn blame(&mut self, id: InstrId, finding: &Finding, lapse: Option<Lapse>, cure: Vec<Change>) {
        let severity = finding.severity;
        let blank = Weakness { severity, lapses: Vec::new(), repeat: None, cure: Vec::new() };
        let weakness = self.found.entry(id).or_insert(blank);
        weakness.severity = weakness.severity.min(severity);
        let is_new = |new: &Lapse| {
            new.counter().is_none()
                || weakness.lapses.iter().all(|it| it.counter() != new.counter())
        };
        let lapse = lapse.filter(is_new);
        weakness.lapses.extend(lapse);
        weakness.repeat = weakness.repeat.or(finding.repeats.last().copied());
        weakness.cure = cure;
    }
}

/// The wait states of these, if they are all `s_nop`s and there is one.
fn nop_states(fixes: &[Synthetic]) -> Option<u32> {
    let states =
        |fix: &Synthetic| if let Synthetic::Nop(states) = fix { Some(*states) } else { None };
    fixes.iter().map(states).sum::<Option<u32>>().filter(|states| *states > 0)
}
