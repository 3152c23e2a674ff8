//! Runs a plain rule: looks for a producer too close behind a consumer.

use std::ptr::from_ref;

use smallvec::SmallVec;

use super::clock::Clock;
use super::rule::{Authority, Between, Measure, Rule};
use super::walk::{Paths, Step, Trail, glance_back, walk_back};
use super::{Hazard, Search};
use crate::flow::{InstrId, Place};
use crate::ir::Instruction;
use crate::isa::{Footprint, Register, Role, Target, Trait};
use crate::model::pattern::{Operands, Pattern};
use crate::model::possible::comes_to;
use crate::values::Answer;

/// A register of the consumer, and the operands of a producer that must not overlap it.
pub(super) type Probe<'r> = (Register, &'r Operands);

/// What one walk looks for.
#[derive(Clone, Copy)]
pub(super) struct Query<'q> {
    pub rule: &'static Rule,
    pub consumer: InstrId,
    pub probes: &'q [Probe<'q>],
    /// Narrows the producers to those of one of the rule's cases.
    pub case: Option<&'q Pattern>,
    pub reach: Option<u32>,
}

impl Query<'_> {
    /// Whether it is of the producer's kind.
    pub fn admits(&self, instruction: &Instruction, target: &Target) -> bool {
        let is_identical =
            |(probed, _): &Probe<'_>| instruction.register(Role::Dst) == Some(*probed);
        self.rule.producer.iter().chain(self.case).all(|each| each.matches(instruction, target))
            && !(self.rule.ignores_identical && self.probes.first().is_some_and(is_identical))
    }
}

/// How far the walk has come on one path.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Progress {
    clock: Clock,
    /// A bit for each of the [`dwords`] that a later instruction has written anew.
    rewritten: u64,
    /// How many instructions have matched the rule's `between`, up to 2.
    pub between: u8,
}

impl Progress {
    /// Whether what the rule wants between the two has been passed.
    pub fn is_apart(&self, rule: &Rule) -> bool {
        self.between > 0 || !matches!(rule.between, Some(Between::AtLeastOne(_)))
    }

    pub fn hazard(
        &self,
        query: Query<'_>,
        producer: InstrId,
        link: Option<(Register, Register)>,
    ) -> Hazard {
        Hazard {
            producer: Some(producer),
            register: link.map(|(_, shared)| shared),
            present: self.clock.distance,
            stalled: self.clock.stalled,
            ..Hazard::at(query.rule, query.consumer)
        }
    }
}

/// What a producer must touch to be linked with any of these; `None` if it need not touch anything.
pub(super) fn footprint(probes: &[Probe<'_>]) -> Option<Footprint> {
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
    /// Whether nothing in reach has to do with the probes, which is the usual case.
    pub(super) fn is_clear(&self, rule: &Rule, consumer: InstrId, probes: &[Probe<'_>]) -> bool {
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
                .filter(|each| *each != Register::NULL || !self.accepts_any_cure);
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

    /// Follows each path to its nearest producer.
    pub(super) fn worst_on_any_path(&self, query: Query<'_>) -> Option<Hazard> {
        let Query { rule, consumer, probes, .. } = query;
        let (draft, target, as_model) = (self.draft, self.target(), self.as_model());
        let probed = footprint(probes);
        let mut worst: Option<Hazard> = None;
        self.walk_all_paths(query, |id, progress, trail| {
            let instruction = &draft[id];
            if as_model {
                progress.clock.stall_for(rule, instruction, target);
            }
            let is_near = probed.is_none_or(|probed| instruction.may_touch(probed));
            if is_near && query.admits(instruction, target) && progress.is_apart(rule) {
                let link = self.live_link(instruction, probes, progress.rewritten);
                if link.is_some() || probes.is_empty() {
                    let through = Some((&draft[consumer], link.map(|(whole, _)| whole)));
                    let needed = rule.needed(instruction, through, target, self.authority);
                    let found = Hazard { needed, ..progress.hazard(query, id, link) };
                    if found.shortfall() > worst.as_ref().map_or(0, Hazard::shortfall)
                        && self.may_come_in_time(Query { reach: Some(needed), ..query }, id)
                    {
                        worst = Some(Hazard { path: trail.blocks(), ..found });
                    }
                    return Step::Found;
                }
            }
            if as_model && is_near {
                progress.rewritten |= rewritten_by(instruction, probes);
            }
            self.pass(query, instruction, progress)
        });
        worst
    }

    /// Whether a run may go from `producer` to the consumer within the query's reach.
    fn may_come_in_time(&self, query: Query<'_>, producer: InstrId) -> bool {
        self.runs.is_none_or(|runs| {
            let step = |progress: &mut Progress, id| {
                self.pass(query, &self.draft[id], progress) == Step::Continue
            };
            let ends = [producer, query.consumer];
            comes_to(runs, self.draft, ends, Progress::default(), step) != Answer::Impossible
        })
    }

    /// Goes past an instruction that is not the producer.
    pub(super) fn pass(
        &self,
        query: Query<'_>,
        instruction: &Instruction,
        progress: &mut Progress,
    ) -> Step {
        let (rule, target) = (query.rule, self.target());
        if let Some(Between::AtLeastOne(counted) | Between::AtMostOne(counted)) = &rule.between
            && counted.matches(instruction, target)
        {
            progress.between = (progress.between + 1).min(2);
        }
        progress.clock.pass(rule, instruction, target);
        let has_expired = query.reach.is_some_and(|reach| progress.clock.distance >= reach)
            // A callee takes any time, and may do anything.
            || (self.authority == Authority::Hardware && instruction.is(Trait::Call))
            || (progress.between > 1 && matches!(rule.between, Some(Between::AtMostOne(_))))
            || rule.is_ended_by(instruction, target, self.accepts_any_cure);
        if has_expired { Step::Stop } else { Step::Continue }
    }

    pub(super) fn walk_all_paths(
        &self,
        Query { rule, consumer, probes, case, .. }: Query<'_>,
        visit: impl FnMut(InstrId, &mut Progress, Trail<'_>) -> Step,
    ) {
        let (from, start) = (Place::Before(consumer), Progress::default());
        if rule.is_timed() {
            return walk_back(self.draft, from, Paths::All, start, visit);
        }
        let probed = probes.iter().map(|(register, theirs)| (*register, from_ref(*theirs)));
        let probed: SmallVec<[_; 4]> = probed.collect();
        let asked = (
            from_ref(rule),
            self.authority as u8,
            self.accepts_any_cure,
            case.map(from_ref),
            probed,
        );
        self.surroundings.dead_ends.walk_back(asked, self.draft, from, start, visit);
    }
}
