//! Runs a plain rule: looks for a producer too close behind a consumer.

use smallvec::SmallVec;

use super::pattern::{Operands, Pattern};
use super::rule::{Between, Blame, Distance, Rule};
use super::walk::{Paths, Step, walk_back};
use super::{Hazard, Search};
use crate::analysis::Place;
use crate::isa::{Register, Role};
use crate::program::{InstrId, Instruction};

/// A register of the consumer, and the operands of a producer that must not overlap it.
type Probe<'r> = (Register, &'r Operands);

/// How far the walk has come on one path.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Progress {
    distance: u32,
    /// How many instructions have matched the rule's `between`, up to 2.
    between: u8,
}

impl Search<'_, '_> {
    /// The worst breach of `rule` at `consumer`.
    pub(super) fn plain(&self, rule: &'static Rule, consumer: InstrId) -> Option<Hazard> {
        let probes = self.probes(rule, &self.draft[consumer]);
        if probes.is_empty() && !rule.links.is_empty() {
            return None;
        }
        if let Some(Distance::Cases(cases)) = &rule.distance
            && rule.llvm.case_by_case
            && self.as_llvm()
        {
            return cases.iter().find_map(|case| {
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

    pub(super) fn probes<'r>(
        &self,
        rule: &'r Rule,
        consumer: &Instruction,
    ) -> SmallVec<[Probe<'r>; 4]> {
        let mut probes = SmallVec::new();
        for (own, theirs) in &rule.links {
            // LLVM takes the null register for a real one.
            let real = own
                .of(consumer, self.vcc_home)
                .filter(|each| *each != Register::NULL || !self.equivalents);
            probes.extend(real.map(|register| (register, theirs)));
        }
        probes
    }

    /// The register through which `producer` conflicts with the probes.
    pub(super) fn link(
        &self,
        producer: &Instruction,
        probes: &[Probe<'_>],
    ) -> Option<(Register, Register)> {
        probes.iter().find_map(|(register, operands)| {
            operands
                .of(producer, None)
                .find_map(|theirs| Some((*register, register.intersection(theirs)?)))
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
        let (draft, target) = (self.draft, self.draft.target());
        let is_quirky = self.as_llvm() && !rule.llvm.all_paths;
        let reach = only
            .map(|(_, reach)| reach)
            .or(rule.llvm.look_back.filter(|_| is_quirky))
            .or(rule.reach());
        let needed = |producer: InstrId, register| {
            rule.needed(&draft[producer], Some((&draft[consumer], register)), target)
        };

        let mut worst: Option<Hazard> = None;
        let mut blamed: Option<InstrId> = None;
        // LLVM remembers an instruction in between across paths.
        let mut between_anywhere = false;
        let paths = if is_quirky { Paths::FirstToArrive } else { Paths::All };
        walk_back(
            draft,
            Place::Before(consumer),
            paths,
            Progress::default(),
            |id, progress, trail| {
                let instruction = &draft[id];
                let is_identical = || {
                    probes.first().is_some_and(|(register, _)| {
                        instruction.register(Role::Dst) == Some(*register)
                    })
                };
                let is_candidate = rule
                    .producer
                    .iter()
                    .chain(only.map(|(when, _)| when))
                    .all(|each| each.matches(instruction, target))
                    && !(rule.ignores_identical && is_identical());
                if is_candidate {
                    let link = self.link(instruction, probes);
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
                            // Under LLVM's search the nearest is the worst, since one distance is set for all.
                            needed: if is_quirky {
                                u32::MAX
                            } else {
                                needed(id, link.map(|(whole, _)| whole))
                            },
                            present: progress.distance,
                            ..Hazard::at(rule, consumer)
                        };
                        if found.shortfall() > worst.as_ref().map_or(0, Hazard::shortfall) {
                            worst = Some(Hazard { path: trail.blocks(), ..found });
                        }
                        return Step::Stop;
                    }
                }
                if let Some(Between::AtLeastOne(counted) | Between::AtMostOne(counted)) =
                    &rule.between
                    && counted.matches(instruction, target)
                {
                    progress.between = (progress.between + 1).min(2);
                    between_anywhere = true;
                }
                progress.distance += rule.measure(instruction, target);
                let has_expired = reach.is_some_and(|reach| progress.distance >= reach)
                    || (progress.between > 1
                        && matches!(rule.between, Some(Between::AtMostOne(_))))
                    || rule.is_ended_by(instruction, target, self.equivalents);
                if has_expired { Step::Stop } else { Step::Continue }
            },
        );

        let mut worst = worst?;
        if let Some(blamed) = blamed.filter(|_| is_quirky) {
            worst.needed = needed(blamed, probes.first().map(|(register, _)| *register));
        }
        (worst.shortfall() > 0).then_some(worst)
    }
}
