//! Runs a plain rule: looks for a producer too close behind a consumer.

use std::ptr::from_ref;

use smallvec::SmallVec;

use super::clock::Clock;
use super::rule::{Authority, Between, Blame, Distance, Measure, Rule};
use super::walk::{Paths, Step, Trail, glance_back, walk_back};
use super::{Hazard, Search};
use crate::flow::{InstrId, Place};
use crate::ir::Instruction;
use crate::isa::{Footprint, Register, Role, Trait};
use crate::model::pattern::{Operands, Pattern};

/// A register of the consumer, and the operands of a producer that must not overlap it.
type Probe<'r> = (Register, &'r Operands);

/// How far the walk has come on one path.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Progress {
    clock: Clock,
    /// A bit for each of the [`dwords`] that a later instruction has written anew.
    rewritten: u64,
    /// How many instructions have matched the rule's `between`, up to 2.
    between: u8,
}

/// What a producer must touch to be linked with any of these; `None` if it need not touch anything.
fn footprint(probes: &[Probe<'_>]) -> Option<Footprint> {
    let own = probes
        .iter()
        .map(|(register, theirs)| theirs.are_operands().then(|| Footprint::from(*register)));
    own.collect::<Option<_>>().filter(|_| !probes.is_empty())
}

/// The probes' registers one by one, each with a bit of its own as far as the bits go.
fn dwords<'p, 'r>(probes: &'p [Probe<'r>]) -> impl Iterator<Item = (u64, Register, &'p Probe<'r>)> {
    let each = probes.iter().flat_map(|probe| probe.0.dwords().map(move |dword| (dword, probe)));
    (0..).zip(each).map(|(place, (dword, probe))| (1u64.unbounded_shl(place), dword, probe))
}

