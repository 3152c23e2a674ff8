//! How a finding is known, in words.

use itertools::Itertools;

use crate::flow::Draft;
use crate::isa::Target;
use crate::model::WaitRule;
use crate::model::evidence::{Breach, Evidence, Source, Witness};
use crate::model::hardware::Dependency;
use crate::model::hazards::{Authority, Hazard};

/// The weightiest kind of source that a finding rests on, and the sentences that cite them.
#[derive(Default)]
pub(super) struct Citation {
    pub by: Option<Witness>,
    pub sentences: Vec<String>,
}

impl Citation {
    /// An error rests on its proofs. A lesser finding of a proven rule has other reasons to be
    /// one, so it names those first.
    fn new(evidence: &Evidence, breach: Breach<'_>, is_error: bool) -> Self {
        let (proofs, hints): (Vec<&Source>, Vec<_>) =
            evidence.about(breach).partition(|source| source.by.is_proof());
        let says_more = |source: &&Source| source.by == Witness::Compiler && !source.is_general();
        Self::citing(match is_error {
            true => proofs,
            _ if hints.iter().any(says_more) => hints,
            _ => proofs.into_iter().chain(hints).collect(),
        })
    }

    fn citing(sources: Vec<&Source>) -> Self {
        let (against, cited): (Vec<&Source>, Vec<_>) =
            sources.into_iter().partition(|source| source.by == Witness::Shipped);
        let by = cited.iter().map(|source| source.by).min();
        let citation = by.map(|by| {
            let weightiest = cited.iter().filter(|source| source.by == by);
            let only = if by.is_proof() { "" } else { " only" };
            format!("Known{only} from {}.", weightiest.map(|source| &source.cite).format("; "))
        });
        let objections = against.iter().map(|source| source.cite.clone());
        Self { by, sentences: citation.into_iter().chain(objections).collect() }
    }

    pub fn of_dependency(dependency: &Dependency, draft: &Draft<'_>) -> Self {
        let evidence = &dependency.rule.text().evidence;
        Self::new(evidence, dependency.breach(draft), dependency.is_proven(draft))
    }

    /// For what the wait pass asks for. That rests on a manual only where one states the rule as
    /// the pass has it.
    pub fn of_wait_pass(rule: WaitRule, target: &Target) -> Self {
        let is_literal = rule.is_literal(target);
        let sources = rule.text().evidence.0.iter().filter(|source| source.on.include(target));
        Self::citing(sources.filter(|source| source.by.is_proof() == is_literal).collect())
    }

    pub fn of_hazard(hazard: &Hazard, draft: &Draft<'_>) -> Self {
        let is_error = hazard.authority == Authority::Hardware;
        let known = Self::new(&hazard.rule.evidence, hazard.breach(draft), is_error);
        if Authority::MODEL.contains(hazard.authority) || !known.by.is_some_and(Witness::is_proof) {
            return known;
        }
        let sentence = "Only the compiler's way of counting asks for this. By the hardware model \
                        they are far enough apart, or something in between ends the hazard.";
        Self { by: Some(Witness::Compiler), sentences: vec![sentence.into()] }
    }
}
