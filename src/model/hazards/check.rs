//! Holds one instruction against one rule, by whichever search the rule's record names.

use super::matcher::Query;
use super::rule::Distance;
use super::{Authority, Hazard, Rule, Search, Special};
use crate::flow::InstrId;
use crate::ir::Compiler;
use crate::isa::{Role, Trait};
use crate::values::{Answer, Runs};

impl<'f> Search<'_, 'f> {
    /// The worst breach of `rule` by an instruction that matches its consumer.
    pub fn check(&self, rule: &'static Rule, id: InstrId) -> Option<Hazard> {
        if !self.looks_for(rule) {
            return None;
        }
        let hazard = match rule.special {
            None => self.plain(rule, id),
            Some(Special::Always) => self.always(rule, id),
            Some(Special::Clause(kind)) => self.clause(rule, id, &self.run_before(id, kind)),
            Some(Special::AcoClause) => self.aco_clause(rule, id),
            Some(Special::ParameterLoad) => self.parameter_load(rule, id),
            Some(Special::PartialForwarding) => self.partial_forwarding(rule, id),
            Some(Special::MaskRead) => self.mask_read(rule, id),
            Some(Special::MaskWrite) => self.mask_write(rule, id),
            Some(Special::Shift64) => self.shift64(rule, id),
            Some(Special::ExportPriority) => self.export_priority(rule, id),
            Some(Special::WatchedSgpr) => None,
        };
        let is_own = |hazard: &Hazard| {
            !self.as_model() || self.is_proven(hazard) == (self.authority == Authority::Hardware)
        };
        hazard.filter(is_own).map(|hazard| Hazard { authority: self.authority, ..hazard })
    }

    /// A breach of the same rule by the same instruction that one of `runs` may make.
    pub fn possible(&self, hazard: &Hazard, runs: &Runs<'f>) -> Option<Hazard> {
        let answer = match &hazard.path[..] {
            // These come by the thousand, and all that a search could show is that the block is dead.
            [] | [_] if hazard.authority != Authority::Hardware => Answer::PLAIN,
            [] => runs.reach(self.draft.block_of(hazard.consumer)),
            path => runs.take_path(path),
        };
        if answer != Answer::Impossible {
            return Some(Hazard { passage: (&answer).into(), ..hazard.clone() });
        }
        let is_reached = runs.reach(self.draft.block_of(hazard.consumer)) != Answer::Impossible;
        is_reached
            .then(|| Search { runs: Some(runs), ..*self }.check(hazard.rule, hazard.consumer))?
    }

    /// Whether these two would break a plain rule if they came close enough.
    pub fn could_clash(&self, rule: &Rule, producer: InstrId, consumer: InstrId) -> bool {
        let producer = &self.draft[producer];
        rule.producer.as_ref().is_some_and(|it| it.matches(producer, self.target()))
            && self.link(producer, &self.probes(rule, &self.draft[consumer])).is_some()
    }

    fn plain(&self, rule: &'static Rule, consumer: InstrId) -> Option<Hazard> {
        let probes = &self.probes(rule, &self.draft[consumer]);
        if !rule.links.is_empty() && (probes.is_empty() || self.is_clear(rule, consumer, probes)) {
            return None;
        }
        let is_partial = self.as_llvm() && !rule.llvm.all_paths && self.runs.is_none();
        let search = |query| match is_partial {
            true => self.nearest_on_first_paths(query),
            false => self.worst_on_any_path(query),
        };
        let reach = rule.llvm.look_back.filter(|_| is_partial).or(rule.reach());
        let query = Query { rule, consumer, probes, case: None, reach };
        match &rule.distance {
            Some(Distance::Cases(cases)) if rule.llvm.case_by_case && self.as_llvm() => {
                cases.iter().filter(|case| !case.unknown_to_llvm).find_map(|case| {
                    search(Query {
                        case: Some(&case.when),
                        reach: Some(case.states.most()),
                        ..query
                    })
                })
            }
            Some(_) if !rule.llvm.together && !probes.is_empty() => {
                let each = probes.chunks(1).filter_map(|probes| search(Query { probes, ..query }));
                each.reduce(Hazard::worse)
            }
            _ => search(query),
        }
    }

    fn looks_for(&self, rule: &Rule) -> bool {
        let listing = &self.draft.function.listing;
        let llvm_has_it = rule.llvm.only_on.include(self.draft.target());
        match self.authority {
            Authority::Llvm | Authority::Llvm23 => {
                llvm_has_it
                    && (!rule.llvm.needs_both_unbundled
                        || self.surroundings.has_lds_and_vmem_unbundled)
            }
            // Without proof, LLVM's own output is not faulted on chips where LLVM does without.
            Authority::Unproven => {
                llvm_has_it || listing.compiler != Compiler::Llvm || !listing.is_compiled()
            }
            Authority::Hardware | Authority::Aco | Authority::Aco2019 => true,
        }
    }

    fn is_proven(&self, hazard: &Hazard) -> bool {
        hazard.rule.evidence.proves(hazard.breach(self.draft))
            && self.keeps_pace(hazard) != Some(true)
    }

    /// Whether the consumer goes no further into the result than shipped code does by then.
    fn keeps_pace(&self, hazard: &Hazard) -> Option<bool> {
        let (draft, pace) = (self.draft, hazard.rule.used_in_order.as_ref()?);
        let (producer, consumer) = (&draft[hazard.producer?], &draft[hazard.consumer]);
        let passed = hazard.between(draft).into_iter().filter(|id| draft[*id].is(Trait::Valu));
        let ready = (passed.count() + 1).checked_sub(pace.after as usize)?;
        let mut late = producer.register(Role::Dst)?.dwords().skip(ready);
        Some(
            pace.producer.matches(producer, self.target())
                && consumer.is(Trait::Valu)
                && !late.any(|register| consumer.reads(register) || consumer.writes(register)),
        )
    }
}
