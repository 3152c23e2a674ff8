//! What would make the costliest waits and NOPs cheaper.
//!
//! Each idea is tried: the edit is made on a copy, the waits and NOPs are placed again, and the
//! gain is the difference between two estimates. The copy that it is compared with has had them
//! placed again in the same way, so that only the edit counts.

mod edit;
mod motion;
mod remedy;

use itertools::Itertools;

pub(crate) use self::edit::carried_out;
use self::motion::moved;
pub(crate) use self::remedy::{Advice, Remedy};
use super::compare::stripped;
use super::{Analysis, tight};
use crate::compilers::hazards;
use crate::compilers::waits::{Basis, Event, Need};
use crate::flow::{Draft, Function, InstrId, Place};
use crate::isa::{Counter, Feature, Register, Trait};
use crate::model::hardware::Dependency;
use crate::model::lds::Lds;
use crate::model::stalls::Estimate;
use crate::model::{WaitRule, hardware, stalls};

/// Every idea takes a run over the whole function, so in a large one fewer places are looked at.
const MOST_PLACES: usize = 10;
const BUDGET: usize = 40_000;

/// The greatest gain first.
pub(crate) fn advise(analysis: &Analysis<'_>, estimate: &Estimate) -> Vec<Advice> {
    let (draft, bare) = (&analysis.draft, stripped(analysis));
    let adviser = Adviser { analysis, estimate, rebuilt: rebuilt(analysis, bare.clone()), bare };
    let places = (BUDGET / draft.id_count().max(1)).clamp(1, MOST_PLACES);
    let judged = estimate.ranking().into_iter().filter(|id| analysis.judgements.contains_key(id));
    let (nops, waits): (Vec<_>, Vec<_>) = judged.partition(|id| draft[*id].is(Trait::Nop));
    let for_waits = waits.into_iter().take(places).flat_map(|at| adviser.for_wait(at));
    let for_nops = nops.into_iter().take(places.div_ceil(2)).flat_map(|at| adviser.for_nop(at));
    (for_waits.chain(for_nops).unique_by(|(_, remedy)| *remedy))
        .filter_map(|(at, remedy)| Some(Advice { at, remedy, gain: adviser.gain(at, remedy)? }))
        .sorted_by_key(|advice| std::cmp::Reverse(advice.gain))
        .unique_by(|advice| (advice.at, std::mem::discriminant(&advice.remedy)))
        .collect()
}

/// The estimate once the waits and NOPs that `draft` lacks are in place.
fn rebuilt(analysis: &Analysis<'_>, mut draft: Draft<'_>) -> u64 {
    hardware::repair(&mut draft);
    hazards::cure(&mut draft, analysis.settings.policy.profile(analysis.draft.function));
    stalls::cycles(&draft)
}

struct Adviser<'a, 'f> {
    analysis: &'a Analysis<'f>,
    estimate: &'a Estimate,
    /// The code without its waits and NOPs, and its estimate once they are back.
    bare: Draft<'f>,
    rebuilt: u64,
}