/// The probed registers that `instruction` writes whole, so that no earlier result is left in them.
fn rewritten_by(instruction: &Instruction, probes: &[Probe<'_>]) -> u64 {
    let is_replaced = |dword: Register| {
        let keeps_some =
            dword.is_vector() && (instruction.is(Trait::PartialResult) || instruction.reads(dword));
        !keeps_some && instruction.destinations().any(|written| written.contains(dword))
    };
    let results = dwords(probes).filter(|(_, _, (_, theirs))| theirs.are_written());
    results.filter(|(_, dword, _)| is_replaced(*dword)).map(|(bit, ..)| bit).sum()
}

impl Search<'_, '_> {
    /// The worst breach of `rule` at `consumer`.
    pub(super) fn plain(&self, rule: &'static Rule, consumer: InstrId) -> Option<Hazard> {
        let probes = self.probes(rule, &self.draft[consumer]);
        if !rule.links.is_empty() && (probes.is_empty() || self.is_clear(rule, consumer, &probes)) {
            return None;
        }
        if let Some(Distance::Cases(cases)) = &rule.distance
            && rule.llvm.case_by_case
            && self.as_llvm()
        {
            return cases.iter().filter(|case| !case.unknown_to_llvm).find_map(|case| {
                self.nearest(rule, consumer, &probes, Some((&case.when, case.states.most())))
            });
        }
        if rule.llvm.together || rule.distance.is_none() || probes.is_empty() {
            return self.nearest(rule, consumer, &probes, None);
        }
        probes
            .chunks(1)
            .filter_map(|probe| self.nearest(rule, consumer, probe, None))
            .reduce(Hazard::worse)
    }

    /// Whether nothing in reach has to do with the probes, which is the usual case.
    fn is_clear(&self, rule: &Rule, consumer: InstrId, probes: &[Probe<'_>]) -> bool {
        let (Some(reach), Measure::WaitStates) = (rule.reach(), &rule.counting) else {
            return false;
        };
        let (probed, target) = (footprint(probes), self.draft.target());
        let pass = |earlier: &Instruction, _| {
            let is_linked = probed.is_none_or(|probed| earlier.may_touch(probed))
                && rule.producer.as_ref().is_none_or(|it| it.matches(earlier, target))
                && self.link(earlier, probes).is_some();
            (!is_linked).then(|| earlier.wait_states())
        };
        glance_back(self.draft, Place::Before(consumer), reach, pass).is_some()
    }

    pub(super) fn probes<'r>(
        &self,
        rule: &'r Rule,
        consumer: &Instruction,
    ) -> SmallVec<[Probe<'r>; 8]> {
        let mut probes = SmallVec::new();
        for (own, theirs) in &rule.links {
            // LLVM takes the null register for a real one.
            let real = own
                .of(consumer, self.surroundings.vcc_home)
                .filter(|each| *each != Register::NULL || !self.equivalents);
            real.for_each(|register| probes.push((register, theirs)));
        }
        probes
    }

    /// The register through which `producer` conflicts with the probes.
    pub(super) fn link(
        &self,
        producer: &Instruction,
        probes: &[Probe<'_>],
    ) -> Option<(Register, Register)> {
        let shared = |(register, theirs): &Probe<'_>| {
            Some((*register, theirs.overlap(producer, *register)?))
        };
        probes.iter().find_map(shared)
    }

    /// The same, through a register that has not been written again since.
    fn live_link(
        &self,
        producer: &Instruction,
        probes: &[Probe<'_>],
        rewritten: u64,
    ) -> Option<(Register, Register)> {
        if rewritten == 0 {
            return self.link(producer, probes);
        }
        let mut live = dwords(probes).filter(|(bit, ..)| rewritten & bit == 0);
        live.find_map(|(_, dword, (whole, theirs))| {
            Some((*whole, theirs.overlap(producer, dword)?))
        })
    }

    /// Follows each path to its nearest producer. `only` narrows the producers and the reach.
    fn nearest(
        &self,
        rule: &'static Rule,
        consumer: InstrId,
        probes: &[Probe<'_>],
        only: Option<(&Pattern, u32)>,
    ) -> Option<Hazard> {
        let (draft, target, as_model) = (self.draft, self.target(), self.as_model());
        let is_quirky = self.as_llvm() && !rule.llvm.all_paths;
        let reach = only
            .map(|(_, reach)| reach)
            .or(rule.llvm.look_back.filter(|_| is_quirky))
            .or(rule.reach());
        let needed = |producer: InstrId, register| {
            rule.needed(
                &draft[producer],
                Some((&draft[consumer], register)),
                target,
                self.authority,
            )
        };

        // Only a producer that touches a probed register matters, unless any may get the blame.
        let probed =
            footprint(probes).filter(|_| !is_quirky || rule.llvm.blames == Blame::LastFound);

        let mut worst: Option<Hazard> = None;
        let mut blamed: Option<InstrId> = None;
        // LLVM remembers an instruction in between across paths.
        let mut between_anywhere = false;
        let visit = |id: InstrId, progress: &mut Progress, trail: Trail<'_>| {
            let instruction = &draft[id];
            if as_model {
                progress.clock.stall_for(rule, instruction, target);
            }
            let is_identical = || {
                probes
                    .first()
                    .is_some_and(|(register, _)| instruction.register(Role::Dst) == Some(*register))
            };
            let is_near = probed.is_none_or(|probed| instruction.may_touch(probed));
            let is_candidate = is_near
                && rule
                    .producer
                    .iter()
                    .chain(only.map(|(when, _)| when))
                    .all(|each| each.matches(instruction, target))
                && !(rule.ignores_identical && is_identical());
            if is_candidate {
                let link = self.live_link(instruction, probes, progress.rewritten);
                let has_between = progress.between > 0 || (is_quirky && between_anywhere);
                let is_found = (link.is_some() || probes.is_empty())
                    && (has_between || !matches!(rule.between, Some(Between::AtLeastOne(_))));
                blamed = match rule.llvm.blames {
                    Blame::LastFound if !is_found => blamed,
                    Blame::SlowestSeen
                        if blamed.is_some_and(|other| {
                            draft[other].passes(target) > instruction.passes(target)
                        }) =>
                    {
                        blamed
                    }
                    _ => Some(id),
                };
                if is_found {
                    let found = Hazard {
                        producer: Some(id),
                        register: link.map(|(_, shared)| shared),
                        // LLVM's search sets one distance for all, so the nearest is the worst.
                        needed: if is_quirky {
                            u32::MAX
                        } else {
                            needed(id, link.map(|(whole, _)| whole))
                        },
                        present: progress.clock.distance,
                        stalled: progress.clock.stalled,
                        ..Hazard::at(rule, consumer)
                    };
                    if found.shortfall() > worst.as_ref().map_or(0, Hazard::shortfall) {
                        worst = Some(Hazard { path: trail.blocks(), ..found });
                    }
                    return Step::Found;
                }
            }
            if let Some(Between::AtLeastOne(counted) | Between::AtMostOne(counted)) = &rule.between
                && counted.matches(instruction, target)
            {
                progress.between = (progress.between + 1).min(2);
                between_anywhere = true;
            }
            if as_model && is_near {
                progress.rewritten |= rewritten_by(instruction, probes);
            }
            progress.clock.pass(rule, instruction, target);
            let has_expired = reach.is_some_and(|reach| progress.clock.distance >= reach)
                // A callee takes any time, and may do anything.
                || (self.authority == Authority::Hardware && instruction.is(Trait::Call))
                || (progress.between > 1 && matches!(rule.between, Some(Between::AtMostOne(_))))
                || rule.is_ended_by(instruction, target, self.equivalents);
            if has_expired { Step::Stop } else { Step::Continue }
        };
        let (from, start) = (Place::Before(consumer), Progress::default());
        // Where all paths arrive alike, the first to arrive hides no other.
        if is_quirky && reach > Some(1) {
            walk_back(draft, from, Paths::FirstToArrive, start, visit);
        } else if rule.is_timed() {
            walk_back(draft, from, Paths::All, start, visit);
        } else {
            let probed = probes.iter().map(|(register, theirs)| (*register, from_ref(*theirs)));
            let case = only.map(|(when, _)| from_ref(when));
            let question = (
                from_ref(rule),
                self.authority as u8,
                self.equivalents,
                case,
                probed.collect::<SmallVec<[_; 4]>>(),
            );
            self.surroundings.dead_ends.walk_back(question, draft, from, start, visit);
        }

        let mut worst = worst?;
        if let Some(blamed) = blamed.filter(|_| is_quirky) {
            worst.needed = needed(blamed, probes.first().map(|(register, _)| *register));
        }
        (worst.shortfall() > 0).then_some(worst)
    }
}