impl<'f> Adviser<'_, 'f> {
    fn for_wait(&self, at: InstrId) -> Vec<(InstrId, Remedy)> {
        let (draft, counters) = (&self.analysis.draft, &self.analysis.judgements[&at].counters);
        let dependents = counters.iter().flat_map(|each| &each.effect.dependents);
        let served = dependents.filter(|each| each.backup.is_none()).map(|each| each.dependency);
        let served = served.collect_vec();
        let needs = counters.iter().flat_map(|each| &each.needs);
        let cause = self.estimate[at].cause;
        let pressing = served.iter().find(|each| Some(each.operation.producer) == cause);

        let earlier_load = cause.and_then(|load| {
            Some(Remedy::EarlierLoad { load, before: motion::earlier(&self.bare, load).last()? })
        });
        let later_use = pressing.and_then(|&Dependency { consumer: user, .. }| {
            Some(Remedy::LaterUse { user, after: motion::latest(&self.bare, user)? })
        });
        let by_rule = pressing.and_then(|each| self.for_dependency(each));
        let flush = self.first_trip(at);
        let by_need = needs.filter_map(|need| self.for_need(need));
        let flat = cause.filter(|id| draft[*id].is_flat()).map(|_| Remedy::GlobalAccesses);
        let has_global = draft.target().has(Feature::FlatGlobalInsts);
        ([earlier_load, later_use, by_rule, flush, flat].into_iter().flatten().chain(by_need))
            .filter(|remedy| has_global || *remedy != Remedy::GlobalAccesses)
            .map(|remedy| (at, remedy))
            .collect()
    }

    fn for_dependency(&self, dependency: &Dependency) -> Option<Remedy> {
        use WaitRule::{FlatOverwrite, LdsOverwrite, SmemOverwrite, VmemOverwrite};
        let (load, consumer) = (dependency.operation.producer, dependency.consumer);
        match dependency.rule {
            WaitRule::LdsDmaAlias => Some(Remedy::SeparateLds { copy: load, access: consumer }),
            VmemOverwrite | FlatOverwrite | LdsOverwrite | SmemOverwrite => {
                let register = dependency.register?;
                Some(Remedy::OtherRegister { load, writer: consumer, register })
            }
            _ => None,
        }
    }

    fn for_need(&self, need: &Need) -> Option<Remedy> {
        match (need.basis, need.rule) {
            (Basis::FlatPending(_), _) => Some(Remedy::GlobalAccesses),
            (Basis::OutOfOrder(events), WaitRule::LdsRead)
                if events.contains(Event::ScalarMemory) =>
            {
                Some(Remedy::ScalarLoad { read: need.producer? })
            }
            (_, WaitRule::LdsDmaAlias) => {
                Some(Remedy::SeparateLds { copy: need.producer?, access: need.consumer })
            }
            _ => None,
        }
    }

    /// A flush, if all that a wait in a loop is there for comes from before the loop.
    fn first_trip(&self, at: InstrId) -> Option<Remedy> {
        let (draft, loops) = (&self.analysis.draft, self.analysis.draft.function.cfg.loops());
        let the_loop = loops.innermost(draft.block_of(at))?;
        let dependents =
            self.analysis.judgements[&at].counters.iter().flat_map(|it| &it.effect.dependents);
        let binding = dependents.filter(|dependent| dependent.is_binding());
        let mut loads = binding.map(|dependent| dependent.dependency.operation.producer);
        let is_outside = |load| !loops.contains(the_loop, draft.block_of(load));
        let load = loads.clone().next().filter(|_| loads.all(is_outside))?;
        Some(Remedy::Flush { header: the_loop.header, load })
    }

    fn for_nop(&self, at: InstrId) -> Vec<(InstrId, Remedy)> {
        const REACH: usize = 24;
        const MOST_FILLERS: usize = 2;
        let (draft, bare) = (&self.analysis.draft, &self.bare);
        let Some(next) = self.after_nop(at) else { return Vec::new() };
        let is_plain = |id: &InstrId| {
            draft[*id].is(Trait::Valu | Trait::Salu)
                && !draft[*id].is_filler()
                && !draft[*id].is(Trait::Mai)
        };
        (bare.following(bare.after(next)).take(REACH).filter(is_plain))
            .filter(|filler| motion::earlier(bare, *filler).contains(&next))
            .take(MOST_FILLERS)
            .map(|filler| (at, Remedy::FillNop { filler }))
            .collect()
    }

    fn after_nop(&self, at: InstrId) -> Option<InstrId> {
        let mut following = self.analysis.draft.following(Place::Before(at));
        following.find(|id| !self.bare.is_removed(*id)).filter(|id| *id != at)
    }

    fn gain(&self, at: InstrId, remedy: Remedy) -> Option<u64> {
        let (analysis, bare) = (self.analysis, &self.bare);
        let of_edit = |draft| self.rebuilt.checked_sub(rebuilt(analysis, draft));
        let of_change = |change: &dyn Fn(&mut Function)| {
            let mut function = bare.function.clone();
            change(&mut function);
            let mut draft = bare.clone();
            draft.function = &function;
            self.rebuilt.checked_sub(rebuilt(analysis, draft))
        };
        let gain = match remedy {
            Remedy::EarlierLoad { load, before } => {
                of_edit(moved(bare, load, Place::Before(before)))
            }
            Remedy::LaterUse { user, after } => of_edit(moved(bare, user, bare.after(after))),
            Remedy::FillNop { filler } => {
                of_edit(moved(bare, filler, Place::Before(self.after_nop(at)?)))
            }
            Remedy::OtherRegister { writer, register, .. } => {
                let result = bare[writer].results().find(|each| each.overlaps(register))?;
                let rest = bare.following(Place::Before(writer)).collect_vec();
                of_change(&|function| rename(function, &rest, result))
            }
            Remedy::GlobalAccesses => of_change(&|function| {
                let flat = function.instructions.iter_mut().filter(|each| each.is_flat());
                flat.for_each(|each| each.mark(Trait::Global));
            }),
            // These concern where a compiler put this one wait, so all the others stay.
            Remedy::ScalarLoad { .. } | Remedy::SeparateLds { .. } => {
                self.without(at, analysis.draft.clone())
            }
            Remedy::Flush { header, .. } => {
                let mut draft = analysis.draft.clone();
                let preheader = draft.function.cfg.loops().innermost(header)?.preheader?;
                let counters = analysis.judgements[&at].counters.iter().map(|it| it.effect.counter);
                tight::flush(&mut draft, preheader, counters.map(|it: Counter| (it, 0)).collect());
                self.without(at, draft)
            }
        };
        gain.filter(|gain| *gain > 0)
    }

    /// The gain from leaving it to the hardware model what to wait for in place of one wait.
    fn without(&self, wait: InstrId, mut draft: Draft<'f>) -> Option<u64> {
        draft[wait].wait_form()?;
        draft.remove(wait);
        hardware::repair(&mut draft);
        self.is_safe_for_lds(wait, &draft).then_some(())?;
        (self.estimate.total().cycles.round() as u64).checked_sub(rebuilt(self.analysis, draft))
    }

    /// Whether `draft`, which lacks this wait, still has all that LDS needed of it.
    fn is_safe_for_lds(&self, wait: InstrId, draft: &Draft<'_>) -> bool {
        let whole = &self.analysis.draft;
        let counts = self.analysis.judgements[&wait].counters.iter();
        let mut retired = counts.flat_map(|each| &each.effect.retired);
        if !retired.any(|it| whole[it.producer].is(Trait::Ds | Trait::LdsDma)) {
            return true;
        } else if whole.function.is_assembly() {
            let after = Lds::of(draft);
            let meets = draft.ids().any(|id| draft[id].is(Trait::Barrier | Trait::BarrierSignal));
            let is_known = after.is_charted() || (after.has_all_early && !meets);
            return is_known && after.early.is_empty();
        }
        // MIR has no addresses, but a wait just before a barrier is there for other waves.
        let next = whole
            .following(Place::Before(wait))
            .find(|id| !whole[*id].may_wait() && !whole[*id].is(Trait::Meta));
        !next.is_some_and(|next| whole[next].is(Trait::Barrier | Trait::BarrierSignal))
    }
}

/// Gives `result` of the first of these instructions, and its uses in the others, registers that
/// nothing else uses.
fn rename(function: &mut Function, ids: &[InstrId], result: Register) {
    let (prefix, end) = if result.is_vector() { ("v", 1024) } else { ("ttmp", 16) };
    let spare = |register: Register| {
        let size = |each: Register| each.dwords().count() as u32;
        let offset = u32::from(register.number() - result.number());
        Register::numbered(prefix, u32::checked_sub(end, size(result))? + offset, size(register))
    };
    for (index, id) in ids.iter().enumerate() {
        let Some(instruction) = function.instructions.get_mut(id.index()) else { continue };
        instruction.operands.rename(|operand| {
            let is_meant = result.contains(operand.register) && (index > 0 || operand.is_write());
            is_meant.then(|| spare(operand.register))?
        });
    }
}
